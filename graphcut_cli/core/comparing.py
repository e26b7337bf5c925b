"""Which scores suit a result and its truths, when the user has not said."""

from collections.abc import Sequence

import numpy as np

from graphcut_cli.core import scores
from graphcut_cli.core.arrays import Array
from graphcut_cli.core.scores import NOT_SCORED, Scores, opaque_level, without_void
from graphcut_cli.feedback import InputError, size_text

LEAST_SHADES = 32  # of an opacity that is not declared as one
_WITH_ONE_TRUTH = {"masks": "a mask is", "opacity": "an opacity is", "instances": "instances are"}


def compare(result: Array, truths: Sequence[Array], kind: str | None) -> Scores:
    """Score as `masks`, `opacity`, `instances` or `labels`: by default, the first that fits."""
    for truth in truths:
        if truth.shape != result.shape:
            raise InputError(
                f"the truth is {size_text(truth.shape)} pixels, and the result is "
                f"{size_text(result.shape)}."
            )
    if kind in _WITH_ONE_TRUTH and len(truths) > 1:
        raise InputError(
            f"{_WITH_ONE_TRUTH[kind]} scored against one truth, and there are {len(truths)}."
        )
    match kind or _likely_kind(result, truths):
        case "masks":
            return scores.mask_scores(result > 0, truths[0])
        case "opacity":
            return scores.opacity_scores(result, truths[0])
        case "instances":
            return scores.instance_scores(result, truths[0])
    return scores.region_scores(result, truths)


def _likely_kind(result: Array, truths: Sequence[Array]) -> str:
    if len(truths) > 1:
        return "labels"
    [truth] = truths
    if _are_masks(truth, result):
        return "masks"
    if _are_opacities(truth, result):
        return "opacity"
    return "labels" if truth.all() else "instances"  # which have a background of 0


def _are_masks(truth: Array, result: Array) -> bool:
    if not ((result == 0) | (result == result.max())).all():
        return False
    truth = without_void(truth, truth)
    top = truth.max()
    return bool(((truth == 0) | (truth == top) | (truth == NOT_SCORED)).all())


def _are_opacities(*pair: Array) -> bool:
    is_soft = [_has_shades(each) for each in pair]
    return any(is_soft) and all(
        soft or _are_masks(each, each) for each, soft in zip(pair, is_soft, strict=True)
    )


def _has_shades(values: Array) -> bool:
    """Its shades change from pixel to pixel, where labels fill whole regions."""
    flat = values.ravel()
    if flat.min() < 0 or flat.max() > (1 if flat.dtype.kind == "f" else 65535):
        return False
    between = np.flatnonzero((flat[1:] > 0) & (flat[1:] < opaque_level(flat)))
    if flat.dtype.kind == "f":
        return bool(between.size)
    are_many = (
        flat.max() == opaque_level(flat) and len(np.unique(flat[between + 1])) >= LEAST_SHADES
    )
    return bool(are_many and np.mean(flat[between] != flat[between + 1]) > 0.5)
