"""Shi and Malik's (2000) graph of all pixels, weighted by likeness in HSV and by nearness."""

import math

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Ints
from graphcut_cli.core.graph import Graph, renumber_kept
from graphcut_cli.feedback import InputError, note
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.regions.merging import pixel_pairs
from graphcut_cli.imaging.resampling import pyramid, resize, shape_with_area
from graphcut_cli.imaging.segments.image_graph import ImageGraph
from graphcut_cli.kernels.pixels import pixel_edges

MAX_AREA = 512 * 512  # a larger image is cut at this area
MAX_EDGES = 100_000_000
EDGE_AFFINITY = 0.1  # HCS's default threshold: like pixels up to three apart


def pixel_graph(image: Image, radius: float, sigma_color: float, sigma_space: float) -> ImageGraph:
    """w = exp(-|ΔF|²/sigma_color) exp(-|ΔX|²/sigma_space) within the radius, and 1 to itself."""
    shape = image.shape
    if shape[0] * shape[1] > MAX_AREA:
        shape = shape_with_area(shape, MAX_AREA)
        note(
            f"the pixel graph is built at {shape[1]} x {shape[0]}, and borders are refined at "
            "full size."
        )
    levels, shown = pyramid(image.appearance, shape), np.ones(shape, bool)
    if image.valid is not None:
        shown = resize(image.valid.astype(np.float32), shape) > 0
    node = renumber_kept(shown.ravel())

    down, across = (min(int(radius), side - 1) for side in shape)
    offset = np.mgrid[: down + 1, -across : across + 1].reshape(2, -1).T[across + 1 :]
    offset = np.ascontiguousarray(offset[np.hypot(*offset.T) <= radius], np.int32)
    if len(offset) * len(node) > MAX_EDGES:
        raise InputError(f"--radius {radius:g} would make over {MAX_EDGES:,} edges. Lower it.")
    feature = _hsv_cone(levels[0]) / math.sqrt(sigma_color)
    nearness = np.exp(-(offset**2).sum(axis=1) / sigma_space)
    tail, head, weight = pixel_edges(feature, node.reshape(shape), offset, nearness)
    graph = Graph(tail, head, weight, np.ones(np.count_nonzero(shown)))

    one, other = (node[side] for side in pixel_pairs(shape))
    touching = one[(one >= 0) & (other >= 0)], other[(one >= 0) & (other >= 0)]
    return ImageGraph(
        image=image,
        graph=graph,
        node_map=_filled(node).reshape(shape),
        levels=levels,
        touching=touching,
        affinity=weight,
        edge_affinity=EDGE_AFFINITY,
        is_of_pixels=True,
    )


def _hsv_cone(pixels: Bytes) -> Floats:
    """F = (v, v s sin h, v s cos h), with the hue in radians."""
    red, green, blue = np.moveaxis(pixels, 2, 0) / 255
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    sixths = np.select(
        [value == red, value == green],
        [green - blue, 2 * chroma + blue - red],
        4 * chroma + red - green,
    )
    hue = np.pi / 3 * sixths / np.maximum(chroma, 1e-9)
    return np.dstack([value, chroma * np.sin(hue), chroma * np.cos(hue)])


def _filled(node: Ints) -> Ints:
    """A pixel that is not valid takes the last node before it. Painting blanks it again."""
    return np.maximum.accumulate(node).clip(0)
