"""Pictures for looking at a result: the parts over the image, and a sheet of eigenvectors."""

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Array, Bytes, Ints
from graphcut_cli.imaging.filters import borders, depths, grow
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.resampling import resize_labels, shape_with_area
from graphcut_cli.outputs.palette import part_colors

MAX_NUMBERED = 200
GUTTER = 4


def overlay(image: Image, labels: Ints) -> Bytes:
    """The image with each part tinted, outlined and numbered. Pixels in no part are dimmed."""
    from PIL import ImageDraw, ImageFont

    count, scale = int(labels.max()) + 1, (labels.size / 150_000) ** 0.5
    colors = part_colors(count)
    colors[0] = 0
    # Looking up one word for each pixel is quicker than three bytes.
    words = np.pad(colors, ((0, 0), (0, 1))).view(np.uint32)[labels, 0]
    tints = PIL.Image.fromarray(words.view(np.uint8).reshape(*labels.shape, 4))
    picture = PIL.Image.blend(PIL.Image.fromarray(image.appearance), tints.convert("RGB"), 0.35)
    picture.paste("white", mask=PIL.Image.fromarray(grow(borders(labels), int(scale / 3))))
    size = max(round(13 * scale), 9)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(size)
    for part, (y, x) in _innermost_points(labels).items():
        pen.text(
            (x, y), str(part), "white", font, "mm", stroke_width=size // 10 + 1, stroke_fill="black"
        )
    return np.asarray(picture)


def eigenvector_sheet(vectors: Array) -> Bytes:
    """The vectors along the last axis in rows of three, each stretched from black to white."""
    height, width = vectors.shape[:2]
    sheet = np.full((2 * height + GUTTER, 3 * width + 2 * GUTTER), 255, np.uint8)
    for index, vector in enumerate(np.moveaxis(vectors, 2, 0)):
        top, left = index // 3 * (height + GUTTER), index % 3 * (width + GUTTER)
        shades = (vector - vector.min()) / np.ptp(vector) if np.ptp(vector) else 0.5
        sheet[top : top + height, left : left + width] = np.rint(255 * shades)
    return sheet


def _innermost_points(labels: Ints) -> dict[int, tuple[float, float]]:
    """For each of the largest parts, a point far from its edges."""
    small = resize_labels(labels, shape_with_area(labels.shape, 20_000))
    near_edge = borders(small)
    near_edge[[0, -1]] = near_edge[:, [0, -1]] = True
    depth = depths(~near_edge)
    points = {}
    for part in range(1, min(int(small.max()), MAX_NUMBERED) + 1):
        inside = np.where(small == part, depth, -1)
        if inside.max() >= 0:
            deepest = np.argwhere(inside == inside.max())
            y, x = (deepest[len(deepest) // 2] + 0.5) * labels.shape / small.shape
            points[part] = y, x
    return points
