"""Pairing results with their truths, and scoring each pair."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from graphcut_cli.batch.folders import walk
from graphcut_cli.core.comparing import compare
from graphcut_cli.core.scores import (
    InstanceScores,
    MaskScores,
    NodeScores,
    OpacityScores,
    RegionScores,
    Scores,
    by_name,
    pool_instance_scores,
    pool_region_scores,
)
from graphcut_cli.feedback import InputError, UsageError, collect_notes, naming, reason
from graphcut_cli.files.graphs.memberships import compare_groups, read_groups
from graphcut_cli.files.images.label_maps import read_label_maps
from graphcut_cli.files.kinds import (
    IMAGE_SUFFIXES,
    TABLE_SUFFIXES,
    is_image,
    is_table,
    split_suffix,
)
from graphcut_cli.methods.method import usable_cores

_Pair = tuple[str, list[str]]  # a result, and the truths of its name


class _Scored(NamedTuple):
    scores: Scores
    weight: int  # in a mean
    notes: Sequence[str] = ()


def score_paths(
    result: str, truth: str, kind: str | None, jobs: int | None, column: str | None = None
) -> Iterator[dict[str, Any]]:
    """Yield a record per result, and for a folder one more with the means and `files`.

    A record's `notes` are for the user, and no part of the result.
    """
    is_folder = os.path.isdir(result)
    if is_folder and not os.path.isdir(truth):
        raise UsageError(f"{result} is a folder, so the truth must be one too, and {truth} is not.")
    if result == truth == "-":
        raise UsageError("standard input (-) can be read only once.")
    if kind is None and (column is not None or _holds_tables(result, truth)):
        kind = "nodes"
    if column is not None and kind != "nodes":
        raise UsageError(f"--column would be ignored with --kind {kind}.")
    pairs = _pairs(result, truth, kind)
    outcomes = _score_all(pairs, kind, column, jobs)
    if kind is None and (common := _common_kind(outcomes)):
        outcomes = _score_all(pairs, common, column, jobs)
    for (path, _), outcome in zip(pairs, outcomes, strict=True):
        if isinstance(outcome, str):
            yield {"input": path, "error": outcome}
        else:
            notes = {"notes": outcome.notes} if outcome.notes else {}
            yield {"input": path, "command": "score", **by_name(outcome.scores), **notes}
    scored = [outcome for outcome in outcomes if not isinstance(outcome, str)]
    if is_folder and scored:
        yield {"input": result, "command": "score", "files": len(scored), **_mean(scored)}


def _pairs(result: str, truth: str, kind: str | None) -> list[_Pair]:
    if not os.path.isdir(truth):
        return [(result, [truth])]
    results = {split_suffix(os.path.basename(result))[0]: [result]}
    if os.path.isdir(result) and not (results := _label_files(result, kind)):
        raise InputError(f"{result}: the folder has no label maps, masks or tables of nodes.")
    truths = _label_files(truth, kind)
    return [(path, truths.get(name, [])) for name, paths in results.items() for path in paths]


def _score_all(
    pairs: list[_Pair], kind: str | None, column: str | None, jobs: int | None
) -> list[_Scored | str]:
    executor = ThreadPoolExecutor(jobs or usable_cores())
    try:
        return list(executor.map(lambda pair: _score(pair[0], pair[1], kind, column), pairs))
    finally:
        executor.shutdown(cancel_futures=True)  # after Ctrl-C


def _holds_tables(result: str, truth: str) -> bool:
    """In a folder, tables count only if no label map lies beside them."""
    if os.path.isdir(result):
        return not _label_files(result, None)
    return is_table(result) or (is_table(truth) and not is_image(result))


def _label_files(folder: str, kind: str | None) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    suffixes = TABLE_SUFFIXES if kind == "nodes" else {*IMAGE_SUFFIXES, ".mat"}
    for relative, is_plain_file in walk(folder):
        name, suffix = split_suffix(relative)
        if is_plain_file and suffix in suffixes:
            found.setdefault(name, []).append(os.path.join(folder, relative))
    return found


def _score(path: str, truths: list[str], kind: str | None, column: str | None) -> _Scored | str:
    """Return the scores, or what is wrong."""
    if len(truths) != 1:
        return f"one truth of the same name is needed, and there are {len(truths)}."
    [truth] = truths
    try:
        if kind == "nodes":
            with collect_notes() as notes:
                found = read_groups(path)
                with naming(f"its truth {truth}"):
                    scores = compare_groups(found, read_groups(truth, column, found))
            return _Scored(scores, 1, notes)
        labels = read_label_maps(path, kind)[0]
        with naming(f"its truth {truth}"):
            wanted = read_label_maps(truth, kind)
            return _Scored(compare(labels, wanted, kind), labels.size * len(wanted))
    except Exception as error:  # as in a run, one file must not cost the others
        return reason(error)


def _common_kind(outcomes: list[_Scored | str]) -> str | None:
    """The kind for a whole folder, if its files alone suggest several that can be reconciled."""
    kinds = {type(outcome.scores) for outcome in outcomes if not isinstance(outcome, str)}
    if kinds == {InstanceScores, MaskScores}:
        return "instances"  # a field with one object, or none, looks like a mask
    if kinds == {OpacityScores, MaskScores}:
        return "opacity"
    return "labels" if kinds == {InstanceScores, RegionScores} else None


def _mean(scored: list[_Scored]) -> dict[str, float]:
    scores, weights, _ = zip(*scored, strict=True)
    kinds = set(map(type, scores))
    if kinds == {NodeScores}:
        ari, nmi, *counts = zip(*scores, strict=True)
        return NodeScores(fmean(ari), fmean(nmi), *map(sum, counts))._asdict()
    if kinds == {RegionScores}:
        return pool_region_scores(scores, weights)._asdict()
    if kinds == {InstanceScores}:
        return by_name(pool_instance_scores(scores, weights))
    if kinds in ({MaskScores}, {OpacityScores}):
        return kinds.pop()(*np.mean(scores, axis=0).tolist())._asdict()
    raise InputError("some truths are masks and some are label maps. Choose with --kind.")
