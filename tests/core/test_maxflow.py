import networkx as nx
import numpy as np
import pytest
from support import WEIGHTS, all_sides, cut_values, exact_cut, graph_of, random_graph

from graphcut_cli.core.maxflow import source_sink_cut


def check_flow(graph, cut, sources, sinks):
    flow, slack = cut.flow, 1e-12 * cut.value
    assert (np.abs(flow) <= graph.weight).all()
    assert not graph.directed or (flow >= 0).all()
    net = np.zeros(graph.node_count)
    np.add.at(net, graph.tail, flow)
    np.add.at(net, graph.head, -flow)
    through = np.bincount(np.r_[graph.tail, graph.head], np.tile(np.abs(flow), 2), len(net))
    rounding = 1e-15 * through
    assert net[sources].sum() == pytest.approx(cut.value, abs=slack + rounding[sources].sum())
    # Each node is held to the rounding of its own flows, however small they are.
    assert np.delete(np.abs(net) <= rounding, [*sources, *sinks]).all()


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_matches_brute_force(weights, directed):
    rng = np.random.default_rng(2)
    for _ in range(200):
        graph = random_graph(rng, rng.integers(4, 10), weights, directed)
        nodes = rng.permutation(graph.node_count).tolist()
        sources, sinks = nodes[: rng.integers(1, 3)], nodes[-rng.integers(1, 3) :]
        cut = source_sink_cut(graph, sources, sinks, with_flow=True)
        sides = all_sides(graph.node_count)
        sides = sides[sides[:, sources].all(axis=1) & ~sides[:, sinks].any(axis=1)]
        values = cut_values(graph, sides)
        assert cut.value == pytest.approx(values.min(), rel=1e-12, abs=0)
        check_flow(graph, cut, sources, sinks)
        if weights not in ("real", "wide"):
            near = sides[values <= values.min() * (1 + 1e-9)]
            exact = np.array([exact_cut(graph, side) for side in near])
            smallest_source_side = near[exact == exact.min()].all(axis=0)
            assert np.array_equal(cut.labels == 1, smallest_source_side)


@pytest.mark.parametrize("directed", [False, True])
def test_matches_networkx_on_larger_graphs(directed):
    rng = np.random.default_rng(3)
    for _ in range(20):
        graph = random_graph(rng, 150, "whole", directed, density=rng.uniform(0.02, 0.1))
        other = nx.empty_graph(150, nx.DiGraph if directed else nx.Graph)
        other.add_weighted_edges_from(
            zip(graph.tail, graph.head, graph.weight, strict=True), "capacity"
        )
        sources, sinks = list(range(20)), list(range(130, 150))
        other.add_edges_from([*(("s", node) for node in sources), *((node, "t") for node in sinks)])
        cut = source_sink_cut(graph, sources, sinks, with_flow=True)
        assert cut.value == nx.maximum_flow_value(other, "s", "t")
        check_flow(graph, cut, sources, sinks)


def with_hanging_trees(rng, directed):
    count = 200
    pairs = {(int(rng.integers(max(node - 9, 0), node)), node) for node in range(1, count)}
    pairs |= {tuple(sorted(rng.choice(count, 2, False).tolist())) for _ in range(rng.integers(30))}
    arcs = [pair[:: rng.choice([1, 1, -1])] for pair in pairs]
    arcs += [arc[::-1] for arc in arcs if directed and rng.random() < 0.2]
    graph = graph_of(count, *zip(*arcs, strict=True), rng.integers(0, 9, len(arcs)), directed)
    nodes = rng.permutation(count).tolist()
    return graph, nodes[: rng.integers(1, 30)], nodes[-rng.integers(1, 30) :]


def with_single_units(rng, directed):
    """A matching, whose units first pass through a pipe that may be long."""
    side, length = 60, rng.choice([0, 0, 150])
    left, right, pipe = np.split(2 + np.arange(2 * side + length), [side, 2 * side])
    arcs = {(0, node): 1 for node in left} | {(node, 1): 1 for node in right}
    if length:
        arcs |= {(node, pipe[0]): 1 for node in left} | {(pipe[-1], node): 1 for node in right}
        arcs |= {(node, node + step): 25 for node in pipe[:-2] for step in (1, 2)}
    else:
        arcs |= {(node, other): 1 for node in left for other in rng.choice(right, 3)}
    ends = zip(*arcs, strict=True)
    return graph_of(2 + 2 * side + length, *ends, list(arcs.values()), directed), [0], [1]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("generate", [with_hanging_trees, with_single_units])
def test_the_flow_proves_the_cut_and_reaches_just_its_side(generate, directed):
    rng = np.random.default_rng(4)
    for _ in range(40):
        graph, sources, sinks = generate(rng, directed)
        cut = source_sink_cut(graph, sources, sinks, with_flow=True)
        check_flow(graph, cut, sources, sinks)
        assert cut.value == graph.cut_weight(cut.labels) and (cut.labels[sinks] == 2).all()
        ends = np.c_[graph.tail, graph.head]
        room = nx.DiGraph([("s", node) for node in sources])
        room.add_edges_from(ends[cut.flow < graph.weight].tolist())
        room.add_edges_from(ends[cut.flow > (0 if directed else -graph.weight), ::-1].tolist())
        assert nx.descendants(room, "s") == set(np.flatnonzero(cut.labels == 1))


@pytest.mark.parametrize("tiny", [1e-13 / 3, 1e-30, 1e-280])
def test_an_edge_below_the_rounding_is_neither_overfilled_nor_cut_needlessly(tiny):
    # 0 -> 1 directly and through 2, and 3 is a dead end.
    graph = graph_of(4, [0, 0, 2, 0], [1, 2, 1, 3], [1e6 / 3, tiny, 3 * tiny, tiny], directed=True)
    cut = source_sink_cut(graph, [0], [1], with_flow=True)
    check_flow(graph, cut, [0], [1])
    assert cut.labels[3] == 1
    assert np.array_equal(cut.labels, source_sink_cut(graph, [0], [1]).labels)
