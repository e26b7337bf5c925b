"""What an example's mask, cut-out or label map says about each pixel."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Ints, Mask
from graphcut_cli.core.grid import pieces_of
from graphcut_cli.feedback import InputError, note
from graphcut_cli.files.images.reader import AS_SAVED, ImageSource, read_raster
from graphcut_cli.files.kinds import split_suffix
from graphcut_cli.imaging.filters import borders
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.levels import to_bytes
from graphcut_cli.imaging.likeness.examples import IGNORED


@dataclass(frozen=True)
class Settings:
    most_labels: int = 32
    flat_share: float = 0.3  # of a label's pixels, that equal their neighbours; a soft edge has few
    most_grey: float = 0.3  # of a soft mask, that is neither black nor white
    cutout_tolerance: float = 8  # in levels, between a cut-out and its photo
    least_instances: int = 6  # labels that are taken for instances unasked,
    instance_share: float = 0.05  # if none has more of the image


SETTINGS = Settings()
WHITE, LARGEST = 255, 65535
_COLORED = 1 << 40  # added to a colour, which is numbered once all the examples are read
_LOSSY = (".jpg", ".jpeg")


def read_labels(source: ImageSource, image: Image) -> Array:
    """Whole numbers in the image's shape. A mask is 0 and 255."""
    if isinstance(source, np.ndarray) and source.shape == image.shape:
        if source.dtype.kind not in "biuf":
            raise InputError("this array is not a label map.")
        return _from_grey(source)
    raster = read_raster(source, AS_SAVED, stack=True)
    if (shape := raster.samples.shape[:-1]) != image.shape:
        sizes = [" x ".join(map(str, each[::-1])) for each in (shape, image.shape)]
        raise InputError(f"the labels are {sizes[0]} pixels, but their image is {sizes[1]}.")
    values, alpha = raster.in_colors().values_and_alpha()
    is_opaque = np.ones(shape, bool) if alpha is None else alpha > alpha.max() / 2
    if not is_opaque.all() and _is_cutout(values, is_opaque, image):
        return is_opaque * WHITE
    if values.shape[-1] not in (1, 3):
        raise InputError(f"it has {values.shape[-1]} channels, so it is not a label map.")
    values = values * is_opaque[..., None]
    brightest, is_grey = values.max(axis=-1), bool((values == values[..., :1]).all())
    if _is_lossy(source):
        return _from_lossy(values)
    if raster.palette is not None and not _is_soft(brightest):
        indices = raster.samples[..., 0].astype(int)
        if not (is_grey and len(np.unique(indices)) <= 2):
            return np.where(indices == WHITE, IGNORED, indices * is_opaque)  # Pascal VOC's void
    is_one_hue = is_grey or (_is_soft(brightest) and _has_one_hue(values))
    return _from_grey(brightest) if is_one_hue else _from_colors(values)


def as_classes(maps: Sequence[Array], instances: bool) -> list[Ints]:
    """Number the labels of all the examples alike. `instances` says that objects will be parted."""
    used = [np.unique(each[each > 0]) for each in maps]
    numbers = np.unique(np.concatenate(used))
    if not len(numbers):
        raise InputError("the labels of --like are empty, so there is nothing to look for.")
    if len(numbers) == 1 and not any((each == 0).any() for each in maps):
        # As when a cut-out is its own image: what is transparent is all the background there is.
        maps = [each.clip(0) for each in maps]
        if all(each.all() for each in maps):
            raise InputError("one label of --like covers everything. Leave the background black.")
    are_masks = all(each.tolist() in ([], [1], [WHITE], [LARGEST]) for each in used)
    if are_masks or _are_instances(maps, len(numbers), instances):
        if not (are_masks or (instances and len(numbers) >= SETTINGS.least_instances)):
            note("each label of --like is one object, so they are sought as one class.")
        return [each.clip(IGNORED, 1).astype(np.int32) for each in maps]
    if len(numbers) > SETTINGS.most_labels:
        raise InputError(
            f"the examples have {len(numbers):,} labels, and the limit is {SETTINGS.most_labels}. "
            "Give a mask, or one label to each class."
        )
    if numbers[-1] >= _COLORED:
        maps = [np.where(each > 0, np.searchsorted(numbers, each) + 1, each) for each in maps]
    elif numbers[-1] > LARGEST:
        raise InputError(f"the examples have label {numbers[-1]:,}; the limit is {LARGEST:,}.")
    return [each.astype(np.int32) for each in maps]


def _are_instances(maps: Sequence[Array], count: int, is_asked: bool) -> bool:
    """Nearly every label is one piece, and unless that was asked for, they are many and small."""
    if count < (2 if is_asked else SETTINGS.least_instances):
        return False
    pieces = labels = 0
    for each in maps:
        sizes = np.unique(each[each > 0], return_counts=True)[1]
        if not is_asked and sizes.max(initial=0) > SETTINGS.instance_share * each.size:
            return False
        labels += len(sizes)
        pieces += len(np.unique(pieces_of(each > 0)[each > 0]))
    return pieces <= 1.5 * labels


def _is_lossy(source: ImageSource) -> bool:
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "filename", None)
    return bool(path) and split_suffix(os.fspath(path or ""))[1] in _LOSSY


def _is_cutout(values: Array, is_opaque: Mask, image: Image) -> bool:
    """What is opaque is the photo itself, or has one colour, rather than the colours of labels."""
    shown = values[is_opaque]
    if (shown == shown[:1]).all():
        return True
    if (
        values.shape[-1] > 3
        or not _flat_share(values.sum(axis=-1), is_opaque) > SETTINGS.flat_share
    ):
        return True
    difference = np.abs(to_bytes(shown).astype(int) - image.picture[is_opaque])
    return bool(difference.mean() < SETTINGS.cutout_tolerance)


def _flat_share(values: Array, where: Mask) -> float:
    return float(np.mean(~borders(values)[where])) if where.any() else 1


def _is_soft(grey: Array) -> bool:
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
    top = float(grey.max())
    return bool(np.mean((grey > 0.15 * top) & (grey < 0.7 * top)) > SETTINGS.most_grey)


def _has_one_hue(values: Array) -> bool:
    brightest = values.max(axis=-1)
    colors = values[brightest > brightest.max() / 2].astype(np.float32)
    return not len(colors) or (colors / colors.max(axis=1, keepdims=True)).std(axis=0).max() < 0.15


def _from_grey(grey: Array) -> Array:
    if grey.dtype.kind == "f":
        grey = np.nan_to_num(grey, nan=IGNORED, posinf=IGNORED, neginf=IGNORED)
        if (grey % 1).any():
            return _thresholded(grey)
    if _is_soft(grey):
        return _thresholded(grey)
    return np.maximum(grey.astype(np.int64), IGNORED)


def _thresholded(grey: Array) -> Array:
    if _is_mostly_grey(grey):
        raise InputError("this is no mask or label map. --like takes the image first.")
    return (grey > grey.max() / 2) * WHITE


def _from_lossy(values: Array) -> Array:
    grey = values.max(axis=-1)
    mask = _thresholded(grey)
    is_between = (grey > 0.15 * grey.max()) & (grey < 0.7 * grey.max())
    has_levels = np.count_nonzero(is_between & ~borders(is_between)) > 0.1 * np.count_nonzero(mask)
    if 0 < grey.max() < 64 or has_levels or not _has_one_hue(values):
        raise InputError("a JPEG can hold a black and white mask, but not labels. Use a PNG.")
    return mask


def _from_colors(values: Array) -> Array:
    """Black is the background, or else white. A blend of two colours at an edge is ignored."""
    codes = to_bytes(values) @ np.array([1 << 16, 1 << 8, 1])
    solid = np.isin(codes, np.unique(codes[~borders(codes)]))
    if _flat_share(codes, codes > 0) < SETTINGS.flat_share and np.mean(solid) < 0.8:
        raise InputError("this is no mask or label map. --like takes the image first.")
    background = 0 if (codes[solid] == 0).any() else (1 << 24) - 1
    return np.where(solid, (codes != background) * (codes + _COLORED), IGNORED)
