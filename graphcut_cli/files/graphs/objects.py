"""Graphs that are already in memory: edge arrays, SciPy matrices and networkx graphs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from graphcut_cli.feedback import InputError, UsageError, blamed_on_file
from graphcut_cli.files.graphs.listing import Listing, check_declared_size
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import quoted

WEIGHT_ATTRIBUTES = ("weight", "capacity", "value")


def from_object(source: Any, options: GraphOptions) -> Listing:
    for name in ("format", "encoding", "header", "decimal_comma"):
        if getattr(options, name) is not None:
            raise UsageError(f"{name} is for files, and this graph is in memory.")
    with blamed_on_file("a graph"):
        if hasattr(source, "is_directed"):
            return from_networkx(source, options)
        if options.weight is not None:
            raise UsageError("--weight names an attribute, and this graph's edges have none.")
        return from_matrix(source) if hasattr(source, "tocoo") else from_edges(source)


def from_matrix(matrix: Any) -> Listing:
    """Entry (i, j) is the weight from i to j. One triangle is enough for an undirected graph."""
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the matrix has shape {matrix.shape}, and a graph's must be square.")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"the matrix holds {matrix.dtype} values, and weights must be real.")
    check_declared_size(matrix.shape[0], matrix.nnz, matrix.shape[0] + matrix.nnz)
    entries = _checked_entries(matrix)
    tail, head = entries.row.astype(np.int32), entries.col.astype(np.int32)
    names = range(matrix.shape[0])
    return Listing(
        names, tail, head, entries.data.astype(float), mirrored=True, parallel_arcs_add=True
    )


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
    key = weight_attribute(set().union(*attributes), options)
    weights = None if key is None else [each.get(key) for each in attributes]
    return replace(from_columns(list(graph), tails, heads, weights), directed=graph.is_directed())


def weight_attribute(present: set[Any], options: GraphOptions) -> Any:
    """Choose among the edges' attributes. If any edge has the one chosen, all need it."""
    if options.weight is not None and options.weight not in present:
        raise InputError(f"--weight {options.weight} names no attribute of the edges.")
    by_name = {str(key).lower(): key for key in sorted(present, key=str)}
    usual = (by_name[name] for name in WEIGHT_ATTRIBUTES if name in by_name)
    return None if options.unweighted else options.weight or next(usual, None)


def from_edges(edges: Any) -> Listing:
    """Rows of (tail, head) or (tail, head, weight)."""
    if hasattr(edges, "__array__"):
        edges = np.asarray(edges)
        if edges.ndim == 2 and edges.shape[1] in (2, 3) and edges.dtype.kind in "iuf":
            return _from_numeric_edges(edges)
        edges = edges.tolist()
    rows = list(edges)
    widths = {len(row) if isinstance(row, list | tuple) else 0 for row in rows}
    if widths not in ({2}, {3}):
        raise InputError("edges must be rows of (tail, head), or all of (tail, head, weight).")
    nodes = list(dict.fromkeys(node for row in rows for node in row[:2]))
    tails, heads, *weights = zip(*rows, strict=True)
    return from_columns(nodes, tails, heads, weights[0] if weights else None)


def _from_numeric_edges(edges: Any) -> Listing:
    ends = edges[:, :2]
    if ends.dtype.kind == "f":
        if not (np.abs(ends) < 2**53).all() or (ends % 1).any():
            raise InputError("the nodes in an edge array must be whole numbers below 2^53.")
        ends = ends.astype(np.int64)
    if len(ends) and ends.min() >= 0 and ends.max() <= 4 * ends.size:
        used = np.zeros(int(ends.max()) + 1, bool)
        used[ends] = True
        names, numbers = np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[ends]
    else:
        names, numbers = np.unique(ends, return_inverse=True)
    tail, head = np.ascontiguousarray(numbers.reshape(-1, 2).T, np.int32)
    weight = edges[:, 2].astype(float) if edges.shape[1] == 3 else None
    return Listing(names.tolist(), tail, head, weight)


def from_columns(
    nodes: Sequence[Any], tails: Sequence[Any], heads: Sequence[Any], weights: Sequence[Any] | None
) -> Listing:
    number = {node: index for index, node in enumerate(nodes)}
    tail, head = (np.fromiter(map(number.__getitem__, end), np.int32) for end in (tails, heads))
    listing = Listing(nodes, tail, head)
    if weights is None:
        return listing
    values = np.empty(len(weights))
    for row, weight in enumerate(weights):
        try:
            values[row] = float(weight)
        except (TypeError, ValueError, OverflowError):
            problem = "is missing" if weight is None else f"is {quoted(weight)}, not a number"
            raise InputError(
                f"the weight between {listing.ends(row)} {problem}. --unweighted ignores weights."
            ) from None
    return replace(listing, weight=values)
