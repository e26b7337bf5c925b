"""The trees that hang from a connected graph. What is left without them is its trunk."""

from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.graph import Adjacency, renumber_kept
from graphcut_cli.kernels.branches import add_upward, copy_downward, strip_leaves


class Branches(NamedTuple):
    """A branch is a node outside the trunk with all that hang from it. Inner ones come first.

    None has over half of the mass, so the mass of the rest is never lost in a difference.
    """

    node_count: int
    top: Ints
    parent: Ints
    link: Floats  # the weight between those two

    @classmethod
    def of(cls, adjacency: Adjacency, mass: Floats) -> "Branches":
        return cls(adjacency.node_count, *strip_leaves(*adjacency, mass))

    def totals(self, values: Floats) -> Floats:
        """The sum of the nodes' values in each branch."""
        totals: Floats = add_upward(self.top, self.parent, values)
        return totals[self.top]

    def nodes_of(self, branch: int) -> Mask:
        is_inside = np.zeros(self.node_count, np.int32)
        is_inside[self.top[branch]] = True
        copy_downward(self.top[:branch], self.parent[:branch], is_inside)
        return is_inside > 0

    def trunk_nodes(self) -> Ints:
        """For each node, the number within the trunk of the node that it is, or hangs from."""
        is_trunk = np.ones(self.node_count, bool)
        is_trunk[self.top] = False
        numbers = renumber_kept(is_trunk)
        copy_downward(self.top, self.parent, numbers)
        return numbers
