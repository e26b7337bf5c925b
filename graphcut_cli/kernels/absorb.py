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


# A node that was taken into the side, and the lengths of the lists just before.
Choice = cython.struct(
    node=cython.int, side=cython.int, arcs=cython.int, tried=cython.int, barred=cython.int
)


@cython.final
@cython.cclass
class CutLister(Absorber):
    """Lists the cuts of weight at most `bound`, which is the minimum or a rounding above it.

    Each cut is listed at the first node that it parts from the absorbed ones. After that node's
    maximum flow, its cuts are the sets around it that no arc with room leaves. A minimum cut's
    side is connected, so they are found by taking each neighbour in with all that it reaches, and
    then barring it instead. Only the side and its surroundings are ever searched.

    Weights must be whole. Node u stands for `member[member_start[u]:member_start[u + 1]]`.
    """

    bound: cython.double
    member_start: cython.const_int[::1]
    member: cython.const_int[::1]
    # Stacks. A node in the side has level 1, and a barred one counts as absorbed.
    side: cython.int[::1]
    side_count: cython.int
    arcs: cython.int[::1]  # those that left the side when their tails joined it
    arc_count: cython.int
    tried: cython.int  # how many of the arcs have had their heads decided
    barred: cython.int[::1]
    barred_count: cython.int
    choices: Choice[::1]
    choice_count: cython.int
    # This round's cuts: their smaller sides end to end, and each one's size and weight.
    listed: cython.int[::1]
    listed_count: cython.int
    sizes: cython.int[::1]
    weights: cython.double[::1]
    cut_count: cython.int

    def __init__(
        self,
        start: Any,
        neighbor: Any,
        reverse: Any,
        residual: Any,
        order: Any,
        bound: float,
        member_start: Any,
        member: Any,
    ) -> None:
        Absorber.__init__(self, start, neighbor, reverse, residual, order)
        self.bound, self.member_start, self.member = bound, member_start, member
        self.side, self.barred = np.empty((2, len(order)), np.int32)
        self.arcs = np.empty(self.neighbor.shape[0], np.int32)
        fields = ["node", "side", "arcs", "tried", "barred"]
        self.choices = np.empty(len(order), [(field, np.int32) for field in fields])
        self.side_count = self.arc_count = self.tried = self.barred_count = self.choice_count = 0

    def list_cuts(self, steps: cython.int) -> tuple[bool, Any, Any, Any]:
        """Go on for about this many steps.

        Return whether all are listed, and this round's nodes, sizes and weights.
        """
        # Each node that is listed is a step, so the round ends before these are full.
        listed = np.empty(steps + self.member.shape[0], np.int32)
        sizes, weights = np.empty(steps, np.int32), np.empty(steps)
        self.listed, self.sizes, self.weights = listed, sizes, weights
        self.listed_count, self.cut_count, self.pause = 0, 0, self.work + steps
        with cython.nogil:
            while self.work < self.pause and self.absorbed < self.order.shape[0]:
                self.work += 1
                if self.tried < self.arc_count:
                    self.tried += 1
                    self._choose(self.neighbor[self.arcs[self.tried - 1]])
                elif self.choice_count:
                    self._bar_last_choice()
                elif self._fill(self.bound):
                    self.narrow = self.bound - self.flow
                    self._choose(self.order[self.absorbed])
        return (
            self.absorbed == self.order.shape[0],
            listed[: self.listed_count],
            sizes[: self.cut_count].copy(),
            weights[: self.cut_count].copy(),
        )

    @cython.cfunc
    @cython.nogil
    def _choose(self, node: cython.int) -> cython.void:
        """Take an undecided node into the side, which makes a new cut, or else bar it."""
        if self.level[node] != 0:
            return
        choice = cython.address(self.choices[self.choice_count])
        choice.node, choice.side, choice.barred = node, self.side_count, self.barred_count
        choice.arcs, choice.tried = self.arc_count, self.tried
        self.choice_count += 1
        if self._take_with_reach(node):
            self._list_side()
        else:
            self._bar_last_choice()

    @cython.cfunc
    @cython.nogil
    def _take_with_reach(self, root: cython.int) -> cython.bint:
        """Add a node and all that it reaches. Return False on reaching an absorbed one."""
        position = self.side_count
        self.side[position], self.level[root] = root, 1
        self.side_count += 1
        while position < self.side_count:
            node = self.side[position]
            position += 1
            for arc in range(self.start[node], self.start[node + 1]):
                self.work += 1
                other = self.neighbor[arc]
                if self.level[other] > 0:
                    continue
                if self.residual[arc] <= self.narrow:
                    self.arcs[self.arc_count] = arc
                    self.arc_count += 1
                elif self.level[other] < 0:
                    return False
                else:
                    self.side[self.side_count], self.level[other] = other, 1
                    self.side_count += 1
        return True

    @cython.cfunc
    @cython.nogil
    def _bar_last_choice(self) -> cython.void:
        self.choice_count -= 1
        choice = self.choices[self.choice_count]
        for position in range(choice.side, self.side_count):
            self.level[self.side[position]] = 0
        for position in range(choice.barred, self.barred_count):
            self.level[self.barred[position]] = 0
        self.side_count, self.arc_count, self.tried = choice.side, choice.arcs, choice.tried
        self.level[choice.node], self.barred[choice.barred] = -1, choice.node
        self.barred_count = choice.barred + 1
        # Nothing undoes the first choice's bar, so that node is absorbed.
        self.absorbed += self.choice_count == 0

    @cython.cfunc
    @cython.nogil
    def _list_side(self) -> cython.void:
        """List the side or the rest: the smaller, or else the one without node 0."""
        weight = self.flow
        for position in range(self.arc_count):
            if self.level[self.neighbor[self.arcs[position]]] <= 0:
                weight += self.residual[self.arcs[position]]
        self.work += self.arc_count
        if weight > self.bound:
            return
        begin = self.listed_count
        for position in range(self.side_count):
            self._list_members(self.side[position])
        surplus = 2 * (self.listed_count - begin) - self.member.shape[0]
        if surplus > 0 or (surplus == 0 and self.level[0] > 0):
            self.listed_count = begin
            for node in range(self.order.shape[0]):
                if self.level[node] <= 0:
                    self._list_members(node)
        self.sizes[self.cut_count], self.weights[self.cut_count] = self.listed_count - begin, weight
        self.cut_count += 1

    @cython.cfunc
    @cython.nogil
    def _list_members(self, node: cython.int) -> cython.void:
        for position in range(self.member_start[node], self.member_start[node + 1]):
            self.listed[self.listed_count] = self.member[position]
            self.listed_count += 1
            self.work += 1
