import networkx as nx
import numpy as np
import pytest
from support import from_networkx

from graphcut_cli.core.hcs import highly_connected_clusters


def clusters_of(graph, **options):
    labels = highly_connected_clusters(from_networkx(graph), **options).labels
    nodes = np.array(list(graph))
    return [set(nodes[labels == label].tolist()) for label in range(1, labels.max() + 1)]


@pytest.mark.parametrize("plain", [False, True])
def test_every_cluster_has_connectivity_above_half_its_size(plain):
    found = 0
    for seed in range(25):
        for graph in (
            nx.gnp_random_graph(25, 0.1 + seed / 40, seed),
            nx.random_geometric_graph(60, 0.2, seed=seed),
        ):
            for cluster in clusters_of(graph, plain=plain):
                assert nx.edge_connectivity(graph.subgraph(cluster).copy()) > len(cluster) / 2 > 1
                found += 1
    assert found > 100


@pytest.mark.parametrize("plain", [False, True])
def test_planted_clusters_come_back(plain):
    graph = nx.random_partition_graph([30, 20, 12, 12], 0.92, 0.01, seed=2)
    assert sorted(clusters_of(graph, plain=plain), key=min) == graph.graph["partition"]


def test_growing_clusters_more_than_the_bare_recursion():
    graph = nx.powerlaw_cluster_graph(300, 4, 0.8, seed=0)
    assert len(set().union(*clusters_of(graph))) > len(set().union(*clusters_of(graph, plain=True)))


@pytest.mark.parametrize("seed", range(10))
def test_no_triangle_is_left_among_the_other_nodes(seed):
    for graph in (
        nx.powerlaw_cluster_graph(200, 2 + seed, 0.7, seed),
        nx.random_geometric_graph(200, 0.15, seed=seed),
    ):
        clusters = clusters_of(graph)
        for cluster in clusters:
            assert 2 * min(dict(graph.subgraph(cluster).degree).values()) > len(cluster)
        graph.remove_nodes_from(set().union(*clusters))
        assert not any(nx.triangles(graph).values())


def test_a_highly_connected_graph_is_one_cluster_however_few_its_triangles():
    for seed in range(10):
        graph = nx.complete_bipartite_graph(20, 20)
        for first in (0, 20):
            pairs = first + np.random.default_rng(seed).permutation(20).reshape(10, 2)
            graph.add_edges_from(pairs.tolist())
        assert clusters_of(graph) == [set(graph)]


def test_a_hub_that_touches_every_clique_breaks_none():
    graph = nx.caveman_graph(30, 10)
    graph.add_edges_from((300, node) for node in range(300) if node % 10 < 4)
    assert clusters_of(graph) == [set(range(first, first + 10)) for first in range(0, 300, 10)]


def test_nearly_all_of_a_triangle_lattice_is_clustered():
    graph = nx.convert_node_labels_to_integers(nx.triangular_lattice_graph(60, 120))
    assert len(set().union(*clusters_of(graph))) > 0.85 * len(graph)


def test_deep_graphs_meet_no_recursion_limit():
    assert len(clusters_of(nx.ring_of_cliques(1100, 4), plain=True)) == 1100
    assert len(clusters_of(nx.circulant_graph(6000, [1, 2]))) > 1000


def test_adoption_needs_a_clear_majority():
    graph = nx.disjoint_union(nx.complete_graph(5), nx.complete_graph(5))
    graph.add_edges_from([(10, 0), (10, 1), (10, 5), (11, 2), (11, 6)])
    assert clusters_of(graph) == [set(range(5)), set(range(5, 10))]
    assert clusters_of(graph, adopt=True) == [{*range(5), 10}, set(range(5, 10))]


@pytest.mark.parametrize(("singletons", "is_adopted"), [(1, True), (2, False)])
def test_a_cluster_wins_a_tie_with_singletons(singletons, is_adopted):
    # K5 - 5 - singletons
    graph = nx.lollipop_graph(5, 1)
    graph.add_edges_from((5, 6 + leaf) for leaf in range(singletons))
    (cluster,) = clusters_of(graph, adopt=True)
    assert (5 in cluster) == is_adopted
