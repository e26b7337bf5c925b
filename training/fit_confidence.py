"""Refit the `confidence` model on what the built-in priors find. Needs their models."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import ndimage

from graphcut_cli.imaging.model import Features, Model
from graphcut_cli.imaging.objects.estimate import estimate
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, Marks
from graphcut_cli.imaging.objects.places import Box
from training.bsds_objects import box_around
from training.fit_objects import Trial, corrected, with_box, with_click, with_strokes
from training.fitting import Samples, fit, save
from training.object_examples import as_truth, real_objects, varied
from training.object_sets import CREDIT, Example

Outcome = tuple[Features, float]  # the signs of a result, and its IoU


def with_trimap(example: Example, rng: np.random.Generator) -> Marks:
    mask = example.mask
    width = int(np.sqrt(mask.sum()) * rng.uniform(0.05, 0.4)) + 3
    sure, possible = ndimage.minimum_filter(mask, width), ndimage.maximum_filter(mask, width)
    return Marks(shape=mask.shape, painted=sure * OBJECT + ~possible * BACKGROUND, is_trimap=True)


def unmarked(example: Example, rng: np.random.Generator) -> Marks:
    return Marks(shape=example.truth.shape)


def volume(rng: np.random.Generator) -> tuple[Example, Marks]:
    """A ball in noise and clutter, from plain to see to lost: no labelled volumes are at hand."""
    shape = tuple(rng.integers(12, 44, 3).tolist())
    z, y, x = np.ix_(*(np.linspace(-1, 1, side) for side in shape))
    ball = z**2 + y**2 + x**2 < rng.uniform(0.15, 0.6)
    clutter = ndimage.gaussian_filter(rng.normal(size=shape), 2)
    noise = rng.normal(0, rng.uniform(2, 20), shape) + clutter / clutter.std() * rng.uniform(0, 20)
    pixels = (90 + ball * rng.uniform(5, 110) + noise).clip(0, 255).astype(np.uint8)
    painted, (plane, row) = np.zeros(shape, np.uint8), np.array(shape[:2]) // 2
    painted[plane, row], painted[0, 1] = ball[plane, row], BACKGROUND
    choices = [
        Marks(shape=shape),
        Marks(shape=shape, painted=painted),
        Marks.typed(shape, boxes=(Box(*box_around(ball.any(axis=0), 0.1)),)),
    ]
    return Example(Path("drawn"), pixels[..., None], as_truth(ball)), choices[rng.integers(3)]


def outcomes(
    example: Example, marks: Marks, clicks: int, rng: np.random.Generator
) -> Iterator[Outcome]:
    """Of these marks, and after each further click."""
    for left in range(clicks, -1, -1):
        trial = Trial.of(example, marks)
        result = estimate(trial.prior)
        found = trial.at_full_size(result, example)
        if result.found.any():
            signs = trial.prior.signs(result.found.ravel(), result.color_odds)
            yield signs, example.overlap(found)
        if left:
            marks = corrected(marks, example, found, rng)


def all_outcomes(example: Example, rng: np.random.Generator) -> Iterator[Outcome]:
    for marked, share in [(with_box, 1), (with_strokes, 0.5), (with_trimap, 0.15), (unmarked, 0.6)]:
        if rng.random() < share:
            yield from outcomes(example, marked(example, rng), int(rng.random() < 0.1), rng)
    if rng.random() < 0.5:
        yield from outcomes(example, with_click(example, rng), rng.choice([0, 2]), rng)
    if rng.random() < 0.2:
        yield from outcomes(*volume(rng), 0, rng)


def fit_confidence(results: list[Outcome], rng: np.random.Generator) -> Model:
    samples = Samples()
    for signs, overlap in results:
        samples.add(signs, np.array([overlap]), np.arange(1))
    return fit(samples, rng, units=16, steps=6000, decay=3e-4)


def main(data: Path) -> None:
    rng = np.random.default_rng(0)
    examples = varied(real_objects(data)[::2], rng)
    results = [outcome for example in examples for outcome in all_outcomes(example, rng)]
    save("confidence", fit_confidence(results, np.random.default_rng(0)), CREDIT)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
