"""What the user has said about an image's objects, whatever file or array it came from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Shape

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
    boxes: tuple[Box, ...] = ()  # around the first objects, in order
    painted: Bytes | None = None  # UNKNOWN, OBJECT, BACKGROUND, and from 3 on, further objects
    is_trimap: bool = False  # whether the paint covers all that is sure, rather than samples of it
    points: tuple[Point, ...] = ()  # each on the object of the smallest box around it
    avoided: tuple[Point, ...] = ()

    @cached_property
    def object_count(self) -> int:
        painted_objects = 0 if self.painted is None else int(self.painted.max()) - 1
        return max(len(self.boxes), painted_objects, 1)

    def of_object(self, number: int) -> ObjectMarks:
        """Clicks override paint, and that the box."""
        box = self.boxes[number - 1] if number <= len(self.boxes) else None
        pixels, is_boxed = np.full(self.shape, BACKGROUND if box else UNKNOWN), False
        if box:
            inside = pixels[..., *box.slices]
            inside[...] = UNKNOWN
            is_boxed = inside.size < pixels.size
        if (paint := self._paint_of(number)) is not None:
            np.copyto(pixels, paint, where=paint != UNKNOWN)
        on = [point for point in self.points if self._owner(point) == number]
        off = [point for point in self.avoided if self._owner(point) == number]
        off += [point for point in self.points if point not in on]
        for kind, points in [(BACKGROUND, off), (OBJECT, on)]:
            for x, y in points:
                pixels[..., y, x] = kind
        return ObjectMarks(
            pixels=pixels,
            box=box,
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

    def _owner(self, point: Point) -> int:
        holders = [
            (box.area, number)
            for number, box in enumerate(self.boxes, 1)
            if box.left <= point.x < box.right and box.top <= point.y < box.bottom
        ]
        return min(holders, default=(0, 1))[1]
