"""Closing the gaps between like objects that are marked with strokes.

Midway between two such strokes, each object's own cut sees the other's ground, and stops short.
"""

from collections.abc import Sequence

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes, Ints, Mask
from graphcut_cli.core.grid import pieces_of
from graphcut_cli.imaging.filters import grow
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.settling import Cut

LIKENESS = 0.6  # the most that a gap's mean colour is from an object's, in that one's spreads,
MOST_SHIFT = 12  # and in 8-bit levels


def with_gaps(cuts: Sequence[Cut], together: Cut, image: Image) -> list[Cut]:
    """Let objects claim what a cut of them all fills between them, if it has their colour."""
    gaps = together.painted(image.shape)
    for cut in cuts:
        gaps[cut.window] &= ~cut.mask
    piece = pieces_of(gaps)
    colors = _mean_colors(image.appearance, piece, gaps)
    wanted = [_like_neighbors(cut, image.appearance, piece, colors) for cut in cuts]
    is_between = np.bincount(np.concatenate(wanted), minlength=len(colors)) > 1
    return [
        cut._replace(mask=cut.mask | np.isin(piece[cut.window], own[is_between[own]]))
        for cut, own in zip(cuts, wanted, strict=True)
    ]


def _mean_colors(pixels: Bytes, piece: Ints, where: Mask) -> Array:
    sums = [np.bincount(piece[where], channel, 1) for channel in pixels[where].T]
    return np.transpose(sums) / np.bincount(piece[where], minlength=1).clip(1)[:, None]


def _like_neighbors(cut: Cut, pixels: Bytes, piece: Ints, colors: Array) -> Array:
    touched = np.setdiff1d(piece[cut.window][grow(cut.mask)], 0)
    if not len(touched):
        return touched
    own = pixels[cut.window][cut.mask]
    tolerance = np.minimum(LIKENESS * own.std(axis=0) + 2, MOST_SHIFT)
    return touched[(np.abs(colors[touched] - own.mean(axis=0)) <= tolerance).all(axis=1)]
