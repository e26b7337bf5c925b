"""Clustering into highly connected subgraphs (Hartuv and Shamir, 2000).

A subgraph is highly connected if its edge connectivity is above half its size. That holds
exactly when its least degree is above half its size, so the test needs no cut.
"""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.adoption import adopt_singletons
from graphcut_cli.core.arrays import Ints
from graphcut_cli.core.graph import Adjacency, Graph, renumber_kept
from graphcut_cli.core.mincut import lightest_side
from graphcut_cli.core.partition import Partition, largest_first
from graphcut_cli.kernels.arcs import linked_components
from graphcut_cli.kernels.dense import Grower, edges_in_triangles


@dataclass(frozen=True)
class Settings:
    large_size: int = 8  # smaller clusters wait, so that they take no nodes from these
    hub_degree: int = 200  # a node with more neighbours is too slow to read for each of them
    adoption_rounds: int = 3


SETTINGS = Settings()
SMALLEST = 3  # a triangle


def highly_connected_clusters(
    graph: Graph, *, plain: bool = False, adopt: bool = False
) -> Partition:
    """Label the clusters 1..k and other nodes 0. Edges are counted, whatever their weights.

    `plain` is the paper's recursion on minimum cuts. Otherwise the clusters are grown.
    """
    whole = _unweighted(graph.node_count, graph.tail, graph.head)
    labels = _by_minimum_cuts(whole) if plain else _by_growing(whole)
    for _ in range(SETTINGS.adoption_rounds if adopt else 0):
        adopt_singletons(whole, labels)
    return Partition(largest_first(labels), int(labels.max(initial=0)))


def _by_minimum_cuts(graph: Adjacency) -> Ints:
    """Split until every piece is highly connected or too small to be."""
    labels, count = np.zeros(graph.node_count, np.int32), 0
    stack = [(np.arange(graph.node_count), graph)]
    while stack:
        nodes, piece = stack.pop()
        if len(nodes) < SMALLEST:
            continue
        if 2 * np.diff(piece.start).min() > len(nodes):
            labels[nodes] = count = count + 1
            continue
        part = _components(piece)
        if part.any():
            part[np.bincount(part)[part] < SMALLEST] = -1
        else:
            part = lightest_side(piece, whole=True).astype(np.int32)
        stack += [(nodes[inner], subgraph) for inner, subgraph in piece.pieces(part)]
    return labels


def _by_growing(graph: Adjacency) -> Ints:
    """Grow clusters, large ones first, until the other nodes hold no triangle.

    A cluster's nodes are at most two steps apart, so each is found without a look at the rest.
    """
    labels, nodes = np.zeros(graph.node_count, np.int32), np.arange(graph.node_count)
    rest, grow = _in_triangles(graph), _grow_large_clusters
    while len(rest.neighbor):
        found = _highly_connected_components(rest)
        grow(rest, found)
        is_found = found > 0
        if is_found.any():
            labels[nodes[is_found]] = labels.max() + found[is_found]
            nodes, rest = nodes[~is_found], _in_triangles(rest.within(~is_found))
        grow = _grow_any_clusters
    return labels


def _grow_large_clusters(graph: Adjacency, labels: Ints) -> None:
    """Start in the densest core, and go outwards as far as a large cluster can lie."""
    grower = Grower(graph.start, graph.neighbor, labels)
    order, degrees = grower.peel_all()
    core_number = np.maximum.accumulate(degrees)
    seeds = np.flip(order)[np.flip(2 * core_number > SETTINGS.large_size)]
    grower.label_clusters(seeds, SETTINGS.large_size)


def _grow_any_clusters(graph: Adjacency, labels: Ints) -> None:
    """Start with the nodes of least degree, which have the fewest clusters to choose from."""
    degree = np.diff(graph.start)
    turn = np.where(degree > SETTINGS.hub_degree, -degree, degree)
    seeds = np.argsort(turn, kind="stable").astype(np.int32)
    Grower(graph.start, graph.neighbor, labels).label_clusters(seeds, SMALLEST)


def _in_triangles(graph: Adjacency) -> Adjacency:
    """The ends of an edge within a cluster have a neighbour in common."""
    return _unweighted(graph.node_count, *edges_in_triangles(graph.start, graph.neighbor))


def _highly_connected_components(graph: Adjacency) -> Ints:
    """Label them from 1, and the other nodes 0."""
    component = _components(graph)
    sizes = np.bincount(component)
    is_loose = 2 * np.diff(graph.start) <= sizes[component]
    is_cluster = np.bincount(component[is_loose], minlength=len(sizes)) == 0
    return renumber_kept(is_cluster)[component] + 1


def _components(graph: Adjacency) -> Ints:
    return linked_components(*graph, np.zeros(graph.node_count))[1]


def _unweighted(node_count: int, tail: Ints, head: Ints) -> Adjacency:
    return Graph(tail, head, np.ones(len(tail)), np.zeros(node_count)).adjacency
