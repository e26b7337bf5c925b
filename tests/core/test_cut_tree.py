from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pytest
from support import WEIGHTS, all_sides, cut_values, from_networkx, graph_of, random_graph

from graphcut_cli.core import cut_tree as module
from graphcut_cli.core.cut_tree import cut_tree
from graphcut_cli.core.weak_points import weak_points
from graphcut_cli.feedback import InputError


def all_pairs(count):
    return np.array(list(combinations(range(count), 2))).T


def subtree(tree, top):
    nodes = np.arange(len(tree.weight))
    return tree.forest.holds(np.full_like(nodes, top), nodes)


def assert_cuts_have_their_weights(graph, tree):
    sides = np.array([subtree(tree, top) for top in range(graph.node_count)])
    np.testing.assert_allclose(cut_values(graph, sides), tree.weight, rtol=1e-12)


def clustered(rng, weights):
    """Points that are joined when near, which gives bridges, nested cuts and components."""
    near = nx.random_geometric_graph(90, rng.uniform(0.1, 0.22), seed=int(rng.integers(1000)))
    tail, head = np.array(near.edges).T
    return graph_of(90, tail, head, WEIGHTS[weights](rng, len(tail)))


@pytest.mark.parametrize("weights", WEIGHTS)
def test_every_pair_has_its_minimum_cut(weights):
    rng = np.random.default_rng(0)
    for _ in range(100):
        graph = random_graph(rng, rng.integers(2, 10), weights)
        tree, sides = cut_tree(graph), all_sides(graph.node_count)
        one, other = all_pairs(graph.node_count)
        parts = sides[:, one] != sides[:, other]
        least = np.where(parts, cut_values(graph, sides)[:, None], np.inf).min(0)
        np.testing.assert_allclose(tree.between(one, other), least, rtol=1e-12)
        assert_cuts_have_their_weights(graph, tree)


@pytest.mark.parametrize("weights", ["unit", "tied", "whole", "decimal", "real"])
@pytest.mark.parametrize("steps", [50, module.ROUND_STEPS])
def test_larger_trees_agree_with_igraph(weights, steps, monkeypatch):
    monkeypatch.setattr(module, "ROUND_STEPS", steps)
    rng = np.random.default_rng(1)
    for _ in range(12):
        graph = clustered(rng, weights)
        peer = igraph.Graph(graph.node_count, np.c_[graph.tail, graph.head].tolist())
        expected = peer.gomory_hu_tree(graph.weight.tolist()).es["flow"]
        tree = cut_tree(graph)
        # A tree of true cuts with the least total weight is a Gomory-Hu tree.
        np.testing.assert_allclose(np.sort(tree.edges()[2]), sorted(expected), atol=1e-9)
        assert_cuts_have_their_weights(graph, tree)


@pytest.mark.parametrize("weights", ["unit", "tied", "decimal"])
def test_each_weak_point_cuts_off_what_it_says(weights):
    rng = np.random.default_rng(2)
    for min_side in (1, 2, 5):
        graph = clustered(rng, weights)
        tree = cut_tree(graph)
        points, every = weak_points(graph, tree, min_side), weak_points(graph, tree)
        assert points.size.tolist() == every.size[every.size >= min_side].tolist()
        keys = list(zip(points.weight, -points.size, strict=True))
        assert keys == sorted(keys)
        whole = nx.Graph(np.c_[graph.tail, graph.head][graph.weight > 0].tolist())
        rows = np.split(np.arange(len(points.inner)), points.edge_count.cumsum()[:-1])
        for weight, size, own in zip(points.weight, points.size, rows, strict=True):
            edges = list(zip(points.inner[own], points.outer[own], strict=True))
            rest = nx.restricted_view(whole, [], edges)
            side = nx.node_connected_component(rest, edges[0][0])
            assert len(side) == size <= len(nx.node_connected_component(rest, edges[0][1]))
            assert all(inner in side and outer not in side for inner, outer in edges)
            assert points.edge_weight[own].sum() == pytest.approx(weight)
        lone = np.repeat(every.edge_count == 1, every.edge_count)
        listed = map(frozenset, zip(every.inner[lone], every.outer[lone], strict=True))
        assert set(listed) == set(map(frozenset, nx.bridges(whole)))


def test_of_equal_cuts_the_one_that_cuts_off_most_is_listed():
    """A town hangs on two long lines, and any edge of each would cut it off."""
    network = nx.disjoint_union(nx.complete_graph(30), nx.complete_graph(5))
    nx.add_path(network, [0, *range(40, 46), 30])
    nx.add_path(network, [1, *range(50, 56), 31])
    graph = from_networkx(network)
    points = weak_points(graph, cut_tree(graph))
    assert (points.weight[0], points.size[0], set(points.outer[:2])) == (2, 17, {0, 1})


def test_a_long_list_is_refused(monkeypatch):
    monkeypatch.setattr("graphcut_cli.core.weak_points.MAX_ROWS", 20)
    graph = from_networkx(nx.complete_graph(8))
    with pytest.raises(InputError, match="--min-side"):
        weak_points(graph, cut_tree(graph))
