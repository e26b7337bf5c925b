"""From a path, a Pillow image or an array to an `Image`, as a viewer shows it."""

import os
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Array, Bytes, Mask
from graphcut_cli.feedback import InputError, blamed_on_file, counted
from graphcut_cli.files import kinds
from graphcut_cli.files.images import arrays, clips, pictures, pnm
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.images.raster import Raster, measured_pixels, page_index
from graphcut_cli.imaging.image import Image

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

ImageSource: TypeAlias = "str | os.PathLike[str] | PIL.Image.Image | ArrayLike"
AS_SAVED = ImageOptions()
OPAQUE_SHARE = 0.25  # an alpha channel is full on at least this share of what it does not hide
_OWN_AXES = "--axes is for TIFF and .npy files. This one names its own."
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def read_image(source: ImageSource, options: ImageOptions = AS_SAVED, stack: bool = False) -> Image:
    """With `stack`, several planes are a volume. Otherwise one of them must be chosen."""
    _reuse_memory()
    raster = read_raster(source, options, stack).in_colors()
    samples, alpha = _chosen_channels(raster, options.channel)
    valid = _valid_pixels(raster, samples, alpha)
    if valid is not None and not valid.any():
        raise InputError("every pixel is transparent, NaN or no data, so there is nothing to cut.")
    whole = None
    if options.channel:
        channels = raster.samples if alpha is None else raster.samples[..., :-1]
        whole = Image(samples=channels, is_color=raster.is_color)
    return Image(
        samples=samples,
        is_color=raster.is_color and options.channel[:3] in ((), (1, 2, 3)),
        valid=valid,
        alpha=None if alpha is None or alpha.min() == 255 else alpha,
        window=options.range or raster.window,
        metadata=raster.metadata,
        with_all_channels=whole,
    )


def read_raster(source: ImageSource, options: ImageOptions, stack: bool) -> Raster:
    if isinstance(source, str | os.PathLike):
        return _read_file(os.fspath(source), options, stack)
    with blamed_on_file("an image"):
        if not isinstance(source, PIL.Image.Image):
            return arrays.from_array(np.asanyarray(source), options, stack)
        if options.axes or options.page:
            option = "--axes" if options.axes else "--page"
            raise InputError(f"{option} is for files and arrays, not for a Pillow image.")
        if not (source.width and source.height):
            raise InputError("the image has no pixels.")
        return pictures.from_pillow(source)


def is_z_stack(path: str) -> bool:
    """Whether a file is a TIFF that says that its planes lie one above the other."""
    with open(path, "rb") as file, blamed_on_file("an image"):
        if not file.read(4).startswith(_TIFF_SIGNATURES):
            return False
        import tifffile

        with tifffile.TiffFile(path) as tiff:
            return len(tiff.series) == 1 and "Z" in tiff.series[0].axes


def _read_file(path: str, options: ImageOptions, stack: bool) -> Raster:
    clip, number = kinds.split_frame(path)
    if number is not None or kinds.is_video(path):
        if options.axes:
            raise InputError(_OWN_AXES)
        if number is not None and options.page:
            raise InputError("--page would be ignored, as the path names a frame.")
        return clips.read_frame(clip, options.page or number)
    with open(path, "rb") as file, blamed_on_file("an image"):
        signature = file.read(4096)
        file.seek(0)
        if not signature:
            raise InputError("the file is empty.")
        if signature.startswith(b"\x93NUMPY"):
            return arrays.read_npy(path, options, stack)
        if signature.startswith(_TIFF_SIGNATURES):
            from graphcut_cli.files.images.tiff import read_tiff

            return read_tiff(path, options, stack)
        if options.axes:
            raise InputError(_OWN_AXES)
        if (header := pnm.HEADER.match(signature)) and int(header[4]) != 255:
            page_index(options.page, 1)
            return pnm.read_pnm(file, header)
        return pictures.read_picture(file, signature, options.page)


def _chosen_channels(raster: Raster, chosen: tuple[int, ...]) -> tuple[Array, Bytes | None]:
    """The channels to look at, and the alpha. A channel that is chosen is no alpha."""
    samples, count = raster.samples, raster.samples.shape[-1]
    if max(chosen, default=1) > count:
        raise InputError(f"the image has only {counted(count, 'channel')}. Lower --channel.")
    last = samples[..., -1]
    has_alpha = _looks_like_alpha(last) if raster.has_alpha is None else raster.has_alpha
    alpha = _as_alpha(last) if has_alpha and count not in chosen else None
    if chosen:
        return samples[..., [channel - 1 for channel in chosen]], alpha
    return samples[..., :-1] if has_alpha else samples, alpha


def _looks_like_alpha(channel: Array) -> bool:
    """A measurement, such as a second dye or near infrared, is seldom at its type's limit."""
    full = {1, 255} if channel.dtype.kind in "bf" else {255, np.iinfo(channel.dtype).max}
    top, shown = np.fmax.reduce(channel, axis=None), np.count_nonzero(channel)
    at_top = np.count_nonzero(channel == top)
    is_even = at_top == channel.size and shown > 0
    return bool(is_even or (top in full and at_top >= OPAQUE_SHARE * shown))


def _as_alpha(channel: Array) -> Bytes:
    if channel.dtype == np.uint8:
        return np.ascontiguousarray(channel)
    opacity = np.nan_to_num(channel.astype(np.float32)).clip(0)
    return np.ceil(255 * (opacity / (opacity.max() or 1))).astype(np.uint8)


def _valid_pixels(raster: Raster, samples: Array, alpha: Bytes | None) -> Mask | None:
    tests = [] if raster.valid is None else [raster.valid]
    if alpha is not None:
        tests.append(alpha > 0)
    if samples.dtype.kind == "f" and not (finite := np.isfinite(samples)).all():
        tests.append(np.asarray(finite.all(axis=-1)))
    if raster.no_data is not None:
        tests.append(measured_pixels(samples, raster.no_data))
    valid = np.logical_and.reduce(tests)
    return None if valid.all() else valid


def _reuse_memory() -> None:
    """Freeing one large block makes glibc keep and reuse the memory of smaller arrays.

    Otherwise it maps and faults in fresh pages for each, which takes a quarter of a photo's time.
    """
    np.empty(30 << 20, np.uint8)
