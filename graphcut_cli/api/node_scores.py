"""`score` for the parts of a graph."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from graphcut_cli.api.results import GraphCut
from graphcut_cli.core.scores import NodeScores
from graphcut_cli.feedback import UsageError
from graphcut_cli.files.graphs.memberships import compare_groups, read_groups
from graphcut_cli.files.kinds import is_table


class _Pandas(Protocol):
    @property
    def iloc(self) -> Any: ...


NodeGroups = GraphCut | Mapping[Any, Any] | Sequence[Any] | _Pandas


def is_of_nodes(source: object) -> bool:
    if isinstance(source, str | os.PathLike):
        return is_table(os.fspath(source))
    return isinstance(source, GraphCut | Mapping) or hasattr(source, "iloc")


def score_nodes(result: object, truths: Sequence[object], column: str | int | None) -> NodeScores:
    if len(truths) > 1:
        raise UsageError(f"nodes are scored against one truth, and there are {len(truths)}.")
    found = read_groups(_plain(result))
    title = None if column is None else str(column)
    return compare_groups(found, read_groups(_plain(truths[0]), title, found))


def _plain(source: object) -> object:
    if isinstance(source, GraphCut):
        return dict(zip(source.nodes, source.labels, strict=True))
    return source
