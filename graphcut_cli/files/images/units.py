"""A pixel's size in the world, whichever way its file states it."""

import math
from typing import NamedTuple

from graphcut_cli.feedback import note
from graphcut_cli.imaging.image import Image, Metadata

# One spelling for each, which a spreadsheet reads in any encoding.
_SPELLINGS = {
    **dict.fromkeys(["µm", "\N{GREEK SMALL LETTER MU}m", r"\u00B5m", "micron", "microns"], "um"),
    **dict.fromkeys(["", "pixels"], "pixel"),
    "inch": "in",
}
_PIXEL_SCALE, _TRANSFORMATION, _GEO_KEYS, _LINEAR_UNIT_KEY = 33550, 34264, 34735, 3076
_MAP_UNITS = {9001: "m", 9002: "ft", 9003: "ftUS"}


class PixelSize(NamedTuple):
    sides: tuple[float, ...]  # along the image's axes
    unit: str


def pixel_size(image: Image) -> PixelSize:
    """DPI does not count: most files have one that says nothing of what they show."""
    axes = len(image.shape)
    size = _in_microscope(image) or _on_map(image.metadata)
    if size and len(size.sides) == axes and all(0 < side < math.inf for side in size.sides):
        return size
    if size:
        note("the file does not give a pixel's size along every axis, so it is measured in pixels.")
    return PixelSize((1.0,) * axes, "pixel")


def _in_microscope(image: Image) -> PixelSize | None:
    if (spacing := image.metadata.spacing) is None:
        return None
    # ImageJ leaves out a spacing of 1.
    plane = abs(spacing.plane or float(spacing.convention == "imagej"))
    sides = (plane, spacing.row, spacing.column)[-len(image.shape) :]
    return PixelSize(sides, _SPELLINGS.get(spacing.unit, spacing.unit))


def _on_map(metadata: Metadata) -> PixelSize | None:
    """Only a projected map has a unit of length; a degree's varies."""
    tags = {code: value for code, _, _, value in metadata.georeference}
    keys = tags.get(_GEO_KEYS, ())  # four numbers each: the key first, and its value last
    unit = _MAP_UNITS.get(dict(zip(keys[::4], keys[3::4], strict=False)).get(_LINEAR_UNIT_KEY, 0))
    if unit and len(scale := tags.get(_PIXEL_SCALE, ())) >= 2:
        return PixelSize((abs(scale[1]), abs(scale[0])), unit)
    if unit and len(matrix := tags.get(_TRANSFORMATION, ())) == 16:
        return PixelSize((math.hypot(matrix[1], matrix[5]), math.hypot(matrix[0], matrix[4])), unit)
    return None
