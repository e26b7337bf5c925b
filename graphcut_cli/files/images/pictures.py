"""The formats that Pillow reads: PNG, JPEG, WebP, BMP, GIF, AVIF, HEIC and plain PNM."""

import importlib
import math
import re
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Bytes
from graphcut_cli.feedback import InputError
from graphcut_cli.files.images.raster import ORIENTATION, Raster, check_size, page_index
from graphcut_cli.imaging.image import Metadata

# `PIL.Image.open` refuses images far below our limit, unless a global setting is changed.
_READERS = {
    rb"\xff\xd8\xff": "PIL.JpegImagePlugin.JpegImageFile",
    rb"\x89PNG": "PIL.PngImagePlugin.PngImageFile",
    rb"GIF8": "PIL.GifImagePlugin.GifImageFile",
    rb"BM": "PIL.BmpImagePlugin.BmpImageFile",
    rb"P[1-6f]": "PIL.PpmImagePlugin.PpmImageFile",
    rb"RIFF....WEBP": "PIL.WebPImagePlugin.WebPImageFile",
    rb"....ftyp(avi[fs]|m[is]f1.{4,24}avi[fs])": "PIL.AvifImagePlugin.AvifImageFile",
    rb"....ftyp(he[iv]|m[is]f1)": "pi_heif.HeifImageFile",
}
_DEEP_COLOR_PNG = (b"\x10\x02", b"\x10\x04", b"\x10\x06")  # the header's depth and colour type


def read_picture(file: BinaryIO, signature: bytes, page: int | None) -> Raster:
    picture = _reader(signature)(file)
    # A HEIC file opens at its main picture. Any others are extras, which no viewer shows.
    if page or picture.format != "HEIF":
        picture.seek(page_index(page, getattr(picture, "n_frames", 1)))
    check_size(picture.size)
    if picture.format == "PNG" and signature[24:26] in _DEEP_COLOR_PNG:
        return _read_deep_png(file, picture)
    return from_pillow(picture)


class Animation:
    """A frame is drawn over those before it, so reading in order is quickest."""

    is_cut_short = False  # its last frames fail instead

    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self._open = partial(_reader(file.read(4096)), path)
        self._picture = self._open()
        check_size(self._picture.size)
        self.count: int = getattr(self._picture, "n_frames", 1)
        self._next: float = 0  # the first frame that needs no new start

    def read(self, index: int) -> Raster:
        if index < self._next:
            self.close()
            self._picture = self._open()
        self._next = math.inf  # should this frame be damaged
        self._picture.seek(index)
        check_size(self._picture.size)
        raster = from_pillow(self._picture)
        self._next = index
        return raster

    def close(self) -> None:
        self._picture.close()


def from_pillow(picture: PIL.Image.Image) -> Raster:
    picture.load()
    key, palette = picture.info.get("transparency"), None
    if picture.mode == "P":
        plain, palette = picture, _palette_of(picture)
    elif picture.mode.startswith(("I", "F")):
        plain = picture
    else:
        plain = picture.convert("RGB") if picture.mode == "LAB" else picture
        is_grey = picture.mode in ("1", "L", "LA")
        mode = ("L" if is_grey else "RGB") + "A" * plain.has_transparency_data
        plain = plain if plain.mode == mode else plain.convert(mode)
    samples = np.atleast_3d(np.asarray(plain))
    raster = Raster(
        samples=samples.astype(samples.dtype.newbyteorder("="), copy=False),
        is_color=plain.mode.startswith("RGB"),
        has_alpha=plain.mode.endswith("A"),
        palette=palette,
        no_data=key if picture.mode.startswith("I") else None,
    )
    return _as_shown(raster, picture)


def _reader(signature: bytes) -> Any:
    for start, name in _READERS.items():
        if re.match(start, signature, re.DOTALL):
            module, _, reader = name.rpartition(".")
            return getattr(importlib.import_module(module), reader)
    raise InputError(
        "it is damaged, or not an image in PNG, JPEG, TIFF, WebP, HEIC, AVIF, BMP, GIF or PNM form."
    )


def _palette_of(picture: PIL.Image.Image) -> Bytes:
    swatches = picture.crop((0, 0, 256, 1))
    swatches.frombytes(bytes(range(256)))
    return np.asarray(swatches.convert("RGBA"))[0]


def _read_deep_png(file: BinaryIO, picture: PIL.Image.Image) -> Raster:
    """Pillow keeps only the top 8 bits, which leaves little of 12-bit data."""
    import imagecodecs

    file.seek(0)
    samples = imagecodecs.png_decode(file.read())
    channels = samples.shape[-1]
    raster = Raster(samples=samples, is_color=channels > 2, has_alpha=channels != 3)
    return _as_shown(raster, picture)


def _as_shown(raster: Raster, picture: PIL.Image.Image) -> Raster:
    exif = picture.getexif()
    dpi = picture.info.get("dpi")
    is_dpi = dpi is not None and all(1 < float(side) < 1e6 for side in dpi)
    metadata = Metadata(
        profile=picture.info.get("icc_profile") or None,
        dpi=(float(dpi[0]), float(dpi[1])) if dpi and is_dpi else None,
    )
    # Pillow has already turned a TIFF, and taken the tag away.
    return replace(raster, metadata=metadata).upright(exif.get(ORIENTATION, 1))
