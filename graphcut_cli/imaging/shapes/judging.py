"""Evidence that one of SAM's masks is the object that was meant."""

from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Mask
from graphcut_cli.imaging.filters import depths
from graphcut_cli.imaging.model import Features
from graphcut_cli.imaging.networks.running import Patches
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.shapes.fields import Field, cells_at
from graphcut_cli.imaging.shapes.hints import Hints


class Candidates(NamedTuple):
    """SAM's masks over one window, and what is known of each."""

    window: Box
    logits: Floats
    expected: Floats  # SAM's own guess of the IoU
    reading: Array  # which of its four masks each is
    had_box: Array  # whether the prompt had one
    is_second: bool  # look at the object


def mask_features(
    candidates: Candidates, hints: Hints, whole: Box, patches: Patches | None
) -> Features:
    window, logits = candidates.window, candidates.logits
    masks, grid = logits > 0, logits.shape[1:]
    cells = masks.reshape(len(masks), -1).astype(np.float32)
    areas = cells.sum(axis=1) + 1
    overlaps = _overlaps(cells, cells)
    outlines = sum(np.diff(masks, axis=axis).sum((1, 2)) for axis in (1, 2))
    features = {
        "expected": candidates.expected,
        "expected_lead": candidates.expected - candidates.expected.max(),
        "stability": (logits > 1).sum((1, 2)) / ((logits > -1).sum((1, 2)) + 1),
        "is_first": candidates.reading == 0,
        "is_second": np.full(len(masks), candidates.is_second),
        "had_box": candidates.had_box,
        "area": np.log(areas / cells.shape[1] * window.area / whole.area),
        "relative_area": np.log(areas / np.median(areas)),
        "raggedness": np.log((outlines + 1) / np.sqrt(areas)),
        "rim_share": rim_shares(masks),
        "consensus": overlaps @ candidates.expected**2 / (candidates.expected**2).sum(),
        "unanimity": np.full(len(masks), overlaps.mean()),
        **_agreement("guide", cells, hints.guide.over(window, grid)),
        "on_share": _share_of(masks, hints.on, window, default=1),
        "off_share": _share_of(masks, hints.off, window, default=0),
        "point_count": np.full(len(masks), np.log1p(len(hints.on) + len(hints.off))),
    }
    if hints.box is not None:
        features |= _box_fit(masks, hints.box.within(whole), window)
    if hints.uses_patches and patches is not None:
        features |= _likeness(logits, window, whole, patches)
        features["centrality"] = _centrality(masks, hints.on, window)
    return features


def rim_shares(masks: Mask) -> Floats:
    return np.hstack([masks[:, 0], masks[:, -1], masks[..., 0], masks[..., -1]]).mean(axis=1)


def _overlaps(cells: Floats, others: Floats) -> Floats:
    shared = cells @ others.T
    return shared / (cells.sum(axis=1)[:, None] + others.sum(axis=1) - shared + 1)


def _agreement(name: str, cells: Floats, chances: Floats) -> Features:
    shared = cells @ chances.ravel()
    return {
        f"{name}_precision": shared / (cells.sum(axis=1) + 1),
        f"{name}_recall": shared / (chances.sum() + 1),
        f"{name}_overlap": _overlaps(cells, chances.reshape(1, -1))[:, 0],
    }


def _at(planes: Array, points: Floats, window: Box) -> Array:
    """Each plane's values at the points that lie in the window."""
    return planes[:, *cells_at(points, window, planes.shape[1:])]


def _share_of(masks: Mask, points: Floats, window: Box, default: float) -> Floats:
    covered = _at(masks, points, window)
    return covered.mean(axis=1) if covered.size else np.full(len(masks), default)


def _centrality(masks: Mask, points: Floats, window: Box) -> Floats:
    """People click well inside what they mean."""
    inner = np.array([depths(mask) for mask in masks[:, ::2, ::2]])
    return _at(inner, points, window).max(axis=1, initial=0) / (inner.max(axis=(1, 2)) + 1)


def _box_fit(masks: Mask, box: Box, window: Box) -> Features:
    inside = Field(box, np.ones((1, 1)), 0).over(window, masks.shape[1:]) > 0
    held = masks & inside
    gaps = []
    for axis in (1, 2):
        # How much of the box's height, and of its width, lies beyond each end of the mask.
        lines = np.compress(inside.any(axis=axis - 1), held.any(axis=axis), axis=1)
        for ordered in (lines, lines[:, ::-1]):
            gaps.append((ordered.cumsum(axis=1) == 0).sum(axis=1) / max(ordered.shape[1], 1))
    return {
        "box_gap_mean": np.log(np.mean(gaps, axis=0) + 0.02),
        "box_gap_most": np.log(np.max(gaps, axis=0) + 0.02),
        "box_filled": held.sum((1, 2)) / (inside.sum() + 1),
        "box_spill": np.log(1.01 - held.sum((1, 2)) / (masks.sum((1, 2)) + 1)),
    }


def _likeness(logits: Floats, window: Box, whole: Box, patches: Patches) -> Features:
    """To DINOv2, a whole object is unlike what lies around it, and a part is like the rest."""
    grid = patches.features.shape[:2]
    vectors = patches.features.reshape(grid[0] * grid[1], -1)
    masks = np.array([Field(window, each > 0, 0).over(whole, grid).ravel() for each in logits])
    weights = np.maximum(vectors @ vectors.T, 0) ** 4
    reached = masks @ weights
    volumes, kept = reached.sum(axis=1) + 1, (reached * masks).sum(axis=1)
    return {
        "leak": np.log(1.01 - kept / volumes),
        "coherence": np.linalg.norm(masks @ vectors, axis=1) / (masks.sum(axis=1) + 0.1),
    }
