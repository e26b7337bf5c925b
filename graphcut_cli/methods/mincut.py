"""`mincut`: the global minimum cut, or the minimum cut between sources and sinks."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from graphcut_cli.checks import require_switch
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.mincut import minimum_cut
from graphcut_cli.core.partition import Partition
from graphcut_cli.feedback import InputError, UsageError, note
from graphcut_cli.methods.method import Method

if TYPE_CHECKING:
    from graphcut_cli.imaging.segments.image_graph import ImageGraph, Segments

SPECK_SHARE = 0.05


class GlobalCut(Method):
    """A method that finds the lightest cut of all, which in an image is rarely what is wanted."""

    def segment(self, built: "ImageGraph") -> "Segments":
        if built.graph.node_count < 2:
            raise InputError("the image is one flat region, so it has no cut.")
        segments = super().segment(built)
        if (share := np.count_nonzero(segments.labels == 2) / segments.labels.size) < SPECK_SHARE:
            note(
                f"the lightest cut takes off only {share:.2%} of the image. To cut out an object, "
                "use mincut with --box or --auto; for segments, use ncut."
            )
        return segments


@dataclass(frozen=True, kw_only=True)
class MinimumCut(GlobalCut):
    name = "mincut"
    takes_terminals = True
    flow: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_switch("--flow", self.flow)

    def cut(self, graph: Graph) -> Partition:
        if graph.sources:
            from graphcut_cli.core.maxflow import source_sink_cut

            return source_sink_cut(graph, graph.sources, graph.sinks, with_flow=self.flow)
        if self.flow:
            raise UsageError("--flow needs --source and --sink; a global cut has no flow.")
        return minimum_cut(graph)
