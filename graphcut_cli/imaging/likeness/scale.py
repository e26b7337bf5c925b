"""Turning samples into tones of about 0 to 1, alike in every image."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from graphcut_cli.core.arrays import Floats, Shape
from graphcut_cli.feedback import InputError, counted
from graphcut_cli.imaging.channels import as_three
from graphcut_cli.imaging.filters import neighbors, scattered, to_lab
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.likeness.examples import Example
from graphcut_cli.imaging.likeness.exposure import Exposure
from graphcut_cli.imaging.resampling import resize

Plane = tuple[int, ...]  # the index of a volume's plane, or `()` for a flat image
Sizing = Callable[[Shape], Shape]  # from a plane's shape to the one that it is looked at in


@dataclass(frozen=True)
class Settings:
    grain_zoom: int = 4  # how much finer than the working size the grain is measured
    samples: int = 50_000
    tail: float = 0.001  # of the examples' values at each end, which may be outliers
    farthest: float = 4  # that a value may lie beyond the examples', in their spans


SETTINGS = Settings()


class Scale:
    """The examples fix it. If each image had its own, an empty field's noise would be objects."""

    is_lab: ClassVar[bool]

    def suited_to(self, image: Image) -> "Scale":
        """The scale that gives this image's objects the tones that the examples' have."""
        raise NotImplementedError

    def channels(self, image: Image, plane: Plane, shape: Shape) -> Floats:
        """The tones without their grain, and with channels first."""
        raise NotImplementedError

    def random_hues(self, count: int, rng: np.random.Generator) -> Floats:
        """Rows of all channels but the first."""
        raise NotImplementedError

    def tones(self, image: Image, plane: Plane, shape: Shape) -> Floats:
        """In this shape, and with channels last.

        Two more channels hold the grain, down and across, that shrinking would smooth away.
        """
        finer = np.minimum(image.shape[-2:], SETTINGS.grain_zoom * np.array(shape))
        channels = self.channels(image, plane, tuple(np.maximum(finer, shape).tolist()))
        grey = channels[0] if self.is_lab else channels.mean(axis=0)
        above, _, left, _ = neighbors(grey)
        grain = np.abs(grey - above), np.abs(grey - left)
        return np.stack([resize(each, shape) for each in (*channels, *grain)], axis=-1)

    def spread_tones(self, count: int, rng: np.random.Generator) -> Floats:
        """Plain tones from dark to light."""
        lightness, hues = np.linspace(0, 1, count)[:, None], self.random_hues(count, rng)
        grain = rng.uniform(0, 0.05, (count, 2))
        return np.hstack([lightness, hues, grain]).astype(np.float32)


class LabScale(Scale):
    """Of 8-bit pictures."""

    is_lab = True

    def suited_to(self, image: Image) -> Scale:
        if image.channel_count > 1 and not image.is_color:
            _require_channels(image, 3)
        return self

    def channels(self, image: Image, plane: Plane, shape: Shape) -> Floats:
        return to_lab(resize(as_three(image.appearance[plane], None), shape)) / np.float32(100)

    def random_hues(self, count: int, rng: np.random.Generator) -> Floats:
        """Every other one is grey."""
        return rng.normal(0, 0.25, (count, 2)) * (np.arange(count) % 2 == 0)[:, None]


@dataclass(frozen=True, eq=False)
class ChannelScale(Scale):
    """Of deep samples, or of other channels than a picture's."""

    is_lab = False
    low: Floats  # for each channel
    span: Floats
    exposure: Exposure | None = None  # at which those hold, if it may vary

    def suited_to(self, image: Image) -> Scale:
        _require_channels(image, len(self.low))
        if image.samples.dtype == np.uint8 and not 1 < (self.low + self.span).max() <= 255:
            raise InputError("the image has 8 bits, and the examples have more. Save them alike.")
        if self.exposure is None:
            return self
        gain, offset = self.exposure.line_to(image)
        return ChannelScale(gain * self.low + offset, gain * self.span)

    def channels(self, image: Image, plane: Plane, shape: Shape) -> Floats:
        samples = image.samples[plane]
        reach = 0 if image.window else SETTINGS.farthest
        tones = np.empty((len(self.low), *shape), np.float32)
        for channel, (low, span) in enumerate(zip(self.low, self.span, strict=True)):
            levels = ((samples[..., channel] - low) / span).clip(-reach, 1 + reach)
            if image.valid is not None:
                levels[~image.valid[plane]] = 0
            tones[channel] = resize(levels.astype(np.float32), shape)
        return tones

    def random_hues(self, count: int, rng: np.random.Generator) -> Floats:
        return rng.random((count, len(self.low) - 1))


def scale_of(examples: Sequence[Example], has_background: bool) -> Scale:
    """Exposures are matched by their backgrounds, unless the user has given a range."""
    images = [each.image for each in examples]
    if any(map(_is_picture, images)):
        return LabScale()
    for image in images:
        _require_channels(image, images[0].channel_count)
    exposure, drawn = None, [_some_values(image) for image in images]
    if has_background and not images[0].window:
        exposure = Exposure.of(max(examples, key=lambda each: np.sum(each.labels > 0)))
        lines = map(exposure.line_to, images)
        drawn = [(each - offset) / gain for each, (gain, offset) in zip(drawn, lines, strict=True)]
    values = np.concatenate(drawn)
    low, high = images[0].window or np.quantile(values, [SETTINGS.tail, 1 - SETTINGS.tail], 0)
    span = np.where(high > low, np.subtract(high, low), np.ptp(values, axis=0))
    return ChannelScale(low + np.zeros_like(span), np.where(span > 0, span, 1), exposure)


def _is_picture(image: Image) -> bool:
    return image.samples.itemsize == 1 and image.channel_count in (1, 3)


def _some_values(image: Image) -> Floats:
    values = image.samples if image.valid is None else image.samples[image.valid]
    values = values.reshape(-1, image.channel_count)
    return values[scattered(SETTINGS.samples, len(values))].astype(float)


def _require_channels(image: Image, count: int) -> None:
    if image.channel_count != count:
        raise InputError(
            f"the image has {counted(image.channel_count, 'channel')}, and the first example "
            f"{count}. Choose the same ones with --channel."
        )
