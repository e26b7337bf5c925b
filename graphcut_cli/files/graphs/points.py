"""Tables of points: a row for each node, which is joined to its nearest neighbours."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.neighbors import (
    SETTINGS,
    are_units_apart,
    in_common_units,
    neighbor_graph,
    spread_ratios,
    stepped_columns,
)
from graphcut_cli.feedback import InputError, counted, note
from graphcut_cli.files.graphs.attributes import simplified
from graphcut_cli.files.graphs.columns import named_ends
from graphcut_cli.files.graphs.listing import Listing, Points
from graphcut_cli.files.graphs.node_tables import MemoryTable, NodeTable, TextTable
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.roles import Roles, find_column, listed_columns
from graphcut_cli.files.graphs.rows import TOTALS, is_missing, quoted

LARGEST = 1e150  # whose square is still a float
MOST_INCOMPLETE = 0.2  # of the rows
LEAST_CROSSING = 0.01  # of the edges' weight, between the values of a column that does not decide
LEAST_VARIED = 0.05  # of the rows, off its usual value, in a column that does
_ONE_UNIT = r"(pca?|umap|tsne)\d+|lat(itude)?|lo?ng?|longitude|(east|north)ing"


def read_points(text: bytes, options: GraphOptions) -> Listing:
    table = TextTable(text, options)
    listing = _from_table(table, options)
    if table.has_gaps and isinstance(listing.names, range):
        note("the nodes are numbered by row, not counting empty rows and comments.")
    return listing


def from_points(source: Any, options: GraphOptions) -> Listing:
    """A data frame is read as a file is. In an array, every column is a coordinate."""
    if hasattr(source, "columns"):
        return _from_table(MemoryTable.of_frame(source), options)
    array = np.asarray(source)
    if array.ndim not in (1, 2) or array.dtype.kind not in "biuf" or not array.size:
        raise InputError("points must be an array of numbers, with a row for each.")
    columns = list(array.reshape(len(array), -1).T.astype(float))
    table = MemoryTable([""] * len(columns), columns)
    chosen = _asked_for(table, options) or list(range(len(columns)))
    return _joined(table, chosen, range(1, len(array) + 1), options)


def _from_table(table: NodeTable, options: GraphOptions) -> Listing:
    roles = Roles(table)
    naming, names = roles.naming or (None, range(1, table.row_count + 1))
    for column in roles.texts + roles.ids:
        if re.fullmatch(TOTALS, last := str(table.cells(column, slice(-1, None))[0])):
            raise InputError(
                f"{table.place(table.row_count - 1)}: {quoted(last)} looks like a totals row. "
                "Remove it, or move it up if it is a point."
            )
    if asked := _asked_for(table, options):
        return _joined(table, asked, names, options)
    if (ends := named_ends(table.titles)) and not {*ends} & {*roles.coordinates[2:]}:
        _refuse_edges(table, ends)
    if not roles.coordinates:
        raise InputError(
            "no column holds coordinates: all are text, ids or groups. Choose some with --columns."
        )
    if unused := sorted({*roles.ids, *roles.groups, *roles.texts} - {naming}):
        note(
            f"the coordinates are {listed_columns(table, roles.coordinates)}, and not "
            f"{listed_columns(table, unused)}. --columns chooses."
        )
    return _joined(table, roles.coordinates, names, options)


def _refuse_edges(table: NodeTable, ends: tuple[int, int]) -> None:
    if not any(map(table.has_fractions, ends)):
        raise InputError(
            f"the columns {listed_columns(table, ends)} make this an edge list. Drop --format "
            "points, or choose the coordinates with --columns."
        )


def _asked_for(table: NodeTable, options: GraphOptions) -> list[int]:
    return list(dict.fromkeys(find_column(table, str(each)) for each in options.columns or ()))


def _joined(
    table: NodeTable, columns: list[int], names: Sequence[Any], options: GraphOptions
) -> Listing:
    values = table.values(columns)
    rows = np.flatnonzero(_complete_rows(table, columns, values)).astype(np.int32)
    if len(rows) < 2:
        raise InputError("a graph of points needs at least two rows.")
    points = values[rows]
    if is_rescaled := _should_rescale(table, columns, points, options):
        points = in_common_units(points)
    graph = neighbor_graph(points, options.neighbors)
    if options.rescale is None and not is_rescaled:
        _note_deciding_steps(table, columns, points, graph)
    titles = [table.titles[column] or table.called(column) for column in columns]
    return Listing(
        names,
        rows[graph.tail],
        rows[graph.head],
        graph.weight,
        directed=False,
        points=Points(values, titles, is_rescaled),
    )


def _note_deciding_steps(
    table: NodeTable, columns: list[int], points: Floats, graph: Graph
) -> None:
    deciding = []
    for at in stepped_columns(points):
        values = points[:, at]
        is_varied = np.mean(values != np.median(values)) >= LEAST_VARIED
        crossing = graph.weight[values[graph.tail] != values[graph.head]].sum()
        if is_varied and crossing < LEAST_CROSSING * graph.weight.sum():
            deciding.append(columns[at])
    if deciding:
        note(
            f"the few values of {listed_columns(table, deciding)} part the rows by themselves. "
            "--rescale makes them count less, and --columns can leave them out."
        )


def _complete_rows(table: NodeTable, columns: list[int], values: Floats) -> Mask:
    """Refuse what is neither a number nor a way to say that there is none."""
    lacking = ~(np.abs(values) <= LARGEST)
    for at in np.flatnonzero(lacking.any(axis=0)):
        rows = np.flatnonzero(lacking[:, at])
        for row, cell in zip(rows.tolist(), table.cells(columns[at], rows), strict=True):
            if not is_missing(cell):
                is_plain = not np.isnan(values[row, at]) or not re.match(r"[^#]*\d", str(cell))
                advice = "Correct it" if is_plain else "Write it plainly, without units"
                raise InputError(
                    f"{table.place(row)}: {quoted(cell)} in {table.called(columns[at])} is not a "
                    f"finite number. {advice}, or choose other --columns."
                )
    is_incomplete: Mask = np.any(lacking, axis=1)
    for row in (0, len(values) - 1):
        cells = (table.cells(column, np.array([row]))[0] for column in columns)
        if all(str(cell) in ("", "-") for cell in cells):
            raise InputError(
                f"{table.place(row)} has no coordinates. If it holds units or a remark, remove it; "
                "if it is a point, write NA for its values."
            )
    if count := int(is_incomplete.sum()):
        worst = int(lacking.sum(axis=0).argmax())
        where = f"{table.called(columns[worst])} on {table.place(int(lacking[:, worst].argmax()))}"
        problem = f"values are missing in {counted(count, 'row')}, such as {where}."
        if count > max(1, MOST_INCOMPLETE * len(values)):
            raise InputError(f"{problem} Fill them in, or choose other --columns.")
        note(f"{problem} Such a row is joined to no other.")
    return ~is_incomplete


def _should_rescale(
    table: NodeTable, columns: list[int], points: Floats, options: GraphOptions
) -> bool:
    if options.rescale is not None:
        return options.rescale
    is_one_unit = all(re.fullmatch(_ONE_UNIT, simplified(table.titles[at])) for at in columns)
    if is_one_unit:
        return False
    ratios = spread_ratios(points)
    widest = table.called(columns[int((ratios == 1).argmax())])
    if are_units_apart(points):
        note(
            f"{widest} would outweigh other columns, so all are scaled to one range. "
            "--no-rescale keeps their units."
        )
        return True
    if silent := [columns[at] for at in np.flatnonzero(ratios > SETTINGS.silent_ratio)]:
        note(
            f"beside {widest}, there is too little spread to count in "
            f"{listed_columns(table, silent)}. --rescale gives all columns one range."
        )
    return False
