"""The cuts of a Gomory-Hu tree, with their edges and how much each cuts off."""

from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Mask
from graphcut_cli.core.cut_tree import CutTree
from graphcut_cli.core.forest import Forest
from graphcut_cli.core.graph import Graph
from graphcut_cli.feedback import InputError

MAX_ROWS = 20_000_000  # edges in all cuts together


class WeakPoints(NamedTuple):
    """Cuts, lightest first and then largest first, and all their edges end to end."""

    weight: Floats
    size: Array  # of the smaller side, within its component
    edge_count: Array
    inner: Array  # each edge's end on the smaller side
    outer: Array
    edge_weight: Floats
    first_side: Mask | None  # the smaller side of the first cut, if there is one


def weak_points(graph: Graph, tree: CutTree, min_side: int = 1) -> WeakPoints:
    """List the finite cuts that part at least `min_side` nodes from the rest of their component."""
    forest, graph = tree.forest, graph.with_edges(graph.weight > 0)
    size = np.minimum(forest.size, forest.size[forest.root] - forest.size)
    is_listed = (size >= min(min_side, graph.node_count)) & (tree.weight < np.inf)
    cuts = np.flatnonzero(is_listed)
    cuts = cuts[np.lexsort((-size[cuts], tree.weight[cuts]))]
    place = np.zeros(graph.node_count, np.int64)
    place[cuts] = np.arange(len(cuts))

    top, edge = _crossings(graph, forest, is_listed)
    order = np.argsort(place[top] * graph.edge_count + edge)
    top, edge = top[order], edge[order]
    tail, head = graph.tail[edge], graph.head[edge]
    is_tail_inner = forest.holds(top, tail) == (size[top] == forest.size[top])
    return WeakPoints(
        weight=tree.weight[cuts],
        size=size[cuts],
        edge_count=np.bincount(place[top], minlength=len(cuts)),
        inner=np.where(is_tail_inner, tail, head),
        outer=np.where(is_tail_inner, head, tail),
        edge_weight=graph.weight[edge],
        first_side=_smaller_side(forest, cuts[:1]) if len(cuts) else None,
    )


def _smaller_side(forest: Forest, top: Array) -> Mask:
    below = forest.holds(top, np.arange(len(forest.root)))
    is_smaller = 2 * forest.size[top] <= forest.size[forest.root[top]]
    return below if is_smaller.all() else ~below & (forest.root == forest.root[top])


def _crossings(graph: Graph, forest: Forest, is_listed: Mask) -> tuple[Array, Array]:
    """The top of a listed subtree and an edge that leaves it, for all such pairs.

    Each end of each edge climbs the tree until the other end is below it.
    """
    nearest = np.where(is_listed, np.arange(graph.node_count, dtype=np.int32), forest.parent)
    while (nearest[nearest] != nearest).any():
        nearest = nearest[nearest]
    edge = np.tile(np.arange(graph.edge_count, dtype=np.int32), 2)
    top = nearest[np.concatenate([graph.tail, graph.head])]
    goal = np.concatenate([graph.head, graph.tail])
    tops, edges, rows = [top[:0]], [edge[:0]], 0
    while (leaves := ~forest.holds(top, goal)).any():
        top, goal, edge = top[leaves], goal[leaves], edge[leaves]
        tops.append(top)
        edges.append(edge)
        rows += len(edge)
        if rows > MAX_ROWS:
            raise InputError(
                f"there are too many weak points to list: they have over {MAX_ROWS:,} edges in "
                "all. Raise --min-side, or use --tree."
            )
        top = nearest[forest.parent[top]]
    return np.concatenate(tops), np.concatenate(edges)
