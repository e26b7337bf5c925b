"""The matting Laplacian on some pixels of a picture, and the colours that an opacity mixes.

Pictures are flat, with a margin of two pixels that no listed pixel lies in.
"""

from typing import Any

import cython
import numpy as np


def laplacian(
    color: cython.const_uchar[:, ::1],
    width: cython.Py_ssize_t,
    place: cython.const_int[::1],
    count: cython.Py_ssize_t,
    centers: cython.const_longlong[::1],
    ridge: cython.double,
) -> Any:
    """The 5 x 5 weights of each pixel with a place (Levin, Lischinski and Weiss, 2008).

    In the 3 x 3 window at each centre, opacity should be a linear function of colour.
    """
    result = np.zeros((count, 25), np.float32)
    weights: cython.float[:, ::1] = result
    window = cython.declare(cython.double[36])
    with cython.nogil:
        for at in range(centers.shape[0]):
            corner = centers[at] - width - 1
            for channel in range(3):
                for cell in range(9):
                    window[12 * channel + cell] = color[_in_window(corner, cell, width), channel]
            _whiten(window, ridge)
            for cell in range(9):
                row = place[_in_window(corner, cell, width)]
                if row < 0:
                    continue
                first = 12 - _in_window(0, cell, 5)
                weights[row, 12] += 1
                for other in range(9):
                    weights[row, _in_window(first, other, 5)] -= _affinity(window, cell, other)
    return result


@cython.cfunc
@cython.inline
@cython.nogil
def _in_window(
    corner: cython.Py_ssize_t, cell: cython.Py_ssize_t, width: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    return corner + cell // 3 * width + cell % 3


@cython.cfunc
@cython.inline
@cython.nogil
def _whiten(window: cython.p_double, ridge: cython.double) -> cython.void:
    """Make the channels orthonormal by Gram-Schmidt, which inverts their covariance.

    Each has 12 coordinates: its nine pixels, and three that are set to the ridge here.
    """
    for channel in range(3):
        own: cython.p_double = window + 12 * channel
        total: cython.double = 0
        for cell in range(9):
            total += own[cell]
        for cell in range(9):
            own[cell] -= total / 9
        for other in range(3):
            own[9 + other] = ridge * (other == channel)
        for other in range(channel):
            earlier: cython.p_double = window + 12 * other
            _subtract(own, earlier, _product(own, earlier))
        _subtract(own, own, 1 - _product(own, own) ** -0.5)  # leaves a length of 1


@cython.cfunc
@cython.inline
@cython.nogil
def _product(one: cython.p_double, other: cython.p_double) -> cython.double:
    total: cython.double = 0
    for at in range(12):
        total += one[at] * other[at]
    return total


@cython.cfunc
@cython.inline
@cython.nogil
def _subtract(own: cython.p_double, other: cython.p_double, factor: cython.double) -> cython.void:
    for at in range(12):
        own[at] -= factor * other[at]


@cython.cfunc
@cython.inline
@cython.nogil
def _affinity(
    window: cython.p_double, cell: cython.Py_ssize_t, other: cython.Py_ssize_t
) -> cython.double:
    total: cython.double = 1.0 / 9
    for channel in range(3):
        total += window[12 * channel + cell] * window[12 * channel + other]
    return total


def times(
    weights: cython.const_float[:, ::1],
    cells: cython.const_longlong[::1],
    width: cython.Py_ssize_t,
    plane: cython.const_float[::1],
) -> Any:
    """The weighted sum of the plane around each cell."""
    result = np.empty(cells.shape[0], np.float32)
    product: cython.float[::1] = result
    sums = cython.declare(cython.float[5])
    with cython.nogil:
        for at in range(cells.shape[0]):
            corner = cells[at] - 2 * width - 2
            for across in range(5):
                sums[across] = 0
            for down in range(5):
                for across in range(5):
                    sums[across] += (
                        weights[at, 5 * down + across] * plane[corner + down * width + across]
                    )
            product[at] = (sums[0] + sums[1]) + (sums[2] + sums[3]) + sums[4]
    return result


def unmix(
    color: cython.const_uchar[:, ::1],
    opacity: cython.const_float[::1],
    width: cython.Py_ssize_t,
    cells: cython.const_longlong[::1],
    place: cython.const_int[::1],
    sides: cython.float[:, :, ::1],
    stiffness: cython.float,
    sweeps: cython.int,
) -> None:
    """Improve each cell's background and object colours in place (Germer and others, 2020).

    They should mix to the picture, and be smooth, above all where the opacity changes.
    """
    totals = cython.declare(cython.float[2])
    means = cython.declare(cython.float[6])
    shares = cython.declare(cython.float[2])
    with cython.nogil:
        for sweep in range(sweeps):
            for turn in range(cells.shape[0]):
                at = cells.shape[0] - 1 - turn if sweep % 2 else turn
                cell = cells[at]
                shares[0], shares[1] = 1 - opacity[cell], opacity[cell]
                for side in range(2):
                    totals[side] = stiffness  # its present colour counts a little too
                    for channel in range(3):
                        means[3 * side + channel] = stiffness * sides[at, side, channel]
                for step in range(4):
                    other = cell + (width if step & 2 else 1) * (step % 2 * 2 - 1)
                    weight: cython.float = stiffness + abs(opacity[other] - opacity[cell])
                    if place[other] >= 0:
                        for side in range(2):
                            totals[side] += weight
                            for channel in range(3):
                                means[3 * side + channel] += (
                                    weight * sides[place[other], side, channel]
                                )
                    else:  # a pixel that is not listed shows one side alone
                        side = 1 if opacity[other] > 0.5 else 0
                        totals[side] += weight
                        for channel in range(3):
                            means[3 * side + channel] += weight * color[other, channel]
                back_ease: cython.float = 1 / totals[0]
                front_ease: cython.float = 1 / totals[1]
                back_share: cython.float = shares[0] * back_ease
                front_share: cython.float = shares[1] * front_ease
                scale: cython.float = 1 / (1 + shares[0] * back_share + shares[1] * front_share)
                for channel in range(3):
                    back: cython.float = means[channel] * back_ease
                    front: cython.float = means[3 + channel] * front_ease
                    misfit: cython.float = (
                        color[cell, channel] - shares[0] * back - shares[1] * front
                    )
                    sides[at, 0, channel] = back + back_share * scale * misfit
                    sides[at, 1, channel] = front + front_share * scale * misfit


def enlarge(
    picture: cython.const_uchar[:, :, :],
    free: cython.const_uchar[:, :],
    small: cython.const_uchar[:, :, ::1],
    opacity: cython.const_float[:, ::1],
    place: cython.const_int[:, ::1],
    sides: cython.const_float[:, :, ::1],
    noise: cython.float,
    cutout: cython.uchar[:, :, :],
) -> None:
    """Carry a matte from the small picture to the free pixels of the full one, as RGBA.

    Detail that the small picture lacks moves the opacity as far as it moves the colour from the
    background's towards the object's. The cut-out's other pixels stay as they are.
    """
    down: cython.double = (small.shape[0] - 4) / cython.cast(cython.double, picture.shape[0])
    across: cython.double = (small.shape[1] - 4) / cython.cast(cython.double, picture.shape[1])
    back = cython.declare(cython.float[3])
    front = cython.declare(cython.float[3])
    detail = cython.declare(cython.float[3])
    at: cython.Py_ssize_t
    top: cython.Py_ssize_t
    left: cython.Py_ssize_t
    with cython.nogil:
        for row in range(picture.shape[0]):
            y: cython.double = (row + 0.5) * down + 1.5
            top = cython.cast(cython.Py_ssize_t, y)
            for column in range(picture.shape[1]):
                if not free[row, column]:
                    continue
                x: cython.double = (column + 0.5) * across + 1.5
                left = cython.cast(cython.Py_ssize_t, x)
                near_row = cython.cast(cython.Py_ssize_t, y + 0.5)
                near_column = cython.cast(cython.Py_ssize_t, x + 0.5)
                nearest = place[near_row, near_column]
                if nearest < 0:
                    is_solid: cython.bint = opacity[near_row, near_column] > 0.5
                    if is_solid != (cutout[row, column, 3] > 0):
                        for channel in range(3):
                            cutout[row, column, channel] = picture[row, column, channel] * is_solid
                        cutout[row, column, 3] = 255 * is_solid
                    continue
                share: cython.float = 0
                for channel in range(3):
                    back[channel] = front[channel] = 0
                    detail[channel] = picture[row, column, channel]
                for corner in range(4):
                    at_row, at_column = top + corner // 2, left + corner % 2
                    weight: cython.float = (1 - abs(y - at_row)) * (1 - abs(x - at_column))
                    at = place[at_row, at_column] if place[at_row, at_column] >= 0 else nearest
                    share += weight * opacity[at_row, at_column]
                    for channel in range(3):
                        back[channel] += weight * sides[at, 0, channel]
                        front[channel] += weight * sides[at, 1, channel]
                        detail[channel] -= weight * small[at_row, at_column, channel]
                level = _level(share, detail, back, front, noise)
                for channel in range(3):
                    shade = _shade(
                        picture[row, column, channel], back[channel], front[channel], level
                    )
                    cutout[row, column, channel] = shade
                cutout[row, column, 3] = level


@cython.cfunc
@cython.inline
@cython.nogil
def _level(
    share: cython.float,
    detail: cython.p_float,
    back: cython.p_float,
    front: cython.p_float,
    noise: cython.float,
) -> cython.uchar:
    """The opacity in 8 bits, once the detail has moved the small matte's share."""
    along: cython.float = 0
    contrast: cython.float = noise * noise
    for channel in range(3):
        gap: cython.float = front[channel] - back[channel]
        along += detail[channel] * gap
        contrast += gap * gap
    # Where the small matte is pure, detail is one side's own texture.
    share += min(16 * share * (1 - share), 1) * along / contrast
    return _byte(255 * share)


@cython.cfunc
@cython.inline
@cython.nogil
def _shade(
    seen: cython.float, back: cython.float, front: cython.float, level: cython.uchar
) -> cython.uchar:
    """The object's colour in one channel, with its part of what the mix does not explain."""
    share: cython.float = level / 255.0
    blame: cython.float = share / (share * share + (1 - share) * (1 - share))
    mixed: cython.float = share * front + (1 - share) * back
    return _byte(front + blame * (seen - mixed)) if level else 0


@cython.cfunc
@cython.inline
@cython.nogil
def _byte(value: cython.float) -> cython.uchar:
    return cython.cast(cython.uchar, min(max(value, 0), 255) + 0.5)
