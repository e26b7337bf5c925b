"""What to call the nodes of a file that has ids, labels or both."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphcut_cli.core.graph import renumber_kept
from graphcut_cli.feedback import counted, note
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.rows import clean_name


def with_labels(listing: Listing, *choices: Sequence[str]) -> Listing:
    """Use the first labels that tell all the nodes apart, and else the ids."""
    complete = [
        list(map(clean_name, choice))
        for choice in (*choices, listing.names)
        if len(choice) == len(listing.names)
    ]
    for names in complete:
        if len(set(names)) == len(names) and all(names):
            if names is complete[-1] and len(complete) > 1:
                note("the labels do not tell all the nodes apart, so their ids name them.")
            others = tuple(other for other in complete if other is not names)
            return replace(listing, names=names, aliases=others + listing.aliases)
    return listing


def without_groups(listing: Listing, groups: Sequence[int]) -> tuple[Listing, list[int]]:
    """Drop the boxes drawn around nodes, unless an edge ends at one. Also say which nodes stay."""
    kept = np.ones(len(listing.names), bool)
    kept[list(groups)] = False
    kept[listing.tail] = kept[listing.head] = True
    nodes, number = np.flatnonzero(kept).tolist(), renumber_kept(kept)
    if len(nodes) == len(kept):
        return listing, nodes
    note(f"left out {counted(len(kept) - len(nodes), 'group')}, and kept the nodes inside.")
    names = [listing.names[node] for node in nodes]
    return replace(
        listing, names=names, tail=number[listing.tail], head=number[listing.head]
    ), nodes
