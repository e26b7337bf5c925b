"""Signs of how good a result is, from which a fitted model tells the IoU to expect."""

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Mask
from graphcut_cli.imaging.filters import borders
from graphcut_cli.imaging.model import Features, family
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT
from graphcut_cli.imaging.objects.mixture import spread_sample
from graphcut_cli.imaging.objects.scene import RIM, Scene

KINDS = ("box", "strokes", "clicks", "border")


def signs_of_success(
    scene: Scene, kind: str, found: Mask, color_odds: Floats, preference: Floats
) -> Features:
    """One value of each, for a result that is not empty."""
    outline = np.flatnonzero(borders(found.reshape(scene.shape)))
    area, axes = np.count_nonzero(found), len(scene.shape)
    some = spread_sample(np.flatnonzero(scene.marks != BACKGROUND), 4001)
    at_outline = spread_sample(outline) if outline.size else some
    sides = np.where(found.take(at_outline), 1, -1)
    is_open = scene.marks.take(some) != OBJECT
    signs = {
        "agreement": agreement(found.take(some), np.where(is_open, preference.take(some), 12)),
        "color_agreement": agreement(found.take(some), color_odds.take(some)),
        "outline_sureness": np.mean(sides * preference.take(at_outline).clip(-8, 8)),
        "outline_color_sureness": np.mean(sides * color_odds.take(at_outline)),
        "outline_contrast": _contrast_across(scene, found, at_outline),
        "raggedness": np.log((outline.size + 1) / area ** (1 - 1 / axes)),
        "area": np.log(area / found.size),
        "open_share": found.take(some).mean(),
        "marked_share": np.sqrt(np.count_nonzero(scene.marks == OBJECT) / area),
        "background_share": np.mean(scene.marks == BACKGROUND),
        "rim_share": found[scene.marked(RIM)].mean(),
        "is_volume": axes == 3,
    }
    kinds = family("from", KINDS, np.float32(1) * (np.array(KINDS) == kind)[:, None])
    return {name: np.array([value], np.float32) for name, value in signs.items()} | kinds


def agreement(found: Mask, odds: Floats) -> float:
    """The IoU that the result would have if these odds were right."""
    chance = (1 + np.tanh(odds / 2)) / 2
    return float(chance[found].sum() / (found.sum() + chance[~found].sum() + 1e-6))


def _contrast_across(scene: Scene, found: Mask, cells: Array) -> float:
    """From 0, where the outline runs through even colour, to 1, where it follows sharp edges."""
    beside = scene.cells.neighbor[cells + 1] - 1  # -1 where there is none
    rows, steps = np.nonzero((beside >= 0) & (found[beside] != found[cells, None]))
    changes = scene.colors[:, cells[rows]] - scene.colors[:, beside[rows, steps]]
    contrasts = (changes**2).sum(axis=0)
    return float((contrasts / (contrasts + scene.typical_contrast)).sum() / max(len(rows), 1))
