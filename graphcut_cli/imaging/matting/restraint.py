"""How far the opacity may depart from a cut.

Colour alone takes a highlight for a hole, and a crack in the wall for a hair. Either spoils a
cut-out more than a missed one does.
"""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats
from graphcut_cli.imaging.filters import blur, grow


@dataclass(frozen=True)
class Settings:
    """Lengths are in pixels of the working size."""

    rim: tuple[float, float] = (1, 6)  # the depths over which the edge's freedom ends
    plain_gap: float = 0.25  # a pixel with less chance of being the object is plainly a gap
    porous: float = 0.001  # the share of such pixels from which an object has many gaps
    gap_chances: tuple[float, float] = (0.15, 0.45)  # the most in a gap, with none and with many
    gap_reach: int = 3
    hair: tuple[float, float] = (1, 3)  # the distances from which anything outside is hair
    backdrop: float = 8  # the distance from which the background is looked at,
    backdrop_sigma: float = 12  # and how widely
    busy: tuple[float, float] = (3, 6)  # its detail, in 8-bit levels, at which hair is given up


SETTINGS = Settings()


def restrained(opacity: Floats, pixels: Bytes, chances: Floats, depth: Floats) -> Floats:
    """`depth` is from the cut's edge, and negative outside it."""
    return opacity.clip(_least(chances, depth), _most(pixels, depth))


def _least(chances: Floats, depth: Floats) -> Floats:
    """An object is solid but for its rim and its gaps. One plain gap makes others likelier."""
    inwardness = _ramp(depth, *SETTINGS.rim)
    plain_gaps = np.count_nonzero((inwardness > 0.3) & (chances < SETTINGS.plain_gap))
    porous_count = SETTINGS.porous * np.count_nonzero(depth >= 0)
    gap_chance = float(np.interp(plain_gaps, (0, porous_count), SETTINGS.gap_chances))
    is_solid = ~grow((chances < gap_chance) & (inwardness > 0), SETTINGS.gap_reach)
    return blur(is_solid.astype(np.float32), 1.5) * inwardness


def _most(pixels: Bytes, depth: Floats) -> Floats:
    """Hair can be told only from a calm background."""
    green, is_behind = pixels[..., 1].astype(np.float32), depth < -SETTINGS.backdrop
    detail = np.abs(blur(green, 1) - blur(green, 4))
    total, count = (
        blur(each, SETTINGS.backdrop_sigma)
        for each in (detail * is_behind, is_behind.astype(np.float32))
    )
    busyness = _ramp(total / (count + 0.02), *SETTINGS.busy)
    return 1 - busyness * _ramp(-depth, *SETTINGS.hair)


def _ramp(values: Floats, first: float, last: float) -> Floats:
    return ((values - first) / (last - first)).clip(0, 1)
