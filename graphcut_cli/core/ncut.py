"""Normalized and average cuts: recursive spectral splits (Shi and Malik, 2000), then refinement.

Both minimise the sum over parts of cut/mass. A node's mass is its volume, or 1 for the average cut.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints
from graphcut_cli.core.division import divided
from graphcut_cli.core.graph import Adjacency, Graph
from graphcut_cli.core.nearby import in_nearby_order
from graphcut_cli.core.partition import Partition, largest_first
from graphcut_cli.core.refinement import refine
from graphcut_cli.feedback import InputError, counted
from graphcut_cli.kernels.arcs import linked_components
from graphcut_cli.kernels.laplacian import aggregate


@dataclass(frozen=True)
class Settings:
    fine_nodes: int = 30_000  # `coarsen` applies only to more nodes than this,
    fine_part: int = 500  # and than this for each part
    least_aggregates: int = 20  # for each part
    strength: float = 0.6  # of an edge within an aggregate, against the heaviest at its ends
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
    coarsen: bool = False,
) -> Partition:
    """Split the cheapest part, until there are `parts` or every split costs over `max_ncut`.

    Components are separated first. Every node needs a mass above 0. `polish` ends with moves
    between all parts. `coarsen` divides a large graph's aggregates instead of its nodes, which
    suits a graph of nearest neighbours.
    """
    if parts and parts > graph.node_count:
        raise InputError(
            f"{counted(graph.node_count, 'node')} cannot make {parts:,} parts. Lower -k."
        )
    place, adjacency = in_nearby_order(graph)
    mass, rng = np.empty(graph.node_count), np.random.default_rng(seed)
    mass[place] = masses(graph, criterion)
    labels = largest_first(linked_components(*adjacency, np.zeros(len(mass)))[1] + 1)
    if parts and labels.max() >= parts:
        return Partition(largest_first(np.minimum(labels, parts)[place]), 0)
    if coarsen and parts and len(mass) > max(SETTINGS.fine_nodes, SETTINGS.fine_part * parts):
        labels = _divided_coarsely(adjacency, mass, labels, parts, rng)
    elif max_ncut > 0:
        labels = divided(adjacency, mass, labels, parts or graph.node_count, max_ncut, rng)

    def value_of(labels: Ints) -> float:
        return objective(graph, labels[place], criterion)

    if polish:
        labels = _polished(adjacency, mass, labels, value_of, rng)
    return Partition(largest_first(labels[place]), value_of(labels))


def _divided_coarsely(
    adjacency: Adjacency, mass: Floats, components: Ints, parts: int, rng: "np.random.Generator"
) -> Ints:
    group, count = aggregate(*adjacency, SETTINGS.strength)
    if count < SETTINGS.least_aggregates * parts:
        return divided(adjacency, mass, components, parts, np.inf, rng)
    coarse, coarse_mass = adjacency.contract(group, count), np.bincount(group, mass).astype(float)
    labels = np.empty(count, np.int32)
    labels[group] = components
    return refine(adjacency, mass, divided(coarse, coarse_mass, labels, parts, np.inf, rng)[group])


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
