"""The sources and sinks of a cut, from their names to a flow network."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from graphcut_cli.checks import require_switch
from graphcut_cli.feedback import InputError, UsageError, note
from graphcut_cli.files.graphs.listing import Listing, NamedGraph, assemble
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import clean_name, quoted


@dataclass(frozen=True, kw_only=True)
class Terminals:
    """Those that are not given here may be in the file."""

    source: tuple[Any, ...] = ()
    sink: tuple[Any, ...] = ()
    directed: bool | None = None

    def __post_init__(self) -> None:
        require_switch("--directed", self.directed)

    def __bool__(self) -> bool:
        return bool(self.source or self.sink or self.directed)

    def assemble(self, listing: Listing, options: GraphOptions) -> NamedGraph:
        """With no terminals at all, the graph is undirected, for a global cut."""
        wanted = self.source or listing.sources, self.sink or listing.sinks
        if not all(wanted):
            if any(wanted):
                raise UsageError("a cut between nodes needs both --source and --sink.")
            if self.directed:
                raise UsageError(
                    "--directed needs --source and --sink; a global cut has no direction."
                )
            return assemble(listing, options)
        named = assemble(listing, options, self._is_directed(listing))
        sources, sinks = (tuple(_find_nodes(named.names, names, listing.names)) for names in wanted)
        if both := set(sources) & set(sinks):
            raise InputError(f"{quoted(named.names[min(both)])} is both a source and a sink.")
        return replace(named, graph=replace(named.graph, sources=sources, sinks=sinks))

    def _is_directed(self, listing: Listing) -> bool:
        if self.directed is not None:
            return bool(self.directed) and listing.directed is not False
        if listing.directed and not listing.sources:
            note("the graph is declared directed, and is cut so; --undirected ignores direction.")
        return bool(listing.directed)


def _find_nodes(names: Sequence[Any], wanted: Sequence[Any], all_names: Sequence[Any]) -> list[int]:
    """A name matches as it is, or else as text or as a number: the shell has only text."""
    number = {} if isinstance(names, range) else {name: node for node, name in enumerate(names)}
    found = []
    for name in wanted:
        text = clean_name(str(name))
        spellings = [name, text]
        if re.fullmatch(r"0|[1-9][0-9]{0,18}", text):
            spellings.append(int(text))
            if isinstance(names, range) and int(text) in names:
                number[text] = names.index(int(text))
        node = next((number[each] for each in spellings if each in number), None)
        if node is None:
            raise InputError(_unknown_node(text, all_names))
        found.append(node)
    return found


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
