"""What the user has said about an image's objects, whatever file or array it came from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Bytes, Shape

UNKNOWN, OBJECT, BACKGROUND = np.uint8(0), np.uint8(1), np.uint8(2)


class Box(NamedTuple):
    """The right and bottom edges are excluded. In a volume, it goes through every plane."""

    left: int
    top: int
    right: int
    bottom: int


class ObjectMarks(NamedTuple):
    """The marks as one object sees them: those of other objects are background."""

    pixels: Bytes  # UNKNOWN, OBJECT or BACKGROUND
    has_object: bool
    has_background: bool
    is_boxed: bool  # whether a box leaves out some of the image
    is_trimap: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Marks:
    """Objects are numbered from 1. With no marks at all there is one, to be found unaided."""

    shape: Shape
    boxes: tuple[Box, ...] = ()  # around the first objects, in order
    painted: Bytes | None = None  # UNKNOWN, OBJECT, BACKGROUND, and from 3 on, further objects
    is_trimap: bool = False  # whether the paint covers all that is sure, rather than samples of it

    @cached_property
    def object_count(self) -> int:
        painted_objects = 0 if self.painted is None else int(self.painted.max()) - 1
        return max(len(self.boxes), painted_objects, 1)

    def of_object(self, number: int) -> ObjectMarks:
        """Paint overrides the box."""
        has_box = number <= len(self.boxes)
        pixels = np.full(self.shape, BACKGROUND if has_box else UNKNOWN)
        is_boxed = has_object = False
        if has_box:
            left, top, right, bottom = self.boxes[number - 1]
            inside = pixels[..., max(top, 0) : bottom, max(left, 0) : right]
            inside[...] = UNKNOWN
            is_boxed = inside.size < pixels.size
        if self.painted is not None:
            np.copyto(pixels, BACKGROUND, where=self.painted != UNKNOWN)
            is_own = self.painted == (OBJECT if number == 1 else number + 1)
            np.copyto(pixels, OBJECT, where=is_own)
            has_object = bool(is_own.any())
        has_background = is_boxed or pixels.max() == BACKGROUND
        return ObjectMarks(pixels, has_object, bool(has_background), is_boxed, self.is_trimap)
