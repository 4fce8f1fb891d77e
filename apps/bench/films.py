"""Withholds frames of real films, and scores SHROM's in-between frames beside blended level sets.

A single film teaches the model with its kept frames alone. Of many films, every fifth is scored and the others teach.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from programs import peer, shrom

Rows = NDArray[np.int64]
MOST_SCORED = 200  # Frames of a set; a blend of level sets is slow.
MOST_BODIES = 2000  # In those frames.


class Films:
    """A shapes file with times."""

    def __init__(self, path: Path) -> None:
        self.arrays = dict(np.load(path))
        times = self.arrays["time"]
        self.sequence = self.arrays.get("sequence", np.zeros(len(times), int)).astype(str)
        in_order = np.argsort(times, kind="stable")
        self.films = [in_order[self.sequence[in_order] == name] for name in dict.fromkeys(self.sequence)]

    def write(self, path: Path, rows: Rows) -> None:
        starts, firsts = self.arrays["contour_offsets"], self.arrays["shape_offsets"]
        contours = [self.arrays["points"][starts[c] : starts[c + 1]] for i in rows for c in range(*firsts[i : i + 2])]
        scene = {name: self.arrays[name] for name in ("pixel_size", "axis", "mirror", "wall") if name in self.arrays}
        np.savez(
            path,
            points=np.vstack(contours),
            contour_offsets=np.cumsum([0, *map(len, contours)]),
            shape_offsets=np.cumsum([0, *np.diff(firsts)[rows]]),
            time=self.arrays["time"][rows],
            sequence=self.sequence[rows],
            **scene,
        )

    def halfway(self, scored: list[Rows], every: int) -> Rows:
        """Evenly chosen frames from the middles of the kept frames' intervals."""
        rows = np.concatenate([film[every // 2 :: every][: (len(film) - 1) // every] for film in scored])
        bodies = np.diff(self.arrays["shape_offsets"])[rows].sum()
        return rows[:: 1 + max(len(rows) // MOST_SCORED, bodies // MOST_BODIES)]


def score(path: Path, folder: Path) -> None:
    films = Films(path)
    taught, kept, asked, ours, times, model = (
        folder / name for name in ("taught.npz", "kept.npz", "asked.npz", "ours.npz", "times.csv", "film.shrom")
    )
    is_single = len(films.films) == 1
    if not is_single:
        films.write(taught, np.concatenate([film for k, film in enumerate(films.films) if k % 5 != 0]))
        shrom("fit", taught, "-o", model)
    for every in (4, 10):
        scored = [film for film in films.films[::5] if len(film) > every]
        films.write(kept, np.concatenate([film[::every] for film in scored]))
        if is_single:
            shrom("fit", kept, "-o", model)
        rows = films.halfway(scored, every)
        films.write(asked, rows)
        moments = (f"{films.sequence[i]},{float(films.arrays['time'][i])}\n" for i in rows)
        times.write_text("sequence,time\n" + "".join(moments))
        shrom("interpolate", model, kept, "--times", times, "-o", ours)
        errors = peer("level_sets.py", kept, asked, ours, python="LEVEL_SETS_PYTHON")
        ratio = errors["ours"] / min(errors["whole"], errors["pairs"])
        cells = "".join(f"{errors[name]:9.3f}" for name in ("ours", "whole", "pairs"))
        print(f"{path.stem:<20}{every:>6}{len(rows):>8}{cells}{ratio:9.2f}", flush=True)


def films(paths: list[Path], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    print("Mean 1 - IoU of SHROM, of whole frames blended, and of bodies blended in pairs; SHROM's over the better.")
    print(f"{'film':<20}{'every':>6}{'frames':>8}{'SHROM':>9}{'whole':>9}{'pairs':>9}{'ratio':>9}")
    for path in paths:
        score(path, folder)
