"""Gomory and Hu's splitting of a graph at minimum cuts, by short flows."""

from typing import Any

import cython
import numpy as np
from cython.cimports.graphcut_cli.kernels.absorb import Absorber
from cython.cimports.libc.math import INFINITY

# A search takes in up to this many times the nodes that it needed to reach its first sink.
SEARCH_FACTOR = cython.declare(cython.longlong, 4)


@cython.final
@cython.cclass
class Splitter(Absorber):  # type: ignore[misc]
    """Cuts each node in turn from the centre of its piece.

    A cut around more than the node splits the piece in two. The node becomes the centre of its
    side, and each side gets a stand-in for the other. So every stand-in, and every node that has
    had its turn, is tied to its centre by its whole degree. No lighter cut parts the two, so a
    flow of no more than that may end there, and stay short.

    A first flow ends at any such node. If one of them is tied by less than that flow, the flow is
    only a bound, and a second one ends at those that are tied by as much.

    `order` starts with one centre for each component. A node stands for `mass` of the `total`
    nodes, and of equal cuts, one that parts these more evenly is preferred.
    """

    node_count: cython.int
    size: cython.int  # with the stand-ins, which come in pairs after the nodes
    degree: cython.const_double[::1]
    total: cython.const_int[::1]
    mass: cython.int[::1]
    centre: cython.int[::1]
    # The absorber's own arrays, to write to.
    first_arc: cython.int[::1]
    head: cython.int[::1]
    opposite: cython.int[::1]
    capacity: cython.double[::1]
    # For each node, its cut's weight, and two nodes whose last centres the cut's tree edge joins.
    weight: cython.double[::1]
    ends: cython.int[:, ::1]
    tie: cython.double[::1]  # to the node's centre; 0 until it is known
    bound: cython.double  # on this turn's cut; 0 during its first flow
    # The nodes that are absorbed for this flow, and the weakest of their ties.
    sinks: cython.int[::1]
    sink_count: cython.int
    weakest: cython.double
    searches: cython.longlong  # for this flow
    # The nodes that this flow may have left.
    used: cython.int[::1]
    is_used: cython.int[::1]
    used_count: cython.int
    # The queue starts with the side, whose nodes have level 1.
    side_count: cython.int
    side_mass: cython.int
    link: cython.int[::1]  # each node's arc to the new stand-in, or 0

    def __init__(
        self, network: Any, order: Any, centre: Any, degree: Any, mass: Any, total: Any
    ) -> None:
        start, self.head, self.opposite, self.capacity = network
        count = self.node_count = self.size = len(order)
        self.first_arc = np.pad(start, (0, 2 * count))
        residual = np.array(self.capacity)
        Absorber.__init__(self, self.first_arc, self.head, self.opposite, residual, order)
        self.degree, self.total = degree, total
        self.mass, self.centre = np.pad(mass, (0, 2 * count)), np.pad(centre, (0, 2 * count))
        self.weight, self.ends = np.zeros(count), np.zeros((count, 2), np.int32)
        self.sinks, self.used, self.is_used, self.link = np.zeros((4, 3 * count), np.int32)
        is_centre = centre == np.arange(count)
        self.tie = np.pad(np.where(is_centre, np.inf, 0), (0, 2 * count))
        self.absorbed = int(np.count_nonzero(is_centre))
        self.sink_count, self.used_count, self.bound, self.weakest = 0, 0, 0, INFINITY

    def split(self, steps: cython.longlong) -> int:
        """Go on for about this many steps; return how many nodes have had their turn."""
        if not self._has_room():
            self._make_room()
        self.pause = self.work + steps
        with cython.nogil:
            while self.absorbed < self.node_count and self._has_room():
                node = self.order[self.absorbed]
                # A hair above the bound, the flow is blocked, which shows the cut.
                if not self._fill(min(self.degree[node], (self.bound or INFINITY) * (1 + 1e-9))):
                    break
                if self.weakest < self.flow and not self.bound:
                    self.bound = self.flow
                    self._undo_flow()
                    continue
                self._take_side(node)
                self._widen_side(self.total[node], self.work + steps)
                self._undo_flow()
                if self.side_count > 1:
                    self._split_off_side(node)
                else:
                    self.weight[node] = self.tie[node] = self.degree[node]
                    self.ends[node, 0] = self.ends[node, 1] = node
                for position in range(self.side_count):
                    self.level[self.queue[position]] = 0
                self.absorbed, self.bound = self.absorbed + 1, 0
        return int(self.absorbed)

    def tree_edges(self) -> tuple[Any, Any, Any]:
        """Tails, heads and weights: an edge for each node that did not start as a centre."""
        weight, centre = np.asarray(self.weight), np.asarray(self.centre)
        one, other = np.asarray(self.ends)[weight > 0].T
        return np.where(one == other, one, centre[one]), centre[other], weight[weight > 0]

    @cython.cfunc
    @cython.nogil
    def _has_room(self) -> cython.bint:
        """For the arcs of one more pair of stand-ins."""
        return self.head.shape[0] - self.first_arc[self.size] >= 2 * self.size

    def _make_room(self) -> None:
        added = self.head.shape[0] // 2 + 4 * self.size
        if self.head.shape[0] + added >= 2**31:
            raise MemoryError
        self.neighbor = self.head = np.pad(self.head, (0, added))
        self.reverse = self.opposite = np.pad(self.opposite, (0, added))
        self.capacity = np.pad(self.capacity, (0, added))
        self.residual = np.pad(self.residual, (0, added))  # type: ignore[has-type]

    @cython.cfunc
    @cython.nogil
    def _send_in_two_steps(self, root: cython.int, bound: cython.double) -> cython.double:
        """No node is absorbed before a search meets it."""
        self.searches = 0
        return 0

    @cython.cfunc
    @cython.nogil
    def _search(
        self, root: cython.int, need: cython.double, breadth: cython.longlong
    ) -> cython.bint:
        """Give levels to nodes, and absorb those that the flow may end at.

        The `need` of a first flow can be far above the cut, so it is no reason to search on.
        """
        room: cython.double = 0
        size: cython.int = 1
        position: cython.int = 0
        most: cython.longlong = self.size
        self.queue[0], self.level[root] = root, 1
        self.searches += 1
        while position < size and position < most and (room < need or position < self.searches):
            node = self.queue[position]
            position += 1
            self.current[node] = self.start[node]
            self.work += self.start[node + 1] - self.start[node]
            if not self.is_used[node]:
                self.is_used[node], self.used[self.used_count] = True, node
                self.used_count += 1
            for arc in range(self.start[node], self.start[node + 1]):
                other = self.head[arc]
                if self.level[other] > 0 or self.residual[arc] <= self.narrow:
                    continue
                if self.level[other] == 0 and self.tie[other] > 0 and self.tie[other] >= self.bound:
                    self.weakest = min(self.weakest, self.tie[other])
                    self._absorb(other)
                if self.level[other] < 0:
                    room += self.residual[arc]
                    most = min(most, SEARCH_FACTOR * (position + self.searches))
                else:
                    self.queue[size], self.level[other] = other, self.level[node] + 1
                    size += 1
        for unexpanded in range(position, size):
            self.level[self.queue[unexpanded]] = 0
        self.reached = position
        return room > 0

    @cython.cfunc
    @cython.nogil
    def _absorb(self, node: cython.int) -> cython.void:
        self.level[node], self.sinks[self.sink_count] = -1, node
        self.sink_count += 1

    @cython.cfunc
    @cython.nogil
    def _undo_flow(self) -> cython.void:
        for position in range(self.used_count):
            node = self.used[position]
            self.is_used[node] = False
            for arc in range(self.start[node], self.start[node + 1]):
                self.residual[arc] = self.residual[self.opposite[arc]] = self.capacity[arc]
        for position in range(self.sink_count):
            self.level[self.sinks[position]] = 0
        self.used_count, self.sink_count, self.weakest = 0, 0, INFINITY

    @cython.cfunc
    @cython.nogil
    def _take_side(self, root: cython.int) -> cython.void:
        """Start from the smallest side of a minimum cut."""
        self.queue[0], self.side_mass = root, 0
        self.side_count = self.reached if self.flow < self.degree[root] else 1
        for position in range(self.side_count):
            self.level[self.queue[position]] = 1
            self.side_mass += self.mass[self.queue[position]]

    @cython.cfunc
    @cython.nogil
    def _widen_side(self, total: cython.int, effort: cython.longlong) -> cython.void:
        """Take in neighbours for as long as the cut stays as light, and gets no less even."""
        position: cython.int = 0
        while position < self.side_count and 2 * self.side_mass < total:
            node = self.queue[position]
            position += 1
            for arc in range(self.start[node], self.start[node + 1]):
                other = self.head[arc]
                if self.level[other] == 0 and not self._stays(other) and self.work < effort:
                    self._take_with_reach(other, total - self.side_mass)

    @cython.cfunc
    @cython.nogil
    def _stays(self, node: cython.int) -> cython.bint:
        """Whether a node is to stay with the centre."""
        return self.level[node] < 0 or self.tie[node] >= self.degree[self.queue[0]]

    @cython.cfunc
    @cython.nogil
    def _take_with_reach(self, root: cython.int, most: cython.int) -> cython.void:
        """Add a node and all that it reaches, unless that is too much mass, or one that stays."""
        position, end, mass = self.side_count, self.side_count + 1, self.side_mass
        culprit: cython.int = -1
        self.queue[position], self.level[root], self.path[root] = root, 1, -1
        while position < end and culprit < 0:
            node = self.queue[position]
            position += 1
            mass += self.mass[node]
            if mass > most:
                culprit = root
            self.work += self.start[node + 1] - self.start[node]
            for arc in range(self.start[node], self.start[node + 1]):
                other = self.head[arc]
                if self.residual[arc] > 0 and self.level[other] <= 0:
                    if self._stays(other):
                        culprit = node
                        break
                    self.queue[end], self.level[other], self.path[other] = other, 1, node
                    end += 1
        if culprit < 0:
            self.side_count, self.side_mass = end, mass
        for position in range(self.side_count, end):
            self.level[self.queue[position]] = 0
        # Later searches end where they meet this one's way out.
        while culprit >= 0:
            self._absorb(culprit)
            culprit = self.path[culprit]

    @cython.cfunc
    @cython.nogil
    def _split_off_side(self, root: cython.int) -> cython.void:
        for_side, for_rest = self.size, self.size + 1
        self.centre[for_side], self.centre[for_rest] = self.centre[root], root
        self.mass[for_side], self.mass[for_rest] = self.side_mass, self.total[root] - self.side_mass
        self.ends[root, 0], self.ends[root, 1] = for_side, for_rest
        self._add_stand_in(True)
        self.weight[root] = self._add_stand_in(False)
        for position in range(self.side_count):
            self.centre[self.queue[position]] = root
        self.tie[for_side] = self.tie[for_rest] = self.weight[root]
        self.tie[root] = INFINITY

    @cython.cfunc
    @cython.nogil
    def _add_stand_in(self, is_for_side: cython.bint) -> cython.double:
        """Lead the arcs into the side, or those out of it, to a new node; return their weight."""
        stand_in, end = self.size, self.start[self.size]
        weight: cython.double = 0
        for position in range(self.side_count):
            node = self.queue[position]
            for leaving in range(self.start[node], self.start[node + 1]):
                if self.level[self.head[leaving]] > 0:
                    continue
                arc = self.opposite[leaving] if is_for_side else leaving
                tail = self.head[leaving] if is_for_side else node
                amount = self.capacity[arc]
                if self.link[tail]:
                    # A node needs one arc to the stand-in. Any other becomes an empty loop.
                    self.head[arc], self.opposite[arc] = tail, arc
                    self.capacity[arc] = self.residual[arc] = 0
                else:
                    self.head[arc], self.opposite[arc] = stand_in, end
                    self.head[end], self.opposite[end], self.link[tail] = tail, arc, end
                    end += 1
                self.capacity[self.link[tail]] += amount
                weight += amount
        for arc in range(self.start[stand_in], end):
            back, self.link[self.head[arc]] = self.opposite[arc], 0
            self.residual[arc] = self.residual[back] = self.capacity[back] = self.capacity[arc]
        self.size += 1
        self.first_arc[self.size] = end
        return weight
