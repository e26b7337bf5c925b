"""Minimum cuts by short flows into a growing set of nodes."""

from typing import Any

import cython
import numpy as np


@cython.cclass
class Absorber:
    """Absorbs nodes one by one, each once it has sent `bound` to those absorbed before it.

    A node that cannot send that much lies behind a lighter cut, which becomes the bound. As in
    Hao and Orlin's method the flow is kept from node to node. With nodes in random order the
    absorbed ones are soon everywhere, so each search is short.
    """

    def __init__(self, start: Any, neighbor: Any, reverse: Any, residual: Any, order: Any) -> None:
        self.start, self.neighbor, self.reverse, self.residual = start, neighbor, reverse, residual
        self.level, self.queue, self.current, self.path = np.zeros((4, len(start)), np.int32)
        self.order, self.absorbed, self.work, self.breadth = order, 1, 0, 0
        self.level[self.order[0]], self.allowance = -1, 0

    def absorb(
        self,
        bound: cython.double,
        floor: cython.double,
        effort: cython.longlong,
        steps: cython.longlong,
    ) -> tuple[bool, int, Any]:
        """Go on for about this many steps.

        It is over when the bound is under `floor`, or at the first node after `effort` steps beyond
        the allowance. Return whether it is over, how many nodes are absorbed, and one side of this
        round's lightest cut under `bound`, if any.
        """
        sides = np.empty(self.level.shape[0], np.int32)
        side: cython.int[::1] = sides
        side_size: cython.int = 0
        is_over: cython.bint = False
        self.pause = self.work + steps
        with cython.nogil:
            while not is_over and self._fill(bound):
                if self.flow < bound:
                    bound, side_size = self.flow, self.reached
                    for position in range(side_size):
                        side[position] = self.queue[position]
                self._end_turn()
                is_spent: cython.bint = self.work - self.allowance >= effort
                is_over = self.absorbed == self.order.shape[0] or bound < floor or is_spent
        return is_over, self.absorbed, sides[:side_size]

    @cython.cfunc
    @cython.nogil
    def _next_node(self) -> cython.int:
        return self.order[self.absorbed]

    @cython.cfunc
    @cython.nogil
    def _end_turn(self) -> cython.void:
        self.level[self._next_node()] = -1
        self.absorbed += 1

    @cython.cfunc
    @cython.nogil
    def _fill(self, bound: cython.double) -> cython.bint:
        """Raise the next node's flow to `bound`. Return False if the round ends first.

        If the flow falls short, the queue holds the nodes behind the lighter cut.
        """
        node = self._next_node()
        if self.work >= self.pause:
            return False
        if self.breadth == 0:
            # Wide paths go first, as countless long and narrow ones may carry next to nothing.
            self.flow, self.breadth, self.share = self._send_in_two_steps(node, bound), 1, 1.0 / 16
        is_blocked: cython.bint = False
        while self.flow < bound and not is_blocked:
            if self.work >= self.pause:
                return False
            self.narrow = self.share * (bound - self.flow)
            if self._search(node, bound - self.flow, self.breadth):
                self.flow = self._send(node, self.flow, bound)
                # Ever wider searches end as Dinic's method, which bounds their number.
                self.breadth = min(2 * self.breadth, self.level.shape[0])
            else:
                is_blocked = self.share == 0
                self.share = self.share / 32 if self.share > 1e-6 else 0
            for position in range(self.reached):
                self.level[self.queue[position]] = 0
        self.breadth = 0
        return True

    @cython.cfunc
    @cython.nogil
    def _send_in_two_steps(self, root: cython.int, bound: cython.double) -> cython.double:
        """In a dense graph these paths carry nearly all, and finding them needs no search."""
        self.narrow, self.level[root], self.current[root] = 0, 1, self.start[root]
        for arc in range(self.start[root], self.start[root + 1]):
            other = self.neighbor[arc]
            if self.level[other] == 0:
                self.level[other], self.current[other] = 2, self.start[other]
        flow = self._send(root, 0, bound)
        for arc in range(self.start[root], self.start[root + 1]):
            self.level[self.neighbor[arc]] = min(self.level[self.neighbor[arc]], 0)
        self.level[root] = 0
        self.work += self.start[root + 1] - self.start[root]
        return flow

    @cython.cfunc
    @cython.nogil
    def _search(
        self, root: cython.int, need: cython.double, breadth: cython.longlong
    ) -> cython.bint:
        """Give levels to nodes until their arcs into absorbed ones could take the `need`."""
        room: cython.double = 0
        size: cython.int = 1
        position: cython.int = 0
        self.queue[0], self.level[root] = root, 1
        while position < size and (room < need or position < breadth):
            node = self.queue[position]
            position += 1
            self.current[node] = self.start[node]
            self.work += self.start[node + 1] - self.start[node]
            for arc in range(self.start[node], self.start[node + 1]):
                other = self.neighbor[arc]
                if self.level[other] < 0:
                    room += self.residual[arc] * (self.residual[arc] > self.narrow)
                elif self.level[other] == 0 and self.residual[arc] > self.narrow:
                    self.level[other] = self.level[node] + 1
                    self.queue[size] = other
                    size += 1
        # The last nodes keep their levels unread: a path may well end one step beyond them.
        for unread in range(position, size):
            self.current[self.queue[unread]] = self.start[self.queue[unread]]
        self.reached = size
        return room > 0

    @cython.cfunc
    @cython.nogil
    def _send(self, root: cython.int, flow: cython.double, bound: cython.double) -> cython.double:
        """Augment along rising levels until blocked or at `bound`; return the flow."""
        depth: cython.int = 0
        node = root
        while True:
            arc, end, wanted = self.current[node], self.start[node + 1], self.level[node] + 1
            while arc < end:
                level = self.level[self.neighbor[arc]]
                if (level < 0 or level == wanted) and self.residual[arc] > self.narrow:
                    break
                arc += 1
            self.work += arc - self.current[node]
            self.current[node] = arc
            if arc == end:
                if depth == 0:
                    return flow
                self.level[node] = 0
                depth -= 1
            else:
                self.path[depth] = arc
                depth += 1
                if self.level[self.neighbor[arc]] < 0:
                    need = amount = bound - flow
                    for step in range(depth):
                        amount = min(amount, self.residual[self.path[step]])
                    for step in range(depth - 1, -1, -1):
                        self.residual[self.path[step]] -= amount
                        self.residual[self.reverse[self.path[step]]] += amount
                        if self.residual[self.path[step]] <= self.narrow:
                            depth = step
                    flow += amount
                    if amount == need or flow >= bound:
                        return bound
            node = self.neighbor[self.path[depth - 1]] if depth else root


@cython.final
@cython.cclass
class CutFinder(Absorber):
    """Finds a lightest cut, taking the nodes by their numbers for as long as that is cheap.

    Where near nodes have near numbers, as after a scan, each one lies beside the absorbed ones,
    and on most graphs its flow is found within `rate` steps for each of its arcs, which it adds to
    the allowance. Steps beyond that are matched by as many on jumps to nodes of the random order,
    which shorten the searches.
    """

    rate: cython.longlong
    jump_work: cython.longlong
    node: cython.int  # whose turn it is
    is_jump: cython.bint
    turn_began: cython.longlong  # at this much work
    lowest: cython.int  # all nodes of lower numbers are absorbed
    jumps: cython.int  # and so are this many of the order

    def __init__(self, network: Any, order: Any, rate: int, allowance: int) -> None:
        start, neighbor, reverse, residual = network
        Absorber.__init__(self, start, neighbor, reverse, residual, order)
        self.level[self.order[0]] = 0  # node 0 is the first instead
        self.level[0] = -1
        self.rate, self.allowance = rate, allowance
        self.jump_work = self.lowest = self.jumps = 0
        self._begin_turn()

    def is_absorbed(self) -> Any:
        return np.asarray(self.level)[: self.order.shape[0]] < 0

    @cython.cfunc
    @cython.nogil
    def _next_node(self) -> cython.int:
        return self.node

    @cython.cfunc
    @cython.nogil
    def _begin_turn(self) -> cython.void:
        while self.level[self.lowest] < 0:
            self.lowest += 1
        while self.level[self.order[self.jumps]] < 0:
            self.jumps += 1
        overspent = self.work - self.jump_work - self.allowance
        self.is_jump, self.turn_began = overspent > self.jump_work, self.work
        self.node = self.order[self.jumps] if self.is_jump else self.lowest

    @cython.cfunc
    @cython.nogil
    def _end_turn(self) -> cython.void:
        Absorber._end_turn(self)
        if self.is_jump:
            self.jump_work += self.work - self.turn_began
        else:
            self.allowance += self.rate * (self.start[self.node + 1] - self.start[self.node])
        if self.absorbed < self.order.shape[0]:
            self._begin_turn()
