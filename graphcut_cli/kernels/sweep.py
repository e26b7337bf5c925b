"""Ratio cuts: of one side, and the best among the prefixes of a node order."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import fabs


def best_prefix(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    mass: cython.const_double[::1],
    outside: cython.const_double[::1],
    order: cython.const_Py_ssize_t[::1],
) -> int:
    """Return the length of the proper prefix with the least sum of cut/mass over both sides.

    `outside` is each node's weight to other parts, which counts in its side's cut.
    """
    inside: cython.uchar[::1] = np.zeros(order.shape[0], np.uint8)
    later_mass: cython.double[::1] = np.zeros(order.shape[0] + 1)
    later_outside: cython.double[::1] = np.zeros(order.shape[0] + 1)
    cut: cython.double = 0
    error: cython.double = 0
    taken: cython.double = 0
    leaving: cython.double = 0
    best: cython.double = np.inf
    best_length: cython.Py_ssize_t = 1
    with cython.nogil:
        # Summed from the far end, as a difference of totals would cancel.
        for position in range(order.shape[0] - 1, 0, -1):
            later_mass[position] = later_mass[position + 1] + mass[order[position]]
            later_outside[position] = later_outside[position + 1] + outside[order[position]]
        for position in range(order.shape[0] - 1):
            node = order[position]
            inside[node] = True
            taken += mass[node]
            leaving += outside[node]
            error += 2e-16 * fabs(cut)
            change: cython.double = 0
            for arc in range(start[node], start[node + 1]):
                # An edge to a node that is already inside stops crossing the cut.
                change += weight[arc] * (1 - 2 * inside[neighbor[arc]])
            cut += change
            value = (cut + error + leaving) / taken
            value += (cut + error + later_outside[position + 1]) / later_mass[position + 1]
            if value < best:
                best, best_length = value, position + 1
    return best_length


def side_totals(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    mass: cython.const_double[::1],
    outside: cython.const_double[::1],
    side: cython.const_uchar[::1],
) -> tuple[float, Any, Any]:
    """Return the weight between sides 0 and 1, both their masses, and both sums of `outside`."""
    masses = cython.declare(cython.double[2], [0, 0])
    outsides = cython.declare(cython.double[2], [0, 0])
    cut: cython.double = 0
    with cython.nogil:
        for node in range(side.shape[0]):
            masses[side[node]] += mass[node]
            outsides[side[node]] += outside[node]
        lighter: cython.uchar = masses[1] < masses[0]
        for node in range(side.shape[0]):
            if side[node] == lighter:
                for arc in range(start[node], start[node + 1]):
                    if side[neighbor[arc]] != lighter:
                        cut += weight[arc]
    return cut, masses, outsides
