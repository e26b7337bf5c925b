"""A second look at a two-way cut, so that it hardly depends on the order of the nodes."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Ints
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.modularity import nested_groups
from graphcut_cli.core.ncut import masses, objective
from graphcut_cli.core.part import Part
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
        rivals = _loose_groups(Part.alone(graph.adjacency, mass), np.random.default_rng(seed))
        best = min([best, *rivals], key=value)
    for share in SETTINGS.bands:
        straight = refine(graph.adjacency, mass, straightened(graph, mass, best, share))
        best = min(best, straight, key=value)
    return Partition(largest_first(best), value(best))


def _loose_groups(part: Part, rng: "np.random.Generator") -> list[Ints]:
    """The most loosely attached communities, each against the rest. Eigenvectors can miss them."""
    rivals: dict[float, tuple[Ints, int]] = {}  # by cost, as a group can last for several levels
    level, group = part, np.arange(part.node_count, dtype=np.int32)
    for merged, adjacency in nested_groups(part.adjacency, SETTINGS.resolution, rng):
        level, group = level.contract(merged, adjacency), merged[group]
        costs = level.costs(level.degrees, level.mass, level.outside)
        rivals |= {costs[each]: (group, each) for each in costs.argsort()[: SETTINGS.rivals]}
    loosest = (rivals[cost] for cost in sorted(rivals)[: SETTINGS.rivals])
    return [part.refined(group == each) + np.int32(1) for group, each in loosest]
