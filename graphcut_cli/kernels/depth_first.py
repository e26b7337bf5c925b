"""A depth-first search, with the low points that show bridges and cut nodes."""

from typing import Any

import cython
import numpy as np


def search(start: cython.const_int[::1], neighbor: cython.const_int[::1]) -> Any:
    """Return a row each of the nodes' parents, roots, ranks, subtree sizes and low points."""
    node_count: cython.int = start.shape[0] - 1
    rows = np.full((5, node_count), -1, np.int32)
    parent: cython.int[::1] = rows[0]
    root: cython.int[::1] = rows[1]
    rank: cython.int[::1] = rows[2]
    size: cython.int[::1] = rows[3]
    low: cython.int[::1] = rows[4]
    current: cython.int[::1] = np.array(start)
    visited: cython.int = 0
    node: cython.int
    with cython.nogil:
        for first in range(node_count):
            if rank[first] >= 0:
                continue
            node = parent[first] = first
            while size[first] < 0:
                if rank[node] < 0:
                    root[node], rank[node], low[node] = first, visited, visited
                    visited += 1
                arc, end, above, lowest = current[node], start[node + 1], parent[node], low[node]
                while arc < end and rank[neighbor[arc]] >= 0:
                    if neighbor[arc] != above:
                        lowest = min(lowest, rank[neighbor[arc]])
                    arc += 1
                current[node], low[node] = arc + 1, lowest
                if arc < end:
                    parent[neighbor[arc]] = node
                    node = neighbor[arc]
                else:
                    size[node], low[above] = visited - rank[node], min(low[above], lowest)
                    node = above
    return rows


def cut_off_by_nodes(
    parent: cython.const_int[::1],
    rank: cython.const_int[::1],
    size: cython.const_int[::1],
    low: cython.const_int[::1],
) -> Any:
    """How many nodes the loss of each parts from the largest piece left of a connected graph."""
    node_count: cython.int = parent.shape[0]
    result = np.zeros(node_count, np.int32)
    lost: cython.int[::1] = result
    largest: cython.int[::1] = np.zeros(node_count, np.int32)
    with cython.nogil:
        for node in range(node_count):
            above = parent[node]
            if above != node and low[node] >= rank[above]:
                lost[above] += size[node]
                largest[above] = max(largest[above], size[node])
        for node in range(node_count):
            lost[node] = min(lost[node], node_count - 1 - largest[node])
    return result
