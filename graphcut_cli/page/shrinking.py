"""An image, its marks and its cuts at a smaller size, for a first answer to a click."""

from dataclasses import replace
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Shape
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.marks import Marks, Sketch, Stroke
from graphcut_cli.imaging.objects.places import Box, Point
from graphcut_cli.imaging.objects.settling import Cut, whole_window
from graphcut_cli.imaging.resampling import resize, resize_labels
from graphcut_cli.imaging.segmentation import Objects


def shrunk_image(image: Image, shape: Shape) -> Image:
    valid = None if image.valid is None else resize_labels(image.valid, shape)
    return Image(samples=resize(image.appearance, shape), is_color=True, valid=valid)


def shrunk_marks(marks: Marks, shape: Shape) -> Marks:
    frames = Box.of(marks.shape), Box.of(shape)
    painted = None if marks.painted is None else resize_labels(marks.painted, shape)
    sketches = tuple(_shrunk_sketch(sketch, *frames) for sketch in marks.sketches)
    return replace(marks, shape=shape, sketches=sketches, painted=painted)


def shrunk_cut(cut: Cut, full_shape: Shape, shape: Shape) -> Cut:
    box = Box.sliced(cut.window).rescaled(Box.of(full_shape), Box.of(shape))
    return cut._replace(window=box.slices, mask=resize_labels(cut.mask, box.shape))


def shrunk_part(objects: Objects, part: int, shape: Shape) -> Cut:
    confidences: Any = objects.details["confidence"]
    mask, even_odds = resize_labels(objects.labels, shape) == part, np.zeros((1, 1), np.float32)
    return Cut(whole_window(shape), mask, even_odds, 0, confidences[part - 1] or 0)


def _shrunk_sketch(sketch: Sketch, frame: Box, small: Box) -> Sketch:
    scale = np.divide(small[2:], frame[2:])
    box = sketch.box and sketch.box.rescaled(frame, small)

    def moved(points: tuple[Point, ...]) -> tuple[Point, ...]:
        return tuple(Point(*point.pixel.rescaled(frame, small)[:2]) for point in points)

    return replace(
        sketch,
        box=box,
        rough=resize_labels(sketch.rough, box.shape) if box and sketch.rough is not None else None,
        points=moved(sketch.points),
        avoided=moved(sketch.avoided),
        strokes=tuple(
            Stroke(path * scale, width * scale[0], is_on) for path, width, is_on in sketch.strokes
        ),
    )
