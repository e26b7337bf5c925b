"""Bringing a small label map to full size, with borders that follow the pixels."""

from itertools import pairwise

import numpy as np

from graphcut_cli.core.arrays import Bytes, Ints, Mask
from graphcut_cli.core.partition import part_sizes, size_ranks
from graphcut_cli.imaging.filters import borders, grow
from graphcut_cli.imaging.regions.merging import pixel_pairs
from graphcut_cli.imaging.resampling import resize_labels
from graphcut_cli.kernels.edges import components
from graphcut_cli.kernels.tallies import count_labels, relabel
from graphcut_cli.kernels.voting import enlarge_by_vote

ISLAND_SHARE = 0.0001  # of the image's area
MAX_TIDIED_AREA = 100_000  # islands arise at the first levels, and later ones are dear to search
VOTE_RADIUS = 2
COLOR_TOLERANCE = 400  # the squared RGB distance at which a vote counts half


def paint(small: Ints, levels: list[Bytes], valid: Mask | None) -> Ints:
    """Label every valid pixel of the last level, with the parts numbered largest first."""
    painted, is_wanted = enlarge(small, levels), part_sizes(small) > 0
    # A part that was outvoted gets its own pixels back, which may cost another part its last.
    restored = np.zeros_like(is_wanted)
    while True:
        if valid is not None:
            painted *= valid
        lost = (count_labels(painted.ravel(), len(is_wanted)) == 0) & is_wanted & ~restored
        if not lost.any():
            break
        restored |= lost
        plain = resize_labels(small, painted.shape)
        painted = np.where(restored[plain], plain, painted)
    relabel(painted.reshape(-1), size_ranks(part_sizes(painted)))
    return painted


def enlarge(labels: Ints, levels: list[Bytes]) -> Ints:
    """Fit the borders to each next level by a vote."""
    count = int(labels.max()) + 1
    for coarse, fine in pairwise(levels):
        contested = grow(borders(labels)).view(np.uint8)
        labels = enlarge_by_vote(
            labels, contested, coarse, fine, count, VOTE_RADIUS, COLOR_TOLERANCE
        )
        if labels.size < MAX_TIDIED_AREA:
            labels = _without_islands(labels)
    return labels


def _without_islands(labels: Ints) -> Ints:
    """A vote can cut a few pixels off their part. They take a neighbour's label."""
    flat, (one, other) = labels.ravel(), pixel_pairs(labels.shape)
    same = flat.take(one) == flat.take(other)
    count, piece = components(labels.size, one[same], other[same])
    is_island = count_labels(piece, count) < ISLAND_SHARE * labels.size
    label_of = np.empty(count, np.int32)
    label_of[piece] = flat
    one, other = one[~same], other[~same]
    for here, there in [(one, other), (other, one)]:
        ashore = is_island[piece[here]] & ~is_island[piece[there]]
        label_of[piece[here[ashore]]] = flat[there[ashore]]
    return label_of.take(piece).reshape(labels.shape)
