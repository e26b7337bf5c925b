"""How well a segmentation agrees with the truth (Arbeláez, Maire, Fowlkes and Malik, 2011)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Mask
from graphcut_cli.feedback import InputError

NOT_SCORED = 128  # in a mask of 0 and 255
VOID = 255  # in a map of classes, as Pascal VOC and Cityscapes have it
MAX_CLASS = 40  # with higher labels beside it, 255 is one more shade of grey


class RegionScores(NamedTuple):
    covering: float
    pri: float
    vi: float


class MaskScores(NamedTuple):
    iou: float
    error: float


def compare(result: Array, truths: Sequence[Array], kind: str | None) -> RegionScores | MaskScores:
    """Score as `masks` or as `labels`; by default as masks if both have two tones."""
    for truth in truths:
        if truth.shape != result.shape:
            sizes = [" x ".join(map(str, array.shape[::-1])) for array in (truth, result)]
            raise InputError(f"the truth is {sizes[0]} pixels, and the result is {sizes[1]}.")
    if kind == "masks" and len(truths) > 1:
        raise InputError(f"a mask is scored against one truth, and there are {len(truths)}.")
    if kind == "masks" or (kind is None and len(truths) == 1 and _is_mask(truths[0], result)):
        return mask_scores(result > 0, truths[0])
    return region_scores(result, truths)


def _is_mask(truth: Array, result: Array) -> bool:
    if not ((result == 0) | (result == result.max())).all():
        return False
    truth = _without_void(truth, truth)
    top = truth.max()
    return bool(((truth == 0) | (truth == top) | (truth == NOT_SCORED)).all())


def _without_void(values: Array, truth: Array) -> Array:
    """The values at the pixels that the truth has a class for."""
    if truth.max() != VOID:
        return values
    has_class = truth != VOID
    return values[has_class] if 0 < truth.max(where=has_class, initial=0) <= MAX_CLASS else values


def region_scores(labels: Array, truths: Sequence[Array]) -> RegionScores:
    """Covering of the true regions, Rand index and variation of information in bits, averaged."""
    return RegionScores(*np.mean([_compare(labels, truth) for truth in truths], axis=0).tolist())


def pool_region_scores(scores: Sequence[RegionScores], weights: Sequence[int]) -> RegionScores:
    """Combine images as BSDS500 does: only covering is weighted, by pixels times truths."""
    covering, pri, vi = np.array(scores).T
    return RegionScores(
        float(np.average(covering, weights=weights)), float(pri.mean()), float(vi.mean())
    )


def mask_scores(found: Mask, truth: Array) -> MaskScores:
    """Intersection over union, and the share of pixels that are wrong."""
    found, truth = _without_void(found, truth), _without_void(truth, truth)
    scored = truth != NOT_SCORED if truth.max() > NOT_SCORED else np.ones(truth.shape, bool)
    found, wanted = found & scored, (truth > 0) & scored
    union, wrong = int(np.count_nonzero(found | wanted)), int(np.count_nonzero(found != wanted))
    return MaskScores(float(1 - wrong / max(union, 1)), float(wrong / np.count_nonzero(scored)))


def _compare(labels: Array, truth: Array) -> tuple[Array, Array, Array]:
    labels, truth = _without_void(labels, truth).ravel(), _without_void(truth, truth).ravel()
    total = labels.size
    # Label maps are long runs of one pair, and far fewer runs than pixels are quick to sort.
    runs = np.flatnonzero(np.r_[True, (labels[1:] != labels[:-1]) | (truth[1:] != truth[:-1])])
    lengths = np.diff(runs, append=total)
    row, column = (np.unique(side[runs], return_inverse=True)[1] for side in (labels, truth))
    found, wanted = np.bincount(row, lengths), np.bincount(column, lengths)
    cells, cell = np.unique(row * len(wanted) + column, return_inverse=True)
    shared = np.bincount(cell, lengths)
    row, column = np.divmod(cells, len(wanted))

    best_overlap = np.zeros(len(wanted))
    np.maximum.at(best_overlap, column, shared / (found[row] + wanted[column] - shared))
    disagreeing = (found @ found + wanted @ wanted) / 2 - shared @ shared
    information = shared @ np.log2(found[row] * wanted[column] / shared**2)
    pairs = max(total * (total - 1) / 2, 1)
    return best_overlap @ wanted / total, 1 - disagreeing / pairs, information / total
