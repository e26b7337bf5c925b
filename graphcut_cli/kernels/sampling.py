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
    result = np.empty((14, rows.shape[0]), np.float32)
    out: cython.float[:, ::1] = result
    color = cython.declare(cython.float[48])  # each sample's, less the pixel's own
    weight = cython.declare(cython.float[16])  # each sample's, over all its pairs
    totals = cython.declare(cython.float[32])
    with cython.nogil:
        for at in range(rows.shape[0]):
            row, column = rows[at], columns[at]
            for side in range(2):
                own: cython.p_float = cython.address(color[24 * side])
                out[4 + 5 * side, at] = _sample(pixels, nearest_of, offsets, side, row, column, own)
                out[5 + 5 * side, at] = _least_length(own)
            _try_pairs(color, weight, totals)
            total = _sum(weight)
            mean = _sum(totals) / total
            square = _sum(cython.address(totals[8])) / total
            out[0, at], out[1, at] = mean, sqrtf(max(square - mean * mean, 0))
            out[2, at] = sqrtf(_least(cython.address(totals[24])))
            out[3, at] = sqrtf(_sum(cython.address(totals[16])) / total)
            for side in range(2):
                for channel in range(3):
                    gap: cython.float = 0
                    for sample in range(8):
                        gap += weight[8 * side + sample] * color[24 * side + 8 * channel + sample]
                    out[6 + 5 * side + channel, at] = pixels[row, column, channel] + gap / total
    return result


@cython.cfunc
@cython.inline
@cython.nogil
def _sample(
    pixels: cython.const_uchar[:, :, ::1],
    nearest_of: cython.const_int[:, :, :, ::1],
    offsets: cython.const_float[:, :, ::1],
    side: cython.Py_ssize_t,
    row: cython.Py_ssize_t,
    column: cython.Py_ssize_t,
    color: cython.p_float,
) -> cython.float:
    """Fill in eight colours of this side, less the pixel's own, and return the side's distance."""
    down: cython.float = nearest_of[side, row, column, 0] - row
    across: cython.float = nearest_of[side, row, column, 1] - column
    distance = sqrtf(down * down + across * across)
    reach: cython.float = 1.5 * distance + 8
    pattern = row % 4 * 4 + column % 4
    y: cython.Py_ssize_t
    x: cython.Py_ssize_t
    for sample in range(8):
        y = cython.cast(cython.Py_ssize_t, row + reach * offsets[pattern, sample, 0])
        x = cython.cast(cython.Py_ssize_t, column + reach * offsets[pattern, sample, 1])
        y, x = min(max(y, 0), pixels.shape[0] - 1), min(max(x, 0), pixels.shape[1] - 1)
        y, x = nearest_of[side, y, x, 0], nearest_of[side, y, x, 1]
        for channel in range(3):
            color[8 * channel + sample] = pixels[y, x, channel] - pixels[row, column, channel]
    return distance


@cython.cfunc
@cython.inline
@cython.nogil
def _least_length(color: cython.p_float) -> cython.float:
    squares = cython.declare(cython.float[8])
    for sample in range(8):
        red, green, blue = color[sample], color[8 + sample], color[16 + sample]
        squares[sample] = red * red + green * green + blue * blue
    return sqrtf(_least(squares))


@cython.cfunc
@cython.inline
@cython.nogil
def _least(eight: cython.p_float) -> cython.float:
    least = eight[0]
    for at in range(1, 8):
        least = min(least, eight[at])
    return least


@cython.cfunc
@cython.inline
@cython.nogil
def _sum(eight: cython.p_float) -> cython.float:
    total: cython.float = 0
    for at in range(8):
        total += eight[at]
    return total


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
        weight[back] = 0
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
        weight[8 + front] = _sum(fits)
