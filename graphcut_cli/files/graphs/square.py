"""Square tables of weights as text, with or without names above and beside them."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array
from graphcut_cli.feedback import InputError, note
from graphcut_cli.files.graphs.attributes import SURE_NAMES, simplified
from graphcut_cli.files.graphs.columns import named_ends
from graphcut_cli.files.graphs.delimiters import Decimals, find_delimiter
from graphcut_cli.files.graphs.dense import NOISE, is_symmetric, shows_a_matrix
from graphcut_cli.files.graphs.direction import as_matrix
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import (
    TITLE_ROWS,
    TOTALS,
    Rows,
    blocks,
    clean_name,
    first_rows,
    is_number,
    is_too_wide,
    joined,
    quoted,
    refuse_long_rows,
    skip_rows,
    unquoted,
)


class _Shape(NamedTuple):
    delimiter: str
    title_rows: int
    size: int
    first_column: int  # of weights
    above: list[str]  # the names, if any
    beside: list[str]

    @property
    def names_agree(self) -> bool:
        return bool(self.above) and sorted(self.above) == sorted(self.beside)


def read_square(text: bytes, options: GraphOptions) -> Listing:
    shape = _find_shape(text, options)
    if shape is None:
        raise InputError(
            "the table is not square. A matrix has a row and a column for each node, and may have "
            "their names above and beside it."
        )
    return _named(_read_entries(text, shape, options), shape)


def as_square(text: bytes, options: GraphOptions) -> Listing | None:
    """Read a table whose names or symmetry show it to be a matrix."""
    shape = _find_shape(text, options)
    if shape is None or shape.size < 2:
        return None
    is_titled = named_ends(shape.above) or set(map(simplified, shape.above)) & {*SURE_NAMES}
    if (is_titled or options.weight) and not shape.names_agree:
        return None
    try:
        listing = _read_entries(text, shape, options)
    except InputError:
        if shape.names_agree and shape.size > 3:
            raise
        return None
    names = shape.above if shape.names_agree else []
    return _named(listing, shape) if shows_a_matrix(listing, names) else None


def _find_shape(text: bytes, options: GraphOptions) -> _Shape | None:
    refuse_long_rows(text)
    delimiter = find_delimiter(text)
    widths: list[int] = []
    starts: list[list[str]] = []  # all of the top rows, and the first word of each other one
    margins: list[int] = []  # how many empty cells each row starts with
    # The sample spares a long edge list the work on a whole block.
    for parts in ([first_rows(text, delimiter)], blocks(text, delimiter)):
        widths, starts, margins = [], [], []
        for rows in parts:
            widths += rows.widths.tolist()
            if len(widths) > max(widths) + 1 + TITLE_ROWS or is_too_wide(rows):
                return None
            for row in range(len(rows)):
                begin, end = rows.span[rows.start[row] : rows.start[row + 1]].T
                margins.append(margin := int((begin < end).argmax()))
                is_top = len(starts) <= TITLE_ROWS
                words = rows.words(row) if is_top else [rows.word(rows.start[row] + margin)]
                starts.append([clean_name(unquoted(word)) for word in words if word])

    top = 0
    while top < min(TITLE_ROWS, len(widths) - 1) and _is_title(starts[top], widths[top], widths):
        top += 1
    first, margin, width = starts[top], min(margins[top:]), max(widths[top:])
    count, width = len(widths) - top, width - margin
    has_header = options.header
    if has_header is None:
        lacks_corner = margins[top] > margin or widths[top] < min(widths[top + 1 :], default=0)
        is_text = not all(map(is_number, first[1:]))
        is_numbered = first == list(map(str, range(count - 1)))
        has_corner = not is_number(first[0]) and count == width
        has_header = is_text or is_numbered or has_corner or (lacks_corner and count == width)
    size = count - has_header
    if size < 1 or width not in (size, size + 1) or (has_header and len(first) < size):
        return None
    above = first[-size:] if has_header else []
    beside = [words[0] for words in starts[-size:]] if width > size else []
    return _Shape(delimiter, top, size, margin + bool(beside), above, beside)


def _is_title(words: list[str], width: int, widths: list[int]) -> bool:
    return (width < max(widths) - 1 or len(words) == 1) and not is_number(words[-1])


def _read_entries(text: bytes, shape: _Shape, options: GraphOptions) -> Listing:
    """Keep the entries that are not zero. Negative ones are refused later, by their nodes."""
    node_of_column = np.arange(shape.size)
    if shape.names_agree and shape.above != shape.beside:
        number = {name: node for node, name in enumerate(shape.beside)}
        node_of_column = np.array([number[name] for name in shape.above])
    decimals, done = Decimals(options.decimal_comma, shape.delimiter), 0
    tails, heads, weights, lines = [], [], [], []
    for rows in skip_rows(blocks(text, shape.delimiter), shape.title_rows + bool(shape.above)):
        if shape.delimiter == " ":  # white space cannot show which cells are empty
            is_full = rows.widths == shape.first_column + shape.size
            rows.require(is_full, rows.column(0), f"expected {shape.size} weights in this row.")
        fields, row = rows.beyond(shape.first_column)
        tail, head = done + row, node_of_column[fields - rows.start[row] - shape.first_column]
        filled = np.flatnonzero(_is_filled(rows, fields, tail == head))
        values = decimals.read(rows, fields[filled])
        rows.weights(fields[filled], np.abs(values))
        kept = filled[values != 0]
        tails.append(tail[kept])
        heads.append(head[kept])
        weights.append(values[values != 0])
        lines.append(rows.line[row[kept]])
        done += len(rows)
    decimals.refuse_doubt()
    tail, head, line = (joined(parts, np.int32) for parts in (tails, heads, lines))
    return as_matrix(Listing(range(shape.size), tail, head, joined(weights, float), line), NOISE)


def _is_filled(rows: Rows, fields: Array, on_diagonal: Array) -> Array:
    """People strike out the diagonal, and leave empty what is zero."""
    filled = rows.span[fields, 0] < rows.span[fields, 1]
    for at in np.flatnonzero(on_diagonal):
        filled[at] &= rows.word(fields[at]).casefold() not in ("-", "\u2013", "x", "na", "nan")
    return filled


def _named(listing: Listing, shape: _Shape) -> Listing:
    if shape.title_rows:
        note("the lines above the matrix are read as a title.")
    names = shape.beside or shape.above
    if not names:
        return listing
    if shape.above and shape.beside and not shape.names_agree and not is_symmetric(listing):
        odd = min(set(shape.above) ^ set(shape.beside), default=names[0])
        raise InputError(f"{quoted(odd)} does not name one row and one column of the matrix.")
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"{quoted(twice)} names two nodes of the matrix.")
    if re.fullmatch(TOTALS, names[-1]) or (names[-1] == "All" and _ends_with_sums(listing)):
        raise InputError(f"{quoted(names[-1])} looks like totals. Remove that row and column.")
    return replace(listing, names=names)


def _ends_with_sums(listing: Listing) -> bool:
    """As `pandas.crosstab` adds them."""
    assert listing.weight is not None
    is_last = listing.tail == len(listing.names) - 1
    return bool(np.isclose(listing.weight[is_last].sum(), listing.weight[~is_last].sum()))
