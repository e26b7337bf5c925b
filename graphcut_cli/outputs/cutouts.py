"""The kept pixels of an image, on transparency or on a colour."""

from collections.abc import Sequence

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Bytes, Mask
from graphcut_cli.feedback import InputError
from graphcut_cli.files.images.raster import Raster
from graphcut_cli.imaging.image import Image


def hard_opacity(image: Image, mask: Mask) -> Bytes:
    return mask * (np.uint8(255) if image.opacity is None else image.opacity)


def hard_cutout(image: Image, mask: Mask) -> Bytes:
    """In 8-bit RGBA, whose colour is zeroed where it is transparent."""
    result = PIL.Image.new("RGB", mask.shape[::-1])
    result.paste(PIL.Image.fromarray(image.picture), mask=PIL.Image.fromarray(mask))
    result.putalpha(PIL.Image.fromarray(hard_opacity(image, mask)))
    return np.array(result)


def picture_cutout(image: Image, cutout: Bytes, background: Sequence[int] | None) -> Raster:
    """The RGBA cut-out as it is, or on a colour."""
    if background is not None:
        front = PIL.Image.fromarray(cutout)
        backdrop = PIL.Image.new("RGB", front.size, tuple(background))
        backdrop.paste(front, mask=front)
        cutout = np.asarray(backdrop)
    return Raster(
        samples=cutout, is_color=True, has_alpha=background is None, metadata=image.metadata
    )


def sample_cutout(image: Image, opacity: Bytes, background: Sequence[int] | None) -> Raster:
    """In the file's own values and channels, which are never blended."""
    samples, is_color, mask = image.samples, image.is_color, opacity > 0
    full = np.iinfo(samples.dtype).max if samples.dtype.kind in "iu" else 1
    if background is None:
        alpha = np.where(mask, np.array(full, samples.dtype), np.array(0, samples.dtype))
        partial = mask & (opacity < 255)
        alpha[partial] = opacity[partial] / 255 * full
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
