"""`ncut --format points` beside scikit-learn's spectral clustering."""

import warnings
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score

from benchmarks.measuring import best_of, graphcut, report, report_speedup, scratch

SHAPES = {
    "moons": (2, lambda count: datasets.make_moons(count, noise=0.1, random_state=0)),
    "blobs": (8, lambda count: datasets.make_blobs(count, 3, centers=8, random_state=0)),
}


def ours(path: Path, parts: int) -> np.ndarray:
    labels = scratch("points") / "parts.tsv"
    graphcut("ncut", path, "--format", "points", "-k", parts, "-o", labels, "-j", 1)
    return pd.read_csv(labels, sep="\t")["part"].to_numpy()


def peer(path: Path, parts: int, solver: str = "arpack") -> np.ndarray:
    points = pd.read_csv(path).drop(columns="class")
    method = SpectralClustering(
        parts, affinity="nearest_neighbors", eigen_solver=solver, random_state=0
    )
    with warnings.catch_warnings(action="ignore"):
        return method.fit_predict(points)


def quality(paths: list[Path]) -> tuple[float, float]:
    """Our mean ARI with the true number of parts, and the peer's."""
    scores = []
    for path in paths:
        truth = pd.read_csv(path)["class"]
        found = (method(path, truth.nunique()) for method in (ours, peer))
        scores.append([adjusted_rand_score(truth, labels) for labels in found])
    return tuple(map(fmean, zip(*scores, strict=True)))


def speed(shape: str, count: int) -> None:
    """From the file to the labels. ARPACK is the peer's default, and AMG needs PyAMG."""
    parts, make = SHAPES[shape]
    points, truth = make(count)
    path = scratch("points") / f"{shape}{count}.csv"
    pd.DataFrame(points).add_prefix("x").assign(**{"class": truth}).to_csv(path, index=False)
    seconds, labels = best_of(lambda: ours(path, parts), 3)
    what = f"{count:,} points in {shape} (ARI {adjusted_rand_score(truth, labels):.3f})"
    for solver in ("arpack", "amg"):
        spent, found = best_of(lambda solver=solver: peer(path, parts, solver), 3)
        name = f"{solver} (ARI {adjusted_rand_score(truth, found):.3f})"
        report_speedup(f"{what}, {solver}", seconds, {name: spent}, 2)


def run(data: Path) -> None:
    paths = sorted((data / "points").glob("*.csv"))
    for what, chosen, least in [
        ("All tables", paths, 0.07),
        ("Those set aside", paths[2::3], None),
    ]:
        own, other = quality(chosen)
        detail = f"graphcut {own:.3f}, scikit-learn {other:.3f}"
        report(f"{what}, mean ARI above scikit-learn's", own - other, detail, least=least)
    for count in (10_000, 100_000):
        for shape in SHAPES:
            speed(shape, count)
