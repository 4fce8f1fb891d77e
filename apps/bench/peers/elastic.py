"""Times fdasrsf's elastic distance between closed curves.

    elastic.py SRVF.npy [PAIRS]

Compares row 0 with row 1, row 2 with row 3, and so on, as `shrom-bench elastic` does. Prints one JSON object.
"""

import json
import sys
import time

import numpy as np
from fdasrsf.curve_functions import elastic_distance_curve
from numpy.typing import NDArray


def outline(srvf: NDArray[np.float32]) -> NDArray[np.float64]:
    """The curve of an SRVF as 2 x points, with the first point repeated at the end."""
    q = srvf.astype(np.float64).reshape(-1, 2)
    steps = q * np.linalg.norm(q, axis=1, keepdims=True)
    return np.ascontiguousarray(np.vstack([np.zeros(2), np.cumsum(steps, axis=0)]).T)


def main() -> None:
    srvfs = np.load(sys.argv[1])
    pairs = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    start = time.perf_counter()
    distances = [
        float(elastic_distance_curve(outline(srvfs[2 * i]), outline(srvfs[2 * i + 1]), closed=1)[0])
        for i in range(pairs)
    ]
    seconds = (time.perf_counter() - start) / pairs
    print(json.dumps({"peer": "fdasrsf", "seconds_a_pair": seconds, "distances": distances}))


if __name__ == "__main__":
    main()
