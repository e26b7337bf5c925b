"""Reading an image with its marks."""

import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphcut_cli.core.arrays import Bytes, Mask, Shape
from graphcut_cli.feedback import InputError, size_text
from graphcut_cli.files.images.arrays import axes_of
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.images.raster import Raster
from graphcut_cli.files.images.reader import (
    AS_SAVED,
    ImageSource,
    is_z_stack,
    read_image,
    read_raster,
)
from graphcut_cli.files.kinds import file_of, name_of, path_of
from graphcut_cli.files.marks.boxes import NOWHERE, read_boxes
from graphcut_cli.files.marks.documents import named
from graphcut_cli.files.marks.layers import scribble_labels, trimap_labels
from graphcut_cli.files.marks.sources import MarksFile, MarkSources
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, UNKNOWN, Marks, Sketch
from graphcut_cli.imaging.objects.places import Box, Point


def read_marked_image(
    source: ImageSource,
    options: ImageOptions,
    sources: MarkSources,
    corrects: bool = False,
    stack: bool = False,
) -> tuple[Image, Marks]:
    """A file of several planes is a volume if its marks are a stack too.

    With `corrects`, the objects are found in another way, so the marks may be few or missing.
    """
    if isinstance(source, str | os.PathLike):
        os.stat(file_of(os.fspath(source)))  # a missing image is named before its missing marks
    layers: dict[str, Raster] = {}
    for kind, given in [("trimap", sources.trimap), ("scribbles", sources.scribbles)]:
        if given is not None:
            with named(kind, given):
                layers[kind] = read_raster(given, AS_SAVED, stack=True)
    stack = stack or (
        any(layer.is_stack for layer in layers.values()) if layers else _is_volume(source, options)
    )
    image = read_image(source, options, stack)

    painted = None
    for kind, layer in layers.items():  # scribbles override a trimap
        with named(kind, getattr(sources, kind)):
            _check_size(kind, layer.samples.shape[:-1], image.shape)
            labels = trimap_labels(layer) if kind == "trimap" else scribble_labels(layer, image)
        painted = labels if painted is None else np.where(labels == UNKNOWN, painted, labels)
    boxes = () if sources.box is None else read_boxes(sources.box, image.shape)
    points, avoided = (_read_points(each, image) for each in (sources.point, sources.avoid))
    if both := set(points) & set(avoided):
        raise InputError(f"{','.join(map(str, min(both)))} is given to both --point and --avoid.")
    if image.valid is not None:
        _check_on_valid_pixels([box for box in boxes if box != NOWHERE], points, image.valid)
    if sources.marks is None:
        marks = Marks.typed(image.shape, boxes, points, avoided)
    else:
        marks = _read_annotated(sources.marks, source, image, corrects).with_clicks(points, avoided)
    if painted is not None:
        if marks.painted is not None:
            painted = np.where(painted == UNKNOWN, marks.painted, painted)
        marks = replace(marks, painted=painted, is_trimap="trimap" in layers)
        if not (boxes or points or sources.marks or corrects):
            _check_both_sides(painted, marks.is_trimap, "scribbles" in layers)
    if marks.painted is not None and not corrects:
        marks = replace(marks, sketches=_with_gaps_closed(marks, marks.painted))
    return image, marks


def _read_annotated(
    given: MarksFile | str, source: ImageSource, image: Image, corrects: bool
) -> Marks:
    from graphcut_cli.files.marks.annotations import Finder, read_annotations
    from graphcut_cli.files.marks.sketching import sketched

    path = path_of(source)
    if isinstance(given, str):
        given = Finder(given).find(path, name_of(path))
    if given.is_missing and corrects:
        return Marks(shape=image.shape)
    with named("marks", given.path):
        marks = sketched(read_annotations(given, path), image, corrects)
    return replace(marks, provenance=replace(marks.provenance, path=os.path.abspath(given.path)))


def _with_gaps_closed(marks: Marks, painted: Bytes) -> tuple[Sketch, ...]:
    """A label that was not painted is no object, and those above it keep their numbers."""
    if painted.max() <= BACKGROUND and not marks.is_complete:
        return marks.sketches
    unsketched = range(len(marks.sketches) + 1, marks.object_count + 1)
    labels = (OBJECT if number == 1 else number + 1 for number in unsketched)
    return (*marks.sketches, *(Sketch(box=None if each in painted else NOWHERE) for each in labels))


def _read_points(places: Sequence[tuple[float, float]], image: Image) -> tuple[Point, ...]:
    """A click is on the pixel that holds it."""
    if places and image.is_volume:
        raise InputError("--point and --avoid are not for volumes. Use --scribbles.")
    height, width = image.shape[-2:]
    for x, y in places:
        if max(x, y) < 1 < min(width, height) and (x % 1 or y % 1):
            raise InputError(f"the point {x:g},{y:g} is in fractions. Give X,Y in pixels.")
        if not (0 <= x < width and 0 <= y < height):
            raise InputError(
                f"the point {x:g},{y:g} is outside the image, which is {width} x {height}."
            )
    return tuple(dict.fromkeys(Point(int(x), int(y)) for x, y in places))


def _check_on_valid_pixels(boxes: Sequence[Box], points: Sequence[Point], valid: Mask) -> None:
    """The object cannot be there, so such a mark could not hold."""
    lost = [("point", point) for point in points if not valid[point.y, point.x]]
    empty = [("box", box) for box in boxes if not valid[..., *box.slices].any()]
    for kind, place in [*lost, *empty]:
        raise InputError(
            f"the {kind} {','.join(map(str, place))} is where the image is transparent or has no "
            "data. Move it on to the object."
        )


def _is_volume(source: ImageSource, options: ImageOptions) -> bool:
    """With no layer to tell. A file's pages may be unrelated pictures, so they must say."""
    if options.axes:
        return "Z" in options.axes.upper()
    if isinstance(source, str | os.PathLike):
        return os.path.isfile(source) and is_z_stack(os.fspath(source))
    return isinstance(source, np.ndarray) and "Z" in axes_of(source.shape, None, stack=False)


def _check_size(kind: str, found: Shape, wanted: Shape) -> None:
    if found != wanted:
        raise InputError(
            f"the size of the {kind} is {size_text(found)}, and the image's is "
            f"{size_text(wanted)}. They must match."
        )


def _check_both_sides(painted: Bytes, is_trimap: bool, has_scribbles: bool) -> None:
    """Without a box, painted marks must show two sides. A flat trimap may be only an outline."""
    used = [label for label in range(1, int(painted.max()) + 1) if label in painted]
    has_background = BACKGROUND in used
    has_object = len(used) > has_background
    if len(used) > 1 or (has_background and is_trimap and painted.ndim == 2):
        return
    if not has_scribbles:
        missing = "object (255)" if has_background else "background (0)"
        raise InputError(f"the trimap marks no {missing}. It needs some.")
    missing = "background (red, or label 2)" if has_object else "object (green, or label 1)"
    raise InputError(f"the scribbles mark no {missing}. Add a stroke there, or give --box.")
