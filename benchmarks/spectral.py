"""`ncut` on graphs beside scikit-learn and METIS, and the pixel graph beside LOBPCG with pyamg."""

import json
import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pymetis
from scipy import sparse
from scipy.sparse.linalg import eigsh
from sklearn.cluster import spectral_clustering

from benchmarks import families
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

NETWORKS = ("email-Eu-core", "facebook_combined", "CA-GrQc", "PGPgiantcompo", "4elt", "astro-ph")
PATIENCE = 20  # seconds for one of scikit-learn's solvers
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


def ncut_of(matrix: sparse.csr_matrix, labels: np.ndarray) -> float:
    """The sum of cut/volume, from the labels alone."""
    member = sparse.csr_matrix(labels[:, None] == np.unique(labels), dtype=float)
    between = (member.T @ matrix @ member).toarray()
    return float((1 - between.diagonal() / between.sum(axis=1)).sum())


def clustered(matrix: sparse.csr_matrix, parts: int, solver: str, assignment: str) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):
        return spectral_clustering(
            matrix, n_clusters=parts, eigen_solver=solver, assign_labels=assignment, random_state=0
        )


def scikit_learn(
    name: str, matrix: sparse.csr_matrix, parts: int
) -> tuple[float, list[np.ndarray]]:
    """Its fastest solver's seconds; each solver's labels, and the fastest's other assignments."""
    times, found = {}, []
    for solver in ("amg", "lobpcg", "arpack"):
        least = min(times.values(), default=PATIENCE)
        timed = partial(best_of, partial(clustered, matrix, parts, solver, "cluster_qr"), 3, least)
        try:
            if result := within(2 + 3 * least, timed):
                times[solver], labels = result
                found.append(labels)
        except CrashError as crash:
            crash.report(f"{name}, k = {parts}, scikit-learn's {solver}")
    fastest = min(times, key=times.__getitem__)
    found += [clustered(matrix, parts, fastest, each) for each in ("kmeans", "discretize")]
    return times[fastest], found


def fiedler_sweep(matrix: sparse.csr_matrix) -> np.ndarray:
    """The best prefix along the second eigenvector, as Shi and Malik cut in two."""
    volume = matrix @ np.ones(matrix.shape[0])
    scale = sparse.diags(volume**-0.5)
    start = np.random.default_rng(0).random(len(volume))
    vectors = eigsh(scale @ matrix @ scale, 2, which="LA", v0=start)[1]
    order = np.argsort(scale @ vectors[:, 0])
    to_earlier = sparse.tril(matrix[order][:, order]) @ np.ones(len(order))
    cut, inside = np.cumsum(volume[order] - 2 * to_earlier)[:-1], np.cumsum(volume[order])[:-1]
    last = np.argmin(cut / inside + cut / (volume.sum() - inside))
    return np.argsort(order) <= last


def metis(matrix: sparse.csr_matrix, parts: int) -> list[np.ndarray]:
    """It balances the volumes, so it gets several allowances, in thousandths."""
    weights = {"eweights": matrix.data.astype(int), "vweights": matrix.sum(axis=1).A1.astype(int)}
    arcs, found = pymetis.CSRAdjacency(matrix.indptr, matrix.indices), []
    for allowance in (30, 300, 900):
        options = pymetis.Options(ufactor=allowance, seed=0)
        _, labels = pymetis.part_graph(parts, arcs, **weights, recursive=False, options=options)
        found.append(np.array(labels))
    return found


def network(path: Path, parts: int) -> float:
    """Report our Ncut beside the peers' lowest, and return our speed over scikit-learn's."""
    start, neighbor, weight = load_graph(path).adjacency
    matrix = sparse.csr_matrix((weight, neighbor, start))
    seconds, record = solve_time("ncut", path, "-k", parts)
    peer_seconds, clusterings = scikit_learn(path.name, matrix, parts)
    peers = {"scikit-learn": clusterings, "METIS": metis(matrix, parts)}
    if parts == 2:
        peers["Fiedler sweep"] = [fiedler_sweep(matrix)]
    values = {
        name: min(ncut_of(matrix, labels) for labels in found if len(set(labels)) == parts)
        for name, found in peers.items()
    }
    listed = ", ".join(f"{name} {value:.4g}" for name, value in values.items())
    report(
        f"{path.name.partition('.')[0]}, k = {parts}, Ncut",
        round(record["value"], 7),  # so that the same cut, summed in another order, is a tie
        f"{listed}; graphcut {seconds:.3f} s, scikit-learn {peer_seconds:.3f} s",
        most=round(min(values.values()), 7),
    )
    return peer_seconds / seconds


def star() -> None:
    """A hub with 9,000 leaves and 1,000 edges among them, whose parts come off one by one."""
    leaves = np.arange(1, 9001)
    among = np.random.default_rng(0).choice(leaves, (2, 1000))
    path = scratch("graphs") / "star_like.txt"
    rows = np.vstack([families.edges(0, leaves), families.edges(*among)])
    np.savetxt(path, families.simple(rows), "%d")
    seconds, record = solve_time("ncut", path, "-k", 1000)
    report("A star-like graph, k = 1000, seconds", seconds, f"Ncut {record['value']:.1f}", most=0.5)


def planted() -> None:
    whole = process(GRAPHCUT, "ncut", family("planted_1e5"), "--json", repeats=2)
    record = json.loads(whole.output)
    assert record["sizes"] == [50_000, 50_000] and record["value"] < 2.5e-5
    report("planted_1e5 split on its planted cut, seconds", whole.seconds, most=3)


def pixels(photo: Path) -> None:
    options = ["--graph", "pixels", "--threshold", 0.5, "--json"]
    vectors = scratch("pixels") / "e.npy"
    ours = process(GRAPHCUT, "ncut", photo, *options, "--eigenvectors", vectors, repeats=3)
    peer = process(sys.executable, "-c", PIXEL_PEER, photo, repeats=2)
    record, (peer_seconds, values) = json.loads(ours.output), json.loads(peer.output)
    what = f"Pixel graph of {photo.name}"
    report_speedup(what, record["seconds"]["solve"], {"pyamg": peer_seconds}, 3)
    share = ours.megabytes / peer.megabytes
    report(f"{what}, share of the memory", share, f"{ours.megabytes:.0f} MB", most=0.5)
    errors = np.abs(np.divide(record["eigenvalues"][1:], values[1:]) - 1)
    report(f"{what}, eigenvalue error %", 100 * errors.max(), most=1)


def run(data: Path) -> None:
    paths = [data / f"graphs/derived/{name}.connected.txt" for name in NETWORKS]
    ratios = [network(path, parts) for path in paths for parts in (2, 8)]
    report("All twelve, times faster (geometric mean)", geometric_mean(ratios), least=2)
    star()
    planted()
    for photo in sorted((data / "bsds500/images/val").glob("*.jpg"))[:3]:
        pixels(photo)
