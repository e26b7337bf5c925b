from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score
from support import from_networkx, graph_of

import graphcut_cli
from graphcut_cli.core.communities import communities
from graphcut_cli.core.modularity import modular_groups
from graphcut_cli.feedback import UsageError, collect_notes
from graphcut_cli.methods.ncut import NormalizedCut


def clusters_of(points):
    with collect_notes():
        return graphcut_cli.ncut(points, "auto", format="points").labels


def is_same_partition(labels, truth):
    return len(set(zip(labels, truth, strict=True))) == len(set(labels)) == len(set(truth))


@pytest.mark.parametrize(
    ("network", "size"),
    [
        (nx.barbell_graph(3, 0), 3),
        (nx.ring_of_cliques(40, 5), 5),  # modularity alone joins these in pairs
        (nx.planted_partition_graph(6, 60, 0.3, 0.01, seed=1), 60),
    ],
)
def test_planted_communities_come_back_without_their_number(network, size):
    graph = from_networkx(network)
    assert is_same_partition(communities(graph), np.arange(graph.node_count) // size)


@pytest.mark.parametrize(
    "network",
    [
        nx.gnm_random_graph(300, 2000, seed=1),
        nx.random_regular_graph(4, 300, seed=1),
        nx.barabasi_albert_graph(1000, 1, seed=1),
        nx.barabasi_albert_graph(300, 3, seed=1),
        nx.complete_graph(20),
        nx.star_graph(20),
        nx.path_graph(2),
    ],
)
def test_a_network_without_structure_is_one_part(network):
    assert not communities(from_networkx(network)).any()


@pytest.mark.parametrize("sigma", [1, 1.5, 2.5])
def test_widely_spread_weights_neither_hide_groups_nor_make_any(sigma):
    def weighted(network):
        graph = from_networkx(network)
        return replace(graph, weight=np.random.default_rng(0).lognormal(0, sigma, graph.edge_count))

    planted = weighted(nx.planted_partition_graph(4, 20, 0.4, 0.03, seed=1))
    assert adjusted_rand_score(communities(planted), np.arange(80) // 20) > 0.9
    assert not communities(weighted(nx.complete_graph(60))).any()


def test_les_miserables_has_its_circles():
    with collect_notes():
        assert 5 <= graphcut_cli.ncut(nx.les_miserables_graph(), "auto").labels.max() <= 8


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_weights_alone_make_communities_in_any_unit(unit):
    graph, truth = from_networkx(nx.complete_graph(45)), np.arange(45) // 15
    weight = np.random.default_rng(0).uniform(0.4, 0.6, graph.edge_count)
    weight += 0.3 * (truth[graph.tail] == truth[graph.head])
    assert is_same_partition(communities(replace(graph, weight=unit * weight)), truth)


def test_modularity_matches_an_independent_louvain():
    network = nx.powerlaw_cluster_graph(400, 3, 0.5, seed=1)
    labels = modular_groups(from_networkx(network).adjacency, 1, np.random.default_rng(0), 2)
    ours = [np.flatnonzero(labels == each).tolist() for each in range(labels.max() + 1)]
    theirs = nx.community.louvain_communities(network, seed=0)
    assert nx.community.modularity(network, ours) > nx.community.modularity(network, theirs) - 0.01


@pytest.mark.filterwarnings("ignore::graphcut_cli.feedback.Note")
def test_components_are_apart_and_isolated_nodes_in_no_part():
    network = nx.disjoint_union_all([nx.barbell_graph(5, 0), nx.path_graph(3), nx.empty_graph(1)])
    assert graphcut_cli.ncut(network, "auto").labels.tolist() == [1] * 5 + [2] * 5 + [3, 3, 3, 0]


def test_only_auto_is_a_word_for_k():
    with pytest.raises(UsageError, match="whole number or auto"):
        NormalizedCut(parts="many")
    with pytest.raises(UsageError, match="Choose one"):
        NormalizedCut(parts="auto", max_ncut=0.1)


def test_auto_is_the_default_on_an_image():
    image = np.zeros((60, 90, 3), np.uint8)
    image[:, 30:60, 0] = image[:, 60:, 2] = 200
    assert np.array_equal(
        graphcut_cli.segment(image, parts="auto").labels, graphcut_cli.segment(image).labels
    )


def test_blobs_of_mixed_size_and_a_ring_are_clusters():
    rng = np.random.default_rng(0)
    turn = np.linspace(0, 2 * np.pi, 900)
    ring = 20 * np.column_stack([np.cos(turn), np.sin(turn)]) + rng.normal(0, 0.4, (900, 2))
    points = np.vstack([rng.normal(-5, 1.2, (600, 2)), rng.normal(5, 0.3, (40, 2)), ring])
    truth = np.repeat([0, 1, 2], [600, 40, 900])
    assert is_same_partition(clusters_of(points), truth)


@pytest.mark.parametrize("shape", [(2, 2), (12, 2), (1000, 1), (500, 2), (500, 10), (100, 2000)])
@pytest.mark.parametrize("kind", ["normal", "uniform"])
def test_one_cloud_of_points_is_one_part(kind, shape):
    points = getattr(np.random.default_rng(0), kind)(size=shape)
    assert (clusters_of(points) == 1).all()


@pytest.mark.parametrize(
    "table",
    [
        datasets.make_moons(600, noise=0.12, random_state=0),
        datasets.make_circles(800, noise=0.08, factor=0.5, random_state=0),
        datasets.make_blobs(1600, centers=5 * np.mgrid[:4, :4].reshape(2, -1).T, random_state=0),
        datasets.make_blobs(900, centers=3.5 * np.eye(3, 10), random_state=0),
        datasets.make_blobs(24, centers=[[0, 0], [12, 0], [0, 12]], random_state=0),
    ],
    ids=["moons", "rings", "sixteen", "ten columns", "few rows"],
)
def test_touching_clusters_are_told_apart(table):
    points, truth = table
    labels = clusters_of(points)
    assert labels.max() == truth.max() + 1
    assert adjusted_rand_score(truth, labels) > 0.9


@pytest.mark.parametrize("units", [(1e-100, 1e-100), (1e100, 1e100), (1, 1e4)])
def test_clusters_hold_in_any_units_and_beside_an_incomplete_row(units):
    points, truth = datasets.make_moons(400, noise=0.08, random_state=0)
    labels = clusters_of(np.vstack([[np.nan, 0], points]) * units)
    assert labels[0] == 0 and is_same_partition(labels[1:], truth)


def test_a_far_outlier_does_not_sway_the_clusters():
    points, truth = datasets.make_blobs(600, centers=[[0, 0], [5, 0]], random_state=0)
    assert adjusted_rand_score(truth, clusters_of(np.vstack([[1e9, 1e9], points]))[1:]) > 0.9


def test_ratings_are_one_part_and_copies_of_three_rows_are_three():
    rng, truth = np.random.default_rng(0), np.arange(120) % 3
    assert (clusters_of(rng.integers(1, 6, (500, 2))) == 1).all()
    assert is_same_partition(clusters_of(rng.random((3, 2))[truth]), truth)


def test_many_touching_moons_are_cut_along_their_valley():
    points, truth = datasets.make_moons(100_000, noise=0.1, random_state=0)
    assert adjusted_rand_score(truth, graphcut_cli.ncut(points, 2, format="points").labels) > 0.98


def test_a_mesh_is_halved_alike_in_any_order():
    mesh, values = from_networkx(nx.triangular_lattice_graph(30, 110)), []
    for seed in range(6):
        place = np.random.default_rng(seed).permutation(mesh.node_count)
        shuffled = graph_of(mesh.node_count, place[mesh.tail], place[mesh.head], mesh.weight)
        values.append(NormalizedCut(seed=seed).cut(shuffled).value)
    assert max(values) < 1.01 * min(values)


def test_a_large_network_in_scattered_order_keeps_its_communities_and_components():
    network = nx.disjoint_union(nx.ring_of_cliques(1200, 8), nx.ring_of_cliques(10, 8))
    graph = from_networkx(network)
    place = np.random.default_rng(0).permutation(graph.node_count).astype(np.int32)
    scattered = replace(graph, tail=place[graph.tail], head=place[graph.head])
    assert is_same_partition(communities(scattered)[place], np.arange(graph.node_count) // 8)
