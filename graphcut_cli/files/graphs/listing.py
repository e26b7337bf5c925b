"""From edges as a file lists them to a valid graph: weights, repeats, loops and direction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.feedback import InputError, counted, note
from graphcut_cli.files.graphs.limits import WeightUse, check_weights, made_finite
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import quoted
from graphcut_cli.files.numbers import format_number
from graphcut_cli.kernels.arcs import has_repeats
from graphcut_cli.kernels.edges import first_of_pair, may_repeat

MAX_SIZE = 500_000_000  # nodes, and edges: both arcs of each edge need a 32-bit index
SPARE_NODES = 1_000_000  # how many more nodes a header may declare than the file has bytes


@dataclass(frozen=True, eq=False)
class Points:
    """Where the nodes are, if the graph was made from that."""

    coordinates: Floats  # as given, with NaN for a missing one
    titles: Sequence[str]
    is_rescaled: bool


@dataclass(frozen=True, eq=False)
class Listing:
    """Edges as given, with loops and repeats."""

    names: Sequence[Any]
    tail: Ints
    head: Ints
    weight: Floats | None = None
    line: Array | None = None
    directed: bool | None = None  # None if the format does not say
    mirrored: bool = False  # the format lists an undirected edge from both ends
    parallel_arcs_add: bool = False
    sources: tuple[Any, ...] = ()
    sinks: tuple[Any, ...] = ()
    two_way: Mask | None = None  # the undirected edges of a directed graph
    is_triangle: bool = False  # of a matrix, which may mean arcs or undirected edges
    is_called_directed: bool = False  # by a comment, which decides nothing
    aliases: tuple[Sequence[str], ...] = ()  # the ids or labels that are not used as names
    points: Points | None = None

    def places(self, *rows: int) -> str:
        noun = "edge" if self.line is None else "line"
        numbers = [str(row + 1 if self.line is None else self.line[row]) for row in rows]
        return f"{noun}{'s' * (len(rows) > 1)} {' and '.join(numbers)}"

    def ends(self, row: int) -> str:
        return f"{quoted(self.names[self.tail[row]])} and {quoted(self.names[self.head[row]])}"

    def weight_in(self, row: int) -> str:
        return f"{self.places(row)}: the weight between {self.ends(row)}"


@dataclass(frozen=True, eq=False)
class NamedGraph:
    graph: Graph
    names: Sequence[Any]
    infinite: Mask | None = None  # the edges whose weight in `graph` stands in for infinity
    pairs: Array | None = None  # a row of two nodes for each cut that `--pairs` asks about
    points: Points | None = None

    def as_given(self) -> "NamedGraph":
        """With its infinite weights back, for outputs only."""
        if self.infinite is None:
            return self
        weight = np.where(self.infinite, np.inf, self.graph.weight)
        return replace(self, graph=replace(self.graph, weight=weight))


def check_declared_size(nodes: float, edges: float, file_size: int) -> None:
    """Refuse a header's claim before memory is taken for it."""
    if max(nodes, edges) > MAX_SIZE:
        raise InputError(
            f"the graph declares {nodes:,.0f} nodes and {edges:,.0f} edges; "
            f"the limit is {MAX_SIZE:,} of each."
        )
    if max(nodes, edges) > file_size + SPARE_NODES:
        raise InputError(
            f"the header declares {nodes:,.0f} nodes and {edges:,.0f} edges, "
            f"far more than a file of {file_size:,} bytes can hold. Is it cut short?"
        )


def assemble(
    listing: Listing,
    options: GraphOptions,
    directed: bool | None = None,
    use: WeightUse = "amounts",
) -> NamedGraph:
    """`directed` is None unless the graph is for a cut between sources and sinks."""
    is_flow, directed = directed is not None, bool(directed)
    if not listing.names:
        raise InputError("the graph has no nodes.")
    if directed:
        listing = _as_arcs(listing)
    check_declared_size(len(listing.names), len(listing.tail), MAX_SIZE)
    weight = listing.weight
    if weight is None or options.unweighted:
        weight = np.ones(len(listing.tail))
    check_weights(weight, use, listing.weight_in)
    graph = _without_loops(listing, weight, None, directed)
    loops = (
        np.zeros(0)
        if graph.edge_count == len(weight)
        else listing.tail[listing.tail == listing.head]
    )
    # A full matrix lists its edges twice, so looking for repeats would be wasted.
    is_listed_twice = listing.mirrored and listing.directed is None and not listing.is_triangle
    if (
        (is_listed_twice and not directed)
        # Lists of neighbours show repeats soonest, but a flow has no other use for them.
        or (
            may_repeat(graph.tail, graph.head, directed)
            if is_flow
            else has_repeats(*graph.adjacency[:2])
        )
        or len(set(loops.tolist())) < len(loops)
    ):
        rows, weight = _merge_repeats(listing, weight, options, directed)
        graph = _without_loops(listing, weight, rows, directed)
    named = NamedGraph(graph, listing.names, points=listing.points)
    if options.largest_component:
        named = _largest_component(named)
    graph, infinite = made_finite(named.graph, use)
    return replace(named, graph=graph, infinite=infinite)


def _as_arcs(listing: Listing) -> Listing:
    """Among arcs, an undirected edge is an arc each way."""
    if listing.two_way is None:
        return listing
    tail, head = listing.tail, listing.head
    back = np.flatnonzero(listing.two_way & (tail != head))
    rows = np.concatenate([np.arange(len(tail)), back])
    return replace(
        listing,
        tail=np.concatenate([tail, head[back]]),
        head=np.concatenate([head, tail[back]]),
        weight=None if listing.weight is None else listing.weight[rows],
        line=None if listing.line is None else listing.line[rows],
    )


def _without_loops(listing: Listing, weight: Floats, rows: Array | None, directed: bool) -> Graph:
    tail, head = listing.tail, listing.head
    if rows is not None and len(rows) < len(tail):
        tail, head = tail[rows], head[rows]
    is_loop = tail == head
    self_weight = np.zeros(len(listing.names))
    self_weight[tail[is_loop]] = weight[is_loop]
    graph = Graph(tail, head, weight, self_weight, directed)
    return graph.with_edges(~is_loop) if is_loop.any() else graph


def _merge_repeats(
    listing: Listing, weight: Floats, options: GraphOptions, directed: bool
) -> tuple[Array, Floats]:
    """Return the first row of each distinct pair, and the pair's weight."""
    count, tail, head = len(listing.names), listing.tail, listing.head
    rule = options.duplicates
    adding = "sum" if listing.parallel_arcs_add and not options.unweighted else None
    rows, weight = _combine(listing, None, first_of_pair(count, tail, head), weight, rule or adding)
    if directed:
        return rows, weight

    if len(rows) < len(tail):
        tail, head = tail[rows], head[rows]
    first = first_of_pair(count, tail, head, directed=False)
    if (rule is None or listing.mirrored) and np.array_equal(weight[first], weight):
        kept = np.flatnonzero(first == np.arange(len(first), dtype=np.int32))
        if (returned := len(first) - len(kept)) and not listing.mirrored:
            note(f"{counted(returned, 'edge')} listed in both directions counted once.")
        return rows[kept], weight[kept]
    kept, weight = _combine(listing, rows, first, weight, rule)
    return rows[kept], weight


def _combine(
    listing: Listing, rows: Array | None, first: Ints, weight: Floats, rule: str | None
) -> tuple[Array, Floats]:
    """Fold each entry into the `first` of its pair. `rows` are the entries' rows in the listing."""
    is_first = first == np.arange(len(first), dtype=np.int32)
    if is_first.all():
        return np.arange(len(first)), weight
    kept, repeats = np.flatnonzero(is_first), np.flatnonzero(~is_first)
    if rule is None:
        later = repeats[(weight[repeats] != weight[first[repeats]]).argmax()]
        pair = np.array([first[later], later])
        one, other = pair if rows is None else rows[pair]
        raise InputError(
            f"{listing.places(one, other)} both join {listing.ends(one)}, with weights "
            f"{' and '.join(map(format_number, weight[pair]))}. "
            "Choose with --duplicates sum, max or min."
        )
    combined = weight.copy()
    fold = {"sum": np.add, "max": np.maximum, "min": np.minimum}[rule]
    with np.errstate(over="ignore"):  # only weights that are ignored can be so large
        fold.at(combined, first[repeats], weight[repeats])
    return kept, combined[kept]


def _largest_component(named: NamedGraph) -> NamedGraph:
    count, component = named.graph.components()
    if count == 1:
        return named
    kept = component == np.bincount(component).argmax()
    names = [named.names[node] for node in np.flatnonzero(kept).tolist()]
    note(f"kept the largest of {count:,} components: {len(names):,} of {len(kept):,} nodes.")
    points = named.points and replace(named.points, coordinates=named.points.coordinates[kept])
    return NamedGraph(named.graph.within(kept), names, points=points)
