"""A graph's depth-first forest, and what it shows: bridges and cut nodes."""

from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Ints, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.kernels.depth_first import cut_off_by_nodes, search


class Forest(NamedTuple):
    """A value for each node. A root is its own parent."""

    parent: Ints
    root: Ints
    rank: Ints  # in the order of the search, so that a subtree's ranks have no gaps
    size: Ints  # of its subtree
    low: Ints  # the least rank in its subtree, or at the end of an unused edge from there

    @classmethod
    def of(cls, graph: Graph) -> "Forest":
        return cls(*search(*graph.adjacency[:2]))

    def holds(self, top: Array, nodes: Array) -> Mask:
        """Whether each node is in the subtree of its `top`."""
        offset = self.rank[nodes] - self.rank[top]
        return (offset >= 0) & (offset < self.size[top])

    def lower_ends(self, graph: Graph) -> Array:
        return np.where(self.rank[graph.tail] > self.rank[graph.head], graph.tail, graph.head)

    def bridges(self, graph: Graph) -> Mask:
        lower = self.lower_ends(graph)
        is_bridge: Mask = self.low[lower] == self.rank[lower]
        return is_bridge

    def cut_off_by_nodes(self) -> Ints:
        """How many nodes the loss of each parts from the largest piece of a connected graph."""
        return cut_off_by_nodes(self.parent, self.rank, self.size, self.low)

    def largest_piece_without(self, node: int) -> Mask:
        """Of a connected graph. A subtree is a piece if no edge leads from it past `node`."""
        children = np.flatnonzero(self.parent == node)
        tops = children[(self.low[children] >= self.rank[node]) & (children != node)]
        sizes, count = self.size[tops], len(self.rank)
        is_rest = sizes.max() < count - sizes.sum()
        by_rank = np.full(count, is_rest)
        by_rank[self.rank[node]] = False
        for top in tops if is_rest else [tops[sizes.argmax()]]:
            by_rank[self.rank[top] : self.rank[top] + self.size[top]] = not is_rest
        return by_rank.take(self.rank)
