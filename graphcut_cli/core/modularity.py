"""Multilevel moves of nodes between communities."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints
from graphcut_cli.core.graph import Adjacency
from graphcut_cli.kernels.communities import Mover

ANYWHERE = np.zeros(0, np.int32)


@dataclass(frozen=True)
class Settings:
    cached_nodes: int = 8192  # the nodes of a larger graph are visited
    run: int = 64  # this many in a row, whose arcs lie together in memory


SETTINGS = Settings()


def modular_groups(
    adjacency: Adjacency, resolution: float, rng: "np.random.Generator", climbs: int = 1
) -> Ints:
    """Groups, from 0, of high modularity. A higher resolution makes them smaller."""
    # A power of two changes no rounding, and keeps products of weights within a float.
    exponent = np.frexp(adjacency.weight.max(initial=0))[1]
    adjacency = adjacency._replace(weight=np.ldexp(adjacency.weight, -exponent))
    own, labels = node_totals(adjacency), np.arange(adjacency.node_count, dtype=np.int32)
    for _ in range(climbs):
        labels = climb(adjacency, own, labels, resolution / own[:, 0].sum(), 0, rng)
    return labels


def nested_groups(
    adjacency: Adjacency, resolution: float, rng: "np.random.Generator"
) -> Iterator[tuple[Ints, Adjacency]]:
    """Ever coarser levels of several nodes: each finer node's group, and the groups' graph.

    No merge is undone, so this takes half as long as `modular_groups`.
    """
    volume = adjacency.degrees()
    rate = resolution / volume.sum()
    while True:
        count = adjacency.node_count
        labels = np.arange(count, dtype=np.int32)
        own = np.zeros((count, 4))
        own[:, 0] = volume  # modularity needs no other column
        Mover(adjacency, own, labels, 0).settle(rng.permutation(labels), rate, ANYWHERE)
        labels = without_gaps(labels)
        if (size := int(labels.max()) + 1) in (1, count):
            return
        adjacency = adjacency.contract(labels, size)
        volume = np.bincount(labels, volume).astype(float)
        yield labels, adjacency


def node_totals(adjacency: Adjacency) -> Floats:
    """The kernel's rows for nodes that stand for only themselves."""
    volume = adjacency.degrees()
    return np.column_stack([volume, volume**2, np.ones_like(volume), np.zeros_like(volume)])


def climb(
    adjacency: Adjacency,
    own: Floats,
    labels: Ints,
    rate: float,
    price: float,
    rng: "np.random.Generator",
) -> Ints:
    """Move nodes, then ever larger groups of them, then nodes again. See `Mover`."""
    count = len(labels)
    labels, order = labels.copy(), _visiting_order(count, rng)
    Mover(adjacency, own, labels, price).settle(order, rate, ANYWHERE)
    labels = group = without_gaps(labels)
    if not price:
        # Pieces of communities move, not only whole ones, so that a wrong merge can be undone.
        group = np.arange(count, dtype=np.int32)
        Mover(adjacency, own, group, 0).settle(order, rate, labels)
        group = without_gaps(group)
    size = int(group.max()) + 1
    if size == count:
        return labels
    coarse = adjacency.contract(group, size)
    totals = np.column_stack([np.bincount(group, column) for column in own.T]).astype(float)
    totals[:, 3] += (np.bincount(group, adjacency.degrees()) - coarse.degrees()) / 2
    coarse_labels = np.empty(size, np.int32)
    coarse_labels[group] = labels
    labels = climb(coarse, totals, coarse_labels, rate, price, rng)[group]
    Mover(adjacency, own, labels, price).settle(order, rate, ANYWHERE)
    return without_gaps(labels)


def _visiting_order(count: int, rng: "np.random.Generator") -> Ints:
    """A random one. With none, the first communities would snowball."""
    run = 1 if count <= SETTINGS.cached_nodes else SETTINGS.run
    begins = run * rng.permutation(-(-count // run))
    order = (begins[:, None] + np.arange(run)).ravel()
    return order[order < count].astype(np.int32)


def without_gaps(labels: Array) -> Ints:
    """Renumber from 0, in the same order."""
    numbers: Ints = np.cumsum(np.bincount(labels) > 0, dtype=np.int32) - np.int32(1)
    return numbers.take(labels)
