"""Measures and tracks the bodies in a stack of masks with scikit-image and trackpy.

    regions.py MASKS.npy OUT.csv REACH

It takes those measures of `shrom measure` that regionprops has, and so no volume, neck or contact angle. REACH is the
furthest that a body moves between frames, in pixels. Prints one JSON object.
"""

import json
import sys
import time

import numpy as np
import pandas as pd
import trackpy
from skimage.measure import label, regionprops_table

PROPERTIES = (
    "centroid",
    "area",
    "perimeter",
    "equivalent_diameter_area",
    "axis_major_length",
    "axis_minor_length",
    "solidity",
)


def main() -> None:
    trackpy.quiet()
    start = time.process_time()
    frames = [
        pd.DataFrame(regionprops_table(label(mask > 0), properties=PROPERTIES)).assign(frame=k)
        for k, mask in enumerate(np.load(sys.argv[1]))
    ]
    bodies = pd.concat(frames, ignore_index=True).rename(columns={"centroid-0": "y", "centroid-1": "x"})
    tracks = trackpy.link(bodies, search_range=float(sys.argv[3]))
    tracks[["velocity_x", "velocity_y"]] = tracks.groupby("particle")[["x", "y"]].diff()
    tracks["circularity"] = 4 * np.pi * tracks["area"] / tracks["perimeter"] ** 2
    tracks.to_csv(sys.argv[2], index=False)
    print(json.dumps({"peer": "scikit-image, trackpy", "bodies": len(tracks), "work_cpu": time.process_time() - start}))


if __name__ == "__main__":
    main()
