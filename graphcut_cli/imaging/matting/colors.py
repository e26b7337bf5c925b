"""Taking the background out of the pixels that are partly the object's."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Mask
from graphcut_cli.imaging.filters import borders, grow
from graphcut_cli.imaging.matting.band import Band
from graphcut_cli.imaging.matting.mixes import mixes
from graphcut_cli.kernels import matting


@dataclass(frozen=True)
class Settings:
    pure: float = 0.02  # a pixel that is this near to either side shows that side's colour
    stiffness: float = 0.01  # of either side's colour, where the opacity does not change
    sweeps: int = 6
    noise: float = 12  # in 8-bit levels: finer detail than the working size's needs more contrast


SETTINGS = Settings()


def unmixed(pixels: Bytes, opacity: Floats) -> tuple[Band, Floats]:
    """The pixels that are mixed or beside one, and each one's background and object colours."""
    is_mixed = (opacity > 0) & (opacity < 1)
    band = Band(pixels, grow(is_mixed | borders(opacity > 0.5)))
    clear = opacity <= max(SETTINGS.pure, opacity.min())
    solid = opacity >= min(1 - SETTINGS.pure, opacity.max())
    found = mixes(band, _inner(clear), _inner(solid))
    sides = np.ascontiguousarray(np.stack([found.back.color.T, found.front.color.T], axis=1))
    matting.unmix(
        band.colors,
        opacity.ravel(),
        band.width,
        band.cells,
        band.places,
        sides,
        SETTINGS.stiffness,
        SETTINGS.sweeps,
    )
    return band, sides


def paint(picture: Bytes, pixels: Bytes, opacity: Floats, free: Mask, cutout: Bytes) -> None:
    """Write the object's colours and opacity along its edge into an RGBA `cutout` of the picture.

    `pixels` and `opacity` show the same picture, at any smaller size.
    """
    band, sides = unmixed(pixels, opacity)
    places = band.places.reshape(opacity.shape)
    matting.enlarge(
        picture, free.view(np.uint8), pixels, opacity, places, sides, SETTINGS.noise, cutout
    )


def _inner(side: Mask) -> Mask:
    """The pixels next to the edge have some of the other side in them, whatever their opacity."""
    inner = side & ~grow(~side)
    return inner if inner.any() else side
