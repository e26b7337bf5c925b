"""Flat art on a plain backdrop, where all that is not the backdrop is the object.

A cut made for photos would drop its letters and thin lines as specks.
"""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Bytes, Mask
from graphcut_cli.imaging.filters import borders, grow, rim_of, scattered
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.marks import ObjectMarks


@dataclass(frozen=True)
class Settings:
    """Differences are in 8-bit levels, in the channel that differs most."""

    same: int = 5  # within a flat colour, as JPEG leaves it
    ringing: int = 24  # and beside an edge
    distinct: int = 30  # between two flat colours; nearer ones are a photo's shading
    most_colors: int = 12
    flat_share: float = 0.9  # of the ink away from its edges, that has those colours
    even_share: float = 0.25  # of the ink, that must lie away from edges and texture
    plain_border: float = 0.9  # of the image's border, that is the backdrop
    samples: int = 4000


SETTINGS = Settings()


def ink_of(image: Image, marks: ObjectMarks) -> Mask | None:
    """Over the marks' window. None if this is no such art, or if the marks say more than a box."""
    clicks = len(marks.clicks_on) + len(marks.clicks_off)
    if image.is_volume or clicks or marks.paint is not None or marks.rough is not None:
        return None
    area = marks.box.within(marks.window) if marks.box else marks.window
    pixels = image.appearance[area.slices]
    rim = rim_of(pixels)
    backdrop = np.median(rim, axis=0).astype(np.uint8)
    # Ink on a box's edge may be a neighbour's, so that box is cut as in a photo.
    is_plain = _differences(rim, backdrop) <= SETTINGS.ringing
    if is_plain.mean() < (1 if marks.is_boxed else SETTINGS.plain_border):
        return None
    if np.median(_differences(rim, backdrop)) > 1:  # a camera's noise
        return None
    if not _is_flat(pixels, backdrop):
        return None
    found = np.zeros(marks.window.shape, bool)
    is_cut_out = image.valid is not None and not rim_of(image.valid[area.slices]).any()
    ink = (
        image.valid[area.slices]
        if image.valid is not None and is_cut_out
        else _ink(pixels, backdrop)
    )
    found[area.seen_from(marks.window).slices] = ink
    return found


def _differences(colors: Bytes, other: Bytes) -> Bytes:
    gaps = np.maximum(colors, other) - np.minimum(colors, other)
    return np.maximum(np.maximum(gaps[..., 0], gaps[..., 1]), gaps[..., 2])


def _is_flat(pixels: Bytes, backdrop: Bytes) -> bool:
    """Whether a few distinct colours make up what is not the backdrop, away from edges."""
    height, width = pixels.shape[:2]
    rows, columns = np.divmod(scattered(10 * SETTINGS.samples, height * width), width)
    colors = pixels[rows, columns]
    beside = [
        pixels[(rows + down).clip(0, height - 1), (columns + across).clip(0, width - 1)]
        for down, across in [(1, 0), (-1, 0), (0, 1), (0, -1)]
    ]
    roughness = np.max([_differences(colors, each) for each in beside], axis=0)
    is_ink = _differences(colors, backdrop) > SETTINGS.same
    even = colors[is_ink & (roughness <= SETTINGS.same // 2)]
    left = even[: SETTINGS.samples]
    if len(even) <= SETTINGS.even_share * np.count_nonzero(is_ink):
        return _is_lettering(colors[_differences(colors, backdrop) > SETTINGS.ringing])
    total, flat = len(left), 0
    for _ in range(SETTINGS.most_colors):
        if not len(left):
            break
        bins = (left // 8).astype(int) @ (1024, 32, 1)
        color = np.median(left[bins == np.bincount(bins).argmax()], axis=0).astype(np.uint8)
        gaps = _differences(left, color)
        flat += int(np.count_nonzero(gaps <= SETTINGS.same))
        left = left[gaps > SETTINGS.distinct]
    return flat >= SETTINGS.flat_share * total


def _is_lettering(colors: Bytes) -> bool:
    """Thin strokes have no even middle, but many of their pixels have exactly one colour."""
    counts = np.unique(colors, axis=0, return_counts=True)[1]
    return bool(counts.max(initial=0) > SETTINGS.even_share * len(colors))


def _ink(pixels: Bytes, backdrop: Bytes) -> Mask:
    """At an edge, a pixel is ink if it is at least half as strong as its strongest neighbour."""
    strength = _differences(pixels, backdrop)
    ink = strength > SETTINGS.ringing
    rows, columns = np.nonzero(ink & borders(ink))
    steps = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1)]
    padded = np.pad(strength, 1)
    strongest = np.max(
        [padded[rows + 1 + down, columns + 1 + across] for down, across in steps], axis=0
    )
    ink[rows, columns] = strength[rows, columns] >= strongest // 2
    # A pale colour is ink where it fills an area, which ringing does not.
    return ink | grow(~grow(strength <= SETTINGS.same, 3), 2)
