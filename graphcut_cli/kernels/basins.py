"""Distances within a mask, their basins, and label maps at a larger size."""

from typing import Any

import cython
import numpy as np
from cython.cimports.graphcut_cli.kernels.sets import number_sets, unite


def spread_squares(squares: cython.const_float[:, :, ::1], step: cython.float) -> Any:
    """Extend squared distances along the middle axis, whose cells are `step` apart."""
    result = np.array(squares)
    nearest: cython.float[:, :, ::1] = result
    length = squares.shape[1]
    way: cython.float
    least: cython.float
    with cython.nogil:
        for outer in range(squares.shape[0]):
            for at in range(length):
                for inner in range(squares.shape[2]):
                    least = squares[outer, at, inner]
                    for offset in range(1, length):
                        way = offset * step * offset * step
                        if way >= least:
                            break
                        least = min(least, way + squares[outer, max(at - offset, 0), inner])
                        least = min(
                            least, way + squares[outer, min(at + offset, length - 1), inner]
                        )
                    nearest[outer, at, inner] = least
    return result


def climb(neighbor: cython.const_int[:, ::1], height: cython.const_float[::1]) -> tuple[Any, int]:
    """Group a grid's cells by the peak that they climb to; return the groups and their count."""
    result = np.arange(height.shape[0], dtype=np.int32)
    if not height.shape[0]:
        return result, 0
    parent: cython.int[::1] = result
    best: cython.int
    other: cython.int
    with cython.nogil:
        for cell in range(height.shape[0]):
            best = cell
            for direction in range(neighbor.shape[1]):
                other = neighbor[cell + 1, direction] - 1
                if other >= 0 and height[other] >= height[best]:
                    if height[other] > height[best] or other < best:  # a plateau drains one way
                        best = other
            unite(cython.address(parent[0]), cell, best)
        count = number_sets(cython.address(parent[0]), height.shape[0])
    return result, count


def enlarge_within(small: cython.const_int[:, :, ::1], mask: cython.const_uchar[:, :, ::1]) -> Any:
    """Give each cell of the mask the label, other than 0, that interpolation weighs most."""
    result = np.zeros((mask.shape[0], mask.shape[1], mask.shape[2]), np.int32)
    large: cython.int[:, :, ::1] = result
    longest = max(mask.shape[0], mask.shape[1], mask.shape[2])
    source: cython.int[:, :, ::1] = np.zeros((3, longest, 2), np.int32)
    share: cython.float[:, :, ::1] = np.zeros((3, longest, 2), np.float32)
    label: cython.int[::1] = np.zeros(8, np.int32)
    weight: cython.float[::1] = np.zeros(8, np.float32)
    axis: cython.int
    corner: cython.int
    place: cython.double
    vote: cython.float
    best: cython.float
    corners: cython.int = 8 if small.shape[0] > 1 else 4
    with cython.nogil:
        for axis in range(3):
            for at in range(mask.shape[axis]):
                place = max((at + 0.5) * small.shape[axis] / mask.shape[axis] - 0.5, 0)
                source[axis, at, 0] = cython.cast(cython.int, place)
                source[axis, at, 1] = min(source[axis, at, 0] + 1, small.shape[axis] - 1)
                share[axis, at, 1] = place - source[axis, at, 0]
                share[axis, at, 0] = 1 - share[axis, at, 1]
        for plane in range(mask.shape[0]):
            for row in range(mask.shape[1]):
                for column in range(mask.shape[2]):
                    if not mask[plane, row, column]:
                        continue
                    for corner in range(corners):
                        deep, down, across = corner >> 2, (corner >> 1) & 1, corner & 1
                        label[corner] = small[
                            source[0, plane, deep], source[1, row, down], source[2, column, across]
                        ]
                        weight[corner] = share[0, plane, deep] * share[1, row, down]
                        weight[corner] *= share[2, column, across]
                    best = -1
                    for corner in range(corners):
                        if label[corner] and label[corner] != large[plane, row, column]:
                            vote = 0
                            for other in range(corners):
                                vote += weight[other] * (label[other] == label[corner])
                            if vote > best:
                                best, large[plane, row, column] = vote, label[corner]
    return result
