"""The final energy of an object at full size, and lowering it by a cut on the pixels."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes, Floats, Mask
from graphcut_cli.core.grid import HARD, Grid, GridCut
from graphcut_cli.imaging.filters import borders, grow, scattered
from graphcut_cli.imaging.objects.estimate import Estimate
from graphcut_cli.imaging.objects.mixture import log_odds
from graphcut_cli.imaging.objects.scene import colors_of, edge_weights, typical_contrast, with_marks
from graphcut_cli.imaging.resampling import resize_labels


@dataclass(frozen=True)
class Settings:
    band: int = 2  # pixels to either side of the border that each finer level may change
    smoothness: float = 20
    sureness: float = 5  # the most that a colour counts, in log odds
    near_pull: float = 0.5  # towards the estimate, near its border
    far_pull: float = 5.5  # and elsewhere: more than any colour counts


SETTINGS = Settings()


class Energy:
    """Edge weights, plus each pixel's colour and a pull towards the estimate."""

    def __init__(self, first: Estimate) -> None:
        self.first = first
        near = grow(borders(first.found), SETTINGS.band)
        self.zones = first.found + 2 * near.astype(np.uint8)
        far, close = SETTINGS.far_pull, SETTINGS.near_pull
        self.pulls = np.array([-far, far, -close, close], np.float32)

    def minimise(self, pixels: Bytes, marks: Bytes, found: Mask, everywhere: bool) -> None:
        """Improve `found` in place: on every pixel, or in a band around its border."""
        free = np.ones_like(found) if everywhere else grow(borders(found), SETTINGS.band)
        chosen = grow(free)
        if (cells := np.flatnonzero(chosen)).size:
            cut, preference = self._on(
                chosen, cells, pixels, marks, resize_labels(self.zones, marks.shape)
            )
            fixed = ~free.take(cells)
            preference[fixed] = np.where(found.take(cells[fixed]), HARD, -HARD)
            found.put(cells, cut.solve(preference))

    def value(self, pixels: Bytes, marks: Bytes, found: Mask) -> float:
        """Far from the estimate's border, a pixel that agrees with it costs nothing."""
        zones = resize_labels(self.zones, marks.shape)
        chosen = (zones != found) | borders(found)
        cells = np.flatnonzero(chosen)
        cut, preference = self._on(chosen, cells, pixels, marks, zones)
        return cut.energy(found.take(cells), preference)

    def _on(
        self, chosen: Mask, cells: Array, pixels: Bytes, marks: Bytes, zones: Bytes
    ) -> tuple[GridCut, Floats]:
        colors = colors_of(pixels.reshape(-1, pixels.shape[-1]).take(cells, axis=0))
        preference = log_odds(self.first.inside, self.first.outside, colors)
        preference = (
            preference.clip(-SETTINGS.sureness, SETTINGS.sureness) + self.pulls[zones.take(cells)]
        )
        grid = Grid(chosen)
        weights = edge_weights(
            grid, grid.contrasts(colors), self._typical_contrast(pixels), SETTINGS.smoothness
        )
        return GridCut(grid, weights), with_marks(preference, marks.take(cells))

    def _typical_contrast(self, pixels: Bytes) -> float:
        """Of the whole level, so that an edge weighs the same in a band as in the whole."""
        flat = pixels.reshape(-1, pixels.shape[-1])
        sample = scattered(4000, len(flat) - 1)
        one, other = (colors_of(flat.take(sample + step, axis=0, mode="clip")) for step in (0, 1))
        return 1.5 * typical_contrast(((one - other) ** 2).sum(axis=0))
