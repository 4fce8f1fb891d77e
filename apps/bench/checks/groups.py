"""Checks `shrom compare` against scikit-bio, and counts its false findings. docs/comparing.md has the figures.

PYTHONPATH=apps/bench python apps/bench/checks/groups.py DATA
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from programs import shrom
from skbio.stats.distance import DistanceMatrix, permanova

TRIALS = 1000


def beside_scikit_bio(cells: Path, labels: list[str], folder: Path, title: str) -> None:
    """The test without alignment is PERMANOVA on the chords between SRVFs."""
    (folder / "labels.txt").write_text("\n".join(labels))
    shrom("distance", cells, "-o", folder / "angles.npy")
    chords = 2 * np.sin(np.load(folder / "angles.npy").astype(float) / 2)
    theirs = permanova(DistanceMatrix(chords), labels, permutations=9999, seed=0)
    grouping = ["--table", f"label={folder / 'labels.txt'}", "--by", "label"]
    ours = shrom("compare", cells, *grouping, "--align", "none", "--permutations", 9999)
    print(f"{title}: F {ours['f']:.5f}, p {ours['p']}; scikit-bio {theirs['test statistic']:.5f}, {theirs['p-value']}")


def false_findings(shapes: Path, units: np.ndarray, folder: Path, *options: object) -> str:
    """Gives each unit one of three groups at random, so that the groups do not differ."""
    numbers = np.unique(units, return_inverse=True)[1]
    found = 0
    for trial in range(TRIALS):
        groups = np.random.default_rng(trial).permutation(numbers.max() + 1) % 3
        np.savetxt(folder / "random.txt", groups[numbers], fmt="g%d")
        grouping = ["--table", f"random={folder / 'random.txt'}", "--by", "random", "--points", 48]
        found += shrom("compare", shapes, *grouping, "--permutations", 99, "--seed", trial, *options)["p"] <= 0.05
    return f"{100 * found / TRIALS:.1f}% of {TRIALS}"


def main() -> None:
    data = Path(sys.argv[1])
    folder = Path(tempfile.mkdtemp())
    cells = data / "cells/cells.txt"
    treatments = (data / "cells/treatments.txt").read_text().split()
    beside_scikit_bio(cells, treatments, folder, "treatments")
    beside_scikit_bio(cells, list(np.random.default_rng(0).permutation(treatments)), folder, "shuffled treatments")

    shrom("import", cells, "-o", folder / "cells.npz")
    print("cells:", false_findings(folder / "cells.npz", np.arange(len(treatments)), folder))
    shrom("import", data / "tracked-cells/cells.npz", "--where", "time<10", "-o", folder / "tracks.npz")
    tracks = np.load(folder / "tracks.npz")["sequence"]
    print(f"{len(set(tracks))} tracks of {len(tracks)} cells:", false_findings(folder / "tracks.npz", tracks, folder))
    print("the same, singly:", false_findings(folder / "tracks.npz", tracks, folder, "--sequences=off"))


if __name__ == "__main__":
    main()
