"""Pajek: `*Vertices N` with optional labels, then `*Edges`, `*Arcs` their list forms, or `*Matrix`.

networkx's reader passes over weights that it cannot read, and merges nodes that share a label.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.direction import as_matrix, with_arcs
from graphcut_cli.files.graphs.listing import Listing, check_declared_size
from graphcut_cli.files.graphs.naming import with_labels
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import BLOCK_FIELDS, Rows, blocks, joined, quoted
from graphcut_cli.files.graphs.signatures import PAJEK

_LINKS = ("edges", "arcs", "edgeslist", "arcslist", "matrix")
_NODE_DATA = ("partition", "vector", "permutation", "cluster", "hierarchy")  # in a project file
_STYLES = re.compile(r"[cpwsal]|ap|l[prca]|lphi|fos|font|[hak][12]")  # may follow an edge's ends
Links = tuple[Array, Array, Floats, Array]  # tails, heads, weights and lines


def read_pajek(text: bytes, options: GraphOptions) -> Listing:
    header = re.match(PAJEK, text)
    if not header:
        raise InputError("a Pajek file starts with '*Vertices' and their number.")
    count = int(header[1])
    check_declared_size(count, 0, len(text))
    numbered = list(map(str, range(1, count + 1)))
    labels, kinds = numbered.copy(), []
    parts: list[Links] = []
    for kind, rows in _sections(text):
        if kind == "vertices":
            node, first = rows.node_numbers(rows.column(0), count), rows.column(0)
            for named in np.flatnonzero(rows.widths > 1):
                labels[node[named]] = _unescaped(rows.word(first[named] + 1))
            continue
        kinds.append(kind)
        if kind == "matrix":
            parts.append(_matrix(rows, count, int(header[2] or 0)))
        else:
            parts.append(_links(rows, count, kind.endswith("list"), options))
    tail, head, line = (joined([part[at] for part in parts], np.int32) for at in (0, 1, 3))
    listing = Listing(numbered, tail, head, joined([part[2] for part in parts], float), line)
    if kinds == ["matrix"] and not header[2]:
        listing = as_matrix(listing)
        if listing.is_triangle:  # Pajek's entries are always arcs
            listing = replace(listing, is_triangle=False, directed=True)
    else:
        is_arc = [kind.startswith("arcs") or (kind == "matrix" and not header[2]) for kind in kinds]
        listing = with_arcs(
            listing, np.repeat(is_arc, [len(part[0]) for part in parts]) if parts else []
        )
    return with_labels(listing, labels)


def _sections(text: bytes) -> Iterator[tuple[str, Rows]]:
    """The rows of the one network. A matrix comes whole."""
    above, *sections = re.split(rb"(?m)^[ \t]*\*(\w*).*", text)
    line, has_nodes, is_node_data = above.count(b"\n") + 1, False, False
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        kind = title.decode().lower()
        if kind not in ("network", "vertices", *_LINKS, *_NODE_DATA):
            raise InputError(f"line {line}: cannot read the Pajek section {quoted(kind)}.")
        is_node_data = kind in _NODE_DATA or (is_node_data and kind == "vertices")
        if kind == "vertices" and not is_node_data:
            if has_nodes:
                raise InputError(
                    f"line {line}: a second network starts here. Save the one to cut on its own."
                )
            has_nodes = True
        if kind != "network" and not is_node_data:
            size = len(body) if kind == "matrix" else BLOCK_FIELDS
            yield from ((kind, rows) for rows in blocks(body, comments=b"%", size=size, line=line))
        line += body.count(b"\n")


def _links(rows: Rows, count: int, is_list: bool, options: GraphOptions) -> Links:
    first = rows.column(0)
    if is_list:
        fields, row = rows.beyond(1)
    else:
        rows.require(rows.widths > 1, first, "an edge needs two nodes.")
        fields, row = first + 1, np.arange(len(rows))
    weight = np.ones(len(fields))
    if not (is_list or options.unweighted):
        third = first[rows.widths > 2] + 2
        values = rows.numbers(third)
        for at in np.flatnonzero(np.isnan(values)):
            values[at] = 1 if _STYLES.fullmatch(rows.word(third[at]).lower()) else np.nan
        weight[rows.widths > 2] = rows.weights(third, values)
    tail, head = rows.node_numbers(first, count)[row], rows.node_numbers(fields, count)
    return tail, head, weight, rows.line[row]


def _matrix(rows: Rows, count: int, first_mode: int) -> Links:
    """In a two-mode network, the rows are the first nodes and the columns are the rest."""
    height, width = first_mode or count, count - first_mode
    fields, row = rows.beyond(0)
    if len(fields) != height * width:
        raise InputError(f"line {rows.line[0]}: the matrix needs {height} by {width} numbers.")
    weight = rows.weights(fields)
    entries = np.flatnonzero(weight)
    return entries // width, entries % width + first_mode, weight[entries], rows.line[row[entries]]


def _unescaped(label: str) -> str:
    """igraph writes a quote in a label as `&#34;`."""
    return label.replace("&#34;", '"')
