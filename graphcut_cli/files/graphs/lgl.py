"""LGL: `# node`, and below it a row for each neighbour, perhaps with a weight."""

import re

import numpy as np

from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import Names, blocks, is_number


def is_lgl(text: bytes) -> bool:
    """It differs from an edge list with comments in that those name nodes from other sections."""
    if not re.match(rb"# \S+\n", text):
        return False
    owner, owners, neighbors = b"", set(), set()
    for words in filter(None, map(bytes.split, text[: 1 << 16].split(b"\n")[:-1])):
        if words[0] == b"#" and len(words) == 2:
            owners.add(owner := words[1])
        elif len(words) > 2 or words[0] == owner:
            return False
        elif len(words) == 1 or is_number(words[1].decode()):
            neighbors.add(words[0])
        else:
            return False
    return len(owners) > 1 and not owners.isdisjoint(neighbors)


def read_lgl(text: bytes, options: GraphOptions) -> Listing:
    rows = next(blocks(text, comments=b"", size=len(text)), None)
    if rows is None or rows.word(0) != "#":
        raise InputError("an LGL file starts with '#' and a node's name.")
    first = rows.column(0)
    is_owner = rows.letters(first) == ord("#")
    is_complete = (rows.widths == 2) | ((rows.widths == 1) & ~is_owner)
    rows.require(is_complete, first, "expected '# NODE', or a neighbour and perhaps its weight.")
    names = Names()
    node = names.number(rows, first + is_owner)
    tail, head = node[is_owner][np.cumsum(is_owner) - 1][~is_owner], node[~is_owner]
    weight, weighted = None, rows.widths[~is_owner] == 2
    if weighted.any() and not options.unweighted:
        rows.require(weighted, first[~is_owner], "the weight is missing.")
        weight = rows.weights(first[~is_owner] + 1)
    return Listing(names.finish(tail, head), tail, head, weight, rows.line[~is_owner])
