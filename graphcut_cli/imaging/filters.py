"""Colour conversion and filters on float32 grids.

scikit-image and SciPy have these too, but importing them takes longer than segmenting a photo.
"""

import math

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes, Floats, Mask
from graphcut_cli.kernels import filters

_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)
# sRGB to XYZ over the D65 white, so each row adds up to 1.
_XYZ = np.array(
    [[0.43395, 0.37622, 0.18983], [0.21267, 0.71516, 0.07217], [0.01776, 0.10948, 0.87276]],
    np.float32,
)
_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]], np.float32)


def to_lab(pixels: Bytes) -> Floats:
    """CIE Lab of RGB pixels, with the channels moved to the first axis."""
    xyz = _XYZ @ _LINEAR.take(pixels.reshape(-1, 3)).T
    lab = _LAB @ np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    lab[0] -= 16
    return lab.reshape(3, *pixels.shape[:-1])


def scattered(count: int, size: int) -> Array:
    """Indices below `size`. Golden-ratio steps spread evenly and never lock on to a pattern."""
    return (np.arange(count) * 0.6180339887 % 1 * size).astype(int)


def blur(grid: Floats, sigma: float) -> Floats:
    """Gaussian blur along the first two axes."""
    taps = np.exp(-0.5 * (np.arange(math.ceil(2.5 * sigma) + 1, dtype=np.float32) / sigma) ** 2)
    return filters.blur(np.ascontiguousarray(grid), taps / (2 * taps.sum() - 1))


def halve(grid: Floats) -> Floats:
    """Average 2x2 blocks along the first two axes; an odd last row or column stands alone."""
    height, width = grid.shape[:2]
    rows = grid[::2].copy()
    rows[: height // 2] += grid[1::2]
    rows[height // 2 :] *= 2
    halved = rows[:, ::2] * 0.25
    halved[:, : width // 2] += 0.25 * rows[:, 1::2]
    halved[:, width // 2 :] *= 2
    return halved


def neighbors(plane: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The values above, below, left and right of each pixel."""
    padded = np.concatenate([plane[:1], plane, plane[-1:]])
    beside = np.concatenate([plane[:, :1], plane, plane[:, -1:]], axis=1)
    return padded[:-2], padded[2:], beside[:, :-2], beside[:, 2:]


def grow(mask: Mask, steps: int = 1) -> Mask:
    """Dilate by a square (or cube) of this radius."""
    for axis in list(range(mask.ndim)) * steps:
        before, mask = mask.swapaxes(0, axis), mask.copy()
        after = mask.swapaxes(0, axis)
        after[1:] |= before[:-1]
        after[:-1] |= before[1:]
    return mask


def borders(labels: np.ndarray) -> Mask:
    """The pixels that have a neighbour with another label."""
    found = np.zeros(labels.shape, bool)
    for axis in range(labels.ndim):
        values, marks = labels.swapaxes(0, axis), found.swapaxes(0, axis)
        changes = values[1:] != values[:-1]
        marks[1:] |= changes
        marks[:-1] |= changes
    return found


def rim_of(plane: Array) -> Array:
    """The values along its four sides."""
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])


def depths(mask: Mask) -> Array:
    """How many steps each pixel of a mask is from what lies outside it, or outside the picture."""
    return filters.depths(np.pad(mask, 1).astype(np.int64, order="C"))[1:-1, 1:-1]


def is_drawing(pixels: Bytes) -> bool:
    """Whether a few flat colours make up the picture, as in a logo, text or a blank frame."""
    flat = pixels.reshape(-1, pixels.shape[-1])
    colors = flat[scattered(4000, len(flat))].astype(int) @ 256 ** np.arange(flat.shape[1])
    backdrop, *others = np.sort(np.unique(colors, return_counts=True)[1])[::-1].tolist()
    # A small photo on a plain backdrop is no drawing, so the commonest colour does not count.
    flat_count = sum(others[:8])
    return flat_count >= 0.6 * sum(others) and backdrop + flat_count > 0.9 * len(colors)
