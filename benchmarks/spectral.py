"""`ncut` on graphs beside scikit-learn, and the pixel graph beside LOBPCG with pyamg."""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.cluster import spectral_clustering

from benchmarks.measuring import (
    GRAPHCUT,
    CrashError,
    best_of,
    family,
    geometric_mean,
    load_graph,
    process,
    report,
    report_speedup,
    scratch,
    solve_time,
    within,
)

# The lowest values from scikit-learn, a Fiedler sweep, Graclus and METIS, for k = 2 and 8.
BEST_PEER = {
    "email-Eu-core": (0.2797, 3.148),
    "facebook_combined": (0.0018, 0.1202),
    "CA-GrQc": (0.0026, 0.1579),
    "PGPgiantcompo": (0.0068, 0.0971),
    "4elt": (0.0065, 0.1039),
    "astro-ph": (0.0046, 0.0925),
}
PIXEL_PEER = """
import json, sys, time
import numpy as np, pyamg
from PIL import Image
from scipy import sparse
from scipy.sparse.linalg import lobpcg
from skimage.color import rgb2hsv
pixels = np.asarray(Image.open(sys.argv[1]))
start = time.perf_counter()
hue, saturation, value = np.moveaxis(rgb2hsv(pixels), 2, 0)
turn, (height, width) = 2 * np.pi * hue, hue.shape
color = np.stack([value, value * saturation * np.sin(turn), value * saturation * np.cos(turn)])
color, column, bands = color.reshape(3, -1), np.arange(hue.size) % width, {}
for down, across in ((y, x) for y in range(4) for x in range(-3, 4)):
    step, apart = down * width + across, down**2 + across**2
    if step > 0 and apart <= 15:
        unlike = ((color[:, step:] - color[:, :-step]) ** 2).sum(axis=0)
        inside = (column[:-step] + across >= 0) & (column[:-step] + across < width)
        bands[step] = bands[-step] = np.exp(-unlike / 0.1 - apart / 4) * inside
weights = sparse.diags(list(bands.values()), list(bands), format="csr")
root = np.sqrt(weights @ np.ones(hue.size) + 1)
scale = sparse.diags(1 / root)
matrix = (sparse.diags(1 - 1 / root**2) - scale @ weights @ scale).tocsr()
del weights, bands
shifted = matrix + 1e-6 * sparse.identity(hue.size, format="csr")
cycle = pyamg.smoothed_aggregation_solver(shifted, B=root[:, None]).aspreconditioner()
guess = np.random.default_rng(0).normal(size=(hue.size, 6))
guess[:, 0] = root
values = lobpcg(matrix, guess, M=cycle, tol=1e-6, largest=False, maxiter=200)[0]
print(json.dumps([time.perf_counter() - start, sorted(values)]))
"""


def scikit_learn_seconds(path: Path, parts: int) -> float:
    """Its fastest solver."""
    start, neighbor, weight = load_graph(path).adjacency
    matrix, times = sparse.csr_matrix((weight, neighbor, start)), [20.0]
    for solver in ("amg", "lobpcg", "arpack"):

        def cluster(solver: str = solver) -> None:
            with warnings.catch_warnings(action="ignore"):
                spectral_clustering(
                    matrix,
                    n_clusters=parts,
                    eigen_solver=solver,
                    assign_labels="cluster_qr",
                    random_state=0,
                )

        try:
            seconds = within(2 + 3 * min(times), lambda: best_of(cluster, 3, min(times))[0])
            times.append(seconds or 20)
        except CrashError as crash:
            crash.report(f"{path.name}, k = {parts}, scikit-learn's {solver}")
    return min(times)


def run(data: Path) -> None:
    ratios = []
    for name, bests in BEST_PEER.items():
        path = data / f"graphs/derived/{name}.connected.txt"
        for parts, best in zip((2, 8), bests, strict=True):
            (seconds, record), peer = (
                solve_time("ncut", path, "-k", parts),
                scikit_learn_seconds(path, parts),
            )
            ratios.append(peer / seconds)
            # The peers' values are known to four places.
            report(
                f"{name}, k = {parts}, Ncut",
                round(record["value"], 4),
                f"{seconds:.3f} s, scikit-learn {peer:.3f} s",
                most=best,
            )
    report("All twelve, times faster (geometric mean)", geometric_mean(ratios), least=2)
    whole = process(GRAPHCUT, "ncut", family("planted_1e5"), "--json", repeats=2)
    assert (
        json.loads(whole.output)["sizes"] == [50_000, 50_000]
        and json.loads(whole.output)["value"] < 2.5e-5
    )
    report("planted_1e5 split on its planted cut, seconds", whole.seconds, most=3)

    for photo in sorted((data / "bsds500/images/val").glob("*.jpg"))[:3]:
        options = [
            "--graph",
            "pixels",
            "--threshold",
            0.5,
            "--eigenvectors",
            scratch("pixels") / "e.npy",
            "--json",
        ]
        ours, peer = (
            process(GRAPHCUT, "ncut", photo, *options, repeats=3),
            process(sys.executable, "-c", PIXEL_PEER, photo, repeats=2),
        )
        record, (peer_seconds, values) = json.loads(ours.output), json.loads(peer.output)
        what = f"Pixel graph of {photo.name}"
        report_speedup(what, record["seconds"]["solve"], {"pyamg": peer_seconds}, 3)
        report(
            f"{what}, share of the memory",
            ours.megabytes / peer.megabytes,
            f"{ours.megabytes:.0f} MB",
            most=0.5,
        )
        report(
            f"{what}, eigenvalue error %",
            100 * np.abs(np.divide(record["eigenvalues"][1:], values[1:]) - 1).max(),
            most=1,
        )
