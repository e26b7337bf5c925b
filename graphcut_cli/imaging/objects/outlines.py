"""A rough outline, such as a polygon or a lasso, as odds that are as firm as it is accurate."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.filters import borders
from graphcut_cli.imaging.objects.estimate import estimate
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.objects.priors import Prior
from graphcut_cli.imaging.objects.scene import Scene
from graphcut_cli.imaging.resampling import resize_labels


@dataclass(frozen=True)
class Settings:
    """Lengths are in roots of the outline's area."""

    first_error: float = 0.1  # that is assumed, until a cut has shown where the edges lie
    least_error: float = 0.005
    sure: float = 2  # log odds of a pixel's colour;
    clear: float = 0.7  # an edge with this share of such pixels needs no firmer outline
    most_pull: float = 12  # in log odds, inside the outline,
    outside: float = 3  # and times as much outside, as people keep clear of the object
    least_piece: float = 0.02


SETTINGS = Settings()


def heed_outline(prior: Prior, rough: Mask, box: Box, ladder: Ladder) -> None:
    """`rough` lies over the box, and the prior's scene is the ladder's first rung."""
    depth = _depths(prior.scene, rough, box, ladder)
    prior.least_piece = SETTINGS.least_piece
    prior.added_odds = _odds(prior.outline_pull * depth / SETTINGS.first_error)
    first = estimate(prior)
    edge, sides = borders(first.found).ravel(), np.where(first.found.ravel(), 1, -1)
    if edge.any() and np.mean((sides * first.color_odds)[edge] > SETTINGS.sure) < SETTINGS.clear:
        error = max(float(np.median(np.abs(depth[edge]))), SETTINGS.least_error)
        slack = max(float(np.median(depth[edge])), 0)  # of a lasso, all around
        prior.added_odds = _odds(prior.outline_pull * (depth - slack) / error)


def _odds(pull: Floats) -> Floats:
    odds = pull.clip(-SETTINGS.most_pull, SETTINGS.most_pull)
    return np.where(odds > 0, odds, SETTINGS.outside * odds).astype(np.float32)


def _depths(scene: Scene, rough: Mask, box: Box, ladder: Ladder) -> Floats:
    """How far within the outline each pixel lies; negative outside it."""
    window = ladder.box
    shown, shared = np.zeros(window.shape, bool), box.within(window)
    if box.meets(window):
        shown[shared.seen_from(window).slices] = rough[shared.seen_from(box).slices]
    plane = resize_labels(ladder.pose.applied(shown), scene.shape[-2:])
    inside = np.broadcast_to(plane, scene.shape).ravel()
    steps = scene.plain_distances(~inside) - scene.plain_distances(inside)
    return ((steps - np.sign(steps) / 2) / np.sqrt(plane.sum() + 1)).clip(-1, 1)
