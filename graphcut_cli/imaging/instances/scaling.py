"""A field's channels as floats on one scale, without hot pixels or holes."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.imaging.filters import scattered
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.instances.lattice import sample, sliding


@dataclass(frozen=True)
class Settings:
    damped_span: float = 50  # the least span of one channel among several, in steps of its noise


SETTINGS = Settings()


def channels_of(image: Image) -> list[Floats]:
    """Each channel on a scale of about 1. Red, green and blue share theirs, as do 8-bit ones."""
    channels = [_measured(image.samples[..., at], image) for at in range(image.channel_count)]
    ranges = [_solid_range(channel) for channel in channels]
    spans = [high - low for low, high in ranges]
    if image.is_color:
        spans[:3] = [max(spans[:3])] * 3
    elif len(channels) > 1:  # a channel that holds only noise must not drown the others
        least_spans = [SETTINGS.damped_span * _noise(each) for each in channels]
        spans = np.maximum(spans, least_spans).tolist()
    scaled = []
    for channel, (low, high), span in zip(channels, ranges, spans, strict=True):
        levels = np.subtract(channel, low, dtype=np.result_type(channel, np.float32))
        _tame_outliers(levels, -2 * (high - low), 3 * (high - low))
        levels /= 255 if image.samples.dtype == np.uint8 else span or 1
        scaled.append(levels.astype(np.float32, copy=False))
    return scaled


def _measured(channel: Array, image: Image) -> Array:
    """Within the window, and with a typical value where there is none."""
    channel = np.ascontiguousarray(channel, np.uint8 if channel.dtype == bool else None)
    if image.valid is not None:
        typical = np.quantile(sample(channel[image.valid]), 0.5, method="lower")
        channel = np.where(image.valid, channel, typical)
    return channel if image.window is None else channel.clip(*np.array(image.window, float))


def _solid_range(channel: Array) -> tuple[float, float]:
    """The values that blocks of 3 x 3 pixels reach: cells do, and hot pixels do not."""
    reaches = [0] * (channel.ndim - 2) + [1, 1]
    low = float(sliding(np.maximum, channel, reaches).min())
    high = float(sliding(np.minimum, channel, reaches).max())
    return (low, high) if low < high else (float(channel.min()), float(channel.max()))


def _tame_outliers(levels: Floats, least: float, most: float) -> None:
    """A hot or dead pixel takes the value of those beside it, and the rest are clipped."""
    places = np.flatnonzero((levels < least) | (levels > most))
    if len(places):
        levels.clip(least, most, out=levels)
        offsets = [0, -1, 1, -levels.shape[-1], levels.shape[-1]]
        around = levels.take(np.add.outer(offsets, places), mode="clip")
        levels.put(places, np.median(around, axis=0))


def _noise(channel: Array) -> float:
    chosen = scattered(4000, channel.size)
    here, beside = (channel.take(chosen + step, mode="clip").astype(float) for step in (0, 1))
    return float(np.median(np.abs(here - beside)))
