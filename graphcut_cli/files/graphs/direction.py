"""What a file says about the direction of its edges, and whether a cut follows it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphcut_cli.core.arrays import Array, Ints
from graphcut_cli.feedback import InputError, note
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.rows import quoted
from graphcut_cli.kernels.edges import first_of_pair

IS_ARC = {"directed": True, "undirected": False, "mutual": False, "true": True, "false": False}


def with_arcs(listing: Listing, is_arc: Sequence[bool] | Array) -> Listing:
    """Declare each row an arc or an undirected edge."""
    two_way = ~np.asarray(is_arc, bool)
    is_mixed = two_way.any() and not two_way.all()
    return replace(listing, directed=not two_way.all(), two_way=two_way if is_mixed else None)


def with_direction_words(listing: Listing, words: Sequence[str], word_of_row: Ints) -> Listing:
    """Follow a column such as Gephi's Type. An empty cell goes with the rest, if they agree."""
    meanings = [IS_ARC.get(word.casefold()) for word in words]
    is_agreed = len(set(meanings) - {None}) == 1
    for number, (word, meaning) in enumerate(zip(words, meanings, strict=True)):
        if meaning is None and (word or not is_agreed):
            raise InputError(
                f"{listing.places(int((word_of_row == number).argmax()))}: {quoted(word)} is "
                "neither Directed nor Undirected. Correct it, or rename the column."
            )
    is_arc = [any(meanings) if meaning is None else meaning for meaning in meanings]
    return with_arcs(listing, np.array(is_arc)[word_of_row])


def as_matrix(listing: Listing, noise: float = 0) -> Listing:
    """The rows are a matrix's entries, which are arcs unless it is symmetric.

    Fractions that differ from their mirror image by the share `noise` count as equal to it.
    """
    listing = replace(listing, mirrored=True)
    tail, head, weight = listing.tail, listing.head, listing.weight
    assert weight is not None
    side = np.sign(head - tail)
    if (side.min(initial=0) < 0) != (side.max(initial=0) > 0):
        return replace(listing, is_triangle=True)
    first = first_of_pair(len(listing.names), tail, head, directed=False)
    bounded = weight.clip(-1e299, 1e299)  # infinities cancel too
    if noise and not np.array_equal(bounded, np.floor(bounded)):
        is_paired = not np.bincount(first, side).any()
        if is_paired and np.allclose(bounded[first], bounded, noise, 0):
            return replace(listing, weight=weight[first])
    bounded *= side
    return replace(listing, directed=bool(np.bincount(first, bounded).any()) or None)


def is_cut_directed(listing: Listing, asked: bool | None) -> bool:
    """Decide for a cut between sources and sinks."""
    if asked and listing.directed is False:
        note("the graph is declared undirected, so its edges go both ways in spite of --directed.")
    if asked is not None:
        return bool(asked) and listing.directed is not False
    if listing.is_triangle:
        raise InputError(
            "the matrix fills one triangle, so its entries may be arcs or undirected edges. "
            "Choose with --directed or --undirected."
        )
    if listing.directed and not listing.sources:
        note(f"{_declaration(listing)}, and is cut so; --undirected ignores direction.")
    if listing.is_called_directed and listing.directed is None:
        note("a comment calls the graph directed, but an edge list is cut so only with --directed.")
    return bool(listing.directed)


def note_unused_direction(listing: Listing) -> None:
    if listing.directed:
        note(f"{_declaration(listing)}, but direction counts only between a source and a sink.")


def _declaration(listing: Listing) -> str:
    if listing.mirrored:
        return "the matrix is not symmetric, so the graph is directed"
    return f"the graph is declared {'' if listing.two_way is None else 'partly '}directed"
