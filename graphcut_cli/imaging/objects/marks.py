"""What the user has said about an image's objects, whatever file or array it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Mask, Shape

UNKNOWN, OBJECT, BACKGROUND = np.uint8(0), np.uint8(1), np.uint8(2)


class Box(NamedTuple):
    """The right and bottom edges are excluded. In a volume, it goes through every plane."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(max(self.top, 0), self.bottom), slice(max(self.left, 0), self.right)

    @property
    def longer_side(self) -> int:
        return max(self.right - self.left, self.bottom - self.top)

    @property
    def area(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)

    def grown(self, margin: float) -> "Box":
        step = round(margin)
        return Box(self.left - step, self.top - step, self.right + step, self.bottom + step)

    def within(self, other: "Box") -> "Box":
        """The part that lies in another box."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


class Point(NamedTuple):
    x: int
    y: int


class Stroke(NamedTuple):
    path: Floats  # x and y of each corner
    width: float  # in pixels
    is_on: bool  # the object, or off it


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


@dataclass(frozen=True, eq=False, kw_only=True)
class ObjectMarks:
    """The marks as one object sees them: those of other objects are background."""

    pixels: Bytes  # UNKNOWN, OBJECT or BACKGROUND, from all of the following
    box: Box | None
    paint: Bytes | None
    clicks_on: Floats  # x and y of the pixels' centres
    clicks_off: Floats
    is_boxed: bool  # whether the box leaves out some of the image
    is_trimap: bool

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
        return cls(shape=shape, sketches=sketches_of(boxes, points, avoided), **others)

    @cached_property
    def object_count(self) -> int:
        painted_objects = 0 if self.painted is None else max(int(self.painted.max()) - 1, 1)
        return max(len(self.sketches), painted_objects, int(not self.is_complete))

    def sketch(self, number: int) -> Sketch:
        return self.sketches[number - 1] if number <= len(self.sketches) else Sketch()

    def of_object(self, number: int) -> ObjectMarks:
        """Clicks override paint, and that the box."""
        own = self.sketch(number)
        pixels, is_boxed = np.full(self.shape, BACKGROUND if own.box else UNKNOWN), False
        if own.box:
            inside = pixels[..., *own.box.slices]
            inside[...] = UNKNOWN
            is_boxed = inside.size < pixels.size
        if (paint := self._paint_of(number)) is not None:
            np.copyto(pixels, paint, where=paint != UNKNOWN)
        others = [point for each in self.sketches if each is not own for point in each.points]
        on, off = own.points, [*own.avoided, *others]
        for kind, points in [(BACKGROUND, off), (OBJECT, on)]:
            for x, y in points:
                pixels[..., y, x] = kind
        return ObjectMarks(
            pixels=pixels,
            box=own.box,
            paint=paint,
            clicks_on=np.reshape(on, (-1, 2)) + 0.5,
            clicks_off=np.reshape(off, (-1, 2)) + 0.5,
            is_boxed=is_boxed,
            is_trimap=self.is_trimap,
        )

    def _paint_of(self, number: int) -> Bytes | None:
        if self.painted is None or self.object_count == 1:
            return self.painted
        is_own = self.painted == (OBJECT if number == 1 else number + 1)
        return np.where(is_own, OBJECT, (self.painted != UNKNOWN) * BACKGROUND)


def sketches_of(
    boxes: Sequence[Box] = (), points: Sequence[Point] = (), avoided: Sequence[Point] = ()
) -> tuple[Sketch, ...]:
    """An object for each box. A click belongs to the smallest box around it."""

    def owned(clicks: Sequence[Point], number: int) -> tuple[Point, ...]:
        return tuple(click for click in clicks if owner_of(click, boxes) == number)

    if not boxes:
        return (Sketch(points=tuple(points), avoided=tuple(avoided)),) * bool(points or avoided)
    return tuple(
        Sketch(box=box, points=owned(points, number), avoided=owned(avoided, number))
        for number, box in enumerate(boxes)
    )


def owner_of(point: Point, boxes: Sequence[Box]) -> int:
    """The index of the smallest box around a point, or else of the nearest."""

    def rank(index: int) -> tuple[int, int]:
        left, top, right, bottom = boxes[index]
        gap = max(left - point.x, point.x + 1 - right, top - point.y, point.y + 1 - bottom, 0)
        return gap, boxes[index].area

    return min(range(len(boxes)), key=rank)
