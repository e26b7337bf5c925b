"""Every global minimum cut, exactly."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Ints
from graphcut_cli.core.deadline import NEVER, ROUND_STEPS, Deadline
from graphcut_cli.core.graph import Adjacency, Graph
from graphcut_cli.core.mincut import hubs_first_at_random, residual_network, scan_scale
from graphcut_cli.core.partition import Partition, part_sizes
from graphcut_cli.core.scaling import scaled_to_whole
from graphcut_cli.core.sides import Sides, require_listable
from graphcut_cli.kernels import edges
from graphcut_cli.kernels.arcs import linked_components
from graphcut_cli.kernels.listing import CutLister
from graphcut_cli.kernels.scan import scan_by_adjacency

TIE = 1e-12  # where weights cannot be added exactly, cuts this close are equal


@dataclass(frozen=True)
class Settings:
    stalled_share: float = 0.8  # scans end when one leaves more of the arcs
    margin: float = 1e-9  # what is this share above the minimum is above it despite any rounding
    cut_bits: int = 51  # an arc can have room for four times the cut, and a double holds 53


SETTINGS = Settings()


@dataclass(frozen=True)
class _Problem:
    """A contracted graph of whole weights, with the same minimum cuts."""

    adjacency: Adjacency
    group: Ints  # its node for each original one; node 0 is in group 0
    value: float  # of a minimum cut
    tie: float = 0
    way_out: str = "Drop --all."


def all_minimum_cuts(graph: Graph, known: Partition, deadline: Deadline = NEVER) -> Sides:
    """List the minimum cuts, given one of them.

    Scans merge nodes that no minimum cut parts, and short flows list the cuts of what is left.
    On ordinary graphs the time is near linear in the graph and the list.
    """
    deadline.check()
    problem = _contracted(graph, known, deadline) if known.value else _of_components(graph)
    deadline.check()
    lister = CutLister(
        *residual_network(problem.adjacency),
        order=hubs_first_at_random(problem.adjacency),
        bound=problem.value + int(problem.value * problem.tie),
        member_start=np.append(0, part_sizes(problem.group).cumsum()).astype(np.int32),
        member=np.argsort(problem.group, kind="stable").astype(np.int32),
    )
    # A bytearray grows in place, where joining the rounds would be one long step.
    listed, rounds, is_over = bytearray(), [], False
    while not is_over:
        deadline.check()
        is_over, nodes, sizes, weights = lister.list_cuts(ROUND_STEPS)
        listed += nodes.data
        rounds.append((sizes, weights))
        require_listable(len(listed) // nodes.itemsize, problem.way_out)
    nodes = np.frombuffer(listed, np.int32)
    sizes, weights = map(np.concatenate, zip(*rounds, strict=True))
    # The known cut was chosen by rounded sums, so it can be a hair above the lightest.
    kept = weights <= weights.min() * (1 + problem.tie)
    return Sides.in_order(nodes, (sizes.cumsum() - sizes)[kept], sizes[kept], deadline)


def _of_components(graph: Graph) -> _Problem:
    """Any choice of components is a side, as if each pair had an edge of weight 0."""
    count, component = linked_components(*graph.adjacency, np.zeros(graph.node_count))
    way_out = f"The graph has {count:,} components. Add --largest-component."
    if count > graph.components()[0]:
        way_out = f"Edges of weight 0 part the graph into {count:,} components. Remove them."
    # On average, the smaller side holds at least a third of them.
    require_listable(2 ** (min(count, 64) - 1) * (count // 3), way_out)
    tail, head = np.array(np.triu_indices(count, 1), np.int32)
    complete = Adjacency(*edges.adjacency(count, tail, head, np.zeros(len(tail))))
    return _Problem(complete, component, value=0, way_out=way_out)


def _contracted(graph: Graph, known: Partition, deadline: Deadline) -> _Problem:
    above = known.value * (1 + SETTINGS.margin)
    adjacency, group = _merge_inseparable(graph, above, deadline)
    if graph.is_whole:
        return _Problem(adjacency, group, known.value)

    # The scans' sums were rounded, so the edges that are left are scaled and added afresh.
    left = graph.with_edges(graph.crossing(group))
    is_light = left.weight <= above
    light, scale, is_exact = scaled_to_whole(left.weight[is_light], above, SETTINGS.cut_bits)
    heavy = np.ceil(2 * above * scale)  # any weight that is in no minimum cut will do
    weight = np.full(left.edge_count, heavy)
    weight[is_light] = light
    scaled = Graph(left.tail, left.head, weight, graph.self_weight)
    deadline.check()
    adjacency = scaled.adjacency.contract(group, adjacency.node_count)
    adjacency = adjacency._replace(weight=np.minimum(adjacency.weight, heavy))
    return _Problem(adjacency, group, scaled.cut_weight(known.labels), 0 if is_exact else TIE)


def _merge_inseparable(graph: Graph, bound: float, deadline: Deadline) -> tuple[Adjacency, Ints]:
    """Merge nodes that no cut lighter than `bound` parts; return the graph and the groups."""
    adjacency, group = graph.adjacency, np.arange(graph.node_count, dtype=np.int32)
    while True:
        arcs, scale = len(adjacency.neighbor), scan_scale(adjacency, bound, graph.is_whole)
        # Infinite rounding keeps the scan from lowering the bound to the minimum.
        merged, count, *_ = scan_by_adjacency(*adjacency, 0, bound, scale, rounding=np.inf)
        deadline.check()
        adjacency, group = adjacency.contract(merged, count), merged[group]
        if len(adjacency.neighbor) > SETTINGS.stalled_share * arcs:
            return adjacency, group
        deadline.check()
