"""Fitting the directions in DINOv2's features along which people's segments differ."""

import json
from collections.abc import Iterable

import numpy as np
import scipy.linalg

from graphcut_cli.core.arrays import Array
from graphcut_cli.imaging.networks.running import Patches
from graphcut_cli.imaging.resampling import resize_labels
from graphcut_cli.imaging.segments.condensing import AXES_FILE
from training.fitting import BSDS_CREDIT

AXES = 48
SHRINKAGE = 3  # towards equal spread in all directions, as there are few photos
FOLDS = 5


def scatters(patches: Patches, truths: list[Array]) -> Array:
    """How patches differ within one segment, and across two. Near pairs count most."""
    shape = patches.features.shape[:2]
    features = patches.features.reshape(shape[0] * shape[1], -1)
    labels = [resize_labels(truth, shape).ravel() for truth in truths]
    same = np.mean([each[:, None] == each for each in labels], axis=0, dtype=np.float32)
    y, x = np.indices(shape, np.float32).reshape(2, -1) / len(features) ** 0.5
    nearness = 1 / (np.hypot(y[:, None] - y, x[:, None] - x) + 0.05)
    weights = nearness * same, nearness * (1 - same)
    return np.array([features.T @ (np.diag(each.sum(0)) - each) @ features for each in weights])


def discriminant_axes(measured: Iterable[Array]) -> Array:
    """Fisher's: a column for each direction in which the second scatter most exceeds the first."""
    within, across = (
        total / total.diagonal().mean() + SHRINKAGE * np.eye(len(total))
        for total in np.sum(list(measured), axis=0, dtype=float)
    )
    return scipy.linalg.eigh(across, within)[1][:, -AXES:].astype(np.float32)


def held_out_axes(measured: list[Array]) -> list[Array]:
    """For each photo, axes fitted without it, or the next models would trust them too much."""
    folds = [
        discriminant_axes(each for at, each in enumerate(measured) if at % FOLDS != fold)
        for fold in range(FOLDS)
    ]
    return [folds[at % FOLDS] for at in range(len(measured))]


def save_axes(axes: Array) -> None:
    document = {"credit": BSDS_CREDIT, "made_by": "make fit"}
    text = json.dumps(
        document | {"axes": axes.T.astype(float).round(4).tolist()}, ensure_ascii=False
    )
    AXES_FILE.write_text(text.replace("], [", "],\n[") + "\n", "utf-8")  # one axis to a line
