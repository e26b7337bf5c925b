from dataclasses import replace
from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pytest
from support import from_networkx, random_graph

from graphcut_cli.core.vertex_cut import vertex_cut, vertex_cut_between
from graphcut_cli.feedback import InputError

pytestmark = pytest.mark.filterwarnings("ignore::graphcut_cli.Note")


def as_igraph(graph):
    return igraph.Graph(graph.node_count, np.c_[graph.tail, graph.head].tolist(), graph.directed)


def assert_parts(graph, cut):
    ends = set(zip(cut.labels[graph.tail], cut.labels[graph.head], strict=True))
    assert (1, 2) not in ends and (graph.directed or (2, 1) not in ends)
    assert {1, 2} <= set(cut.labels) and np.count_nonzero(cut.labels == 0) == cut.value


def test_whole_graphs_agree_with_igraph():
    rng = np.random.default_rng(0)
    for _ in range(400):
        graph = random_graph(rng, rng.integers(2, 16), "tied")
        cut, peer = vertex_cut(graph), as_igraph(graph)
        assert cut.value == peer.vertex_connectivity()
        if peer.density() < 1:
            assert_parts(graph, cut)


@pytest.mark.parametrize("joints", [2, 3, 4])
def test_a_separator_of_the_nodes_of_least_degree_is_found(joints):
    rng = np.random.default_rng(joints)
    for _ in range(30):
        network = nx.disjoint_union(nx.complete_graph(9), nx.complete_graph(10))
        network.add_edges_from(
            combinations(range(20, 20 + joints), 2) if rng.random() < 0.5 else []
        )
        for joint in range(20, 20 + joints):
            ends = [*rng.choice(9, 2, replace=False), *9 + rng.choice(10, 3, replace=False)]
            network.add_edges_from((joint, end) for end in rng.permutation(ends))
        graph = from_networkx(network)
        cut = vertex_cut(graph)
        assert cut.value == as_igraph(graph).vertex_connectivity()
        assert_parts(graph, cut)


def test_of_single_nodes_the_one_that_cuts_off_most_is_taken():
    rng = np.random.default_rng(2)
    for _ in range(100):
        order = rng.permutation(14).tolist()
        network = nx.empty_graph(14)
        network.add_edges_from((order[at], order[rng.integers(at)]) for at in range(1, 14))
        network.add_edges_from(rng.choice(14, (2, 2), replace=False).tolist())
        rests = (nx.restricted_view(network, [node], []) for node in network)
        largest = min(max(map(len, nx.connected_components(rest))) for rest in rests)
        graph = from_networkx(network)
        cut = vertex_cut(graph)
        assert np.bincount(cut.labels).tolist() == [1, largest, 13 - largest]
        assert_parts(graph, cut)


@pytest.mark.parametrize("directed", [False, True])
def test_cuts_between_terminals_agree_with_brute_force(directed):
    rng = np.random.default_rng(1)
    for _ in range(150):
        graph = random_graph(rng, 9, "tied", directed, density=rng.uniform(0.1, 0.5))
        sources, sinks = (0, 1)[: rng.integers(1, 3)], (8, 7)[: rng.integers(1, 3)]
        network = nx.empty_graph(9, nx.DiGraph if directed else nx.Graph)
        network.add_edges_from(zip(graph.tail, graph.head, strict=True))
        others = set(network) - {*sources, *sinks}
        sizes = (
            size
            for size in range(len(others) + 1)
            for lost in combinations(others, size)
            for rest in [nx.restricted_view(network, lost, [])]
            if not any(nx.has_path(rest, source, sink) for source in sources for sink in sinks)
        )
        graph, fewest = replace(graph, sources=sources, sinks=sinks), next(sizes, None)
        if fewest is None:
            with pytest.raises(InputError, match="straight"):
                vertex_cut_between(graph)
            continue
        cut = vertex_cut_between(graph)
        assert cut.value == fewest
        assert set(cut.labels[list(sources)]) == {1} and set(cut.labels[list(sinks)]) == {2}
        assert_parts(graph, cut)
