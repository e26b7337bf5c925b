"""Pairing results with their truths, and scoring each pair."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from graphcut_cli.batch.inputs import walk
from graphcut_cli.core.scores import (
    InstanceScores,
    MaskScores,
    OpacityScores,
    RegionScores,
    Scores,
    by_name,
    compare,
    pool_instance_scores,
    pool_region_scores,
)
from graphcut_cli.feedback import InputError, UsageError, reason
from graphcut_cli.files.images.label_maps import read_label_maps
from graphcut_cli.files.kinds import IMAGE_SUFFIXES, split_suffix
from graphcut_cli.methods.method import usable_cores


def score_paths(
    result: str, truth: str, kind: str | None, jobs: int | None
) -> Iterator[dict[str, Any]]:
    """Yield a record per result, and for a folder one more with the means and `files`."""
    is_folder = os.path.isdir(result)
    if is_folder and not os.path.isdir(truth):
        raise UsageError(f"{result} is a folder, so the truth must be one too, and {truth} is not.")
    results = (
        _label_files(result) if is_folder else {split_suffix(os.path.basename(result))[0]: [result]}
    )
    truths = _label_files(truth) if os.path.isdir(truth) else dict.fromkeys(results, [truth])  # noqa: RUF024
    if not results:
        raise InputError(f"{result}: the folder has no label maps or masks.")
    pairs = [(path, truths.get(name, [])) for name, paths in results.items() for path in paths]

    scored = []
    executor = ThreadPoolExecutor(jobs or usable_cores())
    try:
        outcomes = list(executor.map(lambda pair: _score(pair[0], pair[1], kind), pairs))
        if kind is None and (common := _common_kind(outcomes)):
            outcomes = list(executor.map(lambda pair: _score(pair[0], pair[1], common), pairs))
        for (path, _), outcome in zip(pairs, outcomes, strict=True):
            if isinstance(outcome, str):
                yield {"input": path, "error": outcome}
            else:
                scored.append(outcome)
                yield {"input": path, "command": "score", **by_name(outcome[0])}
    finally:
        executor.shutdown(cancel_futures=True)
    if is_folder and scored:
        yield {"input": result, "command": "score", "files": len(scored), **_mean(scored)}


def _label_files(folder: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for relative, is_plain_file in walk(folder):
        name, suffix = split_suffix(relative)
        if is_plain_file and (suffix in IMAGE_SUFFIXES or suffix == ".mat"):
            found.setdefault(name, []).append(os.path.join(folder, relative))
    return found


def _score(path: str, truths: list[str], kind: str | None) -> tuple[Scores, int] | str:
    """Return the scores and their weight in a mean, or what is wrong."""
    if len(truths) != 1:
        return f"one truth of the same name is needed, and there are {len(truths)}."
    blamed = ""
    try:
        labels = read_label_maps(path, kind)[0]
        blamed = f"its truth {truths[0]}: "
        wanted = read_label_maps(truths[0], kind)
        return compare(labels, wanted, kind), labels.size * len(wanted)
    except (InputError, OSError) as error:
        return blamed + (reason(error) if isinstance(error, OSError) else str(error))


def _common_kind(outcomes: list[tuple[Scores, int] | str]) -> str | None:
    """The kind for a whole folder, if its files alone suggest several that can be reconciled."""
    kinds = {type(outcome[0]) for outcome in outcomes if not isinstance(outcome, str)}
    if kinds == {InstanceScores, MaskScores}:
        return "instances"  # a field with one object, or none, looks like a mask
    if kinds == {OpacityScores, MaskScores}:
        return "opacity"
    return "labels" if kinds == {InstanceScores, RegionScores} else None


def _mean(scored: list[tuple[Any, int]]) -> dict[str, float]:
    scores, weights = zip(*scored, strict=True)
    kinds = set(map(type, scores))
    if kinds == {RegionScores}:
        return pool_region_scores(scores, weights)._asdict()
    if kinds == {InstanceScores}:
        return by_name(pool_instance_scores(scores, weights))
    if kinds in ({MaskScores}, {OpacityScores}):
        return kinds.pop()(*np.mean(scores, axis=0).tolist())._asdict()
    raise InputError("some truths are masks and some are label maps. Choose with --kind.")
