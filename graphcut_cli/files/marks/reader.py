"""Reading an image with its marks."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from graphcut_cli.core.arrays import Mask, Shape
from graphcut_cli.feedback import InputError, reason
from graphcut_cli.files.images.arrays import axes_of
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.images.raster import Raster
from graphcut_cli.files.images.reader import AS_SAVED, ImageSource, read_image, read_raster
from graphcut_cli.files.marks.layers import scribble_labels, trimap_labels
from graphcut_cli.files.marks.sources import Corners, MarkSources, parse_box
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.marks import UNKNOWN, Box, Marks, Point, sketches_of

_COMMENT_OR_HEADER = re.compile(
    r"(?im)^\s*(#.*|\W*(x0|x1|xmin|left)\W+(y0|y1|ymin|top)"
    r"\W+(x1|x2|xmax|right)\W+(y1|y2|ymax|bottom)\W*?)$"
)


def read_marked_image(
    source: ImageSource, options: ImageOptions, sources: MarkSources
) -> tuple[Image, Marks]:
    """A file of several planes is a volume if its marks are a stack too."""
    if isinstance(source, str | os.PathLike):
        os.stat(source)  # a missing image is named before its missing marks
    layers: dict[str, Raster] = {}
    for kind, given in [("trimap", sources.trimap), ("scribbles", sources.scribbles)]:
        if given is not None:
            with _named(kind, given):
                layers[kind] = read_raster(given, AS_SAVED, stack=True)
    stack = (
        any(layer.is_stack for layer in layers.values()) if layers else _is_volume(source, options)
    )
    image = read_image(source, options, stack)

    painted = None
    for kind, layer in layers.items():  # scribbles override a trimap
        with _named(kind, getattr(sources, kind)):
            _check_size(kind, layer.samples.shape[:-1], image.shape)
            labels = trimap_labels(layer) if kind == "trimap" else scribble_labels(layer, image)
        painted = labels if painted is None else np.where(labels == UNKNOWN, painted, labels)
    boxes = () if sources.box is None else (read_box(sources.box, image.shape),)
    points, avoided = (_read_points(each, image) for each in (sources.point, sources.avoid))
    if both := set(points) & set(avoided):
        raise InputError(f"{','.join(map(str, min(both)))} is given to both --point and --avoid.")
    if image.valid is not None:
        _check_on_valid_pixels(boxes, points, image.valid)
    marks = Marks(
        shape=image.shape,
        sketches=sketches_of(boxes, points, avoided),
        painted=painted,
        is_trimap="trimap" in layers,
    )
    if layers and not (boxes or points):
        _check_both_sides(marks, "scribbles" in layers)
    return image, marks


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


def read_box(source: Corners | str, shape: Shape) -> Box:
    """A box may stick out of the image."""
    with _named("box", source):
        corners = _read_box_file(source) if isinstance(source, str) else source
        text, (height, width) = ",".join(f"{side:.12g}" for side in corners), shape[-2:]
        if max(corners) <= 1.5 and (any(side % 1 for side in corners) or min(height, width) > 3):
            raise InputError(
                f"the box {text} is in fractions. Give X0,Y0,X1,Y1 in pixels; the image is "
                f"{width} x {height}."
            )
        box = Box(*map(round, corners))
        if box.right <= box.left or box.bottom <= box.top:
            raise InputError(
                f"the box {text} is empty. It is X0,Y0,X1,Y1: two corners, not a corner and a size."
            )
        if box.left >= width or box.top >= height or box.right <= 0 or box.bottom <= 0:
            raise InputError(f"the box {text} is outside the image, which is {width} x {height}.")
        return box


def _read_box_file(path: str) -> Corners:
    text = Path(path).read_text("utf-8-sig", errors="replace")
    if (corners := parse_box(_COMMENT_OR_HEADER.sub("", text).replace('"', ""))) is None:
        raise InputError(
            "it must hold the four numbers X0,Y0,X1,Y1, as UTF-8 text, and nothing else."
        )
    return corners


def _is_volume(source: ImageSource, options: ImageOptions) -> bool:
    """With no layer to tell. A file's pages may be unrelated pictures, so it needs `axes`."""
    if options.axes:
        return "Z" in options.axes.upper()
    return isinstance(source, np.ndarray) and "Z" in axes_of(source.shape, None, stack=False)


def _check_size(kind: str, found: Shape, wanted: Shape) -> None:
    if found != wanted:
        sizes = [" x ".join(map(str, shape[::-1])) for shape in (found, wanted)]
        raise InputError(
            f"the size of the {kind} is {sizes[0]}, and the image's is {sizes[1]}. They must match."
        )


def _check_both_sides(marks: Marks, has_scribbles: bool) -> None:
    """Without a box, painted marks must show both sides. A flat trimap may be only an outline."""
    own = marks.of_object(1)
    has_object, has_background = own.has_object, own.has_background
    if has_background and (has_object or (marks.is_trimap and len(marks.shape) == 2)):
        return
    if not has_scribbles:
        missing = "object (255)" if has_background else "background (0)"
        raise InputError(f"the trimap marks no {missing}. It needs some.")
    missing = "background (red, or label 2)" if has_object else "object (green, or label 1)"
    raise InputError(f"the scribbles mark no {missing}. Add a stroke there, or give --box.")


@contextmanager
def _named(kind: str, source: object) -> Iterator[None]:
    """Say which file a complaint is about."""
    try:
        yield
    except (InputError, OSError) as error:
        if not isinstance(source, str | os.PathLike):
            raise
        cause = reason(error) if isinstance(error, OSError) else error
        raise InputError(f"{kind} {os.fspath(source)}: {cause}") from error
