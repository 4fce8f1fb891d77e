"""The plain way to make in-between frames: blends the signed distances of two frames, and traces the zero level.

    level_sets.py FILM.npz ASKED.npz OURS.npz

FILM holds the kept frames, and ASKED the withheld ones. Prints one JSON object: the mean 1 - IoU of OURS, of the whole
frames blended, and of their bodies blended in pairs, and the seconds that the blends took.
"""

import json
import sys
from collections.abc import Callable
from time import perf_counter
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from shapely import affinity
from skimage.measure import find_contours

Array = NDArray[np.float64]
Region: TypeAlias = shapely.Geometry
Blend = Callable[[Region, Region, float], Region]


def enclosed(contours: list[Array]) -> Region:
    """What lies inside an odd number of the contours."""
    region = shapely.Polygon()
    for contour in contours:
        if len(contour) >= 3:
            region = region.symmetric_difference(shapely.make_valid(shapely.Polygon(contour)).buffer(0))
    return region


def read(path: str) -> tuple[list[Region], Array, NDArray[np.str_]]:
    """The frames of a shapes file, their times, and their sequences."""
    file = np.load(path)
    contours = np.split(file["points"].astype(float), file["contour_offsets"][1:-1])
    firsts = file["shape_offsets"]
    frames = [enclosed(contours[firsts[i] : firsts[i + 1]]) for i in range(len(firsts) - 1)]
    return frames, file["time"], file["sequence"]


def centroid(region: Region) -> Array:
    return shapely.get_coordinates(region.centroid)[0]


def signed_distances(region: Region, nodes: Array, spacing: float) -> Array:
    rim = shapely.get_coordinates(shapely.segmentize(region.boundary, spacing / 3))
    distances, _ = KDTree(rim).query(nodes)
    return distances * np.where(shapely.contains_xy(region, nodes[..., 0], nodes[..., 1]), 1, -1)


def blend_whole(start: Region, end: Region, fraction: float, cells: int = 200) -> Region:
    """The centroid moves straight, and the distances are blended about it."""
    if start.is_empty or end.is_empty:
        return start if fraction <= 0.5 else end
    place = (1 - fraction) * centroid(start) + fraction * centroid(end)
    start, end = (affinity.translate(region, *(place - centroid(region))) for region in (start, end))
    low, high = shapely.total_bounds([start, end]).reshape(2, 2)
    spacing = (high - low).max() / cells
    corner = low - 3 * spacing
    counts = np.ceil((high - low) / spacing).astype(int) + 7
    nodes = corner + spacing * np.moveaxis(np.indices(counts), 0, -1)
    field = (1 - fraction) * signed_distances(start, nodes, spacing) + fraction * signed_distances(end, nodes, spacing)
    return enclosed([corner + spacing * contour for contour in find_contours(field, 0)])


def blend_pairs(start: Region, end: Region, fraction: float) -> Region:
    """Bodies are paired by distance and size. One without a partner stays as the nearer frame has it."""
    if start.is_empty or end.is_empty:
        return start if fraction <= 0.5 else end
    too_far = 4  # In sizes of a body.
    before, after = shapely.get_parts(start), shapely.get_parts(end)
    sizes_before, sizes_after = np.sqrt(shapely.area(before))[:, None], np.sqrt(shapely.area(after))
    distances = shapely.distance(shapely.centroid(before)[:, None], shapely.centroid(after))
    costs = distances / np.sqrt(sizes_before * sizes_after) + 3 * abs(np.log(sizes_before / sizes_after))
    rows, columns = linear_sum_assignment(costs.clip(max=too_far))
    paired = costs[rows, columns] < too_far
    rows, columns = rows[paired], columns[paired]
    alone = np.delete(before, rows) if fraction <= 0.5 else np.delete(after, columns)
    blends = [blend_whole(a, b, fraction, cells=64) for a, b in zip(before[rows], after[columns], strict=True)]
    return shapely.union_all([*alone, *blends])


def mean_error(frames: list[Region], truths: list[Region]) -> float:
    shared = shapely.area(shapely.intersection(frames, truths))
    return float(np.mean(1 - shared / shapely.area(shapely.union(frames, truths))))


def main() -> None:
    (kept, kept_times, kept_sequences), (truths, times, sequences), (ours, _, _) = map(read, sys.argv[1:4])
    intervals = []
    for time, sequence in zip(times, sequences, strict=True):
        film = np.flatnonzero(kept_sequences == sequence)
        later = int(np.searchsorted(kept_times[film], time))
        a, b = film[later - 1], film[later]
        intervals.append((kept[a], kept[b], (time - kept_times[a]) / (kept_times[b] - kept_times[a])))

    figures = {"ours": mean_error(ours, truths)}
    blends: dict[str, Blend] = {"whole": blend_whole, "pairs": blend_pairs}
    for name, blend in blends.items():
        began = perf_counter()
        frames = [blend(*interval) for interval in intervals]
        figures[f"{name}_seconds"] = perf_counter() - began
        figures[name] = mean_error(frames, truths)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
