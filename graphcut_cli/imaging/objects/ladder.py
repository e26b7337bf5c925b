"""The part of an image that is worth cutting, at each size from the working one up to full."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes
from graphcut_cli.imaging.objects.faint import heightened
from graphcut_cli.imaging.objects.marks import BACKGROUND, ObjectMarks
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.pose import AS_IT_LIES, Pose
from graphcut_cli.imaging.resampling import pyramid, shape_with_area


@dataclass(frozen=True)
class Settings:
    working_area: int = 160 * 160
    working_volume: int = 64**3
    context: float = 0.25  # how far around the unmarked pixels to look, as a share of their extent


SETTINGS = Settings()


class Rung(NamedTuple):
    pixels: Bytes
    marks: Bytes


class Ladder(NamedTuple):
    window: tuple[slice, ...]
    rungs: list[Rung]  # smallest first
    pose: Pose  # in which they show the window

    @classmethod
    def of(
        cls,
        pixels: Bytes,
        marks: Bytes,
        window: tuple[slice, ...] | None = None,
        working_area: int = SETTINGS.working_area,
        pose: Pose = AS_IT_LIES,
    ) -> "Ladder":
        window = window or _window(marks)
        *smaller, full = _pyramid(np.ascontiguousarray(pose.applied(pixels[window])), working_area)
        rungs = [Rung(full, pose.applied(marks[window]))]
        for level in reversed(smaller):
            rungs.insert(0, Rung(level, _shrink_marks(rungs[0].marks, level.shape[:-1])))
        return cls(window, rungs, pose)

    @classmethod
    def around(
        cls,
        pixels: Bytes,
        marks: ObjectMarks,
        window: Box | None = None,
        working_area: int = SETTINGS.working_area,
        pose: Pose = AS_IT_LIES,
    ) -> "Ladder":
        """In a window of the image that lies within the marks' own, or around what is open."""
        inner = window.seen_from(marks.window).slices if window else None
        seen = pixels[..., *marks.window.slices, :]
        if marks.box is not None:
            seen = heightened(seen, marks.box.seen_from(marks.window))
        (*planes, rows, columns), rungs, _ = cls.of(seen, marks.pixels, inner, working_area, pose)
        left, top = marks.window[:2]
        moved = Box.sliced((rows, columns)).seen_from(Box(-left, -top, 0, 0))
        return cls((*planes, *moved.slices), rungs, pose)

    @property
    def box(self) -> Box:
        return Box.sliced(self.window)


def _window(marks: Bytes) -> tuple[slice, ...]:
    """The pixels that may be object, with some of the background around them."""
    open_pixels, window = marks != BACKGROUND, []
    for axis in range(marks.ndim):
        used = np.flatnonzero(open_pixels.any(axis=tuple(set(range(marks.ndim)) - {axis})))
        margin = math.ceil(SETTINGS.context * (used[-1] + 1 - used[0])) + 2
        first, last = int(used[0]) - margin, int(used[-1]) + margin
        window.append(slice(max(first, 0), min(last + 1, marks.shape[axis])))
    return tuple(window)


def _pyramid(pixels: Bytes, working_area: int) -> list[Bytes]:
    shape = pixels.shape[:-1]
    if len(shape) == 2:
        is_small = math.prod(shape) < 1.5 * working_area
        return pyramid(pixels, shape if is_small else shape_with_area(shape, working_area))
    levels = [pixels]
    while levels[0].size > SETTINGS.working_volume:
        level = levels[0]
        for axis in np.flatnonzero(4 * np.array(level.shape) > max(level.shape)).tolist():
            one, other = _covered(level, axis, (level.shape[axis] + 1) // 2)[:2]
            level = ((one.astype(np.uint16) + other + 1) // 2).astype(np.uint8)
        levels.insert(0, level)
    return levels


def _shrink_marks(marks: Bytes, shape: tuple[int, ...]) -> Bytes:
    """A coarse pixel has the marks of all that it covers. With both kinds, it has neither."""
    for axis, size in enumerate(shape):
        marks = np.bitwise_or.reduce(_covered(marks, axis, size))
    return marks


def _covered(array: Array, axis: int, size: int) -> list[Array]:
    """The first, second, ... entry of each of `size` even stretches along an axis."""
    bounds = np.arange(size + 1) * array.shape[axis] // size
    lasts = np.maximum(bounds[1:] - 1, bounds[:-1])
    return [
        array.take(np.minimum(bounds[:-1] + step, lasts), axis)
        for step in range(max(np.diff(bounds).max(), 2))
    ]
