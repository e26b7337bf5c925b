"""`hcs`: clusters that are highly connected."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from graphcut_cli.checks import require_number, require_switch
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.hcs import highly_connected_clusters
from graphcut_cli.core.partition import Partition
from graphcut_cli.feedback import UsageError, note
from graphcut_cli.methods.method import Method

if TYPE_CHECKING:
    from graphcut_cli.imaging.segments.image_graph import ImageGraph, Segments


@dataclass(frozen=True, kw_only=True)
class HighlyConnected(Method):
    name = "hcs"
    weight_use = "ignored"
    min_weight: float | None = None
    adopt: bool = False
    plain: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("--min-weight", self.min_weight, least=0)
        require_switch("--adopt", self.adopt)
        require_switch("--plain", self.plain)

    def cut(self, graph: Graph) -> Partition:
        if self.min_weight is not None:
            graph = graph.with_edges(graph.weight >= self.min_weight)
        elif (graph.weight != 1).any():
            note(
                "HCS counts edges and ignores their weights. --min-weight W drops the lighter ones."
            )
        return highly_connected_clusters(graph, plain=self.plain, adopt=self.adopt)

    def segment(self, built: "ImageGraph") -> "Segments":
        least = built.edge_affinity if self.min_weight is None else self.min_weight
        if least > 1:
            raise UsageError(f"--min-weight must be at most 1 for an image, not {least}.")
        graph = built.graph.with_edges(built.affinity >= least)
        labels = highly_connected_clusters(graph, plain=self.plain).labels
        if self.adopt:
            labels = built.connected_segments(built.adopt(labels, least))
        segments = built.segmentation(Partition(labels, 0))
        return replace(segments, value=int(segments.labels.max()))
