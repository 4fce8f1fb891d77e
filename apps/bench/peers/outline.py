"""Times fdasrsf's resampling of one outline to 160 points and its SRVF, without closure, on some first bodies.

    outline.py SHAPES.npz

Prints one JSON object, in microseconds.
"""

import json
import sys
from time import perf_counter

import numpy as np
from fdasrsf import curve_functions

if __name__ == "__main__":
    shapes = np.load(sys.argv[1])
    points, offsets = shapes["points"], shapes["contour_offsets"]
    outlines = [points[offsets[c] : offsets[c + 1]].T.astype(float) for c in shapes["shape_offsets"][:-1][:200]]
    # Its splines fail on a repeated point.
    outlines = [outline[:, np.diff(outline, prepend=np.inf).any(axis=0)] for outline in outlines]
    for _ in range(2):  # The first round warms up.
        began = perf_counter()
        for outline in outlines:
            curve_functions.curve_to_q(curve_functions.resamplecurve(outline, 160), mode="O")
    print(json.dumps({"resample_and_srvf_us": 1e6 * (perf_counter() - began) / len(outlines)}))
