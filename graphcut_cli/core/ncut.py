"""Normalized and average cuts: recursive spectral splits (Shi and Malik, 2000), then refinement.

Both minimise the sum over parts of cut/mass. A node's mass is its volume, or 1 for the average cut.
"""

import heapq
from dataclasses import dataclass, field

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints, Mask
from graphcut_cli.core.graph import Adjacency, Graph
from graphcut_cli.core.partition import Partition, largest_first
from graphcut_cli.core.refinement import refine
from graphcut_cli.core.spectrum import lowest_eigenvectors
from graphcut_cli.feedback import InputError, counted
from graphcut_cli.kernels.arcs import linked_components
from graphcut_cli.kernels.sweep import best_prefix


@dataclass(frozen=True)
class Settings:
    sweeps: int = 3  # eigenvectors tried for each split
    tolerance: float = 3e-3  # on their eigenvalues; refinement makes up for the rest
    shown_tolerance: float = 1e-8  # for eigenvectors that are themselves the result,
    large_shown_tolerance: float = 3e-4  # and on graphs of more than
    large_edges: int = 1_000_000
    negligible: float = 1e-13  # an edge this light against its ends' masses is below rounding
    cycles: int = 12  # of multilevel refinement, at most
    polished_edges: int = 3_000_000  # cycles times edges, so that large graphs get fewer
    patience: int = 2  # cycles in a row that may gain nothing


SETTINGS = Settings()


def normalized_cut(
    graph: Graph,
    *,
    parts: int | None = None,
    max_ncut: float = np.inf,
    criterion: str = "normalized",
    seed: int = 0,
    polish: bool = True,
) -> Partition:
    """Split the cheapest part, until there are `parts` or every split costs over `max_ncut`.

    Components are separated first. Every node needs a mass above 0. `polish` ends with moves
    between all parts.
    """
    if parts and parts > graph.node_count:
        raise InputError(
            f"{counted(graph.node_count, 'node')} cannot make {parts:,} parts. Lower -k."
        )
    mass, rng = masses(graph, criterion), np.random.default_rng(seed)
    labels = largest_first(linked_components(*graph.adjacency, np.zeros(len(mass)))[1] + 1)
    if parts and labels.max() >= parts:
        return Partition(largest_first(np.minimum(labels, parts)), 0)
    if max_ncut > 0:
        _Splitter(graph, mass, rng, parts, max_ncut).split(labels)
    if polish:
        labels = _polished(graph, labels, criterion, rng)
    return Partition(largest_first(labels), objective(graph, labels, criterion))


def _polished(graph: Graph, labels: Ints, criterion: str, rng: "np.random.Generator") -> Ints:
    mass, value, idle = masses(graph, criterion), objective(graph, labels, criterion), 0
    cycles = min(SETTINGS.cycles, SETTINGS.polished_edges // (graph.edge_count + 1) + 1)
    for _ in range(cycles if value > 0 else 0):
        refined = refine(graph.adjacency, mass, labels, rng)
        lowered = objective(graph, refined, criterion)
        idle = 0 if lowered < value * (1 - 1e-3) else idle + 1
        if lowered < value:
            labels, value = refined, lowered
        if idle == SETTINGS.patience:
            break
    return labels


def eigenpairs(
    graph: Graph, count: int, criterion: str, seed: int, second: Floats | None = None
) -> tuple[Floats, Floats]:
    """The lowest eigenvalues from the trivial 0, and as rows their vectors y, with yᵀMy = 1.

    Each vector's sign makes its most extreme entry positive. `second` is the second vector, if
    that is settled already: a repeated eigenvalue has many.
    """
    mass, is_large = masses(graph, criterion), graph.edge_count > SETTINGS.large_edges
    tolerance = SETTINGS.large_shown_tolerance if is_large else SETTINGS.shown_tolerance
    rng = np.random.default_rng(seed)
    values, vectors = lowest_eigenvectors(graph.adjacency, mass, count - 1, tolerance, rng)
    vectors = np.vstack([np.full(len(mass), mass.sum() ** -0.5), vectors[: count - 1]])
    if second is not None and len(vectors) > 1:
        vectors[1:] = _starting_with(second, vectors[1:], mass)
    extremes = vectors[np.arange(len(vectors)), np.abs(vectors).argmax(axis=1)]
    return np.append(0, values[: count - 1]), vectors * np.sign(extremes)[:, None]


def _starting_with(first: Floats, vectors: Floats, mass: Floats) -> Floats:
    """Turn orthonormal rows, by Householder's reflection, so that `first` can replace the first."""
    mirror = vectors @ (mass * first)
    mirror[0] += np.copysign(np.linalg.norm(mirror) or 1, mirror[0])
    turned = vectors - np.outer(mirror, mirror @ vectors) * (2 / (mirror @ mirror))
    return np.vstack([first, turned[1:]])


def threshold_cut(graph: Graph, vector: Floats, threshold: float, criterion: str) -> Partition:
    """One split, where the vector, scaled to 0..1, crosses the threshold."""
    labels = largest_first(1 + (vector - vector.min() > threshold * np.ptp(vector)))
    return Partition(labels, objective(graph, labels, criterion))


def masses(graph: Graph, criterion: str) -> Floats:
    return graph.volumes if criterion == "normalized" else np.ones(graph.node_count)


def objective(graph: Graph, labels: Ints, criterion: str = "normalized") -> float:
    crossing = graph.crossing(labels)
    mass = np.bincount(labels, masses(graph, criterion))
    ends = labels[np.concatenate([graph.tail[crossing], graph.head[crossing]])]
    cut = np.bincount(ends, np.tile(graph.weight[crossing], 2), len(mass))
    return float((cut[mass > 0] / mass[mass > 0]).sum())


@dataclass(order=True)
class _Split:
    cost: float
    first_node: int
    nodes: Array = field(compare=False)
    adjacency: Adjacency = field(compare=False)
    side: Mask = field(compare=False)
    vectors: Floats | None = field(compare=False)


class _Splitter:
    """Keeps the best split of each part in a queue."""

    def __init__(
        self,
        graph: Graph,
        mass: Floats,
        rng: "np.random.Generator",
        parts: int | None,
        max_ncut: float,
    ) -> None:
        self.graph, self.mass, self.rng = graph, mass, rng
        self.parts, self.max_ncut = parts or graph.node_count, max_ncut
        # With a set number of parts, a split costs what it adds to the whole sum. Otherwise it
        # costs its own two-way value, which is what Shi and Malik's limit is for.
        self.degrees = graph.adjacency.degrees() if max_ncut == np.inf else None
        self.queue: list[_Split] = []

    def split(self, labels: Ints) -> None:
        """Go on from these components, in place."""
        for nodes, adjacency in self.graph.adjacency.pieces(labels):
            self._offer(nodes, adjacency, None)
        for label in range(labels.max() + 1, self.parts + 1):
            if not self.queue:
                break
            best = heapq.heappop(self.queue)
            labels[best.nodes[best.side]] = label
            for half in (best.side, ~best.side) if label < self.parts else ():
                guess = None if best.vectors is None else best.vectors[:, half]
                self._offer(best.nodes[half], best.adjacency.within(half), guess)

    def _offer(self, nodes: Array, adjacency: Adjacency, guess: Floats | None) -> None:
        if len(nodes) < 2:
            return
        mass, outside = self.mass[nodes], np.zeros(len(nodes))
        if self.degrees is not None:
            outside = np.maximum(self.degrees[nodes] - adjacency.degrees(), 0)

        def cost_of(side: Mask) -> float:
            cut = adjacency.weight_leaving(np.flatnonzero(side).astype(np.int32))
            halves = [(cut + outside[half].sum()) / mass[half].sum() for half in (side, ~side)]
            return float(sum(halves) - outside.sum() / mass.sum())

        sides, vectors = self._spectral_sides(adjacency, mass, outside, guess)
        swept = min(sides, key=cost_of)
        sides = [refine(adjacency, mass, swept.astype(np.int32)) > 0, swept]
        # A node of tiny mass is lost in an eigenvector's rounding, yet may be the best side.
        rest = np.maximum(mass.sum() - mass, 1e-16 * mass.sum())
        sides.append(np.arange(len(mass)) == (adjacency.degrees() * (1 / mass + 1 / rest)).argmin())
        costs = list(map(cost_of, sides))
        if (cost := min(costs)) <= self.max_ncut:
            side = sides[costs.index(cost)]
            heapq.heappush(self.queue, _Split(cost, nodes[0], nodes, adjacency, side, vectors))

    def _spectral_sides(
        self,
        adjacency: Adjacency,
        mass: Floats,
        outside: Floats,
        guess: Floats | None,
    ) -> tuple[list[Mask], Floats | None]:
        """The best prefix along each of the first eigenvectors, and those vectors."""
        if not (degrees := adjacency.degrees()).any():
            return [np.arange(len(mass)) == mass.argmax()], None
        floor = SETTINGS.negligible * np.mean(degrees / mass) * mass
        count, piece = linked_components(*adjacency, floor)
        if count > 1:
            # Edges too light for an eigensolver to see decide the cut: cut the graph of only those.
            totals = [np.bincount(piece, each).astype(float) for each in (mass, outside)]
            sides, _ = self._spectral_sides(
                adjacency.contract(piece, count), totals[0], totals[1], None
            )
            return [side[piece] for side in sides], None
        _, vectors = lowest_eigenvectors(
            adjacency, mass, SETTINGS.sweeps, SETTINGS.tolerance, self.rng, guess
        )
        return [
            sweep(adjacency, mass, outside, each) for each in vectors[: SETTINGS.sweeps]
        ], vectors


def sweep(adjacency: Adjacency, mass: Floats, outside: Floats, vector: Floats) -> Mask:
    order = np.argsort(vector).astype(np.int32)
    side = np.zeros(len(mass), bool)
    side[order[: best_prefix(*adjacency, mass, outside, order)]] = True
    return side
