"""SHROM beside PCA on collections of shapes, and beside PCA and CST on airfoils.

    python apps/bench/families.py --sets INPUT... [--airfoils FOLDER]

It needs NumPy. Each set is any input of `shrom fit`.
"""

import argparse
import math
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from programs import shrom

Array = NDArray[np.float64]
STATIONS = ((1 - np.cos(np.linspace(0, np.pi, 101))) / 2)[1:-1]


def outlines(path: Path) -> list[Array]:
    """The contours of a file whose shapes have one each."""
    file = np.load(path)
    return list(np.split(file["points"].astype(float), file["contour_offsets"][1:-1]))


def save(path: Path, shapes: list[Array]) -> None:
    ends = np.cumsum([0] + [len(shape) for shape in shapes])
    np.savez(path, points=np.vstack(shapes), contour_offsets=ends, shape_offsets=np.arange(len(ends)))


def surfaces(outline: Array) -> Array:
    """The heights of the upper and the lower surface at the stations, in chords."""
    loop = np.roll(outline, -int(outline[:, 0].argmax()), axis=0)
    loop = np.vstack([loop, loop[:1]])
    nose = int(loop[:, 0].argmin())
    loop = (loop - [loop[nose, 0], 0]) / (loop[0, 0] - loop[nose, 0])
    sides = [
        np.interp(STATIONS, np.maximum.accumulate(side[:, 0]), side[:, 1]) for side in (loop[nose::-1], loop[nose:])
    ]
    return np.array(sorted(sides, key=lambda heights: -heights.mean()))


def by_pca(known: Array, wanted: Array, dimension: int) -> Array:
    mean = known.mean(axis=0)
    axes = np.linalg.svd((known - mean).reshape(len(known), -1), full_matrices=False)[2][:dimension]
    scores = (wanted - mean).reshape(len(wanted), -1) @ axes.T
    return np.asarray(mean + (scores @ axes).reshape(wanted.shape))


def by_cst(wanted: Array, dimension: int) -> Array:
    """Kulfan's class and shape functions, with half of the numbers for each surface."""
    x, degree = STATIONS, dimension // 2 - 1
    bernstein = [math.comb(degree, k) * x**k * (1 - x) ** (degree - k) for k in range(degree + 1)]
    basis = np.sqrt(x) * (1 - x) * np.array(bernstein)
    return np.asarray(wanted @ np.linalg.pinv(basis) @ basis)


def heights_at(airfoils: Array, stations: Array) -> Array:
    return np.array([[np.interp(stations, STATIONS, side) for side in airfoil] for airfoil in airfoils])


def tail_angles(airfoils: Array) -> Array:
    """Between the two surfaces over the last hundredth of the chord, in degrees."""
    stations = np.array([0.99, 0.999])
    slopes = np.degrees(np.arctan(np.diff(heights_at(airfoils, stations))[..., 0] / np.diff(stations)))
    return np.asarray(slopes[:, 1] - slopes[:, 0])


def inflections(airfoils: Array) -> float:
    """How often the curvature of an airfoil's surfaces changes its sign, on average."""
    spacing, flat = 0.03, 0.1
    count = 0
    for curvatures in np.diff(heights_at(airfoils, np.arange(0.05, 0.96, spacing)), 2).reshape(2 * len(airfoils), -1):
        count += int(np.count_nonzero(np.diff(np.sign(curvatures[np.abs(curvatures) > flat * spacing**2]))))
    return count / len(airfoils)


def score_airfoils(source: str, folder: Path) -> None:
    shrom("import", source, "-o", folder / "all.npz")
    shapes = outlines(folder / "all.npz")
    known = [shape for i, shape in enumerate(shapes) if i % 10 != 0]
    save(folder / "known.npz", known)
    save(folder / "wanted.npz", shapes[::10])
    examples = np.array([surfaces(shape) for shape in known])
    truth = np.array([surfaces(shape) for shape in shapes[::10]])
    print(f"The true airfoils have {inflections(truth):.1f} inflections.")
    for dimension in (4, 8, 16):
        shrom("fit", folder / "known.npz", "--dim", dimension, "-o", folder / "model.shrom")
        shrom("encode", folder / "model.shrom", folder / "wanted.npz", "-o", folder / "codes.csv")
        shrom("decode", folder / "model.shrom", folder / "codes.csv", "-o", folder / "back.npz")
        own = np.array([surfaces(shape) for shape in outlines(folder / "back.npz")])
        for name, back in (
            ("SHROM", own),
            ("PCA", by_pca(examples, truth, dimension)),
            ("CST", by_cst(truth, dimension)),
        ):
            errors = 1000 * np.sqrt(((back - truth) ** 2).mean(axis=(1, 2)))
            tail = np.median(np.abs(tail_angles(back) - tail_angles(truth)))
            print(
                f"d = {dimension:2} {name:5}  RMS in thousandths of the chord: median {np.median(errors):.2f}, mean"
                f" {errors.mean():.2f}; tail angle {tail:.1f} degrees; {inflections(back):.1f} inflections"
            )


def score_set(source: str, folder: Path) -> None:
    cells = []
    for dimension in (2, 4, 8, 16, 32, 64):
        fit = shrom(
            "fit", source, "--dim", dimension, "--bridge-effort", 0, "--map-effort", 0, "-o", folder / "m.shrom"
        )
        error, of_pca = 1 - fit["iou_mean"], 1 - fit["pca_xy_iou_mean"]
        cells.append(f"{error:.2g} ({error / of_pca:.2f})" if error < 0.01 else f"{error:.3f} ({error / of_pca:.2f})")
    print(f"| {Path(source).name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="*", default=[])
    parser.add_argument("--airfoils")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for source in arguments.sets:
            score_set(source, Path(folder))
        if arguments.airfoils:
            score_airfoils(arguments.airfoils, Path(folder))


if __name__ == "__main__":
    main()
