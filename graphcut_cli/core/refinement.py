"""Lowering a partition's sum of cut/mass by moving nodes, and groups of nodes."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints
from graphcut_cli.core.graph import Adjacency
from graphcut_cli.kernels.moves import gather_rest, match_within_parts, move_nodes, near_borders


@dataclass(frozen=True)
class Settings:
    passes: int = 12
    least_shrink: float = 0.9  # coarsening stops when a level keeps more of the nodes,
    nodes_per_part: int = 4  # or has no more than these
    graded_nodes: int = 50_000  # on a larger level, groups are small and random only
    hops: int = 2  # this near a border
    strength: float = 0.6  # of an edge within the other groups, against the heaviest at their seed


SETTINGS = Settings()


def refine(
    adjacency: Adjacency, mass: Floats, labels: Ints, rng: "np.random.Generator | None" = None
) -> Ints:
    """With `rng`, first move random groups that are ever larger: one multilevel V-cycle."""
    count, labels = int(labels.max()) + 1, labels.copy()
    if rng is not None and len(labels) > SETTINGS.nodes_per_part * count:
        group, size = _random_groups(adjacency, mass, labels, rng)
        if size < SETTINGS.least_shrink * len(labels):
            coarse = np.empty(size, np.int32)
            coarse[group] = labels
            group_mass = np.bincount(group, mass).astype(float)
            labels = refine(adjacency.contract(group, size), group_mass, coarse, rng)[group]
    move_nodes(*adjacency, mass, labels, count, SETTINGS.passes)
    return labels


def _random_groups(
    adjacency: Adjacency, mass: Floats, labels: Ints, rng: "np.random.Generator"
) -> tuple[Ints, int]:
    """Each node's group of a few tightly joined nodes of one part, and the number of groups."""
    choosers = np.arange(len(labels), dtype=np.int32)
    if len(labels) > SETTINGS.graded_nodes:
        choosers = near_borders(adjacency.start, adjacency.neighbor, labels, SETTINGS.hops)
    group, count = match_within_parts(*adjacency, mass, labels, rng.permutation(choosers))
    return group, gather_rest(*adjacency, group, count, SETTINGS.strength)
