"""Formats with a node and its neighbours on each row: adjacency lists and SIF."""

import re
from dataclasses import replace

import numpy as np

from graphcut_cli.files.graphs.delimiters import find_delimiter
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import (
    MAX_ROW_BYTES,
    Names,
    Rows,
    blocks,
    first_lines,
    first_rows,
    is_too_wide,
    joined,
    long_row_start,
)

_COLON_ROW = re.compile(rb"[^:,;\t]+:(\s[^:]*|[^:\s]*)")


def read_adjacency(text: bytes, options: GraphOptions) -> Listing:
    """`a b c`, `a,b,c`, `a: b c` and `a: b, c` all join a to b and c."""
    if _has_colons(text):
        delimiter = next((mark for mark in ",;" if re.search(rb":.*" + mark.encode(), text)), " ")
        text = re.sub(rb"(?m)^([^:\n]*):", rb"\1" + delimiter.encode(), text)
    else:
        delimiter = find_delimiter(text)
    return replace(_read_rows(text, delimiter, 1)[0], mirrored=True)


def read_sif(text: bytes, options: GraphOptions) -> Listing:
    """`a relation b c`. If the file has tabs, only they separate."""
    return _read_rows(text, "\t" if b"\t" in text else " ", 2)[0]


def announces_itself(text: bytes) -> bool:
    """By its colons, or by the command and the time that networkx writes above it."""
    return bool(re.match(rb"#.*\n# GMT .*\n#", text)) or _has_colons(text)


def _has_colons(text: bytes) -> bool:
    lines = first_lines(text)
    return (
        bool(lines)
        and all(_COLON_ROW.fullmatch(line) for line in lines)
        and any(re.search(rb":(\s|$)", line) for line in lines)
    )


def as_plain_adjacency(text: bytes) -> Listing | None:
    """Read an adjacency list if each node heads one row and each mention is returned."""
    if long_row_start(text) is not None and text.count(b"\n") < MAX_ROW_BYTES // 1000:
        return None  # too few rows for the neighbours in so long a row
    delimiter = find_delimiter(text)
    if not _could_be_adjacency(first_rows(text, delimiter)):
        return None
    listing, row_count, head_count = _read_rows(text, delimiter, 1)
    tail, head = listing.tail.astype(np.int64), listing.head.astype(np.int64)
    if row_count == head_count == len(listing.names) and np.array_equal(
        np.sort(tail << 32 | head), np.sort(head << 32 | tail)
    ):
        return replace(listing, mirrored=True)
    return None


def _could_be_adjacency(sample: Rows) -> bool:
    if is_too_wide(sample):
        return False
    table = [sample.words(row) for row in range(len(sample))]
    listed = {words[0]: words[1:] for words in table}
    if len(listed) < len(table) or any("" in words or words[0] in words[1:] for words in table):
        return False
    return all(node in listed.get(other, [node]) for node in listed for other in listed[node])


def _read_rows(text: bytes, delimiter: str, first_neighbor: int) -> tuple[Listing, int, int]:
    """Return the listing, the number of rows, and the number of nodes that head one."""
    names, owners, tails, heads, lines = Names(), [], [], [], []
    for rows in blocks(text, delimiter):
        complete = (rows.widths == 1) | (rows.widths > first_neighbor)
        rows.require(complete, rows.column(0), "{} has a relation but no second node.")
        fields, row = rows.beyond(first_neighbor)
        owners.append(names.number(rows, rows.column(0)))
        tails.append(owners[-1][row])
        heads.append(names.number(rows, fields))
        lines.append(rows.line[row])
    owner, tail, head, line = (joined(parts, np.int32) for parts in (owners, tails, heads, lines))
    listing = Listing(names.finish(owner, tail, head), tail, head, line=line)
    return listing, len(owner), int(np.count_nonzero(np.bincount(owner)))
