"""Sparse Laplacian products and coarsening, for the eigensolver and for refinement."""

from typing import Any

import cython
import numpy as np


def laplacian_times(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    vectors: cython.const_double[:, ::1],
    product: cython.double[:, ::1],
) -> None:
    """Multiply each row by the Laplacian. `product` may be `vectors`.

    Summing differences keeps smooth vectors accurate.
    """
    last, size = vectors.shape[0] - 1, vectors.shape[1]
    # Four rows at a time lie side by side, so that one cache line and one pass serve them all.
    packed: cython.double[::1] = np.empty(4 * size)
    total = cython.declare(cython.double[4])
    with cython.nogil:
        for first in range(0, last + 1, 4):
            for node in range(size):
                for lane in range(4):
                    packed[4 * node + lane] = vectors[min(first + lane, last), node]
            for node in range(size):
                for lane in range(4):
                    total[lane] = 0
                for arc in range(start[node], start[node + 1]):
                    other: cython.Py_ssize_t = neighbor[arc]
                    for lane in range(4):
                        total[lane] += weight[arc] * (
                            packed[4 * node + lane] - packed[4 * other + lane]
                        )
                for lane in range(4):
                    product[min(first + lane, last), node] = total[lane]


def aggregate(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    strength: cython.double,
) -> tuple[Any, int]:
    """Group nodes around seeds (Vaněk, Mandel and Brezina, 1996); return groups and their count.

    An edge is strong if it has `strength` times the heaviest weight at both its ends. A node with
    no edges gets group -1; every other group has at least two nodes.
    """
    size = start.shape[0] - 1
    result = np.full(size, -1, np.int32)
    group: cython.int[::1] = result
    least: cython.double[::1] = np.zeros(size)
    favorite: cython.int[::1] = np.full(size, -1, np.int32)
    count: cython.int = 0
    with cython.nogil:
        for node in range(size):
            heaviest: cython.double = 0
            for arc in range(start[node], start[node + 1]):
                if weight[arc] > heaviest:
                    heaviest, favorite[node] = weight[arc], neighbor[arc]
            least[node] = strength * heaviest
        for node in range(size):
            if group[node] >= 0 or favorite[node] < 0:
                continue
            surplus: cython.int = 0  # of free strong neighbours over taken ones
            for arc in range(start[node], start[node + 1]):
                if weight[arc] >= max(least[node], least[neighbor[arc]]):
                    surplus += 1 if group[neighbor[arc]] < 0 else -2
            if surplus > 0:
                for arc in range(start[node], start[node + 1]):
                    other = neighbor[arc]
                    if group[other] < 0 and weight[arc] >= max(least[node], least[other]):
                        group[other] = count
                group[node] = count
                count += 1
        for node in range(size):
            if group[node] >= 0 or favorite[node] < 0:
                continue
            heaviest = 0
            for arc in range(start[node], start[node + 1]):
                if group[neighbor[arc]] >= 0 and weight[arc] >= max(least[node], heaviest):
                    heaviest, group[node] = weight[arc], group[neighbor[arc]]
            if group[node] < 0:
                group[node] = group[favorite[node]] = count
                count += 1
    return result, count


def sum_columns(
    group: cython.const_int[::1], vectors: cython.const_double[:, ::1], count: int
) -> Any:
    """Add up each group's columns. Group -1 is left out."""
    result = np.zeros((vectors.shape[0], count))
    total: cython.double[:, ::1] = result
    with cython.nogil:
        for row in range(vectors.shape[0]):
            for node in range(group.shape[0]):
                if group[node] >= 0:
                    total[row, group[node]] += vectors[row, node]
    return result


def add_columns(
    group: cython.const_int[::1],
    coarse: cython.const_double[:, ::1],
    vectors: cython.double[:, ::1],
) -> None:
    """Add to each column its group's, in place."""
    with cython.nogil:
        for row in range(vectors.shape[0]):
            for node in range(group.shape[0]):
                if group[node] >= 0:
                    vectors[row, node] += coarse[row, group[node]]
