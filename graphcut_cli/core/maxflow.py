"""The minimum cut between sources and sinks, by maximum flow in exact integers."""

from collections.abc import Sequence

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import Partition
from graphcut_cli.core.scaling import scaled_to_whole
from graphcut_cli.kernels.fringe import HangingTrees, fill_from_terminal
from graphcut_cli.kernels.pseudoflow import settled
from graphcut_cli.kernels.residual import residual_arcs, spread

_TOTAL_BITS = 61  # all capacities, counted both ways, fit a 64-bit integer
_SOURCE, _SINK = 1, 2


def source_sink_cut(
    graph: Graph, sources: Sequence[int], sinks: Sequence[int], *, with_flow: bool = False
) -> Partition:
    """Find the lightest cut with the smallest source side, which is part 1."""
    weight = graph.weight
    while True:
        capacity, scale, exact = _as_integers(weight, graph.is_whole)
        network = _Network(graph, capacity, sources, sinks)
        labels = np.subtract(2, network.source_side(), dtype=np.int32)
        cut_edges = graph.crossing(labels)
        if capacity[cut_edges].sum() != network.flow_value():
            raise RuntimeError("the cut's weight differs from the flow")
        value = graph.weight_of(cut_edges)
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
        self.role = np.zeros(graph.node_count, np.uint8)
        self.role[list(sources)], self.role[list(sinks)] = _SOURCE, _SINK
        self.flow = np.zeros(graph.edge_count, np.int64)
        self.trees = HangingTrees(
            self.role, graph.tail, graph.head, capacity, self.flow, graph.directed
        )
        self.core = _Core(graph, capacity, self.trees.core())
        self.supply, self.demand = self._fill(_SOURCE), self._fill(_SINK)
        self.balance = self.supply - self.demand
        self.balance[list(sources)] = self.balance[list(sinks)] = 0
        self.passed = self._settle(self.balance)

    def flow_value(self) -> int:
        return self.supply.sum() - self.balance.sum(where=self.balance > 0)

    def source_side(self) -> Mask:
        """Stranded excess can return to a source, so a source reaches whatever the excess does."""
        reached = self.balance > 0
        self.core.spread(reached)
        self.trees.spread(reached.view(np.uint8))
        return reached | (self.role == _SOURCE)

    def edge_flows(self) -> Array:
        """Return the stranded excess to the sources, which leaves a true flow."""
        self.trees.take_back(self.passed, self.balance)
        self._fill(_SINK, self.demand + np.minimum(self.balance, 0), self.flow)
        returning = np.maximum(self.balance, 0) - self.supply
        self.trees.take_back(self._settle(returning), returning)
        self._fill(_SOURCE, -returning, self.flow)
        inner = np.flatnonzero(self.core.arc >= 0)
        self.flow[inner] = self.capacity[inner] - self.core.residual[self.core.arc[inner]]
        return np.maximum(self.flow, 0) if self.graph.directed else self.flow

    def _settle(self, balance: Array) -> Array:
        passed = self.trees.push(balance)
        self.core.settle(balance)
        return passed

    def _fill(self, terminal: int, *amounts: Array) -> Array:
        graph = self.graph
        ends = (graph.tail, graph.head) if terminal == _SOURCE else (graph.head, graph.tail)
        return fill_from_terminal(
            self.role, terminal, *ends, self.capacity, graph.directed, *amounts
        )


class _Core:
    """The residual network on some of the nodes. `arc` is each edge's, or -1."""

    def __init__(self, graph: Graph, capacity: Array, is_inside: Mask) -> None:
        self.nodes = np.flatnonzero(is_inside)
        number = np.full(graph.node_count, -1, np.int32)
        number[self.nodes] = np.arange(len(self.nodes), dtype=np.int32)
        self.start, self.exits, self.residual, self.arc = residual_arcs(
            number, len(self.nodes), graph.tail, graph.head, capacity, graph.directed
        )

    def settle(self, balance: Array) -> None:
        balance[self.nodes] = settled(self.start, self.exits, self.residual, balance[self.nodes])

    def spread(self, reached: Mask) -> None:
        reached[self.nodes] = spread(self.start, self.exits, self.residual, reached[self.nodes])
