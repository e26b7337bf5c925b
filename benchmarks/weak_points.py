"""Gomory-Hu trees and vertex cuts beside igraph, whose graphs are built before timing."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import igraph
import numpy as np

from benchmarks.measuring import best_of, family, load_graph, report, report_speedup, solve_time
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.vertex_cut import vertex_cut, vertex_cut_between

TREES = {"power.graph": 10, "PGPgiantcompo.graph": 10, "CA-GrQc.txt": 10, "4elt.graph": 2}


def as_igraph(graph: Graph) -> igraph.Graph:
    return igraph.Graph(graph.node_count, np.stack([graph.tail, graph.head], axis=1))


def trees(data: Path) -> None:
    for name, least in TREES.items():
        path = data / "graphs" / name
        seconds = solve_time("mincut", path, "--tree", "/dev/null")[0]
        peer_seconds = best_of(as_igraph(load_graph(path)).gomory_hu_tree, 1)[0]
        report_speedup(f"--tree, {name}", seconds, {"igraph": peer_seconds}, least)
    for name in ("torus_unit", "planted_1e5"):
        seconds = solve_time("mincut", family(name), "--weak-points", "/dev/null", repeats=1)[0]
        report(f"--weak-points, {name}, seconds", seconds)


def core_of(graph: Graph, degree: int) -> Graph:
    """What is left when nodes with fewer edges are peeled off."""
    return graph.within(np.array(as_igraph(graph).coreness()) >= degree)


def whole_graphs(data: Path) -> None:
    """igraph gives only the number, and at once if the graph has a leaf or several components."""
    graphs = {
        "football": load_graph(data / "graphs/football.gml"),
        "jazz, 8-core": core_of(load_graph(data / "graphs/jazz.graph"), 8),
        "power": load_graph(data / "graphs/power.graph"),
    }
    for name, graph in graphs.items():
        seconds, cut = best_of(partial(vertex_cut, graph))
        # Only once, as igraph remembers whether one is connected.
        peer_seconds, value = best_of(as_igraph(graph).vertex_connectivity, 1)
        assert value == cut.value
        report_speedup(f"--vertex-cut, {name}", seconds, {"igraph": peer_seconds}, 2)


def between_hubs(data: Path) -> None:
    for name in TREES:
        graph = load_graph(data / "graphs" / name)
        peer = as_igraph(graph)
        source, *others = np.argsort(peer.degree(), kind="stable")[::-1].tolist()
        sink = next(node for node in others if node not in peer.neighbors(source))
        graph = replace(graph, sources=(source,), sinks=(sink,))
        seconds, cut = best_of(partial(vertex_cut_between, graph))
        peer_seconds, value = best_of(partial(peer.vertex_connectivity, source, sink))
        assert value == cut.value
        report_speedup(f"--vertex-cut between hubs, {name}", seconds, {"igraph": peer_seconds}, 2)


def run(data: Path) -> None:
    seconds, record = solve_time("mincut", data / "graphs/power.graph", "--all", "/dev/null")
    report("--all, power.graph, ms", 1000 * seconds, f"{record['cuts']:,} cuts", most=50)
    whole_graphs(data)
    between_hubs(data)
    trees(data)
