"""Each pixel's colour and texture at several scales, measured alike in every image."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from graphcut_cli.core.arrays import Floats, Shape
from graphcut_cli.feedback import InputError, counted
from graphcut_cli.imaging.channels import as_three
from graphcut_cli.imaging.filters import blur, neighbors, scattered, to_lab
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.likeness.examples import Example
from graphcut_cli.imaging.likeness.exposure import Exposure
from graphcut_cli.imaging.resampling import resize


@dataclass(frozen=True)
class Settings:
    scales: tuple[float, ...] = (1, 2.5, 6)  # of the blurs, in pixels
    surroundings: float = 14
    grain_zoom: int = 4  # how much finer than the working size the grain is measured
    samples: int = 50_000
    tail: float = 0.001  # of the examples' values at each end, which may be outliers
    farthest: float = 4  # that a value may lie beyond the examples', in their spans


SETTINGS = Settings()
# No cue depends on a pixel further away.
REACH = round(2.5 * (SETTINGS.surroundings + SETTINGS.scales[-1])) + 2


@dataclass(frozen=True, eq=False)
class Scale:
    """Turns samples into tones of about 0 to 1.

    The examples fix it. If each image were stretched by itself, an empty field's noise would
    look like objects.
    """

    low: Floats | None = None  # for each channel; None for 8-bit pictures, which become Lab
    span: Floats | None = None
    exposure: Exposure | None = None  # at which those hold, if it may vary

    @classmethod
    def of(cls, examples: Sequence[Example], has_background: bool) -> "Scale":
        """Exposures are matched by their backgrounds, unless the user has given a range."""
        images = [each.image for each in examples]
        if any(map(_is_picture, images)):
            return cls()
        for image in images:
            _require_channels(image, images[0].channel_count)
        exposure, drawn = None, [_some_values(image) for image in images]
        if has_background and not images[0].window:
            exposure = Exposure.of(max(examples, key=lambda each: np.sum(each.labels > 0)))
            lines = map(exposure.line_to, images)
            drawn = [
                (each - offset) / gain for each, (gain, offset) in zip(drawn, lines, strict=True)
            ]
        values = np.concatenate(drawn)
        low, high = images[0].window or np.quantile(values, [SETTINGS.tail, 1 - SETTINGS.tail], 0)
        span = np.where(high > low, np.subtract(high, low), np.ptp(values, axis=0))
        return cls(low + np.zeros_like(span), np.where(span > 0, span, 1), exposure)

    def suited_to(self, image: Image) -> "Scale":
        """The scale that gives this image's objects the tones that the examples' have."""
        if self.low is None or self.span is None:
            if image.channel_count > 1 and not image.is_color:
                _require_channels(image, 3)
            return self
        _require_channels(image, len(self.low))
        if image.samples.dtype == np.uint8 and not 1 < (self.low + self.span).max() <= 255:
            raise InputError("the image has 8 bits, and the examples have more. Save them alike.")
        if self.exposure is None:
            return self
        gain, offset = self.exposure.line_to(image)
        return replace(self, low=gain * self.low + offset, span=gain * self.span, exposure=None)

    @property
    def is_lab(self) -> bool:
        return self.low is None

    def tones(self, image: Image, plane: tuple[int, ...], shape: Shape) -> Floats:
        """Of one plane, or with `()` of a flat image, in this shape and with channels last.

        Two more channels hold the grain, down and across, that shrinking would smooth away.
        """
        finer = np.minimum(image.shape[-2:], SETTINGS.grain_zoom * np.array(shape))
        channels = self.channels(image, plane, tuple(np.maximum(finer, shape).tolist()))
        grey = channels[0] if self.is_lab else channels.mean(axis=0)
        above, _, left, _ = neighbors(grey)
        grain = np.abs(grey - above), np.abs(grey - left)
        return np.stack([resize(each, shape) for each in (*channels, *grain)], axis=-1)

    def spread_tones(self, count: int, rng: np.random.Generator) -> Floats:
        """Plain tones from dark to light. In a picture, every other one is grey."""
        lightness = np.linspace(0, 1, count)[:, None]
        if self.low is None:
            others = rng.normal(0, 0.25, (count, 2)) * (np.arange(count) % 2 == 0)[:, None]
        else:
            others = rng.random((count, len(self.low) - 1))
        grain = rng.uniform(0, 0.05, (count, 2))
        return np.hstack([lightness, others, grain]).astype(np.float32)

    def channels(self, image: Image, plane: tuple[int, ...], shape: Shape) -> Floats:
        """The tones without their grain, and with channels first."""
        if self.low is None or self.span is None:
            return to_lab(resize(as_three(image.appearance[plane], None), shape)) / np.float32(100)
        samples = image.samples[plane]
        reach = 0 if image.window else SETTINGS.farthest
        tones = np.empty((len(self.low), *shape), np.float32)
        for channel, (low, span) in enumerate(zip(self.low, self.span, strict=True)):
            levels = ((samples[..., channel] - low) / span).clip(-reach, 1 + reach)
            if image.valid is not None:
                levels[~image.valid[plane]] = 0
            tones[channel] = resize(levels.astype(np.float32), shape)
        return tones


def cues_of(tones: Floats, is_lab: bool) -> Floats:
    """A row for each pixel: blurs, and the strength, direction and curvature of what varies."""
    around = blur(tones, SETTINGS.surroundings)
    cues, finer = [tones, around], tones
    textured = slice(0, 1 if is_lab else -2)  # a photo's texture is in its lightness
    for scale in SETTINGS.scales:
        smooth = blur(tones, scale)
        here = finer[..., textured]
        above, below, left, right = neighbors(here)
        down, across = np.abs(below - above), np.abs(right - left)
        detail = here - smooth[..., textured]
        changes = blur(np.concatenate([down, across, np.abs(detail)], axis=-1), 1.5 * scale)
        cues += [smooth, detail, np.sqrt(changes), np.sqrt(down + across)]
        finer = smooth
    # Contrast with the surroundings, in their own terms, tells a dim object as well as a bright.
    contrast = (cues[2] - around)[..., textured]
    cues.append(contrast / (blur(np.abs(contrast), SETTINGS.scales[-1]) + np.float32(0.01)))
    return np.concatenate(cues, axis=-1).reshape(tones.shape[0] * tones.shape[1], -1)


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
