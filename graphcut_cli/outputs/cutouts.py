"""The kept pixels of an image, on transparency or on a colour."""

from collections.abc import Sequence

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Bytes, Mask
from graphcut_cli.feedback import InputError
from graphcut_cli.files.images.raster import Raster
from graphcut_cli.imaging.filters import borders
from graphcut_cli.imaging.image import Image


def picture_cutout(
    image: Image, mask: Mask, background: Sequence[int] | None, soft: bool
) -> Raster:
    """In 8-bit colour, which is zeroed where it is transparent.

    `soft` fades the outermost pixels, which hides the stair steps and the background in them.
    """
    alpha = mask * (np.uint8(255) if image.opacity is None else image.opacity)
    if soft:
        _fade_edge(alpha, mask)
    result = PIL.Image.new("RGB", mask.shape[::-1])
    result.paste(PIL.Image.fromarray(image.picture), mask=PIL.Image.fromarray(mask))
    result.putalpha(PIL.Image.fromarray(alpha))
    if background is not None:
        backdrop = PIL.Image.new("RGB", result.size, tuple(background))
        backdrop.paste(result, mask=result)
        result = backdrop
    return Raster(
        samples=np.asarray(result),
        is_color=True,
        has_alpha=background is None,
        metadata=image.metadata,
    )


def sample_cutout(image: Image, mask: Mask, background: Sequence[int] | None) -> Raster:
    """In the file's own values and channels."""
    samples, is_color = image.samples, image.is_color
    full = np.iinfo(samples.dtype).max if samples.dtype.kind in "iu" else 1
    if background is None:
        alpha = np.where(mask, np.array(full, samples.dtype), np.array(0, samples.dtype))
        if image.opacity is not None:
            partial = mask & (image.opacity < 255)
            alpha[partial] = image.opacity[partial] / 255 * full
        kept = np.where(mask[..., None], samples, samples.dtype.type(0))
        kept = np.concatenate([kept, alpha[..., None]], axis=-1)
    else:
        is_grey = len(set(background)) == 1
        if not is_grey and image.channel_count not in (1, 3):
            raise InputError(
                f"the image has {image.channel_count} channels, so --background must be a grey."
            )
        shades = background[:1] if is_grey else background
        color = [shade / 255 if full == 1 else shade * int(full) // 255 for shade in shades]
        kept = np.where(mask[..., None], samples, np.array(color, samples.dtype))
        is_color = is_color or not is_grey
    return Raster(
        samples=kept, is_color=is_color, has_alpha=background is None, metadata=image.metadata
    )


def _fade_edge(alpha: Bytes, mask: Mask) -> None:
    """From half to full opacity by the neighbours inside, so that half still gives the mask."""
    y, x = np.divmod(np.flatnonzero(mask & borders(mask)), mask.shape[1])
    rows, columns = (
        [(axis + step).clip(0, size - 1) for step in (-1, 0, 1)]
        for axis, size in zip((y, x), mask.shape, strict=True)
    )
    inside = np.sum([mask[row, column] for row in rows for column in columns], axis=0)
    alpha[y, x] = np.ceil(alpha[y, x] * (0.5 + (inside / 9) ** 2 / 2))
