"""`mincut`: the global minimum cut, or the minimum cut between sources and sinks."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from graphcut_cli.checks import require_number, require_switch
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.mincut import minimum_cut
from graphcut_cli.core.partition import Partition, two_sides
from graphcut_cli.feedback import InputError, UsageError, collect_notes, counted, note
from graphcut_cli.files.graphs.limits import WeightUse
from graphcut_cli.files.graphs.listing import NamedGraph
from graphcut_cli.files.graphs.rows import quoted
from graphcut_cli.files.numbers import plain_number
from graphcut_cli.methods.method import Method

if TYPE_CHECKING:
    from graphcut_cli.files.graphs.pairs import NodePairs
    from graphcut_cli.imaging.segments.image_graph import ImageGraph, Segments

SPECK_SHARE = 0.05
MOST_NAMED = 10  # nodes in a note


@dataclass(frozen=True, kw_only=True)
class GlobalCut(Method):
    """A method that finds the lightest cut of all, which in an image is rarely what is wanted."""

    weight_use: ClassVar[WeightUse] = "capacities"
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
    tree: bool = False
    pairs: "NodePairs | None" = None
    weak_points: bool = False
    min_side: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_switch("--flow", self.flow)
        require_switch("--tree", self.tree)
        require_switch("--weak-points", self.weak_points)
        require_number("--min-side", self.min_side, whole=True, least=1)
        if self.min_side and not self.weak_points:
            raise UsageError("--min-side would be ignored without --weak-points.")

    @property
    def tree_option(self) -> str | None:
        """An option that needs the Gomory-Hu tree, if there is one."""
        asked = {"--tree": self.tree, "--weak-points": self.weak_points, "--pairs": self.pairs}
        return next(filter(asked.get, asked), None)

    @property
    def allows_infinite_cut(self) -> bool:
        """The tree has answers even where every cut is infinite. A list of all cuts has none."""
        return bool(self.tree_option) and not self.all_cuts

    @property
    def gives_weak_point(self) -> bool:
        """Whoever leaves out small sides does not want one printed or drawn either."""
        return bool(self.min_side) and not self.all_cuts

    def cut(self, graph: Graph) -> Partition:
        if graph.sources and self.tree_option:
            raise UsageError(
                f"{self.tree_option} is for a whole graph, not for a source and a sink. "
                "Drop it, or them."
            )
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
        if self.gives_weak_point:
            with collect_notes():  # which would be about a cut that is not the result
                return minimum_cut(graph)
        cut = minimum_cut(graph)
        if not self.all_cuts:
            return cut
        from graphcut_cli.core.all_cuts import all_minimum_cuts

        return cut.with_minimum_cuts(all_minimum_cuts(graph, cut))

    def completed(self, cut: Partition, named: NamedGraph) -> Partition:
        """Add the answers that need the nodes' names, or to know which edges are infinite."""
        if not self.tree_option:
            return cut
        from graphcut_cli.core.cut_tree import cut_tree
        from graphcut_cli.core.weak_points import weak_points

        tree, details = cut_tree(named.graph), dict(cut.details)
        if named.infinite is not None:
            tree = tree.with_infinite(stand_in=named.graph.weight.max())
            if named.infinite[named.graph.crossing(cut.labels)].any():
                cut = replace(cut, value=math.inf)
        if named.pairs is not None:
            rows = zip(named.pairs.tolist(), tree.between(*named.pairs.T).tolist(), strict=True)
            details["pairs"] = [
                {
                    "source": named.names[one],
                    "target": named.names[other],
                    "weight": cut_weight_cell(weight),
                }
                for (one, other), weight in rows
            ]
        points = weak_points(named.graph, tree, self.min_side or 1) if self.weak_points else None
        if points is not None and not len(points.weight):
            note(f"no cut of the tree parts {self.min_side or 1:,} or more nodes from the rest.")
        elif points and points.first_side is not None and self.gives_weak_point:
            labels = two_sides(named.graph, points.first_side).labels
            cut = replace(cut, labels=labels, value=float(points.weight[0]))
        return replace(cut, details=details, tree=tree, weak_points=points)


@dataclass(frozen=True, kw_only=True)
class VertexCut(MinimumCut):
    weight_use = "ignored"
    details = ("removed",)
    vertex_cut: bool = True  # the option that chooses this method

    def __post_init__(self) -> None:
        super().__post_init__()
        if other := self.tree_option or (self.all_cuts and "--all") or (self.flow and "--flow"):
            raise UsageError(f"{other} is about edges, and --vertex-cut about nodes. Choose one.")

    def cut(self, graph: Graph) -> Partition:
        from graphcut_cli.core.vertex_cut import vertex_cut, vertex_cut_between

        return vertex_cut_between(graph) if graph.sources else vertex_cut(graph)

    def completed(self, cut: Partition, named: NamedGraph) -> Partition:
        removed = [named.names[node] for node in np.flatnonzero(cut.labels == 0).tolist()]
        if removed and (parted := int(np.count_nonzero(cut.labels == 2))):
            shown = ", ".join(quoted(name) for name in removed[:MOST_NAMED])
            rest = f" and {len(removed) - MOST_NAMED:,} more" * (len(removed) > MOST_NAMED)
            note(f"the loss of {shown}{rest} cuts off {counted(parted, 'node')}.")
        return replace(cut, details={"removed": removed})

    def segment(self, built: "ImageGraph") -> "Segments":
        raise UsageError("--vertex-cut is for graphs, and this is an image.")


def cut_weight_cell(weight: float) -> float | str:
    """JSON has no number for infinity."""
    return "inf" if weight == math.inf else plain_number(weight)
