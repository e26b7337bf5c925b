"""Refit the `box` and `strokes` models on objects from BSDS500 train. Needs the region models."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Array, Mask
from graphcut_cli.imaging.model import Features
from graphcut_cli.imaging.objects.estimate import estimate
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.marks import UNKNOWN, Box, Marks
from graphcut_cli.imaging.objects.priors import FittedPrior, prior_for
from graphcut_cli.imaging.objects.scene import Scene
from graphcut_cli.imaging.resampling import resize_labels
from training.bsds_objects import box_around, objects, strokes_for
from training.fitting import Samples, fit, save

Judge = Callable[[Features], Array]
Example = tuple[Array, Mask]


def pasted(example: Example, backdrop: Array, rng: np.random.Generator) -> Example:
    """Squeezed, turned and put on another photo, since most drawn objects are round and upright."""
    piece = PIL.Image.fromarray(np.dstack([example[0], example[1] * np.uint8(255)]))
    piece, smooth = piece.crop(piece.getbbox()), PIL.Image.Resampling.BILINEAR
    piece = piece.resize((int(piece.width * rng.uniform(0.4, 1)) + 2, piece.height), smooth)
    piece, photo = (
        piece.rotate(rng.uniform(0, 360), smooth, expand=True),
        PIL.Image.fromarray(backdrop),
    )
    scale = rng.uniform(0.5, 0.85) * np.divide(photo.size, piece.size).min()
    piece = piece.resize([int(side * scale) + 1 for side in piece.size], smooth)
    corner, cover = (
        tuple(rng.integers(np.subtract(photo.size, piece.size))),
        PIL.Image.new("L", photo.size),
    )
    photo.paste(piece, corner, piece)
    cover.paste(piece.getchannel("A"), corner)
    return np.asarray(photo), np.asarray(cover) > 127


def varied(examples: list[Example], rng: np.random.Generator) -> Iterator[Example]:
    for pixels, mask in examples:
        yield pixels, mask
        yield pixels[:, ::-1], mask[:, ::-1]
        for other in rng.integers(len(examples), size=2):
            yield pasted((pixels, mask), examples[other][0], rng)


def with_box(mask: Mask, rng: np.random.Generator) -> Marks:
    margins = rng.uniform(0.5, 1.5, 4) * rng.choice([0.045, 0.045, 0.12, 0.25])
    return Marks(shape=mask.shape, boxes=(Box(*box_around(mask, margins)),))


def with_strokes(mask: Mask, rng: np.random.Generator) -> Marks:
    return Marks(shape=mask.shape, painted=strokes_for(mask, rng.random() < 0.4, rng))


def record(
    example: Example, marks: Marks, judge: Judge, samples: Samples, rng: np.random.Generator
) -> None:
    """Add the features and the truth at random pixels, in each round of a run with this judge."""
    (pixels, mask), own = example, marks.of_object(1)
    window, rungs = Ladder.of(pixels, own.pixels)
    scene = Scene(*rungs[0])
    prior = prior_for(own, scene)
    if not isinstance(prior, FittedPrior):  # the marks missed one side
        return
    truth = resize_labels(mask[window], scene.shape).ravel()[scene.marks == UNKNOWN]

    def recording_judge(features: Features) -> Array:
        samples.add(features, truth, rng.integers(len(truth), size=300))
        return judge(features)

    prior.judge = recording_judge
    estimate(prior)


def by_color(features: Features) -> Array:
    return features["color_odds"] / 2


def main(data: Path) -> None:
    examples = list(objects(data, "train"))
    for name, marked in [("box", with_box), ("strokes", with_strokes)]:
        rng, samples = np.random.default_rng(0), Samples()
        # The model steers the rounds that it learns from, so it is fitted twice, from colour alone.
        judge: Judge = by_color
        for part in (examples[::2], examples * 2):
            for example in varied(part, rng):
                record(example, marked(example[1], rng), judge, samples, rng)
            model = fit(samples, rng, units=12, steps=20_000, decay=1e-3)
            judge = model.log_odds
        save(name, model)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
