"""From a label's odds to its cut: as one object, or as a field of small things or regions."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask, Shape
from graphcut_cli.core.grid import HARD, GridCut
from graphcut_cli.imaging.filters import grow
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.confidence import agreement
from graphcut_cli.imaging.objects.cutting import cut_with
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.marks import open_marks
from graphcut_cli.imaging.objects.priors import Prior, Start
from graphcut_cli.imaging.objects.scene import (
    Scene,
    weighted_grid,
)
from graphcut_cli.imaging.objects.settling import Cut, whole_window
from graphcut_cli.imaging.resampling import resize


@dataclass(frozen=True)
class Settings:
    object_area: int = 260 * 260  # at which an object is first cut
    sureness: float = 5  # the most that the odds count
    odds_weight: float = 2
    bias: float = 0.7  # a cut shortens borders, which would shave an object
    sure: float = 1.5  # the log odds from which a pixel teaches the colour models
    weakest_piece: float = 0.6  # its mean odds, against those of the main piece
    field_smoothness: float = 0.5  # the weight of an edge between equal colours
    field_bias: float = 0.3  # so that two labels overlap where they meet, and leave no gap


SETTINGS = Settings()


class LikePrior(Prior):
    rounds = 2
    least_piece = 0.02
    samples_background = False
    color_weight = 1
    is_final = True

    def __init__(self, scene: Scene, odds: Floats, keeps_all: bool) -> None:
        super().__init__(scene)
        self._keeps_all = keeps_all
        self._odds = resize(odds, scene.shape).clip(-SETTINGS.sureness, SETTINGS.sureness).ravel()
        self.start = Start(self._odds >= min(SETTINGS.sure, self._odds.max()), self._odds < 0)

    def odds(self, color_odds: Floats) -> Floats:
        return SETTINGS.odds_weight * self._odds + SETTINGS.bias

    def keep_pieces(self, found: Mask, color_odds: Floats) -> Mask:
        """A second piece stays if it is about as like the examples as the main one."""
        if self._keeps_all:
            return found
        piece = self.scene.cells.pieces(found)
        support = np.bincount(piece, self._odds * found)
        means = support / np.maximum(np.bincount(piece), 1)
        is_like = means >= SETTINGS.weakest_piece * means[support.argmax()]
        return super().keep_pieces(found & is_like.take(piece), color_odds)

    def confidence(self, found: Mask, color_odds: Floats) -> float:
        # The odds are coarse and hesitant, and the cut mends much of that.
        return agreement(found, self._odds) ** 0.5


def object_cut(image: Image, odds: Floats, exact: bool, keeps_all: bool = False) -> Cut:
    marks, whole = open_marks(image.shape, image.valid), whole_window(image.shape)
    ladder = Ladder.of(image.appearance, marks, whole, SETTINGS.object_area)
    return cut_with(ladder, LikePrior(Scene(*ladder.rungs[0]), odds, keeps_all), exact)


def field_cut(image: Image, odds: Floats) -> Cut:
    """At full size, and exact: a pixel whose odds outweigh all of its edges needs no node."""
    preference = enlarged(odds, image.shape) + np.float32(SETTINGS.field_bias)
    if image.valid is not None:
        preference[~image.valid] = -HARD
    found, energy = preference > 0, 0.0
    is_free = np.abs(preference) < 8 * SETTINGS.field_smoothness
    chosen = grow(is_free)
    if (cells := np.flatnonzero(chosen)).size:
        cut = GridCut(*weighted_grid(image.appearance, chosen, SETTINGS.field_smoothness))
        wishes = np.where(is_free.take(cells), 1, 2) * preference.take(cells).clip(-100, 100)
        found.put(cells, cut.solve(wishes))
        energy = cut.energy(found.take(cells), wishes)
    whole = whole_window(image.shape)
    return Cut(whole, found, preference, energy, agreement(found, preference))


def enlarged(odds: Floats, shape: Shape) -> Floats:
    """A volume's odds have all of its planes already."""
    if len(shape) == 2:
        return resize(odds, shape)
    return np.array([resize(plane, shape[1:]) for plane in odds])
