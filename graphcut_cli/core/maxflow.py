"""The minimum cut between sources and sinks, by maximum flow in exact integers."""

from collections.abc import Sequence

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import Partition
from graphcut_cli.core.scaling import scaled_to_whole
from graphcut_cli.kernels.edges import number_pairs
from graphcut_cli.kernels.pseudoflow import Pseudoflow
from graphcut_cli.kernels.residual import fill_capacities, pair_arcs, spread

_TOTAL_BITS = 61  # all capacities, counted both ways, fit a 64-bit integer
_SOURCE, _SINK = -1, -2


def source_sink_cut(
    graph: Graph, sources: Sequence[int], sinks: Sequence[int], *, with_flow: bool = False
) -> Partition:
    """Find the lightest cut with the smallest source side, which is part 1."""
    weight = graph.weight
    while True:
        capacity, scale, exact = _as_integers(weight, graph.is_whole)
        network = _Network(graph, capacity, sources, sinks)
        labels = 2 - network.source_side().astype(np.int32)
        if capacity[graph.crossing(labels)].sum() != network.flow_value:
            raise RuntimeError("the cut's weight differs from the flow")
        value = graph.cut_weight(labels)
        if exact or not 0 < 4 * value < weight.max():
            break
        # Edges far heavier than the cut took up the digits. They are in no minimum cut.
        weight = np.minimum(weight, 2 * value)
    if not with_flow:
        return Partition(labels, value)
    flow = network.edge_flows() / scale
    if (np.abs(flow) > weight).any():
        # An edge under one unit counted as one, to keep it out of the cut. It cannot carry that.
        capacity[capacity / scale > weight] = 0
        flow = _Network(graph, capacity, sources, sinks).edge_flows() / scale
    return Partition(labels, value, flow=flow)


def _as_integers(weight: Floats, whole: bool) -> tuple[Array, float, bool]:
    if whole:
        return weight.astype(np.int64), 1, True
    capacity, scale, exact = scaled_to_whole(weight, weight.sum(), _TOTAL_BITS)
    return capacity.astype(np.int64), scale, exact


class _Network:
    """A maximum pseudoflow. Edges at terminals are not arcs, but their other end's balance."""

    def __init__(
        self, graph: Graph, capacity: Array, sources: Sequence[int], sinks: Sequence[int]
    ) -> None:
        self.graph, self.capacity = graph, capacity
        self.role = np.arange(graph.node_count, dtype=np.int32)
        self.role[list(sources)], self.role[list(sinks)] = _SOURCE, _SINK
        pair, low, high = number_pairs(self.role, graph.node_count, graph.tail, graph.head)
        self.start, self.neighbor, self.reverse, pair_arc = pair_arcs(graph.node_count, low, high)
        self.arc, self.residual = fill_capacities(
            graph.tail, graph.head, capacity, pair, pair_arc, self.reverse, graph.directed
        )
        outer = np.flatnonzero(pair < 0)
        self.feeds = self._edges_at(_SOURCE, outer, graph.tail, graph.head)
        self.drains = self._edges_at(_SINK, outer, graph.head, graph.tail)
        self.supply, self.demand = self._totals(*self.feeds), self._totals(*self.drains)
        self.demand[self.role < 0] = 0
        self.balance = self._settle(self.supply - self.demand)
        self.drained = self.demand + np.minimum(self.balance, 0)
        self.flow_value = self.drained.sum() + self.supply[self.role == _SINK].sum()

    def source_side(self) -> Mask:
        """Stranded excess can return to a source, so a source reaches whatever the excess does."""
        stranded = (self.balance > 0) & (self.role >= 0)
        reached: Mask = spread(self.start, self.neighbor, self.residual, stranded)
        return reached | (self.role == _SOURCE)

    def edge_flows(self) -> Array:
        """Return the stranded excess to the sources, which leaves a true flow."""
        fed = -self._settle(np.where(self.role >= 0, np.maximum(self.balance, 0), 0) - self.supply)
        flow = np.zeros_like(self.capacity)
        inner = np.flatnonzero(self.arc >= 0)
        flow[inner] = self.capacity[inner] - self.residual[self.arc[inner]]
        if self.graph.directed:
            flow = np.maximum(flow, 0)
        for (edges, nodes), amount, ends in [
            (self.drains, self.drained, self.graph.tail),
            (self.feeds, fed, self.graph.head),
        ]:
            shares = _share_out(amount, nodes, self.capacity[edges])
            flow[edges] = np.where(ends[edges] == nodes, shares, -shares)
        return flow

    def _settle(self, balance: Array) -> Array:
        solver = Pseudoflow(self.start, self.neighbor, self.reverse, self.residual, balance)
        while solver.advance():
            pass
        return solver.balance()

    def _edges_at(self, terminal: int, outer: Array, near: Ints, far: Ints) -> tuple[Array, Ints]:
        """The edges that have this terminal at their `near` end only, and their other ends."""
        here, there = self.role[near[outer]] == terminal, self.role[far[outer]] == terminal
        forward = outer[here & ~there]
        backward = outer[:0] if self.graph.directed else outer[there & ~here]
        return np.concatenate([forward, backward]), np.concatenate([far[forward], near[backward]])

    def _totals(self, edges: Array, nodes: Ints) -> Array:
        totals = np.zeros(self.graph.node_count, np.int64)
        np.add.at(totals, nodes, self.capacity[edges])
        return totals


def _share_out(amount: Array, nodes: Ints, capacity: Array) -> Array:
    """Fill each node's edges in turn with its amount."""
    order = np.argsort(nodes, kind="stable")
    before = np.cumsum(capacity[order]) - capacity[order]
    before -= before[np.searchsorted(nodes[order], nodes[order])]
    shares = np.empty_like(capacity)
    shares[order] = (amount[nodes[order]] - before).clip(0, capacity[order])
    return shares
