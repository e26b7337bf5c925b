"""Arrays whose axes have no names: from Python, from `.npy`, and from TIFFs that only hold one."""

import numpy as np

from graphcut_cli.core.arrays import Array, Shape
from graphcut_cli.feedback import InputError
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.images.raster import MAX_PIXELS, Raster, check_size, page_index

PICTURE_CHANNELS = 4  # grey or RGB, with or without alpha
GUESSED_CHANNELS = 16  # a longer last axis may as well be the columns of a volume
IF_CHANNELS = ", or name its axes, as with --axes CYX"


def read_npy(path: str, options: ImageOptions, stack: bool) -> Raster:
    mapped = np.load(path, mmap_mode="r")
    return from_array(mapped, options, stack)


def from_array(array: Array, options: ImageOptions, stack: bool) -> Raster:
    """With `stack`, several planes are a volume. Otherwise one of them must be chosen."""
    if array.dtype.kind not in "biuf":
        raise InputError(f"an array of {array.dtype} is not an image.")
    samples = in_standard_order(array, axes_of(array.shape, options.axes, stack))
    if options.page or not stack or len(samples) == 1:
        advice = "" if options.axes else IF_CHANNELS
        samples = samples[page_index(options.page, len(samples), advice)]
    check_samples(samples.shape)
    valid = None
    if np.ma.is_masked(samples):
        valid = np.asarray(~np.ma.getmaskarray(samples).any(axis=-1))
    channels = samples.shape[-1]
    return Raster(
        # A copy, so that neither the caller nor the file can change it under us.
        samples=np.array(samples, samples.dtype.newbyteorder("="), order="C"),
        is_color=channels in (3, 4),
        has_alpha=None if channels in (2, 4) else False,
        valid=valid,
    )


def axes_of(shape: Shape, given: str | None, stack: bool) -> str:
    """Name each axis: Z for planes, Y for rows, X for columns and C for channels."""
    if given is not None and len(given) != len(shape):
        raise InputError(f"--axes {given} names {len(given)} axes, and the shape is {shape}.")
    if not 2 <= len(shape) <= 4 or 0 in shape:
        raise InputError(f"an array of shape {shape} is not an image; it needs rows and columns.")
    if given is not None:
        return given.upper()
    if len(shape) == 2:
        return "YX"
    if len(shape) == 3:
        is_picture = shape[-1] <= PICTURE_CHANNELS
        return "YXC" if is_picture or (ends_with_channels(shape) and not stack) else "ZYX"
    if ends_with_channels(shape):
        return "ZYXC"
    raise InputError(f"the shape {shape} does not show its channels. Name them, as in --axes ZCYX.")


def ends_with_channels(shape: Shape) -> bool:
    *_, rows, columns, last = shape
    return last <= max(PICTURE_CHANNELS, min(rows // 2, columns // 2, GUESSED_CHANNELS))


def in_standard_order(array: Array, axes: str) -> Array:
    """Planes, rows, columns and channels. Any axis but Y, X and C counts planes."""
    groups = [
        [at for at, axis in enumerate(axes) if (axis if axis in "YXC" else "Z") == kind]
        for kind in "ZYXC"
    ]
    shape = [int(np.prod([array.shape[at] for at in group])) for group in groups]
    return array.transpose([at for group in groups for at in group]).reshape(shape)


def check_samples(shape: Shape) -> None:
    """Check a shape that ends with its channels."""
    check_size(shape[-2::-1])
    if np.prod(shape, dtype=float) > PICTURE_CHANNELS * MAX_PIXELS:
        raise InputError(
            f"the image has {np.prod(shape, dtype=float):,.0f} samples in all its channels; "
            f"the limit is {PICTURE_CHANNELS * MAX_PIXELS:,}."
        )
