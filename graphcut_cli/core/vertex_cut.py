"""The fewest nodes whose loss parts a graph, or its sources from its sinks. Weights do not count.

Flows run on a network in which node u is an arc of capacity 1, from its entry u to its exit u + n.
"""

import numpy as np

from graphcut_cli.core.arrays import Array, Ints, Mask
from graphcut_cli.core.deadline import ROUND_STEPS
from graphcut_cli.core.forest import Forest
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.mincut import cut_between_components, hubs_first_at_random, require_two_nodes
from graphcut_cli.core.partition import Partition
from graphcut_cli.feedback import InputError, note
from graphcut_cli.kernels.absorb import Absorber
from graphcut_cli.kernels.pseudoflow import settled
from graphcut_cli.kernels.residual import pair_arcs, residual_arcs, spread
from graphcut_cli.kernels.scan import scan_by_adjacency

_ENDLESS = 2**62
_LOCAL_STEPS = 100  # for each arc, before a random order takes over


def vertex_cut(graph: Graph) -> Partition:
    """The removed nodes are part 0, the largest piece left is part 1, and the rest is part 2.

    If one node is enough, it is the one that cuts off most.
    """
    require_two_nodes(graph)
    count, forest = graph.node_count, Forest.of(graph)
    if forest.size[0] < count and (apart := cut_between_components(graph)):
        return apart
    if 2 * graph.edge_count == count * (count - 1):
        note(
            "every two nodes are joined, so no loss of nodes parts the graph. All but one are cut."
        )
        return Partition((np.arange(count) == 0).astype(np.int32), count - 1)
    cut_off = forest.cut_off_by_nodes()
    if cut_off.any():
        node = int(cut_off.argmax())
        return _without(np.arange(count) == node, forest.largest_piece_without(node))
    is_removed = np.zeros(count, bool)
    is_removed[_separator(graph)] = True
    piece = graph.with_edges(~(is_removed[graph.tail] | is_removed[graph.head])).components()[1]
    return _without(is_removed, piece == np.bincount(piece[~is_removed]).argmax())


def vertex_cut_between(graph: Graph) -> Partition:
    """The removed nodes are part 0, and what the sources still reach is part 1."""
    count, (tail, head) = graph.node_count, _arcs(graph)
    is_source, is_sink = np.zeros((2, count), bool)
    is_source[list(graph.sources)] = is_sink[list(graph.sinks)] = True
    fed, drained = head[is_source.take(tail)], tail[is_sink.take(head)]
    if is_sink[fed].any():
        raise InputError(
            "an edge leads straight from a source to a sink, so no loss of other nodes parts "
            "them. Remove that edge, or drop --vertex-cut to cut edges."
        )
    nodes = np.arange(2 * count, dtype=np.int32)
    network = residual_arcs(nodes, 2 * count, *_split(count, tail, head), True)[:3]
    # The terminals' neighbours get more than they can pass on, so they stay on their own side.
    balance = np.zeros(2 * count, np.int64)
    balance[fed], balance[drained + count] = 2, -2
    is_entered, is_left = spread(*network, settled(*network, balance) > 0).reshape(2, count)
    return _without(is_entered & ~is_left, is_left | is_source)


def _without(is_removed: Mask, is_first: Mask) -> Partition:
    labels = np.where(is_removed, np.int32(0), np.int32(2) - is_first)
    return Partition(labels, float(np.count_nonzero(is_removed)))


def _arcs(graph: Graph) -> tuple[Ints, Ints]:
    if graph.directed:
        return graph.tail, graph.head
    return np.concatenate([graph.tail, graph.head]), np.concatenate([graph.head, graph.tail])


def _split(count: int, tail: Ints, head: Ints) -> tuple[Ints, Ints, Array]:
    """The network's tails, heads and capacities. No edge is narrow enough to be cut."""
    nodes = np.arange(count, dtype=np.int32)
    capacity = np.repeat(np.array([1, count], np.int64), [count, len(tail)])
    return np.concatenate([nodes, tail + count]), np.concatenate([nodes + count, head]), capacity


def _separator(graph: Graph) -> Array:
    """Search a connected graph that is not complete, and that no one node parts.

    Take a node of least degree. A smallest separator spares it, or else parts two of its
    neighbours, and then spares one among the first few of them.
    """
    start, neighbor, _ = graph.adjacency
    pivot = int(np.diff(start).argmin())
    best = around = neighbor[start[pivot] : start[pivot + 1]]
    if len(best) == 2:
        return best
    # In a scan's order each node lies beside the earlier ones, so most searches are very short.
    search, scanned = _Search(graph), _scan_order(graph, pivot)
    best, is_whole = search.sparing(pivot, scanned[1:], best, _LOCAL_STEPS * len(neighbor))
    if not is_whole:
        others = hubs_first_at_random(graph.adjacency)
        best, _ = search.sparing(pivot, others[others != pivot], best)
    for place, spared in enumerate(around.tolist()):
        if len(best) <= max(place + 1, 2):
            break
        best, _ = search.sparing(spared, around[place + 1 :], best)
    return best


def _scan_order(graph: Graph, first: int) -> Ints:
    """Each next node has the most edges to those before it."""
    links = graph.adjacency._replace(weight=np.ones(2 * graph.edge_count))
    order: Ints = scan_by_adjacency(*links, first, np.diff(links.start).max() + 1.0, 1, 0)[2]
    return order


class _Search:
    """Short flows into a growing set of nodes, as for a cut of edges."""

    def __init__(self, graph: Graph) -> None:
        self.count = graph.node_count
        tail, head, capacity = _split(self.count, *_arcs(graph))
        *self.arcs, forward = pair_arcs(2 * self.count, tail, head)
        self.capacity = np.zeros(2 * len(tail))
        self.capacity[forward] = capacity

    def sparing(
        self, spared: int, others: Ints, best: Ints, effort: int = _ENDLESS
    ) -> tuple[Ints, bool]:
        """The fewest nodes that part `spared` from one of the others, if fewer than `best`.

        Also whether the search was whole, rather than ended after so many steps.
        """
        # Flows end at the others' exits, which leaves each of them free to be in the cut.
        order = np.append(spared, others + self.count).astype(np.int32)
        start, neighbor, reverse = self.arcs
        absorber = Absorber(start, neighbor, reverse, self.capacity.copy(), order)
        is_over = False
        while not is_over:
            is_over, absorbed, side = absorber.absorb(len(best), 3, effort, ROUND_STEPS)
            if len(side):
                best = np.setdiff1d(side[side < self.count], side - self.count)
        return best, absorbed == len(order) or len(best) <= 2
