"""One way round for a picture and for its mirror image.

Regions and colour models grow from small choices, so the order in which pixels are met would
sway a result. Pictures are never turned over, as the models do better for knowing which way is up.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array
from graphcut_cli.imaging.image import Image

SAMPLES = 32  # along each side of half a picture


class Pose(NamedTuple):
    is_mirrored: bool

    @classmethod
    def of(cls, pixels: Array) -> "Pose":
        """The way round in which a photo's left half is the brighter. A volume stays as it is."""
        if pixels.ndim != 3:
            return cls(False)
        rows = np.arange(SAMPLES) * pixels.shape[0] // SAMPLES
        columns = np.arange(SAMPLES) * pixels.shape[1] // (2 * SAMPLES)
        left, right = (pixels[np.ix_(rows, side)] for side in (columns, -1 - columns))
        return cls(bool(np.nansum(right, dtype=float) > np.nansum(left, dtype=float)))

    def applied(self, array: Array) -> Array:
        """A second time undoes it."""
        if not self.is_mirrored:
            return array
        if array.ndim == 2:
            return array[:, ::-1].copy()
        # Whole pixels at a time, which is twice as quick as a reversed slice.
        return array.take(np.arange(array.shape[1])[::-1], axis=1)

    def image(self, image: Image) -> Image:
        if not self.is_mirrored:
            return image
        arrays = {name: getattr(image, name) for name in ("samples", "valid", "alpha")}
        mirrored: dict[str, Any] = {
            name: self.applied(each) for name, each in arrays.items() if each is not None
        }
        return replace(image, **mirrored)


AS_IT_LIES = Pose(is_mirrored=False)
