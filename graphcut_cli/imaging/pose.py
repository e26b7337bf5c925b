"""One way round for a picture and for its mirror image.

Regions and colour models grow from small choices, so the order in which pixels are met would
sway a result. Pictures are never turned over, as the models do better for knowing which way is up.
"""

from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes

SAMPLES = 32  # along each side of half a picture


class Pose(NamedTuple):
    is_mirrored: bool

    @classmethod
    def of(cls, pixels: Bytes) -> "Pose":
        """The way round in which a photo's left half is the brighter. A volume stays as it is."""
        if pixels.ndim != 3:
            return cls(False)
        rows = np.arange(SAMPLES) * pixels.shape[0] // SAMPLES
        columns = np.arange(SAMPLES) * pixels.shape[1] // (2 * SAMPLES)
        left, right = (int(pixels[np.ix_(rows, side)].sum()) for side in (columns, -1 - columns))
        return cls(right > left)

    def applied(self, array: Array) -> Array:
        """A second time undoes it."""
        if not self.is_mirrored:
            return array
        if array.ndim == 2:
            return array[:, ::-1].copy()
        # Whole pixels at a time, which is twice as quick as a reversed slice.
        return array.take(np.arange(array.shape[1])[::-1], axis=1)


AS_IT_LIES = Pose(is_mirrored=False)
