"""Times every command, and the same jobs through C++ and C, on inputs of unusual kinds.

Fits are cut to 300 steps, so that what depends on the input shows.
"""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from programs import ours, shrom

Outline = NDArray[np.float64]
SHORT_FIT = {"steps": 300, "map-effort": 0.05, "bridge-effort": 0.05}
RANDOM = np.random.default_rng(0)


def blob(points: int, x: float = 0, y: float = 0) -> Outline:
    t = np.linspace(0, 2 * np.pi, points, endpoint=False)
    radius = 1 + RANDOM.uniform(-0.2, 0.2) * np.cos(2 * t) + RANDOM.uniform(-0.1, 0.1) * np.sin(3 * t)
    return np.column_stack([x + radius * np.cos(t), y + radius * np.sin(t)])


def spray(side: int) -> list[Outline]:
    return [blob(30, 3 * (i % side) + RANDOM.normal(0, 0.1), 3 * (i // side)) for i in range(side * side)]


def save(path: Path, shapes: list[list[Outline]]) -> None:
    bodies = [body for shape in shapes for body in shape]
    np.savez(
        path,
        points=np.vstack(bodies),
        contour_offsets=np.cumsum([0, *map(len, bodies)]),
        shape_offsets=np.cumsum([0, *map(len, shapes)]),
    )


def save_frames(path: Path, count: int, side: int) -> None:
    """A dark, noisy ellipse on each."""
    x = np.linspace(-1, 1, side)
    y = x[:, None]
    frames = [np.where(np.hypot(x / (0.3 + 0.04 * i), y / 0.4) < 1, 40, 200) for i in range(count)]
    np.save(path, np.stack([(frame + RANDOM.integers(0, 20, frame.shape)).astype(np.uint8) for frame in frames]))


def simulate(path: Path, *options: object) -> None:
    shrom("simulate", "-o", path, *options)


# File name: how it is made, and the dimension of its latent.
INPUTS: dict[str, tuple[Callable[[Path], None], int]] = {
    "small.npz": (lambda path: save(path, [[blob(100)] for _ in range(60)]), 2),
    "long.npz": (lambda path: save(path, [[blob(100_000)] for _ in range(60)]), 2),
    "long-pairs.npz": (lambda path: save(path, [[blob(50_000), blob(50_000, 2.2, 1.5)] for _ in range(60)]), 2),
    "spray.npz": (lambda path: save(path, [spray(6) for _ in range(600)]), 2),
    "copies.npz": (lambda path: save(path, [[blob(100)] for _ in range(3)] * 20_000), 2),
    "noisy.npz": (lambda path: simulate(path, "--noise", 0.5, "--round"), 2),
    "d32.npz": (simulate, 32),
    "table.csv": (simulate, 2),
    "frames.npy": (lambda path: save_frames(path, 8, 4096), 2),
}


def commands(shapes: Path, dim: int) -> Iterator[tuple[str, list[object]]]:
    model, codes, out = (shapes.with_name(name) for name in ("model.shrom", "codes.csv", "out"))
    options = [f"--{name}={value}" for name, value in SHORT_FIT.items()]
    yield "info", ["info", shapes]
    yield "import", ["import", shapes, "-o", f"{out}.npz"]
    yield "import to CSV", ["import", shapes, "-o", f"{out}.csv"]
    yield "import to SVG", ["import", shapes, "-o", f"{out}.svg"]
    yield "fit", ["fit", shapes, "-o", model, "--dim", dim, *options]
    yield "encode", ["encode", model, shapes, "-o", codes]
    yield "decode", ["decode", model, codes, "-o", f"{out}.npz"]
    yield "decode to CSV", ["decode", model, codes, "-o", f"{out}.csv"]
    yield "interpolate", ["interpolate", model, shapes, "--upsample", 2, "-o", f"{out}.npz"]
    for method in ("kmeans", "dbscan"):
        yield f"cluster, {method}", ["cluster", model, shapes, "--method", method, "-o", f"{out}.csv"]
    few = shapes.with_name("small.npz")
    yield "distance to 60", ["distance", shapes, "--to", few, "--align", "rigid", "-o", f"{out}.npy"]
    yield "eval", ["eval", model, shapes]
    yield "report", ["report", model, shapes, "-o", f"{out}.html"]
    yield "figure", ["figure", "map", model, shapes, "-o", f"{out}.svg"]


def seconds_by_job(shapes: Path, dim: int) -> dict[str, float]:
    seconds = {}
    for job, words in commands(shapes, dim):
        began = time.perf_counter()
        shrom(*words)
        seconds[job] = time.perf_counter() - began
    model = shapes.with_name("model.shrom")
    settings = " ".join(f"{name}={value}" for name, value in {**SHORT_FIT, "dim": dim}.items())
    for job, both in ours("interfaces", model, shapes, "--fit", settings).items():
        if isinstance(both, dict):
            seconds |= {f"{job}, C++": both["cpp"], f"{job}, C": both["c"]}
    single = ours("outline", model, shapes)
    for job in ("encode", "decode", "jacobian"):
        seconds[f"1000 x {job}, C++"] = single[f"cpp_{job}_us"] / 1e3
        seconds[f"1000 x {job}, C"] = single[f"{job}_us"] / 1e3
    return seconds


def wide(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    columns = {}
    for name, (make, dim) in INPUTS.items():
        if not (folder / name).exists():
            make(folder / name)
        columns[Path(name).stem] = seconds_by_job(folder / name, dim)
    print(f"{'seconds':<22}" + "".join(f"{name:>11}" for name in columns))
    for job in dict.fromkeys(job for column in columns.values() for job in column):
        cells = (f"{column[job]:11.3f}" if job in column else " " * 11 for column in columns.values())
        print(f"{job:<22}" + "".join(cells), flush=True)
