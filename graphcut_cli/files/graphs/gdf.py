"""GDF, of GUESS and Gephi: a table under `nodedef>`, and one under `edgedef>`."""

import re
from dataclasses import replace

import numpy as np

from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.edge_list import read_edge_list
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.naming import with_labels
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import blocks, clean_name, line_at, unquoted

_HEADERS = re.compile(rb"(?ims)\A\s*nodedef>([^\n]*)\n(.*?)^edgedef>([^\n]*)")
_SINGLE_QUOTED = re.compile(rb"""(?m)"[^"\n]*"|(?<![^,\n]) *'(.*?)' *(?=,|$)""")


def read_gdf(text: bytes, options: GraphOptions) -> Listing:
    text = _SINGLE_QUOTED.sub(_double_quoted, text)
    parts = _HEADERS.match(text)
    if not parts:
        raise InputError("a GDF file needs a 'nodedef>' line, and then an 'edgedef>' line.")
    above = b"\n" * text.count(b"\n", 0, parts.start(3))  # keeps the lines' numbers
    header = b",".join([b"node1", b"node2", *_titles(parts[3])[2:]])
    edges = read_edge_list(above + header + text[parts.end() :], replace(options, header=True))

    titles = [title.lower() for title in _titles(parts[1])]
    column = titles.index(b"label") if b"label" in titles else 0
    labels = {}
    for rows in blocks(parts[2], ",", line=line_at(text, parts.start(2))):
        for words in map(rows.words, range(len(rows))):
            labels[clean_name(unquoted(words[0]))] = unquoted("".join(words[column : column + 1]))
    number = {name: node for node, name in enumerate(dict.fromkeys([*labels, *edges.names]))}
    new = np.array([number[name] for name in edges.names], np.int32)
    listing = replace(edges, names=list(number), tail=new[edges.tail], head=new[edges.head])
    return with_labels(listing, [labels.get(name) or name for name in number])


def _titles(header: bytes) -> list[bytes]:
    """Each is followed by its SQL type."""
    return [b"".join(column.split()[:1]) for column in header.split(b",")]


def _double_quoted(field: re.Match[bytes]) -> bytes:
    return field[0] if field[1] is None else b'"%b"' % field[1].replace(b'"', b'""')
