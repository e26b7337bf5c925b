"""Clustering into highly connected subgraphs (Hartuv and Shamir, 2000).

A subgraph is highly connected if its edge connectivity is above half its size. That holds
exactly when its least degree is above half its size, so the test needs no cut.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.adoption import adopt_singletons
from graphcut_cli.core.arrays import Array, Ints
from graphcut_cli.core.graph import Adjacency, Graph
from graphcut_cli.core.light_cuts import split_at_light_cuts
from graphcut_cli.core.mincut import lightest_cut
from graphcut_cli.core.partition import Partition, largest_first
from graphcut_cli.core.peeling import SET_ASIDE, Peeling
from graphcut_cli.kernels.arcs import linked_components
from graphcut_cli.kernels.dense import edges_in_triangles


@dataclass(frozen=True)
class Settings:
    peeled_share: float = 0.5  # of a piece's nodes, at most, before it is cut again
    peeled_nodes: int = 10  # a piece this small is peeled straight down to a cluster
    halved_nodes: int = 200  # a larger even piece (with no denser core) is halved, not peeled
    even_peeled_share: float = 0.25  # of the nodes of a smaller even piece
    adoption_rounds: int = 3


SETTINGS = Settings()
# Splits a subgraph: a piece number for each node, or SET_ASIDE.
Splitter = Callable[[Adjacency], Ints]


def highly_connected_clusters(
    graph: Graph, *, plain: bool = False, adopt: bool = False
) -> Partition:
    """Label the clusters 1..k and other nodes 0. Edges are counted, whatever their weights.

    `plain` is the bare recursion on minimum cuts. Otherwise edges in no triangle and nodes of low
    degree go first, and the search is repeated on the unclustered nodes.
    """
    whole = _unweighted(graph.node_count, graph.tail, graph.head)
    labels, count = np.zeros(graph.node_count, np.int32), 0
    nodes, rest = np.arange(graph.node_count), whole
    while len(rest.neighbor):
        if not plain:
            rest = _unweighted(len(nodes), *edges_in_triangles(rest.start, rest.neighbor))
        before = count
        for cluster in _clusters(rest, _by_minimum_cut if plain else _by_light_cuts_or_degree):
            labels[nodes[cluster]] = count = count + 1
        if plain or count == before:
            break
        left = (labels[nodes] == 0) & (rest.start[1:] > rest.start[:-1])
        nodes, rest = nodes[left], rest.within(left)
    for _ in range(SETTINGS.adoption_rounds if adopt else 0):
        adopt_singletons(whole, labels)
    return Partition(largest_first(labels), count)


def _unweighted(node_count: int, tail: Ints, head: Ints) -> Adjacency:
    return Graph(tail, head, np.ones(len(tail)), np.zeros(node_count)).adjacency


def _clusters(adjacency: Adjacency, split: Splitter) -> Iterator[Array]:
    """Split until every piece is highly connected or too small to be."""
    stack = [(np.arange(adjacency.node_count), adjacency)]
    while stack:
        nodes, piece = stack.pop()
        if len(nodes) < 3:
            continue
        if 2 * (piece.start[1:] - piece.start[:-1]).min() > len(nodes):
            yield nodes
            continue
        count, component = linked_components(*piece, np.zeros(len(nodes)))
        if count > 1:
            component[np.bincount(component)[component] < 3] = SET_ASIDE
        stack += [
            (nodes[inner], part)
            for inner, part in piece.pieces(component if count > 1 else split(piece))
        ]


def _by_minimum_cut(piece: Adjacency) -> Ints:
    return lightest_cut(piece, whole=True)[1].astype(np.int32)


def _by_light_cuts_or_degree(piece: Adjacency) -> Ints:
    """Do the work of many minimum cuts in one split."""
    peeling = Peeling.of(piece)
    if piece.node_count <= SETTINGS.peeled_nodes and peeling.reaches_cluster:
        return peeling.set_aside(peeling.steps_to_cluster)

    pieces = split_at_light_cuts(piece, bound=peeling.least_degree)
    if pieces.any():
        return pieces

    # No cut was found lighter than the one around a node. The recursion would now take off one
    # node after another, so take many at once.
    return _by_degree(peeling)


def _by_degree(peeling: Peeling) -> Ints:
    """Set aside the nodes outside a denser core, or where there is none, break the piece up."""
    size = peeling.node_count
    steps_to_cores = peeling.steps_to_denser_cores()
    if len(steps_to_cores):
        within_share = steps_to_cores[steps_to_cores <= SETTINGS.peeled_share * size]
        steps = within_share[-1] if len(within_share) else steps_to_cores[0]
    elif size > SETTINGS.halved_nodes:
        return peeling.halves()
    else:
        steps = int(SETTINGS.even_peeled_share * size) + 1
    return peeling.set_aside(min(steps, peeling.steps_to_cluster))
