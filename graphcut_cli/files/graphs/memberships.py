"""Each node's group, from a table of nodes, and two such tables side by side for scoring."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Array
from graphcut_cli.core.scores import NodeScores, node_scores
from graphcut_cli.feedback import InputError, blamed_on_file, counted, note
from graphcut_cli.files.graphs.attributes import simplified
from graphcut_cli.files.graphs.node_tables import MemoryTable, NodeTable, TextTable
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.roles import Roles, find_column, listed_columns
from graphcut_cli.files.graphs.rows import clean_name, quoted
from graphcut_cli.files.graphs.unpacking import as_text, read_bytes
from graphcut_cli.files.tables import without_formula_guard

Groups = dict[str, str]  # by the node's name; empty for a node whose group is not given
# Fewer than for numbers: "-" is a class.
_UNKNOWN = ("", "NA", "nan", "NaN", "<NA>", "None", "#N/A")


def read_groups(source: Any, column: str | None = None, like: Groups | None = None) -> Groups:
    """`source` is a path, a data frame, a mapping, or a list with a group for each node of `like`.

    Where several columns could name the nodes, the one that shares most names with `like` does.
    """
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "columns"):
        return _from_pairs(source, like)
    table = _table(source)
    roles = Roles(table)
    chosen = _group_column(roles) if column is None else find_column(table, column)
    namings = [list(map(_name, names)) for names in _namings(roles, chosen)]
    names = max(namings, key=lambda names: len((like or {}).keys() & names))
    return _as_groups(names, table.cells(chosen))


def compare_groups(found: Groups, truth: Groups) -> NodeScores:
    """Score the nodes that have a group on both sides, and tell of the others."""
    found, truth = (
        {node: group for node, group in each.items() if group} for each in (found, truth)
    )
    shared = [node for node in found if node in truth]
    if not shared:
        examples = " and ".join(quoted(next(iter(each), "")) for each in (found, truth))
        raise InputError(f"the result and the truth share no node. They start with {examples}.")
    for side, own, other in (("result", found, truth), ("truth", truth, found)):
        if alone := [node for node in own if node not in other]:
            note(
                f"not scored: {counted(len(alone), 'node')} with a group only in the {side}, "
                f"such as {quoted(alone[0])}."
            )
    labels, wanted = (_numbered([each[node] for node in shared]) for each in (found, truth))
    return node_scores(labels, wanted, len(found) - len(shared), len(truth) - len(shared))


def _table(source: Any) -> NodeTable:
    if hasattr(source, "columns"):
        return MemoryTable.of_frame(source)
    text = as_text(read_bytes(os.fspath(source)), None, "Save it as UTF-8.")
    if re.match(rb"\s*<(\?xml|graphml)", text):
        raise InputError("this is XML, not a table of nodes. Write the parts as .tsv or .csv.")
    if not re.match(rb"\s*\[\s*\{", text):
        return TextTable(text, GraphOptions())
    with blamed_on_file("a list of JSON objects"):
        rows = json.loads(text)
        columns = [np.fromiter((row.get(title) for row in rows), object) for title in rows[0]]
        return MemoryTable(list(rows[0]), columns)


def _group_column(roles: Roles) -> int:
    table = roles.table
    if len(table.titles) <= 2 and len(roles.groups) != 1:
        last = len(table.titles) - 1
        is_named_last = last and table.titles[last] and last in roles.ids and 0 not in roles.ids
        offered = [0 if is_named_last else last]
    else:
        naming = roles.naming[0] if roles.naming else None
        offered = [at for at in roles.groups if at != naming]
        offered = offered or [at for at in roles.texts if at != naming]
        if simplified(table.titles[0]) == "node" and simplified(table.titles[1]) == "part":
            offered = [1]
    if len(offered) != 1 or table.has_fractions(offered[0]):
        offered = offered if len(offered) > 1 else list(range(len(table.titles)))
        raise InputError(
            f"it is not clear which of {listed_columns(table, offered)} holds the groups. Call it "
            "'class', or choose the truth's with --column."
        )
    return offered[0]


def _namings(roles: Roles, groups: int) -> list[Sequence[Any]]:
    """The ways in which the rows may be named, the likeliest first."""
    table, count = roles.table, roles.table.row_count
    others = [at for at in sorted(roles.ids + roles.texts) if at != groups]
    if len(table.titles) == 2 and not table.has_fractions(1 - groups):
        return [table.cells(1 - groups)]
    named = [roles.naming[1]] if roles.naming and roles.naming[0] != groups else []
    distinct = [names for names in map(table.cells, others) if len(set(names)) == count]
    return [*named, *distinct] if named else [range(1, count + 1), range(count)]


def _from_pairs(source: Any, like: Groups | None) -> Groups:
    with blamed_on_file("each node's group"):
        is_counted = hasattr(source, "iloc") and list(source.index) == list(range(len(source)))
        if isinstance(source, Mapping) or (hasattr(source, "iloc") and not is_counted):
            nodes, groups = zip(*source.items(), strict=True)
            return _as_groups(list(map(_name, nodes)), groups)
        names = list(like or map(str, range(1, len(source) + 1)))
        if is_counted and set(names) == set(map(str, source.index)):
            names = list(map(str, source.index))
        if np.ndim(source) != 1 or len(source) != len(names):
            raise InputError(f"a list of groups needs one for each of the {len(names):,} nodes.")
        return _as_groups(names, list(source))


def _as_groups(names: list[str], cells: Sequence[Any]) -> Groups:
    groups: Groups = {}
    for name, cell in zip(names, map(str, cells), strict=True):
        group = "" if cell in _UNKNOWN else cell
        if groups.setdefault(name, group) != group:
            raise InputError(
                f"the node {quoted(name)} is in two groups, {quoted(groups[name])} and "
                f"{quoted(group)}. A table of nodes has one row for each."
            )
    return groups


def _name(node: Any) -> str:
    return without_formula_guard(clean_name(str(node)))


def _numbered(groups: list[str]) -> Array:
    number: dict[str, int] = {}
    return np.array([number.setdefault(group, len(number)) for group in groups])
