"""Graphs that are already in memory: arrays, matrices, and networkx's and igraph's graphs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.core.graph import renumber_kept
from graphcut_cli.feedback import InputError, UsageError, blamed_on_file, note
from graphcut_cli.files.graphs.attributes import weight_attribute
from graphcut_cli.files.graphs.dense import check_square, from_dense, shows_a_matrix
from graphcut_cli.files.graphs.direction import as_matrix
from graphcut_cli.files.graphs.listing import MAX_SIZE, Listing, check_declared_size
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import numbers_in, quoted
from graphcut_cli.kernels.edges import bounds, narrowed


def from_object(source: Any, options: GraphOptions) -> Listing:
    for name in ("encoding", "header", "decimal_comma"):
        if getattr(options, name) is not None:
            raise UsageError(f"{name} is for files, and this graph is in memory.")
    is_graph, is_sparse = hasattr(source, "is_directed"), hasattr(source, "tocoo")
    layouts = [] if is_graph else ["matrix"] if is_sparse else ["matrix", "edges", "points"]
    if options.format not in (None, *layouts):
        raise UsageError("this format is for files, and this graph is in memory.")
    with blamed_on_file("a graph"):
        if is_graph:
            return (from_igraph if hasattr(source, "es") else from_networkx)(source, options)
        if hasattr(source, "columns") and options.format != "points":
            from graphcut_cli.files.graphs.frames import from_frame

            return from_frame(source, options)
        if options.weight is not None:
            raise UsageError("--weight names an attribute, and this graph's edges have none.")
        return from_matrix(source) if is_sparse else from_array(source, options)


def from_array(source: Any, options: GraphOptions) -> Listing:
    """Points or a matrix, if it is said to be so or shows it; otherwise rows of edges."""
    if options.format == "points":
        from graphcut_cli.files.graphs.points import from_points

        return from_points(source, options)
    if options.format == "matrix":
        return from_dense(np.asarray(source))
    if hasattr(source, "__array__"):
        source = np.asarray(source)
        is_square = source.ndim == 2 and 1 < len(source) == source.shape[1]
        is_candidate = options.format is None and is_square and source.dtype.kind in "biuf"
        if is_candidate and shows_a_matrix(listing := from_dense(source)):
            return listing
    return from_edges(source)


def from_matrix(matrix: Any) -> Listing:
    """Entry (i, j) of a sparse matrix is the weight from i to j."""
    check_square(matrix)
    check_declared_size(matrix.shape[0], matrix.nnz, matrix.shape[0] + matrix.nnz)
    entries = _checked_entries(matrix)
    tail, head = entries.row.astype(np.int32), entries.col.astype(np.int32)
    names = range(matrix.shape[0])
    return as_matrix(Listing(names, tail, head, entries.data.astype(float), parallel_arcs_add=True))


def _checked_entries(matrix: Any) -> Any:
    """A matrix's arrays can be edited, and neither SciPy nor our kernels check what they index."""
    matrix = matrix.copy()
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
        if (np.diff(matrix.indptr) < 0).any():  # SciPy skips this for a matrix that claims no entry
            raise InputError("the matrix's index pointers are out of order.")
    if matrix.format == "lil" and list(map(len, matrix.rows)) != list(map(len, matrix.data)):
        raise InputError("the matrix's rows and data differ in length.")
    entries = matrix.tocoo()
    for end in (entries.row, entries.col):
        if end.shape != entries.data.shape or not ((end >= 0) & (end < matrix.shape[0])).all():
            raise InputError(f"the matrix has an entry outside its shape {matrix.shape}.")
    return entries


def from_networkx(graph: Any, options: GraphOptions) -> Listing:
    edges = list(graph.edges(data=True))
    tails, heads, attributes = ([edge[part] for edge in edges] for part in range(3))
    key = weight_attribute(dict(chain.from_iterable(each.items() for each in attributes)), options)
    weights = None if key is None else [each.get(key) for each in attributes]
    return replace(from_columns(list(graph), tails, heads, weights), directed=graph.is_directed())


def from_igraph(graph: Any, options: GraphOptions) -> Listing:
    tail, head = np.array(graph.get_edgelist(), np.int32).reshape(-1, 2).T.copy()
    listing = Listing(range(graph.vcount()), tail, head, directed=graph.is_directed())
    if "name" in graph.vs.attributes():
        names = graph.vs["name"]
        if len(set(names) - {None}) == len(names):
            listing = replace(listing, names=names, aliases=(list(map(str, listing.names)),))
        else:
            note("the names do not tell all the nodes apart, so their numbers name them.")
    # igraph fills an attribute with None where an edge lacks it.
    examples = {
        key: example
        for key in graph.es.attributes()
        if (example := next((each for each in graph.es[key] if each is not None), None)) is not None
    }
    key = weight_attribute(examples, options)
    return listing if key is None else with_weights(listing, graph.es[key])


def from_edges(edges: Any) -> Listing:
    """Rows of (tail, head) or (tail, head, weight)."""
    if isinstance(edges, np.ndarray):
        if edges.ndim == 2 and edges.shape[1] in (2, 3) and edges.dtype.kind in "iuf":
            listing = _from_numbers(edges[:, :2])
            return with_weights(listing, edges[:, 2]) if edges.shape[1] == 3 else listing
        edges = edges.tolist()
    rows = list(edges)
    widths = {len(row) if isinstance(row, list | tuple) else 0 for row in rows}
    if widths not in ({2}, {3}):
        raise InputError(
            "edges must be rows of (tail, head), or all of (tail, head, weight). "
            "For a square table of weights, use --format matrix, and for points --format points."
        )
    tails, heads, *weights = zip(*rows, strict=True)
    listing = from_ends(tails, heads)
    return with_weights(listing, weights[0]) if weights else listing


def from_ends(tails: Sequence[Any] | Array, heads: Sequence[Any] | Array) -> Listing:
    if isinstance(tails, np.ndarray) and isinstance(heads, np.ndarray):
        if tails.dtype == heads.dtype and tails.dtype.kind in "iu":
            return _from_numbers(np.stack([tails, heads], axis=1))
        return from_ends(tails.tolist(), heads.tolist())
    nodes = list(dict.fromkeys(chain.from_iterable(zip(tails, heads, strict=True))))
    return from_columns(nodes, list(tails), list(heads), None)


def _from_numbers(ends: Any) -> Listing:
    if ends.dtype.kind == "f":
        if not (np.abs(ends) < 2**53).all() or (np.floor(ends) != ends).any():
            raise InputError(
                "the nodes in an edge array must be whole numbers below 2^53. "
                "For coordinates, use --format points."
            )
        ends = ends.astype(np.int64)
    elif ends.dtype == np.uint64 and ends.max(initial=0) < 2**63:
        ends = ends.view(np.int64)
    if len(ends) and np.can_cast(ends.dtype, np.int64):
        ends = np.require(ends, np.int64, "A")
        least, most = bounds(ends)
        if most - least < min(4 * ends.size, MAX_SIZE):
            tail, head, used = narrowed(ends, least, most - least + 1)
            if used.all():
                return Listing(range(least, most + 1), tail, head)
            number = renumber_kept(used)
            return Listing((least + np.flatnonzero(used)).tolist(), number[tail], number[head])
    names, numbers = np.unique(ends, return_inverse=True)
    tail, head = np.ascontiguousarray(numbers.reshape(-1, 2).T, np.int32)
    return Listing(names.tolist(), tail, head)


def from_columns(
    nodes: Sequence[Any], tails: Sequence[Any], heads: Sequence[Any], weights: Sequence[Any] | None
) -> Listing:
    number = {node: index for index, node in enumerate(nodes)}
    tail, head = (np.fromiter(map(number.__getitem__, end), np.int32) for end in (tails, heads))
    listing = Listing(nodes, tail, head)
    return listing if weights is None else with_weights(listing, weights)


def with_weights(listing: Listing, weights: Sequence[Any] | Array) -> Listing:
    values = _as_floats(weights)
    if (wrong := np.isnan(values)).any():
        weight = weights[row := int(wrong.argmax())]
        problem = "is missing" if weight is None else f"is {quoted(weight)}, not a number"
        raise InputError(f"{listing.weight_in(row)} {problem}. --unweighted ignores weights.")
    return replace(listing, weight=values)


def _as_floats(weights: Sequence[Any] | Array) -> Floats:
    """NaN stands for what is not a number. Text is read as in any file."""
    if isinstance(weights, np.ndarray) and weights.dtype.kind in "biuf":
        return weights.astype(float)
    if all(issubclass(kind, str) for kind in set(map(type, weights))):
        return numbers_in(list(weights))
    values = np.empty(len(weights))
    for row, weight in enumerate(weights):
        try:
            values[row] = float(weight)
        except (TypeError, ValueError, OverflowError):
            values[row] = np.nan
    return values
