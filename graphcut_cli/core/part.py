"""One part of a partition, and what it costs to split it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.graph import Adjacency
from graphcut_cli.core.refinement import refine
from graphcut_cli.kernels.sweep import best_prefix, side_totals


@dataclass(frozen=True, eq=False)
class Part:
    """A split costs what it adds to the sum of cut/mass over all parts."""

    adjacency: Adjacency
    mass: Floats
    outside: Floats  # each node's weight to other parts

    @classmethod
    def alone(cls, adjacency: Adjacency, mass: Floats) -> "Part":
        return cls(adjacency, mass, np.zeros(len(mass)))

    @property
    def node_count(self) -> int:
        return len(self.mass)

    @cached_property
    def degrees(self) -> Floats:
        return self.adjacency.degrees()

    def contract(self, group: Ints, adjacency: Adjacency | None = None) -> "Part":
        """Make each group one node. `adjacency` is that of the groups, if it is known."""
        mass, outside = (np.bincount(group, each) for each in (self.mass, self.outside))
        adjacency = adjacency or self.adjacency.contract(group, len(mass))
        return Part(adjacency, mass.astype(float, copy=False), outside.astype(float, copy=False))

    def cost(self, side: Mask) -> float:
        cut, mass, outside = side_totals(
            *self.adjacency, self.mass, self.outside, side.view(np.uint8)
        )
        before = sum(outside) / sum(mass)
        return float((cut + outside[0]) / mass[0] + (cut + outside[1]) / mass[1] - before)

    def costs(self, cuts: Floats, masses: Floats, outsides: Floats) -> Floats:
        """The costs of many sides from their totals. Rounding spoils those of nearly all mass."""
        mass, outside = self.mass.sum(), self.outside.sum()
        rests = np.maximum(mass - masses, 1e-16 * mass)
        costs: Floats = (cuts + outsides) / masses + (cuts + (outside - outsides)) / rests
        return costs - outside / mass

    def sweep(self, vector: Floats) -> Mask:
        """The cheapest side that is a prefix along the vector."""
        order, side = vector.argsort(), np.zeros(self.node_count, bool)
        side[order[: best_prefix(*self.adjacency, self.mass, self.outside, order)]] = True
        return side

    def refined(self, side: Mask) -> Mask:
        return refine(self.adjacency, self.mass, side.astype(np.int32)) > 0
