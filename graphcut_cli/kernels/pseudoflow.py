"""Maximum flow by pseudoflow (Hochbaum, 2008; Chandran and Hochbaum, 2009)."""

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.graphcut_cli.kernels.cache import prefetch

FEW = 0.001  # of the nodes
LOW_PUSHES = cython.declare(cython.longlong, 8)  # for each node
MOST_PARDONED = cython.declare(cython.longlong, 12)  # raises, for each node

Exit = cython.struct(neighbor=cython.int, arc=cython.int)
Node = cython.struct(
    excess=cython.longlong,
    parent=cython.int,
    parent_arc=cython.int,
    first_child=cython.int,
    next=cython.int,  # the next sibling; for a root, the next in its bucket
    previous=cython.int,
    current=cython.int,  # the exit at which the search for an arc down goes on
)


def settled(start: Any, exits: Any, residual: Any, balance: Any) -> Any:
    """Send all the flow that can go from excesses to deficits. Return the balance that is left."""
    solver = Pseudoflow(start, exits, residual, balance)
    while solver.advance():
        PyErr_CheckSignals()
    return solver.balance()


@cython.final
@cython.cclass
class Pseudoflow:
    """Moves excess to deficits over residual arcs, until what is left can reach none.

    Nodes form a forest in which only roots hold an excess or a deficit. A tree with an excess
    hangs itself under a node one label lower and pushes; an arc that fills splits the tree.

    The highest label goes first, which gathers excess on the way. Single units, as in a matching,
    mostly have a deficit nearby, so there the lowest goes first, until the ways prove long.
    """

    start: cython.const_int[::1]
    exits: Exit[::1]
    residual: cython.longlong[::1]
    node: Node[::1]
    label: cython.int[::1]
    label_count: cython.int[::1]
    first_root: cython.int[::1]
    last_root: cython.int[::1]
    queue: cython.int[::1]
    highest: cython.int
    lowest: cython.int
    size: cython.int
    raises: cython.longlong  # since the labels were last distances
    pardoned: cython.longlong  # those before the last step to label 0, which shows progress
    low_pushes: cython.longlong  # how many more may be made with the lowest label first

    def __init__(self, start: Any, exits: Any, residual: Any, balance: Any) -> None:
        self.start, self.residual = start, residual
        self.exits = exits.ravel().view([("neighbor", np.int32), ("arc", np.int32)])
        self.size = len(balance)
        links = ["parent", "parent_arc", "first_child", "next", "previous", "current"]
        layout = [("excess", np.longlong), *((link, np.int32) for link in links)]
        nodes = np.full(4 * (self.size + 1), -1, np.int64).view(layout)
        nodes["excess"][: self.size] = balance
        nodes["current"] = start
        self.node = nodes
        self.label, self.queue = np.empty((2, self.size), np.int32)
        self.label_count, self.last_root = np.zeros((2, self.size + 3), np.int32)
        self.first_root = np.full(self.size + 3, -1, np.int32)
        self.highest = self.lowest = self.raises = self.pardoned = 0
        excess = balance[balance > 0]
        self.low_pushes = LOW_PUSHES * self.size if excess.sum() < 2 * len(excess) else 0
        for node in range(self.size):
            self.label[node] = self.node[node].excess > 0
            self.label_count[self.label[node]] += 1
            if self.node[node].excess > 0:
                self._queue_root(node)
        if 0 < len(excess) < FEW * self.size:  # which would otherwise spread blindly, in long trees
            self._label_by_distance()

    def balance(self) -> Any:
        return np.asarray(self.node)["excess"][: self.size]

    def advance(self) -> bool:
        """Work for a moment; return whether there is more to do."""
        with cython.nogil:
            for _ in range(1_000_000):
                # Stranded excess would otherwise climb label by label until a gap opens.
                # While flow arrives, new labels would only spread the nodes and close the gaps.
                if self.raises - self.pardoned > self.size:
                    self._label_by_distance()
                while self.highest >= 0 and self.first_root[self.highest] < 0:
                    self.highest -= 1
                if self.highest < 0:
                    break
                label = self.highest
                if self.low_pushes > 0:
                    while self.first_root[self.lowest] < 0:
                        self.lowest += 1
                    label = self.lowest
                root = self.first_root[label]
                self.first_root[label] = following = self.node[root].next
                if following >= 0:
                    self._prefetch_around(following)
                if label > 0 and self.label_count[label - 1] == 0:
                    self._retire(root)
                else:
                    self._process(root)
        return self.highest >= 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _prefetch_around(self, node: cython.int) -> cython.void:
        first = self.node[node].current
        for way in range(first, min(first + 6, self.start[node + 1])):
            prefetch(cython.address(self.residual[self.exits[way].arc]))
            prefetch(cython.address(self.node[self.exits[way].neighbor]))

    @cython.cfunc
    @cython.nogil
    def _label_by_distance(self) -> cython.void:
        """Raise each node to its distance from a deficit, but no parent above its child."""
        found: cython.int = 0
        position: cython.int = 0
        retired = self.size + 2
        self.highest = self.raises = self.pardoned = 0
        for node in range(self.size):
            self.label[node] = 0 if self.node[node].excess < 0 else retired
            self.queue[found] = node
            found += self.label[node] == 0
            self.label_count[node], self.first_root[node] = 0, -1
        while position < found:
            node = self.queue[position]
            position += 1
            self.node[node].current = self.start[node]
            self.label_count[self.label[node]] += 1
            if self.node[node].excess > 0:
                self._queue_root(node)
            for way in range(self.start[node], self.start[node + 1]):
                other: cython.int = self.exits[way].neighbor
                if self.label[other] == retired and self.residual[self.exits[way].arc ^ 1] > 0:
                    while other >= 0 and self.label[other] == retired:
                        self.label[other], self.queue[found] = self.label[node] + 1, other
                        found += 1
                        other = self.node[other].parent

    @cython.cfunc
    @cython.nogil
    def _queue_root(self, root: cython.int) -> cython.void:
        label = self.label[root]
        self.node[root].next = -1
        prefetch(cython.address(self.exits[self.node[root].current]))
        if self.first_root[label] < 0:
            self.first_root[label] = root
        else:
            self.node[self.last_root[label]].next = root
        self.last_root[label] = root
        self.highest = max(self.highest, label)
        self.lowest = min(self.lowest, label)

    @cython.cfunc
    @cython.nogil
    def _process(self, root: cython.int) -> cython.void:
        """Search the root's part of its tree for an arc down, raising the nodes that have none."""
        label = self.label[root]
        node = root
        while node >= 0:
            for way in range(self.node[node].current, self.start[node + 1]):
                other, arc = self.exits[way].neighbor, self.exits[way].arc
                if self.label[other] == label - 1 and self.residual[arc] > 0:
                    self.node[node].current = way
                    if label == 1 and self.low_pushes <= 0:
                        self.pardoned = min(self.raises, MOST_PARDONED * self.size)
                    self._hang(node, other, arc)
                    self._push(root)
                    return
            self.node[node].current = self.start[node + 1]
            child = self.node[node].first_child
            while node >= 0:
                while child >= 0 and self.label[child] != label:
                    child = self.node[child].next
                if child >= 0:
                    node = child
                    break
                self.label[node], self.node[node].current = label + 1, self.start[node]
                self.raises += 1
                self.label_count[label] -= 1
                self.label_count[label + 1] += 1
                node, child = self.node[node].parent, self.node[node].next
        self._queue_root(root)

    @cython.cfunc
    @cython.nogil
    def _retire(self, root: cython.int) -> cython.void:
        """Take out of play a tree that a gap in the labels cuts off from every deficit."""
        node = root
        while node >= 0:
            child = self.node[node].first_child
            if child >= 0:
                self.node[node].first_child = self.node[child].next
                node = child
            else:
                self.label_count[self.label[node]] -= 1
                self.label[node] = self.size + 2
                node = self.node[node].parent

    @cython.cfunc
    @cython.nogil
    def _hang(self, node: cython.int, parent: cython.int, arc: cython.int) -> cython.void:
        """Make `node` the root of its tree, and a child of `parent`, to which `arc` leads."""
        while node >= 0:
            old_parent, old_arc = self.node[node].parent, self.node[node].parent_arc
            if old_parent >= 0:
                self._detach(node)
            sibling = self.node[parent].first_child
            self.node[node].parent, self.node[node].parent_arc = parent, arc
            self.node[node].next, self.node[node].previous = sibling, -1
            self.node[parent].first_child = node
            self._at(sibling).previous = node
            parent, node, arc = node, old_parent, old_arc ^ 1

    @cython.cfunc
    @cython.nogil
    def _detach(self, node: cython.int) -> cython.void:
        before, after = self.node[node].previous, self.node[node].next
        self._at(before).next = after
        self._at(after).previous = before
        self._at(self.node[node].parent | ~(before >> 31)).first_child = after
        self.node[node].parent = -1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _at(self, node: cython.uint) -> cython.pointer[Node]:
        """Node -1 is a spare one. Writing to it is quicker than a branch that is hard to guess."""
        return cython.address(self.node[min(node, cython.cast(cython.uint, self.size))])

    @cython.cfunc
    @cython.nogil
    def _push(self, node: cython.int) -> cython.void:
        """Send a former root's excess up to its new root, splitting where an arc is too narrow."""
        amount = self.node[node].excess
        self.node[node].excess = 0
        while amount > 0 and self.node[node].parent >= 0:
            parent, arc = self.node[node].parent, self.node[node].parent_arc
            if self.residual[arc] < amount:
                self.node[node].excess = amount - self.residual[arc]
                amount = self.residual[arc]
                self._detach(node)
                self._queue_root(node)
            self.residual[arc] -= amount
            self.low_pushes -= 1
            self.residual[arc ^ 1] += amount
            node = parent
        self.node[node].excess += amount
        if 0 < self.node[node].excess <= amount:
            self._queue_root(node)
