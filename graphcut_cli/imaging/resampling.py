"""Pictures and label maps at other sizes."""

import math

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Array, Bytes, Shape


def shape_with_area(shape: Shape, area: float) -> Shape:
    """Shrink a shape to about this many pixels, if it has more. No side falls below one."""
    if shape[0] * shape[1] <= area:
        return shape
    scale = math.sqrt(area / (shape[0] * shape[1]))
    height, width = (min(max(round(side * scale), 1), round(area)) for side in shape)
    return height, width


def resize(pixels: Array, shape: Shape) -> Array:
    """Resample 8-bit RGB, or one 8-bit or float32 channel, smoothly."""
    if pixels.shape[:2] == shape:
        return pixels
    shrinking = shape[0] * shape[1] < pixels.shape[0] * pixels.shape[1]
    method = PIL.Image.Resampling.BOX if shrinking else PIL.Image.Resampling.BILINEAR
    return np.asarray(PIL.Image.fromarray(pixels).resize((shape[1], shape[0]), method))


def resize_labels(labels: Array, shape: tuple[int, ...]) -> Array:
    """Resample by taking the value under each new pixel's centre."""
    for axis, size in enumerate(shape):
        labels = labels.take((2 * np.arange(size) + 1) * labels.shape[axis] // (2 * size), axis)
    return labels


def pyramid(pixels: Bytes, smallest: Shape) -> list[Bytes]:
    """The picture at the `smallest` shape, then at about twice the size each time, up to full."""
    levels = [pixels]
    while levels[-1].size > 3 * 8 * smallest[0] * smallest[1]:
        levels.append(np.asarray(PIL.Image.fromarray(levels[-1]).reduce(2)))
    if levels[-1].shape[:2] != smallest:
        levels.append(resize(levels[-1], smallest))
    return levels[::-1]
