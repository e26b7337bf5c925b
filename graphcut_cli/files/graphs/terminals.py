"""The sources and sinks of a cut, from their names to a flow network."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, count
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from graphcut_cli.checks import require_switch
from graphcut_cli.feedback import InputError, UsageError, note
from graphcut_cli.files.graphs.direction import is_cut_directed, note_unused_direction
from graphcut_cli.files.graphs.limits import WeightUse
from graphcut_cli.files.graphs.listing import Listing, NamedGraph, assemble
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import clean_name, quoted

if TYPE_CHECKING:
    from graphcut_cli.files.graphs.pairs import NodePairs


@dataclass(frozen=True, kw_only=True)
class Terminals:
    """Those that are not given here may be in the file."""

    source: tuple[Any, ...] = ()
    sink: tuple[Any, ...] = ()
    directed: bool | None = None
    pairs: "NodePairs | None" = None

    def __post_init__(self) -> None:
        require_switch("--directed", self.directed)

    def __bool__(self) -> bool:
        return bool(self.source or self.sink or self.directed or self.pairs)

    def assemble(self, listing: Listing, options: GraphOptions, use: WeightUse) -> NamedGraph:
        """With no terminals at all, the graph is undirected, for a global cut."""
        wanted = self.source or listing.sources, self.sink or listing.sinks
        if not all(wanted):
            if any(wanted):
                raise UsageError("a cut between nodes needs both --source and --sink.")
            if self.directed:
                raise UsageError(
                    "--directed needs --source and --sink; a global cut has no direction."
                )
            if self.directed is None:
                note_unused_direction(listing)
            named = assemble(listing, options, use=use)
            return replace(
                named, pairs=self.pairs.find(named.names, listing) if self.pairs else None
            )
        named = assemble(listing, options, is_cut_directed(listing, self.directed), use)
        sources, sinks = (tuple(find_nodes(named.names, names, listing)) for names in wanted)
        if both := set(sources) & set(sinks):
            raise InputError(f"{quoted(named.names[min(both)])} is both a source and a sink.")
        return replace(named, graph=replace(named.graph, sources=sources, sinks=sinks))


def find_nodes(names: Sequence[Any], wanted: Sequence[Any], listing: Listing) -> list[int]:
    """A name matches as it is, or else as text or as a number: the shell has only text."""
    spelled = list(map(_spellings, wanted))
    number = _numbers_of({each for spellings in spelled for each in spellings}, names)
    found = []
    for spellings in spelled:
        text = spellings[1]
        node = next((number[each] for each in spellings if each in number), None)
        if node is None and (known := _known_otherwise(text, listing)) is not None:
            note(f"{quoted(text)} is the node {quoted(known)}.")
            node, text = _numbers_of({known}, names).get(known), str(known)
        if node is None:
            raise InputError(_unknown_node(text, listing.names))
        found.append(node)
    return found


def _spellings(name: Any) -> list[Any]:
    text = clean_name(str(name))
    is_digits = re.fullmatch(r"0|-?[1-9][0-9]{0,18}", text)
    return [name, text, int(text)] if is_digits else [name, text]


def _numbers_of(wanted: set[Any], names: Sequence[Any]) -> dict[Any, int]:
    """The node of each wanted name that has one. A dictionary of all names would take longer."""
    if isinstance(names, range):  # which is quick to search only for Python's own integers
        whole = [int(name) for name in wanted if _is_whole(name)]
        return {name: names.index(name) for name in whole if name in names}
    return {names[node]: node for node in compress(count(), map(wanted.__contains__, names))}


def _is_whole(name: Any) -> bool:
    return isinstance(name, Integral) or (isinstance(name, Real) and float(name).is_integer())


def _known_otherwise(alias: str, listing: Listing) -> Any:
    """Find a node by its unused id or label, unless those could be mixed up with the names."""
    for aliases in listing.aliases:
        if aliases.count(alias) == 1:
            names = list(map(str, listing.names))
            differing = {other for other, name in zip(aliases, names, strict=True) if other != name}
            if differing.isdisjoint(names):
                return listing.names[aliases.index(alias)]
    return None


def _unknown_node(name: str, names: Sequence[Any]) -> str:
    from difflib import get_close_matches
    from heapq import nsmallest

    texts = list(map(str, names))
    if name in texts:
        return f"{quoted(name)} is not in the largest component. Drop --largest-component."
    # difflib is slow, so it sees only the names made of nearly the same letters.
    letters = set(name.casefold())
    likely = nsmallest(
        2000, texts, lambda text: len(letters ^ set(text.casefold())) + abs(len(text) - len(name))
    )
    folded = {text.casefold(): text for text in likely}
    nearest = folded[get_close_matches(name.casefold(), folded, 1, 0)[0]]
    return f"there is no node {quoted(name)}. The nearest name is {quoted(nearest)}."
