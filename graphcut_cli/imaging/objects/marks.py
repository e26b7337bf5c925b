"""What the user has said about an image's objects, whatever file or array it came from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Mask, Shape
from graphcut_cli.imaging.objects.places import Box, Point
from graphcut_cli.imaging.objects.provenance import Provenance

UNKNOWN, OBJECT, BACKGROUND = np.uint8(0), np.uint8(1), np.uint8(2)
REACH = 0.35  # of a box's side, around it: more than a ladder's context and a rough margin
ROUGH_MARGIN = 0.045
MOST_RIVALS = 3


class Stroke(NamedTuple):
    path: Floats  # x and y of each corner
    width: float  # in pixels
    is_on: bool  # the object, or off it

    @property
    def extent(self) -> Box:
        first, last = (np.floor(end(self.path, axis=0)).astype(int) for end in (np.min, np.max))
        return Box(*first.tolist(), *(last + 1).tolist()).grown(self.width / 2 + 1)


class Identity(NamedTuple):
    """What a marks file calls an object, which the outputs carry on."""

    name: str | None = None  # of its class
    category: int | None = None  # its class's number
    id: int | None = None  # its own: COCO's annotation id, or labelme's group


@dataclass(frozen=True, eq=False, kw_only=True)
class Sketch:
    """One object's own marks."""

    box: Box | None = None
    rough: Mask | None = None  # over the box, which then lies in the image: about where it is
    points: tuple[Point, ...] = ()
    avoided: tuple[Point, ...] = ()
    strokes: tuple[Stroke, ...] = ()
    identity: Identity = field(default_factory=Identity)

    @property
    def outer_box(self) -> Box | None:
        """A box holds exactly, but a rough outline may cut corners."""
        if self.box is None or self.rough is None:
            return self.box
        return self.box.grown(ROUGH_MARGIN * self.box.longer_side + 2)


@dataclass(frozen=True, eq=False, kw_only=True)
class ObjectMarks:
    """The marks as one object sees them: those of other objects are background."""

    window: Box  # beyond which all is background
    pixels: Bytes  # over the window: UNKNOWN, OBJECT or BACKGROUND, from all of the following
    box: Box | None
    rough: Mask | None  # over the box
    paint: Bytes | None  # over the window
    clicks_on: Floats  # x and y of the pixels' centres
    clicks_off: Floats
    is_boxed: bool  # whether the box leaves out some of the image
    is_trimap: bool
    has_layer: bool  # whether any paint came as a picture, rather than stroke by stroke

    @cached_property
    def has_object(self) -> bool:
        return len(self.clicks_on) > 0 or (self.paint is not None and OBJECT in self.paint)

    @cached_property
    def has_background(self) -> bool:
        is_painted = self.paint is not None and self.paint.max() == BACKGROUND
        return bool(self.is_boxed or len(self.clicks_off) or is_painted)


@dataclass(frozen=True, eq=False, kw_only=True)
class Marks:
    """Objects are numbered from 1. With no marks at all there is one, to be found unaided."""

    shape: Shape
    sketches: tuple[Sketch, ...] = ()  # of the first objects, in order
    painted: Bytes | None = None  # UNKNOWN, OBJECT, BACKGROUND, and from 3 on, further objects
    is_trimap: bool = False  # whether the paint covers all that is sure, rather than samples of it
    is_complete: bool = False  # whether no sketch means no object, as in a data set
    provenance: Provenance = field(default_factory=Provenance)

    @classmethod
    def typed(
        cls,
        shape: Shape,
        boxes: Sequence[Box] = (),
        points: Sequence[Point] = (),
        avoided: Sequence[Point] = (),
        **others: Any,
    ) -> "Marks":
        """From boxes and clicks that do not say which object they belong to."""
        sketches = tuple(Sketch(box=box) for box in boxes)
        return cls(shape=shape, sketches=sketches, **others).with_clicks(points, avoided)

    def with_clicks(self, points: Sequence[Point], avoided: Sequence[Point]) -> "Marks":
        """A click goes to the smallest box around it, or the nearest, or the first object."""
        sketches = list(self.sketches or [Sketch()] * bool(points or avoided))
        boxes = {at: each.box for at, each in enumerate(sketches) if each.box and each.box.area}
        for point in points:
            at = _owner_of(point, boxes)
            sketches[at] = replace(sketches[at], points=(*sketches[at].points, point))
        for point in avoided:
            at = _owner_of(point, boxes)
            sketches[at] = replace(sketches[at], avoided=(*sketches[at].avoided, point))
        return replace(self, sketches=tuple(sketches))

    @cached_property
    def object_count(self) -> int:
        painted_objects = 0 if self.painted is None else max(int(self.painted.max()) - 1, 1)
        return max(len(self.sketches), painted_objects, int(not self.is_complete))

    def sketch(self, number: int) -> Sketch:
        return self.sketches[number - 1] if number <= len(self.sketches) else Sketch()

    def united(self) -> "Marks":
        """The clicks and strokes of all objects, as those of one."""
        pooled: dict[str, Any] = {
            kind: tuple(mark for sketch in self.sketches for mark in getattr(sketch, kind))
            for kind in ("points", "avoided", "strokes")
        }
        painted = self.painted
        if painted is not None:
            painted = np.where(painted > BACKGROUND, OBJECT, painted)
        return replace(self, sketches=(Sketch(**pooled),), painted=painted)

    def unmarked(self) -> Mask:
        """The pixels that could be some object's, and are not marked as one."""
        is_open, is_held = np.zeros((2, *self.shape), bool)
        for number in range(1, self.object_count + 1):
            own = self.of_object(number, self.reach(number))
            is_open[..., *own.window.slices] |= own.pixels == UNKNOWN
            is_held[..., *own.window.slices] |= own.pixels == OBJECT
        return is_open > is_held

    def reach(self, number: int) -> Box:
        """All that a cut of this object looks at, so that a small one costs little."""
        own = self.sketch(number)
        if own.box is None or self.painted is not None:
            return Box.of(self.shape)
        strokes = [stroke.extent for stroke in own.strokes if stroke.is_on]
        extent = own.box.joined(*strokes, *(point.pixel for point in own.points))
        return extent.grown(REACH * extent.longer_side + 8).within(Box.of(self.shape))

    def of_object(self, number: int, window: Box | None = None) -> ObjectMarks:
        """Clicks override paint, and that the box."""
        own, whole = self.sketch(number), Box.of(self.shape)
        window = window or whole
        pixels = np.full((*self.shape[:-2], *window.shape), BACKGROUND if own.box else UNKNOWN)
        if own.outer_box:
            pixels[..., *own.outer_box.seen_from(window).slices] = UNKNOWN
        if (paint := self._paint_of(number, window)) is not None:
            np.copyto(pixels, paint, where=paint != UNKNOWN)
        others = [each for each in self._clicked if each is not own]
        rivals = [point for each in others for point in each.points if window.holds(point)]
        on, avoided = ([*filter(window.holds, each)] for each in (own.points, own.avoided))
        for kind, points in [(BACKGROUND, avoided + rivals), (OBJECT, on)]:
            for x, y in points:
                pixels[..., y - window.top, x - window.left] = kind
        return ObjectMarks(
            window=window,
            pixels=pixels,
            box=own.box,
            rough=own.rough,
            paint=paint,
            clicks_on=np.reshape(on, (-1, 2)) + 0.5,
            clicks_off=np.reshape(avoided + _telling(rivals, own), (-1, 2)) + 0.5,
            is_boxed=own.box is not None and whole.within(own.box) != whole,
            is_trimap=self.is_trimap,
            has_layer=self.painted is not None,
        )

    @cached_property
    def _clicked(self) -> list[Sketch]:
        return [sketch for sketch in self.sketches if sketch.points or sketch.strokes]

    def _paint_of(self, number: int, window: Box) -> Bytes | None:
        paint = None if self.painted is None else self.painted[..., *window.slices]
        if paint is not None and self.object_count > 1:
            is_own = paint == (OBJECT if number == 1 else number + 1)
            paint = np.where(is_own, OBJECT, (paint != UNKNOWN) * BACKGROUND)
        own = self.sketch(number)
        others = [each for each in self._clicked if each is not own]
        rivals = [stroke for each in others for stroke in each.strokes if stroke.is_on]
        strokes = [*(stroke._replace(is_on=False) for stroke in rivals), *own.strokes]
        strokes = [stroke for stroke in strokes if stroke.extent.meets(window)]
        if not strokes:
            return paint
        drawn = _drawn(strokes, window)
        return drawn if paint is None else np.where(drawn == UNKNOWN, paint, drawn)


def open_marks(shape: Shape, valid: Mask | None) -> Bytes:
    """No marks, but that what is not valid is background."""
    return np.full(shape, UNKNOWN) if valid is None else ~valid * BACKGROUND


def _telling(rivals: list[Point], own: Sketch) -> list[Point]:
    """Of the clicks on other objects, the few that say where this one ends."""
    if own.box is not None:
        return list(filter(own.box.holds, rivals))[:MOST_RIVALS]
    if own.points:
        rivals = sorted(rivals, key=lambda rival: math.dist(rival, own.points[0]))
    return rivals[:MOST_RIVALS]


def _drawn(strokes: Sequence[Stroke], window: Box) -> Bytes:
    """Later strokes cover earlier ones."""
    import PIL.ImageDraw

    layer = PIL.Image.new("L", window.shape[::-1])
    pen = PIL.ImageDraw.Draw(layer)
    for path, width, is_on in strokes:
        kind, radius = int(OBJECT if is_on else BACKGROUND), max(round(width) - 1, 0) // 2
        corners = [(x, y) for x, y in (np.floor(path).astype(int) - window[:2]).tolist()]
        pen.line(corners, kind, 2 * radius + 1)
        pen.point(corners, kind)
        for corner in corners * (radius > 0):  # round ends and joints
            pen.circle(corner, radius, kind)
    return np.asarray(layer)


def _owner_of(point: Point, boxes: dict[int, Box]) -> int:
    def rank(index: int) -> tuple[int, int]:
        left, top, right, bottom = boxes[index]
        gap = max(left - point.x, point.x + 1 - right, top - point.y, point.y + 1 - bottom, 0)
        return gap, boxes[index].area

    return min(boxes, key=rank, default=0)
