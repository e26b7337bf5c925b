"""Refit the `box`, `strokes` and `clicks` models on all object sets. Needs the region models."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Mask
from graphcut_cli.imaging.model import Features, Model
from graphcut_cli.imaging.objects.estimate import Estimate, estimate
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.marks import UNKNOWN, Marks
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.objects.priors import FittedPrior, Prior, prior_for
from graphcut_cli.imaging.resampling import resize_labels
from training.bsds_objects import box_around, strokes_for
from training.fitting import Samples, fit, save
from training.object_examples import real_objects, varied
from training.object_sets import BOX_MARGIN, CREDIT, Example, next_click

Judge = Callable[[Features], Array]
MARGINS = [0.01, BOX_MARGIN, BOX_MARGIN, 0.1, 0.15, 0.2, 0.3]


class Trial(NamedTuple):
    """An example's prior, and the truth at its working size."""

    prior: Prior
    window: tuple[slice, ...]
    truth: Array

    @classmethod
    def of(cls, example: Example, marks: Marks) -> "Trial":
        own = marks.of_object(1)
        ladder = Ladder.around(example.pixels, own)
        prior, window = prior_for(own, ladder), ladder.window
        return cls(prior, window, resize_labels(example.truth[window], prior.scene.shape).ravel())

    def at_full_size(self, result: Estimate, example: Example) -> Mask:
        found = np.zeros(example.truth.shape, bool)
        found[self.window] = resize_labels(result.found, found[self.window].shape)
        return found


def with_box(example: Example, rng: np.random.Generator) -> Marks:
    margins = rng.uniform(0.5, 1.5, 4) * rng.choice(MARGINS)
    return Marks.typed(example.truth.shape, boxes=(Box(*box_around(example.mask, margins)),))


def with_strokes(example: Example, rng: np.random.Generator) -> Marks:
    strokes = strokes_for(example.mask, rng.random() < 0.4, rng)
    return Marks(shape=example.truth.shape, painted=strokes)


def with_click(example: Example, rng: np.random.Generator) -> Marks:
    nothing = Marks(shape=example.truth.shape)
    return corrected(nothing, example, np.zeros(nothing.shape, bool), rng)


def corrected(marks: Marks, example: Example, found: Mask, rng: np.random.Generator) -> Marks:
    """With a click on the largest error. It is sought on every third pixel, to save time."""
    coarse = example._replace(truth=example.truth[::3, ::3])
    point, is_on = next_click(coarse, found[::3, ::3], rng)
    point = point._replace(x=3 * point.x, y=3 * point.y)
    sketch, side = marks.sketch(1), "points" if is_on else "avoided"
    return replace(marks, sketches=(replace(sketch, **{side: (*getattr(sketch, side), point)}),))


MARKINGS = {"box": with_box, "strokes": with_strokes, "clicks": with_click}


def record(
    kind: str, example: Example, judge: Judge, samples: Samples, rng: np.random.Generator
) -> None:
    """Add the features and the truth at random pixels, in each round of a run with this judge."""

    def recording_judge(features: Features) -> Array:
        truth = trial.truth[trial.prior.scene.marks == UNKNOWN]
        samples.add(features, truth / 255, rng.integers(len(truth), size=150))
        return judge(features)

    marks = MARKINGS[kind](example, rng)
    for _ in range(rng.choice([1, 1, 3, 4]) if kind == "clicks" else 1):
        trial = Trial.of(example, marks)
        if not isinstance(trial.prior, FittedPrior) or trial.prior.kind != kind:
            return  # the marks missed one side
        trial.prior.judge = recording_judge
        result = estimate(trial.prior)
        if kind == "clicks":
            marks = corrected(marks, example, trial.at_full_size(result, example), rng)


def by_color(features: Features) -> Array:
    return features["color_odds"] / 2


def fit_prior(kind: str, real: list[Example]) -> Model:
    """The model steers the rounds that it learns from, so a rough one is fitted first."""
    rng = np.random.default_rng(0)
    judge: Judge = by_color
    for part, steps in [(real[::8], 3000), (real + real[::2] if kind == "box" else real, 12_000)]:
        samples = Samples()
        for example in varied(part, rng):
            record(kind, example, judge, samples, rng)
        model = fit(samples, rng, units=24, steps=steps, decay=5e-4)
        judge = model.log_odds
    return model


def main(data: Path) -> None:
    real = real_objects(data)
    for kind in MARKINGS:
        save(kind, fit_prior(kind, real), CREDIT)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
