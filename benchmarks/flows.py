"""s-t minimum cuts beside igraph and OR-Tools.

The hard families run as a user runs them: once, in a fresh process, with only the solving timed.
The plain shapes go from arrays to the source's side, with building timed for both.
"""

import json
import statistics
import sys
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import Generator
from ortools.graph.python import max_flow

import graphcut_cli
from benchmarks import families
from benchmarks.families import FLOWS, SHAPES, Edges, both_ways, edges, simple
from benchmarks.measuring import GRAPHCUT, best_of, process, report_speedup, scratch

KINDS = ["directed", "undirected"]
SEEDS = (101, 102, 103)  # nothing is tuned on these
_PEER = """import sys, time, numpy as np
rows = np.load(sys.argv[1])
sink = int(rows[:, :2].max())
{build}
start = time.perf_counter()
value = {solve}
print(time.perf_counter() - start, value)"""
PEERS = {
    "igraph": _PEER.format(
        build="""import igraph
graph, capacity = igraph.Graph(sink + 1, rows[:, :2], directed=True), rows[:, 2].tolist()""",
        solve="graph.maxflow_value(0, sink, capacity)",
    ),
    "OR-Tools": _PEER.format(
        build="""from ortools.graph.python import max_flow
solver = max_flow.SimpleMaxFlow()
solver.add_arcs_with_capacity(*rows.T)""",
        solve="(solver.solve(0, sink), solver.optimal_flow())[1]",
    ),
}
PYMAXFLOW = _PEER.format(
    build="""import maxflow
graph = maxflow.Graph[int]()
nodes = graph.add_nodes(sink + 1)
inner = rows[(rows[:, 0] != 0) & (rows[:, 1] != sink) & (rows[:, 0] < rows[:, 1])]
graph.add_edges(inner[:, 0], inner[:, 1], inner[:, 2], inner[:, 2])
fed = np.bincount(rows[:, 1], rows[:, 2] * (rows[:, 0] == 0), sink + 1)
drained = np.bincount(rows[:, 0], rows[:, 2] * (rows[:, 1] == sink), sink + 1)
graph.add_grid_tedges(nodes, fed.astype(int), drained.astype(int))""",
    solve="graph.maxflow()",
)


def weighted(rng: Generator, shape: str) -> Edges:
    rows = SHAPES[shape](rng)
    rows[:, 2] = rng.integers(1, 101, len(rows))
    return rows


def star(rng: Generator, n: int) -> Edges:
    """From one leaf to another."""
    weight = rng.integers(1, 101, n - 1)
    return np.vstack([edges(0, 1, weight[0]), edges(1, np.arange(2, n), weight[1:])])


def matching(rng: Generator, side: int, choices: int) -> Edges:
    left, right = 1 + np.arange(2 * side).reshape(2, side)
    wishes = simple(edges(np.repeat(left, choices), rng.choice(right, side * choices)))
    return np.vstack([edges(0, left), wishes, edges(right, 2 * side + 1)])


# About a million edges each, from the first node to the last.
PLAIN = {
    "tree": partial(weighted, shape="tree"),
    "star": partial(star, n=10**6),
    "path": partial(weighted, shape="path"),
    "matching": partial(matching, side=200_000, choices=3),
}


def run(data: Path) -> None:
    for name in FLOWS:
        _cold_runs(name)
    for name, generate in PLAIN.items():
        _from_arrays(name, generate(np.random.default_rng(SEEDS[0])), KINDS)
    for name in [name for name in SHAPES if name not in PLAIN]:
        _from_arrays(name, SHAPES[name](np.random.default_rng(SEEDS[0])), ["undirected"])


def _cold_runs(name: str) -> None:
    """Report the seed with the least lead, each time being the median of three processes."""
    peers = PEERS | ({"PyMaxflow": PYMAXFLOW} if name == "grid_terminals" else {})
    trials = []
    for seed in SEEDS:
        folder = scratch(f"flows/{seed}")
        path = families.write(folder, name, seed)
        np.save(folder / "rows.npy", FLOWS[name](np.random.default_rng(seed)))
        times: dict[str, list[float]] = {solver: [] for solver in ("graphcut", *peers)}
        for _ in range(3):
            record = json.loads(process(GRAPHCUT, "mincut", path, "--json", repeats=1).output)
            times["graphcut"].append(record["seconds"]["solve"])
            for peer, script in peers.items():
                output = process(
                    sys.executable, "-c", script, folder / "rows.npy", repeats=1
                ).output
                seconds, value = map(float, output.split())
                assert value == record["value"]
                times[peer].append(seconds)
        trials.append({solver: statistics.median(each) for solver, each in times.items()})
    _report_worst(f"{name}, cold", trials, list(PEERS), least=2)
    if "PyMaxflow" in peers:
        _report_worst(f"{name} beside PyMaxflow, cold", trials, ["PyMaxflow"])


def _report_worst(
    what: str, trials: list[dict[str, float]], peers: list[str], least: float | None = None
) -> None:
    worst = min(trials, key=lambda times: min(map(times.get, peers)) / times["graphcut"])
    report_speedup(what, worst["graphcut"], {peer: worst[peer] for peer in peers}, least)


def _from_arrays(name: str, ordered: Edges, with_target: list[str]) -> None:
    count = ordered[:, :2].max() + 1
    numberings = {
        "ordered": np.arange(count),
        "shuffled": np.random.default_rng(0).permutation(count),
    }
    for numbering, number in numberings.items():
        rows = np.c_[number[ordered[:, :2]], ordered[:, 2]]
        source, sink = int(number[0]), int(number[-1])
        for kind, arcs in zip(KINDS, [rows, both_ways(rows)], strict=True):
            ours = partial(graphcut_cli.mincut, rows, source, sink, directed=kind == "directed")
            seconds, cut = best_of(ours, 3)
            peer, value = best_of(partial(_with_ortools, arcs.T.copy(), source, sink), 3)
            assert value == cut.value
            least = 1 if kind in with_target else None
            report_speedup(f"{name}, {kind}, {numbering}", seconds, {"OR-Tools": peer}, least)


def _with_ortools(columns: Edges, source: int, sink: int) -> int:
    solver = max_flow.SimpleMaxFlow()
    solver.add_arcs_with_capacity(*columns)
    solver.solve(source, sink)
    solver.get_source_side_min_cut()
    return solver.optimal_flow()
