"""Global minimum cuts beside LEMON and VieCut."""

import re
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.measuring import (
    GRAPHCUT,
    ROOT,
    CrashError,
    best_of,
    family,
    process,
    report,
    report_speedup,
    scratch,
    solve_time,
    within,
)

SHRINKING = ["planted_1e5", "planted_1e6", "weighted_1e5", "torus_weighted", "dense"]
# Contraction stalls on these, so a solver by flows is a peer too.
STALLING = ["cycle", "prism", "torus_unit", "regular_20", "ring"]
TARGETS = dict.fromkeys(SHRINKING, 3) | dict.fromkeys(STALLING, 2)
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
    except subprocess.CalledProcessError as error:
        raise CrashError(error.returncode) from None
    return min(runs)


def viecut(path: Path) -> tuple[float, int] | None:
    from chszlablib import Decomposition, Graph

    tail, head, weight = np.loadtxt(path, np.int64).T
    matrix = sparse.csr_array((np.r_[weight, weight], (np.r_[tail, head], np.r_[head, tail])))
    graph = Graph.from_csr(matrix.indptr, matrix.indices, edge_weights=matrix.data)
    return within(
        PATIENCE, lambda: best_of(lambda: Decomposition.mincut(graph, "exact").cut_value, 3)
    )


def peer_seconds(path: Path, value: int, with_flows: bool) -> dict[str, float]:
    """Each peer that answers must find this value. One that crashes gets a row, and no time."""
    peers = {"LEMON": partial(lemon, path), "VieCut": partial(viecut, path)}
    if with_flows:
        peers["LEMON Hao-Orlin"] = partial(lemon, path, "hao-orlin")
    seconds: dict[str, float] = {}
    for peer, solve in peers.items():
        try:
            result = solve()
        except CrashError as crash:
            crash.report(f"{path.stem}, {peer}")
            continue
        if result is None:
            seconds[f"{peer} over"] = PATIENCE
        else:
            seconds[peer], found = result
            assert found == value, (path, peer)
    return seconds


def run(data: Path) -> None:
    for name, target in TARGETS.items():
        seconds, record = solve_time("mincut", family(name))
        peers = peer_seconds(family(name), record["value"], with_flows=name in STALLING)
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
