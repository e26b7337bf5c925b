"""The Gomory-Hu tree, which holds a minimum cut between every two nodes."""

from dataclasses import dataclass, replace

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints
from graphcut_cli.core.deadline import ROUND_STEPS
from graphcut_cli.core.forest import Forest
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.mincut import residual_network
from graphcut_cli.core.scaling import scaled_to_whole
from graphcut_cli.kernels.splitting import Splitter

_TOTAL_BITS = 51  # an arc can have room for twice its weight, and a double holds 53
_BANDS = 8  # of degrees, for each doubling of the rank


@dataclass(frozen=True, eq=False)
class CutTree:
    """A tree for each component. A node's `weight` is that of the cut around its subtree."""

    forest: Forest
    weight: Floats

    def with_infinite(self, stand_in: float) -> "CutTree":
        """The stand-in for an infinite weight is over twice any finite cut."""
        return replace(self, weight=np.where(self.weight > stand_in / 2, np.inf, self.weight))

    def edges(self) -> tuple[Array, Array, Floats]:
        """Each node but the first, its parent, and the weight. Weights of 0 join the components."""
        nodes = np.arange(len(self.weight))
        parent = np.where(self.forest.parent == nodes, 0, self.forest.parent)
        return nodes[1:], parent[1:], self.weight[1:]

    def between(self, one: Array, other: Array) -> Floats:
        """The minimum cut's weight for each pair: the lightest on the tree's path between them."""
        # Each node's ancestor 1, 2, 4, ... steps up, and the lightest weight on the way there.
        jumps = [(self.forest.parent, self.weight)]
        while (jumps[-1][0] != self.forest.root).any():
            above, lightest = jumps[-1]
            jumps.append((above[above], np.minimum(lightest, lightest[above])))
        found = np.full(len(one), np.inf)
        for node, goal in ((one, other), (other, one)):
            is_below = ~self.forest.holds(node, goal)
            for above, lightest in reversed(jumps):
                is_short = ~self.forest.holds(above[node], goal)
                found = np.where(is_short, np.minimum(found, lightest[node]), found)
                node = np.where(is_short, above[node], node)
            found = np.where(is_below, np.minimum(found, self.weight[node]), found)
        return found


def cut_tree(graph: Graph) -> CutTree:
    """Each bridge is an edge of the tree, and flows find the rest within what the bridges join."""
    graph = graph.with_edges(graph.weight > 0)
    forest = Forest.of(graph)
    is_bridge = forest.bridges(graph)
    bridges, rest = graph.with_edges(is_bridge), graph.with_edges(~is_bridge)
    total = forest.size[forest.root]
    tail, head, weight = _split(rest, _masses(forest, bridges, total), total)
    tail, head = np.append(tail, bridges.tail), np.append(head, bridges.head)
    weight = np.append(weight, bridges.weight)
    tree = Graph(tail, head, weight, graph.self_weight)
    rooted, by_node = Forest.of(tree), np.zeros(graph.node_count)
    by_node[rooted.lower_ends(tree)] = weight
    return CutTree(rooted, by_node)


def _masses(forest: Forest, bridges: Graph, total: Ints) -> Ints:
    """Each node stands for itself, and for all that lies beyond its bridges."""
    lower, mass = forest.lower_ends(bridges), np.ones(len(total), np.int32)
    mass[lower] += total[lower] - forest.size[lower]
    np.add.at(mass, forest.parent[lower], forest.size[lower])
    return mass


def _split(graph: Graph, mass: Ints, total: Ints) -> tuple[Ints, Ints, Floats]:
    graph, scale = _in_whole_numbers(graph)
    degree = graph.adjacency.degrees()
    order = _roughly_by_falling(degree)
    component = graph.components()[1]
    firsts = np.unique(component[order], return_index=True)[1]
    centres = order[firsts]
    order = np.concatenate([centres, np.delete(order, firsts)])
    network = residual_network(graph.adjacency)
    splitter = Splitter(network, order, centres[component], degree, mass, total)
    while splitter.split(ROUND_STEPS) < graph.node_count:
        pass
    tail, head, weight = splitter.tree_edges()
    return tail, head, weight / scale


def _roughly_by_falling(degree: Floats) -> Ints:
    """Well-tied nodes go first, as later flows can end at them.

    Within a band the order is random, so that they are soon everywhere and splits are even.
    """
    rank = np.searchsorted(np.sort(-degree), -degree)
    fraction, exponent = np.frexp(rank + 1)
    band = _BANDS * exponent + (2 * _BANDS * fraction).astype(int)
    shuffled = np.random.default_rng(0).permutation(len(degree)).astype(np.int32)
    return shuffled[np.argsort(band[shuffled], kind="stable")]


def _in_whole_numbers(graph: Graph) -> tuple[Graph, float]:
    """Decimals are scaled, so that 0.1 + 0.2 ties with 0.3. Other weights stay as they are."""
    weight, scale, is_exact = scaled_to_whole(graph.weight, graph.weight.sum(), _TOTAL_BITS)
    return (replace(graph, weight=weight), scale) if is_exact else (graph, 1)
