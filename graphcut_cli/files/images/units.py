"""A pixel's size in the world, whichever way its file states it."""

import math
from typing import NamedTuple

from graphcut_cli.feedback import note
from graphcut_cli.files.images.georeference import placement_of
from graphcut_cli.imaging.image import Image, Metadata

# One spelling for each, which a spreadsheet reads in any encoding.
_SPELLINGS = {
    **dict.fromkeys(["µm", "\N{GREEK SMALL LETTER MU}m", r"\u00B5m", "micron", "microns"], "um"),
    **dict.fromkeys(["", "pixels"], "pixel"),
    "inch": "in",
}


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
    placement = placement_of(metadata)
    if placement is None or placement.unit is None:
        return None
    across, down = (math.hypot(*step) for step in placement.matrix.T[:2])
    return PixelSize((down, across), placement.unit)
