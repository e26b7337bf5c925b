"""From points to the graph of their nearest neighbours.

Each point has its own scale (Zelnik-Manor and Perona, 2004), so that dense and sparse groups
hold together equally well.
"""

import math
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.core.graph import Graph


@dataclass(frozen=True)
class Settings:
    neighbors: int = 15
    scale_rank: int = 7  # a point's scale is its distance to this neighbour
    sharpness: float = 2.0
    least_weight: float = 1e-8  # so that a stray point stays with its nearest group
    unit_ratio: float = 10.0  # columns whose spreads differ by more are in different units
    tree_dimensions: int = 20  # with more, comparing all pairs is faster than a k-d tree
    block_pairs: int = 1 << 22


SETTINGS = Settings()


def in_common_units(points: Floats) -> tuple[Floats, bool]:
    """Give all columns one spread if theirs are far apart, and say whether they were."""
    varying = points[:, np.ptp(points, axis=0) > 0]
    if varying.shape[1] < 2:
        return points, False
    spread = varying.std(axis=0)
    if spread.max() <= SETTINGS.unit_ratio * spread.min():
        return points, False
    return varying / spread, True


def neighbor_graph(points: Floats, neighbors: int | None = None) -> Graph:
    """Join each row of finite coordinates to its nearest, with weight exp(-2d²/(s·t)).

    s and t are the two points' scales. Copies of a point do not use up its neighbours: each is
    joined to the first copy, and to that one's neighbours.
    """
    first, place = _distinct(points)
    count = min(neighbors or SETTINGS.neighbors, len(first) - 1)
    distance, nearest = _nearest(points[first], count)
    weight = _weights(distance, nearest)

    # Of two points that choose each other, the earlier lists the edge.
    own = np.arange(len(first))[:, None]
    is_listed = (own < nearest) | ~_is_mutual(nearest)
    copies = np.flatnonzero(first[place] != np.arange(len(points)))
    original = place[copies]
    tail = [first.repeat(is_listed.sum(axis=1)), copies.repeat(count), copies]
    head = [first[nearest[is_listed]], first[nearest[original]].ravel(), first[original]]
    weights = [weight[is_listed], weight[original].ravel(), np.ones(len(copies))]
    ends = (np.concatenate(end, dtype=np.int32) for end in (tail, head))
    return Graph(next(ends), next(ends), np.concatenate(weights), np.zeros(len(points)))


def _distinct(points: Floats) -> tuple[Array, Array]:
    """The first row of each distinct point, and each row's place among those.

    They are sorted, so that ties between neighbours do not depend on the order of the rows.
    """
    order = np.lexsort(points.T[::-1])
    ordered = points[order]
    is_new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
    place = np.empty(len(points), np.int64)
    place[order] = np.cumsum(is_new) - 1
    return order[is_new], place


def _nearest(points: Floats, count: int) -> tuple[Floats, Array]:
    """The distances to each point's nearest others, rising, and which those are."""
    from scipy.spatial import cKDTree

    if not count:
        return np.zeros((1, 0)), np.zeros((1, 0), int)
    distance, nearest = cKDTree(points).query(points, count + 1)
    return distance[:, 1:], nearest[:, 1:]


def _weights(distance: Floats, nearest: Array) -> Floats:
    total, count = distance.shape
    if not count:
        return distance
    # In a small table, the seventh neighbour would be in another group.
    rank = min(SETTINGS.scale_rank, count, max(math.isqrt(total) - 1, 1))
    scale = distance[:, rank - 1]
    exponent = SETTINGS.sharpness * (distance / scale[:, None]) * (distance / scale[nearest])
    return np.maximum(np.exp(-exponent), SETTINGS.least_weight)


def _is_mutual(nearest: Array) -> Array:
    own = np.arange(len(nearest))[:, None]
    is_mutual = np.zeros(nearest.shape, bool)
    for column in nearest.T:
        is_mutual |= column[nearest] == own
    return is_mutual
