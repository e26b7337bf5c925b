"""The result that every algorithm returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.sides import Sides
from graphcut_cli.kernels.tallies import count_labels

if TYPE_CHECKING:
    from graphcut_cli.core.cut_tree import CutTree
    from graphcut_cli.core.weak_points import WeakPoints

Details = dict[str, Any]  # an algorithm's own facts, as `--json` prints them


@dataclass(frozen=True, eq=False)
class Partition:
    """A part for each node, numbered 1..k without gaps; 0 means in no part.

    The fields after `details` are by-products, which an algorithm makes only when asked.
    """

    labels: Ints
    value: float
    details: Details = field(default_factory=dict)
    flow: Floats | None = None  # on each edge, negative if from head to tail
    minimum_cuts: Iterable[Ints] | None = None  # the nodes on the smaller side of each
    eigenvectors: Floats | None = None  # a row per node
    tree: "CutTree | None" = None
    weak_points: "WeakPoints | None" = None

    def with_minimum_cuts(self, sides: Sides) -> "Partition":
        return replace(self, details=self.details | {"cuts": len(sides)}, minimum_cuts=sides)

    def cut_edges(self, graph: Graph) -> tuple[Array, Array, Array]:
        """The tail, head and weight of each edge in the cut."""
        edges = graph.crossing(self.labels)
        return graph.tail[edges], graph.head[edges], graph.weight[edges]

    def flows(self, graph: Graph) -> tuple[Array, Array, Array]:
        """Where from, where to and how much, for each edge that carries some flow."""
        assert self.flow is not None
        edges = np.flatnonzero(flow := self.flow)
        tail, head, forward = graph.tail[edges], graph.head[edges], flow[edges] > 0
        return np.where(forward, tail, head), np.where(forward, head, tail), np.abs(flow[edges])


def two_sides(graph: Graph, side: Mask) -> Partition:
    """The cut between `side` and the rest. Part 1 is the larger, or else holds the first node."""
    surplus = 2 * np.count_nonzero(side) - len(side)
    labels = (side != (surplus > 0 if surplus else side[0])) + np.int32(1)
    return Partition(labels, graph.cut_weight(labels))


def part_sizes(labels: Ints) -> Array:
    """How many items have each label, from 0 up."""
    return count_labels(labels.ravel(), int(labels.max(initial=0)) + 1)


def size_ranks(sizes: Array) -> Ints:
    """The new number of each label when the largest part is 1. Label 0 stays."""
    ranks = np.zeros(len(sizes), np.int32)
    ranks[1 + np.argsort(-sizes[1:], kind="stable")] = np.arange(1, len(sizes))
    return ranks


def largest_first(labels: Array) -> Ints:
    """Renumber parts 1..k by falling size, and those of equal size by their first node."""
    labels = labels.astype(np.int32, copy=False)
    sizes = part_sizes(labels)
    first = np.full(len(sizes), len(labels))
    np.minimum.at(first, labels, np.arange(len(labels)))
    return size_ranks(sizes * (len(labels) + 1) - first).take(labels)
