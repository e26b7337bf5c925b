"""`mincut`: the global minimum cut, or the minimum cut between sources and sinks."""

from dataclasses import dataclass, replace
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


@dataclass(frozen=True, kw_only=True)
class GlobalCut(Method):
    """A method that finds the lightest cut of all, which in an image is rarely what is wanted."""

    weight_use = "capacities"
    all_cuts: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_switch("--all", self.all_cuts)

    def segment(self, built: "ImageGraph") -> "Segments":
        if built.graph.node_count < 2:
            raise InputError("the image is one flat region, so it has no cut.")
        # In a folder of both kinds, only the graphs have their cuts listed.
        segments = Method.segment(replace(self, all_cuts=False), built)
        if (share := np.count_nonzero(segments.labels == 2) / segments.labels.size) < SPECK_SHARE:
            note(
                f"the lightest cut takes off only {share:.2%} of the image. To cut out an object, "
                "use mincut with --box or --auto; for segments, use ncut."
            )
        return segments


@dataclass(frozen=True, kw_only=True)
class MinimumCut(GlobalCut):
    name = "mincut"
    details = ("cuts",)
    takes_terminals = True
    flow: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_switch("--flow", self.flow)

    def cut(self, graph: Graph) -> Partition:
        if graph.sources and self.all_cuts:
            raise UsageError(
                "--all lists the cuts of a whole graph, not those between a source and a sink. "
                "Drop it, or them."
            )
        if graph.sources:
            from graphcut_cli.core.maxflow import source_sink_cut

            return source_sink_cut(graph, graph.sources, graph.sinks, with_flow=self.flow)
        if self.flow:
            raise UsageError("--flow needs --source and --sink; a global cut has no flow.")
        cut = minimum_cut(graph)
        if not self.all_cuts:
            return cut
        from graphcut_cli.core.all_cuts import all_minimum_cuts

        return cut.with_minimum_cuts(all_minimum_cuts(graph, cut))
