"""A second search, for plain objects far smaller or larger than the typical one."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.partition import part_sizes
from graphcut_cli.imaging.filters import grow
from graphcut_cli.imaging.instances.attempt import Attempt
from graphcut_cli.imaging.instances.lattice import sample


@dataclass(frozen=True)
class Settings:
    ratio: float = 4.5  # of the radii in the two searches
    least_height: float = 0.6  # of such an object, as a share of the typical one's
    most_clutter: float = 0.1  # of the background, in the same measure
    least_confidence: float = 0.9
    most_taken: float = 0.3  # the share of it that the first search may have labelled


SETTINGS = Settings()


def missed_radii(attempt: Attempt, kept: Mask) -> list[float]:
    """The sizes at which something that was not found stands out from an even background."""
    relief, lattice = attempt.relief, attempt.relief.lattice
    if relief.clutter > SETTINGS.most_clutter * relief.typical or not kept.any():
        return []
    least, radii = SETTINGS.least_height * relief.typical, []
    if lattice != attempt.full:
        is_seen = grow(attempt.pieces.labels(kept | (attempt.widths > attempt.radius / 2)) > 0, 3)
        if ((relief.raised > least) & ~is_seen)[..., 3:-3, 3:-3].any():
            radii.append(attempt.radius / SETTINGS.ratio)
    is_high = relief.signal > np.median(sample(relief.signal)) + least
    if lattice.lowest(is_high & (attempt.pieces.labels(kept) == 0), 1.5).any():
        radii.append(attempt.radius * SETTINGS.ratio)
    return radii


def add_objects(attempt: Attempt, radius: float, labels: Ints, count: int) -> Floats:
    """Paint those of this radius after the `count` in `labels`, and return their confidence."""
    other = Attempt(attempt.image, attempt.signal, radius)
    heights = other.heights * other.relief.typical / attempt.relief.typical
    kept = (other.confidence >= SETTINGS.least_confidence) & (heights > SETTINGS.least_height)
    if radius > attempt.radius:
        kept &= other.at_edge == 0  # or else it may be a patch of light
    if kept.any():
        found = other.labels(kept)
        sizes = part_sizes(found)
        taken = np.bincount(found[grow(labels > 0, 2)], minlength=len(sizes))
        is_new = taken < SETTINGS.most_taken * sizes
        is_new[0] = False
        np.add(found, count, out=labels, where=is_new[found])
    return other.confidence[kept]
