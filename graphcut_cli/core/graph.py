"""The graph that every algorithm takes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints, Mask
from graphcut_cli.kernels import arcs, edges


class Adjacency(NamedTuple):
    """Node u's arcs are `start[u]:start[u + 1]`. Each edge is an arc at both its ends."""

    start: Ints
    neighbor: Ints
    weight: Floats

    @property
    def node_count(self) -> int:
        return len(self.start) - 1

    def degrees(self) -> Floats:
        return arcs.degrees(self.start, self.weight)

    def weight_leaving(self, nodes: Ints) -> float:
        return arcs.weight_leaving(*self, nodes)

    def tails(self) -> Ints:
        """The node that each arc leaves."""
        return np.repeat(np.arange(self.node_count, dtype=np.int32), np.diff(self.start))

    def contract(self, group: Ints, count: int) -> "Adjacency":
        """Make each group of nodes one node. Group -1 is left out."""
        return Adjacency(*arcs.contract(*self, group, count))

    def within(self, kept: Mask) -> "Adjacency":
        return self.contract(renumber_kept(kept), int(np.count_nonzero(kept)))

    def pieces(self, labels: Ints) -> Iterator[tuple[Array, "Adjacency"]]:
        """Each label's nodes and subgraph, in time linear in the whole. Label -1 is left out."""
        if labels.min() == labels.max() >= 0:
            yield np.arange(len(labels)), self
            return
        order, bounds, start, neighbor, weight = arcs.split_by_label(*self, labels)
        for begin, end in pairwise(bounds.tolist()):
            if begin < end:
                span = slice(start[begin], start[end])
                piece = Adjacency(start[begin : end + 1] - span.start, neighbor[span], weight[span])
                yield order[begin:end], piece


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes 0..n-1 and edges of finite weight >= 0, with no loops and no repeated pairs.

    A node's self-weight counts in its volume, never in a cut. A flow network also has sources
    and sinks, which its subgraphs do not keep.
    """

    tail: Ints
    head: Ints
    weight: Floats
    self_weight: Floats
    directed: bool = False
    sources: tuple[int, ...] = ()
    sinks: tuple[int, ...] = ()

    @property
    def node_count(self) -> int:
        return len(self.self_weight)

    @property
    def edge_count(self) -> int:
        return len(self.tail)

    @cached_property
    def adjacency(self) -> Adjacency:
        return Adjacency(*edges.adjacency(self.node_count, self.tail, self.head, self.weight))

    @cached_property
    def volumes(self) -> Floats:
        return self.adjacency.degrees() + self.self_weight

    @cached_property
    def is_whole(self) -> bool:
        """Whether every weight is a whole number, so that sums of them are exact."""
        return edges.all_whole(self.weight)

    def components(self) -> tuple[int, Ints]:
        """The number of connected components, and each node's."""
        return edges.components(self.node_count, self.tail, self.head)

    def crossing(self, labels: Ints) -> Array:
        """Indices of the edges between parts; in a directed graph, of those that leave part 1."""
        found: Array = edges.crossing(self.tail, self.head, labels)
        return found[labels[self.tail[found]] == 1] if self.directed else found

    def cut_weight(self, labels: Ints) -> float:
        return self.weight_of(self.crossing(labels))

    def weight_of(self, chosen: Array) -> float:
        return math.fsum(self.weight[chosen].tolist())

    def with_edges(self, kept: Array) -> "Graph":
        tail, head, weight = self.tail[kept], self.head[kept], self.weight[kept]
        return Graph(tail, head, weight, self.self_weight, self.directed)

    def within(self, kept: Mask) -> "Graph":
        """The subgraph on the kept nodes, which stay in order."""
        inner, number = self.with_edges(kept[self.tail] & kept[self.head]), renumber_kept(kept)
        tail, head = number[inner.tail], number[inner.head]
        return Graph(tail, head, inner.weight, self.self_weight[kept], self.directed)


def renumber_kept(kept: Mask) -> Ints:
    """Number the kept items from 0, and the others -1."""
    return np.where(kept, np.cumsum(kept, dtype=np.int32) - 1, np.int32(-1))
