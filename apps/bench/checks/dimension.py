"""Prints `shrom eval`'s estimates of dimension for families of known dimension, as in docs/evaluation.md.

PYTHONPATH=apps/bench python apps/bench/checks/dimension.py
"""

import tempfile
from pathlib import Path

import numpy as np
from programs import shrom

SHAPES = 650
ANGLES = np.linspace(0, 2 * np.pi, 100, endpoint=False)
ESTIMATES = ["outline", "correlation", "twonn", "levina_bickel", "pca"]


def waves(settings: np.ndarray) -> np.ndarray:
    """Each setting is the height of one wave round a circle."""
    count = settings.shape[1]
    modes = [np.cos((2 + k // 2) * ANGLES + k % 2 * np.pi / 2) / (2 + k // 2) for k in range(count)]
    return np.asarray(1 + 0.3 / np.sqrt(count / 2) * settings @ np.array(modes))


def bumps(settings: np.ndarray) -> np.ndarray:
    """Each setting is the place of one bump on a circle, which no linear model follows."""
    count = settings.shape[1]
    places = (np.arange(count) + 0.5 + 0.4 * settings) * 2 * np.pi / count
    return np.asarray(1 + 0.4 * np.exp(-(((ANGLES - places[..., None]) / 0.3) ** 2)).sum(axis=1))


def main() -> None:
    folder = Path(tempfile.mkdtemp())
    shapes, model = folder / "shapes.npy", folder / "model.shrom"
    random = np.random.default_rng(0)
    for family, dimension in [(bumps, 2), (bumps, 4), (waves, 2), (waves, 4), (waves, 8), (waves, 16)]:
        for noise in [0, 0.01]:
            radii = family(random.uniform(-1, 1, (SHAPES, dimension)))
            radii += noise * random.normal(size=radii.shape)
            np.save(shapes, np.stack([radii * np.cos(ANGLES), radii * np.sin(ANGLES)], axis=-1))
            shrom("fit", shapes, "--recipe", "pod", "-o", model)
            found = shrom("eval", model, shapes)
            cells = [f"{found[name + '_dimension']:.1f}" for name in ESTIMATES]
            print(family.__name__, dimension, noise, *cells, sep=" | ")


if __name__ == "__main__":
    main()
