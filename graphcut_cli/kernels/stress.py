"""The step of a graph's layout that takes every pair of nodes."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import sqrt


def pushes(
    x: cython.const_double[::1], y: cython.const_double[::1], strength: cython.const_double[:, ::1]
) -> Any:
    """As rows for x and y, each node's sum of the directions away from the others, weighted."""
    total: cython.double[:, ::1] = np.zeros((2, x.shape[0]))
    with cython.nogil:
        for other in range(x.shape[0]):
            for node in range(x.shape[0]):
                across: cython.double = x[node] - x[other]
                up: cython.double = y[node] - y[other]
                push: cython.double = strength[other, node] / (sqrt(across**2 + up**2) + 1e-9)
                total[0, node] += push * across
                total[1, node] += push * up
    return np.asarray(total)
