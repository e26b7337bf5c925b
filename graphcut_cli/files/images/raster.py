"""Samples as a file holds them, before anything is made of them: an image, marks or labels."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes, Mask, Shape
from graphcut_cli.feedback import InputError, counted
from graphcut_cli.imaging.image import Metadata
from graphcut_cli.imaging.levels import Window

MAX_PIXELS = 500_000_000
ORIENTATION = 274  # the tag, in TIFF and EXIF
_NEAR_LIMIT = 0.999


@dataclass(frozen=True, eq=False, kw_only=True)
class Raster:
    samples: Array  # perhaps planes, then rows, columns and channels
    is_color: bool = False  # whether the first three channels are red, green and blue
    has_alpha: bool | None = False  # as the last channel; None if only its values can tell
    palette: Bytes | None = None  # RGBA for each index, if the samples are indices
    no_data: float | None = None  # the value of pixels that were not measured
    valid: Mask | None = None
    window: Window | None = None
    metadata: Metadata = field(default_factory=Metadata)

    @property
    def is_stack(self) -> bool:
        return self.samples.ndim == 4

    def in_colors(self) -> "Raster":
        """With a palette's colours in place of its indices."""
        if self.palette is None:
            return self
        is_opaque = bool((self.palette[:, 3] == 255).all())
        palette = self.palette[:, :3] if is_opaque else self.palette
        colors = palette.take(self.samples[..., 0], axis=0, mode="clip")
        shown = self.with_no_data_masked()  # its value is an index, not a colour
        return replace(shown, samples=colors, is_color=True, has_alpha=not is_opaque, palette=None)

    def with_no_data_masked(self) -> "Raster":
        """With `valid` in place of `no_data`, so that the samples can be changed."""
        if self.no_data is None:
            return self
        valid = measured_pixels(self.samples, self.no_data)
        return replace(
            self, no_data=None, valid=valid if self.valid is None else valid & self.valid
        )

    def values_and_alpha(self) -> tuple[Array, Array | None]:
        """For marks and labels, where a second or a fourth channel can only be opacity."""
        if self.has_alpha is False:
            return self.samples, None
        return self.samples[..., :-1], self.samples[..., -1]

    def upright(self, orientation: int) -> "Raster":
        """Turned and mirrored as EXIF's orientation says."""
        if orientation not in range(2, 9):
            return self
        samples = self.samples
        metadata = replace(self.metadata, georeference=(), orientation=orientation)
        if orientation in (5, 6, 7, 8):
            samples = samples.swapaxes(-3, -2)
            if metadata.dpi:
                metadata = replace(metadata, dpi=(metadata.dpi[1], metadata.dpi[0]))
            if spacing := metadata.spacing:
                turned = spacing._replace(row=spacing.column, column=spacing.row)
                metadata = replace(metadata, spacing=turned)
        if orientation in (2, 3, 6, 7):
            samples = np.flip(samples, -2)
        if orientation in (3, 4, 7, 8):
            samples = np.flip(samples, -3)
        return replace(self, samples=np.ascontiguousarray(samples), metadata=metadata)


def measured_pixels(samples: Array, no_data: float) -> Mask:
    """One dark band, as in a shadow, does not make a pixel missing."""
    return np.asarray(~_is_no_data(samples, no_data).all(axis=-1))


def _is_no_data(samples: Array, value: float) -> Mask:
    if math.isnan(value):
        return np.isnan(samples)
    if samples.dtype.kind == "f" and abs(value) > _NEAR_LIMIT * float(np.finfo(samples.dtype).max):
        # The type's limit is often written rounded, as -3.40282e+38.
        near_limit = _NEAR_LIMIT * np.finfo(samples.dtype).max
        return samples > near_limit if value > 0 else samples < -near_limit
    return samples == value


def check_size(shape: Shape) -> None:
    if math.prod(map(int, shape)) > MAX_PIXELS:
        size = " x ".join(map(str, shape))
        raise InputError(f"the image is {size} pixels; the limit is {MAX_PIXELS // 10**6} million.")


def page_index(page: int | None, count: int, advice: str = "") -> int:
    """The place from 0 of the page to read. Among several, one must be chosen."""
    if (page is None and count > 1) or (page or 1) > count:
        raise InputError(
            f"the image has {counted(count, 'page')}. Choose one with --page N, from 1{advice}."
        )
    return (page or 1) - 1
