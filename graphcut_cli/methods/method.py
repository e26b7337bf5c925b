"""What all methods share: a graph is cut as it is, and an image through its graph."""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from graphcut_cli.checks import require_number
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import Partition
from graphcut_cli.files.graphs.limits import WeightUse

if TYPE_CHECKING:  # a graph file should not wait for the image code to load
    from graphcut_cli.files.graphs.listing import Points
    from graphcut_cli.imaging.segments.image_graph import ImageGraph, Segments


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True, kw_only=True)
class Method:
    """A command's own options, and its algorithm. A new method needs only `name` and `cut`."""

    name: ClassVar[str]
    details: ClassVar[tuple[str, ...]] = ()  # the keys that its partitions' details may have
    takes_terminals: ClassVar[bool] = False
    weight_use: ClassVar[WeightUse] = "amounts"
    seed: int = 0
    jobs: int = field(default_factory=usable_cores, repr=False)  # results do not depend on it

    def __post_init__(self) -> None:
        require_number("--seed", self.seed, whole=True, least=0, below=2**64)
        require_number("--jobs", self.jobs, whole=True, least=1, most=1024)

    @property
    def least_nodes(self) -> int:
        """How many nodes an image's graph should have."""
        return 1

    def cut(self, graph: Graph) -> Partition:
        raise NotImplementedError

    def cut_points(self, graph: Graph, points: "Points") -> Partition:
        """Cut the nearest-neighbour graph of a table of points."""
        return self.cut(graph)

    def segment(self, built: "ImageGraph") -> "Segments":
        return built.segmentation(self.cut(built.graph))
