"""Times `shrom measure` beside scikit-image's regionprops with trackpy, from a stack of masks to a table of tracks."""

import os
import resource
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from programs import Figures, peer, shrom

REPEATS = 3


def draw_film(path: Path, frames: int, across: int, pitch: int) -> None:
    """Drops that oscillate and wander, each in its own square of `pitch` pixels, as an 8-bit stack."""
    random = np.random.default_rng(0)
    masks = np.zeros((frames, across * pitch, across * pitch), np.uint8)
    phases = 0.1 * np.arange(frames)
    y, x = np.mgrid[:pitch, :pitch] / pitch - 0.5
    for top, left in pitch * np.indices((across, across)).reshape(2, -1).T:
        radius, start = random.uniform(0.15, 0.27), random.uniform(0, 2 * np.pi)
        for mask, phase in zip(masks, phases + start, strict=True):
            dx, dy = x - 0.1 * np.cos(phase), y - 0.1 * np.sin(phase)
            edge = radius * (1 + 0.3 * np.sin(3 * phase) * np.cos(2 * np.arctan2(dy, dx)))
            mask[top : top + pitch, left : left + pitch] = 255 * (np.hypot(dx, dy) < edge)
    np.save(path, masks)


def timed(program: Callable[[], Figures]) -> Figures:
    """A program's figures, with the seconds that passed and those of all its threads."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, spent_before = time.perf_counter(), spent()
    return {**program(), "wall": time.perf_counter() - start, "cpu": spent() - spent_before}


def best_of(program: Callable[[], Figures]) -> Figures:
    return min((timed(program) for _ in range(REPEATS)), key=lambda figures: figures["wall"])


def compare(masks: Path, reach: float) -> None:
    def own(threads: int) -> Figures:
        return shrom("measure", masks, "-o", masks.with_suffix(".ours.csv"), "--threads", threads)

    def other() -> Figures:
        return peer("regions.py", masks, masks.with_suffix(".theirs.csv"), reach, python="REGIONS_PYTHON")

    # The peer has one thread, and so has the run whose CPU time is compared: threads that wait would count too.
    ours, theirs = best_of(lambda: own(1)), best_of(other)
    ours["wall"] = best_of(lambda: own(os.cpu_count() or 1))["wall"]
    if ours["bodies"] != theirs["bodies"]:
        raise SystemExit(f"{masks}: SHROM found {ours['bodies']} bodies, and the peer {theirs['bodies']}")
    cells = "".join(f"{ours[key]:9.2f}{theirs[key]:9.2f}{theirs[key] / ours[key]:8.1f}x" for key in ("wall", "cpu"))
    print(f"{masks.stem:<6}{ours['bodies']:>8}{cells}{theirs['work_cpu'] / ours['cpu']:16.1f}x", flush=True)


def measure(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    print("Seconds of SHROM and of the peer, and their ratio: by the clock, and then of CPU on one thread.")
    print(f"{'film':<6}{'bodies':>8}{2 * '    SHROM     peer    ratio'}  without imports")
    for name, frames, across, pitch in (("few", 500, 2, 256), ("many", 100, 16, 32)):
        masks = folder / f"{name}.npy"
        if not masks.exists():
            draw_film(masks, frames, across, pitch)
        compare(masks, reach=pitch / 4)
