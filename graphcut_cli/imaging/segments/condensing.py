"""DINOv2's patches, condensed to what tells one segment from another in this picture."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.model import MODELS, fitted
from graphcut_cli.imaging.networks.running import Patches
from graphcut_cli.imaging.regions.meaning import Meaning
from graphcut_cli.imaging.shapes.saliency import patch_features, subject_chances


@dataclass(frozen=True)
class Settings:
    """The `pretrained_*` models are fitted with these: refit them after a change."""

    patches: int = 600
    detailed_axes: int = 32  # of the picture's principal axes
    kin_axes: int = 16
    kin_sharpness: float = 5  # how fast kinship falls with two patches' cosine


SETTINGS = Settings()
AXES_FILE = MODELS / "pretrained_axes.json"


@cache
def fitted_axes() -> Floats:
    """A column for each direction along which people's segments differ more than their parts."""
    return np.array(json.loads(AXES_FILE.read_text("utf-8"))["axes"], np.float32).T


def meaning_of(patches: Patches, axes: Floats) -> Meaning:
    rows, columns, width = patches.features.shape
    features = patches.features.reshape(-1, width)
    telling = features @ axes
    telling /= np.linalg.norm(telling, axis=1, keepdims=True)
    # Two patches of one thing may differ, and still be like the same other patches.
    kin = np.exp(SETTINGS.kin_sharpness * telling @ telling.T)
    kin = np.sqrt(kin / kin.sum(axis=1, keepdims=True))
    vectors = {
        "detailed": _principal(features, SETTINGS.detailed_axes),
        "telling": telling - telling.mean(axis=0),
        "kin": _principal(kin, SETTINGS.kin_axes),
    }
    traits = {
        "subject": subject_chances(patches),
        "thing": fitted("thing").log_odds(patch_features(patches)),
        "commonness": features @ features.mean(axis=0),
    }
    return Meaning(
        {name: each.reshape(rows, columns, -1).copy() for name, each in vectors.items()},
        {name: each.reshape(rows, columns) for name, each in traits.items()},
    )


def _principal(points: Floats, count: int) -> Floats:
    """The points along about their `count` main axes, by subspace iteration."""
    points = points - points.mean(axis=0)
    axes = points[np.linspace(0, len(points) - 1, count).astype(int)].T
    for _ in range(2):
        axes = np.linalg.qr(points.T @ (points @ axes))[0]
    return points @ axes
