"""Prediction from a few simulated shots, beside kriged curves. Errors are mean 1 - IoU, with centroids aligned.

    python apps/bench/jet_prediction.py

It needs NumPy, SciPy and Shapely. The curves are the library's own, as x and y: kriging their principal components is
kriging the curves.
"""

import os
import tempfile
from functools import reduce

import numpy as np
import shapely
import shapely.affinity
from numpy.typing import NDArray
from programs import shrom
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

Array = NDArray[np.float64]
FRAMES = 21
SCORED = 20
COMPONENTS = 200


def regions(path: str) -> list[shapely.Geometry]:
    """Each shape of a file, with its centroid at the origin."""
    file = np.load(path)
    contours = np.split(file["points"].astype(float), file["contour_offsets"][1:-1])
    ends = file["shape_offsets"]
    found = []
    for first, last in zip(ends, ends[1:], strict=False):
        whole = reduce(shapely.symmetric_difference, [shapely.Polygon(c).buffer(0) for c in contours[first:last]])
        found.append(shapely.affinity.translate(whole, -whole.centroid.x, -whole.centroid.y))
    return found


def error(path: str, truth: list[shapely.Geometry]) -> float:
    pairs = zip(regions(path), truth, strict=True)
    return float(np.mean([1 - a.intersection(b).area / a.union(b).area for a, b in pairs]))


def kriging(inputs: Array, outputs: Array, asked: Array) -> Array:
    """A Matern 5/2 process with a length for each input, at their greatest likelihood."""
    centre, spread, mean = inputs.mean(0), inputs.std(0), outputs.mean(0)
    known = (inputs - centre) / spread
    gram = (outputs - mean) @ (outputs - mean).T

    def covariance(points: Array, logs: Array) -> Array:
        d = np.sqrt(5) * cdist(points / np.exp(logs[1:]), known / np.exp(logs[1:]))
        return np.asarray((1 + d + d**2 / 3) * np.exp(-d))

    def among_known(logs: Array) -> Array:
        return np.asarray(covariance(known, logs) + np.exp(logs[0]) * np.eye(len(known)))

    def cost(logs: Array) -> float:
        matrix = among_known(logs)
        return float(len(known) * np.log(np.linalg.solve(matrix, gram).trace()) + np.linalg.slogdet(matrix)[1])

    count = inputs.shape[1]
    best = minimize(cost, np.r_[-6.0, np.zeros(count)], bounds=[(-14, 0), *[(-2, 5)] * count]).x
    weights = np.linalg.solve(among_known(best), covariance((asked - centre) / spread, best).T).T
    return np.asarray(mean + weights @ (outputs - mean))


def krige_curves(asked: Array) -> None:
    curves = ["--recipe", "pod", "--representation", "xy", "--dim", COMPONENTS, "--holdout", 0]
    shrom("fit", "known.npz", *curves, "--map-effort", 0, "--bridge-effort", 0, "-o", "curves.shrom")
    shrom("encode", "curves.shrom", "known.npz", "-o", "codes.csv")
    codes = np.genfromtxt("codes.csv", delimiter=",", skip_header=1)
    settings = np.load("known.npz")["parameters"][::FRAMES].astype(float)
    z = kriging(settings, codes[:, 1 : 1 + COMPONENTS].reshape(len(settings), -1), asked)
    size = np.exp(kriging(settings, np.log(codes[:, COMPONENTS + 3]).reshape(len(settings), -1), asked))
    header = ",".join([*(f"z{k + 1}" for k in range(COMPONENTS)), "size"])
    np.savetxt("kriged.csv", np.c_[z.reshape(-1, COMPONENTS), size.ravel()], delimiter=",", header=header, comments="")
    shrom("decode", "curves.shrom", "kriged.csv", "-o", "kriged.npz")


def main() -> None:
    shrom("simulate", "--films", SCORED, "--frames", FRAMES, "--seed", 1, "-o", "truth.npz")
    unseen, truth = np.load("truth.npz"), regions("truth.npz")
    header = ",".join([*unseen["parameter_names"], "time"])
    np.savetxt("asked.csv", np.c_[unseen["parameters"], unseen["time"]], delimiter=",", header=header, comments="")
    for shots in (15, 30, 100):
        shrom("simulate", "--films", shots, "--frames", FRAMES, "-o", "known.npz")
        shrom("fit", "known.npz", "-o", "model.shrom")
        shrom("predict", "model.shrom", "asked.csv", "-o", "predicted.npz")
        krige_curves(unseen["parameters"][::FRAMES].astype(float))
        ours, theirs = error("predicted.npz", truth), error("kriged.npz", truth)
        print(f"{shots:3} shots: SHROM {ours:.3f}, kriged curves {theirs:.3f}, ratio {ours / theirs:.2f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
