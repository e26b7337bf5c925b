"""DIMACS: `p max|cut|edge NODES EDGES`, terminals `n ID s|t`, and edges `a|e U V [WEIGHT]`."""

import re

import numpy as np

from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.listing import Listing, check_declared_size
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import blocks, joined, skip_rows
from graphcut_cli.files.graphs.signatures import DIMACS


def read_dimacs(text: bytes, options: GraphOptions) -> Listing:
    problem = re.match(DIMACS, text)
    if not problem or problem[1] not in (b"max", b"cut", b"edge", b"edges", b"col", b"sp"):
        raise InputError("a DIMACS file starts with 'p max', 'p cut' or 'p edge' and two counts.")
    nodes, edges = int(problem[2]), int(problem[3])
    check_declared_size(nodes, edges, len(text))
    is_flow, needs_weights = problem[1] == b"max", problem[1] in (b"max", b"cut", b"sp")

    terminals: dict[str, list[int]] = {"s": [], "t": []}
    tails, heads, weights, lines = [], [], [], []
    for rows in skip_rows(blocks(text, comments=b"c#%"), 1):
        kind, widths = rows.letters(rows.column(0)), rows.widths
        is_edge = (kind == ord("a")) | (kind == ord("e"))
        is_node = (kind == ord("n")) & (widths == 3)
        valid = is_node | (is_edge & (widths >= 3 + needs_weights) & (widths <= 4))
        rows.require(valid, rows.column(0), "expected 'a U V WEIGHT', 'e U V' or 'n ID s|t'.")
        for first in rows.column(0)[is_node] if is_flow else []:
            role = rows.word(first + 2)
            rows.require(np.array([role in terminals]), np.array([first + 2]), "{} is not s or t.")
            terminals[role].append(int(rows.node_numbers(np.array([first + 1]), nodes)[0]) + 1)
        first, weighted = rows.column(0)[is_edge], widths[is_edge] == 4
        tails.append(rows.node_numbers(first + 1, nodes))
        heads.append(rows.node_numbers(first + 2, nodes))
        lines.append(rows.line[is_edge])
        needs_weights |= bool(weighted.any())
        if needs_weights:
            rows.require(weighted, first, "the weight is missing.")
            weights.append(rows.weights(first + 3))
    tail, head, line = (joined(parts, np.int32) for parts in (tails, heads, lines))
    weight = joined(weights, float) if needs_weights else None
    if weight is not None and len(weight) < len(tail):
        raise InputError(f"line {line[0]}: the weight is missing.")
    # Colouring files count an edge once or twice when they list it in both directions.
    if len(tail) != edges and (needs_weights or edges not in (2 * len(tail), len(tail) / 2)):
        raise InputError(f"the 'p' line declares {edges:,} edges, but the file has {len(tail):,}.")
    return Listing(
        range(1, nodes + 1),
        tail,
        head,
        weight,
        line,
        directed=problem[1] in (b"max", b"sp") or None,
        parallel_arcs_add=True,
        sources=tuple(terminals["s"]),
        sinks=tuple(terminals["t"]),
    )
