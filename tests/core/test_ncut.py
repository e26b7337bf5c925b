from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import scipy.linalg
from support import all_sides, cut_values, from_networkx, graph_of, random_graph

from graphcut_cli.core import spectrum
from graphcut_cli.core.ncut import eigenpairs, masses, normalized_cut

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
