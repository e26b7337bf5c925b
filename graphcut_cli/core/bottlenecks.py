"""The clusters of a nearest-neighbour graph, with no number given.

Any patch of such a graph is a community, so here a cluster must be much harder to cut through
than to cut off. Small cells are merged into a tree, and its finest such branches are kept.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.graph import Adjacency, Graph
from graphcut_cli.core.modularity import modular_groups, without_gaps
from graphcut_cli.core.ncut import sweep
from graphcut_cli.core.refinement import refine
from graphcut_cli.core.spectrum import lowest_eigenvectors


@dataclass(frozen=True)
class Settings:
    resolution: float = 2.0  # of the cells
    climbs: int = 2
    least_points: int = 5  # a smaller cell joins its neighbour
    many_cells: int = 16  # with more, a branch is cut between cells, not between points
    tolerance: float = 0.03  # on eigenvalues
    detached: float = 1e-12  # a lighter edge only bridges components
    # A branch's merit is the log of its inner against its outer cut, less what chance can give.
    bar: float = -1.38
    thin: float = 1.6  # over the root of the inner cut: a thin chain has gaps by chance
    few: float = 4.0  # over the root of the number of points
    compact: float = 0.16  # times the log of the inner Ncut, as a long shape is easy to cut off
    most_compact: float = 0.4
    leak: float = 0.23  # added to the outer cut
    most_merit: float = 0.84  # so that a clear cluster cannot carry many false ones
    least_merit: float = -0.1  # of each of just two clusters,
    large_points: int = 3000  # or 0 in a branch with more points
    crowd: float = 4.0  # clusters whose total volume is this many times the largest one's
    ease: float = 0.52  # get this added to their merits,
    least_compact: float = 0.033  # unless their inner Ncut is lower, as in pieces of a chain


SETTINGS = Settings()


class _Choice(NamedTuple):
    """The clusters of a branch, each as its cells, and their summed merit."""

    merit: float
    clusters: list[Mask]


class _Choices(NamedTuple):
    strict: _Choice
    lenient: _Choice


def point_clusters(graph: Graph, seed: int = 0) -> Ints:
    """A cluster for each node, from 0. Every node needs an edge with a weight above 0."""
    rng = np.random.default_rng(seed)
    cell = modular_groups(graph.adjacency, SETTINGS.resolution, rng, SETTINGS.climbs)
    labels = _Tree(graph, cell, rng).clusters()[cell]
    return refine(graph.adjacency, graph.volumes, labels)


class _Tree:
    def __init__(self, graph: Graph, cell: Ints, rng: "np.random.Generator") -> None:
        self.graph, self.cell, self.rng = graph, cell, rng
        self.cells = graph.adjacency.contract(cell, int(cell.max()) + 1)
        self.sizes = np.bincount(cell)
        self.volumes = np.bincount(cell, graph.volumes).astype(float)

    def clusters(self) -> Ints:
        """Merge the two branches with the highest Ncut between them, until none touch."""
        branch = np.arange(self.cells.node_count, dtype=np.int32)
        choices = [self._whole(branch == each) for each in branch]
        while pair := self._closest(branch):
            gone, kept, is_stray = pair
            branch[branch == gone] = kept
            whole = self._whole(branch == kept)
            choices[kept] = whole if is_stray else self._chosen(whole, choices[gone], choices[kept])
        labels = np.empty_like(branch)
        found = (cells for root in np.unique(branch) for cells in choices[root].strict.clusters)
        for label, cells in enumerate(found):
            labels[cells] = label
        return without_gaps(labels)

    def _chosen(self, whole: _Choices, first: _Choices, second: _Choices) -> _Choices:
        """Chance gives a patch or two but never a crowd of them, so a crowd needs less merit."""
        strict = _finer(whole.strict, first.strict, second.strict)
        # A large cloud has great merit beside any corner of it, so the corner needs its own.
        is_large = self.sizes[whole.strict.clusters[0]].sum() > SETTINGS.large_points
        is_pair = len(first.strict.clusters) == len(second.strict.clusters) == 1
        least = 0 if is_large else SETTINGS.least_merit
        if is_pair and min(first.strict.merit, second.strict.merit) < least:
            strict = whole.strict
        lenient = _finer(whole.lenient, first.lenient, second.lenient)
        volumes = [self.volumes[cells].sum() for cells in lenient.clusters]
        if sum(volumes) > SETTINGS.crowd * max(volumes):
            strict = lenient
        return _Choices(strict, lenient)

    def _closest(self, branch: Ints) -> tuple[int, int, bool] | None:
        """Two branches, and whether the first is too small to be a cluster. Those go first."""
        links = self.cells.contract(branch, len(branch))
        tail, head, volume = links.tails(), links.neighbor, np.bincount(branch, self.volumes)
        cost = links.weight * (1 / volume[tail] + 1 / volume[head])
        cost[links.weight < SETTINGS.detached] = 0
        is_stray = (np.bincount(branch, self.sizes)[tail] < SETTINGS.least_points) & (cost > 0)
        if not cost.any():
            return None
        arc = (cost * is_stray if is_stray.any() else cost).argmax()
        return int(tail[arc]), int(head[arc]), bool(is_stray[arc])

    def _whole(self, cells: Mask) -> _Choices:
        if np.count_nonzero(cells) > SETTINGS.many_cells:
            ncut = _inner_ncut(self.cells.within(cells), self.volumes[cells], self.rng)
        else:
            nodes = cells[self.cell]
            inside = self.graph.adjacency.within(nodes)
            ncut = _inner_ncut(inside, self.graph.volumes[nodes], self.rng)
        inner = ncut * self.volumes[cells].sum() / 4  # the weight, if the halves are equal
        outer = self.cells.weight_leaving(np.flatnonzero(cells).astype(np.int32))
        merit = math.log(inner / (outer + SETTINGS.leak)) - SETTINGS.bar
        merit += SETTINGS.compact * math.log(min(ncut, SETTINGS.most_compact))
        merit -= SETTINGS.thin / inner**0.5 + SETTINGS.few / self.sizes[cells].sum() ** 0.5
        eased = merit + SETTINGS.ease * (ncut > SETTINGS.least_compact)
        return _Choices(
            *(_Choice(min(each, SETTINGS.most_merit), [cells]) for each in (merit, eased))
        )


def _finer(whole: _Choice, first: _Choice, second: _Choice) -> _Choice:
    merit = first.merit + second.merit
    return (
        _Choice(max(merit, whole.merit), first.clusters + second.clusters) if merit > 0 else whole
    )


def _inner_ncut(adjacency: Adjacency, mass: Floats, rng: "np.random.Generator") -> float:
    """Roughly the lowest two-way Ncut, and never 0."""
    if not adjacency.weight.any():
        return 1
    values = []
    for vector in lowest_eigenvectors(adjacency, mass, 2, SETTINGS.tolerance, rng)[1][:2]:
        side = sweep(adjacency, mass, np.zeros(len(mass)), vector)
        cut = adjacency.weight_leaving(np.flatnonzero(side).astype(np.int32))
        values.append(cut / mass[side].sum() + cut / mass[~side].sum())
    return float(max(min(values), 1e-30))
