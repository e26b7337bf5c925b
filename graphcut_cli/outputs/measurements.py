"""The columns of `--table` for an image or a volume."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Array
from graphcut_cli.files.images.units import pixel_size
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.measures import Measures
from graphcut_cli.imaging.segmentation import Segmentation
from graphcut_cli.outputs.classes import class_names

_COLORS = ("red", "green", "blue")


def measurements(result: Segmentation) -> dict[str, list[Any]]:
    """A value for each part that has pixels, or None where it has no such value."""
    sides, unit = pixel_size(result.image)
    measures = Measures(result.labels, sides)
    parts, names = measures.parts.tolist(), class_names(result)
    columns: dict[str, list[Any]] = {"part": parts, "class": [names.get(part) for part in parts]}
    if "confidence" in result.details:
        confidences = dict(enumerate(result.details["confidence"], 1))
        columns["confidence"] = [confidences.get(part) for part in parts]
    columns["unit"] = [unit] * len(parts)
    for title, values in (*_geometry(measures, result.image), *_channels(measures, result.image)):
        cells = values.astype(object)
        cells[~np.isfinite(values)] = None
        columns[title] = cells.tolist()
    return columns


def _geometry(measures: Measures, image: Image) -> Iterator[tuple[str, Array]]:
    axes, (low, high) = "xyz"[: len(image.shape)], measures.box
    yield "volume" if image.is_volume else "area", measures.size
    yield "pixels", measures.pixels
    for title, values in [("centroid_{}", measures.centroid), ("{}0", low), ("{}1", high)]:
        yield from zip(map(title.format, axes), values[::-1], strict=True)
    at_edge = (low == 0) | (high == np.array(image.shape)[:, None])
    yield "on_border", at_edge.any(axis=0).astype(int)
    yield "diameter", measures.diameter
    yield "major_axis", measures.axis_lengths[-1]
    yield "minor_axis", measures.axis_lengths[0]
    if image.is_volume:
        return
    yield "perimeter", measures.perimeter
    # The perimeter runs inside the part, so the smallest ones would pass 1.
    of_disc = 4 * math.pi * measures.size
    yield "circularity", of_disc / np.maximum(measures.perimeter**2, of_disc)
    yield "eccentricity", measures.eccentricity
    yield "orientation", np.degrees(measures.orientation)


def _channels(measures: Measures, image: Image) -> Iterator[tuple[str, Array]]:
    """One dye finds the cells, and the others are measured in them."""
    image = image.with_all_channels or image
    for index in range(image.channel_count):
        name = _COLORS[index] if image.is_color and index < 3 else index + 1
        total, least, greatest = measures.brightness(image.samples[..., index])
        yield f"mean_{name}", total / measures.pixels
        yield f"min_{name}", least * 1  # a number, where the samples are true or false
        yield f"max_{name}", greatest * 1
        yield f"sum_{name}", total
