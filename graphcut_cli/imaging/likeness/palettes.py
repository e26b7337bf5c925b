"""Whether a result has a label's tones.

A classifier only says which class is nearest, even for what is far from them all.
"""

import math
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.likeness.scale import Scale, Sizing
from graphcut_cli.imaging.objects.mixture import spread_sample
from graphcut_cli.imaging.resampling import resize_labels


@dataclass(frozen=True)
class Settings:
    palette: int = 300  # tones that stand for a label, or for a result
    tone_tolerance: float = 0.06
    chroma_tolerance: float = 0.02
    exposures: tuple[float, ...] = (0.7, 0.8, 0.9, 1, 1.12, 1.25, 1.4)


SETTINGS = Settings()


def palette_of(image: Image, mask: Mask, scale: Scale, sizing: Sizing) -> Floats:
    """Some tones under a mask, in tolerances. Of a volume, from the plane that has the most."""
    plane = (int(mask.sum(axis=(1, 2)).argmax()),) if image.is_volume else ()
    shape = sizing(image.shape[-2:])
    cells = spread_sample(np.flatnonzero(resize_labels(mask[plane], shape)), SETTINGS.palette)
    tones = scale.channels(image, plane, shape).reshape(-1, math.prod(shape))[:, cells].T
    lightness, chroma = SETTINGS.tone_tolerance, SETTINGS.chroma_tolerance
    tolerance = (lightness, chroma, chroma) if scale.is_lab else lightness * tones.shape[1] ** 0.5
    return np.divide(tones, tolerance, dtype=np.float32)


def resemblance(tones: Floats, known: Floats) -> float:
    """From 0 to 1, how well a palette matches the known one, at the best exposure."""
    if not (len(tones) and len(known)):
        return 0
    known = spread_sample(known, 2 * SETTINGS.palette)
    own = _density(tones, tones)
    return max(
        _density(tones, exposed) / math.sqrt(own * _density(exposed, exposed))
        for exposed in (known * np.float32(each) for each in SETTINGS.exposures)
    )


def _density(tones: Floats, others: Floats) -> float:
    squares = (tones**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * tones @ others.T
    return float(np.exp(-squares.clip(0, 60) / 2).mean())
