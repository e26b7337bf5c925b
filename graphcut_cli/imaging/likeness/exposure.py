"""How an image's values differ from an example's, by its exposure, lamp or camera's offset."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.filters import blur, scattered
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.likeness.examples import Example


@dataclass(frozen=True)
class Settings:
    samples: int = 200_000
    scales: tuple[float, float] = (1.5, 6)  # of the blurs between which objects show
    background: float = 0.15  # the quantile of the values that stands for it,
    noise_share: float = 0.4  # and the share of them that its noise is measured on
    least_detail: float = 1.3  # in a pixel's noise, of which 0.2 is left in the detail
    least_pixels: int = 20  # that have such detail, if there are objects
    peak: float = 0.9  # the quantile of their heights that stands for the objects
    # A camera's offset and read noise hide some of a gain: up to this power of it is believed.
    hidden: float = 3
    most_gain: float = 100


SETTINGS = Settings()


class Levels(NamedTuple):
    """Of one channel."""

    is_bright: bool  # whether objects are brighter than the background
    background: float
    noise: float
    contrast: float  # 0 if nothing stands out from the noise

    def gain_over(self, example: "Levels") -> float:
        """The objects' gain, as far as the background bears it out.

        Dimmer objects on the same background are other objects, and not another exposure.
        """
        level = _ratio(self.background, example.background)
        noise = _ratio(self.noise, example.noise) ** 2  # photons' variance is their number
        if not (self.contrast and example.contrast):
            return float(np.median([1, level, noise]))
        believed = np.array([1, level, noise]) ** SETTINGS.hidden
        return float(np.clip(_ratio(self.contrast, example.contrast), min(believed), max(believed)))


@dataclass(frozen=True)
class Exposure:
    """The levels of the example that other images are matched to."""

    channels: tuple[Levels, ...]

    @classmethod
    def of(cls, example: Example) -> "Exposure":
        image, labels = example
        rest = labels <= 0 if image.valid is None else (labels <= 0) & image.valid
        inside, outside = (image.samples[side].mean(axis=0) for side in (labels > 0, rest))
        return cls(tuple(_levels(image, *each) for each in enumerate((inside >= outside).tolist())))

    def line_to(self, image: Image) -> tuple[Floats, Floats]:
        """The gain and the offset, for each channel, from the example's values to this image's."""
        gains, offsets = [], []
        for channel, known in enumerate(self.channels):
            own = _levels(image, channel, known.is_bright)
            gains.append(own.gain_over(known))
            offsets.append(own.background - gains[-1] * known.background)
        return np.array(gains), np.array(offsets)


def _levels(image: Image, channel: int, is_bright: bool) -> Levels:
    sign = 1 if is_bright else -1
    heights, details, steps = _survey(image, channel)
    if not len(heights):
        return Levels(is_bright, 0, 0, 0)
    heights, details = sign * heights, sign * details
    background, quiet = np.quantile(heights, [SETTINGS.background, SETTINGS.noise_share])
    noise = float(steps[heights <= quiet].mean())
    peaks = heights[details > SETTINGS.least_detail * noise]
    has_objects = len(peaks) >= SETTINGS.least_pixels
    contrast = max(np.quantile(peaks, SETTINGS.peak) - background, 0) if has_objects else 0
    return Levels(is_bright, float(sign * background), noise, float(contrast))


def _survey(image: Image, channel: int) -> Floats:
    """Some valid pixels' blurred values, their detail, and their steps to a neighbour."""
    planes, surveyed = list(np.ndindex(image.shape[:-2])), []
    for plane in planes:
        values = image.samples[plane][..., channel].astype(np.float32)
        valid = None if image.valid is None else image.valid[plane]
        if valid is not None:
            if not valid.any():
                continue
            values[~valid] = np.median(values[valid])
        count = values.size if valid is None else int(valid.sum())
        cells = scattered(min(SETTINGS.samples // len(planes) + 1, count), count)
        cells = cells if valid is None else np.flatnonzero(valid)[cells]
        smooth, around = (blur(values, scale).take(cells) for scale in SETTINGS.scales)
        rows, columns = np.divmod(cells, values.shape[1])
        steps = np.abs(values[rows, columns] - values[rows, columns - 1])
        surveyed.append([smooth, smooth - around, steps])
    return np.hstack(surveyed) if surveyed else np.zeros((3, 0), np.float32)


def _ratio(value: float, known: float) -> float:
    if min(value, known) <= 0:
        return 1
    return float(np.clip(value / known, 1 / SETTINGS.most_gain, SETTINGS.most_gain))
