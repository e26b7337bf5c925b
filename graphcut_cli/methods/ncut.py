"""`ncut`: segments and clusters by normalized or average cut."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from graphcut_cli.checks import require_choice, require_number, require_switch
from graphcut_cli.core.arrays import Floats, Ints
from graphcut_cli.core.eigenpairs import eigenpairs, threshold_cut
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.ncut import normalized_cut, objective
from graphcut_cli.core.partition import Partition, largest_first
from graphcut_cli.feedback import InputError, UsageError, counted, note
from graphcut_cli.methods.method import Method

if TYPE_CHECKING:
    from graphcut_cli.files.graphs.listing import Points
    from graphcut_cli.imaging.segments.image_graph import ImageGraph, Segments

EIGENVECTORS = 6


def gap_odds(measures: dict[str, float]) -> float:
    """The log odds that a border between two groups of points parts two clusters."""
    from graphcut_cli.imaging.model import fitted

    features = {name: np.array([value]) for name, value in measures.items()}
    return float(fitted("point_gap").log_odds(features)[0])


@dataclass(frozen=True, kw_only=True)
class NormalizedCut(Method):
    name = "ncut"
    details = ("eigenvalues",)
    parts: int | Literal["auto"] | None = None
    max_ncut: float | None = None
    criterion: str = "normalized"
    threshold: float | None = None
    eigenvectors: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("--criterion", self.criterion, ("normalized", "average"))
        if isinstance(self.parts, str) and self.parts != "auto":
            raise UsageError(f"-k must be a whole number or auto, not {self.parts!r}.")
        require_number("-k", self.part_count, whole=True, least=1)
        require_number("--max-ncut", self.max_ncut, least=0)
        require_number("--threshold", self.threshold, least=0, below=1)
        require_switch("--eigenvectors", self.eigenvectors)
        if [self.parts, self.max_ncut, self.threshold].count(None) < 2:
            raise UsageError("-k, --max-ncut and --threshold each decide the parts. Choose one.")

    @property
    def part_count(self) -> int | None:
        return None if isinstance(self.parts, str) else self.parts

    @property
    def least_nodes(self) -> int:
        return self.part_count or 1

    def cut(self, graph: Graph) -> Partition:
        from graphcut_cli.core.communities import communities

        return self._cut_linked(graph, communities)

    def cut_points(self, graph: Graph, points: "Points") -> Partition:
        def clusters(linked: Graph, seed: int) -> Ints:
            from graphcut_cli.core.bottlenecks import point_clusters
            from graphcut_cli.core.neighbors import in_common_units

            places = points.coordinates[graph.adjacency.degrees() > 0]
            places = in_common_units(places) if points.is_rescaled else places
            return point_clusters(linked, places, gap_odds, seed)

        return self._cut_linked(graph, clusters, coarsen=True)

    def _cut_linked(
        self, graph: Graph, groups_of: Callable[[Graph, int], Ints], coarsen: bool = False
    ) -> Partition:
        """Isolated nodes are in no part, and are left out of the eigenproblem."""
        linked = graph.adjacency.degrees() > 0
        if not linked.any():
            raise InputError("the graph has no edge with a weight above 0.")
        inner = graph if linked.all() else graph.within(linked)
        if inner is not graph:
            note(f"part 0 holds {counted(graph.node_count - inner.node_count, 'isolated node')}.")
        if (count := inner.components()[0]) > 1:
            note(
                f"the graph's {count:,} components are separated first. --largest-component "
                "cuts the largest."
            )
        if self.parts == "auto":
            groups = largest_first(groups_of(inner, self.seed) + 1)
            found = Partition(groups, objective(inner, groups, self.criterion))
            found = self._with_eigenvectors(inner, found)
            if groups.max() == 1:
                note("no groups stand out from chance, so there is one part. -k 2 forces a split.")
            else:
                note(f"found {groups.max():,} parts.")
        else:
            found = self._cut(inner, self.max_ncut, thorough=True, coarsen=coarsen)
        labels = np.zeros(graph.node_count, np.int32)
        labels[linked] = found.labels
        vectors = None
        if found.eigenvectors is not None:
            vectors = np.zeros((graph.node_count, found.eigenvectors.shape[1]))
            vectors[linked] = found.eigenvectors
        return replace(found, labels=labels, eigenvectors=vectors)

    def segment(self, built: "ImageGraph") -> "Segments":
        from graphcut_cli.imaging.segments.field_graph import field_graph

        limit, count = self.max_ncut, built.graph.node_count
        if self.least_nodes > count and built.is_of_pixels:
            raise InputError(f"the image has only {counted(count, 'pixel')}. Lower -k.")
        if self.least_nodes > count:
            raise InputError(
                f"the image has only {counted(count, 'distinct region')}. Lower -k, or use "
                "--graph pixels."
            )
        if self.parts == 2:
            built = built.around_subject()
        if built.limits is None or self.part_count or self.threshold is not None:
            return built.segmentation(self._cut(built.graph, limit))
        if limit is None:
            limit = getattr(built.limits, self.criterion)
        found = self._cut(built.graph, limit, polish=False)
        labels = built.connected_segments(found.labels)
        if self.max_ncut is None and (field := field_graph(built, int(labels.max()))) is not None:
            return self._of_field(field)
        value = objective(built.graph, labels, self.criterion)
        return built.segmentation(replace(found, labels=labels, value=value))

    def _of_field(self, field: "ImageGraph") -> "Segments":
        count = field.graph.node_count
        note(
            f"this is a field of {count - 1:,} objects, so each is a segment. To count and measure "
            "them, use mincut --instances."
        )
        labels = np.arange(1, count + 1, dtype=np.int32)
        found = Partition(labels, objective(field.graph, labels, self.criterion))
        return field.segmentation(self._with_eigenvectors(field.graph, found))

    def _cut(
        self,
        graph: Graph,
        limit: float | None,
        polish: bool = True,
        thorough: bool = False,
        coarsen: bool = False,
    ) -> Partition:
        second = None
        if self.threshold is not None:
            second = eigenpairs(graph, 2, self.criterion, self.seed)[1][-1]
            found = threshold_cut(graph, second, self.threshold, self.criterion)
        else:
            found = normalized_cut(
                graph,
                parts=self.part_count or (min(2, graph.node_count) if limit is None else None),
                max_ncut=np.inf if limit is None else limit,
                criterion=self.criterion,
                seed=self.seed,
                polish=polish,
                coarsen=coarsen,
            )
            if thorough and limit is None and found.labels.max() == 2:
                from graphcut_cli.core.bisection import improved_bisection

                found = improved_bisection(graph, found, self.criterion, self.seed)
        return self._with_eigenvectors(graph, found, second)

    def _with_eigenvectors(
        self, graph: Graph, found: Partition, second: Floats | None = None
    ) -> Partition:
        """The eigenvectors that are shown are solved for last, so they cannot sway the parts."""
        if not self.eigenvectors:
            return found
        values, vectors = eigenpairs(graph, EIGENVECTORS, self.criterion, self.seed, second)
        return replace(found, details={"eigenvalues": values.tolist()}, eigenvectors=vectors.T)
