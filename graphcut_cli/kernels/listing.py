"""Listing every minimum cut, with the flows of `absorb`."""

from typing import Any

import cython
import numpy as np
from cython.cimports.graphcut_cli.kernels.absorb import Absorber

# A node that was taken into the side, and the lengths of the lists just before.
Choice = cython.struct(
    node=cython.int, side=cython.int, arcs=cython.int, tried=cython.int, barred=cython.int
)


@cython.final
@cython.cclass
class CutLister(Absorber):  # type: ignore[misc]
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
