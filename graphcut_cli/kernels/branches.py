"""The trees that hang from a graph, and sums over them."""

from typing import Any

import cython
import numpy as np


def strip_leaves(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    mass: Any,
) -> tuple[Any, Any, Any]:
    """Remove nodes of one edge while there are any. Return them in order, their parents and edges.

    A parent takes over its leaves' mass, and stays if it then has more than half of all.
    """
    held: cython.double[::1] = np.array(mass, float)
    half: cython.double = mass.sum() / 2
    size: cython.int = start.shape[0] - 1
    nodes, parents, links = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size)
    stripped: cython.int[::1] = nodes
    parent: cython.int[::1] = parents
    link: cython.double[::1] = links
    edges_left: cython.int[::1] = np.empty(size, np.int32)
    count: cython.int = 0
    node: cython.int
    with cython.nogil:
        for node in range(size):
            edges_left[node] = start[node + 1] - start[node]
        for first in range(size - 1, -1, -1):
            node = first
            # A parent that the outer loop has yet to reach waits for it, which keeps to the cache.
            while node >= first and edges_left[node] == 1 and held[node] <= half:
                arc = start[node]
                while edges_left[neighbor[arc]] == 0:
                    arc += 1
                stripped[count], parent[count], link[count] = node, neighbor[arc], weight[arc]
                count += 1
                edges_left[node] = 0
                held[neighbor[arc]] += held[node]
                node = neighbor[arc]
                edges_left[node] -= 1
    return nodes[:count], parents[:count], links[:count]


def add_upward(stripped: cython.const_int[::1], parent: cython.const_int[::1], values: Any) -> Any:
    """Each node's value, plus those of all that hang from it."""
    result = np.array(values, float)
    total: cython.double[::1] = result
    with cython.nogil:
        for position in range(stripped.shape[0]):
            total[parent[position]] += total[stripped[position]]
    return result


def copy_downward(
    stripped: cython.const_int[::1], parent: cython.const_int[::1], label: cython.int[::1]
) -> None:
    """Give each stripped node its parent's label, in place."""
    with cython.nogil:
        for position in range(stripped.shape[0] - 1, -1, -1):
            label[stripped[position]] = label[parent[position]]
