"""Fit the models of `--instances`: `python -m training.fit_instances DATA`."""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from graphcut_cli.core.arrays import Array, Mask
from graphcut_cli.files.images.label_maps import read_label_maps
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.instances.attempt import body_features, lattice_of, typical_depth
from graphcut_cli.imaging.instances.outlines import cut
from graphcut_cli.imaging.instances.parting import Pieces
from graphcut_cli.imaging.instances.relief import Maps, Relief
from graphcut_cli.imaging.instances.scaling import channels_of
from graphcut_cli.imaging.instances.signals import darkness, guesses
from graphcut_cli.imaging.model import fitted
from graphcut_cli.imaging.resampling import resize, resize_labels
from training import fields
from training.fitting import Samples, fit, save
from training.splits import Split, photos

CREDIT = (
    "Fitted on generated fields, and on 22 images of the 2018 Data Science Bowl with the nuclei "
    "that people outlined in them: Caicedo et al., 2019."
)
GENERATED = 400
VARIATIONS = 12
PIXELS_PER_VIEW = 2500


class Example(NamedTuple):
    image: Image
    signal: Array
    truth: Array
    inward: Array  # each pixel's depth in its object, as a share of the greatest
    radius: float


class Finding(NamedTuple):
    """What the cut found in one view of an example, and the truth at that size."""

    mask: Mask
    maps: Maps
    relief: Relief
    truth: Array


def example(image: Image, truth: Array) -> Example:
    """Every colour image of the set is of stained tissue, and every grey one has bright nuclei."""
    channels = channels_of(image)
    signal = darkness(channels, is_rgb=True) if len(channels) == 3 else channels[0]
    inward, depths, sizes = np.zeros(truth.shape, np.float32), [], []
    for number, box in enumerate(ndimage.find_objects(truth), 1):
        if box is not None:
            box = tuple(slice(max(side.start - 1, 0), side.stop + 1) for side in box)
            depth = ndimage.distance_transform_edt(truth[box] == number, lattice_of(image, 1).steps)
            inward[box] += depth / depth.max()
            depths.append(depth.max())
            sizes.append(np.count_nonzero(depth) ** (1 / truth.ndim))
    radius = typical_depth(np.array(depths), np.array(sizes)) if depths else len(truth) / 40
    return Example(image, signal, truth, inward, radius)


def nuclei(data: Path, split: Split) -> list[tuple[Image, Array]]:
    return [
        (read_image(path), read_label_maps(data / "nuclei/truth" / path.name)[0].astype(np.int32))
        for path in photos(data, "nuclei", split)
    ]


def generated(rng: np.random.Generator) -> list[Example]:
    kinds = fields.KINDS
    return [example(*fields.field(kinds[at % len(kinds)], rng)) for at in range(GENERATED)]


def fit_all(real: list[Example], made: list[Example], rng: np.random.Generator) -> None:
    views = []
    for each in real + [_varied(each, rng) for each in real * VARIATIONS] + made:
        full = lattice_of(each.image, max(each.radius * np.exp(rng.normal(0, 0.23)), 2))
        views.append((each, Relief(each.signal, full)))
    _fit_pixels(views, rng)
    # The background between objects, taken for objects, must look unlikely.
    for each in real + made:
        full = lattice_of(each.image, max(each.radius * np.exp(rng.uniform(-1.4, 0.4)), 2))
        views.append((each._replace(truth=0 * each.truth), Relief(-each.signal, full)))
    # So must noise and uneven light, at whatever size they are taken to have.
    for each in made:
        for signal, radius, _ in [] if each.truth.any() else guesses(each.image):
            for size in (radius, rng.uniform(2, len(signal) / 3), rng.uniform(2, 8), each.radius):
                views.append((each, Relief(signal, lattice_of(each.image, size))))
    findings = []
    for each, relief in views:
        maps, lattice = relief.maps(), relief.lattice
        mask, _ = cut(maps.odds, maps.height, lattice)
        if mask.any():
            findings.append(Finding(mask, maps, relief, resize_labels(each.truth, lattice.shape)))
    _fit_seams([each for each in findings if each.truth.any()], rng)
    _fit_bodies(findings, rng)


def _varied(real: Example, rng: np.random.Generator) -> Example:
    """A part of an image, as another camera might have taken it."""
    sides = [int(side * rng.uniform(0.6, 1)) for side in real.truth.shape]
    starts = rng.integers(np.subtract(real.truth.shape, sides) + 1)
    window = tuple(slice(start, start + side) for start, side in zip(starts, sides, strict=True))
    scale = rng.choice([1, 1, 0.7, 1.3])
    shape = tuple(int(side * scale) for side in sides)
    signal = resize(np.ascontiguousarray(real.signal[window]), shape)
    signal = ((signal - signal.min()) / np.ptp(signal)) ** np.exp(rng.normal(0, 0.2))
    signal = ndimage.gaussian_filter(signal, rng.choice([0, 0, 0.7]))
    signal += rng.choice([0, 0, 0.05, 0.15]) * signal.std() * rng.standard_normal(shape)
    truth, inward = (resize_labels(each[window], shape) for each in (real.truth, real.inward))
    radius = real.radius * shape[0] / sides[0]
    return Example(
        Image(samples=signal[..., None]), signal.astype(np.float32), truth, inward, radius
    )


def _fit_pixels(views: list[tuple[Example, Relief]], rng: np.random.Generator) -> None:
    inside, core = Samples(), Samples()
    for each, relief in views:
        features, asked, _ = relief.features((slice(None),), relief.context())
        chosen = rng.permutation(len(asked))[:PIXELS_PER_VIEW]
        for samples, wanted in [(inside, each.truth > 0), (core, each.inward > 0.4)]:
            samples.add(
                features, relief.lattice.resampled(wanted.astype(np.float32)).take(asked), chosen
            )
    _ship("instance_pixel", inside, rng, units=32, steps=12000, decay=3e-5)
    _ship("instance_core", core, rng, units=24, steps=10000, decay=1e-5)


def _fit_seams(findings: list[Finding], rng: np.random.Generator) -> None:
    """Learn from the seams that arise when the right pieces are joined, wide necks first."""
    seams = Samples()
    for mask, maps, relief, truth in findings:
        pieces, seen = Pieces(mask, maps, relief.lattice), np.empty(0)
        while len(pieces.first):
            owner = _overlaps(pieces, truth).argmax(axis=1)
            one, other = owner[pieces.first], owner[pieces.second]
            features, is_same = pieces.seam_features(), (one == other) & (one > 0)
            mark = features["joint_size"] + features["core"]  # tells a seam that has not changed
            seams.add(features, is_same, ~np.isin(mark, seen) & (one + other > 0))
            seen = mark
            if not pieces.join(np.where(is_same, features["small_neck"] + features["core"], -1)):
                break
    _ship("instance_seam", seams, rng, units=24, steps=6000, decay=5e-4)


def _fit_bodies(findings: list[Finding], rng: np.random.Generator) -> None:
    """An object's confidence is its chance of matching a true one at IoU 0.5."""
    bodies = Samples()
    for mask, maps, relief, truth in findings:
        pieces = Pieces(mask, maps, relief.lattice)
        pieces.join_likely()
        shared = _overlaps(pieces, truth)
        unions = shared.sum(axis=1, keepdims=True) + np.bincount(truth.ravel()) - shared
        is_right = (shared / unions)[:, 1:].max(axis=1, initial=0) > 0.5
        chosen = rng.permutation(pieces.count)[: 150 if truth.any() else 25]
        bodies.add(body_features(pieces, relief), is_right, chosen)
    _ship("instance_body", bodies, rng, units=16, steps=5000, decay=5e-4)


def _overlaps(pieces: Pieces, truth: Array) -> Array:
    shared = np.zeros((pieces.count, truth.max() + 1))
    np.add.at(shared, (pieces.piece[pieces.basin], truth.take(pieces.places)), 1)
    return shared


def _ship(name: str, samples: Samples, rng: np.random.Generator, **training: float) -> None:
    save(name, fit(samples, rng, **training), CREDIT)
    fitted.cache_clear()


if __name__ == "__main__":
    generator = np.random.default_rng(0)
    labelled = [example(*pair) for pair in nuclei(Path(sys.argv[1]), "open")]
    fit_all(labelled, generated(generator), generator)
