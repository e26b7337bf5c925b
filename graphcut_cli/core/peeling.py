"""Removing a node of least degree, again and again, which lays bare a graph's dense cores."""

from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Ints
from graphcut_cli.core.graph import Adjacency
from graphcut_cli.kernels.dense import peel

SET_ASIDE = -1  # the piece number that `Adjacency.pieces` leaves out


class Peeling(NamedTuple):
    """Step i removes node `order[i]`, which then has `degrees[i]` neighbours left."""

    order: Ints
    degrees: Ints
    steps_to_cluster: int  # until what is left is highly connected, or else nothing is left

    @classmethod
    def of(cls, adjacency: Adjacency) -> "Peeling":
        order, degrees = peel(adjacency.start, adjacency.neighbor)
        nodes_left = np.arange(len(order), 0, -1)
        is_cluster = 2 * degrees > nodes_left
        first_cluster = int(is_cluster.argmax()) if is_cluster.any() else len(order)
        return cls(order, degrees, first_cluster)

    @property
    def node_count(self) -> int:
        return len(self.order)

    @property
    def least_degree(self) -> int:
        return int(self.degrees[0])

    @property
    def reaches_cluster(self) -> bool:
        return self.steps_to_cluster < self.node_count

    def steps_to_denser_cores(self) -> Array:
        """The numbers of steps after which the least degree is higher than ever before."""
        core_number = np.maximum.accumulate(self.degrees)
        rises = core_number[1:] > core_number[:-1]
        return np.flatnonzero(rises) + 1

    def set_aside(self, steps: int) -> Ints:
        """A piece number for each node: SET_ASIDE if these first steps remove it, or else 0."""
        pieces = np.zeros(self.node_count, np.int32)
        pieces[self.order[:steps]] = SET_ASIDE
        return pieces

    def halves(self) -> Ints:
        """A piece number for each node: 1 for the half that goes first, and 0 for the other."""
        pieces = np.zeros(self.node_count, np.int32)
        pieces[self.order[: self.node_count // 2]] = 1
        return pieces
