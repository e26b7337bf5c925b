"""Pictures for looking at a result: the parts over the image, and a sheet of eigenvectors."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Array, Bytes, Ints
from graphcut_cli.imaging.filters import borders, grow, scattered
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.measures import Measures
from graphcut_cli.imaging.resampling import resize_labels
from graphcut_cli.outputs.captions import add_captions, caption
from graphcut_cli.outputs.palette import part_colors

GUTTER = 4


@dataclass(frozen=True)
class Settings:
    usual_area: int = 150_000  # of a picture with thin lines and letters of `letter_size`
    letter_size: int = 13
    tint: float = 0.35
    light_tint: float = 0.12  # among small parts, where what was missed must show too
    small_share: float = 0.01  # of the picture, for the median part to count as small
    line_share: float = 0.025  # of a small part's width, for its outline's
    dark_line: int = 190  # an outline's strongest channel, on a light picture
    white_quantile: float = 0.995  # of a dim image's values
    dim_level: int = 160  # which that quantile is under
    most_gain: float = 8
    most_planes: int = 16
    least_side: int = 256  # of a plane on the sheet


SETTINGS = Settings()


def overlay(image: Image, labels: Ints, names: Mapping[int, str]) -> Bytes:
    """The image with each part tinted, outlined and numbered. A volume is a sheet of planes."""
    if image.is_volume:
        return _sheet_of_planes(image, labels, names)
    return np.asarray(_marked(_brightened(image, image.appearance), labels, names))


def eigenvector_sheet(vectors: Array) -> Bytes:
    """The vectors along the last axis in rows of three, each stretched from black to white."""
    height, width = vectors.shape[:2]
    sheet = np.full((2 * height + GUTTER, 3 * width + 2 * GUTTER), 255, np.uint8)
    for index, vector in enumerate(np.moveaxis(vectors, 2, 0)):
        top, left = index // 3 * (height + GUTTER), index % 3 * (width + GUTTER)
        shades = (vector - vector.min()) / np.ptp(vector) if np.ptp(vector) else 0.5
        sheet[top : top + height, left : left + width] = np.rint(255 * shades)
    return sheet


def _marked(
    pixels: Bytes, labels: Ints, names: Mapping[int, str], is_section: bool = False
) -> PIL.Image.Image:
    measures, scale = Measures(labels), (labels.size / SETTINGS.usual_area) ** 0.5
    picture = PIL.Image.fromarray(pixels)
    if not len(measures.parts):
        return picture
    colors = part_colors(int(measures.parts[-1]) + 1)
    colors[0] = 0
    tints, edges = _painted(colors, labels), borders(labels)
    if is_section or np.median(measures.pixels) < SETTINGS.small_share * labels.size:
        # White lines on both sides of each edge would leave little else to see.
        picture = PIL.Image.blend(picture, tints, SETTINGS.light_tint)
        width = SETTINGS.line_share * np.median(measures.pixels) ** 0.5
        lines = grow(edges, int(width)) & (labels > 0)
        level = 255 if np.median(_sample(pixels)) < 128 else SETTINGS.dark_line
        inks = colors * (level / colors.max(axis=1, keepdims=True).clip(1))
        picture.paste(_painted(inks.astype(np.uint8), labels), mask=PIL.Image.fromarray(lines))
    else:
        picture = PIL.Image.blend(picture, tints, SETTINGS.tint)
        picture.paste("white", mask=PIL.Image.fromarray(grow(edges, int(scale / 3))))
    add_captions(picture, labels, measures, names, round(SETTINGS.letter_size * scale))
    return picture


def _painted(colors: Bytes, labels: Ints) -> PIL.Image.Image:
    # Looking up one word for each pixel is quicker than three bytes.
    words = np.pad(colors, ((0, 0), (0, 1))).view(np.uint32)[labels, 0]
    return PIL.Image.fromarray(words.view(np.uint8).reshape(*labels.shape, 4)).convert("RGB")


def _brightened(image: Image, pixels: Bytes) -> Bytes:
    """Deep data seldom fills its range, so its viewers stretch it. `--range` is left to stand."""
    if image.samples.itemsize == 1 or image.window is not None:
        return pixels
    white = max(np.quantile(_sample(pixels), SETTINGS.white_quantile), 255 / SETTINGS.most_gain)
    if white >= SETTINGS.dim_level:
        return pixels
    return (np.arange(256) * 255 / white).clip(0, 255).astype(np.uint8)[pixels]


def _sample(pixels: Bytes) -> Bytes:
    return pixels.ravel()[scattered(100_000, pixels.size)]


def _sheet_of_planes(image: Image, labels: Ints, names: Mapping[int, str]) -> Bytes:
    """Evenly spaced among the planes that hold a part. A part has one colour in all of them."""
    planes = np.flatnonzero(labels.any(axis=(1, 2)) | (not labels.any()))
    count = min(len(planes), SETTINGS.most_planes)
    planes = planes[np.linspace(0, len(planes) - 1, count).round().astype(int)]
    shown = _brightened(image, image.appearance[planes])
    zoom = math.ceil(SETTINGS.least_side / max(labels.shape[1:]))
    height, width = (side * zoom for side in labels.shape[1:])
    size = max(SETTINGS.letter_size, width // 30)
    across, heading = math.ceil(count**0.5), 3 * size // 2
    cell = width + GUTTER, heading + height + GUTTER
    whole = across * cell[0] - GUTTER, math.ceil(count / across) * cell[1] - GUTTER
    sheet = PIL.Image.new("RGB", whole, "dimgrey")
    for place, (plane, pixels) in enumerate(zip(planes, shown, strict=True)):
        left, top = place % across * cell[0], place // across * cell[1]
        pixels = np.broadcast_to(pixels, (*pixels.shape[:2], 3))
        pixels, section = (resize_labels(each, (height, width)) for each in (pixels, labels[plane]))
        sheet.paste(_marked(pixels, section, names, is_section=True), (left, top + heading))
        title = caption(f"z = {plane}", size)
        sheet.paste(title, (left + GUTTER, top + (heading - title.height) // 2), title)
    return np.asarray(sheet)
