"""`ncut -k auto` beside Leiden, Infomap and HDBSCAN, and two-way cuts in ten row orders."""

import itertools
import random
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

import graphcut_cli
from benchmarks.measuring import best_of, load_graph, report
from graphcut_cli.core.graph import Graph
from graphcut_cli.methods.ncut import NormalizedCut
from training.point_tables import table as generated_table

# Nodes, mean and largest degree, smallest and largest community.
LFR_SHAPES = [
    (250, 10, 30, 15, 60),
    (1000, 20, 50, 20, 100),
    (1000, 10, 50, 20, 200),
    (5000, 15, 75, 20, 400),
]
MIXINGS = (0.1, 0.2, 0.3, 0.4, 0.5)
REAL = (
    "karate.graph", "lesmis.graph", "jazz.graph", "chesapeake.mtx", "football.gml", "power.graph",
    "PGPgiantcompo.graph", "4elt.graph", "astro-ph.graph", "CA-GrQc.txt", "collins2007.txt",
    "email-Eu-core.txt", "facebook_combined.txt", "wiki-Vote.txt",
)  # fmt: skip
Labelled = tuple[nx.Graph, dict[Any, Any]]


def real_networks(folder: Path) -> Iterator[Labelled]:
    karate = nx.karate_club_graph()
    yield karate, dict(karate.nodes("club"))
    football = igraph.Graph.Read_GML(str(folder / "football.gml"))
    yield nx.Graph(football.get_edgelist()), dict(enumerate(football.vs["value"]))
    mails = np.loadtxt(folder / "email-Eu-core.txt", int, delimiter=",", skiprows=1)
    departments = np.loadtxt(folder / "email-Eu-core.departments.tsv", int, skiprows=1)
    yield nx.Graph(mails.tolist()), dict(departments.tolist())


def lfr_networks(aside: bool) -> Iterator[Labelled]:
    """Every third setting is set aside, and has seeds of its own."""
    for place, (shape, mixing) in enumerate(itertools.product(LFR_SHAPES, MIXINGS)):
        names = ("average_degree", "max_degree", "min_community", "max_community")
        options = dict(zip(names, shape[1:], strict=True))
        for seed in range(100 * aside, 100 * aside + 9) if (place % 3 == 2) == aside else ():
            try:
                network = nx.LFR_benchmark_graph(shape[0], 2.5, 1.5, mixing, seed=seed, **options)
            except nx.ExceededMaxIterations:
                continue
            yield network, {node: min(group) for node, group in network.nodes("community")}
            break


def measure_network(network: nx.Graph, groups: dict[Any, Any]) -> list[float]:
    """Our ARI, Leiden's and Infomap's, and our time as a share of Infomap's."""
    pairs = np.array([pair for pair in network.edges if pair[0] != pair[1]])
    nodes, ends = np.unique(pairs.ravel(), return_inverse=True)
    tail, head = ends.reshape(-1, 2).T.astype(np.int32, order="C")
    peer, method = igraph.Graph(ends.reshape(-1, 2).tolist()), NormalizedCut(parts="auto")
    random.seed(0)
    seconds, ours = best_of(
        lambda: method.cut(Graph(tail, head, np.ones(len(tail)), np.zeros(len(nodes)))), 3, 0.5
    )
    infomap_seconds, infomap = best_of(peer.community_infomap, 3, 0.5)
    leiden = peer.community_leiden("modularity", n_iterations=-1)
    truth, found = (
        [groups[node] for node in nodes],
        (ours.labels, leiden.membership, infomap.membership),
    )
    return [*(adjusted_rand_score(truth, each) for each in found), seconds / infomap_seconds]


def networks(data: Path) -> None:
    sets = {
        "Real networks": real_networks(data / "graphs"),
        "LFR, open": lfr_networks(aside=False),
        "LFR, aside": lfr_networks(aside=True),
    }
    for name, labelled in sets.items():
        rows = np.array([measure_network(*each) for each in labelled])
        ours, leiden, infomap, _ = rows.mean(axis=0)
        peers = f"Leiden {leiden:.3f}, Infomap {infomap:.3f}"
        report(f"{name}, mean ARI", ours, peers, least=round(max(leiden, infomap), 3))
        report(f"{name}, largest share of Infomap's time", rows[:, 3].max(), most=1)


def points(data: Path) -> None:
    scores: dict[str, list[list[float]]] = {"open": [], "aside": []}
    for place, path in enumerate(sorted((data / "points").glob("*.csv"))):
        table = np.loadtxt(path, str, delimiter=",", skiprows=1)
        rows, truth = table[:, :-1].astype(float), table[:, -1]
        found = graphcut_cli.ncut(rows, "auto", format="points").labels, HDBSCAN().fit_predict(rows)
        split = "aside" if place % 3 == 2 else "open"
        scores[split].append([adjusted_rand_score(truth, each) for each in found])
    for split, pairs in (scores | {"all": scores["open"] + scores["aside"]}).items():
        ours, peer = np.mean(pairs, axis=0)
        detail = f"{ours:.3f} against {peer:.3f}"
        report(f"Points, {split}, mean ARI above HDBSCAN", ours - peer, detail, least=0.1)


def generated_points() -> None:
    """Tables like those that the model was fitted on, from other seeds. Noise is not scored."""
    scores: dict[str, list[list[float]]] = {}
    for seed in range(200_000, 200_280):
        family, rows, truth = generated_table(seed)
        ours = graphcut_cli.ncut(rows, "auto", format="points", rescale=False).labels
        found, is_known = (ours, HDBSCAN().fit_predict(rows)), truth >= 0
        pair = [adjusted_rand_score(truth[is_known], each[is_known]) for each in found]
        scores.setdefault(family, []).append(pair)
    for family, pairs in scores.items():
        ours, peer = np.mean(pairs, axis=0)
        report(f"{len(pairs)} generated tables, {family}, mean ARI", ours, f"HDBSCAN {peer:.3f}")


def row_orders(data: Path) -> None:
    for name in REAL:
        whole = load_graph(data / "graphs" / name)
        component = whole.components()[1]
        graph, values = whole.within(component == np.bincount(component).argmax()), []
        for seed in range(10):
            rng = np.random.default_rng(seed)
            place = rng.permutation(graph.node_count).astype(np.int32)
            rows = graph.with_edges(rng.permutation(graph.edge_count))
            own = graph.self_weight[place.argsort()]
            shuffled = Graph(place[rows.tail], place[rows.head], rows.weight, own)
            values.append(NormalizedCut(seed=seed).cut(shuffled).value)
        report(
            f"{name}, worst Ncut over the best, %", 100 * (max(values) / min(values) - 1), most=2
        )


def run(data: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        networks(data)
        points(data)
        generated_points()
        row_orders(data)
