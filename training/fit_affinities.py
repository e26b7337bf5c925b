"""Refit the region graph's two models on BSDS500 train; with `--pretrained`, that graph's."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image
import PIL.ImageDraw

from graphcut_cli.core.arrays import Array
from graphcut_cli.files.images.label_maps import read_label_maps
from graphcut_cli.files.networks.store import open_networks
from graphcut_cli.imaging.model import Model
from graphcut_cli.imaging.networks.running import Networks
from graphcut_cli.imaging.regions.border_features import border_features
from graphcut_cli.imaging.regions.description import Looks
from graphcut_cli.imaging.regions.meaning import Meaning
from graphcut_cli.imaging.regions.merging import Regions
from graphcut_cli.imaging.regions.pair_features import pair_features
from graphcut_cli.imaging.regions.view import model_names
from graphcut_cli.imaging.resampling import pyramid, resize, resize_labels, shape_with_area
from graphcut_cli.imaging.segments import condensing
from graphcut_cli.imaging.segments.region_graph import SETTINGS
from training import fit_axes
from training.fitting import Samples, fit, save
from training.splits import photos

UNITS, STEPS = 24, 20_000
SAMPLES_PER_PICTURE = 1500
# Of the boundary and the pair model. The network's features make a photo easier to memorise.
DECAYS, PRETRAINED_DECAYS = (2e-4, 1e-3), (5e-4, 2e-3)


def variants(
    photo: Array, truths: list[Array], rng: np.random.Generator
) -> Iterator[tuple[Array, list[Array]]]:
    """The photo, its mirror image, and now and then stand-ins for what else people segment."""
    yield photo, truths
    yield photo[:, ::-1].copy(), [truth[:, ::-1] for truth in truths]
    if (chance := rng.random()) < 0.3:
        yield np.repeat(photo.mean(axis=2, keepdims=True), 3, axis=2).astype(np.uint8), truths
    elif chance < 0.5:
        shrink = rng.uniform(1.5, 8)
        yield resize(photo, tuple(round(side / shrink) for side in photo.shape[:2])), truths
    if rng.random() < 0.25:
        yield drawing_of(min(truths, key=np.max), rng)


def drawing_of(segments: Array, rng: np.random.Generator) -> tuple[Array, list[Array]]:
    """One person's segments and some lettering in flat colours, perhaps noisy; and its truth."""
    canvas = PIL.Image.fromarray(segments.astype(np.uint8))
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
    return np.repeat(drawing.clip(0, 255).astype(np.uint8), 3 // channels, axis=2), [truth]


class Picture(NamedTuple):
    pixels: Array
    truths: list[Array]
    meaning: Meaning | None = None


def originals(data: Path) -> Iterator[tuple[Array, list[Array]]]:
    for path in photos(data, "bsds500", "open"):
        truths = read_label_maps(str(data / f"bsds500/groundTruth/train/{path.stem}.mat"))
        yield np.asarray(PIL.Image.open(path)), truths


def plain_pictures(data: Path) -> list[list[Picture]]:
    """The variants of each photo."""
    rng = np.random.default_rng(0)
    return [[Picture(*each) for each in variants(*photo, rng)] for photo in originals(data)]


def with_meanings(groups: list[list[Picture]], networks: Networks) -> list[list[Picture]]:
    """Fit and save the axes, and give each picture its meaning by axes that have not seen it."""
    count = condensing.SETTINGS.patches
    seen = [[networks.patches(each.pixels, count) for each in group] for group in groups]
    scatters = [
        fit_axes.scatters(patches[0], group[0].truths)
        for group, patches in zip(groups, seen, strict=True)
    ]
    fit_axes.save_axes(fit_axes.discriminant_axes(scatters))
    return [
        [
            picture._replace(meaning=condensing.meaning_of(each, axes))
            for picture, each in zip(group, patches, strict=True)
        ]
        for group, patches, axes in zip(groups, seen, fit_axes.held_out_axes(scatters), strict=True)
    ]


def views(seen: Iterable[Picture]) -> Iterator[tuple]:
    """Each view of each picture, with its cues, superpixels, meaning and truths."""
    for pixels, maps, meaning in seen:
        levels = pyramid(pixels, shape_with_area(pixels.shape[:2], SETTINGS.views[0].area))
        main, *others = SETTINGS.views
        for view in [main, *(each for each in others if each.area < levels[0][..., 0].size)]:
            cues, patches = view.measure(levels)
            yield view, cues, patches, meaning, [resize_labels(each, cues.shape) for each in maps]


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


def boundary_samples(seen: list[Picture], rng: np.random.Generator) -> Samples:
    samples = Samples()
    for _, cues, patches, meaning, truths in views(seen):
        apart = 1 - agreement(patches, truths, patches.first, patches.second)
        lengths = patches.borders[:, 0].astype(float)
        samples.add(border_features(cues, patches, meaning), apart, draw(lengths, rng))
    return samples


def pair_samples(seen: list[Picture], boundary: Model, rng: np.random.Generator) -> Samples:
    samples = Samples()
    for view, cues, patches, meaning, truths in views(seen):
        regions = view.coarsen(cues, patches, boundary, meaning)
        one, other = np.triu_indices(regions.count, 1)
        if not len(one):
            continue
        area = regions.areas.astype(float)
        place = Looks.of(regions.totals).place / np.sqrt(area.sum())
        weights = area[one] * area[other] / (np.hypot(*(place[one] - place[other]).T) + 0.05)
        same = agreement(regions, truths, one, other)
        samples.add(pair_features(regions, cues.shape, meaning), same, draw(weights, rng))
    return samples


def main(data: Path, pretrained: bool) -> None:
    groups = plain_pictures(data)
    if pretrained:
        groups = with_meanings(groups, open_networks(None, threads=1))
    seen = [picture for group in groups for picture in group]
    rng = np.random.default_rng(0)
    boundary_decay, pair_decay = PRETRAINED_DECAYS if pretrained else DECAYS
    boundary = fit(boundary_samples(seen, rng), rng, UNITS, STEPS, boundary_decay)
    same_segment = fit(pair_samples(seen, boundary, rng), rng, UNITS, STEPS, pair_decay)
    for name, model in zip(
        model_names(pretrained=pretrained), (boundary, same_segment), strict=True
    ):
        save(name, model)


if __name__ == "__main__":
    main(Path(sys.argv[1]), pretrained="--pretrained" in sys.argv[2:])
