"""One channel in which the objects are bright, and a first guess at their size."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.filters import blur, halve
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.instances.lattice import (
    curvatures,
    sample,
    typical_size,
    without_shading,
)
from graphcut_cli.imaging.instances.scaling import channels_of


@dataclass(frozen=True)
class Settings:
    stain: tuple[float, ...] = (0.65, 0.3, 0.05)  # nuclear stains absorb red, and eosin does not
    noise_margin: float = 3  # a blob counts as far as it exceeds this many median curvatures
    radius_per_sigma: float = 1.35
    level_discount: float = 0.95  # for each half octave, as coarse levels show clusters
    rival_share: float = 0.45  # of the stronger kind of blob, from which the other is tried too
    same_signal: float = 0.9  # the correlation from which colour adds nothing to brightness
    surveyed_planes: int = 8


SETTINGS = Settings()


class Guess(NamedTuple):
    signal: Floats
    radius: float  # in columns
    is_likely: bool = True  # or else worth a try only if nothing better is found


class Blobs(NamedTuple):
    strength: float
    radius: float


def guesses(image: Image) -> Iterator[Guess]:
    """Bright objects, dark ones, and those of any colour but the background's, likeliest first."""
    channels = channels_of(image)
    brightness = sum(channels[1:], channels[0]) / len(channels)
    bright, dark = survey(brightness)
    is_rgb = image.is_color and len(channels) == 3

    def guess(blobs: Blobs, is_likely: bool) -> Guess:
        signal = brightness if blobs is bright else darkness(channels, is_rgb)
        return Guess(signal, blobs.radius, is_likely)

    first, second = (bright, dark) if bright.strength >= dark.strength else (dark, bright)
    yield guess(first, True)
    if is_rgb:
        samples = [sample(channel) for channel in channels]
        backdrop = np.median(samples, axis=1)
        tried = np.sum(samples, axis=0) if first is bright else darkness(samples, is_rgb)
        if _correlation(_distance(samples, backdrop), tried) < SETTINGS.same_signal:
            unlike = _distance(channels, backdrop)
            yield Guess(unlike, survey(unlike)[0].radius, True)
    yield guess(second, second.strength >= SETTINGS.rival_share * first.strength)


def darkness(channels: list[Floats], is_rgb: bool) -> Floats:
    shares = SETTINGS.stain if is_rgb else [1 / len(channels)] * len(channels)
    first, *others = (-share * each for share, each in zip(shares, channels, strict=True))
    return sum(others, first)


def survey(signal: Floats) -> tuple[Blobs, Blobs]:
    """The scale at which bright blobs are strongest, and that of dark ones."""
    planes = signal.reshape(-1, *signal.shape[-2:])
    planes = planes[:: -(-len(planes) // SETTINGS.surveyed_planes)]
    planes = without_shading(np.array([halve(plane) for plane in planes]), degree=2)
    level = blur(planes.transpose(1, 2, 0), 0.9)
    strengths: list[Floats] = []
    while not strengths or min(level.shape[:2]) >= 8:
        wider = blur(level, 1)
        strengths += [_blob_strengths(level), 2 * _blob_strengths(wider)]
        level = halve(blur(wider, 1.3))
    # Noise makes as many bright blobs as dark ones, and its energy halves with each level.
    energies = np.transpose(strengths) ** 2
    noise = energies[:, 0].min() * 0.5 ** np.arange(len(strengths))
    bright, dark = (_peak(np.sqrt(np.maximum(each - noise, 0.01 * each))) for each in energies)
    return bright, dark


def _blob_strengths(level: Floats) -> Floats:
    """A blob curves in every direction, unlike an edge or a slope of the lighting."""
    mean, spread = curvatures(np.ascontiguousarray(level.transpose(2, 0, 1)))
    size = np.abs(mean)
    lesser = size - spread
    floor = SETTINGS.noise_margin * typical_size(lesser, 500)
    blobs = np.flatnonzero(lesser > min(floor, 0.5 * lesser.max(initial=0)))
    energy, is_bright = lesser.take(blobs) * size.take(blobs), mean.take(blobs) < 0
    return np.sqrt(np.bincount(is_bright, energy, 2)[::-1] / level.size)


def _peak(strengths: Floats) -> Blobs:
    """Levels are half an octave apart."""
    strengths = strengths * SETTINGS.level_discount ** np.arange(len(strengths))
    best = int(strengths.argmax())
    near = np.arange(max(best - 1, 0), min(best + 2, len(strengths)))
    level = np.average(near, weights=strengths[near] ** 4 + 1e-30)
    return Blobs(float(strengths[best]), float(SETTINGS.radius_per_sigma * 2 ** (1 + level / 2)))


def _distance(channels: list[Floats], color: Floats) -> Floats:
    return np.sqrt(sum((each - value) ** 2 for each, value in zip(channels, color, strict=True)))


def _correlation(one: Floats, other: Floats) -> float:
    spread = one.std() * other.std()
    return float(np.mean((one - one.mean()) * (other - other.mean())) / spread) if spread else 1
