"""How each pixel stands out from its surroundings, and so its odds of being in an object."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.imaging.instances.lattice import Lattice, curvatures, sample, without_shading
from graphcut_cli.imaging.model import Features, fitted
from graphcut_cli.imaging.tiles import Tile, even_tiles, with_halo


@dataclass(frozen=True)
class Settings:
    """Lengths are in radii. The `instance_*` models are fitted with these."""

    step: float = 1 / 6  # of the working lattice
    coarse_step: float = 0.5  # of the one for what varies slowly
    background_reach: float = 5  # nothing wider than twice this is an object
    sure_contrast: float = 0.04  # of the typical object's; less is looked at only on a clean field
    finest_level: float = 0.0007  # and this share of it is the least noise that is assumed
    least_height: float = 0.1  # of the local contrast; lower pixels are background unasked
    tile: int = 384  # cells along a side, so that the features stay in the processor's cache
    batch: int = 4096  # and cells that a model judges at once, for the same reason
    halo: float = 1.7


SETTINGS = Settings()
SURE = 8  # log odds


class Maps(NamedTuple):
    odds: Floats  # of being in an object, as logarithms
    core: Floats  # the chance of being well inside one
    height: Floats  # above the background, as a share of
    contrast: Floats  # the highest place nearby


class Relief:
    """A signal above its background, at the size where objects are a dozen cells across."""

    def __init__(self, signal: Floats, full: Lattice) -> None:
        self.lattice = lattice = full.coarsened(SETTINGS.step)
        coarse = lattice.coarsened(SETTINGS.coarse_step)
        self.signal = lattice.resampled(signal)
        small = coarse.resampled(self.signal)
        floor = coarse.opened(coarse.blur(small, 0.25), SETTINGS.background_reach)
        floor = coarse.blur(floor, 1)
        small = small - floor
        self.raised = self.signal - lattice.resampled(floor)
        self.smooth = lattice.blur(self.raised, 0.13)
        self.typical = _typical_height(sample(small, 10_000))
        grain = np.median(np.abs(sample(self.raised) - sample(self.smooth)))
        self.noise = float(grain) + SETTINGS.finest_level * self.typical
        # How uneven the lower half of the field is, at the objects' own scale.
        low, middle = np.quantile(sample(small), [0.05, 0.4])
        self.clutter = float(middle - low) + SETTINGS.finest_level * self.typical
        self._least = min(SETTINGS.sure_contrast * self.typical, 2 * (self.noise + self.clutter))
        self._context = {
            "wide_mean": coarse.blur(small, 1.5),
            "wide_top": coarse.blur(coarse.highest(small, 2.5), 0.5),
            "near_floor": coarse.blur(coarse.opened(small, 1), 0.4),
            "wide_floor": coarse.blur(coarse.opened(small, 2), 0.6),
            "mean": coarse.blur(small, 0.6),
        }
        # Noise is as often below its surroundings as above, and has no long tails. Objects are not.
        ripples = sample(without_shading(small - self._context["wide_mean"]), 10_000).astype(float)
        ripples /= ripples.std() + 1e-9
        squares = ripples * ripples
        self.skew = float(np.arcsinh(np.mean(squares * ripples)))
        self.tails = float(np.arcsinh(np.mean(squares * squares)))

    def maps(self) -> Maps:
        odds = np.full(self.lattice.shape, -SURE, np.float32)
        core, contrast = np.zeros_like(odds), np.empty_like(odds)
        context = self.context()
        for outer, inner in self._tiles():
            features, asked, around = self.features(outer, context)
            contrast[outer][inner] = around[inner]
            answers = np.full(around.shape, -SURE, np.float32)
            answers.put(asked, _log_odds("instance_pixel", features))
            odds[outer][inner] = answers[inner]
            answers[:] = 0
            answers.put(asked, 1 / (1 + np.exp(-_log_odds("instance_core", features))))
            core[outer][inner] = answers[inner]
        return Maps(odds, core, self.smooth / contrast, contrast)

    def context(self) -> Features:
        """What varies slowly, at the working size. It is large, so it is not kept."""
        return {name: self.lattice.resampled(each) for name, each in self._context.items()}

    def features(self, window: Tile, context: Features) -> tuple[Features, Array, Floats]:
        """The features of the cells that may be in an object, their indices, and the contrast."""
        lattice, smooth = self.lattice, self.smooth[window]
        soft = lattice.blur(smooth, 0.25)
        top, bottom = lattice.highest(smooth, 0.35), lattice.lowest(smooth, 0.35)
        contrast = np.maximum(lattice.blur(lattice.highest(top, 0.7), 0.25), self._least)
        is_raised = top > max(self._least, min(1.5 * self.clutter, self.typical / 4))
        asked = np.flatnonzero(is_raised & (soft > SETTINGS.least_height * contrast))
        heights = {
            "raw": self.raised[window],
            "smooth": smooth,
            "soft": soft,
            "top": top,
            "bottom": bottom,
            "near_top": lattice.highest(top, 0.3),
            "wide_bottom": lattice.lowest(bottom, 0.7),
            "closed": lattice.lowest(top, 0.35),
            "opened": lattice.highest(bottom, 0.35),
        } | {name: each[window] for name, each in context.items()}
        for name, values in [("smooth", smooth), ("soft", soft)]:
            heights[f"{name}_bend"], heights[f"{name}_skew"] = curvatures(values)
        around = contrast.take(asked)
        features = {name: each.take(asked) / around for name, each in heights.items()}
        features["step"] = np.full(len(asked), lattice.steps[-1], np.float32)
        return features | self.standing(np.log(around)), asked, contrast

    def standing(self, log_height: Floats) -> Features:
        levels = {"typical": self.typical, "noise": self.noise, "clutter": self.clutter}
        return {f"over_{name}": log_height - float(np.log(each)) for name, each in levels.items()}

    def _tiles(self) -> list[tuple[Tile, Tile]]:
        shape, steps = self.lattice.shape, self.lattice.steps
        halos = [round(SETTINGS.halo / step) for step in steps]
        side = SETTINGS.tile // (len(shape) - 1)
        tiles = even_tiles(shape, [max(round(size / side), 1) for size in shape])
        return [with_halo(tile, halos) for tile in tiles]


def _log_odds(model: str, features: Features) -> Floats:
    odds = np.empty_like(features["raw"])
    for begin in range(0, len(odds), SETTINGS.batch):
        batch = slice(begin, begin + SETTINGS.batch)
        odds[batch] = fitted(model).log_odds({name: each[batch] for name, each in features.items()})
    return odds


def _typical_height(heights: Floats) -> float:
    """The mean of the upper of two classes. Roots keep a few bright objects from deciding it."""
    roots = np.sqrt(heights.clip(0))
    upper = roots.max()
    if upper < 1e-2:
        return 1  # the field is flat
    lower = roots.mean()
    for _ in range(6):
        is_upper = roots >= min((lower + upper) / 2, upper)
        lower, upper = roots[~is_upper].mean() if not is_upper.all() else 0, roots[is_upper].mean()
    return float(upper**2)
