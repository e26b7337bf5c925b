"""Loops over a grid's table of neighbours. Pixel i is node i + 1, and node 0 is off the grid."""

from typing import Any

import cython
import numpy as np
from cython.cimports.graphcut_cli.kernels.sets import number_sets, unite


def neighbor_table(chosen: cython.const_uchar[::1], offset: cython.const_longlong[::1]) -> Any:
    """Number the chosen cells of a flat grid with a margin, and list each one's neighbours."""
    result = np.zeros((np.count_nonzero(chosen) + 1, 2 * offset.shape[0]), np.int32)
    neighbor: cython.int[:, ::1] = result
    # Only the cells within one offset are remembered, in a ring.
    mask: cython.Py_ssize_t = (1 << int(np.max(offset)).bit_length()) - 1
    recent: cython.int[::1] = np.zeros(mask + 1, np.int32)
    node: cython.int = 0
    with cython.nogil:
        for cell in range(chosen.shape[0]):
            if chosen[cell]:
                node += 1
                recent[cell & mask] = node
                for axis in range(offset.shape[0]):
                    if chosen[cell - offset[axis]]:
                        other = recent[(cell - offset[axis]) & mask]
                        neighbor[node, 2 * axis + 1], neighbor[other, 2 * axis] = other, node
    return result


def contrasts(neighbor: cython.const_int[:, ::1], color: cython.const_float[:, ::1]) -> Any:
    """The squared colour distance to the next pixel along each axis, or -1 if there is none."""
    result = np.empty((neighbor.shape[0], neighbor.shape[1] // 2), np.float32)
    contrast: cython.float[:, ::1] = result
    gap: cython.float
    with cython.nogil:
        for node in range(neighbor.shape[0]):
            for axis in range(contrast.shape[1]):
                other = neighbor[node, 2 * axis]
                squares: cython.float = 0 if other else -1
                for channel in range(color.shape[0] if other else 0):
                    gap = color[channel, node - 1] - color[channel, other - 1]
                    squares += gap * gap
                contrast[node, axis] = squares
    return result


def both_ways(neighbor: cython.const_int[:, ::1], forward: cython.const_short[:, ::1]) -> Any:
    """Give both arcs of each edge the capacity of the forward one."""
    result = np.zeros((neighbor.shape[0], neighbor.shape[1]), np.int16)
    capacity: cython.short[:, ::1] = result
    with cython.nogil:
        for node in range(neighbor.shape[0]):
            for axis in range(forward.shape[1]):
                if other := neighbor[node, 2 * axis]:
                    capacity[node, 2 * axis] = capacity[other, 2 * axis + 1] = forward[node, axis]
    return result


def boundary_weight(
    neighbor: cython.const_int[:, ::1],
    residual: cython.const_short[:, ::1],
    side: cython.const_uchar[::1],
) -> int:
    """Whatever flows, the residuals of an edge's two arcs add up to twice its weight."""
    total: cython.longlong = 0
    with cython.nogil:
        for node in range(1, neighbor.shape[0]):
            for direction in range(neighbor.shape[1] if side[node - 1] else 0):
                other = neighbor[node, direction]
                if other and not side[other - 1]:
                    total += residual[node, direction] + residual[other, direction ^ 1]
    return total // 2


def pieces(neighbor: cython.const_int[:, ::1], side: cython.const_uchar[::1]) -> Any:
    """Number the connected pieces of both sides."""
    result = np.arange(side.shape[0], dtype=np.int32)
    if not side.shape[0]:
        return result
    parent: cython.int[::1] = result
    with cython.nogil:
        for pixel in range(side.shape[0]):
            for direction in range(1, neighbor.shape[1], 2):
                other = neighbor[pixel + 1, direction] - 1
                if other >= 0 and side[other] == side[pixel] and parent[other] != parent[pixel]:
                    unite(cython.address(parent[0]), pixel, other)
        number_sets(cython.address(parent[0]), side.shape[0])
    return result


def geodesic(
    neighbor: cython.const_int[:, ::1],
    length: cython.const_float[:, ::1],
    seeds: Any,
    sweeps: cython.int,
) -> Any:
    """Distances from the seeds over edges of these lengths, by sweeps to and fro."""
    result = np.where(np.append(False, seeds), np.float32(0), np.float32(1e9))
    distance: cython.float[::1] = result
    least: cython.float
    with cython.nogil:
        for _ in range(sweeps):
            for node in range(1, neighbor.shape[0]):
                least = distance[node]
                for axis in range(length.shape[1] - 1, -1, -1):
                    other = neighbor[node, 2 * axis + 1]
                    least = min(least, distance[other] + length[other, axis])
                distance[node] = least
            for node in range(neighbor.shape[0] - 1, 0, -1):
                least = distance[node]
                for axis in range(length.shape[1] - 1, -1, -1):
                    least = min(least, distance[neighbor[node, 2 * axis]] + length[node, axis])
                distance[node] = least
    return result[1:]
