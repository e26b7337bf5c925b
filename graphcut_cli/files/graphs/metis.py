"""METIS: a header `nodes edges [fmt [ncon]]`, then each node's neighbours on its own row."""

import re
from dataclasses import replace

import numpy as np

from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.listing import Listing, check_declared_size
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import blocks, joined, skip_rows
from graphcut_cli.kernels.edges import first_of_pair, is_sorted_mirror

_HEADER = re.compile(
    rb"(?:[ \t]*(?:%.*)?\n)*+[ \t]*(\d{1,30})[ \t]+(\d{1,30})"
    rb"(?:[ \t]+([01]{1,3})(?:[ \t]+(\d{1,3}))?)?[ \t]*\n"
)


def could_be_metis(text: bytes) -> bool:
    """Whether there is a header, and about as many rows as it declares nodes."""
    header = _HEADER.match(text)
    if not header or not 1 < int(header[1]) <= len(text) or not 0 < int(header[2]) <= len(text):
        return False
    rows = text.count(b"\n", header.end()) - text.count(b"\n%", header.end() - 1)
    return -1 <= rows - int(header[1]) <= 10


def read_metis(text: bytes, options: GraphOptions) -> Listing:
    header = _HEADER.match(text)
    if not header:
        raise InputError(
            "a METIS file starts with its numbers of nodes and edges. "
            "If this is an edge list, use --format edges."
        )
    nodes, edges = int(header[1]), int(header[2])
    check_declared_size(nodes, edges, len(text))
    has_size, has_node_weights, weighted = (flag == "1" for flag in f"{int(header[3] or 0):03}")
    leading = has_size + has_node_weights * int(header[4] or 1)
    # Empty rows are nodes, so a row's node follows from its line, less the comments above it.
    header_line = text.count(b"\n", 0, header.end())
    comments = _comment_lines(text, header.end(), header_line + 1)

    tails, heads, weights, lines = [], [], [], []
    for rows in skip_rows(blocks(text, comments=b"%"), 1):
        node = rows.line - header_line - 1 - np.searchsorted(comments, rows.line)
        complaint = f"there are more rows than the {nodes} nodes that the METIS header declares."
        rows.require(node < nodes, rows.column(0), complaint)
        complete = (rows.widths >= leading) & ((rows.widths - leading) % (1 + weighted) == 0)
        rows.require(
            complete, rows.column(0), "a weight that the METIS header promises is missing."
        )
        fields, row = rows.beyond(leading, step=1 + weighted)
        tails.append(node.astype(np.int32).take(row))
        heads.append(rows.node_numbers(fields, nodes))
        lines.append(rows.line.astype(np.int32).take(row))
        if weighted:
            weights.append(rows.weights(fields + 1))
    tail, head, line = (joined(parts, np.int32) for parts in (tails, heads, lines))
    weight = joined(weights, float) if weighted else None
    # The first test spares a whole file the count of its lines.
    if len(head) and head.max() > tail[-1] and head.max() > text.count(b"\n", header.end()):
        raise InputError(
            f"the file ends before the row of node {head.max() + 1:,}, which has edges, so it "
            "may be cut short. For an edge list, use --format edges."
        )
    listing = Listing(range(1, nodes + 1), tail, head, weight, line, False, mirrored=True)
    do_weights_agree = is_sorted_mirror(nodes, tail, head, weight) or _check_mentions(listing)
    _check_count(listing, edges)
    if not do_weights_agree:
        return listing
    once = np.flatnonzero(tail <= head)
    return replace(
        listing,
        tail=tail[once],
        head=head[once],
        weight=None if weight is None else weight[once],
        line=line[once],
    )


def _comment_lines(text: bytes, at: int, line: int) -> list[int]:
    lines = []
    while (found := text.find(b"%", at)) >= 0:
        line += text.count(b"\n", at, found)
        if not text[text.rfind(b"\n", 0, found) + 1 : found].strip():
            lines.append(line)
        at = text.find(b"\n", found)
    return lines


def _check_mentions(listing: Listing) -> bool:
    """Refuse an edge that is listed at one end only. Say whether each pair has just one weight."""
    tail, head, weight = listing.tail, listing.head, listing.weight
    first = first_of_pair(len(listing.names), tail, head, directed=False)
    unreturned = np.flatnonzero(np.bincount(first, np.sign(head - tail)))
    if len(unreturned):
        raise InputError(
            f"{listing.places(unreturned[0])}: the edge between {listing.ends(unreturned[0])} is "
            "listed at one end only, and METIS needs both. For an edge list, use --format edges."
        )
    return weight is None or np.array_equal(weight[first], weight)


def _check_count(listing: Listing, edges: int) -> None:
    tail, head = listing.tail, listing.head
    loops = np.count_nonzero(tail == head)
    if not len(tail) - loops <= 2 * edges <= len(tail) + loops:
        raise InputError(
            f"the METIS header declares {edges:,} edges, but the rows hold {len(tail) // 2:,}."
        )
