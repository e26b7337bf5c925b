"""The parts of a flow network that need no search: edges at terminals, and hanging trees.

A node's role is 0, or the terminal that it belongs to. An edge's flow is from tail to head.
"""

from typing import Any

import cython
import numpy as np

# Over a node's edges, their count and the XOR of their numbers and far ends. With one edge left,
# these name it, so trees are peeled without lists of neighbours.
Links = cython.struct(degree=cython.int, edge=cython.int, parent=cython.int)


def fill_from_terminal(
    role: cython.const_uchar[::1],
    terminal: cython.uchar,
    near: cython.const_int[::1],
    far: cython.const_int[::1],
    capacity: cython.const_longlong[::1],
    directed: cython.bint,
    wanted: cython.longlong[::1] = None,
    flow: cython.longlong[::1] = None,
) -> Any:
    """Sum, for each other node, the edges that have this terminal at their `near` end.

    With `wanted`, fill each node's edges in turn up to that amount, and record it in `flow`.
    """
    totals = np.zeros(role.shape[0], np.int64)
    total: cython.longlong[::1] = totals
    amount: cython.longlong
    with cython.nogil:
        for edge in range(near.shape[0]):
            is_forward: cython.bint = role[near[edge]] == terminal
            if is_forward == (role[far[edge]] == terminal) or (directed and not is_forward):
                continue
            node, amount = far[edge] if is_forward else near[edge], capacity[edge]
            if wanted is not None:
                amount = min(amount, wanted[node] - total[node])
                flow[edge] = amount if is_forward else -amount
            total[node] += amount
    return totals


@cython.final
@cython.cclass
class HangingTrees:
    """What goes when the terminals do, and then leaf after leaf. The rest is the core."""

    tail: cython.const_int[::1]
    capacity: cython.const_longlong[::1]
    flow: cython.longlong[::1]
    directed: cython.bint
    links: Links[::1]
    order: cython.int[::1]  # leaves before their parents
    count: cython.Py_ssize_t

    def __init__(
        self,
        role: cython.const_uchar[::1],
        tail: cython.const_int[::1],
        head: cython.const_int[::1],
        capacity: Any,
        flow: Any,
        directed: cython.bint,
    ) -> None:
        self.tail, self.capacity, self.flow, self.directed = tail, capacity, flow, directed
        layout = [(name, np.int32) for name in ("degree", "edge", "parent")]
        links: Links[::1] = np.zeros(role.shape[0], layout)
        order: cython.int[::1] = np.empty(role.shape[0] + 1, np.int32)
        found: cython.Py_ssize_t = 0
        position: cython.Py_ssize_t = 0
        count: cython.Py_ssize_t = 0
        with cython.nogil:
            for edge in range(tail.shape[0]):
                if not role[tail[edge]] | role[head[edge]]:
                    _toggle(cython.address(links[tail[edge]]), 1, edge, head[edge])
                    _toggle(cython.address(links[head[edge]]), 1, edge, tail[edge])
            for node in range(role.shape[0]):
                order[found] = node
                found += links[node].degree == 1
            while position < found:
                leaf = order[position]
                position += 1
                if links[leaf].degree == 1:  # or else it is all that is left of its tree
                    parent = links[leaf].parent
                    _toggle(cython.address(links[parent]), -1, links[leaf].edge, leaf)
                    links[leaf].degree = 0
                    order[count], order[found] = leaf, parent
                    count += 1
                    found += links[parent].degree == 1
        self.links, self.order, self.count = links, order, count

    def core(self) -> Any:
        return np.asarray(self.links)["degree"] > 0

    def push(self, balance: cython.longlong[::1]) -> Any:
        """Pass each leaf's excess or deficit on to its parent, as far as their edge allows.

        Return the amounts, for `take_back`.
        """
        passed: cython.longlong[::1] = np.zeros(self.count, np.int64)
        amount: cython.longlong
        with cython.nogil:
            for position in range(self.count):
                leaf = self.order[position]
                if balance[leaf] == 0:
                    continue
                edge, parent = self.links[leaf].edge, self.links[leaf].parent
                if balance[leaf] > 0:
                    amount = min(balance[leaf], self._room(edge, leaf))
                else:
                    amount = max(balance[leaf], -self._room(edge, parent))
                self._send(leaf, amount, balance)
                passed[position] = amount
        return passed

    def take_back(self, passed: cython.const_longlong[::1], balance: cython.longlong[::1]) -> None:
        """Return the deficits that were not met to the nodes that they came from."""
        with cython.nogil:
            for position in range(self.count - 1, -1, -1):
                if passed[position] < 0:
                    leaf = self.order[position]
                    unmet = min(-balance[self.links[leaf].parent], -passed[position])
                    self._send(leaf, max(unmet, 0), balance)

    def spread(self, reached: cython.uchar[::1]) -> None:
        """Mark what the marked nodes reach. After `push`, no way leads from an excess upwards."""
        with cython.nogil:
            for position in range(self.count - 1, -1, -1):
                leaf = self.order[position]
                parent = self.links[leaf].parent
                if reached[parent]:
                    reached[leaf] |= self._room(self.links[leaf].edge, parent) > 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _send(
        self, leaf: cython.int, amount: cython.longlong, balance: cython.longlong[::1]
    ) -> cython.void:
        edge = self.links[leaf].edge
        balance[leaf] -= amount
        balance[self.links[leaf].parent] += amount
        self.flow[edge] += amount if self.tail[edge] == leaf else -amount

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _room(self, edge: cython.int, origin: cython.int) -> cython.longlong:
        if self.tail[edge] == origin:
            return self.capacity[edge] - self.flow[edge]
        return self.flow[edge] + (0 if self.directed else self.capacity[edge])


@cython.cfunc
@cython.inline
@cython.nogil
def _toggle(
    links: cython.pointer[Links], change: cython.int, edge: cython.int, other: cython.int
) -> cython.void:
    links.degree += change
    links.edge ^= edge
    links.parent ^= other
