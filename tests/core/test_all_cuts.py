from dataclasses import replace

import igraph
import networkx as nx
import numpy as np
import pytest
from support import WEIGHTS, all_sides, cut_values, exact_cut, from_networkx, graph_of, random_graph

from graphcut_cli.core import all_cuts, sides
from graphcut_cli.core.all_cuts import all_minimum_cuts
from graphcut_cli.core.mincut import minimum_cut
from graphcut_cli.core.partition import two_sides
from graphcut_cli.feedback import InputError


def listed(graph, known=None):
    return [side.tolist() for side in all_minimum_cuts(graph, known or minimum_cut(graph))]


def in_order(masks):
    """Of masks without node 0, the smaller sides."""
    smaller = (mask if 2 * mask.sum() <= len(mask) else ~mask for mask in masks)
    return sorted((np.flatnonzero(mask).tolist() for mask in smaller), key=lambda x: (len(x), x))


def by_brute_force(graph, exactly=True):
    masks = all_sides(graph.node_count)
    masks = masks[~masks[:, 0]]
    values = cut_values(graph, masks)
    near = masks[values <= values.min() * (1 + 1e-12)]
    if not exactly:
        return in_order(near)
    fractions = np.array([exact_cut(graph, mask) for mask in near])
    return in_order(near[fractions == fractions.min()])


def overlaid_rings(rng, node_count):
    """Rings and doubled edges through random nodes, which make many crossing and nested cuts."""
    weight = np.zeros((node_count, node_count))
    nodes, joined = rng.permutation(node_count), 1
    while joined < node_count:
        ring = np.r_[rng.choice(nodes[:joined]), nodes[joined : joined + rng.integers(1, 7)]]
        np.add.at(weight, (ring, np.roll(ring, 1)), rng.choice([2, 2, 2, 3]))
        joined += len(ring) - 1
    np.add.at(weight, tuple(rng.integers(node_count, size=(2, rng.integers(3)))), 1)
    tail, head = np.nonzero(np.triu(weight := weight + weight.T, 1))
    return graph_of(node_count, tail, head, weight[tail, head])


@pytest.fixture(params=["usual", "flows only, in short rounds"])
def lister(request, monkeypatch):
    if request.param != "usual":
        monkeypatch.setattr(all_cuts, "ROUND_STEPS", 5)
        monkeypatch.setattr(
            all_cuts,
            "_merge_inseparable",
            lambda graph, *_: (graph.adjacency, np.arange(graph.node_count, dtype=np.int32)),
        )
    return listed


@pytest.mark.parametrize("weights", WEIGHTS)
def test_matches_brute_force(lister, weights):
    rng = np.random.default_rng(6)
    for _ in range(120):
        graph = random_graph(rng, rng.integers(2, 10), weights)
        assert lister(graph) == by_brute_force(graph, exactly=weights != "wide")


@pytest.mark.parametrize("divisor", [1, 10, 1e7, 3, 7e200, 3e-200])
def test_crossing_and_nested_cuts_tie_in_any_unit(lister, divisor):
    rng = np.random.default_rng(7)
    for _ in range(50):
        graph = overlaid_rings(rng, rng.integers(3, 11))
        scaled = replace(graph, weight=graph.weight / divisor)
        vars(scaled)["is_whole"] = divisor == 1  # as huge doubles only look whole
        assert lister(scaled) == by_brute_force(graph)


def test_matches_igraph_on_larger_graphs(lister):
    rng = np.random.default_rng(8)
    for _ in range(10):
        graph = overlaid_rings(rng, 40)
        arcs = np.c_[np.r_[graph.tail, graph.head], np.r_[graph.head, graph.tail]]
        peer, least = igraph.Graph(arcs.tolist(), directed=True), minimum_cut(graph).value
        found = {
            tuple(cut.membership)
            for sink in range(1, 40)
            for cut in peer.all_st_mincuts(0, sink, graph.weight.tolist() * 2)
            if cut.value == least
        }
        assert lister(graph) == in_order(np.array([np.not_equal(each, each[0]) for each in found]))


@pytest.mark.parametrize(
    ("graph", "count"),
    [
        (nx.cycle_graph(300), 44_850),
        (nx.path_graph(700), 699),
        (nx.star_graph(500), 500),
        (nx.complete_graph(60), 60),
        (nx.grid_2d_graph(30, 30, periodic=True), 900),
        (nx.ladder_graph(200), 199 + 4),
        (nx.ring_of_cliques(40, 5), 40 * 39 // 2),
    ],
)
def test_families_have_their_known_counts(graph, count):
    graph = from_networkx(graph)
    found = all_minimum_cuts(graph, minimum_cut(graph))
    assert len(found) == len({side.tobytes() for side in found}) == count


def test_decimals_tie_as_written_even_beside_a_huge_weight():
    # 0.1 + 0.2 parts node 0, and 0.3 node 3; node 4 is heavier in the fourteenth place.
    weights = [0.1, 0.2, 1e200, 0.3, 0.30000000000001]
    graph = graph_of(5, [0, 0, 1, 2, 1], [1, 2, 2, 3, 4], weights)
    assert listed(graph) == [[0], [3]]
    assert listed(graph, known=two_sides(graph, np.arange(5) == 4)) == [[0], [3]]


def test_a_weight_that_was_summed_with_rounding_still_ties():
    assert listed(graph_of(3, [0, 1], [1, 2], [0.1 + 0.2, 0.3])) == [[0], [2]]


def test_whole_weights_are_exact_up_to_their_limit():
    assert listed(graph_of(3, [0, 1], [1, 2], [2**52, 2**52 - 1])) == [[2]]
    assert listed(graph_of(3, [0, 1], [1, 2], [2**52, 2**52])) == [[0], [2]]


@pytest.mark.parametrize(
    ("graph", "rows", "way_out"),
    [
        (from_networkx(nx.cycle_graph(6)), 27, "Drop --all"),
        (graph_of(4, [], []), 10, "--largest-component"),
        (graph_of(4, [0, 1, 2], [1, 2, 3], [0, 0, 0]), 10, "weight 0"),
    ],
)
def test_the_limit_counts_rows(graph, rows, way_out, monkeypatch):
    monkeypatch.setattr(sides, "MAX_ROWS", rows)
    assert sum(map(len, listed(graph))) == rows
    monkeypatch.setattr(sides, "MAX_ROWS", rows - 1)
    with pytest.raises(InputError, match=way_out):
        listed(graph)


def test_a_list_that_could_never_end_is_refused_at_the_limit(monkeypatch):
    monkeypatch.setattr(sides, "MAX_ROWS", 10**6)
    with pytest.raises(InputError, match="too many"):
        listed(graph_of(50_000, range(50_000), np.roll(range(50_000), 1)))
