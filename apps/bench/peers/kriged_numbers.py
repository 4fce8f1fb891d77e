"""Plain kriging of one number of a campaign, with each run left out in turn.

Usage: kriged_numbers.py runs.csv QUANTITY PARAMETER...   (runs.csv is from `shrom measure --summary`)
"""

import json
import sys

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist


def krige(x: np.ndarray, y: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """A Matern 5/2 process with one length a column, by marginal likelihood."""
    asked = (asked - x.mean(0)) / x.std(0)
    x = (x - x.mean(0)) / x.std(0)
    centred = y - y.mean()

    def covariances(points: np.ndarray, logs: np.ndarray) -> np.ndarray:
        d = 5**0.5 * cdist(points / np.exp(logs[1:]), x / np.exp(logs[1:]))
        return (1 + d + d * d / 3) * np.exp(-d)

    def own(logs: np.ndarray) -> np.ndarray:
        return covariances(x, logs) + np.exp(logs[0]) * np.eye(len(x))

    def cost(logs: np.ndarray) -> float:
        return len(x) * np.log(centred @ np.linalg.solve(own(logs), centred)) + np.linalg.slogdet(own(logs))[1]

    logs = minimize(cost, np.r_[-6, np.zeros(x.shape[1])], bounds=[(-14, 0)] + [(-2, 5)] * x.shape[1]).x
    return y.mean() + covariances(asked, logs) @ np.linalg.solve(own(logs), centred)


def main() -> None:
    path, quantity, *names = sys.argv[1:]
    table = np.genfromtxt(path, delimiter=",", names=True)
    x = np.column_stack([table[name] for name in names])
    wide = (x.min(0) > 0) & (x.max(0) > 5 * x.min(0))
    x[:, wide] = np.log(x[:, wide])
    known = np.isfinite(table[quantity])
    x, y = x[known], table[quantity][known]
    errors = [krige(np.delete(x, i, 0), np.delete(y, i), x[i : i + 1])[0] - y[i] for i in range(len(y))]
    print(json.dumps({"peer": "kriging", f"{quantity}_error": float(np.sqrt(np.mean(np.square(errors))))}))


if __name__ == "__main__":
    main()
