"""A graph as GraphML, with each node's part, for Gephi, Cytoscape, networkx and igraph."""

import re
from collections.abc import Iterator
from typing import BinaryIO
from xml.sax.saxutils import escape

import numpy as np

from graphcut_cli.core.arrays import Array, Ints
from graphcut_cli.feedback import InputError, printable
from graphcut_cli.files.graphs.listing import NamedGraph
from graphcut_cli.files.graphs.rows import quoted

_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="part" for="node" attr.name="part" attr.type="int"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="{}">
"""
_ENTITIES = {'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CHUNK = 1 << 16


def write_graphml(file: BinaryIO, named: NamedGraph, labels: Ints) -> None:
    """The names are the ids, and self-weights are loops."""
    graph, ids = named.graph, _ids(named)
    file.write(_OPENING.format("directed" if graph.directed else "undirected").encode())
    for node, part in zip(ids, labels.tolist(), strict=True):
        file.write(f'<node id="{node}"><data key="part">{part}</data></node>\n'.encode())
    loops = np.flatnonzero(graph.self_weight)
    for edges in (graph.tail, graph.head, graph.weight), (loops, loops, graph.self_weight[loops]):
        file.writelines(_edges(ids, *edges))
    file.write(b"</graph>\n</graphml>\n")


def _ids(named: NamedGraph) -> list[str]:
    names = list(map(str, named.names))
    if odd := next(filter(_NOT_XML.search, names), None):
        raise InputError(f"XML cannot hold the name {printable(quoted(odd))}. Write a .tsv.")
    if len(set(names)) < len(names):
        raise InputError("some nodes' names are the same as text, so they cannot be GraphML ids.")
    return [escape(name, _ENTITIES) for name in names]


def _edges(ids: list[str], *columns: Array) -> Iterator[bytes]:
    for begin in range(0, len(columns[0]), _CHUNK):
        rows = zip(*(column[begin : begin + _CHUNK].tolist() for column in columns), strict=True)
        yield "".join(
            f'<edge source="{ids[tail]}" target="{ids[head]}">'
            f'<data key="weight">{"Infinity" if weight == np.inf else weight}</data></edge>\n'
            for tail, head, weight in rows
        ).encode()
