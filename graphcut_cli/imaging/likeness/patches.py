"""What each label's patches look like to DINOv2, by kernel ridge regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes, Floats
from graphcut_cli.imaging.likeness.examples import IGNORED, Example
from graphcut_cli.imaging.networks.running import Networks, Patches
from graphcut_cli.imaging.objects.mixture import spread_sample
from graphcut_cli.imaging.resampling import resize
from graphcut_cli.imaging.shapes import saliency
from graphcut_cli.imaging.shapes.fields import extent_of


@dataclass(frozen=True)
class Settings:
    sharpness: float = 2  # two patches are as alike as exp(this times (their cosine - 1))
    ridge: float = 0.05
    most_patches: int = 1500  # with a label, and as many without
    context: float = 0.4  # around the labels in a closer view, as a share of their longer side
    closer: float = 0.5  # the most of an example's area that such a view has
    core: float = 0.6  # of the greatest share, from which a patch is compared with the examples'


SETTINGS = Settings()


class Sighting(NamedTuple):
    shares: Floats  # of each patch, that the label seems to cover
    peak: float  # the greatest of them, against the greatest in the examples
    cosine: float  # from the likeliest patches to the nearest with that label in the examples


@dataclass(frozen=True, eq=False)
class PatchLikeness:
    features: Floats  # a row for each patch of the examples
    shares: Floats  # a column for each label
    weights: Floats

    @classmethod
    def learn(
        cls, examples: Sequence[Example], numbers: Sequence[int], networks: Networks
    ) -> "PatchLikeness":
        views = [view for example in examples for view in _views(example)]
        described = [_described(*view, numbers, networks) for view in views]
        features, shares = (np.concatenate(parts) for parts in zip(*described, strict=True))
        is_labelled = shares.any(axis=1)
        sides = (np.flatnonzero(side) for side in (is_labelled, ~is_labelled))
        kept = np.concatenate([spread_sample(side, SETTINGS.most_patches) for side in sides])
        features, shares = features[kept], shares[kept]
        system = _kernel(features @ features.T)
        system[np.diag_indices_from(system)] += SETTINGS.ridge
        return cls(features, shares, np.linalg.solve(system, shares))

    def judge(self, patches: Patches) -> list[Sighting]:
        rows, columns, width = patches.features.shape
        cosines = patches.features.reshape(-1, width) @ self.features.T
        sightings = []
        for found, known in zip((_kernel(cosines) @ self.weights).T, self.shares.T, strict=True):
            is_core = found >= min(SETTINGS.core * found.max(), found.max())
            nearest = cosines[is_core][:, known >= known.max() / 2].max(axis=1)
            peak = float(found.max() / max(known.max(), 1e-6))
            shares = found.reshape(rows, columns).copy()
            sightings.append(Sighting(shares, peak, float(nearest.mean())))
        return sightings


def _kernel(cosines: Floats) -> Floats:
    return np.exp(SETTINGS.sharpness * (cosines - 1))


def _views(example: Example) -> list[tuple[Bytes, Array]]:
    """The example, and its mirror image, from closer if its labels are small."""
    pixels, labels = example.image.appearance, example.labels
    window = (slice(None),) * 2
    if box := extent_of(labels > 0):
        around = box.grown(SETTINGS.context * box.longer_side + 32).slices
        window = around if labels[around].size < SETTINGS.closer * labels.size else window
    return [(pixels, labels), (pixels[window][:, ::-1], labels[window][:, ::-1])]


def _described(
    pixels: Bytes, labels: Array, numbers: Sequence[int], networks: Networks
) -> tuple[Floats, Floats]:
    features = networks.patches(pixels, saliency.SETTINGS.patches).features
    ignored, *shares = (
        resize((labels == number).astype(np.float32), features.shape[:2])
        for number in (IGNORED, *numbers)
    )
    is_known = ignored < 0.5
    return features[is_known], np.stack(shares, axis=-1)[is_known]
