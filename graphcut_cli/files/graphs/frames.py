"""Data frames: a table of edges by its column names, or a matrix by its index."""

from dataclasses import replace
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Array
from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.columns import choose_columns, named_ends
from graphcut_cli.files.graphs.dense import from_dense, is_symmetric, shows_a_matrix
from graphcut_cli.files.graphs.direction import with_direction_words
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.objects import from_ends, with_weights
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import SAMPLE_ROWS, quoted


def from_frame(frame: Any, options: GraphOptions) -> Listing:
    if named_ends(list(map(str, frame.index.names))):
        frame = frame.reset_index()  # as after a groupby on the two ends
    titles = list(map(str, frame.columns))
    if options.format == "matrix":
        return _as_matrix(frame)
    if options.format is None and options.weight is None and _is_matrix(frame, titles):
        return _as_matrix(frame)
    if len(titles) < 2 or not len(frame):
        raise InputError("a data frame of edges needs rows, and two columns of nodes.")
    if titles == list(map(str, range(len(titles)))):
        if len(titles) > 3 and not (options.weight or options.unweighted):
            raise InputError("the columns have no names. Choose with --weight N or --unweighted.")
        titles = []
    top = frame.iloc[:SAMPLE_ROWS]
    table = np.where(top.isna(), "", top.to_numpy(object)).tolist()
    sample = [list(map(str, row)) for row in table]
    columns = choose_columns(titles, list(range(frame.shape[1])), sample, options)
    listing = from_ends(_nodes(frame, columns.tail), _nodes(frame, columns.head))
    if columns.weight is not None:
        listing = with_weights(listing, frame.iloc[:, columns.weight].to_numpy())
    if columns.direction is None:
        return listing
    words = frame.iloc[:, columns.direction].astype("string").fillna("").str.strip()
    word_of_row, distinct = words.factorize()
    return with_direction_words(listing, list(distinct), word_of_row)


def _nodes(frame: Any, column: int) -> Array:
    cells = frame.iloc[:, column]
    if (missing := cells.isna().to_numpy()).any():
        raise InputError(
            f"edge {missing.argmax() + 1}: the node in {quoted(cells.name)} is missing."
        )
    nodes: Array = cells.to_numpy()
    return nodes


def _names_agree(frame: Any) -> bool:
    """`read_csv` leaves the titles as text where it makes numbers of the index."""
    return sorted(map(str, frame.index)) == sorted(map(str, frame.columns))


def _is_matrix(frame: Any, titles: list[str]) -> bool:
    is_numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes)
    if len(frame) != len(titles) or not is_numeric or named_ends(titles):
        return False
    return shows_a_matrix(_entries(frame), list(frame.index) if _names_agree(frame) else [])


def _entries(frame: Any) -> Listing:
    if _names_agree(frame):
        place = {str(title): column for column, title in enumerate(frame.columns)}
        frame = frame.iloc[:, [place[str(name)] for name in frame.index]]
    return from_dense(frame.to_numpy(float, na_value=0))  # a pivot leaves absent edges empty


def _as_matrix(frame: Any) -> Listing:
    listing, is_counted = _entries(frame), list(frame.index) == list(range(len(frame)))
    if not (_names_agree(frame) or is_counted or is_symmetric(listing)):
        raise InputError("the matrix's index and columns name different nodes.")
    names = frame.columns if is_counted and not _names_agree(frame) else frame.index
    if not names.is_unique:
        raise InputError(f"{quoted(names[names.duplicated()][0])} names two nodes of the matrix.")
    return replace(listing, names=names.tolist())
