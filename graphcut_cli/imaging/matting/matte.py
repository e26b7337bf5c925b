"""From a cut to a cut-out at full size."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Bytes, Mask
from graphcut_cli.imaging.filters import grow, is_drawing
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.matting import opacity
from graphcut_cli.imaging.matting.band import padded
from graphcut_cli.imaging.matting.colors import paint
from graphcut_cli.imaging.matting.unknown import SETTINGS as SURVEY
from graphcut_cli.imaging.objects.marks import Marks
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.pose import Pose
from graphcut_cli.imaging.resampling import resize, shape_with_area
from graphcut_cli.imaging.shapes.fields import extent_of


@dataclass(frozen=True)
class Settings:
    """The most pixels that are solved for. Finer detail is taken from the picture's colours."""

    mask_area: int = 600_000
    trimap_area: int = 1_000_000
    drawing_area: int = 16_000_000
    excess: float = 1.5  # an area that is under so many times these is not worth shrinking
    context: int = 32  # pixels around what may be the object, for the background's colours


SETTINGS = Settings()


def soften(image: Image, mask: Mask, marks: Marks | None, cutout: Bytes) -> None:
    """Give the mask's RGBA cut-out its true opacity and colours along the edge, in place."""
    if (extent := extent_of(mask)) is None:
        return
    free = _free_pixels(image, marks)
    is_trimap = bool(marks and marks.is_trimap and (mask > free).any() and not (mask | free).all())
    if is_trimap:
        solve, area = opacity.from_trimap, SETTINGS.trimap_area
        extent = extent.joined(extent_of(free) or extent)
    elif is_drawing(image.picture):
        solve, area = opacity.of_drawing, SETTINGS.drawing_area
    else:
        solve, area = opacity.from_mask, SETTINGS.mask_area
    margin = SURVEY.reach * extent.area**0.5 + SETTINGS.context
    window = extent.grown(margin).within(Box.of(mask.shape))
    picture, mask, free = image.picture[window.slices], mask[window.slices], free[window.slices]
    is_small = window.area < SETTINGS.excess * area
    shape = window.shape if is_small else shape_with_area(window.shape, area)

    pixels, inside = padded(resize(picture, shape)), padded(_shrunk(mask, shape))
    unknown = padded(_shares(free, shape) > (0 if is_trimap else 127))
    if inside.all() or not inside.any() or not unknown.any():
        return
    pose = Pose.of(pixels)
    found = pose.applied(solve(*map(pose.applied, (pixels, inside, unknown))))
    if found.min() < found.max():
        paint(picture, pixels, found, free, cutout[window.slices])


def _free_pixels(image: Image, marks: Marks | None) -> Mask:
    """Marks hold, and so does an edge that the image's own transparency has."""
    free = np.ones(image.shape, bool) if marks is None else marks.unmarked()
    if image.opacity is not None:
        free &= ~grow(image.opacity < 255, 2)
    return free


def _shrunk(mask: Mask, shape: tuple[int, ...]) -> Mask:
    """A part that is thinner than the new pixels stays too."""
    shares = _shares(mask, shape)
    return (shares > 127) | ((shares > 0) & ~grow(shares > 127))


def _shares(mask: Mask, shape: tuple[int, ...]) -> Bytes:
    return resize(mask * np.uint8(255), shape)
