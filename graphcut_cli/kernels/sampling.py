"""Explaining each pixel as a mix of an object's colour and a background's, both from near by."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import sqrtf


def nearest(seeds: cython.const_uchar[:, ::1]) -> Any:
    """The row and column of about the nearest seed, by two sweeps (Danielsson, 1980)."""
    height, width = seeds.shape[0], seeds.shape[1]
    result = np.full((height, width, 2), -(1 << 20), np.int32)
    found: cython.int[:, :, ::1] = result
    least: cython.float[:, ::1] = np.full((height, width), 1e30, np.float32)
    step: cython.Py_ssize_t
    with cython.nogil:
        for row in range(height):
            for column in range(width):
                if seeds[row, column]:
                    found[row, column, 0], found[row, column, 1] = row, column
                    least[row, column] = 0
        for sweep in range(2):
            step = 1 - 2 * sweep
            for turn in range(height):
                row = height - 1 - turn if sweep else turn
                for column in range(width if turn else 0):
                    _adopt(found, least, row, column, row - step, column)
                for column in range(1, width):
                    _adopt(found, least, row, column, row, column - 1)
                for column in range(width - 2, -1, -1):
                    _adopt(found, least, row, column, row, column + 1)
    return result


@cython.cfunc
@cython.inline
@cython.nogil
def _adopt(
    found: cython.int[:, :, ::1],
    least: cython.float[:, ::1],
    row: cython.Py_ssize_t,
    column: cython.Py_ssize_t,
    other_row: cython.Py_ssize_t,
    other_column: cython.Py_ssize_t,
) -> cython.void:
    if least[row, column] > 0:
        down: cython.float = found[other_row, other_column, 0] - row
        across: cython.float = found[other_row, other_column, 1] - column
        if down * down + across * across < least[row, column]:
            least[row, column] = down * down + across * across
            found[row, column, 0] = found[other_row, other_column, 0]
            found[row, column, 1] = found[other_row, other_column, 1]


def mixes(
    pixels: cython.const_uchar[:, :, ::1],
    nearest_of: cython.const_int[:, :, :, ::1],
    rows: cython.const_longlong[::1],
    columns: cython.const_longlong[::1],
    offsets: cython.const_float[:, :, ::1],
) -> Any:
    """Try each pair of samples from the two sides, and average what they say by how well they fit.

    `nearest_of` is `nearest` for each side. `offsets` has 16 patterns of steps, for pixels to take
    in turn. The result's rows are the opacity, its spread, the least misfit, the sides' contrast,
    and for each side: its distance, its nearest colour's distance, and its colour.
    """
    height, width = pixels.shape[0], pixels.shape[1]
    result = np.empty((14, rows.shape[0]), np.float32)
    out: cython.float[:, ::1] = result
    color = cython.declare(cython.float[48])  # each sample's, less the pixel's own
    weight = cython.declare(cython.float[16])  # each sample's, over all its pairs
    totals = cython.declare(cython.float[32])
    gap: cython.float
    y: cython.Py_ssize_t
    x: cython.Py_ssize_t
    least: cython.float
    with cython.nogil:
        for at in range(rows.shape[0]):
            row, column = rows[at], columns[at]
            pattern = row % 4 * 4 + column % 4
            for side in range(2):
                down: cython.float = nearest_of[side, row, column, 0] - row
                across: cython.float = nearest_of[side, row, column, 1] - column
                distance = sqrtf(down * down + across * across)
                least = 1e9
                for sample in range(8):
                    reach: cython.float = 1.5 * distance + 8
                    y = cython.cast(cython.Py_ssize_t, row + reach * offsets[pattern, sample, 0])
                    x = cython.cast(cython.Py_ssize_t, column + reach * offsets[pattern, sample, 1])
                    y, x = min(max(y, 0), height - 1), min(max(x, 0), width - 1)
                    y, x = nearest_of[side, y, x, 0], nearest_of[side, y, x, 1]
                    squares: cython.float = 0
                    for channel in range(3):
                        gap = pixels[y, x, channel] - pixels[row, column, channel]
                        color[24 * side + 8 * channel + sample] = gap
                        squares += gap * gap
                    least = min(least, squares)
                    weight[8 * side + sample] = 0
                out[4 + 5 * side, at], out[5 + 5 * side, at] = distance, sqrtf(least)
            _try_pairs(color, weight, totals)
            total: cython.float = 0
            mean: cython.float = 0
            square: cython.float = 0
            contrast: cython.float = 0
            least = 1e9
            for sample in range(8):
                total += weight[sample]
                mean += totals[sample]
                square += totals[8 + sample]
                contrast += totals[16 + sample]
                least = min(least, totals[24 + sample])
            mean /= total
            out[0, at], out[1, at] = mean, sqrtf(max(square / total - mean * mean, 0))
            out[2, at], out[3, at] = sqrtf(least), sqrtf(contrast / total)
            for side in range(2):
                for channel in range(3):
                    gap = 0
                    for sample in range(8):
                        gap += weight[8 * side + sample] * color[24 * side + 8 * channel + sample]
                    out[6 + 5 * side + channel, at] = pixels[row, column, channel] + gap / total
    return result


@cython.cfunc
@cython.inline
@cython.nogil
def _try_pairs(
    color: cython.p_float, weight: cython.p_float, totals: cython.p_float
) -> cython.void:
    """For each background sample, sum over the object's: opacity, its square, contrast, misfit."""
    fits = cython.declare(cython.float[8])
    one: cython.float = 1
    nothing: cython.float = 0
    noise: cython.float = 12  # in squared levels, below which all pairs fit alike
    for back in range(8):
        totals[back] = totals[8 + back] = totals[16 + back] = 0
        totals[24 + back] = 1e9
    for front in range(8):
        for back in range(8):
            red: cython.float = color[24 + front] - color[back]
            green: cython.float = color[32 + front] - color[8 + back]
            blue: cython.float = color[40 + front] - color[16 + back]
            contrast: cython.float = red * red + green * green + blue * blue + one
            along: cython.float = red * color[back] + green * color[8 + back]
            opacity: cython.float = -(along + blue * color[16 + back]) / contrast
            opacity = min(max(opacity, nothing), one)
            red = color[back] + opacity * red
            green = color[8 + back] + opacity * green
            blue = color[16 + back] + opacity * blue
            misfit: cython.float = red * red + green * green + blue * blue
            fit: cython.float = noise / (misfit + noise)
            fit = fit * fit * fit
            fits[back] = fit
            weight[back] += fit
            totals[back] += fit * opacity
            totals[8 + back] += fit * opacity * opacity
            totals[16 + back] += fit * contrast
            totals[24 + back] = min(totals[24 + back], misfit)
        for back in range(8):
            weight[8 + front] += fits[back]
