"""Evidence of each band pixel's opacity, for a fitted model to weigh."""

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes, Floats, Mask
from graphcut_cli.imaging.filters import blur
from graphcut_cli.imaging.matting.band import Band
from graphcut_cli.imaging.matting.mixes import mixes
from graphcut_cli.imaging.model import Features

COLOR_BINS = 40  # along each channel


def from_samples(band: Band, background: Mask, solid: Mask, prefix: str = "") -> Features:
    """What the colours of these sure pixels say."""
    found = mixes(band, background, solid)
    back, front = found.back, found.front
    likeness = (back.color_distance + 2) / (back.color_distance + front.color_distance + 4)
    # A hair is a line that leans from what is around it towards the object's colour.
    axis = front.color - back.color
    lean = (band.details * axis).sum(axis=0) / ((axis**2).sum(axis=0) + 100)
    features = {
        "mix": found.opacity,
        "spread": np.sqrt(found.spread),
        "misfit": np.log1p(found.misfit),
        "contrast": np.log1p(found.contrast),
        "relative_misfit": found.misfit / (found.contrast + found.misfit),
        "back_distance": np.log1p(back.distance),
        "front_distance": np.log1p(front.distance),
        "nearness": (back.distance + 0.1) / (back.distance + front.distance + 0.2),
        "back_unlikeness": np.log(2 + back.color_distance),
        "front_unlikeness": np.log(2 + front.color_distance),
        "likeness": likeness,
        "mix_near": band.of(blur(band.laid_on(solid, found.opacity), 1)),
        "likeness_near": band.of(blur(band.laid_on(solid, likeness), 2)),
        "lean": np.tanh(4 * lean),
        "stray": np.log1p(np.sqrt(((band.details - lean * axis) ** 2).sum(axis=0))),
    }
    return {prefix + name: values for name, values in features.items()}


def from_palettes(band: Band, background: Mask, solid: Mask) -> Features:
    """How common each pixel's colour is on either side, in the whole picture."""
    bins = _color_bins(band.pixels)
    back, front = (_log_shares(bins[side]).take(bins) for side in (background, solid))
    odds = front - back
    return {
        "back_share": band.of(back),
        "front_share": band.of(front),
        "palette_odds": band.of(odds),
        "palette_odds_near": band.of(blur(odds, 2)),
        "palette_disagreement": band.of(
            blur(np.float32(1) * np.where(odds > 0, background, solid), 8)
        ),
    }


def from_chances(band: Band, chances: Floats) -> Features:
    """What an earlier model said, at and around each pixel."""
    own = band.of(chances)
    return {
        "chance": own,
        "chance_odds": np.log((own + 0.01) / (1.01 - own)),
        "chance_near": band.of(blur(chances, 1)),
        "chance_far": band.of(blur(chances, 4)),
        "doubt_far": np.sqrt(band.of(blur(chances * (1 - chances), 4)) + 1e-4),
    }


def from_mask(band: Band, mask: Floats, depth: Floats) -> Features:
    return {
        "side": band.of(mask),
        "side_near": band.of(blur(mask, 1)),
        "side_far": band.of(blur(mask, 3)),
        "depth": np.arcsinh(band.of(depth)),
    }


def averaged(band: Band, features: Features, where: Mask, sigma: float) -> Features:
    """Each feature's mean over these pixels of the band, around each pixel."""
    nothing, weights = np.zeros_like(where), np.float32(1) * band.of(where)
    totals = band.of(blur(band.laid_on(nothing, weights), sigma)) + 0.01
    return {
        f"{name}_around": band.of(blur(band.laid_on(nothing, weights * values), sigma)) / totals
        for name, values in features.items()
    }


def _color_bins(pixels: Bytes) -> Array:
    """Bins are finer in the shadows."""
    steps = (np.sqrt(np.arange(256) / 256) * COLOR_BINS).astype(np.int32).take(pixels)
    return (steps[..., 0] * COLOR_BINS + steps[..., 1]) * COLOR_BINS + steps[..., 2]


def _log_shares(bins: Array) -> Floats:
    counts = np.bincount(bins, minlength=COLOR_BINS**3).reshape((COLOR_BINS,) * 3)
    shares = blur(counts.astype(np.float32) / len(bins), 0.7)  # along two of the three axes
    padded = np.pad(shares, [(0, 0), (0, 0), (1, 1)], mode="edge")
    shares = 0.58 * shares + 0.21 * (padded[..., :-2] + padded[..., 2:])
    return np.log(shares.ravel() + 1e-5)
