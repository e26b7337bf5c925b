"""The clusters of a table of points, with no number given.

Any patch of a nearest-neighbour graph is a community, so modularity only gives small cells. Those
are merged, the most tightly joined first, unless a small fitted model judges their border a gap.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core import borders
from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.modularity import modular_groups, without_gaps
from graphcut_cli.core.refinement import refine


@dataclass(frozen=True)
class Settings:
    resolution: float = 2.5  # of the cells
    climbs: int = 2
    least_points: int = 5  # a smaller group joins its neighbour
    many_cells: int = 16  # with more, a group is cut between cells, not between points
    detached: float = 1e-12  # a lighter edge only bridges components
    outliers: float = 0.01  # the share at each end of a column that may lie far out,
    reach: float = 2.0  # and is drawn in to this many times the extent of the rest
    bar: float = 0.0  # the log odds of a gap that keep two groups apart


SETTINGS = Settings()


def point_clusters(
    graph: Graph, points: Floats, gap_odds: Callable[[borders.Measures], float], seed: int = 0
) -> Ints:
    """A cluster for each node, from 0. Every node needs an edge with a weight above 0."""
    cells = Cells(graph, points, np.random.default_rng(seed))
    labels = cells.merged(lambda *pair: gap_odds(cells.border(*pair)) > SETTINGS.bar)
    return refine(graph.adjacency, graph.volumes, labels)


def _in_unit_box(points: Floats) -> Floats:
    """Far outliers are drawn in, or one would decide the centre and shape of its group."""
    low, high = np.quantile(points, [SETTINGS.outliers, 1 - SETTINGS.outliers], axis=0)
    margin = SETTINGS.reach * (high - low).max() or np.inf
    points = points.clip(low - margin, high + margin)
    return (points - points[0]) / (np.ptp(points, axis=0).max() or 1)


class Cells:
    """Small patches of the graph. A group is a mask of them."""

    def __init__(self, graph: Graph, points: Floats, rng: "np.random.Generator") -> None:
        self.graph, self.rng = graph, rng
        self.points = _in_unit_box(points)
        self.spacings, self.disorder = borders.log_spacings(graph, self.points)
        self.cell = modular_groups(graph.adjacency, SETTINGS.resolution, rng, SETTINGS.climbs)
        self.links = graph.adjacency.contract(self.cell, int(self.cell.max()) + 1)
        self.sizes = np.bincount(self.cell)
        self.volumes = np.bincount(self.cell, graph.volumes).astype(float)
        between = graph.with_edges(graph.crossing(self.cell))
        self.between = between.with_edges(between.weight >= SETTINGS.detached)
        self.ends = self.cell[self.between.tail], self.cell[self.between.head]
        self.groups: dict[bytes, borders.Group] = {}

    def merged(self, is_gap: Callable[[Mask, Mask], bool]) -> Ints:
        """Each point's group, once all borders are gaps. One is judged again if a side grows."""
        group = np.arange(len(self.sizes), dtype=np.int32)
        gaps: set[tuple[int, int]] = set()
        while pair := next((each for each in self._touching(group) if each not in gaps), None):
            first, second = (group == each for each in pair)
            is_stray = min(self.sizes @ first, self.sizes @ second) < SETTINGS.least_points
            if not is_stray and is_gap(first, second):
                gaps.add(pair)
            else:
                group[second] = pair[0]
                gaps = {each for each in gaps if not {*each} & {*pair}}
        return without_gaps(group)[self.cell]

    def _touching(self, group: Ints) -> list[tuple[int, int]]:
        """Pairs of groups, by falling Ncut between them."""
        links = self.links.contract(group, len(group))
        tail, head, volume = links.tails(), links.neighbor, np.bincount(group, self.volumes)
        order = np.argsort(-links.weight * (1 / volume[tail] + 1 / volume[head]), kind="stable")
        order = order[((tail < head) & (links.weight >= SETTINGS.detached))[order]]
        return list(zip(tail[order].tolist(), head[order].tolist(), strict=True))

    def border(self, first: Mask, second: Mask) -> borders.Measures:
        tail, head = self.ends
        edges = self.between.with_edges(first[tail] & second[head] | second[tail] & first[head])
        starts, ends = self.points[edges.tail], self.points[edges.head]
        border = borders.Border(
            weights=edges.weight,
            spacings=np.maximum(self.spacings[edges.tail], self.spacings[edges.head]),
            lengths=np.linalg.norm(starts - ends, axis=1),
            middles=(starts + ends) / 2,
        )
        return borders.border_measures(self._group(first), self._group(second), border)

    def _group(self, cells: Mask) -> borders.Group:
        if (key := cells.tobytes()) not in self.groups:
            nodes = np.flatnonzero(cells[self.cell])
            sampled = self.rng.permutation(nodes)[: borders.SETTINGS.sample]
            core, median = np.quantile(self.spacings[sampled], [borders.SETTINGS.core, 0.5])
            self.groups[key] = borders.Group(
                size=len(nodes),
                inner_cut=self._inner_ncut(cells) * self.volumes[cells].sum() / 4,  # equal halves
                outer_cut=self.links.weight_leaving(np.flatnonzero(cells).astype(np.int32)),
                core_spacing=core,
                spacing=median,
                disorder=self.disorder[sampled].mean(),
                sample=self.points[sampled],
            )
        return self.groups[key]

    def _inner_ncut(self, cells: Mask) -> float:
        if np.count_nonzero(cells) > SETTINGS.many_cells:
            return borders.inner_ncut(self.links.within(cells), self.volumes[cells], self.rng)
        nodes = cells[self.cell]
        inside = self.graph.adjacency.within(nodes)
        return borders.inner_ncut(inside, self.graph.volumes[nodes], self.rng)
