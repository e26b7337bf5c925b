"""TIFF, as tifffile's series describe it: pages, planes and channels, of any depth."""

import math
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from graphcut_cli.core.arrays import Array, Bytes
from graphcut_cli.feedback import InputError
from graphcut_cli.files.images.arrays import (
    IF_CHANNELS,
    axes_of,
    check_samples,
    ends_with_channels,
    in_standard_order,
)
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.images.pictures import from_pillow
from graphcut_cli.files.images.raster import ORIENTATION, Raster, page_index
from graphcut_cli.files.images.tiff_metadata import metadata_of, no_data_of

_ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_FAXES = (COMPRESSION.CCITTRLE, COMPRESSION.CCITT_T4, COMPRESSION.CCITT_T6)
_CONVERTED = (PHOTOMETRIC.SEPARATED, PHOTOMETRIC.CIELAB, PHOTOMETRIC.YCBCR)


def read_tiff(path: str, options: ImageOptions, stack: bool) -> Raster:
    with tifffile.TiffFile(path) as file:
        blocks = [_Block(source, options, stack) for source in _sources(file, options)]
        counts = [block.plane_count for block in blocks]
        if not blocks:
            raise InputError("the TIFF is damaged, or holds no image.")
        if stack and options.page is None and sum(counts) > 1:
            block, raster = blocks[0], _volume(blocks)
        else:
            advice = IF_CHANNELS if counts[0] > 1 and blocks[0].is_bare and not options.axes else ""
            plane = page_index(options.page, sum(counts), advice)
            index = int(np.searchsorted(np.cumsum(counts), plane, "right"))
            block = blocks[index]
            raster = block.read(plane - sum(counts[:index]))
        metadata = metadata_of(file, block.source)
        raster = replace(raster, metadata=metadata, no_data=no_data_of(block.page))
        if block.needs_pillow:
            return raster
        if len(blocks) == 1 and (mask := _mask_of(file, raster)) is not None:
            return replace(raster, valid=mask)
        return raster.upright(block.page.tags.valueof(ORIENTATION, 1))


def _sources(file: tifffile.TiffFile, options: ImageOptions) -> list[Any]:
    """The series, less thumbnails and masks. Plain pages stay apart, and so in their order."""
    is_plain = options.axes is None and all(each.kind == "generic" for each in file.series)
    sources: list[Any] = list(file.pages if is_plain else file.series)
    shown = [each for each in sources if not (each.keyframe.is_reduced or each.keyframe.is_mask)]
    return shown or sources[:1]


def _mask_of(file: tifffile.TiffFile, raster: Raster) -> Array | None:
    """GDAL keeps the valid pixels of a lossy image in a page of their own."""
    for series in file.series:
        if series.keyframe.is_mask and series.shape == raster.samples.shape[:-1]:
            return series.asarray() > 0
    return None


def _volume(blocks: list["_Block"]) -> Raster:
    if len({block.plane_shape for block in blocks}) > 1:
        raise InputError("the pages differ in size, so they are no volume. Choose with --page N.")
    if any(len(block.plane_axes) > 1 for block in blocks):
        raise InputError("the image is a series of volumes. Choose one plane with --page N.")
    check_samples((sum(block.plane_count for block in blocks), *blocks[0].plane_shape))
    rasters = [block.read(None) for block in blocks]
    if len(rasters) == 1:
        return rasters[0]
    return replace(rasters[0], samples=np.concatenate([raster.samples for raster in rasters]))


class _Block:
    """A series or a page: planes of one size and kind."""

    def __init__(self, source: Any, options: ImageOptions, stack: bool) -> None:
        self.source, self.page = source, source.keyframe
        # tifffile stores an array of unnamed axes as a picture if it can, or else as pages.
        described = self.page.shaped_description or ""
        self.is_bare = bool(described) and '"axes"' not in described
        self.axes = _axes(source, self.is_bare, options, stack)
        # Whether the channels are those of the stored picture, whose tags then describe them.
        self.is_picture = self.axes.rfind("C") == source.axes.find("S") >= 0
        sizes = list(zip(self.axes, source.shape, strict=True))
        self.plane_axes = [axis for axis, size in sizes if axis not in "YXC" and size > 1]
        self.plane_count = math.prod(size for axis, size in sizes if axis not in "YXC")
        self.plane_shape = tuple(
            math.prod(size for axis, size in sizes if axis == wanted) for wanted in "YXC"
        )

    @property
    def needs_pillow(self) -> bool:
        """Pillow converts more colour spaces. A JPEG's own decoder has already made RGB."""
        page = self.page
        is_jpeg = page.photometric == PHOTOMETRIC.YCBCR and page.compression == COMPRESSION.JPEG
        return page.compression in _FAXES or (page.photometric in _CONVERTED and not is_jpeg)

    def read(self, plane: int | None) -> Raster:
        """One plane, or all of them."""
        check_samples(self.plane_shape)
        pages = [self.source] if isinstance(self.source, tifffile.TiffPage) else self.source.pages
        if self.needs_pillow:
            return _through_pillow(pages, plane)
        samples = self._samples(pages, plane)
        return self._interpreted(samples if plane is None else samples[0])

    def _samples(self, pages: Any, plane: int | None) -> Array:
        """Read only the pages that hold the plane, if the planes are whole pages."""
        source, outer = self.source, self.source.ndim - self.page.ndim
        is_paged = (
            len(pages) == math.prod(source.shape[:outer]) > 1
            and set(self.axes[outer:]) <= set("YXC")
            and not set(self.axes[:outer]) & set("YX")
        )
        if plane is not None and is_paged:
            numbers = np.arange(len(pages)).reshape(source.shape[:outer])
            chosen = in_standard_order(numbers, self.axes[:outer])[plane].ravel().tolist()
            layers = [_whole(pages[number]).asarray() for number in chosen]
            return in_standard_order(np.array(layers), "C" + self.axes[outer:])
        check_samples((self.plane_count, *self.plane_shape))
        for page in pages:
            _whole(page)
        samples = in_standard_order(source.asarray(), self.axes)
        return samples if plane is None else samples[plane : plane + 1]

    def _interpreted(self, samples: Array) -> Raster:
        page, channels = self.page, samples.shape[-1]
        if samples.dtype.kind not in "biuf":
            raise InputError(f"its samples are {samples.dtype}, and an image's must be real.")
        samples = np.ascontiguousarray(samples)
        photometric = page.tags.valueof("PhotometricInterpretation", PHOTOMETRIC.MINISBLACK)
        if photometric == PHOTOMETRIC.PALETTE and channels == 1 and page.colormap is not None:
            return Raster(samples=samples + np.uint8(0), palette=_palette(page.colormap))
        white = 2**page.bitspersample - 1 if samples.dtype.kind == "u" else None
        if photometric == PHOTOMETRIC.MINISWHITE:
            samples = _inverted(samples, white)
        is_own = self.is_picture and channels == page.samplesperpixel
        has_alpha = is_own and bool(page.extrasamples) and page.extrasamples[-1] in _ALPHAS
        if has_alpha and page.extrasamples[-1] == EXTRASAMPLE.ASSOCALPHA:
            samples = _unmultiplied(samples, white or 1)
        return Raster(
            samples=samples,
            is_color=is_own and photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR),
            # tifffile declares any fourth channel to be alpha, unless it is told otherwise.
            has_alpha=None if has_alpha and self.is_bare else has_alpha,
            window=(0, white) if white and white < 255 else None,
        )


def _axes(source: Any, is_bare: bool, options: ImageOptions, stack: bool) -> str:
    """As the file names them, except where tifffile only made names up when it wrote an array."""
    axes, shape = source.axes, source.shape
    is_array = is_bare and ("Q" in axes or (stack and axes == "SYX"))
    is_guessable = len(shape) == 3 or (len(shape) == 4 and ends_with_channels(shape))
    if options.axes or (is_array and is_guessable):
        return axes_of(shape, options.axes, stack)
    # An ImageJ or OME stack is written as channels, unless tifffile is told otherwise.
    if axes in ("CYX", "CYXS") and (stack or options.page):
        axes = axes.replace("C", "Z")
    return axes.replace("S", "C")


def _whole(page: Any) -> Any:
    """tifffile would fill what is missing with zeros."""
    if page is None:
        raise InputError("some of its planes are in another file, which is missing.")
    ends = np.add(page.dataoffsets, page.databytecounts)
    if ends.max() > page.parent.filehandle.size:
        raise InputError("the file is cut short.")
    return page


def _through_pillow(pages: Any, plane: int | None) -> Raster:
    from PIL.TiffImagePlugin import TiffImageFile

    def read(file: BinaryIO, page: Any) -> Raster:
        file.seek(0)
        picture = TiffImageFile(file)
        picture.seek(_whole(page).index)
        return from_pillow(picture)

    # Given a path, Pillow maps the file into memory, and then scrambles a turned image.
    with open(pages[0].parent.filehandle.path, "rb") as file:
        if plane is not None:
            return read(file, pages[plane])
        rasters = [read(file, page) for page in pages]
    return replace(rasters[0], samples=np.array([raster.samples for raster in rasters]))


def _palette(colormap: Array) -> Bytes:
    """The entries should have 16 bits, but some writers store 8."""
    colors = (colormap.T >> 8 if colormap.max() > 255 else colormap.T).astype(np.uint8)
    return np.column_stack([colors, np.full(len(colors), 255, np.uint8)])


def _inverted(samples: Array, white: int | None) -> Array:
    grey, inverted = samples[..., 0], samples.copy()
    if samples.dtype.kind == "f":
        inverted[..., 0] = np.nanmax(grey) - grey
    else:
        inverted[..., 0] = ~grey if white is None else white - grey
    return inverted


def _unmultiplied(samples: Array, white: float) -> Array:
    """Associated alpha has darkened the colours."""
    alpha = samples[..., -1:]
    colors = samples[..., :-1] * (white / np.where(alpha > 0, alpha, white).astype(float))
    if samples.dtype.kind != "f":
        colors = np.rint(colors).clip(0, white)
    return np.concatenate([colors.astype(samples.dtype), alpha], axis=-1)
