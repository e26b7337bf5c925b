"""Writing label maps and pictures, with the metadata of the image that they came from."""

import zlib
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Array
from graphcut_cli.feedback import InputError, counted
from graphcut_cli.files.images.arrays import PICTURE_CHANNELS
from graphcut_cli.files.images.raster import Raster
from graphcut_cli.imaging.image import Metadata

_PILLOW: dict[str, dict[str, Any]] = {
    # Run-length coding is several times faster than the default, and about as small here.
    ".png": {"format": "PNG", "compress_level": 1, "compress_type": zlib.Z_RLE},
    ".jpg": {"format": "JPEG", "quality": 92},
    ".jpeg": {"format": "JPEG", "quality": 92},
    ".webp": {"format": "WEBP", "lossless": True, "exact": True, "method": 0},
}


def write_values(file: BinaryIO, suffix: str, values: Array, metadata: Metadata) -> None:
    """Write a number for each pixel. A colour profile would make a viewer change them."""
    raster = Raster(samples=values[..., None], metadata=replace(metadata, profile=None))
    write_raster(file, suffix, raster)


def write_raster(file: BinaryIO, suffix: str, raster: Raster) -> None:
    samples = raster.samples[..., 0] if raster.samples.shape[-1] == 1 else raster.samples
    if suffix == ".npy":
        np.save(file, samples)
    elif suffix in (".tif", ".tiff"):
        _write_tiff(file, samples, raster)
    elif raster.is_stack:
        raise InputError(f"a volume cannot be written as {suffix}. Use .tif or .npy.")
    elif not _fits_picture(samples, suffix):
        channels = counted(raster.samples.shape[-1], "channel")
        raise InputError(f"{suffix} cannot hold {channels} of {samples.dtype}. Use .tif.")
    else:
        stated: dict[str, Any] = {"icc_profile": _profile(raster), "dpi": raster.metadata.dpi}
        options = _PILLOW[suffix] | {key: value for key, value in stated.items() if value}
        try:
            PIL.Image.fromarray(samples).save(file, **options)
        except ValueError as error:
            raise InputError(f"cannot write the picture as {suffix}: {error}.") from error


def _fits_picture(samples: Array, suffix: str) -> bool:
    """Pillow would refuse other samples, or clip them."""
    if samples.ndim == 3:
        return samples.dtype == np.uint8 and samples.shape[-1] <= PICTURE_CHANNELS
    return samples.dtype in (bool, np.uint8) or (samples.dtype == np.uint16 and suffix == ".png")


def _write_tiff(file: BinaryIO, samples: Array, raster: Raster) -> None:
    import tifffile

    from graphcut_cli.files.images.tiff_metadata import writing_options

    channels = raster.samples.shape[-1]
    extras = ["unspecified"] * (channels - (3 if raster.is_color else 1))
    if raster.has_alpha:
        extras[-1] = "unassalpha"
    axes = "Z" * raster.is_stack + "YX" + "S" * (channels > 1)
    tifffile.imwrite(
        file,
        samples,
        photometric="rgb" if raster.is_color else "minisblack",
        planarconfig="contig" if channels > 1 else None,
        extrasamples=extras or None,
        iccprofile=_profile(raster),
        compression="zlib",
        compressionargs={"level": 1},
        maxworkers=1,
        **writing_options(raster.metadata, samples, axes),
    )


def _profile(raster: Raster) -> bytes | None:
    """A profile for other channels than those written, such as CMYK's, does not apply."""
    profile = raster.metadata.profile
    space = b"RGB " if raster.is_color else b"GRAY"
    return profile if profile and profile[16:20] == space else None
