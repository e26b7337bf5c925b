"""Where a cut's edge is in doubt: narrowly along a crisp edge, and widely in hair and in gaps."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Mask
from graphcut_cli.core.grid import pieces_of
from graphcut_cli.imaging.filters import borders, grow
from graphcut_cli.imaging.matting import evidence
from graphcut_cli.imaging.matting.band import Band, padded, unpadded
from graphcut_cli.imaging.matting.mixes import distances
from graphcut_cli.imaging.model import Features, fitted
from graphcut_cli.imaging.resampling import resize


@dataclass(frozen=True)
class Settings:
    """The `matte_band` and `matte_from_mask` models are fitted with these."""

    reach: float = 0.12  # how far beyond a cut to look, in roots of its area
    # A pixel is in doubt if its chance of being on the wrong side is above these:
    doubt: float = 0.03  # beside the cut's edge,
    doubt_slope: float = 0.0015  # plus this for each pixel further out, and twice as much inwards;
    hole_doubt: float = 0.6  # or anywhere, as in a gap between leaves
    grey_weight: float = 0.25  # of those chances without colour, where any shade looks like a mix
    grey_chroma: float = 1  # in 8-bit levels: the most that a grey picture's channels differ
    margin: int = 2  # pixels around those
    many_holes: float = 0.01  # of the object: with more, its colours are learned again without them


SETTINGS = Settings()


class Survey:
    """A look at the whole object and its surroundings, at half the size."""

    def __init__(self, pixels: Bytes, mask: Mask) -> None:
        self.shape = (mask.shape[0] + 1) // 2, (mask.shape[1] + 1) // 2
        self.shares = padded(resize(mask.astype(np.float32), self.shape))
        inside = self.shares > 0.5
        self.has_both_sides = bool(inside.any() and not inside.all())
        self._depth = distances(~inside) - distances(inside)
        self._reach = max(SETTINGS.reach * np.sqrt(np.count_nonzero(inside)), 8)
        self.band = Band(padded(resize(pixels, self.shape)), self._depth > -self._reach)

    def features(self) -> Features:
        """Samples near the edge may be hair or gap, and those far from it of another colour."""
        band, near, far = self.band, self._sides(1.5), self._sides(self._reach / 2)
        features = {
            **evidence.from_samples(band, *near, "near_"),
            **evidence.from_samples(band, *far, "far_"),
            **evidence.from_palettes(band, *near),
            **evidence.from_mask(band, self.shares, self._depth),
            "relative_depth": np.arcsinh(2 * band.of(self._depth) / np.float32(self._reach)),
        }
        ragged = {"ragged": np.abs(features["near_mix"] - features["side"])}
        return features | evidence.averaged(band, ragged, np.abs(self._depth) < 3, 6)

    def _sides(self, margin: float) -> tuple[Mask, Mask]:
        depth = self._depth
        return depth < -min(margin, -depth.min() / 2), depth > min(margin, depth.max() / 2)


def object_chances(pixels: Bytes, mask: Mask) -> Floats:
    """The chance that each pixel shows the object, given a cut that may be a little wrong."""
    chances = _surveyed(pixels, mask)
    is_wrong = np.abs(chances - mask) > SETTINGS.hole_doubt
    if np.count_nonzero(is_wrong) > SETTINGS.many_holes * np.count_nonzero(mask):
        return _surveyed(pixels, mask ^ is_wrong)
    return chances


def _surveyed(pixels: Bytes, mask: Mask) -> Floats:
    survey = Survey(pixels, mask)
    if not survey.has_both_sides:
        return mask.astype(np.float32)
    chances = fitted("matte_band").probability(survey.features())
    return resize(unpadded(survey.band.laid_on(survey.shares, chances)), mask.shape)


def in_doubt(pixels: Bytes, mask: Mask, chances: Floats, depth: Floats) -> Mask:
    doubt, edge = np.abs(chances - mask), borders(mask)
    if _is_grey(pixels):
        doubt *= SETTINGS.grey_weight
    least = SETTINGS.doubt + SETTINGS.doubt_slope * np.maximum(2 * depth, -depth)
    piece = pieces_of(edge | (doubt > np.minimum(least, 0.5)))
    is_anchor = edge | (doubt > SETTINGS.hole_doubt)
    is_kept = np.bincount(piece[is_anchor], minlength=piece.max() + 1) > 0
    return grow(is_kept.take(piece), SETTINGS.margin)


def depth_in(mask: Mask) -> Floats:
    """How far each pixel is from the mask's edge; negative outside it."""
    return distances(borders(mask)) * np.where(mask, np.float32(1), np.float32(-1))


def _is_grey(pixels: Bytes) -> bool:
    return bool(np.ptp(pixels[::8, ::8], axis=-1).mean() < SETTINGS.grey_chroma)
