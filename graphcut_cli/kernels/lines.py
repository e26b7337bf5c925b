"""Filters on float32 grids of three axes. Edges repeat outwards."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import sqrtf


def mix_along(
    values: cython.const_float[:, :, ::1],
    source: cython.const_int[:, ::1],
    weight: cython.const_float[:, ::1],
) -> Any:
    """Make each place along the middle axis a weighted sum of some of the old ones."""
    result = np.empty((values.shape[0], source.shape[0], values.shape[2]), np.float32)
    mixed: cython.float[:, :, ::1] = result
    total: cython.float
    with cython.nogil:
        for outer in range(values.shape[0]):
            for at in range(source.shape[0]):
                if values.shape[2] == 1:
                    total = 0
                    for tap in range(source.shape[1]):
                        total += weight[at, tap] * values[outer, source[at, tap], 0]
                    mixed[outer, at, 0] = total
                    continue
                for inner in range(values.shape[2]):
                    mixed[outer, at, inner] = 0
                for tap in range(source.shape[1]):
                    share, line = weight[at, tap], source[at, tap]
                    for inner in range(values.shape[2]):
                        mixed[outer, at, inner] += share * values[outer, line, inner]
    return result


def plane_curvatures(values: cython.const_float[:, :, ::1]) -> tuple[Any, Any]:
    """Within each plane, the mean of the Hessian's two eigenvalues, and half their difference."""
    rows, columns = values.shape[1], values.shape[2]
    result = np.empty((2, values.shape[0], rows, columns), np.float32)
    curvature: cython.float[:, :, :, ::1] = result
    line: cython.float[:, ::1] = np.empty((3, columns + 2), np.float32)
    down: cython.float
    across: cython.float
    twist: cython.float
    with cython.nogil:
        for plane in range(values.shape[0]):
            for row in range(rows):
                for offset in range(3):
                    near = min(max(row + offset - 1, 0), rows - 1)
                    for at in range(columns):
                        line[offset, at + 1] = values[plane, near, at]
                    line[offset, 0] = line[offset, 1]
                    line[offset, columns + 1] = line[offset, columns]
                for at in range(columns):
                    down = (line[0, at + 1] + line[2, at + 1]) / 2
                    across = (line[1, at] + line[1, at + 2]) / 2
                    twist = (line[2, at + 2] - line[0, at + 2] - line[2, at] + line[0, at]) / 4
                    curvature[0, plane, row, at] = down + across - 2 * line[1, at + 1]
                    down -= across
                    curvature[1, plane, row, at] = sqrtf(down * down + twist * twist)
    return result[0], result[1]
