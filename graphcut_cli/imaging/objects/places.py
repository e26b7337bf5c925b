"""Pixels and rectangles of an image."""

from typing import NamedTuple

from graphcut_cli.core.arrays import Shape


class Point(NamedTuple):
    x: int
    y: int

    @property
    def pixel(self) -> "Box":
        return Box(self.x, self.y, self.x + 1, self.y + 1)


class Box(NamedTuple):
    """The right and bottom edges are excluded. In a volume, it goes through every plane."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, shape: Shape) -> "Box":
        return cls(0, 0, shape[-1], shape[-2])

    @classmethod
    def sliced(cls, window: tuple[slice, ...]) -> "Box":
        rows, columns = window[-2:]
        return cls(columns.start, rows.start, columns.stop, rows.stop)

    @property
    def slices(self) -> tuple[slice, slice]:
        left, top, right, bottom = (max(side, 0) for side in self)
        return slice(top, bottom), slice(left, right)

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def longer_side(self) -> int:
        return max(self.shape)

    @property
    def area(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)

    def holds(self, point: Point) -> bool:
        return self.left <= point.x < self.right and self.top <= point.y < self.bottom

    def meets(self, other: "Box") -> bool:
        return min(self.within(other).shape) > 0

    def grown(self, margin: float) -> "Box":
        step = round(margin)
        return Box(self.left - step, self.top - step, self.right + step, self.bottom + step)

    def within(self, other: "Box") -> "Box":
        """The part that lies in another box."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def joined(self, *others: "Box") -> "Box":
        lefts, tops, rights, bottoms = zip(self, *others, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    def rescaled(self, frame: "Box", other: "Box") -> "Box":
        """The pixels that it touches, once its image is resized from one frame to another."""
        left, right = self.left * other.right, self.right * other.right
        top, bottom = self.top * other.bottom, self.bottom * other.bottom
        width, height = frame.right, frame.bottom
        return Box(left // width, top // height, -(-right // width), -(-bottom // height))

    def seen_from(self, window: "Box") -> "Box":
        """Counted from the window's first pixel."""
        x, y = window[:2]
        return Box(self.left - x, self.top - y, self.right - x, self.bottom - y)
