"""What the Python functions return."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from graphcut_cli.api.calling import public
from graphcut_cli.core.arrays import Array, Ints, Mask, Shape
from graphcut_cli.core.partition import Details
from graphcut_cli.feedback import InputError, UsageError
from graphcut_cli.files.kinds import file_of, name_of, path_of
from graphcut_cli.methods.roads import GraphResult, ObjectRoad, Road
from graphcut_cli.outputs.checks import check_format, check_style
from graphcut_cli.outputs.style import Style
from graphcut_cli.outputs.table import OUTPUTS

if TYPE_CHECKING:
    from graphcut_cli.imaging.segmentation import Segmentation
    from graphcut_cli.outputs.rendering import Rendering

Edge = tuple[Any, Any, float]
Path = str | os.PathLike[str]


class WeakPoint(NamedTuple):
    weight: float
    size: int  # of the smaller side,
    edges: list[Edge]  # on which each of these starts


class _Cut:
    """The caller may edit `labels`, as to merge two parts. They are checked before each use."""

    value: float
    labels: Ints
    details: Details

    def __init__(self, result: "GraphResult | Segmentation", road: Road, source: object) -> None:
        if result.details.get("stopped") == "interrupt":
            raise KeyboardInterrupt  # a script must not run on past Ctrl-C
        self.value, self.labels, self.details = result.value, result.labels, result.details
        self._road, self._shape = road, result.labels.shape
        self._input = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
        self._inputs = _files_read(source, road)

    def _checked_labels(self) -> Ints:
        return _checked(self.labels, self._shape)

    def _require(self, by_product: str, error: type[Exception] = AttributeError) -> None:
        if not getattr(self._road.method, by_product, False):
            raise error(f"this cut was made without {by_product}=True")

    def _save(
        self, result: "GraphResult | Segmentation", style: Style, given: dict[str, Path]
    ) -> None:
        from graphcut_cli.files.collisions import Write, check_writes
        from graphcut_cli.outputs.writing import Origin, write_outputs

        kind, has_marks = self._road.kind, isinstance(self._road, ObjectRoad)
        offered = [
            name
            for name, output in OUTPUTS.items()
            if kind in output.suffixes and (output.with_marks or not has_marks)
        ]
        paths = {name: os.fspath(path) for name, path in given.items() if path is not None}
        check_style(style, paths)
        for name, path in paths.items():
            if name not in offered:
                raise UsageError(f"this cut has no output {name}. It has {', '.join(offered)}.")
            if by_product := OUTPUTS[name].by_product:
                self._require(by_product, UsageError)
            check_format(name, path, kind, style)
        check_writes([Write(path, name) for name, path in paths.items()], self._inputs)
        write_outputs(paths, result, style, Origin(self._input, name_of(self._input), self._road))


class GraphCut(_Cut):
    """A partition of a graph. `labels[i]` is the part of `nodes[i]`: 1..k, or 0 for none."""

    def __init__(self, result: GraphResult, road: Road, source: object) -> None:
        super().__init__(result, road, source)
        self._result = result

    @cached_property
    def nodes(self) -> list[Any]:
        return list(self._result.named.names)

    def __repr__(self) -> str:
        parts = self.labels.max()
        return f"<GraphCut of {len(self.labels)} nodes: {parts} parts, value {self.value}>"

    @property
    def parts(self) -> list[list[Any]]:
        """The nodes of parts 1..k."""
        labels = self._checked_labels()
        parts: list[list[Any]] = [[] for _ in range(labels.max() + 1)]
        for node, label in zip(self.nodes, labels.tolist(), strict=True):
            parts[label].append(node)
        return parts[1:]

    @property
    def cut_edges(self) -> list[Edge]:
        return self._by_name(*self._edited().partition.cut_edges(self._result.named.graph))

    @property
    def flow(self) -> list[Edge]:
        """(from, to, amount) for each edge that carries some. Needs `flow=True`."""
        self._require("flow")
        return self._by_name(*self._result.partition.flows(self._result.named.graph))

    @property
    def minimum_cuts(self) -> list[list[Any]]:
        """The smaller side of each minimum cut. Needs `all_cuts=True`."""
        self._require("all_cuts")
        sides = self._result.partition.minimum_cuts or []
        return [[self.nodes[node] for node in side.tolist()] for side in sides]

    @property
    def weak_points(self) -> list[WeakPoint]:
        """The tree's cuts, lightest first and then largest first. Needs `weak_points=True`."""
        self._require("weak_points")
        points = self._result.partition.weak_points
        assert points is not None
        edges = iter(self._by_name(points.inner, points.outer, points.edge_weight))
        columns = (column.tolist() for column in (points.weight, points.size, points.edge_count))
        return [
            WeakPoint(weight, size, list(islice(edges, count)))
            for weight, size, count in zip(*columns, strict=True)
        ]

    @property
    def tree(self) -> list[Edge]:
        """The edges of the Gomory-Hu tree. Needs `tree=True`."""
        self._require("tree")
        assert self._result.partition.tree is not None
        return self._by_name(*self._result.partition.tree.edges())

    @property
    def pair_cuts(self) -> list[Edge]:
        """Each of the `pairs`, with the weight of its minimum cut."""
        if "pairs" not in self.details:
            raise AttributeError("this cut was made without pairs")
        return [
            (row["source"], row["target"], float(row["weight"])) for row in self.details["pairs"]
        ]

    @property
    def removed(self) -> list[Any]:
        """The nodes of a vertex cut. Needs `vertex_cut=True`."""
        self._require("vertex_cut")
        return list(self.details["removed"])

    @property
    def eigenvectors(self) -> Array:
        """A row per node and a column per vector. Needs `eigenvectors=True`."""
        self._require("eigenvectors")
        return np.asarray(self._result.partition.eigenvectors)

    @public
    def table(self) -> dict[str, list[Any]]:
        """The columns of `--table`, with a value for each part. `pandas.DataFrame` takes them."""
        from graphcut_cli.outputs.graph_measurements import graph_measurements

        return graph_measurements(self._result.named.graph, self._checked_labels())

    @public
    def save(self, **paths: Path) -> None:
        """Write the command's outputs, as in `save(labels="parts.csv", cut_edges="cut.csv")`."""
        self._save(self._edited(), Style(), paths)

    def _edited(self) -> GraphResult:
        partition = replace(self._result.partition, labels=self._checked_labels())
        return replace(self._result, partition=partition)

    def _by_name(self, tail: Array, head: Array, amount: Array) -> list[Edge]:
        rows = zip(tail.tolist(), head.tolist(), amount.tolist(), strict=True)
        return [(self.nodes[one], self.nodes[other], value) for one, other, value in rows]


class ImageCut(_Cut):
    """`labels` has the image's shape: parts 1..k, or 0 for none."""

    def __init__(self, result: "Segmentation", road: Road, source: object) -> None:
        super().__init__(result, road, source)
        self._result = result
        if (provenance := getattr(result, "provenance", None)) and provenance.path:
            self._inputs.append(provenance.path)  # the file that a folder of marks led to

    @property
    def confidence(self) -> list[float | None]:
        """For objects 1, 2, ..., the IoU to expect, or None for a number that `like` skips."""
        if "confidence" not in self.details:
            raise AttributeError("only the objects of cut_out have a confidence")
        return list(self.details["confidence"])

    def __repr__(self) -> str:
        return f"<ImageCut of shape {self.labels.shape}: {self.labels.max()} parts>"

    @public
    def mask(self, keep: Sequence[int] | None = None) -> Mask:
        """The kept parts; by default, the object."""
        return self._rendering(keep=keep).mask

    @public
    def cutout(
        self,
        keep: Sequence[int] | None = None,
        background: Sequence[int] | str | None = None,
        *,
        hard: bool = False,
    ) -> Array:
        """The kept parts as 8-bit RGBA, or as RGB on a background colour.

        `hard` gives the mask's own edge. A volume keeps its own values and channels.
        """
        return self._rendering(keep=keep, background=background, hard=hard).cutout().samples

    @public
    def alpha(self, keep: Sequence[int] | None = None) -> Array:
        """The kept parts' opacity, from 0 to 1."""
        return self._rendering(keep=keep).opacity / np.float32(255)

    @public
    def overlay(self) -> Array:
        """The image as RGB, with its parts tinted, outlined and numbered."""
        return self._rendering().overlay()

    @public
    def table(self) -> dict[str, list[Any]]:
        """The columns of `--table`, with a value for each part. `pandas.DataFrame` takes them."""
        from graphcut_cli.outputs.measurements import measurements

        return measurements(self._edited())

    @property
    def eigenvectors(self) -> Array:
        """Six values per pixel. Needs `eigenvectors=True`."""
        self._require("eigenvectors")
        return self._edited().eigenvectors()

    @public
    def save(
        self,
        *,
        keep: Sequence[int] | None = None,
        background: Sequence[int] | str | None = None,
        hard: bool = False,
        **paths: Path,
    ) -> None:
        """Write the command's outputs, as in `save(labels="parts.tif", cutout="cup.png")`."""
        rendering = self._rendering(keep=keep, background=background, hard=hard)
        self._save(rendering.result, rendering.style, paths)

    def _edited(self) -> Any:
        return replace(self._result, labels=self._checked_labels())

    def _rendering(self, **style: Any) -> "Rendering":
        from graphcut_cli.outputs.rendering import Rendering

        return Rendering(self._edited(), Style(**style))


def _files_read(source: object, road: Road) -> list[str]:
    """Those that `save` must not replace, from whichever folder is current by then."""
    sources = [source]
    if isinstance(road, ObjectRoad):
        sources += [*vars(road.marks).values(), *road.examples.paths()]
    if pairs := getattr(road.method, "pairs", None):
        sources.append(pairs.path)
    paths = filter(None, map(path_of, sources))
    return [path if path == "-" else os.path.realpath(file_of(path)) for path in paths]


def _checked(labels: object, shape: Shape) -> Ints:
    """A copy that kernels can index by, as they check no bounds."""
    given = np.asarray(labels)
    if given.shape != shape or given.dtype.kind not in "biu":
        raise InputError(f"labels must stay whole numbers, in the shape {shape}.")
    copy = np.array(given, np.int32 if given.dtype == np.int32 else np.int64, order="C")
    most = max(copy.size, 65535)
    if copy.min() < 0 or copy.max() > most:
        raise InputError(f"labels must stay from 0 to {most:,}.")
    return copy.astype(np.int32, copy=False)
