"""The exact global minimum cut."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.deadline import NEVER, ROUND_STEPS, Deadline
from graphcut_cli.core.graph import Adjacency, Graph, renumber_kept
from graphcut_cli.core.partition import Partition, two_sides
from graphcut_cli.feedback import InputError, note
from graphcut_cli.kernels.absorb import CutFinder
from graphcut_cli.kernels.arcs import linked_components
from graphcut_cli.kernels.moves import move_nodes
from graphcut_cli.kernels.residual import pair_arcs
from graphcut_cli.kernels.scan import renumber_in_order, scan_by_adjacency


@dataclass(frozen=True)
class Settings:
    heavy_share: float = 0.5  # with this share of edges as heavy as the best cut, they merge first
    sampled_arcs: int = 1000  # tell that share
    stalled_share: float = 0.8  # a scan that leaves more of the arcs hands over to flows
    local_steps: int = 64  # flows keep to the scan's order while a node takes this many per arc,
    first_local_steps: int = 2  # with this many more per arc of the graph to start with
    first_effort: int = 4  # they hand back after this many steps per arc beyond those,
    effort_growth: int = 16  # and then get this many times more
    rescan_share: float = 0.9  # they also hand back when the best cut falls to this share
    buckets_per_arc: int = 16  # the scan's resolution, per arc of an average node


SETTINGS = Settings()


def minimum_cut(graph: Graph) -> Partition:
    """Find a lightest cut, by contracting nodes that no lighter cut than the best can part.

    Maximum adjacency scans (Nagamochi, Ono and Ibaraki, 1994) contract most graphs in a few
    linear rounds. They stall on lattices, rings and expanders, where short flows take over.
    """
    require_two_nodes(graph)
    search = Search(graph.adjacency, graph.is_whole)
    search.finish()
    return search.partition(graph)


def lightest_side(adjacency: Adjacency, whole: bool) -> Mask:
    """One side of a minimum cut."""
    search = Search(adjacency, whole)
    search.finish()
    return search.side


def require_two_nodes(graph: Graph) -> None:
    if graph.node_count < 2:
        raise InputError("the graph has only one node, and a cut needs two.")


def cut_between_components(graph: Graph) -> Partition | None:
    """Part the largest component from the rest, if there is a rest."""
    count, component = graph.components()
    if count == 1:
        return None
    note(
        f"the graph has {count:,} components, so the cut is 0. --largest-component cuts the "
        "largest."
    )
    return two_sides(graph, component == np.bincount(component).argmax())


class Search:
    """The contracted graph, and the best cut so far, which stays valid if the search is stopped.

    `whole` says that sums of the weights are exact.
    """

    def __init__(self, adjacency: Adjacency, whole: bool, deadline: Deadline = NEVER) -> None:
        self.adjacency, self.whole, self.deadline = adjacency, whole, deadline
        self.value = np.inf
        self._merges: list[Ints] = []
        self._best = np.zeros(0, np.int32), 0, 0
        self._try_lightest_node()

    @property
    def side(self) -> Mask:
        """The best cut, on the original nodes."""
        nodes, node_count, depth = self._best
        side = np.zeros(node_count, bool)
        side[nodes] = True
        for group in reversed(self._merges[:depth]):
            side = side[group]
        return side

    def partition(self, graph: Graph) -> Partition:
        return (self.value == 0 and cut_between_components(graph)) or two_sides(graph, self.side)

    def finish(self) -> None:
        effort = SETTINGS.first_effort
        if self.is_open():
            self.try_weak_seams()
        if self.is_open():
            self.merge_heavy_edges()
        while self.is_open():
            arcs, value = len(self.adjacency.neighbor), self.value
            self.merge_by_scan()
            shrank = len(self.adjacency.neighbor) <= SETTINGS.stalled_share * arcs
            if self.is_open() and not shrank and not self._fell_from(value):
                self.merge_by_flows(effort * arcs)
                effort *= SETTINGS.effort_growth

    def is_open(self) -> bool:
        return self.adjacency.node_count > 2 and self.value > 0

    def try_weak_seams(self) -> None:
        """A light cut with many edges has only light ones, so the heavier edges fall apart at it.

        This only finds a good cut early, with which the first scan merges far more.
        """
        self.deadline.check()
        size, arcs = self.adjacency.node_count, self.adjacency.weight
        light = self.value * size / len(arcs)
        if arcs.min() < light:
            count, piece = linked_components(*self.adjacency, np.full(size, light))
            if 1 < count < size / 2:
                lightest = self.adjacency.contract(piece, count).degrees().argmin()
                self._try(np.flatnonzero(piece == lightest).astype(np.int32))

    def merge_heavy_edges(self) -> None:
        """No lighter cut holds an edge as heavy as the best. A scan merges those more slowly."""
        self.deadline.check()
        weight = self.adjacency.weight
        sample = weight[:: len(weight) // SETTINGS.sampled_arcs + 1]
        if np.count_nonzero(sample >= self.value) >= SETTINGS.heavy_share * len(sample):
            lighter = np.full(self.adjacency.node_count, np.nextafter(self.value, 0))
            count, group = linked_components(*self.adjacency, lighter)
            self._merge(group, count)

    def merge_by_scan(self) -> None:
        self.deadline.check()
        adjacency, value = self.adjacency, self.value
        scale = scan_scale(adjacency, value, self.whole)
        rounding = 0 if self.whole else np.finfo(float).eps
        first = int(self.degrees.argmax())
        group, count, order, lightest, sparsest = scan_by_adjacency(
            *adjacency, first, value, scale, rounding
        )
        self._try(order[:lightest])
        if count > SETTINGS.stalled_share * len(group):
            if 1 < sparsest < len(group) - 1:
                self._try_mended(order[:sparsest])
            if not self._fell_from(value):
                # Flows come next, and they take the nodes by their numbers.
                renumber_in_order(group, count, order)
        self._merge(group, count)

    def merge_by_flows(self, effort: int) -> None:
        self.deadline.check()
        network, order = residual_network(self.adjacency), hubs_first_at_random(self.adjacency)
        allowance = SETTINGS.first_local_steps * len(self.adjacency.neighbor)
        finder = CutFinder(network, order, SETTINGS.local_steps, allowance)
        floor, is_over = SETTINGS.rescan_share * self.value, False
        while not is_over:
            self.deadline.check()
            is_over, _, side = finder.absorb(self.value, floor, effort, ROUND_STEPS)
            self._try(side)
        group = renumber_kept(~finder.is_absorbed()) + 1
        self._merge(group, int(group.max()) + 1)

    def _merge(self, group: Ints, count: int) -> None:
        self.deadline.check()
        self._merges.append(group)
        if count == 1:
            self.adjacency = Adjacency(np.zeros(2, np.int32), group[:0], np.zeros(0))
        else:
            self.adjacency = self.adjacency.contract(group, count)
            self._try_lightest_node()

    def _fell_from(self, value: float) -> bool:
        """Whether the best cut is so much lighter that another scan is worth its time."""
        return self.value <= SETTINGS.rescan_share * value

    def _try_mended(self, nodes: Ints) -> None:
        """A scan that strayed across a light cut leaves a few nodes on its wrong side."""
        self.deadline.check()
        side = np.zeros(self.adjacency.node_count, np.int32)
        side[nodes] = 1
        move_nodes(*self.adjacency, np.ones(len(side)), side, count=2, passes=3)
        self._try(np.flatnonzero(side).astype(np.int32))

    def _try_lightest_node(self) -> None:
        self.degrees = self.adjacency.degrees()
        self._try(np.array([self.degrees.argmin()], np.int32))

    def _try(self, nodes: Ints) -> None:
        # Summed afresh, as the kernels' running totals can cancel.
        if len(nodes) and (value := self.adjacency.weight_leaving(nodes)) < self.value:
            self.value, self._best = value, (nodes, self.adjacency.node_count, len(self._merges))


def scan_scale(adjacency: Adjacency, bound: float, whole: bool) -> float:
    """The factor from weights to a scan's buckets."""
    buckets = SETTINGS.buckets_per_arc * (len(adjacency.neighbor) // adjacency.node_count + 4)
    return 1 if whole and bound <= buckets else buckets / max(bound, 1e-300)


def residual_network(adjacency: Adjacency) -> tuple[Ints, Ints, Ints, Floats]:
    """Return `start`, `neighbor`, `reverse` and `residual`, with no flow yet."""
    tails = adjacency.tails()
    once = np.flatnonzero(tails < adjacency.neighbor)
    start, neighbor, reverse, arc = pair_arcs(
        adjacency.node_count, tails[once], adjacency.neighbor[once]
    )
    residual: Floats = np.empty(len(neighbor))
    residual[arc] = residual[reverse[arc]] = adjacency.weight[once]
    return start, neighbor, reverse, residual


def hubs_first_at_random(adjacency: Adjacency) -> Ints:
    """A hub that is not yet absorbed makes every search through it slow."""
    chance = np.random.default_rng(0).random(adjacency.node_count)
    return np.argsort(chance / np.diff(adjacency.start)).astype(np.int32)
