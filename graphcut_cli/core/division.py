"""Dividing a graph by splitting its cheapest part, again and again."""

import heapq
from dataclasses import dataclass, field

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints, Mask
from graphcut_cli.core.graph import Adjacency
from graphcut_cli.core.part import Part
from graphcut_cli.core.splits import Split, best_split
from graphcut_cli.kernels.arcs import linked_components


@dataclass(frozen=True)
class Settings:
    many_nodes: int = 250  # in a larger part,
    many_parts: int = 20  # and while more parts than this are still to come,
    sliver: float = 0.02  # a side with less than this share of the mass takes its siblings along,
    slack: float = 1.05  # if they cost at most this many times as much


SETTINGS = Settings()


def divided(
    adjacency: Adjacency,
    mass: Floats,
    components: Ints,
    parts: int,
    max_ncut: float,
    rng: "np.random.Generator",
) -> Ints:
    """Go on from the components, numbered from 1, to `parts` or to a split over `max_ncut`."""
    queue, labels = _Queue(adjacency, mass, max_ncut, rng), components.copy()
    for nodes, piece in adjacency.pieces(labels):
        queue.offer(nodes, piece, None)
    count = int(labels.max())
    while queue.offers and count < parts:
        best = heapq.heappop(queue.offers)
        piece_of = _pieces(best.part, best.split, parts - count, max_ncut)
        is_parted = piece_of > 0
        labels[best.nodes[is_parted]] = count + piece_of[is_parted]
        count += int(piece_of.max())
        vectors = best.split.vectors
        for inner, piece in best.part.adjacency.pieces(piece_of) if count < parts else ():
            queue.offer(best.nodes[inner], piece, None if vectors is None else vectors[:, inner])
    return labels


@dataclass(order=True)
class _Offer:
    cost: float
    first_node: int
    nodes: Array = field(compare=False)
    part: Part = field(compare=False)
    split: Split = field(compare=False)


class _Queue:
    """The best split of each part, as a heap."""

    def __init__(
        self, adjacency: Adjacency, mass: Floats, max_ncut: float, rng: "np.random.Generator"
    ) -> None:
        self.mass, self.max_ncut, self.rng = mass, max_ncut, rng
        # With a set number of parts, a split costs what it adds to the whole sum. Otherwise it
        # costs its own two-way value, which is what Shi and Malik's limit is for.
        self.degrees = adjacency.degrees() if max_ncut == np.inf else None
        self.offers: list[_Offer] = []

    def offer(self, nodes: Array, adjacency: Adjacency, guess: Floats | None) -> None:
        if len(nodes) < 2:
            return
        outside = np.zeros(len(nodes))
        if self.degrees is not None:
            outside = np.maximum(self.degrees[nodes] - adjacency.degrees(), 0)
        part = Part(adjacency, self.mass[nodes], outside)
        split = best_split(part, self.rng, guess)
        if split.cost <= self.max_ncut:
            heapq.heappush(self.offers, _Offer(split.cost, nodes[0], nodes, part, split))


def _pieces(part: Part, split: Split, most: int, max_ncut: float) -> Ints:
    """Number from 1 the pieces that leave the part, at most `most` of them.

    Taking a hub's leaves off one by one would solve nearly the same part for each of them.
    """
    if part.node_count > SETTINGS.many_nodes and most > SETTINGS.many_parts:
        for side in (split.side, ~split.side):
            if part.mass @ side < SETTINGS.sliver * part.mass.sum():
                limit = min(SETTINGS.slack * split.cost, max_ncut)
                return _with_siblings(part, side, most, limit)
    return split.side.astype(np.int32)


def _with_siblings(part: Part, sliver: Mask, most: int, limit: float) -> Ints:
    """The sliver is piece 1. Its siblings are the pieces that hang from the same nodes."""
    start, neighbor, weight = part.adjacency
    tails = part.adjacency.tails()
    is_held = sliver.copy()
    is_held[neighbor[sliver[tails]]] = True
    is_cut = is_held[tails] | is_held[neighbor]
    _, group = linked_components(start, neighbor, weight * ~is_cut, np.zeros(len(sliver)))
    cut = np.bincount(tails, weight * is_cut, len(sliver))
    totals = np.array([np.bincount(group, each) for each in (cut, part.mass, part.outside)], float)
    cut, mass, outside = totals

    is_sibling = mass < SETTINGS.sliver * part.mass.sum()
    is_sibling[group[is_held]] = False
    siblings = np.flatnonzero(is_sibling)
    siblings = siblings[((cut + outside) / mass)[siblings].argsort(kind="stable")][: most - 1]

    # Each is priced as if it left the whole part, which is near enough while most of that stays.
    cut, mass, outside = totals[:, siblings]
    gone = part.mass @ sliver + np.cumsum(mass)
    is_cheap = part.costs(cut, mass, outside) <= limit
    is_taken = is_cheap & (gone < part.mass.sum() / 2)
    number = np.zeros(len(is_sibling), np.int32)
    number[siblings[is_taken]] = 2 + np.arange(np.count_nonzero(is_taken))
    return number[group] + sliver
