"""Generated tables of points whose clusters are known. Background noise has the label -1."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import cKDTree

from graphcut_cli.core.arrays import Array, Floats, Mask

Random = np.random.Generator
Clusters = list[Floats]


def _between(rng: Random, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _rotation(rng: Random, columns: int) -> Floats:
    return np.linalg.qr(rng.normal(size=(columns, columns)))[0]


def _columns(rng: Random) -> int:
    return int(rng.choice([1, *[2] * 6, 3, 3, 4, 5, 8, 13, 20, 30, 150]))


def _shape(rng: Random, kind: str, count: int, columns: int) -> Floats:
    """A cloud with a spread of about 1 in every direction."""
    points = rng.normal(size=(count, columns))
    if kind == "box":
        return rng.uniform(-1.73, 1.73, points.shape)
    if kind == "ball":
        radius = (columns + 2) ** 0.5 * rng.random(count) ** (1 / columns)
        return points * (radius / np.linalg.norm(points, axis=1))[:, None]
    if kind == "tailed":
        return points / np.sqrt(rng.chisquare(6, (count, 1)) / 4.5)
    if kind == "peaked":
        return points * 1.7 * rng.uniform(0.02, 1, (count, 1))
    if kind == "skewed":
        return (rng.gamma(3, size=points.shape) - 3) / 3**0.5
    return points


def _kind(rng: Random) -> str:
    return str(rng.choice(["normal"] * 4 + ["box", "ball", "tailed", "peaked", "skewed"]))


def cloud(rng: Random, rows: int) -> Clusters:
    columns, kind = _columns(rng), str(rng.choice([_kind(rng), "box"], p=[0.7, 0.3]))
    stretch = np.exp(rng.normal(0, rng.choice([0, 0.4, 0.8]), columns))
    return [_shape(rng, kind, rows, columns) * stretch]


def _placed(rng: Random, placed: Clusters, new: Floats, gap: float) -> Floats:
    """Move a cloud out from another, until it is `gap` spreads clear of all."""
    direction = rng.normal(size=new.shape[1])
    direction /= np.linalg.norm(direction)
    centers = np.array([each.mean(axis=0) for each in placed])
    spreads = np.array([np.atleast_2d(np.cov(each.T)) for each in placed])
    center, own = centers[rng.integers(len(placed))].copy(), np.atleast_2d(np.cov(new.T))
    while True:
        center += 0.1 * new.std() * direction
        apart = centers - center
        widths = np.einsum("ki,kij,kj->k", apart, spreads, apart) ** 0.5
        widths += ((apart @ own) * apart).sum(axis=1) ** 0.5
        if ((apart**2).sum(axis=1) > gap * widths).all():
            return new + center


def blobs(rng: Random, rows: int) -> Clusters:
    columns, kind, least = _columns(rng), _kind(rng), 15 if rows >= 150 else 5
    count = min(int(_between(rng, 2, 41 if 1 < columns < 100 else 7)), max(rows // least // 2, 2))
    uneven, unlike, long = rng.choice([0, 0.3, 0.8]), rng.choice([0, 0.2, 0.6]), rng.random() * 0.6
    shares = np.exp(rng.normal(0, uneven, count))
    gap = _between(rng, 1.35 if rows > 300 * count else 1.55, 2.8)
    gap += 0.4 * (kind in ("box", "ball"))
    gap *= _between(rng, 1.2, 4) if rows < 150 else 1
    placed: Clusters = []
    for share in shares / shares.sum():
        new = _shape(rng, kind, max(int(share * rows), least), columns)
        new *= np.exp(rng.normal(0, unlike) + rng.normal(0, long, columns))
        new = new @ _rotation(rng, columns)
        placed.append(_placed(rng, placed, new, gap * rng.uniform(1, 1.3)) if placed else new)
    return placed


def _arc(rng: Random, count: int, turn: float) -> Floats:
    angle = rng.uniform(0, turn, count) if rng.random() < 0.6 else np.linspace(0, turn, count)
    return np.column_stack([np.cos(angle), np.sin(angle)])


def moons(rng: Random, rows: int) -> Clusters:
    count, noise = int(rows * rng.uniform(0.25, 0.5)), rng.uniform(0.04, 0.17)
    arcs = _arc(rng, count, np.pi), [1, 0.5] - _arc(rng, rows - count, np.pi)
    return [each + rng.normal(0, noise, each.shape) for each in arcs]


def rings(rng: Random, rows: int) -> Clusters:
    """Whole or open rings, around nothing or a blob."""
    radii = np.arange(rng.integers(2, 3 + (rows > 300) + (rows > 900))) + rng.choice([0, 0.7])
    shares, noise = (radii + 0.5) ** rng.random(), rng.uniform(0.04, 0.21)
    turn = 2 * np.pi * min(1, rng.uniform(0.5, 1.8))
    arcs = [
        radius * _arc(rng, int(rows * share), turn)
        for radius, share in zip(radii, shares / shares.sum(), strict=True)
    ]
    return [each + rng.normal(0, noise, each.shape) for each in arcs]


def nested(rng: Random, rows: int) -> Clusters:
    """A blob in the hollow of a bow, which it touches."""
    is_even, rows = rng.random() < 0.5, min(rows, 1500)
    count, width = rows * (3 if is_even else 1), rng.uniform(0.13, 0.22)
    bow = _arc(rng, count * 3 // 5, rng.uniform(1.8, 5.5))
    center = rng.uniform(0, 0.25) * bow.mean(axis=0)
    spread = (1 - np.linalg.norm(center)) / rng.uniform(1.8, 2.4) - width
    clusters = [bow + rng.normal(0, width, bow.shape), rng.normal(center, spread, (count // 3, 2))]
    if not is_even:
        return clusters
    points = np.vstack(clusters) * rows**0.5 / 2.2
    is_kept = _is_uncrowded(points) & (cKDTree(points).query(points, [6])[0][:, 0] < 0.9)
    is_bow = np.arange(len(points)) < len(bow)
    return [points[is_kept & is_bow], points[is_kept & ~is_bow]]


def spirals(rng: Random, rows: int) -> Clusters:
    count, noise, arms = int(rng.integers(2, 4)), rng.uniform(0.02, 0.17), []
    turns = rng.uniform(0.7, 1 + (rows > 800))
    for arm in range(count):
        size = max(rows // count, 100)
        along = rng.random(size) if rows > 500 else np.linspace(0, 1, size)
        along = 0.3 + turns * along**0.7
        angle = 2 * np.pi * (along + arm / count)
        curve = count * along[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
        arms.append(curve + rng.normal(0, noise, curve.shape))
    return arms


def _is_uncrowded(points: Floats) -> Mask:
    """Points that crowd no earlier one lie evenly, as in a table drawn by hand."""
    is_kept = np.ones(len(points), bool)
    for earlier, later in sorted(cKDTree(points).query_pairs(0.72)):
        is_kept[later] &= not is_kept[earlier]
    return is_kept


def _bent(rng: Random, points: Floats, spread: float) -> Floats:
    """Lay the points on a curved sheet in more columns, as related measurements lie."""
    columns = int(rng.integers(points.shape[1] + 2, 31))
    flat = (points - points.mean(axis=0)) @ _rotation(rng, columns)[: points.shape[1]]
    scale = flat.std() * rng.uniform(1.5, 4)
    return scale * np.logaddexp(0, 2 * flat / scale) + rng.normal(0, 0.05 * spread, flat.shape)


def shapes(rng: Random, rows: int) -> Clusters:
    """Evenly filled bars, bows and patches, with narrow gaps and some thin bridges."""
    count, is_even = min(int(_between(rng, 1.5, 11)), rows // 70), rng.random() < 0.5
    shares, placed = np.exp(rng.normal(0, 0.6, count)), []
    for share in shares / shares.sum():
        size, length = max(int(rows * share), 30), _between(rng, 1, 12)
        kind = str(rng.choice(["box", "ball"]))
        new = _shape(rng, kind, size * (4 if is_even else 1), 2) * [length**0.5, length**-0.5]
        new[:, 1] += rng.choice([0, 0.5]) * new[:, 0] ** 2 / length**0.5
        new = new @ _rotation(rng, 2) * (size**0.5 / 3.5 * _between(rng, 0.75, 1.3))
        new = new[_is_uncrowded(new)] if is_even else new
        if placed:
            tree = cKDTree(np.vstack(placed))
            step, gap = _rotation(rng, 2)[0], _between(rng, 1, 3.5)
            gap *= 0.75 if is_even else 1.3
            step *= rng.choice([-1, 1])
            while (near := tree.query(new))[0].min() < gap:
                new += step * (0.3 + 3 * (near[0].min() < 0.3))
            if rng.random() < 0.3:
                own = near[0].argmin()
                new = np.vstack([new, np.linspace(new[own], tree.data[near[1][own]], 6)[1:-1]])
        placed.append(new)
    return placed


FAMILIES: tuple[Callable[[Random, int], Clusters], ...] = (
    *(blobs, cloud, blobs, moons, blobs, shapes),
    *(blobs, cloud, blobs, rings, shapes, spirals),
    *(nested, cloud),
)


def table(seed: int) -> tuple[str, Floats, Array]:
    """A family's name, its points and their labels."""
    rng, family = np.random.default_rng(seed), FAMILIES[seed % len(FAMILIES)]
    is_tiny = family in (blobs, cloud) and rng.random() < 0.15
    rows = _between(rng, 10, 150) if is_tiny else _between(rng, 150, rng.choice([1500, 8000]))
    clusters = family(rng, int(rows))
    labels = np.repeat(np.arange(len(clusters)), [len(each) for each in clusters])
    points = np.vstack(clusters)
    if len(clusters) > 1 and rng.random() < 0.2:
        size = int(len(points) * rng.uniform(0.02, 0.15)), points.shape[1]
        points = np.vstack([points, rng.uniform(points.min(axis=0), points.max(axis=0), size)])
        labels = np.append(labels, np.full(size[0], -1))
    spread = min(each.std(axis=0).min() for each in clusters if len(each) > 1)
    if family in (blobs, cloud) and points.shape[1] < 9 and rng.random() < 0.25:
        points = _bent(rng, points, spread)
    elif rng.random() < 0.15:  # as measurements are rounded
        step = spread * rng.uniform(0.03, 0.2)
        points = np.round(points / step) * step
    return family.__name__, points, labels


def awkward_table(seed: int) -> tuple[str, Floats, Array]:
    """Whole numbers, as ratings are, copies of a few rows, or more columns than rows."""
    rng, is_wide, count = np.random.default_rng(seed), seed % 3 == 0, [1, 1, 1, 3][seed % 4]
    rows = int(_between(rng, 40, 300 if is_wide else 3000))
    columns = int(_between(rng, 100, 2500) if is_wide else rng.choice([1, 2, 2, 2, 3, 4]))
    labels, points = np.arange(rows) % count, _shape(rng, _kind(rng), rows, columns)
    if is_wide:
        return "wide", points + rng.normal(0, 0.7, (count, columns))[labels], labels
    if seed % 10 == 1:
        labels = np.arange(min(rows, 300)) % rng.integers(2, 7)
        return "copies", points[labels], labels
    points = points if rng.random() < 0.5 else _shape(rng, "box", rows, columns)
    points[:, 0] += rng.uniform(5, 8) * labels
    return "whole", np.floor(points * rng.uniform(1, 4)), labels
