"""Times scikit-image on the steps by which `shrom import` traces camera frames of dark drops.

    frames.py FOLDER

Decodes each JPEG, blurs it, divides it by a grey closing, traces the 0.6 level, fills holes, and drops bodies that
are small, blurred or at the border. Like ours, the closing is taken on a coarse grid. Prints one JSON object.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from skimage import filters, measure, transform

BLOCK = 12
WINDOW = 25


def area(contour: NDArray[np.float64]) -> float:
    y, x = contour.T
    return float(np.dot(x, np.roll(y, 1)) - np.dot(y, np.roll(x, 1))) / 2


def body_areas(path: Path) -> list[float]:
    with Image.open(path) as image:
        image.draft("L", image.size)
        grey = np.asarray(image.convert("L"), dtype=np.float32)
    smooth = filters.gaussian(grey, sigma=1, truncate=3, preserve_range=True)
    coarse = ndimage.grey_closing(measure.block_reduce(smooth, BLOCK, np.mean), size=WINDOW)
    typical = float(np.median(coarse))
    background = transform.resize(np.maximum(coarse, typical / 4), smooth.shape, order=1, mode="edge")
    areas = []
    for contour in measure.find_contours(smooth / background, 0.6, positive_orientation="low"):
        # A contour at the border is open, and a hole runs the other way round.
        if (contour[0] != contour[-1]).any() or area(contour) < 30:
            continue
        y, x = np.clip(np.rint(contour).astype(int), 1, np.array(smooth.shape) - 2).T
        slope = np.hypot(smooth[y, x + 1] - smooth[y, x - 1], smooth[y + 1, x] - smooth[y - 1, x]) / 2
        if np.median(slope) >= 0.06 * typical:
            areas.append(area(contour))
    return areas


def main() -> None:
    paths = sorted(Path(sys.argv[1]).glob("*.jpg"))
    body_areas(paths[0])
    start = time.perf_counter()
    frames = [body_areas(path) for path in paths]
    seconds = (time.perf_counter() - start) / len(paths)
    bodies = sum(len(frame) for frame in frames)
    total = sum(sum(frame) for frame in frames)
    print(json.dumps({"peer": "scikit-image", "seconds_a_frame": seconds, "bodies": bodies, "area": total}))


if __name__ == "__main__":
    main()
