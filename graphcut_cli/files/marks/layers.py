"""What painted scribbles and trimaps say about each pixel."""

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes
from graphcut_cli.feedback import InputError, note
from graphcut_cli.files.images.raster import Raster, measured_pixels
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.levels import to_bytes
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, UNKNOWN

RED_MARGIN = 110  # by how much a stroke's red outdoes its other two channels
GREEN_MARGIN = 80  # less, as paint programs offer a muted green, such as Paint's 34, 177, 76
REPAINTED = 40  # how far a stroke on a copy of the photo is from the photo, above JPEG's noise
VIVID = 140  # between a stroke's channels: more than where a green one fades into a red one
GREY_TOLERANCE = 16  # between the channels of a trimap that was saved in colour
MOST_LABEL = 100  # greater values are shades, as in a mask or a trimap
MOST_FIRST_LABEL = 9
IGNORED_CLASS = 255  # labelme's __ignore__
# labelme and Pascal VOC colour every label map so, whatever its classes mean: a class's bits are
# dealt to red, green and blue in turn, from their top bits down.
_CLASS_BITS = np.arange(256)[:, None] >> np.arange(9) & 1
CLASS_COLORS = ((128, 64, 32) @ _CLASS_BITS.reshape(256, 3, 3)).astype(np.uint8)


def trimap_labels(layer: Raster) -> Bytes:
    """0 is background, 255 is object, and anything between is unknown."""
    values, alpha = layer.in_colors().values_and_alpha()
    opacity = None if alpha is None else _full_range(alpha)
    if opacity is not None and _holds_trimap(opacity):
        return _sides(opacity)
    levels = _full_range(values) if layer.window is None else to_bytes(values, None, layer.window)
    if np.mean(np.ptp(levels.reshape(-1, levels.shape[-1])[::7], axis=1) > GREY_TOLERANCE) > 0.01:
        raise InputError("the trimap is in colour. Paint it black, white and grey.")
    sides = _sides(levels[..., 0])
    return sides if opacity is None else sides * (opacity > 0)


def scribble_labels(layer: Raster, image: Image) -> Bytes:
    """From labels 0, 1, 2, ..., or from green and red strokes on a layer or a copy of the photo."""
    if layer.palette is not None:
        if _has_class_palette(layer.samples, layer.palette):
            return _class_labels(layer.samples[..., 0])
        if _is_painted(layer.samples, layer.palette):
            layer = layer.in_colors()
    values, alpha = layer.values_and_alpha()
    # A GIS fills what was not drawn on with no-data, which may also be stated and go unused.
    if layer.no_data is not None and layer.no_data not in (OBJECT, BACKGROUND):
        values = np.where(measured_pixels(values, layer.no_data)[..., None], values, 0)
    if alpha is not None:
        values = values * (alpha > alpha.max() / 3)[..., None]
    is_grey = values.shape[-1] != 3 or values.max() <= 2
    if is_grey or (values.max() <= MOST_LABEL and (values == values[..., :1]).all()):
        if not _are_labels(values):
            raise InputError(
                "the scribbles are grey with values other than 0, 1 (object), 2 (background) and "
                f"3 to {MOST_LABEL} (further objects). Use those, or paint in green and red."
            )
        return values[..., 0].astype(np.uint8)
    colors = _full_range(values)
    labels = _stroke_labels(colors)
    if _is_class_picture(colors, labels):
        raise InputError(
            "the strokes have labelme's colours, which do not say which is the object. Save them "
            "as labels 1 (object) and 2 (background), or paint in bright green and red."
        )
    labels = _without_photo(labels, colors, image.picture)
    if not labels.any():
        note("the scribbles have no green or red strokes, and other colours mark nothing.")
    elif _has_other_strokes(labels, colors, image.picture):
        note(
            "the scribbles have strokes that are neither green nor red, which mark nothing. For "
            "several objects, save them as labels 1, 3, 4, ..., with 2 for the background."
        )
    return labels


def _are_labels(values: Array) -> bool:
    marked = values[values != 0]
    is_label = (marked >= 1) & (marked <= MOST_LABEL) & (marked == np.round(marked))
    return not marked.size or bool(is_label.all() and marked.min() <= MOST_FIRST_LABEL)


def _full_range(values: Array) -> Bytes:
    """Marks have no outliers: their greatest value is white, or a shade of it."""
    if values.dtype in (np.uint8, bool):
        return to_bytes(values)
    top = np.nan_to_num(values).max()
    white = next((white for white in (1, 255, 65535) if top <= white), top)
    return to_bytes(values, None, (0, float(top if top in (1023, 4095, 16383) else white)))


def _sides(grey: Bytes) -> Bytes:
    return (grey == 255) * OBJECT + (grey == 0) * BACKGROUND


def _holds_trimap(opacity: Bytes) -> bool:
    """An unknown band has one opacity. The soft edge of a brush has all of them."""
    counts = np.bincount(opacity.ravel()[:: opacity.size // 1_000_000 + 1], minlength=256)
    between = counts[1:-1]
    return bool(counts[0] and 2 * between.max() > between.sum())


def _is_painted(indices: Array, palette: Bytes) -> bool:
    """A palette is read by index, unless its strokes were painted green and red."""
    if indices.max() > 2:
        return not _has_further_objects(indices, palette)
    used = palette[[index for index in range(3) if (indices == index).any()]]
    strokes = _stroke_labels(used) * (used[:, -1] > 0)
    return bool(np.count_nonzero(strokes) >= max(len(used) - 1, 1))


def _has_further_objects(indices: Array, palette: Bytes) -> bool:
    """Whether indices above 2 are labels, and not a painting's other colours or soft edges."""
    used = np.unique(indices)
    if used[-1] > MOST_LABEL or used[0] != 0 or 2 * np.count_nonzero(indices) > indices.size:
        return False
    further, strokes = palette[used[used > 2], :3], _stroke_labels(palette)
    is_grey_ramp = (palette[used, :3] == used[:, None]).all()
    are_bright = (np.ptp(further, axis=1) >= RED_MARGIN).all() and not strokes[used[used > 2]].any()
    agrees_with_colors = all(strokes[index] == index for index in used[used <= 2])
    return bool(is_grey_ramp or (are_bright and agrees_with_colors and OBJECT in used))


def _has_class_palette(indices: Array, palette: Bytes) -> bool:
    """Windows' palette starts with the same colours, but has its bright ones elsewhere."""
    if len(palette) < 3 or indices.max() >= min(len(palette), len(CLASS_COLORS)):
        return False
    checked = np.union1d(np.unique(indices), (0, 1, 2)).astype(int)
    return np.array_equal(palette[checked, :3], CLASS_COLORS[checked])


def _class_labels(classes: Array) -> Bytes:
    labels = np.where(classes == IGNORED_CLASS, UNKNOWN, classes).astype(np.uint8)
    if labels.max() > MOST_LABEL:
        raise InputError(f"the scribbles have label {labels.max()}; the limit is {MOST_LABEL}.")
    note("the scribbles have labelme's palette: label 1 (dark red) is read as the object.")
    return labels


def _is_class_picture(colors: Bytes, labels: Bytes) -> bool:
    """Whether a label map has lost its indices, so that its label 1 would pass for a red stroke."""
    if colors.max() > CLASS_COLORS.max():
        return False
    has_first_class = (colors[labels == BACKGROUND] == CLASS_COLORS[1]).all(axis=-1).any()
    return bool(has_first_class and np.isin(colors, CLASS_COLORS).all())


def _stroke_labels(colors: Bytes) -> Bytes:
    red, green, blue = (colors[..., channel].astype(np.int16) for channel in range(3))
    is_green = green - np.maximum(red, blue) >= GREEN_MARGIN
    is_red = red - np.maximum(green, blue) >= RED_MARGIN
    return is_green * OBJECT + is_red * BACKGROUND


def _has_other_strokes(labels: Bytes, colors: Bytes, photo: Bytes) -> bool:
    """A few such pixels are only the soft edges of the green and red ones."""
    sample = (slice(None, None, 3),) * labels.ndim
    colors, is_marked = colors[sample], labels[sample] != UNKNOWN
    is_vivid = (np.ptp(colors, axis=-1) >= VIVID) & (_stroke_labels(colors) == UNKNOWN)
    is_other = _are_repainted(colors[is_vivid], photo[sample][is_vivid])
    return bool(is_other.sum() > 0.05 * is_marked.sum())


def _are_repainted(colors: Bytes, photo: Bytes) -> Array:
    return np.abs(colors.astype(np.int16) - photo).max(axis=-1) > REPAINTED


def _without_photo(labels: Bytes, colors: Bytes, photo: Bytes) -> Bytes:
    """On a copy of the photo, its own grass and poppies are no strokes."""
    sample = (slice(None, None, 7),) * labels.ndim
    unmarked = colors[sample][labels[sample] == UNKNOWN]
    is_layer = not len(unmarked) or np.mean((unmarked == unmarked[0]).all(axis=-1)) > 0.9
    if _are_repainted(colors[sample], photo[sample]).mean() < (0.05 if is_layer else 0.5):
        marked = np.nonzero(labels)
        labels[marked] *= _are_repainted(colors[marked], photo[marked])
    return labels
