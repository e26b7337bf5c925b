"""Filtering and sampling grids of shape (rows, columns, channels). Edges repeat outwards."""

from typing import Any

import cython
import numpy as np


def blur(grid: Any, taps: cython.const_float[::1]) -> Any:
    """Convolve along rows and columns with the symmetric filter whose centre is `taps[0]`."""
    height: cython.Py_ssize_t = grid.shape[0]
    step: cython.Py_ssize_t = grid[0, 0].size
    source: cython.const_float[:, ::1] = grid.reshape(height, -1)
    length = source.shape[1]
    margin = (taps.shape[0] - 1) * step
    result = np.empty((height, length), np.float32)
    target: cython.float[:, ::1] = result
    line: cython.float[::1] = np.empty(length + 2 * margin, np.float32)
    with cython.nogil:
        for row in range(height):
            tap = taps[0]
            for at in range(length):
                line[margin + at] = tap * source[row, at]
            for offset in range(1, taps.shape[0]):
                above, below = max(row - offset, 0), min(row + offset, height - 1)
                tap = taps[offset]
                for at in range(length):
                    line[margin + at] += tap * (source[above, at] + source[below, at])
            for at in range(margin):
                line[margin - 1 - at] = line[margin - 1 - at + step]
                line[margin + length + at] = line[margin + length + at - step]
            tap = taps[0]
            for at in range(length):
                target[row, at] = tap * line[margin + at]
            for offset in range(1, taps.shape[0]):
                left, right, tap = margin - offset * step, margin + offset * step, taps[offset]
                for at in range(length):
                    target[row, at] += tap * (line[left + at] + line[right + at])
    return result.reshape(grid.shape)


def side_contrast(
    grid: cython.const_float[:, :, ::1],
    center: cython.const_float[:, ::1],
    offset: cython.const_float[:, ::1],
) -> Any:
    """Square the difference between the grid at center + offset and at center - offset."""
    result = np.zeros((center.shape[0], grid.shape[2]), np.float32)
    contrast: cython.float[:, ::1] = result
    last_row, last_column = grid.shape[0] - 1, grid.shape[1] - 1
    sign: cython.float
    down: cython.float
    across: cython.float
    upper: cython.float
    lower: cython.float
    with cython.nogil:
        for point in range(center.shape[0]):
            for side in range(2):
                sign = 2 * side - 1
                down = min(max(center[point, 0] + sign * offset[point, 0], 0), last_row)
                across = min(max(center[point, 1] + sign * offset[point, 1], 0), last_column)
                top, left = cython.cast(cython.int, down), cython.cast(cython.int, across)
                bottom, right = min(top + 1, last_row), min(left + 1, last_column)
                down -= top
                across -= left
                for channel in range(grid.shape[2]):
                    upper, lower = grid[top, left, channel], grid[bottom, left, channel]
                    upper += across * (grid[top, right, channel] - upper)
                    lower += across * (grid[bottom, right, channel] - lower)
                    contrast[point, channel] += sign * (upper + down * (lower - upper))
            for channel in range(grid.shape[2]):
                contrast[point, channel] *= contrast[point, channel]
    return result


def depths(depth: cython.longlong[:, ::1]) -> Any:
    """Turn ones, in a margin of zeros, into their steps from a zero, diagonal ones included."""
    step: cython.Py_ssize_t
    least: cython.longlong
    own: cython.longlong
    with cython.nogil:
        for sweep in range(2):
            step = 1 - 2 * sweep
            for down in range(1, depth.shape[0] - 1):
                row = depth.shape[0] - 1 - down if sweep else down
                for across in range(1, depth.shape[1] - 1):
                    column = depth.shape[1] - 1 - across if sweep else across
                    if own := depth[row, column]:
                        least = depth[row, column - step]
                        for near in range(column - 1, column + 2):
                            least = min(least, depth[row - step, near])
                        depth[row, column] = min(own, least + 1) if sweep else least + 1
    return np.asarray(depth)
