"""Global minimum cuts beside LEMON and VieCut."""

import re
import subprocess
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.measuring import (
    GRAPHCUT,
    ROOT,
    best_of,
    family,
    process,
    report,
    report_speedup,
    scratch,
    solve_time,
    within,
)

TARGETS = {
    **dict.fromkeys(["planted_1e5", "planted_1e6", "weighted_1e5", "torus_weighted", "dense"], 3),
    **dict.fromkeys(["cycle", "prism", "torus_unit", "regular_20", "ring"], 2),
}
PATIENCE = 15  # seconds; a peer that takes longer counts as taking this long


def lemon_program() -> Path:
    program = scratch("bin") / "lemon_mincut"
    if not program.exists():
        source = ROOT / "benchmarks/lemon_mincut.cpp"
        subprocess.run(["g++", "-O3", source, "-o", program, "-llemon"], check=True)
    return program


def lemon(path: Path, *variant: str) -> tuple[float, int] | None:
    runs = []

    def once() -> None:
        output = subprocess.check_output([lemon_program(), path, *variant], timeout=PATIENCE + 3)
        runs.append((float(output.split()[1]), int(output.split()[0])))

    try:
        best_of(once, 3)
    except subprocess.TimeoutExpired:
        return None
    return min(runs)


def viecut(path: Path) -> tuple[float, int] | None:
    from chszlablib import Decomposition, Graph

    tail, head, weight = np.loadtxt(path, np.int64).T
    matrix = sparse.csr_array((np.r_[weight, weight], (np.r_[tail, head], np.r_[head, tail])))
    graph = Graph.from_csr(matrix.indptr, matrix.indices, edge_weights=matrix.data)
    return within(
        PATIENCE, lambda: best_of(lambda: Decomposition.mincut(graph, "exact").cut_value, 3)
    )


def run(data: Path) -> None:
    hao_orlin = {}
    for name, target in TARGETS.items():
        path = family(name)
        seconds, record = solve_time("mincut", path)
        results = {"LEMON": lemon(path), "VieCut": viecut(path)}
        if target == 2:
            results["LEMON Hao-Orlin"] = lemon(path, "hao-orlin")
        assert all(result[1] == record["value"] for result in results.values() if result), name
        peers = {
            peer + " over" * (not result): result[0] if result else PATIENCE
            for peer, result in results.items()
        }
        hao_orlin[name] = (results.get("LEMON Hao-Orlin") or [PATIENCE])[0]
        if name == "ring":
            report_speedup(
                name, seconds, peers | {"Hao-Orlin on regular_20": hao_orlin["regular_20"]}, 1
            )
        else:
            report_speedup(name, seconds, peers, target)

    for path, most in [(data / "graphs/power.graph", 50), (family("torus_unit"), None)]:
        seconds, record = solve_time("mincut", path, "--all", scratch("cuts") / "all.tsv")
        report(f"{path.name}, `--all`, ms", 1000 * seconds, f"{record['cuts']:,} cuts", most=most)

    path, named = family("planted_1e6"), scratch("named") / "planted_1e6.txt"
    if not named.exists():
        named.write_bytes(
            re.sub(rb"(?m)^(\d+) (\d+)", rb"station_\1 station_\2", path.read_bytes())
        )
    ours, with_names = process(GRAPHCUT, "mincut", path), process(GRAPHCUT, "mincut", named)
    report_speedup(
        "planted_1e6, whole process",
        ours.seconds,
        {"LEMON": process(lemon_program(), path).seconds},
        3,
    )
    report("planted_1e6, peak MB", ours.megabytes, most=1000)
    report(
        "planted_1e6, text names over numbers",
        with_names.seconds / ours.seconds,
        f"{with_names.seconds:.2f} s, {with_names.megabytes:.0f} MB",
        most=3,
    )
