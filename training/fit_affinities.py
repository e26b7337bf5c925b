"""Refit the region graph's two models on BSDS500 train."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageDraw

from graphcut_cli.core.arrays import Array
from graphcut_cli.files.images.label_maps import read_label_maps
from graphcut_cli.imaging.model import Model
from graphcut_cli.imaging.regions.border_features import border_features
from graphcut_cli.imaging.regions.description import Looks
from graphcut_cli.imaging.regions.merging import Regions
from graphcut_cli.imaging.regions.pair_features import pair_features
from graphcut_cli.imaging.resampling import pyramid, resize, resize_labels, shape_with_area
from graphcut_cli.imaging.segments.region_graph import SETTINGS
from training.fitting import Samples, fit, save
from training.splits import photos

UNITS, STEPS = 24, 20_000
SAMPLES_PER_PICTURE = 1500


def variants(photo: Array, truths: list[Array], rng: np.random.Generator) -> Iterator[tuple]:
    """The photo, its mirror image, and now and then stand-ins for what else people segment."""
    yield photo, truths
    yield photo[:, ::-1].copy(), [truth[:, ::-1] for truth in truths]
    if (chance := rng.random()) < 0.3:
        yield np.repeat(photo.mean(axis=2, keepdims=True), 3, axis=2).astype(np.uint8), truths
    elif chance < 0.5:
        shrink = rng.uniform(1.5, 8)
        yield resize(photo, tuple(round(side / shrink) for side in photo.shape[:2])), truths
    if rng.random() < 0.25:
        # A drawing: one person's segments and some lettering in flat colours, perhaps noisy.
        canvas = PIL.Image.fromarray(min(truths, key=np.max).astype(np.uint8))
        for label in range(3 * rng.integers(2)):
            letters = "".join(map(chr, rng.integers(65, 91, 3)))
            corner, size = tuple(rng.uniform(0, 0.7, 2) * canvas.size), rng.integers(50, 130)
            pen = PIL.ImageDraw.Draw(canvas)
            pen.fontmode = "1"
            pen.text(corner, letters, 255 - label, font_size=size)
        truth = np.asarray(canvas).astype(int)
        channels = rng.choice([1, 3])
        drawing = rng.uniform(0, 255, (truth.max() + 1, channels))[truth]
        shrink = rng.choice([1, 1, 3, 6])
        shape = truth.shape[0] // shrink, truth.shape[1] // shrink
        drawing = resize_labels(drawing, shape)
        drawing += rng.normal(0, rng.choice([0, 5, 15, 30]), drawing.shape)
        yield np.repeat(drawing.clip(0, 255).astype(np.uint8), 3 // channels, axis=2), [truth]


def pictures(data: Path) -> Iterator[tuple]:
    """Each view of each training picture, with its cues, superpixels and truths."""
    rng = np.random.default_rng(0)
    for path in photos(data, "bsds500", "open"):
        truths = read_label_maps(str(data / f"bsds500/groundTruth/train/{path.stem}.mat"))
        for pixels, maps in variants(np.asarray(PIL.Image.open(path)), truths, rng):
            levels = pyramid(pixels, shape_with_area(pixels.shape[:2], SETTINGS.views[0].area))
            main, *others = SETTINGS.views
            for view in [main, *(each for each in others if each.area < levels[0][..., 0].size)]:
                cues, patches = view.measure(levels)
                yield view, cues, patches, [resize_labels(truth, cues.shape) for truth in maps]


def agreement(regions: Regions, truths: list[Array], one: Array, other: Array) -> Array:
    """The share of people who put most of each pair of regions in one segment."""
    same = np.zeros(len(one))
    for truth in truths:
        overlap = np.zeros((regions.count, truth.max() + 1), int)
        np.add.at(overlap, (regions.of_pixel, truth.ravel()), 1)
        segment = overlap.argmax(axis=1)
        same += segment[one] == segment[other]
    return same / len(truths)


def draw(weights: Array, rng: np.random.Generator) -> Array:
    return rng.choice(len(weights), SAMPLES_PER_PICTURE, p=weights / weights.sum(dtype=float))


def boundary_samples(data: Path, rng: np.random.Generator) -> Samples:
    samples = Samples()
    for _, cues, patches, truths in pictures(data):
        apart = 1 - agreement(patches, truths, patches.first, patches.second)
        lengths = patches.borders[:, 0].astype(float)
        samples.add(border_features(cues, patches), apart, draw(lengths, rng))
    return samples


def pair_samples(data: Path, boundary: Model, rng: np.random.Generator) -> Samples:
    samples = Samples()
    for view, cues, patches, truths in pictures(data):
        regions = view.coarsen(cues, patches, boundary)
        one, other = np.triu_indices(regions.count, 1)
        if not len(one):
            continue
        area = regions.areas.astype(float)
        place = Looks.of(regions.totals).place / np.sqrt(area.sum())
        weights = area[one] * area[other] / (np.hypot(*(place[one] - place[other]).T) + 0.05)
        same = agreement(regions, truths, one, other)
        samples.add(pair_features(regions, cues.shape), same, draw(weights, rng))
    return samples


def main(data: Path) -> None:
    rng = np.random.default_rng(0)
    boundary = fit(boundary_samples(data, rng), rng, UNITS, STEPS, decay=2e-4)
    same_segment = fit(pair_samples(data, boundary, rng), rng, UNITS, STEPS, decay=1e-3)
    save("boundary", boundary)
    save("same_segment", same_segment)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
