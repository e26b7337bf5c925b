"""What the networks have seen of one image. Each pass is dear, so it is made once and shared."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphcut_cli.core.arrays import Bytes
from graphcut_cli.imaging.networks.running import Embedding, Networks, Patches
from graphcut_cli.imaging.objects.marks import Box
from graphcut_cli.imaging.shapes import saliency
from graphcut_cli.imaging.shapes.fields import Field


@dataclass(frozen=True)
class Settings:
    context: float = 1.8  # a window's side over its object's longer side; SAM needs surroundings
    least_side: int = 256  # in pixels, below which enlarging shows nothing more
    least_margin: float = 0.08  # of the object's side, all around it in a window that is reused,
    most_excess: float = 1.35  # and how much longer than wanted such a window may be


SETTINGS = Settings()


class Sight:
    def __init__(self, networks: Networks, pixels: Bytes) -> None:
        self.networks, self.pixels = networks, pixels
        self.whole = Box(0, 0, pixels.shape[1], pixels.shape[0])
        self._embeddings: dict[Box, Embedding] = {}

    @cached_property
    def patches(self) -> Patches:
        return self.networks.patches(self.pixels, saliency.SETTINGS.patches)

    @cached_property
    def subject(self) -> Field:
        """The chance that each place belongs to the photo's subject."""
        return Field(self.whole, saliency.subject_chances(self.patches), 0)

    def embedding(self, window: Box) -> Embedding:
        if window not in self._embeddings:
            self._embeddings[window] = self.networks.embed(self.pixels[window.slices])
        return self._embeddings[window]

    def window_for(self, box: Box | None) -> Box:
        """Square where the image allows. One that was seen already is taken if it will do."""
        if box is None:
            return self.whole
        wanted = self._square(box, max(SETTINGS.context * box.longer_side, SETTINGS.least_side))
        needed = box.grown(SETTINGS.least_margin * box.longer_side).within(self.whole)
        for seen in self._embeddings:
            is_sharp = seen.longer_side <= SETTINGS.most_excess * wanted.longer_side
            if is_sharp and needed.within(seen) == needed:
                return seen
        return wanted

    def _square(self, box: Box, side: float) -> Box:
        limits = np.array([self.whole.right, self.whole.bottom])
        sides = np.minimum(int(side), limits)
        center = np.array([box.left + box.right, box.top + box.bottom]) // 2
        first = np.clip(center - sides // 2, 0, limits - sides)
        return Box(*first.tolist(), *(first + sides).tolist())
