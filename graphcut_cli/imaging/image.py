"""An upright picture or volume in memory: the file's own samples, and the views made of them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Array, Bytes, Mask, Shape
from graphcut_cli.imaging.channels import as_three
from graphcut_cli.imaging.levels import Window, to_bytes


class Spacing(NamedTuple):
    """A pixel's size in the world, and the convention that a TIFF states it in."""

    column: float
    row: float
    plane: float | None
    unit: str
    convention: Literal["imagej", "ome"]


@dataclass(frozen=True, kw_only=True)
class Metadata:
    """What an image's outputs carry on."""

    profile: bytes | None = None  # ICC
    dpi: tuple[float, float] | None = None  # across and down
    spacing: Spacing | None = None
    georeference: tuple[tuple[Any, ...], ...] = ()  # GeoTIFF tags: code, type, count and value
    orientation: int = 1  # EXIF's, by which the samples have been turned upright


@dataclass(frozen=True, eq=False, kw_only=True)
class Image:
    samples: Array  # along `axes`
    is_color: bool = False  # whether the first three channels are red, green and blue
    valid: Mask | None = None  # the pixels that may belong to a part, or None if all may
    alpha: Bytes | None = None
    window: Window | None = None  # the values that matter, or None to find them
    metadata: Metadata = field(default_factory=Metadata)
    with_all_channels: "Image | None" = None  # to be measured, if only some were chosen

    @property
    def axes(self) -> tuple[str, ...]:
        return ("planes", "rows", "columns", "channels")[-self.samples.ndim :]

    @property
    def is_volume(self) -> bool:
        return "planes" in self.axes

    @property
    def shape(self) -> Shape:
        return self.samples.shape[:-1]

    @property
    def channel_count(self) -> int:
        return self.samples.shape[-1]

    @cached_property
    def opacity(self) -> Bytes | None:
        """The alpha, with 0 wherever a pixel is not valid. None if all is opaque."""
        if self.valid is None:
            return self.alpha
        return self.valid * (np.uint8(255) if self.alpha is None else self.alpha)

    @cached_property
    def picture(self) -> Bytes:
        """As a viewer shows it, in 8-bit RGB. A grey volume has one channel, to save memory."""
        shown = self._levels[..., :3] if self.is_color else self._levels
        return self._displayable(shown)

    @cached_property
    def appearance(self) -> Bytes:
        """What the algorithms see: the picture, with every channel mixed in, made opaque."""
        hides_channels = self.is_color and self.channel_count > 3
        pixels = self._displayable(self._levels) if hides_channels else self.picture
        return pixels if self.opacity is None else _on_backdrop(pixels, self.opacity)

    @cached_property
    def _levels(self) -> Bytes:
        """Red, green and blue share a scale. Any other channel has its own."""
        shared = 3 if self.is_color else 1
        if self.channel_count == shared or self.samples.dtype == np.uint8:
            return to_bytes(self.samples, self.valid, self.window)
        groups = np.split(self.samples, range(shared, self.channel_count), axis=-1)
        levels = [to_bytes(group, self.valid, self.window, damp_noise=True) for group in groups]
        return np.concatenate(levels, axis=-1)

    def _displayable(self, levels: Bytes) -> Bytes:
        stays_grey = self.is_volume and levels.shape[-1] == 1
        return np.ascontiguousarray(levels if stays_grey else as_three(levels, self.valid))


def _on_backdrop(pixels: Bytes, opacity: Bytes) -> Bytes:
    """Put the pixels over black or white, whichever they stand out from."""
    rows = pixels.reshape(-1, *pixels.shape[-2:])  # a volume's planes, one below the other
    picture = PIL.Image.fromarray(rows if rows.shape[-1] == 3 else rows[..., 0])
    alpha = PIL.Image.fromarray(opacity.reshape(rows.shape[:2]))
    counts = np.array(picture.convert("L").histogram(alpha))
    is_light = counts[128:].sum() > counts[:128].sum()
    backdrop = PIL.Image.new(picture.mode, picture.size, "black" if is_light else "white")
    return np.asarray(PIL.Image.composite(picture, backdrop, alpha)).reshape(pixels.shape)
