"""Opacity at the working size, for each kind of doubt. All planes have the band's margin."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Mask
from graphcut_cli.imaging.filters import borders
from graphcut_cli.imaging.matting import evidence
from graphcut_cli.imaging.matting.band import Band, padded, unpadded
from graphcut_cli.imaging.matting.mixes import mixes
from graphcut_cli.imaging.matting.restraint import restrained
from graphcut_cli.imaging.matting.solving import Effort, solved
from graphcut_cli.imaging.matting.unknown import depth_in, in_doubt, object_chances
from graphcut_cli.imaging.model import Features, fitted


@dataclass(frozen=True)
class Settings:
    trimap: Effort = Effort(trust=0.3, snap=1.04, steps=120, haze=0.02)  # noqa: RUF009
    mask: Effort = Effort(trust=0.6, snap=1.12, steps=40, haze=0.1)  # noqa: RUF009
    grey_trust: float = 10  # in the guess, where the picture has only shades of one colour
    grey_stray: float = 0.3  # about the `stray` that rounding to 8 bits leaves in such a picture
    plain_contrast: float = 60  # in 8-bit levels, between the sides of an exact edge,
    plain_spread: float = 0.025  # and the most doubt of the opacity beside one
    flat_misfit: float = 6  # in 8-bit levels: in a drawing, any other colour is no blend


SETTINGS = Settings()


class Problem(NamedTuple):
    band: Band
    background: Mask
    solid: Mask

    @classmethod
    def of(cls, pixels: Bytes, mask: Mask, unknown: Mask) -> "Problem":
        """A side that is all unknown, as a thin object is, still lends its colours."""
        sides = (side & ~unknown if (side > unknown).any() else side for side in (~mask, mask))
        return cls(Band(pixels, unknown), *sides)


def from_trimap(pixels: Bytes, mask: Mask, free: Mask) -> Floats:
    problem = Problem.of(pixels, mask, free)
    guess = fitted("matte_from_trimap").probability(evidence.from_samples(*problem))
    return solved(problem.band, mask, guess, SETTINGS.trimap)


def from_mask(pixels: Bytes, mask: Mask, free: Mask) -> Floats:
    chances, depth = surveyed(pixels, mask)
    band, features = mask_evidence(pixels, mask, free, chances, depth)
    guess = fitted("matte_from_mask").probability(features)
    guess = np.where(_is_plainly(band.of(mask), features), band.of(mask), guess)
    # Among shades of one colour, the Laplacian takes all of an object's texture for opacity.
    greyness = 1 / (1 + (features["stray_around"] / SETTINGS.grey_stray) ** 8)
    opacity = solved(band, mask, guess, SETTINGS.mask, SETTINGS.grey_trust * greyness)
    return restrained(opacity, pixels, chances, depth)


def _is_plainly(side: Mask, features: Features) -> Mask:
    """Whether a pixel has its own side's very colour, where the two sides differ widely."""
    are_apart = features["contrast"] > np.log(SETTINGS.plain_contrast)
    spread, gap = features["spread"] ** 2, np.abs(features["mix"] - side)
    return are_apart & (np.maximum(spread, gap) < SETTINGS.plain_spread)


def surveyed(pixels: Bytes, mask: Mask) -> tuple[Floats, Floats]:
    """Each pixel's chance of showing the object, and its depth in the cut."""
    return padded(object_chances(unpadded(pixels), unpadded(mask))), depth_in(mask)


def mask_evidence(
    pixels: Bytes, mask: Mask, free: Mask, chances: Floats, depth: Floats
) -> tuple[Band, Features]:
    problem = Problem.of(pixels, mask, in_doubt(pixels, mask, chances, depth) & free)
    band, features = problem.band, evidence.from_samples(*problem)
    telling = {name: features[name] for name in ("spread", "contrast", "misfit", "stray")}
    telling["doubt"] = band.of(np.abs(chances - mask))
    # A wide band hides the colours of what lies in it, such as all of a head's hair.
    background = problem.background | ((depth < -2) & (chances < 0.25))
    solid = problem.solid | ((depth > 2) & (chances > 0.75))
    return band, {
        **features,
        **evidence.from_samples(band, background, solid, "near_"),
        **evidence.from_chances(band, chances),
        **evidence.from_mask(band, mask.astype(np.float32), depth),
        **evidence.averaged(band, telling, band.chosen, 5),
    }


def of_drawing(pixels: Bytes, mask: Mask, free: Mask) -> Floats:
    """Flat colours blend only where the drawing's edge was smoothed."""
    problem = Problem.of(pixels, mask, borders(mask) & free)
    found, sides = mixes(*problem), problem.band.of(mask)
    is_blend = (found.misfit < SETTINGS.flat_misfit) & (found.contrast > 4 * SETTINGS.flat_misfit)
    opacity = np.where(found.back.color_distance < 2, 0, found.opacity)
    opacity = np.where(found.front.color_distance < 2, 1, opacity)
    return problem.band.laid_on(mask, np.where(is_blend, opacity, sides))
