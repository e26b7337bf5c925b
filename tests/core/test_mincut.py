import networkx as nx
import numpy as np
import pytest
from support import WEIGHTS, all_sides, cut_values, from_networkx, graph_of, random_graph

from graphcut_cli.core import mincut
from graphcut_cli.core.mincut import minimum_cut


@pytest.fixture(params=["usual", "flows only", "flows in short rounds", "flows with jumps"])
def solver(request, monkeypatch):
    """Scans finish most small graphs alone, so the flows are also tested without them."""
    if request.param == "flows in short rounds":
        monkeypatch.setattr(mincut, "ROUND_STEPS", 3)
    if request.param == "flows with jumps":
        monkeypatch.setattr(mincut, "SETTINGS", mincut.Settings(local_steps=1, first_local_steps=0))
    if request.param != "usual":
        monkeypatch.setattr(mincut.Search, "merge_heavy_edges", lambda search: None)
        monkeypatch.setattr(mincut.Search, "merge_by_scan", lambda search: None)
    return minimum_cut


@pytest.mark.parametrize("weights", WEIGHTS)
def test_matches_brute_force(solver, weights):
    rng = np.random.default_rng(1)
    for _ in range(300):
        graph = random_graph(rng, rng.integers(2, 11), weights)
        cut = solver(graph)
        least = cut_values(graph, all_sides(graph.node_count)).min()
        assert cut.value == pytest.approx(least, rel=0 if graph.is_whole else 1e-12, abs=0)
        assert cut_values(graph, cut.labels[None] == 1)[0] == pytest.approx(
            cut.value, rel=1e-12, abs=0
        )
        assert 0 < np.count_nonzero(cut.labels == 2) <= np.count_nonzero(cut.labels == 1)


SHAPES = {
    "torus": lambda seed: nx.grid_2d_graph(7, 9, periodic=True),
    "prism": lambda seed: nx.circular_ladder_graph(30),
    "ring": lambda seed: nx.circulant_graph(60, [1, 2, 3]),
    "hypercube": lambda seed: nx.hypercube_graph(6),
    "tree": lambda seed: nx.random_labeled_tree(60, seed=seed),
    "regular": lambda seed: nx.random_regular_graph(6, 60, seed),
    "communities": lambda seed: nx.planted_partition_graph(4, 18, 0.7, 0.012, seed),
    "cliques sharing a node": lambda seed: nx.windmill_graph(2, 12),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("spread", [0, 1, 30])
def test_matches_networkx_on_larger_graphs(solver, shape, spread):
    for seed in range(3):
        graph, rng = SHAPES[shape](seed), np.random.default_rng(seed)
        for _, _, attributes in graph.edges(data=True):
            attributes["weight"] = 3 + spread * rng.random()
        expected = nx.stoer_wagner(graph)[0] if nx.is_connected(graph) else 0
        assert solver(from_networkx(graph)).value == pytest.approx(expected)


def test_a_disconnected_graph_has_no_cut_edges_even_beside_a_zero_weight():
    graph = graph_of(5, [0, 1, 3], [1, 2, 4], [0, 1, 1])
    assert len(graph.crossing(minimum_cut(graph).labels)) == 0


def test_narrow_paths_still_count_where_the_cut_needs_them(solver):
    graph = nx.circular_ladder_graph(40)
    for step, (_, _, attributes) in enumerate(graph.edges(data=True)):
        attributes["weight"] = 1 + step * 1e-9
    assert solver(from_networkx(graph)).value == pytest.approx(nx.stoer_wagner(graph)[0], rel=1e-13)
