"""Summing, contracting and splitting graphs that are stored as arcs by node."""

from typing import Any

import cython
import numpy as np
from cython.cimports.graphcut_cli.kernels.sets import number_sets, unite


def degrees(start: cython.const_int[::1], weight: cython.const_double[::1]) -> Any:
    """Sum the weights at each node."""
    result = np.empty(start.shape[0] - 1)
    degree: cython.double[::1] = result
    with cython.nogil:
        for node in range(degree.shape[0]):
            total: cython.double = 0
            for arc in range(start[node], start[node + 1]):
                total += weight[arc]
            degree[node] = total
    return result


def contract(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    group: cython.const_int[::1],
    group_count: cython.int,
) -> tuple[Any, Any, Any]:
    """Make each group of nodes one node, adding up parallel edges. Group -1 is left out."""
    starts = np.zeros(group_count + 1, np.int32)
    spare: cython.int = neighbor.shape[0]  # the slot that takes the arcs within a group
    neighbors, weights = np.empty(spare + 1, np.int32), np.empty(spare + 1)
    new_start: cython.int[::1] = starts
    new_neighbor: cython.int[::1] = neighbors
    new_weight: cython.double[::1] = weights
    first_member: cython.int[::1] = np.full(group_count, -1, np.int32)
    next_member: cython.int[::1] = np.empty(group.shape[0], np.int32)
    place: cython.int[::1] = np.full(group_count, -1, np.int32)
    size: cython.int = 0
    with cython.nogil:
        for node in range(group.shape[0] - 1, -1, -1):
            if group[node] >= 0:
                next_member[node] = first_member[group[node]]
                first_member[group[node]] = node
        for merged in range(group_count):
            begin, place[merged], new_weight[spare] = size, spare, 0
            node = first_member[merged]
            while node >= 0:
                for arc in range(start[node], start[node + 1]):
                    other = group[neighbor[arc]]
                    if other < 0:
                        continue
                    # Whether an arc is new cannot be predicted, so nothing branches on it.
                    is_new: cython.int = place[other] < begin
                    slot = place[other] + is_new * (size - place[other])
                    new_neighbor[size], new_weight[size] = other, 0
                    new_weight[slot] += weight[arc]
                    place[other] = slot
                    size += is_new
                node = next_member[node]
            new_start[merged + 1], place[merged] = size, -1
    return starts, neighbors[:size], weights[:size]


def has_repeats(start: cython.const_int[::1], neighbor: cython.const_int[::1]) -> bool:
    """Tell whether any node lists a neighbour twice."""
    listed_by: cython.int[::1] = np.full(start.shape[0], -1, np.int32)
    repeated: cython.bint = False
    with cython.nogil:
        for node in range(start.shape[0] - 1):
            for arc in range(start[node], start[node + 1]):
                repeated |= listed_by[neighbor[arc]] == node
                listed_by[neighbor[arc]] = node
    return repeated


def weight_leaving(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    nodes: cython.const_int[::1],
) -> float:
    """Sum the arcs from these nodes to the others."""
    outside: cython.uchar[::1] = np.ones(start.shape[0], np.uint8)
    total: cython.double = 0
    with cython.nogil:
        for position in range(nodes.shape[0]):
            outside[nodes[position]] = False
        for node in range(start.shape[0] - 1):
            if not outside[node]:
                for arc in range(start[node], start[node + 1]):
                    if outside[neighbor[arc]]:
                        total += weight[arc]
    return total


def linked_components(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    floor: cython.const_double[::1],
) -> tuple[int, Any]:
    """Like `components`, over the edges that are heavier than the `floor` at either end."""
    size = floor.shape[0]
    group = np.arange(size, dtype=np.int32)
    parent: cython.int[::1] = group
    with cython.nogil:
        for node in range(size):
            for arc in range(start[node], start[node + 1]):
                other = neighbor[arc]
                if parent[other] != parent[node] and weight[arc] > floor[node]:
                    unite(cython.address(parent[0]), node, other)
        count = number_sets(cython.address(parent[0]), size)
    return count, group


def split_by_label(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    labels: Any,
) -> tuple[Any, Any, Any, Any, Any]:
    """Sort the nodes by label, and keep the arcs within a label. Label -1 is left out.

    Return the order, where each label begins in it, and arcs whose heads count from there.
    """
    label: cython.const_int[::1] = labels
    bounds = np.bincount(labels + 1).cumsum()
    orders = labels.argsort(kind="stable")[bounds[0] :]
    bounds -= bounds[0]
    starts = np.zeros(len(orders) + 1, np.int32)
    neighbors, weights = np.empty(neighbor.shape[0], np.int32), np.empty(neighbor.shape[0])
    order: cython.Py_ssize_t[::1] = orders
    begin: cython.Py_ssize_t[::1] = bounds
    new_start: cython.int[::1] = starts
    new_neighbor: cython.int[::1] = neighbors
    new_weight: cython.double[::1] = weights
    place: cython.int[::1] = np.empty(label.shape[0], np.int32)
    size: cython.int = 0
    with cython.nogil:
        for position in range(order.shape[0]):
            place[order[position]] = position - begin[label[order[position]]]
        for position in range(order.shape[0]):
            node = order[position]
            for arc in range(start[node], start[node + 1]):
                new_neighbor[size], new_weight[size] = place[neighbor[arc]], weight[arc]
                size += label[neighbor[arc]] == label[node]
            new_start[position + 1] = size
    return orders, bounds, starts, neighbors, weights
