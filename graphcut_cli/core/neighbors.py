"""From points to the graph of their nearest neighbours.

Each point has its own scale (Zelnik-Manor and Perona, 2004), so that dense and sparse groups
hold together equally well.
"""

import math
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints
from graphcut_cli.core.graph import Graph
from graphcut_cli.kernels.nearest import Tree


@dataclass(frozen=True)
class Settings:
    neighbors: int = 15
    scale_rank: int = 7  # a point's scale is its distance to this neighbour
    sharpness: float = 2.0
    least_weight: float = 1e-8  # so that a stray point stays with its nearest group
    bridge_weight: float = 1e-16  # between components; lost in the rounding of any other cut
    unit_ratio: float = 5.0  # a column whose spread is this much less than another's counts little,
    silent_ratio: float = 50.0  # and with this much less, not at all
    outliers: float = 0.01  # the share at each end of a column that may lie far out
    few_values: int = 12  # a column with no more, such as a year or a flag, moves in steps
    longest_step: float = 0.5  # of such a column, in typical scales of the other columns
    probes: int = 64  # points whose scales tell the typical one
    tree_dimensions: int = 12  # with more, comparing all pairs is faster than a k-d tree
    block_pairs: int = 1 << 22


SETTINGS = Settings()


def are_units_apart(points: Floats) -> bool:
    """Whether half of the columns count little beside the widest, or a third not at all."""
    ratios = spread_ratios(points)
    ratios = ratios[ratios > 0]
    is_half_faint = 2 * np.count_nonzero(ratios > SETTINGS.unit_ratio) >= len(ratios)
    is_third_silent = 3 * np.count_nonzero(ratios > SETTINGS.silent_ratio) >= len(ratios)
    return len(ratios) > 1 and bool(is_half_faint or is_third_silent)


def spread_ratios(points: Floats) -> Floats:
    """How many times wider the widest column is than each. A constant one gets 0."""
    columns = points.T.copy()  # NumPy reduces a narrow table's columns slowly in place
    spreads = columns.std(axis=1) * (np.ptp(columns, axis=1) > 0)
    return spreads.max() / np.where(spreads > 0, spreads, np.inf)


def in_common_units(points: Floats) -> Floats:
    """Divide each column by its range, which outliers can stretch at most twofold.

    No neighbours would reach across the steps of a flag or a year, which would then decide
    alone. So those steps are shortened to less than the distance between neighbours.
    """
    low, high = np.quantile(points, [SETTINGS.outliers, 1 - SETTINGS.outliers], axis=0)
    extent = np.minimum(np.ptp(points, axis=0), np.where(high > low, 2 * (high - low), np.inf))
    scaled = (points - low) / np.where(extent > 0, extent, 1)
    if stepped := stepped_columns(points):
        allowed = SETTINGS.longest_step * _typical_scale(np.delete(scaled, stepped, axis=1))
        for column in stepped:
            step = np.diff(np.unique(scaled[:, column])).max()
            scaled[:, column] *= min(1, allowed / step)
    return scaled


def stepped_columns(points: Floats) -> list[int]:
    """The columns of few values, if there are at least as many finer ones, and two or more."""
    counts = np.array([len(np.unique(column)) for column in points.T])
    is_fine = counts > SETTINGS.few_values
    is_stepped = (counts > 1) & ~is_fine
    if is_fine.sum() < max(is_stepped.sum(), 2):
        return []
    return np.flatnonzero(is_stepped).tolist()


def _typical_scale(points: Floats) -> float:
    from scipy.spatial.distance import cdist

    points = points[_distinct(points)[0]]
    probes = points[:: len(points) // SETTINGS.probes + 1]
    rank = min(SETTINGS.scale_rank, len(points) - 1)
    scales = [np.partition(cdist([probe], points)[0], rank)[rank] for probe in probes]
    return float(np.median(scales))


def neighbor_graph(points: Floats, neighbors: int | None = None) -> Graph:
    """The connected graph of these rows of finite coordinates.

    Groups that share no neighbours are bridged, so that a cut into few parts keeps near ones
    together. The bridges are the graph of the groups' central points, at almost no weight.
    """
    graph = _nearest_graph(points, neighbors)
    count, component = graph.components()
    if count == 1:
        return graph
    centers = _central_rows(points, component)
    bridges = neighbor_graph(points[centers])
    return Graph(
        np.concatenate([graph.tail, centers[bridges.tail]], dtype=np.int32),
        np.concatenate([graph.head, centers[bridges.head]], dtype=np.int32),
        np.concatenate([graph.weight, SETTINGS.bridge_weight * bridges.weight]),
        graph.self_weight,
    )


def _central_rows(points: Floats, component: Ints) -> Array:
    sizes = np.bincount(component)
    means = np.stack([np.bincount(component, column) / sizes for column in points.T], axis=1)
    order = np.lexsort([((points - means[component]) ** 2).sum(axis=1), component])
    return order[np.cumsum(sizes) - sizes]


def _nearest_graph(points: Floats, neighbors: int | None) -> Graph:
    """Join each point to its nearest, with weight exp(-2d²/(s·t)).

    s and t are the two points' scales. Copies of a point do not use up its neighbours: each is
    joined to the first copy, and to that one's neighbours.
    """
    # Scaling by a power of two is exact, and keeps the squares of any unit within a float.
    extents = np.ptp(points.T.copy(), axis=1)
    points = np.ldexp(np.where(extents > 0, points, 0), -np.frexp(extents.max())[1])
    first, place = _distinct(points)
    count = min(neighbors or SETTINGS.neighbors, len(first) - 1)
    distance, nearest = _nearest(points[first], count)
    weight = _weights(distance, nearest)

    # Of two points that choose each other, the earlier lists the edge.
    own = np.arange(len(first))[:, None]
    is_listed = (own < nearest) | ~_is_mutual(distance, nearest)
    copies = np.flatnonzero(first[place] != np.arange(len(points)))
    original = place[copies]
    tails = [first.repeat(is_listed.sum(axis=1)), copies.repeat(count), copies]
    heads = [first[nearest[is_listed]], first[nearest[original]].ravel(), first[original]]
    weights = [weight[is_listed], weight[original].ravel(), np.ones(len(copies))]
    tail, head = (np.concatenate(ends, dtype=np.int32) for ends in (tails, heads))
    return Graph(tail, head, np.concatenate(weights), np.zeros(len(points)))


def _distinct(points: Floats) -> tuple[Array, Array]:
    """The first row of each distinct point, and each row's place among those.

    They are sorted, so that ties between neighbours do not depend on the order of the rows.
    """
    order = np.argsort(points[:, 0])
    if not np.diff(points[order, 0]).all():
        order = np.lexsort(points.T[::-1])
    ordered = points[order]
    is_new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
    place = np.empty(len(points), np.int64)
    place[order] = np.cumsum(is_new) - 1
    return order[is_new], place


def _nearest(points: Floats, count: int) -> tuple[Floats, Array]:
    """The distances to each point's nearest others, rising, and which those are."""
    if not count:
        return np.zeros((1, 0)), np.zeros((1, 0), int)
    if points.shape[1] > SETTINGS.tree_dimensions:
        return _nearest_of_all(points, count)
    return Tree(points).nearest(count)


def _nearest_of_all(points: Floats, count: int) -> tuple[Floats, Array]:
    """Matrix products choose the neighbours. Their distances are then taken exactly."""
    points = points - np.median(points, axis=0)
    halves = (points**2).sum(axis=1) / 2
    distance, nearest = np.empty((len(points), count)), np.empty((len(points), count), int)
    step = SETTINGS.block_pairs // max(len(points), count * points.shape[1]) + 1
    for begin in range(0, len(points), step):
        block = points[rows := slice(begin, begin + step)]
        remoteness = halves - block @ points.T
        np.fill_diagonal(remoteness[:, rows], np.inf)
        chosen = np.argpartition(remoteness, count - 1, axis=1)[:, :count]
        lengths = np.linalg.norm(points[chosen] - block[:, None], axis=2)
        order = np.lexsort([chosen, lengths])
        distance[rows] = np.take_along_axis(lengths, order, axis=1)
        nearest[rows] = np.take_along_axis(chosen, order, axis=1)
    return distance, nearest


def _weights(distance: Floats, nearest: Array) -> Floats:
    total, count = distance.shape
    if not count:
        return distance
    # In a small table, the seventh neighbour would be in another group.
    rank = min(SETTINGS.scale_rank, count, max(math.isqrt(total) - 1, 1))
    scale = np.maximum(distance[:, rank - 1], 1e-150)
    exponent = SETTINGS.sharpness * (distance / scale[:, None]) * (distance / scale[nearest])
    return np.maximum(np.exp(-exponent), SETTINGS.least_weight)


def _is_mutual(distance: Floats, nearest: Array) -> Array:
    """A neighbour chooses a point that is nearer than its last choice. Ties are looked up."""
    reach = distance[:, -1:].take(nearest)
    is_mutual = distance < reach
    rows, ranks = np.nonzero(np.abs(distance - reach) <= 1e-9 * reach)
    is_mutual[rows, ranks] = (nearest[nearest[rows, ranks]] == rows[:, None]).any(axis=1)
    return is_mutual
