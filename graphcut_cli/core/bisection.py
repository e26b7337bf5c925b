"""A second look at a two-way cut, so that it hardly depends on the order of the nodes."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Ints
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.modularity import modular_groups
from graphcut_cli.core.ncut import masses, objective
from graphcut_cli.core.partition import Partition, largest_first
from graphcut_cli.core.refinement import refine
from graphcut_cli.core.straightening import straightened


@dataclass(frozen=True)
class Settings:
    most_edges: int = 500_000  # larger graphs keep their first cut
    small_side: float = 0.1  # of the mass; a cut this lopsided has many close rivals,
    loose: float = 0.05  # if its Ncut is below this
    resolution: float = 5.0  # of the communities that are tried as the small side
    rivals: int = 5
    bands: tuple[float, ...] = (0.4, 0.15)  # shares of the lighter part's mass


SETTINGS = Settings()


def improved_bisection(graph: Graph, found: Partition, criterion: str, seed: int) -> Partition:
    """The best of this cut and its rivals, straightened."""
    if found.value == 0 or graph.edge_count > SETTINGS.most_edges:
        return found
    mass, best = masses(graph, criterion), found.labels

    def value(labels: Ints) -> float:
        return objective(graph, labels, criterion)

    is_lopsided = np.bincount(best, mass)[1:].min() < SETTINGS.small_side * mass.sum()
    if is_lopsided and objective(graph, best) < SETTINGS.loose:
        best = min([best, *_loose_groups(graph, criterion, seed)], key=value)
    for share in SETTINGS.bands:
        straight = refine(graph.adjacency, mass, straightened(graph, mass, best, share))
        best = min(best, straight, key=value)
    return Partition(largest_first(best), value(best))


def _loose_groups(graph: Graph, criterion: str, seed: int) -> list[Ints]:
    """The most loosely attached communities, each against the rest. Eigenvectors can miss them."""
    mass = masses(graph, criterion)
    group = modular_groups(graph.adjacency, SETTINGS.resolution, np.random.default_rng(seed))
    if not group.any():
        return []
    cut = graph.adjacency.contract(group, int(group.max()) + 1).degrees()
    loosest = np.argsort(cut / np.bincount(group, mass))[: SETTINGS.rivals]
    return [refine(graph.adjacency, mass, (group == each) + np.int32(1)) for each in loosest]
