"""Numbering nodes so that neighbours lie near each other in memory."""

from typing import Any

import cython
import numpy as np


def renumber(
    start: cython.const_int[::1], neighbor: cython.const_int[::1], weight: cython.const_double[::1]
) -> tuple[Any, Any, Any, Any]:
    """Return each node's place in a breadth-first search, and the arcs between those places."""
    size: cython.int = start.shape[0] - 1
    places, starts = np.full(size, -1, np.int32), np.zeros(size + 1, np.int32)
    neighbors, weights = np.empty(neighbor.shape[0], np.int32), np.empty(neighbor.shape[0])
    place: cython.int[::1] = places
    new_start: cython.int[::1] = starts
    new_neighbor: cython.int[::1] = neighbors
    new_weight: cython.double[::1] = weights
    queue: cython.int[::1] = np.empty(size, np.int32)
    found: cython.int = 0
    root: cython.int = 0
    written: cython.int = 0
    with cython.nogil:
        for position in range(size):
            if position == found:
                while place[root] >= 0:
                    root += 1
                place[root], queue[found] = found, root
                found += 1
            node = queue[position]
            for arc in range(start[node], start[node + 1]):
                other = neighbor[arc]
                if place[other] < 0:
                    place[other], queue[found] = found, other
                    found += 1
                new_neighbor[written], new_weight[written] = place[other], weight[arc]
                written += 1
            new_start[position + 1] = written
    return places, starts, neighbors, weights
