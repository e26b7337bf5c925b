"""Fitting the `thing` and `subject` models, which find a photo's subject among DINOv2's patches."""

import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Array
from graphcut_cli.imaging.model import Features, Model
from graphcut_cli.imaging.networks.running import Patches
from graphcut_cli.imaging.shapes.saliency import patch_features, subject_features
from training.fitting import Samples, fit, save
from training.object_sets import CREDIT, Example

FOLDS = 3
# Patches drawn from each photo, so that no set and no clip outweighs the rest.
THING_PATCHES = {
    "grabcut": (120, 300),
    "matting": (120, 120),
    "davis": (20, 50),
    "bsds500": (40, 100),
    "coco": (30, 30),
}
SUBJECT_PATCHES = {"grabcut": 900, "matting": 900, "davis": 200, "bsds500": 200, "coco": 0}


class Photo(NamedTuple):
    data_set: str
    example: Example
    patches: Patches

    @property
    def coverage(self) -> Array:
        """The object's share of each patch."""
        mask = PIL.Image.fromarray(self.example.mask.astype(np.float32))
        return np.ravel(mask.resize(self.patches.features.shape[1::-1], PIL.Image.Resampling.BOX))


def fit_subject(photos: list[Photo], rng: np.random.Generator) -> list[Array]:
    """Save both models. Return each photo's chances, from models that have not seen its scene."""

    def thing_patches(photo: Photo) -> Array:
        sides = np.flatnonzero(photo.coverage > 0.6), np.flatnonzero(photo.coverage < 0.1)
        counts = zip(sides, THING_PATCHES[photo.data_set], strict=True)
        return np.concatenate([rng.choice(side, count * (len(side) > 0)) for side, count in counts])

    def subject_patches(photo: Photo) -> Array:
        return rng.integers(len(photo.coverage), size=SUBJECT_PATCHES[photo.data_set])

    features = [patch_features(photo.patches) for photo in photos]
    things = _cross_fit("thing", photos, features, thing_patches, rng, units=4, decay=4e-2)
    features = list(map(subject_features, (photo.patches for photo in photos), things))
    odds = _cross_fit("subject", photos, features, subject_patches, rng, units=8, decay=3e-3)
    return [
        (1 / (1 + np.exp(-each))).reshape(photo.patches.features.shape[:2])
        for photo, each in zip(photos, odds, strict=True)
    ]


def _cross_fit(
    name: str,
    photos: list[Photo],
    features: list[Features],
    drawn: Callable[[Photo], Array],
    rng: np.random.Generator,
    units: int,
    decay: float,
) -> list[Array]:
    """A model is too sure of its own examples, and the next one would learn to trust it so."""
    folds = [zlib.crc32(photo.example.scene.encode()) % FOLDS for photo in photos]

    def fitted_without(left_out: int | None) -> Model:
        samples = Samples()
        for photo, each, fold in zip(photos, features, folds, strict=True):
            if fold != left_out:
                samples.add(each, photo.coverage, drawn(photo))
        return fit(samples, rng, units, steps=1500, decay=decay)

    save(name, fitted_without(None), CREDIT)
    models = list(map(fitted_without, range(FOLDS)))
    return [models[fold].log_odds(each) for each, fold in zip(features, folds, strict=True)]
