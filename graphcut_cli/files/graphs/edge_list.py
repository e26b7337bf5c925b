"""Edge lists: two node names to a row, and perhaps a weight."""

import re
from dataclasses import replace

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs import literals
from graphcut_cli.files.graphs.columns import Columns
from graphcut_cli.files.graphs.delimiters import Decimals, find_delimiter
from graphcut_cli.files.graphs.direction import with_direction_words
from graphcut_cli.files.graphs.layout import Layout, find_layout
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import (
    TOTALS,
    Names,
    Rows,
    blocks,
    doubtful_comment,
    is_number,
    joined,
    quoted,
    refuse_long_rows,
    skip_rows,
)
from graphcut_cli.kernels.names import NameTable

UNIX_TIMES = (6e8, 2.2e9)  # 1989 to 2039, in seconds
LEAST_ROWS = 30  # to tell a table of nodes by its shape
_KONECT = re.compile(rb"\s*% *(sym|asym|bip)\b")


def announces_itself(text: bytes) -> bool:
    """By KONECT's first line, or by what networkx writes."""
    return bool(_KONECT.match(text)) or literals.has_dictionaries(text) or literals.has_tuples(text)


def read_edge_list(text: bytes, options: GraphOptions) -> Listing:
    refuse_long_rows(text)
    konect = _KONECT.match(text)
    if literals.has_tuples(text):
        text = literals.with_quoted_tuples(text)
    layout = None
    if literals.has_dictionaries(text):
        text, weighted = literals.without_dictionaries(text, options)
        layout = Layout(0, 2 + weighted, Columns(0, 1, 2 if weighted else None, None, 0), True)
    delimiter = " " if konect else find_delimiter(text)
    if delimiter == " " and not text.isascii():
        text = re.sub(rb"\xc2\xa0|\xe2\x80[\x80-\x8a\xaf]|\xe3\x80\x80", b" ", text)
    layout = layout or find_layout(text, delimiter, options, bool(konect))

    listing = _read_rows(text, delimiter, layout, options)
    _check_for_totals(listing)
    _check_for_commented_edges(text, delimiter, layout, listing)
    if konect:
        listing = replace(listing, directed=konect[1] == b"asym")
        return _with_two_id_ranges(listing) if konect[1] == b"bip" else listing
    if not layout.has_titles and options.weight is None and listing.weight is not None:
        _check_for_times(listing.weight)
    if layout.are_ends_guessed and options.format is None and options.weight is None:
        _check_for_rows_of_nodes(listing)
    if options.header is None and not layout.skipped:
        _check_for_counts(listing)
    return replace(listing, is_called_directed=text.startswith(b"# Directed graph"))


def _read_rows(text: bytes, delimiter: str, layout: Layout, options: GraphOptions) -> Listing:
    columns, names, decimals = layout.columns, Names(), Decimals(options.decimal_comma, delimiter)
    direction_words = NameTable()
    ends, lines, weights, directions = [], [], [], []
    advice = " If names have spaces, put commas or tabs between the columns." * (delimiter == " ")
    for rows in skip_rows(blocks(text, delimiter), layout.skipped):
        _check_widths(rows, layout)
        fields = np.stack([rows.column(columns.tail), rows.column(columns.head)], axis=1)
        ends.append(names.number(rows, fields.ravel()))
        lines.append(rows.line.astype(np.int32))
        if columns.weight is not None:
            fields = rows.column(columns.weight)
            weights.append(rows.weights(fields, decimals.read(rows, fields), advice))
        if columns.direction is not None:
            span = rows.span.take(rows.column(columns.direction), axis=0, mode="clip")
            span[rows.widths <= columns.direction] = 0
            directions.append(direction_words.number(text, span))
    if not ends:
        raise InputError("the file has a header but no edges.")
    decimals.refuse_doubt()
    tail, head = (joined([part[side::2] for part in ends], np.int32) for side in (0, 1))
    del ends
    weight = joined(weights, float) if weights else None
    del weights
    listing = Listing(names.finish(tail, head), tail, head, weight, joined(lines, np.int32))
    if directions:
        return with_direction_words(listing, direction_words.names(), joined(directions, np.int32))
    return listing


def _check_widths(rows: Rows, layout: Layout) -> None:
    columns = layout.columns
    needed = max(columns.tail, columns.head, columns.weight or 0) + 1
    wrong = (rows.widths < needed) | (rows.widths > layout.width)
    if wrong.any():
        row = int(wrong.argmax())
        words = rows.words(row)
        if len(words) > layout.width:
            advice = "Quote names that hold the delimiter, or use --format adjacency."
        elif len(words) == columns.weight:
            advice = "Its weight is missing."
        else:
            advice = "A node name or the weight is missing."
        raise InputError(
            f"line {rows.line[row]}: {quoted(' '.join(words))} has {len(words)} "
            f"field{'s' * (len(words) > 1)} where {layout.width} are expected. {advice} "
            "If it is a title, a count or a totals row, start it with #."
        )


def _with_two_id_ranges(listing: Listing) -> Listing:
    """In a bipartite KONECT file, 1 on the left and 1 on the right are different nodes."""
    names, ends = listing.names, (listing.tail, listing.head)
    (left, one), (right, other) = (np.unique(end, return_inverse=True) for end in ends)
    both = [f"left:{names[node]}" for node in left] + [f"right:{names[node]}" for node in right]
    tail, head = one.astype(np.int32), (other + len(left)).astype(np.int32)
    return replace(listing, names=both, tail=tail, head=head)


def _check_for_times(weight: Floats) -> None:
    earliest, latest = UNIX_TIMES
    least, most = weight.min(), weight.max()
    if any(earliest * unit <= least < most <= latest * unit for unit in (1, 1000)):
        raise InputError(
            "the third column looks like Unix times. Use --unweighted to ignore it, "
            "or --weight 3 if it holds weights."
        )


def _check_for_rows_of_nodes(listing: Listing) -> None:
    """Whole measurements pass for nodes, but one of their columns is new in almost every row."""
    if listing.weight is None or len(listing.tail) < LEAST_ROWS:
        return
    degrees = np.bincount(np.concatenate([listing.tail, listing.head]))
    for own, other in (listing.tail, listing.head), (listing.head, listing.tail):
        if np.mean(degrees[own] == 1) >= 0.95 and not np.isin(own, other).any():
            raise InputError(
                "almost every row has a node of its own, as in a table of measurements. Choose "
                "with --format points or --format edges."
            )


def _check_for_totals(listing: Listing) -> None:
    last, node = len(listing.tail) - 1, listing.tail[-1]
    name = listing.names[node]
    is_total = last and re.fullmatch(TOTALS, name)
    if is_total and node not in listing.tail[:last] and node not in listing.head[:last]:
        raise InputError(
            f"{listing.places(last)}: {quoted(name)} looks like a totals row. "
            "Remove it, or move it up if it is an edge."
        )


def _check_for_counts(listing: Listing) -> None:
    """Course and contest files start with the numbers of nodes and edges."""
    nodes, edges = (listing.names[end[0]] for end in (listing.tail, listing.head))
    counts_edges = listing.weight is None and edges == str(len(listing.tail) - 1)
    if counts_edges and nodes == str(len(np.union1d(listing.tail[1:], listing.head[1:]))):
        raise InputError(
            f"{listing.places(0)}: '{nodes} {edges}' may count the nodes and edges, or be an "
            "edge. Choose with --header or --no-header."
        )


def _check_for_commented_edges(
    text: bytes, delimiter: str, layout: Layout, listing: Listing
) -> None:
    """A row that starts with a node such as #hashtag would be skipped as a comment."""
    end = text.find(b"\n", max(text.rfind(b"#"), text.rfind(b"%"), 0))
    names: set[str] = set()
    for comment in re.compile(rb"(?m)^[ \t]*+[#%][^\s,;].*").finditer(text, 0, end):
        names = names or set(listing.names)
        line = comment[0].decode()
        words = [word.strip(' "') for word in line.split(delimiter.strip(" ") or None)]
        if words[0] in names or _is_edge_of_tag(words, layout, names):
            raise doubtful_comment(text, comment.start(), words[0], "node")


def _is_edge_of_tag(words: list[str], layout: Layout, names: set[str]) -> bool:
    """An edge that was commented out starts with a node that is known without the mark."""
    tail, head, weight, *_ = layout.columns
    if len(words) != layout.width or min(tail, head) > 0 or words[0].lstrip("#%") in names:
        return False
    return words[max(tail, head)] in names and (weight is None or is_number(words[weight]))
