"""What the networks have seen of one image. Each pass is dear, so it is made once and shared."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphcut_cli.core.arrays import Bytes
from graphcut_cli.imaging.networks.running import Embedding, Networks, Patches
from graphcut_cli.imaging.objects.memory import stop_if_unwanted
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.shapes import saliency
from graphcut_cli.imaging.shapes.fields import Field


@dataclass(frozen=True)
class Settings:
    context: float = 1.8  # a window's side over its object's longer side; SAM needs surroundings
    least_side: int = 256  # in pixels, below which enlarging shows nothing more
    least_margin: float = 0.08  # of the object's side, all around it in a window that is reused,
    # and how much longer than wanted it may be: the first of these that keeps to the passes
    excesses: tuple[float, ...] = (1.35, 1.7, 2.1, 2.7, 3.4, 4.3, 5.4, 7)
    passes: int = 5  # for an image,
    objects_per_pass: int = 16  # and one more for each so many objects
    kept_passes: int = 24  # from earlier cuts, at 4 MB each


SETTINGS = Settings()


class Sight:
    is_hasty = False  # whether one look at an object must do

    def __init__(self, networks: Networks, pixels: Bytes) -> None:
        self.networks, self.pixels = networks, pixels
        self.whole = Box(0, 0, pixels.shape[1], pixels.shape[0])
        self._embeddings: dict[Box, Embedding] = {}
        self.planned: dict[Box, Box] = {}  # the window of each box,
        self.seen: list[Box] = []  # and all the windows of this cut

    @cached_property
    def patches(self) -> Patches:
        return self.networks.patches(self.pixels, saliency.SETTINGS.patches)

    @cached_property
    def subject(self) -> Field:
        """The chance that each place belongs to the photo's subject."""
        return Field(self.whole, saliency.subject_chances(self.patches), 0)

    def embedding(self, window: Box) -> Embedding:
        if window not in self.seen:
            self.seen.append(window)
        if (embedding := self._embeddings.get(window)) is None:
            stop_if_unwanted()
            embedding = self._embeddings[window] = self.networks.embed(self.pixels[window.slices])
        return embedding

    def afresh(self) -> "Sight":
        """For another cut, which gives what a new `Sight` would, and shares the passes."""
        for window in list(self._embeddings)[: -SETTINGS.kept_passes]:
            if window != self.whole:
                self._embeddings.pop(window, None)
        fresh = copy.copy(self)
        fresh.planned, fresh.seen = {}, []
        return fresh

    def plan(self, boxes: Sequence[Box]) -> None:
        """Begin a cut of these objects: choose few windows that show them all.

        Earlier cuts then have no say in the windows, and only save passes.
        """
        boxes = [box.within(self.whole) for box in boxes if box.meets(self.whole)]
        most = SETTINGS.passes + len(boxes) // SETTINGS.objects_per_pass
        for excess in SETTINGS.excesses:
            self.planned = self._shared_windows(boxes, excess)
            self.seen = list(dict.fromkeys(self.planned.values()))
            if len(self.seen) <= most:
                break

    def window_for(self, box: Box | None) -> Box:
        """Square where the image allows. One that this cut has seen is taken if it will do."""
        if box in self.planned:
            return self.planned[box]
        if box is None:
            return self.whole
        wanted, needed = self._square(box, self._side_for(box)), self._needed(box)
        for seen in self.seen:
            is_sharp = seen.longer_side <= SETTINGS.excesses[0] * wanted.longer_side
            if is_sharp and needed.within(seen) == needed:
                return seen
        return wanted

    def _shared_windows(self, boxes: Sequence[Box], excess: float) -> dict[Box, Box]:
        """The smallest object that is left takes in its nearest neighbours, while all fit."""
        left = sorted(set(boxes), key=lambda box: (box.longer_side, box))
        windows: dict[Box, Box] = {}
        while left:
            first = left[0]
            longest = excess * self._side_for(first)
            group, extent = [first], self._needed(first)
            for box in sorted(left[1:], key=lambda box: first.joined(box).longer_side):
                if (wider := extent.joined(self._needed(box))).longer_side <= longest:
                    group.append(box)
                    extent = wider
            wanted = min(max(map(self._side_for, group)), longest)
            window = self._square(extent if group[1:] else first, max(wanted, extent.longer_side))
            windows |= dict.fromkeys(group, window)
            left = [box for box in left if box not in windows]
        return windows

    def _side_for(self, box: Box) -> float:
        return max(SETTINGS.context * box.longer_side, SETTINGS.least_side)

    def _needed(self, box: Box) -> Box:
        return box.grown(SETTINGS.least_margin * box.longer_side).within(self.whole)

    def _square(self, box: Box, side: float) -> Box:
        limits = np.array([self.whole.right, self.whole.bottom])
        sides = np.minimum(int(side), limits)
        center = np.array([box.left + box.right, box.top + box.bottom]) // 2
        first = np.clip(center - sides // 2, 0, limits - sides)
        return Box(*first.tolist(), *(first + sides).tolist())


class Glance(Sight):
    """A smaller copy of an image, seen only through the passes that the image has had."""

    is_hasty = True

    def __init__(self, sight: Sight, pixels: Bytes) -> None:
        super().__init__(sight.networks, pixels)
        self.patches, self.subject = sight.patches, Field(self.whole, sight.subject.values, 0)
        passes = {sight.whole: sight.embedding(sight.whole)} | sight._embeddings
        for window, embedding in passes.items():
            self._embeddings[window.rescaled(sight.whole, self.whole)] = embedding

    def plan(self, boxes: Sequence[Box]) -> None:
        """There are no passes to save."""

    def window_for(self, box: Box | None) -> Box:
        if box is None:
            return self.whole
        needed, side = self._needed(box), SETTINGS.context * box.longer_side
        around = [each for each in self._embeddings if needed.within(each) == needed]
        return min(around, key=lambda each: abs(each.longer_side - side), default=self.whole)
