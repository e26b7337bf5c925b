"""Finding the object at the working size, by colour models and cuts in turn, as GrabCut does."""

from dataclasses import dataclass
from typing import NamedTuple

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT
from graphcut_cli.imaging.objects.mixture import Mixture
from graphcut_cli.imaging.objects.priors import Prior


@dataclass(frozen=True)
class Settings:
    sureness: float = 5  # the most that a colour counts, in log odds


SETTINGS = Settings()


class Estimate(NamedTuple):
    found: Mask
    inside: Mixture
    outside: Mixture
    color_odds: Floats


def estimate(prior: Prior) -> Estimate:
    scene, (found, rest) = prior.scene, prior.start
    on_object = scene.marks == OBJECT
    on_background = scene.marks == BACKGROUND if prior.samples_background else None
    for _ in range(prior.rounds):
        inside, outside = scene.model(found, on_object), scene.model(rest, on_background)
        color_odds = inside.log_density(scene.terms) - outside.log_density(scene.terms)
        color_odds = color_odds.clip(-SETTINGS.sureness, SETTINGS.sureness)
        found = scene.cut(prior.preference(color_odds))
        found = prior.keep_pieces(found, color_odds)
        rest = ~found
    return Estimate(found.reshape(scene.shape), inside, outside, color_odds)
