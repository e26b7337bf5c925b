"""What an example's mask, cut-out or label map says about each pixel."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Mask
from graphcut_cli.feedback import InputError, size_text
from graphcut_cli.files.images.reader import AS_SAVED, ImageSource, read_raster
from graphcut_cli.files.kinds import JPEG_SUFFIXES, path_of, suffix_of
from graphcut_cli.imaging.filters import borders
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.levels import to_bytes
from graphcut_cli.imaging.likeness.examples import IGNORED


@dataclass(frozen=True)
class Settings:
    flat_share: float = 0.3  # of a label's pixels, that equal their neighbours; a soft edge has few
    most_grey: float = 0.3  # of a soft mask, that is neither black nor white
    cutout_tolerance: float = 8  # in levels, between a cut-out and its photo


SETTINGS = Settings()
WHITE, LARGEST = 255, 65535
COLORED = 1 << 40  # added to a colour, which is numbered once all the examples are read
_NO_LABELS = "this is no mask or label map. --like takes the image first."


def read_labels(source: ImageSource, image: Image) -> Array:
    """Whole numbers in the image's shape. A mask is 0 and 255."""
    if isinstance(source, np.ndarray) and source.shape == image.shape:
        if source.dtype.kind not in "biuf":
            raise InputError("this array is not a label map.")
        return _from_grey(source)
    raster = read_raster(source, AS_SAVED, stack=True)
    if (shape := raster.samples.shape[:-1]) != image.shape:
        raise InputError(
            f"the labels are {size_text(shape)} pixels, but their image is "
            f"{size_text(image.shape)}."
        )
    values, alpha = raster.in_colors().values_and_alpha()
    is_opaque = np.ones(shape, bool) if alpha is None else alpha > alpha.max() / 2
    if not is_opaque.all() and _is_cutout(values, is_opaque, image):
        return is_opaque * WHITE
    if values.shape[-1] not in (1, 3):
        raise InputError(f"it has {values.shape[-1]} channels, so it is not a label map.")
    values = values * is_opaque[..., None]
    brightest, is_grey = values.max(axis=-1), bool((values == values[..., :1]).all())
    if suffix_of(path_of(source)) in JPEG_SUFFIXES:
        return _from_lossy(values)
    if raster.palette is not None and not _has_soft_edge(brightest):
        indices = raster.samples[..., 0].astype(int)
        if not (is_grey and len(np.unique(indices)) <= 2):
            return np.where(indices == WHITE, IGNORED, indices * is_opaque)  # Pascal VOC's void
    is_one_hue = is_grey or (_has_soft_edge(brightest) and _has_one_hue(values))
    return _from_grey(brightest) if is_one_hue else _from_colors(values)


def _is_cutout(values: Array, is_opaque: Mask, image: Image) -> bool:
    """What is opaque is the photo itself, or has one colour, rather than the colours of labels."""
    shown = values[is_opaque]
    if (shown == shown[:1]).all():
        return True
    if values.shape[-1] > 3 or _flat_share(values.sum(axis=-1), is_opaque) <= SETTINGS.flat_share:
        return True
    difference = np.abs(to_bytes(shown).astype(int) - image.picture[is_opaque])
    return bool(difference.mean() < SETTINGS.cutout_tolerance)


def _flat_share(values: Array, where: Mask) -> float:
    return float(np.mean(~borders(values)[where])) if where.any() else 1


def _has_soft_edge(grey: Array) -> bool:
    """The values between black and white lie on edges, and not in areas as labels do."""
    top = grey.max()
    if top < 128 or len(np.unique(grey)) < 4:
        return False
    between = (grey > 0) & (grey < top)
    is_rim = _flat_share(grey, between) < SETTINGS.flat_share
    # Among tiny instances few pixels are flat too, but the last of them is no commoner than others.
    is_top_common = np.count_nonzero(grey == top) > 4 * between.sum() / len(np.unique(grey))
    return bool(is_rim and (top in (WHITE, LARGEST) or is_top_common or _is_mostly_grey(grey)))


def _is_mostly_grey(grey: Array) -> bool:
    return bool(np.mean(_middle_greys(grey)) > SETTINGS.most_grey)


def _middle_greys(grey: Array) -> Mask:
    top = float(grey.max())
    return (grey > 0.15 * top) & (grey < 0.7 * top)


def _has_one_hue(values: Array) -> bool:
    brightest = values.max(axis=-1)
    colors = values[brightest > brightest.max() / 2].astype(np.float32)
    return not len(colors) or (colors / colors.max(axis=1, keepdims=True)).std(axis=0).max() < 0.15


def _from_grey(grey: Array) -> Array:
    if grey.dtype.kind == "f":
        grey = np.nan_to_num(grey, nan=IGNORED, posinf=IGNORED, neginf=IGNORED)
        if (grey % 1).any():
            return _thresholded(grey)
    if _has_soft_edge(grey):
        return _thresholded(grey)
    return np.maximum(grey.astype(np.int64), IGNORED)


def _thresholded(grey: Array) -> Array:
    if _is_mostly_grey(grey):
        raise InputError(_NO_LABELS)
    return (grey > grey.max() / 2) * WHITE


def _from_lossy(values: Array) -> Array:
    grey = values.max(axis=-1)
    mask = _thresholded(grey)
    is_between = _middle_greys(grey)
    has_levels = np.count_nonzero(is_between & ~borders(is_between)) > 0.1 * np.count_nonzero(mask)
    if 0 < grey.max() < 64 or has_levels or not _has_one_hue(values):
        raise InputError("a JPEG can hold a black and white mask, but not labels. Use a PNG.")
    return mask


def _from_colors(values: Array) -> Array:
    """Black is the background, or else white. A blend of two colours at an edge is ignored."""
    codes = to_bytes(values) @ np.array([1 << 16, 1 << 8, 1])
    solid = np.isin(codes, np.unique(codes[~borders(codes)]))
    if _flat_share(codes, codes > 0) < SETTINGS.flat_share and np.mean(solid) < 0.8:
        raise InputError(_NO_LABELS)
    background = 0 if (codes[solid] == 0).any() else (1 << 24) - 1
    return np.where(solid, (codes != background) * (codes + COLORED), IGNORED)
