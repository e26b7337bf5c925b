"""How well a segmentation agrees with the truth (Arbeláez, Maire, Fowlkes and Malik, 2011)."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np

from graphcut_cli.core.arrays import Array, Mask
from graphcut_cli.feedback import InputError

NOT_SCORED = 128  # in a mask of 0 and 255
VOID = 255  # in a map of classes, as Pascal VOC and Cityscapes have it
MAX_CLASS = 40  # with higher labels beside it, 255 is one more shade of grey
SHARES, COUNTS = ("f1", "precision", "recall"), ("matched", "found", "true")


class RegionScores(NamedTuple):
    covering: float
    pri: float
    vi: float


class MaskScores(NamedTuple):
    iou: float
    error: float


class OpacityScores(NamedTuple):
    sad: float  # the summed absolute difference, in pixels
    mse: float  # the mean squared one


class NodeScores(NamedTuple):
    ari: float
    nmi: float
    nodes: int  # that were scored
    only_result: int = 0
    only_truth: int = 0


class InstanceScores(RegionScores):
    """Unpacks as the region scores. How objects match, at an IoU of 0.5, is in attributes."""

    f1: float
    precision: float
    recall: float
    matched: int
    found: int
    true: int

    @classmethod
    def of(cls, regions: Iterable[float], matching: Iterable[float]) -> Self:
        scores = cls(*regions)
        vars(scores).update(zip(SHARES + COUNTS, matching, strict=True))
        return scores

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value}" for name, value in by_name(self).items())
        return f"InstanceScores({fields})"


Scores = RegionScores | MaskScores | InstanceScores | OpacityScores | NodeScores


class _Overlaps(NamedTuple):
    """The pairs of a found part and a true one that share pixels."""

    shared: Array
    row: Array
    column: Array
    found: Array  # the size of each part of the result,
    wanted: Array  # and of the truth
    found_labels: Array
    wanted_labels: Array

    @property
    def unions(self) -> Array:
        return self.found[self.row] + self.wanted[self.column] - self.shared


def by_name(scores: Scores) -> dict[str, float]:
    return scores._asdict() | (vars(scores) if isinstance(scores, InstanceScores) else {})


def opaque_level(values: Array) -> int:
    top = values.max()
    if not (values.min() >= 0 and top <= 65535):
        raise InputError("an opacity is one channel, from 0 to 1, 255 or 65535.")
    return 1 if top <= 1 else 255 if top <= 255 else 65535


def opacity_scores(result: Array, truth: Array) -> OpacityScores:
    errors = result / opaque_level(result) - truth / opaque_level(truth)
    return OpacityScores(
        float(np.abs(errors).sum(dtype=float)), float(np.mean(errors**2, dtype=float))
    )


def without_void(values: Array, truth: Array) -> Array:
    """The values at the pixels that the truth has a class for."""
    if truth.max() != VOID:
        return values
    has_class = truth != VOID
    return values[has_class] if 0 < truth.max(where=has_class, initial=0) <= MAX_CLASS else values


def region_scores(labels: Array, truths: Sequence[Array]) -> RegionScores:
    """Covering of the true regions, Rand index and variation of information in bits, averaged."""
    each = [_agreement(_overlaps(labels, truth)) for truth in truths]
    return RegionScores(*np.mean(each, axis=0).tolist())


def node_scores(labels: Array, truth: Array, only_result: int, only_truth: int) -> NodeScores:
    """The adjusted Rand index, and mutual information over the mean of the two entropies."""
    pairs, total = _all_overlaps(labels, truth), len(labels)
    counts = total, only_result, only_truth
    if len(pairs.shared) == len(pairs.found) == len(pairs.wanted):
        return NodeScores(1.0, 1.0, *counts)  # the same groups, where the ratios may be 0 / 0
    sizes = pairs.shared, pairs.found, pairs.wanted
    both, found, wanted = (each @ (each - 1) / (total * (total - 1)) for each in sizes)
    ari = (both - found * wanted) / ((found + wanted) / 2 - found * wanted)
    joint, *entropies = (-(each / total) @ np.log(each / total) for each in sizes)
    nmi = max(float(2 - 2 * joint / sum(entropies)), 0.0)
    return NodeScores(float(ari), nmi, *counts)


def instance_scores(labels: Array, truth: Array) -> InstanceScores:
    """Every label but 0 is an object. With nothing to find and nothing found, all is right."""
    pairs = _overlaps(labels, truth)
    is_found, is_true = pairs.found_labels != 0, pairs.wanted_labels != 0
    matches = (2 * pairs.shared >= pairs.unions) & is_found[pairs.row] & is_true[pairs.column]
    rows, columns = pairs.row[matches], pairs.column[matches]
    # An object has two matches only if they are its exact halves, and then one counts.
    matched = len(np.unique(rows)) + len(np.unique(columns)) - len(rows)
    found, true = int(is_found.sum()), int(is_true.sum())
    shares = [(2 * matched, found + true), (matched, found), (matched, true)]
    ratios = [part / whole if whole else 1.0 for part, whole in shares]
    return InstanceScores.of(map(float, _agreement(pairs)), [*ratios, matched, found, true])


def pool_instance_scores(
    scores: Sequence[InstanceScores], weights: Sequence[int]
) -> InstanceScores:
    """Each image counts the same in F1, precision and recall. The counts are totals."""
    shares = [fmean(getattr(each, name) for each in scores) for name in SHARES]
    counts = [sum(getattr(each, name) for each in scores) for name in COUNTS]
    return InstanceScores.of(pool_region_scores(scores, weights), shares + counts)


def pool_region_scores(scores: Sequence[RegionScores], weights: Sequence[int]) -> RegionScores:
    """Combine images as BSDS500 does: only covering is weighted, by pixels times truths."""
    covering, pri, vi = np.array(scores).T
    return RegionScores(
        float(np.average(covering, weights=weights)), float(pri.mean()), float(vi.mean())
    )


def mask_scores(found: Mask, truth: Array) -> MaskScores:
    """Intersection over union, and the share of pixels that are wrong."""
    found, truth = without_void(found, truth), without_void(truth, truth)
    scored = truth != NOT_SCORED if truth.max() > NOT_SCORED else np.ones(truth.shape, bool)
    found, wanted = found & scored, (truth > 0) & scored
    union, wrong = int(np.count_nonzero(found | wanted)), int(np.count_nonzero(found != wanted))
    return MaskScores(float(1 - wrong / max(union, 1)), float(wrong / np.count_nonzero(scored)))


def _overlaps(labels: Array, truth: Array) -> _Overlaps:
    return _all_overlaps(without_void(labels, truth).ravel(), without_void(truth, truth).ravel())


def _all_overlaps(labels: Array, truth: Array) -> _Overlaps:
    total = labels.size
    # Label maps are long runs of one pair, and far fewer runs than pixels are quick to sort.
    runs = np.flatnonzero(np.r_[True, (labels[1:] != labels[:-1]) | (truth[1:] != truth[:-1])])
    lengths = np.diff(runs, append=total)
    found_labels, row = np.unique(labels[runs], return_inverse=True)
    wanted_labels, column = np.unique(truth[runs], return_inverse=True)
    found, wanted = np.bincount(row, lengths), np.bincount(column, lengths)
    cells, cell = np.unique(row * len(wanted) + column, return_inverse=True)
    shared = np.bincount(cell, lengths)
    row, column = np.divmod(cells, len(wanted))
    return _Overlaps(shared, row, column, found, wanted, found_labels, wanted_labels)


def _agreement(overlaps: _Overlaps) -> tuple[Array, Array, Array]:
    shared, row, column, found, wanted, *_ = overlaps
    total = shared.sum()
    best_overlap = np.zeros(len(wanted))
    np.maximum.at(best_overlap, column, shared / overlaps.unions)
    disagreeing = (found @ found + wanted @ wanted) / 2 - shared @ shared
    information = shared @ np.log2(found[row] * wanted[column] / shared**2)
    pairs = max(total * (total - 1) / 2, 1)
    return best_overlap @ wanted / total, 1 - disagreeing / pairs, information / total
