"""What nearby colours of the object and of the background say about the pixels between them."""

from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.matting.band import Band
from graphcut_cli.kernels import sampling


def _offsets() -> Floats:
    """Sixteen patterns of eight steps, which together fill a disc, most densely at its middle."""
    turns = np.arange(128)
    steps = (turns / 128) ** 1.5 * np.exp(2j * np.pi * 0.381966 * turns)
    patterns = steps.reshape(8, 16).T[np.arange(16) * 7 % 16]
    return np.stack([patterns.real, patterns.imag], axis=-1).astype(np.float32, order="C")


_OFFSETS = _offsets()


class Side(NamedTuple):
    distance: Floats  # in pixels
    color_distance: Floats  # to the likest sample
    color: Floats  # a row for each channel


class Mixes(NamedTuple):
    opacity: Floats
    spread: Floats  # of the opacity, among the pairs of samples that fit
    misfit: Floats  # of the best pair
    contrast: Floats  # between the two sides
    back: Side
    front: Side


def mixes(band: Band, background: Mask, solid: Mask) -> Mixes:
    """Both sides must have some pixels."""
    if not (background.any() and solid.any()):
        raise ValueError("there is no colour to sample")
    nearest = np.stack([sampling.nearest(side.view(np.uint8)) for side in (background, solid)])
    rows = sampling.mixes(band.pixels, nearest, *np.divmod(band.cells, band.width), _OFFSETS)
    sides = (Side(own[0], own[1], own[2:]) for own in (rows[4:9], rows[9:]))
    return Mixes(*rows[:4], *sides)


def distances(seeds: Mask) -> Floats:
    """From each pixel to the nearest seed."""
    nearest, (height, width) = sampling.nearest(seeds.view(np.uint8)), seeds.shape
    down = nearest[..., 0] - np.arange(height, dtype=np.float32)[:, None]
    across = nearest[..., 1] - np.arange(width, dtype=np.float32)
    return np.sqrt(down * down + across * across, dtype=np.float32)
