"""Times pynndescent's 50-neighbour graph and umap-learn's fuzzy set, once Numba has compiled both.

    graph.py FEATURES.npy

Prints one JSON object, in seconds.
"""

import json
import sys
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from umap import umap_


def timed(rows: NDArray[np.float32]) -> dict[str, float]:
    began = perf_counter()
    indices, distances, _ = umap_.nearest_neighbors(rows, 50, "euclidean", {}, False, None, low_memory=False)
    searched = perf_counter()
    umap_.fuzzy_simplicial_set(rows, 50, None, "euclidean", knn_indices=indices, knn_dists=distances)
    return {"seconds": searched - began, "fuzzy_set_seconds": perf_counter() - searched}


if __name__ == "__main__":
    features = np.load(sys.argv[1])
    timed(features[:5000])
    print(json.dumps(timed(features)))
