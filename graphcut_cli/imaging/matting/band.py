"""The pixels of a picture whose opacity is sought."""

from functools import cached_property

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes, Floats, Ints, Mask
from graphcut_cli.imaging.filters import blur

MARGIN = 2  # pixels around a picture that the kernels may read, and that no band lies in


class Band:
    """Pictures and planes have the margin. Values on a band are in row order."""

    def __init__(self, pixels: Bytes, chosen: Mask) -> None:
        self.pixels, self.chosen = pixels, inset(chosen, MARGIN)
        self.cells = np.flatnonzero(self.chosen)
        self.colors, self.width = pixels.reshape(-1, 3), chosen.shape[1]

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def places(self) -> Ints:
        """Each pixel's index in the band, or -1."""
        places = np.full(self.chosen.size, -1, np.int32)
        places[self.cells] = np.arange(len(self))
        return places

    @cached_property
    def details(self) -> Floats:
        """How each pixel's colour differs from that around it, with a row for each channel."""
        around = blur(self.pixels.astype(np.float32), 2).reshape(-1, 3)
        return np.ascontiguousarray((self.colors[self.cells] - around[self.cells]).T)

    def of(self, plane: Array) -> Array:
        return plane.take(self.cells)

    def laid_on(self, plane: Array, values: Floats | float) -> Floats:
        """A copy of the plane, with these values on the band."""
        result = plane.astype(np.float32)
        result.ravel()[self.cells] = values
        result[:MARGIN], result[-MARGIN:] = result[MARGIN], result[-MARGIN - 1]
        result[:, :MARGIN], result[:, -MARGIN:] = result[:, [MARGIN]], result[:, [-MARGIN - 1]]
        return result


def inset(mask: Mask, margin: int) -> Mask:
    """The mask, less what lies within this margin of its edge."""
    inner, result = (slice(margin, -margin),) * 2, np.zeros_like(mask)
    result[inner] = mask[inner]
    return result


def padded(array: Array) -> Array:
    margins = [(MARGIN, MARGIN)] * 2 + [(0, 0)] * (array.ndim - 2)
    return np.ascontiguousarray(np.pad(array, margins, mode="edge"))


def unpadded(array: Array) -> Array:
    return np.ascontiguousarray(array[MARGIN:-MARGIN, MARGIN:-MARGIN])
