"""A picture at the working size, ready to be cut many times."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Mask
from graphcut_cli.core.grid import HARD, Grid, GridCut
from graphcut_cli.imaging.filters import to_lab
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT
from graphcut_cli.imaging.objects.mixture import Mixture, quadratic_terms, spread_sample
from graphcut_cli.kernels.tallies import count_labels


@dataclass(frozen=True)
class Settings:
    lightness: float = 0.7  # the weight of L, which shadows and highlights change,
    chroma: float = 1.3  # and of a and b
    components: int = 5
    smoothness: float = 7  # the weight of an edge between equal colours,
    edge_floor: float = 0.1  # and the share of it that is left across the sharpest contrast
    hole_share: float = 0.02  # smaller holes in an object are filled,
    hole_odds: float = -3  # unless their colour is this sure to be background
    dot_size: int = 4  # the most pixels that clicks side by side cover


SETTINGS = Settings()
RIM = np.uint8(4)  # the picture's edge, which stands in for marks on the background
_MARK_PREFERENCE = np.array([0, HARD, -HARD, 0], np.float32)


def colors_of(pixels: Bytes) -> Floats:
    """A column per pixel, centred so that float32 products stay accurate."""
    if pixels.shape[-1] == 1:
        return (pixels.reshape(1, -1) - np.float32(128)) / np.float32(2.55)
    colors = to_lab(pixels).reshape(3, -1)
    colors[0] = (colors[0] - 50) * SETTINGS.lightness
    colors[1:] *= SETTINGS.chroma
    return colors


def typical_contrast(contrasts: Floats) -> float:
    sample = spread_sample(contrasts, 5000)
    return float(np.maximum(sample, 0).sum() / max(int((sample >= 0).sum()), 1)) + 1e-3


def edge_weights(cells: Grid, contrasts: Floats, typical: float, smoothness: float) -> Floats:
    """Light across strong contrast (Rother, Kolmogorov and Blake, 2004). Overwrites `contrasts`."""
    contrasts *= -0.5 / typical
    weights = np.exp(contrasts.clip(-20, 0, out=contrasts), out=contrasts)
    weights += SETTINGS.edge_floor
    weights *= smoothness / cells.step_lengths
    return weights


def weighted_grid(pixels: Bytes, chosen: Mask, smoothness: float) -> tuple[Grid, Floats]:
    """The chosen pixels as a grid, and its edges' weights."""
    cells = Grid(chosen)
    # Taking whole pixels is several times as quick as indexing with the mask.
    colors = colors_of(pixels.reshape(-1, pixels.shape[-1]).take(np.flatnonzero(chosen), axis=0))
    contrasts = cells.contrasts(colors)
    return cells, edge_weights(cells, contrasts, typical_contrast(contrasts), smoothness)


def with_marks(preference: Floats, marks: Bytes) -> Floats:
    return preference + _MARK_PREFERENCE.take(marks)


class Scene:
    """All arrays but `pixels` are flat, with an entry per pixel."""

    def __init__(self, pixels: Bytes, marks: Bytes) -> None:
        self.pixels, self.shape = pixels, marks.shape
        self.marks = np.where(marks == OBJECT | BACKGROUND, np.uint8(0), marks).ravel()
        self.colors = colors_of(pixels)
        self.terms = quadratic_terms(self.colors)
        self.cells = Grid(np.ones(self.shape, bool))
        contrasts = self.cells.contrasts(self.colors)
        self.typical_contrast = typical_contrast(contrasts)
        self._lengths = np.sqrt(np.abs(contrasts) + 0.01)
        self._cut = GridCut(
            self.cells,
            edge_weights(self.cells, contrasts, self.typical_contrast, SETTINGS.smoothness),
        )
        self._distances: dict[int, Floats] = {}
        self._unlikeness: dict[int, Floats] = {}

    def has(self, kind: np.uint8) -> bool:
        return bool(self.marked(kind).any())

    def marked(self, kind: np.uint8) -> Mask:
        if kind != RIM:
            return self.marks == kind
        rim = np.ones(self.shape, bool)
        rim[..., 1:-1, 1:-1] = False
        return rim.ravel()

    def dots(self, kind: np.uint8) -> Mask:
        """The marks that stand alone, as clicks do."""
        marked = self.marked(kind)
        piece = self.cells.pieces(marked)
        return marked & (np.bincount(piece) <= SETTINGS.dot_size).take(piece)

    def model(self, chosen: Mask, emphasis: Mask | None = None) -> Mixture:
        """The colours of the chosen pixels, or of all if none is. `emphasis` counts more."""
        pixels = spread_sample(np.flatnonzero(chosen if chosen.any() else ~chosen))
        if emphasis is not None and emphasis.any():
            pixels = np.append(pixels, np.resize(spread_sample(np.flatnonzero(emphasis), 300), 300))
        return Mixture.fit(self.terms.take(pixels, axis=1), SETTINGS.components)

    def cut(self, preference: Floats) -> Mask:
        return self._cut.solve(with_marks(preference, self.marks))

    def distances(self, kind: np.uint8) -> Floats:
        """How much change of colour lies between each pixel and this kind of mark."""
        if kind not in self._distances:
            self._distances[int(kind)] = self.cells.distances(self._lengths, self.marked(kind))
        return self._distances[int(kind)]

    def plain_distances(self, seeds: Mask) -> Floats:
        lengths = np.tile(self.cells.step_lengths, (len(self._lengths), 1))
        return self.cells.distances(lengths, seeds, sweeps=1)

    def steps_from(self, seeds: Mask) -> Floats:
        """A distance in pixels, in which a change of colour counts as steps too."""
        return self.cells.distances(self._lengths / 2 + self.cells.step_lengths, seeds)

    def nearness(self) -> Floats:
        """The log of how much nearer each pixel is to the object's marks than to the others."""
        return np.log((self.distances(BACKGROUND) + 1) / (self.distances(OBJECT) + 1))

    def unlikeness(self, kind: np.uint8) -> Floats:
        """How much rarer, in log density, each pixel's colour is than usual under these marks."""
        if kind not in self._unlikeness:
            marked = self.marked(kind)
            density = self.model(marked).log_density(self.terms)
            self._unlikeness[int(kind)] = (
                np.median(spread_sample(density[marked] if marked.any() else density)) - density
            )
        return self._unlikeness[int(kind)]

    def tidy(self, found: Mask, odds: Floats, least_share: float) -> Mask:
        """Drop unmarked pieces under this share of the largest, and fill small doubtful holes."""
        piece = self.cells.pieces(found)
        size = count_labels(piece, int(piece.max()) + 1)
        area, on_object, on_background = (
            count_labels(piece[where], len(size))
            for where in (found, self.marks == OBJECT, self.marks == BACKGROUND)
        )
        kept = (area > 0) & ((area >= least_share * area.max()) | (on_object > 0))
        hole = (area == 0) & (size < SETTINGS.hole_share * area.max()) & (on_background == 0)
        if hole.any():
            kept |= hole & (np.bincount(piece, odds) > SETTINGS.hole_odds * size)
        return kept.take(piece)
