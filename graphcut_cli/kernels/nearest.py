"""Every point's nearest others, by a k-d tree (Friedman, Bentley and Finkel, 1977)."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, sqrt

LEAF_POINTS = cython.declare(cython.int, 32)


@cython.final
@cython.cclass
class Tree:
    """Cell 1 holds all points, and cell c is halved into cells 2c and 2c + 1."""

    row: cython.int[::1]  # the points in the tree's order, in which each cell is a range
    coordinate: cython.double[:, ::1]  # by axis, in that order
    begin: cython.int[::1]
    end: cython.int[::1]
    low: cython.double[:, ::1]  # the corners of the box around each cell's points
    high: cython.double[:, ::1]
    first_leaf: cython.int
    # For the point in hand: its squared distances to one leaf, and its nearest so far, rising.
    point: cython.double[::1]
    squares: cython.double[::1]
    best: cython.double[::1]
    best_place: cython.int[::1]

    def __init__(self, points: Any) -> None:
        count, axes = points.shape
        self.first_leaf = 1 << ((count - 1) // LEAF_POINTS).bit_length()
        self.row, self.coordinate = np.arange(count, dtype=np.int32), points.T.copy()
        self.begin, self.end = np.zeros((2, 2 * self.first_leaf), np.int32)
        self.low, self.high = np.zeros((2, 2 * self.first_leaf, axes))
        self.point, self.squares = np.empty(axes), np.empty(LEAF_POINTS)
        self.end[1] = count
        with cython.nogil:
            for cell in range(1, 2 * self.first_leaf):
                axis = self._fit_box(cell)
                if cell < self.first_leaf:
                    self._halve(cell, axis)

    def nearest(self, count: cython.int) -> tuple[Any, Any]:
        """For each point, the distances to `count` others, rising, and which those are."""
        distance: cython.double[:, ::1] = np.empty((self.row.shape[0], count))
        nearest: cython.int[:, ::1] = np.empty((self.row.shape[0], count), np.int32)
        self.best, self.best_place = np.empty(count), np.zeros(count, np.int32)
        with cython.nogil:
            for leaf in range(self.first_leaf, 2 * self.first_leaf):
                for place in range(self.begin[leaf], self.end[leaf]):
                    self._search_around(place, leaf)
                    for rank in range(count):
                        distance[self.row[place], rank] = sqrt(self.best[rank])
                        nearest[self.row[place], rank] = self.row[self.best_place[rank]]
        return np.asarray(distance), np.asarray(nearest)

    @cython.cfunc
    @cython.nogil
    def _fit_box(self, cell: cython.int) -> cython.int:
        """Return the box's longest axis."""
        longest: cython.int = 0
        for axis in range(self.coordinate.shape[0]):
            low: cython.double = INFINITY
            high: cython.double = -INFINITY
            for place in range(self.begin[cell], self.end[cell]):
                low = min(low, self.coordinate[axis, place])
                high = max(high, self.coordinate[axis, place])
            self.low[cell, axis], self.high[cell, axis] = low, high
            if high - low > self.high[cell, longest] - self.low[cell, longest]:
                longest = axis
        return longest

    @cython.cfunc
    @cython.nogil
    def _halve(self, cell: cython.int, axis: cython.int) -> cython.void:
        """Put the lower half along the axis first, by Hoare's selection."""
        value = cython.address(self.coordinate[axis, 0])
        first: cython.int = self.begin[cell]
        last: cython.int = self.end[cell] - 1
        middle: cython.int = first + (last + 1 - first) // 2
        self.begin[2 * cell], self.end[2 * cell] = first, middle
        self.begin[2 * cell + 1], self.end[2 * cell + 1] = middle, last + 1
        left: cython.int
        right: cython.int
        state: cython.uint = cell
        while first < last:
            # A scattered pivot, as the middle one is slow on points along an arch.
            state = state * 1664525 + 1013904223
            pivot, left, right = value[first + (state >> 4) % (last + 1 - first)], first, last
            while left <= right:
                while value[left] < pivot:
                    left += 1
                while value[right] > pivot:
                    right -= 1
                if left <= right:
                    self._swap(left, right)
                    left, right = left + 1, right - 1
            if right < middle:
                first = left
            if middle < left:
                last = right

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _swap(self, one: cython.int, other: cython.int) -> cython.void:
        self.row[one], self.row[other] = self.row[other], self.row[one]
        for axis in range(self.coordinate.shape[0]):
            value = cython.address(self.coordinate[axis, 0])
            value[one], value[other] = value[other], value[one]

    @cython.cfunc
    @cython.nogil
    def _search_around(self, place: cython.int, leaf: cython.int) -> cython.void:
        """Search the point's own leaf, and then the other half of each cell that holds it."""
        for axis in range(self.point.shape[0]):
            self.point[axis] = self.coordinate[axis, place]
        for rank in range(self.best.shape[0]):
            self.best[rank] = INFINITY
        self._scan(leaf, place)
        cell: cython.int = leaf
        while cell > 1:
            self._search(cell ^ 1, self._gap(cell ^ 1))
            cell >>= 1

    @cython.cfunc
    @cython.nogil
    def _search(self, cell: cython.int, gap: cython.double) -> cython.void:
        if gap >= self.best[self.best.shape[0] - 1]:
            return
        if cell >= self.first_leaf:
            self._scan(cell, -1)
            return
        lower, upper = self._gap(2 * cell), self._gap(2 * cell + 1)
        nearer: cython.int = 2 * cell + (upper < lower)
        self._search(nearer, min(lower, upper))
        self._search(nearer ^ 1, max(lower, upper))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _gap(self, cell: cython.int) -> cython.double:
        """The squared distance from the point to a cell's box."""
        square: cython.double = 0
        for axis in range(self.point.shape[0]):
            value = self.point[axis]
            step = value - min(max(value, self.low[cell, axis]), self.high[cell, axis])
            square += step * step
        return square

    @cython.cfunc
    @cython.nogil
    def _scan(self, leaf: cython.int, skipped: cython.int) -> cython.void:
        """Insert the leaf's points among the nearest."""
        begin: cython.int = self.begin[leaf]
        size: cython.Py_ssize_t = self.end[leaf] - begin
        squares, best = cython.address(self.squares[0]), cython.address(self.best[0])
        best_place, last = cython.address(self.best_place[0]), self.best.shape[0] - 1
        for each in range(size):
            squares[each] = 0
        for axis in range(self.point.shape[0]):
            value, own = cython.address(self.coordinate[axis, begin]), self.point[axis]
            for each in range(size):
                squares[each] += (value[each] - own) * (value[each] - own)
        for each in range(size):
            square = squares[each]
            if square < best[last] and begin + each != skipped:
                rank: cython.Py_ssize_t = last
                while rank and best[rank - 1] > square:
                    best[rank], best_place[rank] = best[rank - 1], best_place[rank - 1]
                    rank -= 1
                best[rank], best_place[rank] = square, begin + each
