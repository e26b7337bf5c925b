"""Building and searching residual networks."""

from typing import Any

import cython
import numpy as np

from graphcut_cli.kernels.edges import first_of_pair, may_repeat


def pair_arcs(
    node_count: cython.int, tail: cython.const_int[::1], head: cython.const_int[::1]
) -> tuple[Any, Any, Any, Any]:
    """Lay out two opposite arcs per edge; return `start`, `neighbor`, `reverse` and tail arcs."""
    starts = np.zeros(node_count + 2, np.int32)
    neighbors, reverses = np.empty((2, 2 * tail.shape[0]), np.int32)
    arcs = np.empty(tail.shape[0], np.int32)
    free: cython.int[::1] = starts[1:]
    neighbor: cython.int[::1] = neighbors
    reverse: cython.int[::1] = reverses
    arc: cython.int[::1] = arcs
    with cython.nogil:
        for edge in range(tail.shape[0]):
            free[tail[edge] + 1] += 1
            free[head[edge] + 1] += 1
        for node in range(node_count):
            free[node + 1] += free[node]
        for edge in range(tail.shape[0]):
            forward, backward = free[tail[edge]], free[head[edge]]
            free[tail[edge]], free[head[edge]] = forward + 1, backward + 1
            neighbor[forward], neighbor[backward] = head[edge], tail[edge]
            reverse[forward], reverse[backward] = backward, forward
            arc[edge] = forward
    return starts[: node_count + 1], neighbors, reverses, arcs


def residual_arcs(
    number: cython.const_int[::1],
    count: cython.int,
    tail: cython.const_int[::1],
    head: cython.const_int[::1],
    capacity: cython.const_longlong[::1],
    directed: cython.bint,
) -> tuple[Any, Any, Any, Any]:
    """Lay out the edges between nodes whose new `number` is not -1.

    Arcs `a` and `a ^ 1` are opposite, so that a push touches one cache line. Return where each
    node's exits start, the exits as rows of a neighbour and an arc, each arc's residual, and each
    edge's arc or -1.
    """
    goes_back = directed and count and np.greater(tail, head).any()
    is_shared: cython.bint = goes_back and may_repeat(tail, head, False)
    if is_shared:  # by two opposite edges
        arcs = first_of_pair(number.shape[0], tail, head, directed=False)
    else:
        arcs = np.full(tail.shape[0], -1, np.int32)
    starts, residuals = np.zeros(count + 2, np.int32), np.empty(2 * tail.shape[0], np.int64)
    arc: cython.int[::1] = arcs
    free: cython.int[::1] = starts[1:]
    residual: cython.longlong[::1] = residuals
    size: cython.int = 0
    with cython.nogil:
        for edge in range(tail.shape[0] if count else 0):
            first, second = number[tail[edge]], number[head[edge]]
            if first < 0 or second < 0:
                arc[edge] = -1
            elif is_shared and arc[edge] != edge:
                arc[edge] = arc[arc[edge]] + 1
                residual[arc[edge]] = capacity[edge]
            else:
                arc[edge], residual[size] = size, capacity[edge]
                residual[size + 1] = 0 if directed else capacity[edge]
                size += 2
                free[first + 1] += 1
                free[second + 1] += 1
        for node in range(count):
            free[node + 1] += free[node]
    exits = np.empty((size + 1, 2), np.int32)  # one spare, so that every start has an address
    way: cython.int[:, ::1] = exits
    with cython.nogil:
        for edge in range(tail.shape[0] if count else 0):
            if arc[edge] & 1 == 0:
                first, second = number[tail[edge]], number[head[edge]]
                forward, backward = free[first], free[second]
                free[first], free[second] = forward + 1, backward + 1
                way[forward, 0], way[forward, 1] = second, arc[edge]
                way[backward, 0], way[backward, 1] = first, arc[edge] + 1
    return starts[: count + 1], exits, residuals[:size], arcs


def spread(
    start: cython.const_int[::1],
    exits: cython.const_int[:, ::1],
    residual: cython.const_longlong[::1],
    seeds: Any,
) -> Any:
    """Mark every node that the marked `seeds` reach over arcs with room."""
    result = seeds.copy()
    reached: cython.uchar[::1] = result.view(np.uint8)
    size: cython.Py_ssize_t = np.count_nonzero(seeds)
    queue: cython.Py_ssize_t[::1] = np.empty(len(seeds), np.intp)
    np.asarray(queue)[:size] = np.flatnonzero(seeds)
    position: cython.Py_ssize_t = 0
    with cython.nogil:
        while position < size:
            node = queue[position]
            position += 1
            for way in range(start[node], start[node + 1]):
                other = exits[way, 0]
                if not reached[other] and residual[exits[way, 1]] > 0:
                    reached[other] = True
                    queue[size] = other
                    size += 1
    return result
