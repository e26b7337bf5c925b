"""A whole `mincut` process on each format, beside the quickest library that only reads it."""

import sys
from pathlib import Path

import igraph
import numpy as np
from scipy import io, sparse

from benchmarks.families import Edges, geometric
from benchmarks.measuring import GRAPHCUT, process, report_speedup, scratch

READERS = {
    "names.txt": "igraph.Graph.Read_Ncol",
    "decimals.txt": "numpy.loadtxt",
    "a.graph": "chszlablib.read_metis",
    "a.mtx": "scipy.io.mmread",
    "a.graphml": "igraph.Graph.Read_GraphML",
    "a.gml": "igraph.Graph.Read_GML",
    "a.net": "igraph.Graph.Read_Pajek",
}


def run(data: Path) -> None:
    folder = scratch("formats")
    write_all(folder, geometric(np.random.default_rng(1), 50_000))
    _compare(folder, list(READERS))
    write_numbered(folder, geometric(np.random.default_rng(1), 500_000))
    _compare(folder, ["decimals.txt", "a.graph"], ", ten times the size")


def _compare(folder: Path, names: list[str], remark: str = "") -> None:
    for name in names:
        reader = READERS[name]
        library = reader.rpartition(".")[0].removesuffix(".Graph")
        script = f"import sys, {library}; {reader}(sys.argv[1])"
        peer = process(sys.executable, "-c", script, folder / name).seconds
        ours = process(GRAPHCUT, "mincut", folder / name).seconds
        report_speedup(f"`mincut {name}`{remark}", ours, {f"`{reader}` alone": peer}, least=1)


def write_numbered(folder: Path, rows: Edges) -> None:
    np.savetxt(folder / "decimals.txt", rows / [1, 1, 7], "%d %d %.17g")
    ends = rows[:, :2].T.ravel(), rows[:, 1::-1].T.ravel()
    matrix = sparse.csr_array((np.tile(rows[:, 2], 2), ends))
    io.mmwrite(folder / "a.mtx", matrix, symmetry="symmetric")
    pairs = np.split(np.c_[matrix.indices + 1, matrix.data].ravel(), 2 * matrix.indptr[1:-1])
    lines = [f"{len(pairs)} {len(rows)} 1", *(" ".join(map(str, row.tolist())) for row in pairs)]
    (folder / "a.graph").write_text("\n".join(lines) + "\n")


def write_all(folder: Path, rows: Edges) -> None:
    write_numbered(folder, rows)
    np.savetxt(folder / "names.txt", rows, "town_%d town_%d %d")
    graph = igraph.Graph(edges=rows[:, :2], edge_attrs={"weight": rows[:, 2].tolist()})
    for name in ("a.graphml", "a.gml", "a.net"):
        graph.write(str(folder / name))
