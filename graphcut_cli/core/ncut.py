"""Normalized and average cuts: recursive spectral splits (Shi and Malik, 2000), then refinement.

Both minimise the sum over parts of cut/mass. A node's mass is its volume, or 1 for the average cut.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints
from graphcut_cli.core.division import divided
from graphcut_cli.core.graph import Adjacency, Graph
from graphcut_cli.core.partition import Partition, largest_first
from graphcut_cli.core.refinement import refine
from graphcut_cli.feedback import InputError, counted
from graphcut_cli.kernels.arcs import linked_components
from graphcut_cli.kernels.breadth_first import renumber


@dataclass(frozen=True)
class Settings:
    cached_nodes: int = 5000  # a larger graph is renumbered,
    scattered: float = 0.05  # if a typical edge spans this share of its node numbers
    cycles: int = 12  # of multilevel refinement, at most
    polished_edges: int = 3_000_000  # cycles times edges, so that large graphs get fewer
    patience: int = 2  # cycles in a row that may gain nothing
    least_gain: float = 1e-3  # the share of the value that counts as a gain


SETTINGS = Settings()


def normalized_cut(
    graph: Graph,
    *,
    parts: int | None = None,
    max_ncut: float = np.inf,
    criterion: str = "normalized",
    seed: int = 0,
    polish: bool = True,
) -> Partition:
    """Split the cheapest part, until there are `parts` or every split costs over `max_ncut`.

    Components are separated first. Every node needs a mass above 0. `polish` ends with moves
    between all parts.
    """
    if parts and parts > graph.node_count:
        raise InputError(
            f"{counted(graph.node_count, 'node')} cannot make {parts:,} parts. Lower -k."
        )
    place, adjacency = _in_nearby_order(graph)
    mass, rng = np.empty(graph.node_count), np.random.default_rng(seed)
    mass[place] = masses(graph, criterion)
    labels = largest_first(linked_components(*adjacency, np.zeros(len(mass)))[1] + 1)
    if parts and labels.max() >= parts:
        return Partition(largest_first(np.minimum(labels, parts)[place]), 0)
    if max_ncut > 0:
        labels = divided(adjacency, mass, labels, parts or graph.node_count, max_ncut, rng)

    def value_of(labels: Ints) -> float:
        return objective(graph, labels[place], criterion)

    if polish:
        labels = _polished(adjacency, mass, labels, value_of, rng)
    return Partition(largest_first(labels[place]), value_of(labels))


def _in_nearby_order(graph: Graph) -> tuple[Ints | slice, Adjacency]:
    """Each node's new number, and their arcs. Scattered neighbours would each miss the cache."""
    if graph.node_count > SETTINGS.cached_nodes and graph.edge_count:
        sample = slice(None, None, graph.edge_count // 1000 + 1)
        span = np.median(np.abs(graph.tail[sample] - graph.head[sample]))
        if span > SETTINGS.scattered * graph.node_count:
            place, *arcs = renumber(*graph.adjacency)
            return place, Adjacency(*arcs)
    return slice(None), graph.adjacency


def _polished(
    adjacency: Adjacency,
    mass: Floats,
    labels: Ints,
    value_of: Callable[[Ints], float],
    rng: "np.random.Generator",
) -> Ints:
    value, idle = value_of(labels), 0
    edge_count = len(adjacency.neighbor) // 2
    cycles = min(SETTINGS.cycles, SETTINGS.polished_edges // (edge_count + 1) + 1)
    for _ in range(cycles if value > 0 else 0):
        refined = refine(adjacency, mass, labels, rng)
        lowered = value_of(refined)
        idle = 0 if lowered < value * (1 - SETTINGS.least_gain) else idle + 1
        if lowered < value:
            labels, value = refined, lowered
        if idle == SETTINGS.patience:
            break
    return labels


def masses(graph: Graph, criterion: str) -> Floats:
    return graph.volumes if criterion == "normalized" else np.ones(graph.node_count)


def objective(graph: Graph, labels: Ints, criterion: str = "normalized") -> float:
    crossing = graph.crossing(labels)
    mass = np.bincount(labels, masses(graph, criterion))
    ends = labels[np.concatenate([graph.tail[crossing], graph.head[crossing]])]
    cut = np.bincount(ends, np.tile(graph.weight[crossing], 2), len(mass))
    return float((cut[mass > 0] / mass[mass > 0]).sum())
