"""Writes real and sampled airfoils as .dat, and opens each in XFOIL. docs/exporting.md has the figures.

PYTHONPATH=apps/bench python apps/bench/checks/xfoil.py FOLDER_OF_AIRFOILS
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from programs import shrom


def thickness_in_xfoil(path: Path) -> float:
    """NaN unless XFOIL takes all of the file's points as they are, in the right order."""
    script = f"PLOP\nG\n\nLOAD {path.name}\n\nQUIT\n"
    said = subprocess.run(["xfoil"], input=script, cwd=path.parent, capture_output=True, text=True, timeout=20).stdout
    count = len(path.read_text().splitlines()) - 1
    is_open = re.search(rf"Counterclockwise ordering.*Current airfoil nodes set .*\(\s*{count}\s*\)", said, re.DOTALL)
    thickness = re.search(r"Max thickness =\s*(\S+)", said)
    return float(thickness[1]) if is_open and thickness else np.nan


def main() -> None:
    airfoils = Path(sys.argv[1])
    folder = Path(tempfile.mkdtemp())
    shrom("import", airfoils, "-o", folder / "real.dat")
    shrom("fit", airfoils, "--size-by", "length", "--dim", 8, "-o", folder / "model.shrom")
    shrom("decode", folder / "model.shrom", "--sample", 200, "-o", folder / "sampled.dat")
    for name in ["real", "sampled"]:
        found = [thickness_in_xfoil(path) for path in sorted(folder.glob(f"{name}-*.dat"))]
        print(f"XFOIL opens {np.isfinite(found).sum()} of {len(found)} files of {name} airfoils")
        print("  thickness at 10%, 50% and 90%:", np.nanpercentile(found, [10, 50, 90]).round(3))


if __name__ == "__main__":
    main()
