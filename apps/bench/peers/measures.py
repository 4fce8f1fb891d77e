"""Times scikit-learn and SciPy on the measures of `shrom-bench measures`.

    measures.py SRVF.npy

The codes are the first two principal components. Prints one JSON object, with each measure's seconds and value.
"""

import json
import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.cluster import DBSCAN, KMeans
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.neighbors import NearestNeighbors

Rows = NDArray[np.float32]


def overlap(a: Rows, b: Rows) -> float:
    first, second = (NearestNeighbors(n_neighbors=50, n_jobs=-1).fit(rows).kneighbors()[1] for rows in (a, b))
    both = np.sort(np.hstack([first, second]), axis=1)
    return float((both[:, 1:] == both[:, :-1]).sum() / first.size)


def main() -> None:
    data = np.load(sys.argv[1]).astype(np.float32)
    codes = np.ascontiguousarray(PCA(2).fit_transform(data))
    step = max(1, len(data) // 5000)
    few, few_codes = (np.ascontiguousarray(rows[::step][:5000]) for rows in (data, codes))
    halves = (codes[:, 0] > 0) + 2 * (codes[:, 1] > 0)
    bands = np.floor(codes[:, 0] * 10).astype(int)
    few_halves = halves[::step][:5000]
    work: dict[str, Callable[[], float]] = {
        "pca": lambda: PCA(2).fit(data).explained_variance_[0],
        "kmeans": lambda: KMeans(4, n_init=1, random_state=0).fit(data).inertia_,
        "latent_kmeans": lambda: KMeans(4, n_init=10, random_state=0).fit(codes).inertia_,
        "ari": lambda: adjusted_rand_score(halves, bands),
        "knn_overlap": lambda: overlap(few, few_codes),
        "trustworthiness": lambda: trustworthiness(few, few_codes, n_neighbors=50),
        "silhouette": lambda: silhouette_score(few, few_halves),
        "latent_silhouette": lambda: silhouette_score(few_codes, few_halves),
        "spearman": lambda: spearmanr(pdist(few[:600]), pdist(few_codes[:600]))[0],
        "dbscan": lambda: DBSCAN(eps=0.01, min_samples=10, n_jobs=-1).fit(few_codes).labels_.max() + 1,
    }
    result: dict[str, str | float] = {"peer": "scikit-learn"}
    for name, measure in work.items():
        times = []
        for _ in range(3):
            start = time.perf_counter()
            result[name] = float(measure())
            times.append(time.perf_counter() - start)
        result[name + "_seconds"] = min(times)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
