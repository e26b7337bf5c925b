from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import scipy.linalg
from support import all_sides, cut_values, from_networkx, graph_of, random_graph

from graphcut_cli.core import division, spectrum
from graphcut_cli.core.eigenpairs import eigenpairs
from graphcut_cli.core.ncut import masses, normalized_cut, objective
from graphcut_cli.core.refinement import refine
from graphcut_cli.core.splits import best_split

pytestmark = pytest.mark.filterwarnings("error::graphcut_cli.feedback.Note")


def weighted(graph, orders, seed=0):
    graph = from_networkx(graph)
    return replace(
        graph, weight=10 ** np.random.default_rng(seed).uniform(-orders, 0, graph.edge_count)
    )


GRAPHS = {
    "grid with repeated eigenvalues": lambda: from_networkx(nx.grid_2d_graph(22, 22)),
    "long path": lambda: from_networkx(nx.path_graph(900)),
    "star": lambda: from_networkx(nx.star_graph(400)),
    "complete": lambda: from_networkx(nx.complete_graph(330)),
    "tree": lambda: weighted(nx.random_labeled_tree(500, seed=1), 3),
    "expander": lambda: from_networkx(nx.random_regular_graph(6, 500, seed=1)),
    "hubs": lambda: from_networkx(nx.barabasi_albert_graph(600, 2, seed=1)),
    "components": lambda: from_networkx(
        nx.disjoint_union_all([nx.cycle_graph(130 + n) for n in range(3)])
    ),
    "weights over 8 orders": lambda: weighted(nx.grid_2d_graph(20, 25), 8),
    "weights over 30 orders": lambda: weighted(nx.grid_2d_graph(20, 25), 30),
}


@pytest.mark.parametrize("criterion", ["normalized", "average"])
@pytest.mark.parametrize("name", GRAPHS)
def test_eigenpairs_match_a_dense_solver(name, criterion):
    graph = GRAPHS[name]()
    weights = np.zeros((graph.node_count,) * 2)
    weights[graph.tail, graph.head] = weights[graph.head, graph.tail] = graph.weight
    laplacian, mass = np.diag(weights.sum(axis=1)) - weights, masses(graph, criterion)
    values, vectors = eigenpairs(graph, 6, criterion, seed=0)
    expected = scipy.linalg.eigvalsh(laplacian, np.diag(mass))[:6]
    assert values == pytest.approx(expected, rel=1e-5, abs=1e-11)
    assert (vectors * mass) @ vectors.T == pytest.approx(np.eye(6), abs=1e-5)


@pytest.mark.parametrize("name", ["grid with repeated eigenvalues", "star", "long path"])
def test_a_settled_second_vector_is_kept_and_the_others_make_way(name):
    graph = GRAPHS[name]()
    second = eigenpairs(graph, 2, "normalized", seed=1)[1][1]
    values, vectors = eigenpairs(graph, 6, "normalized", seed=0, second=second)
    assert np.array_equal(vectors[1], second)
    assert (vectors * graph.volumes) @ vectors.T == pytest.approx(np.eye(6), abs=1e-3)
    energies = (vectors[:, graph.tail] - vectors[:, graph.head]) ** 2 @ graph.weight
    assert energies == pytest.approx(values, rel=1e-5, abs=1e-11)


@pytest.mark.parametrize("parts", [2, 5, 60])
@pytest.mark.parametrize("criterion", ["normalized", "average"])
@pytest.mark.parametrize("name", GRAPHS)
def test_there_are_k_parts_and_the_value_is_theirs(name, criterion, parts):
    graph = GRAPHS[name]()
    cut = normalized_cut(graph, parts=parts, criterion=criterion)
    sides = cut.labels == np.arange(1, parts + 1)[:, None]
    assert sides.any(axis=1).all() and sides.any(axis=0).all()
    expected = (cut_values(graph, sides) / (sides @ masses(graph, criterion))).sum()
    assert cut.value == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("criterion", ["normalized", "average"])
@pytest.mark.parametrize("weights", ["unit", "whole", "wide"])
def test_small_graphs_are_cut_as_well_as_by_brute_force(weights, criterion):
    rng, ratios = np.random.default_rng(5), []
    while len(ratios) < 100:
        graph = random_graph(rng, rng.integers(3, 12), weights)
        if graph.components()[0] == 1:
            sides, mass = all_sides(graph.node_count), masses(graph, criterion)
            best = (cut_values(graph, sides) * (1 / (sides @ mass) + 1 / (~sides @ mass))).min()
            ratios.append(normalized_cut(graph, parts=2, criterion=criterion).value / best)
    assert min(ratios) > 1 - 1e-9 and np.mean(ratios) < 1.005 and max(ratios) < 1.15


def test_planted_communities_come_back():
    graph = from_networkx(nx.planted_partition_graph(5, 150, 0.1, 0.002, seed=3))
    for cut in (normalized_cut(graph, parts=5), normalized_cut(graph, max_ncut=0.3)):
        blocks = cut.labels.reshape(5, 150)
        assert (blocks == blocks[:, :1]).all() and len(set(blocks[:, 0])) == 5


def test_a_faint_seam_is_found_among_heavy_edges():
    weight = np.full(999, 1e12)
    weight[200] = 1e-12
    cut = normalized_cut(graph_of(1000, range(999), range(1, 1000), weight), parts=2)
    assert np.array_equal(cut.labels == 2, np.arange(1000) <= 200)


def test_an_eigenvector_that_has_not_converged_is_reported(monkeypatch):
    monkeypatch.setattr(spectrum, "SETTINGS", replace(spectrum.SETTINGS, max_iterations=2))
    with pytest.warns(match="not converged"):
        normalized_cut(GRAPHS["expander"](), parts=2)


def shuffled(graph, seed=0):
    place = np.random.default_rng(seed).permutation(graph.node_count)
    return graph_of(graph.node_count, place[graph.tail], place[graph.head], graph.weight)


@pytest.mark.parametrize("criterion", ["normalized", "average"])
@pytest.mark.parametrize("seed", range(4))
def test_a_tree_is_cut_at_its_best_edge(seed, criterion):
    tree = nx.random_labeled_tree(300, seed=seed)
    graph, sides = weighted(tree, 2, seed), []
    for edge in zip(graph.tail, graph.head, strict=True):
        rest = nx.Graph(zip(graph.tail, graph.head, strict=True))
        rest.remove_edge(*edge)
        sides.append(np.isin(np.arange(300), list(nx.node_connected_component(rest, edge[0]))))
    sides, mass = np.array(sides), masses(graph, criterion)
    best = (graph.weight * (1 / (sides @ mass) + 1 / (~sides @ mass))).min()
    assert normalized_cut(graph, parts=2, criterion=criterion).value == pytest.approx(best)


def test_a_light_branch_is_found_beside_weights_that_swallow_it():
    graph = graph_of(5, [0, 1, 2, 3], [2, 2, 4, 4], [2e-9, 2e10, 1e-7, 1e-4])
    assert normalized_cut(graph, parts=2).labels.tolist() == [1, 1, 1, 2, 2]


def test_trees_that_hang_from_a_ring_stay_with_their_roots():
    ring = nx.cycle_graph(40)
    for root in range(40):
        nx.add_path(ring, [root, *range(40 + 10 * root, 50 + 10 * root)])
    graph = shuffled(from_networkx(ring))
    assert normalized_cut(graph, parts=2).value == pytest.approx(2 * 4 / graph.volumes.sum())


@pytest.mark.parametrize("seams", [(), (5_000, 16_000)])
def test_a_long_ring_in_any_order_is_halved_or_cut_at_its_seams(seams):
    nodes, weight = np.arange(30_000), np.ones(30_000)
    weight[list(seams)] = 0.5
    graph = graph_of(30_000, nodes, (nodes + 1) % 30_000, weight)
    low, high = seams or (0, 15_000)
    expected = objective(graph, np.int32(1) + ((nodes > low) & (nodes <= high)))
    assert normalized_cut(shuffled(graph), parts=2).value == pytest.approx(expected, rel=1e-4)


def test_large_scattered_components_come_back_in_their_own_numbering():
    graph = shuffled(from_networkx(nx.disjoint_union(nx.path_graph(4000), nx.path_graph(3000))))
    assert len(graph.crossing(normalized_cut(graph, parts=2).labels)) == 0
    assert np.bincount(normalized_cut(graph, parts=3).labels).tolist() == [0, 3000, 2000, 2000]


@pytest.mark.parametrize("goal", [{"parts": 101}, {"max_ncut": 0.51}])
def test_what_hangs_from_a_hub_comes_off_together_and_the_loosest_first(goal, monkeypatch):
    """A hub with 2,000 leaves, and 100 pairs that each cost half as much as a leaf."""
    star = nx.star_graph(2200)
    star.add_edges_from((leaf, leaf + 1) for leaf in range(1, 200, 2))
    sizes = []

    def counting(part, *others):
        sizes.append(part.node_count)
        return best_split(part, *others)

    monkeypatch.setattr(division, "best_split", counting)
    labels = normalized_cut(from_networkx(star), **goal).labels
    assert np.bincount(labels).tolist() == [0, 2001] + [2] * 100
    assert sum(size > 2 for size in sizes) <= 3


def test_refining_a_large_graph_straightens_a_ragged_border():
    graph, rng = from_networkx(nx.grid_2d_graph(300, 80)), np.random.default_rng(0)
    rows, columns = np.divmod(np.arange(graph.node_count), 80)
    ragged = np.int32(1) + (rows < 150 + rng.integers(-3, 4, 80)[columns])
    refined = refine(graph.adjacency, graph.volumes, ragged, rng)
    assert graph.cut_weight(refined) < 100 and graph.cut_weight(ragged) > 200
