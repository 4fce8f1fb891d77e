"""Runs the programs that are timed."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
Figures = dict[str, Any]


def figures_of(*command: object) -> Figures:
    """Runs a program that prints JSON, and adds its peak memory."""
    child = subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True)
    output = child.stdout.read() if child.stdout else ""
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return {**json.loads(output.splitlines()[-1]), "gigabytes": usage.ru_maxrss * 1024 / 1e9}


def shrom(*arguments: object) -> Figures:
    return figures_of(ROOT / "build/bin/shrom", *arguments, "--json", "--quiet")


def ours(*arguments: object) -> Figures:
    return figures_of(ROOT / "build/bin/shrom-bench", *arguments)


def peer(script: str, *arguments: object, python: str = "PEERS_PYTHON") -> Figures:
    return figures_of(os.environ[python], ROOT / "apps/bench/peers" / script, *arguments)
