"""Trials of random contraction (Karger, 1993; Karger and Stein, 1996)."""

from typing import Any

import cython
import numpy as np
from cython.cimports.graphcut_cli.kernels.sets import number_sets, unite

GOLDEN = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


@cython.final
@cython.cclass
class Contractor:
    """Runs trials on a connected graph. One thread may use it at a time.

    Level 0 is the graph, and level i + 1 is level i contracted to `sizes[i + 1]` nodes, which is
    tried `branches` times. The last level is solved by trying all its cuts.

    If one side of a minimum cut is `known`, a level that has lost that cut is tried only once.
    The chance of finding that cut stays the same, and a trial takes about linear time.
    """

    size: cython.const_int[::1]
    branches: cython.int
    # All levels' edges, one after another; level i has `count[i]` of them from `offset[i]`.
    end: cython.int[:, ::1]
    weight: cython.double[::1]
    offset: cython.longlong[::1]
    count: cython.longlong[::1]
    # Level 0's adjacency, and for each level the map of its nodes to the next.
    start: cython.const_int[::1]
    neighbor: cython.const_int[::1]
    arc_weight: cython.const_double[::1]
    group: cython.int[:, ::1]
    # Samplers of edges: row 0 serves level 0 and is kept, and row 1 is built as needed.
    member: cython.int[:, ::1]
    cumulative: cython.double[:, ::1]
    guide: cython.int[:, ::1]
    matrix: cython.double[::1]
    side: cython.uchar[:, ::1]
    known: cython.uchar[:, ::1]  # each node's side, at the levels that still have the known cut
    state: cython.ulonglong
    stop: cython.const_int[::1]
    best: cython.double
    enough: cython.double
    tie: cython.double
    keeps_all: cython.bint
    is_success: cython.bint  # whether this trial has met a cut as light as the best
    successes: cython.longlong
    steps: cython.longlong
    max_steps: cython.longlong
    found: dict[bytes, float]

    def __init__(
        self, graph: Any, sizes: list[int], branches: int, stop: Any, known: Any = False
    ) -> None:
        self.size, self.branches, self.stop = np.array(sizes, np.int32), branches, stop
        self.start, self.neighbor, self.arc_weight = graph.adjacency
        edges: cython.Py_ssize_t = graph.edge_count
        room = [min(edges, size * size) + 1 for size in sizes]
        self.offset, self.count = np.cumsum([0, *room]), np.full(len(sizes), edges)
        end, weight = np.empty((sum(room), 2), np.int32), np.empty(sum(room))
        end[:edges, 0], end[:edges, 1], weight[:edges] = graph.tail, graph.head, graph.weight
        self.end, self.weight = end, weight
        self.group = np.zeros((len(sizes), sizes[0]), np.int32)
        self.side = np.zeros((len(sizes), sizes[0]), np.uint8)
        sides = np.zeros((len(sizes), sizes[0]), np.uint8)
        sides[0] = known  # with all nodes on one side, no level loses it
        self.known = sides
        self.member, self.guide = np.empty((2, 2, edges), np.int32)
        self.cumulative = np.empty((2, edges))
        self.matrix = np.zeros(max(4 * edges, sizes[len(sizes) - 1] ** 2))
        with cython.nogil:
            self._build_sampler(0, 0, False)

    def run(
        self,
        seed: cython.ulonglong,
        first: cython.longlong,
        trials: cython.longlong,
        enough: cython.double,
        tie: cython.double,
        keeps_all: cython.bint,
        max_steps: cython.longlong,
    ) -> tuple[int, int, int, dict[bytes, float]]:
        """Run trials until a cut is as light as `enough`, the steps run out or `stop` is set.

        Return the trials finished, those that met the lightest cut's value, the steps taken, and
        that cut's side and value. Cuts within the share `tie` are equal; `keeps_all` returns each.
        """
        self.best, self.enough, self.tie, self.found = np.inf, enough, tie, {}
        self.steps, self.max_steps, self.keeps_all, self.successes = 0, max_steps, keeps_all, 0
        done: cython.longlong = 0
        with cython.nogil:
            while done < trials and self.best > enough:
                # Each trial has its own stream, so it does not matter which thread runs it.
                self.state = _mix(_mix(seed) + first + done)
                self.is_success = False
                if not self._descend(0, True):
                    break
                done += 1
                self.successes += self.is_success
        return done, self.successes, self.steps, self.found

    @cython.cfunc
    @cython.nogil
    def _descend(self, level: cython.int, has_known: cython.bint) -> cython.bint:
        """Return False if stopped early."""
        if level == self.size.shape[0] - 1:
            self._fill_matrix(level, level)
            self._try_sides(level, 1, 0, False)
            return True
        for _ in range(self.branches if has_known else 1):
            if self.best <= self.enough:
                break
            if self.steps >= self.max_steps or not self._contract(level):
                return False
            if self.size.shape[0] == 2 and self.size[1] == 2:
                self.side[1, 1] = True
                self._offer(1, self._weight_between_two())
                continue
            self._list_edges(level + 1)
            if not self._descend(level + 1, has_known and self._keeps_known(level)):
                return False
        return True

    @cython.cfunc
    @cython.nogil
    def _keeps_known(self, level: cython.int) -> cython.bint:
        """Pass the known cut to the next level, and return whether no group straddles it."""
        for node in range(self.size[level]):
            self.known[level + 1, self.group[level, node]] = self.known[level, node]
        for node in range(self.size[level]):
            if self.known[level + 1, self.group[level, node]] != self.known[level, node]:
                return False
        return True

    @cython.cfunc
    @cython.nogil
    def _contract(self, level: cython.int) -> cython.bint:
        """Merge along edges drawn in proportion to weight. A draw inside a group is drawn again.

        Return False if stopped early.
        """
        parent = cython.address(self.group[level, 0])
        for node in range(self.size[level]):
            parent[node] = node
        table: cython.int = level > 0
        choices = self._build_sampler(1, level, False) if level else self.count[0]
        left, misses = self.size[level] - self.size[level + 1], 0
        # A draw from a table that outgrows the cache takes many times longer.
        draw_steps: cython.longlong = min(1 + self.count[level] // 30_000, 20)
        while left:
            if self.stop[0]:
                return False
            self.state += GOLDEN
            chance: cython.double = cython.cast(cython.longlong, _mix(self.state) >> 11) / 2.0**53
            pick = self.guide[table, cython.cast(cython.longlong, chance * choices)]
            chance *= self.cumulative[table, choices - 1]
            while self.cumulative[table, pick] <= chance and pick < choices - 1:
                pick += 1
            edge = self.offset[level] + self.member[table, pick]
            merged = unite(parent, self.end[edge, 0], self.end[edge, 1])
            left -= merged
            misses += not merged
            self.steps += draw_steps
            if misses > choices // 2 and left:
                table, choices, misses = 1, self._build_sampler(1, level, True), 0
        number_sets(parent, self.size[level])
        self.steps += self.size[level]
        return True

    @cython.cfunc
    @cython.nogil
    def _build_sampler(
        self, table: cython.int, level: cython.int, between_groups: cython.bint
    ) -> cython.longlong:
        """Tabulate running weights, and where each search starts; return their count."""
        parent = cython.address(self.group[level, 0])
        for node in range(self.size[level] if between_groups else 0):
            parent[node] = parent[parent[node]]  # a parent is lower, so already points to its root
        choices: cython.longlong = 0
        total: cython.double = 0
        for number in range(self.count[level]):
            edge = self.offset[level] + number
            if not between_groups or parent[self.end[edge, 0]] != parent[self.end[edge, 1]]:
                total += self.weight[edge]
                self.member[table, choices], self.cumulative[table, choices] = number, total
                choices += 1
        pick: cython.int = 0
        for slot in range(choices):
            while self.cumulative[table, pick] <= slot * (total / choices) and pick < choices - 1:
                pick += 1
            self.guide[table, slot] = pick
        self.steps += self.count[level]
        return choices

    @cython.cfunc
    @cython.nogil
    def _weight_between_two(self) -> cython.double:
        """Only the smaller group's arcs are read, and that is most often one node."""
        ones: cython.int = 0
        for node in range(self.size[0]):
            ones += self.group[0, node]
        smaller: cython.int = 2 * ones < self.size[0]
        value: cython.double = 0
        for node in range(self.size[0]):
            if self.group[0, node] == smaller:
                self.steps += self.start[node + 1] - self.start[node]
                for arc in range(self.start[node], self.start[node + 1]):
                    value += self.arc_weight[arc] * (self.group[0, self.neighbor[arc]] != smaller)
        return value

    @cython.cfunc
    @cython.nogil
    def _list_edges(self, level: cython.int) -> cython.void:
        """List a level's edges from its parent's, adding up parallel ones once they are many."""
        size: cython.longlong = self.size[level]
        at: cython.longlong = self.offset[level]
        begin = self.offset[level - 1]
        if size * size <= 4 * self.count[level - 1]:
            self._fill_matrix(level, level - 1)
            for one in range(size):
                for other in range(one):
                    self.end[at, 0], self.end[at, 1] = one, other
                    self.weight[at] = self.matrix[one * size + other]
                    at += self.weight[at] > 0
        else:
            for edge in range(begin, begin + self.count[level - 1]):
                first = self.group[level - 1, self.end[edge, 0]]
                second = self.group[level - 1, self.end[edge, 1]]
                self.end[at, 0], self.end[at, 1] = first, second
                self.weight[at] = self.weight[edge]
                at += first != second
        self.count[level] = at - self.offset[level]
        self.steps += self.count[level - 1]

    @cython.cfunc
    @cython.nogil
    def _fill_matrix(self, level: cython.int, source: cython.int) -> cython.void:
        """Add up the lower triangle of a level's weights, from its own edges or its parent's."""
        size: cython.longlong = self.size[level]
        one: cython.int
        other: cython.int
        for cell in range(size * size):
            self.matrix[cell] = 0
        for edge in range(self.offset[source], self.offset[source] + self.count[source]):
            one, other = self.end[edge, 0], self.end[edge, 1]
            if source < level:
                one, other = self.group[source, one], self.group[source, other]
            self.matrix[max(one, other) * size + min(one, other)] += self.weight[edge]

    @cython.cfunc
    @cython.nogil
    def _try_sides(
        self, level: cython.int, node: cython.int, value: cython.double, is_split: cython.bint
    ) -> cython.void:
        """Put the remaining nodes on either side, for as long as the cut can still be the best."""
        size = self.size[level]
        if value > self.best * (1 + self.tie):
            return
        if node == size:
            if is_split:
                self._offer(level, value)
            return
        to_ones: cython.double = 0
        to_zeros: cython.double = 0
        for other in range(node):
            to_ones += self.matrix[node * size + other] * self.side[level, other]
            to_zeros += self.matrix[node * size + other] * (1 - self.side[level, other])
        self.steps += node
        self.side[level, node] = False
        self._try_sides(level, node + 1, value + to_ones, is_split)
        self.side[level, node] = True
        self._try_sides(level, node + 1, value + to_zeros, True)

    @cython.cfunc
    @cython.nogil
    def _offer(self, level: cython.int, value: cython.double) -> cython.void:
        if value > self.best * (1 + self.tie):
            return
        self.is_success = True
        if value >= self.best and not self.keeps_all:
            return
        # Node 0 is in group 0 at every level, so a cut has one spelling.
        for upper in range(level - 1, -1, -1):
            for node in range(self.size[upper]):
                self.side[upper, node] = self.side[upper + 1, self.group[upper, node]]
        self.steps += self.size[0]
        with cython.gil:
            is_lighter = value * (1 + self.tie) < self.best
            if is_lighter:
                self.successes = 0
            if is_lighter or not self.keeps_all:
                self.found.clear()
            side = cython.cast(cython.p_char, cython.address(self.side[0, 0]))
            self.found[side[: self.size[0]]] = value
        self.best = min(self.best, value)


@cython.cfunc
@cython.inline
@cython.nogil
def _mix(bits: cython.ulonglong) -> cython.ulonglong:
    """The output function of SplitMix64 (Steele, Lea and Flood, 2014)."""
    first: cython.ulonglong = 0xBF58476D1CE4E5B9
    second: cython.ulonglong = 0x94D049BB133111EB
    bits = (bits ^ (bits >> 30)) * first
    bits = (bits ^ (bits >> 27)) * second
    return bits ^ (bits >> 31)
