"""Finding where a graph is dense. Weights play no part."""

from typing import Any

import cython
import numpy as np


def edges_in_triangles(start: cython.const_int[::1], neighbor: cython.const_int[::1]) -> Any:
    """Return the tails and heads of the edges that lie in a triangle."""
    ends = np.empty((2, neighbor.shape[0] // 2), np.int32)
    end: cython.int[:, ::1] = ends
    beside: cython.int[::1] = np.full(start.shape[0], -1, np.int32)
    found: cython.Py_ssize_t = 0
    with cython.nogil:
        for node in range(start.shape[0] - 1):
            degree = start[node + 1] - start[node]
            if degree < 2:
                continue
            for arc in range(start[node], start[node + 1]):
                beside[neighbor[arc]] = node
            for arc in range(start[node], start[node + 1]):
                other = neighbor[arc]
                # Each edge is searched from its end with fewer neighbours.
                fewer = start[other + 1] - start[other]
                if 1 < fewer < degree or (fewer == degree and node < other):
                    for onward in range(start[other], start[other + 1]):
                        if beside[neighbor[onward]] == node:
                            end[0, found], end[1, found] = node, other
                            found += 1
                            break
    return ends[0, :found], ends[1, :found]


# A node's label while it is in no cluster.
FREE = cython.declare(cython.int, 0)
PASSED_OVER = cython.declare(cython.int, -1)


@cython.final
@cython.cclass
class Grower:
    """Grows highly connected clusters by peeling: removing a node of least degree, again and again.

    `labels` change in place. A seed that ends in no cluster is passed over from then on. So if
    hubs are seeds early, their arcs are not read for each cluster that they touch.
    """

    start: cython.const_int[::1]
    neighbor: cython.const_int[::1]
    label: cython.int[::1]
    cluster: cython.int[::1]  # the one that is being grown
    links: cython.int[::1]  # from each node to that cluster
    chosen: cython.int[::1]  # the nodes to peel
    degree: cython.int[::1]  # among those that are left of them
    order: cython.int[::1]  # the chosen nodes, which stay sorted by degree
    first: cython.int[::1]  # where the nodes of each degree or more begin in the order
    place: cython.int[::1]  # in the order; -1 for any other node

    def __init__(self, start: Any, neighbor: Any, labels: Any) -> None:
        self.start, self.neighbor, self.label = start, neighbor, labels
        self.cluster, self.links, self.chosen = np.zeros((3, len(labels)), np.int32)
        self.degree, self.order, self.first = np.empty((3, len(labels)), np.int32)
        self.place = np.full(len(labels), -1, np.int32)

    def peel_all(self) -> tuple[Any, Any]:
        """Return the order in which all nodes are peeled, and each one's degree at its turn."""
        with cython.nogil:
            for node in range(self.label.shape[0]):
                self.chosen[node] = node
            self._sort_by_degree(self.label.shape[0])
            self._peel(self.label.shape[0], False)
        order = np.array(self.order)
        return order, np.asarray(self.degree)[order]

    def label_clusters(self, seeds: cython.const_int[::1], least_size: cython.int) -> None:
        """Grow a cluster from each seed that is still free, and give it the next label."""
        count: cython.int = np.max(self.label)
        with cython.nogil:
            for turn in range(seeds.shape[0]):
                if self.label[seeds[turn]] != FREE:
                    continue
                size = self._grow(seeds[turn])
                self.label[seeds[turn]] = PASSED_OVER
                if size >= least_size:
                    count += 1
                    for position in range(size):
                        self.label[self.cluster[position]] = count
            for node in range(self.label.shape[0]):
                self.label[node] = max(self.label[node], FREE)

    @cython.cfunc
    @cython.nogil
    def _grow(self, seed: cython.int) -> cython.int:
        """Take in the nodes around and peel them, for as long as that gains. Return the size."""
        size: cython.int = 1
        self.cluster[0] = seed
        while True:
            count = self._choose_around(size)
            if count == size:
                return size
            self._sort_by_degree(count)
            left = self._peel(count, True)
            if left <= size:
                return size
            size = left
            for position in range(size):
                self.cluster[position] = self.order[count - size + position]

    @cython.cfunc
    @cython.nogil
    def _choose_around(self, size: cython.int) -> cython.int:
        """Choose the cluster, and the free nodes with two links to it, or one to a lone seed."""
        count, enough = size, min(size, 2)
        for position in range(size):
            node = self.chosen[position] = self.cluster[position]
            self.links[node] = enough
        for position in range(size):
            node = self.cluster[position]
            for arc in range(self.start[node], self.start[node + 1]):
                other = self.neighbor[arc]
                self.links[other] += 1
                if self.links[other] == enough and self.label[other] == FREE:
                    self.chosen[count] = other
                    count += 1
        for position in range(size):
            node = self.cluster[position]
            self.links[node] = 0
            for arc in range(self.start[node], self.start[node + 1]):
                self.links[self.neighbor[arc]] = 0
        return count

    @cython.cfunc
    @cython.nogil
    def _sort_by_degree(self, size: cython.int) -> cython.void:
        """Order the chosen nodes by their degrees among themselves; of equals, the latest first."""
        for position in range(size):
            self.place[self.chosen[position]] = self.first[position] = 0
        for position in range(size):
            node = self.chosen[position]
            degree: cython.int = 0
            for arc in range(self.start[node], self.start[node + 1]):
                degree += self.place[self.neighbor[arc]] == 0
            self.degree[node] = degree
            self.first[degree] += 1
        for degree in range(1, size):
            self.first[degree] += self.first[degree - 1]
        for position in range(size):
            node = self.chosen[position]
            self.first[self.degree[node]] -= 1
            self.place[node] = self.first[self.degree[node]]
            self.order[self.place[node]] = node

    @cython.cfunc
    @cython.nogil
    def _peel(self, size: cython.int, ends_at_cluster: cython.bint) -> cython.int:
        """Return how many are left, which are last in the order."""
        position: cython.int = 0
        while position < size:
            node = self.order[position]
            if ends_at_cluster and 2 * self.degree[node] > size - position:
                break
            position += 1
            self.place[node] = -1
            for arc in range(self.start[node], self.start[node + 1]):
                if self.place[self.neighbor[arc]] >= 0:
                    self._lower_degree(self.neighbor[arc], position)
        for kept in range(position, size):
            self.place[self.order[kept]] = -1
        return size - position

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _lower_degree(self, node: cython.int, removed: cython.int) -> cython.void:
        """The node moves to the front of those of its degree, which then begin after it."""
        front = max(self.first[self.degree[node]], removed)
        displaced = self.order[front]
        self.order[self.place[node]], self.place[displaced] = displaced, self.place[node]
        self.order[front], self.place[node] = node, front
        self.first[self.degree[node]] = front + 1
        self.degree[node] -= 1
