"""The three ways from an input to a result. The commands and the Python API share them.

A road is made of option classes, and takes exactly the options that those have as fields.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np

from graphcut_cli.core.arrays import Ints, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import Details, Partition
from graphcut_cli.feedback import InputError, UsageError
from graphcut_cli.files import kinds
from graphcut_cli.files.examples import ExampleSources
from graphcut_cli.files.graphs.direction import note_unused_direction
from graphcut_cli.files.graphs.listing import NamedGraph, assemble
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.terminals import Terminals
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.marks.sources import MarkSources
from graphcut_cli.files.networks.options import NetworkOptions
from graphcut_cli.files.numbers import plain_number
from graphcut_cli.imaging.segments.recipe import GraphRecipe
from graphcut_cli.methods.method import Method
from graphcut_cli.methods.mincut import MinimumCut
from graphcut_cli.methods.objects import ObjectCut

if TYPE_CHECKING:  # each road loads its readers when it is taken
    from graphcut_cli.files.images.reader import ImageSource
    from graphcut_cli.imaging.image import Image
    from graphcut_cli.imaging.likeness.finding import Likeness
    from graphcut_cli.imaging.objects.marks import Marks
    from graphcut_cli.imaging.segmentation import Objects
    from graphcut_cli.imaging.segments.image_graph import Segments
    from graphcut_cli.imaging.shapes.sight import Sight

Options = Mapping[str, Any]
Kind = TypeVar("Kind")


@dataclass(frozen=True, eq=False)
class GraphResult:
    named: NamedGraph
    partition: Partition

    @property
    def labels(self) -> Ints:
        return self.partition.labels

    @property
    def value(self) -> float:
        return self.partition.value

    @property
    def details(self) -> Details:
        return self.partition.details

    @property
    def node_count(self) -> int:
        return self.named.graph.node_count

    @property
    def edge_count(self) -> int:
        return self.named.graph.edge_count


@dataclass(frozen=True)
class GraphRoad:
    """A graph is read, and cut as it is."""

    kind: ClassVar[str] = "graph"
    method: Method
    reading: GraphOptions
    terminals: Terminals | None = None

    @classmethod
    def of(cls, method: Method, options: Options) -> "GraphRoad":
        terminals = built_from(options, Terminals) if method.takes_terminals else None
        return cls(method, built_from(options, GraphOptions), terminals)

    def read(self, source: Any) -> NamedGraph:
        if isinstance(source, str | os.PathLike):
            from graphcut_cli.files.graphs.reader import read_listing

            listing = read_listing(os.fspath(source), self.reading)
        else:
            from graphcut_cli.files.graphs.objects import from_object

            listing = from_object(source, self.reading)
        if self.terminals is not None:
            return self.terminals.assemble(listing, self.reading, self.method.weight_use)
        note_unused_direction(listing)
        return assemble(listing, self.reading, use=self.method.weight_use)

    def cut(self, named: NamedGraph) -> GraphResult:
        if named.points is None:
            partition = self.method.cut(named.graph)
        else:
            partition = self.method.cut_points(named.graph, named.points)
        if named.infinite is not None and self.method.weight_use == "capacities":
            if not (isinstance(self.method, MinimumCut) and self.method.allows_infinite_cut):
                _refuse_infinite_cut(named.graph, named.infinite, partition.labels)
            if partition.flow is not None:
                # The stand-in lets flow run in circles, and no edge needs more than the total.
                weight = np.where(named.infinite, plain_number(partition.value), named.graph.weight)
                bounded = self.method.cut(replace(named.graph, weight=weight))
                partition = replace(partition, flow=bounded.flow)
        if isinstance(self.method, MinimumCut):
            partition = self.method.completed(partition, named)
        return GraphResult(named.as_given(), partition)


def _refuse_infinite_cut(graph: Graph, infinite: Mask, labels: Ints) -> None:
    if not infinite[graph.crossing(labels)].any():
        return
    if graph.sources:
        raise InputError("every cut is infinite: infinite edges lead from a source to a sink.")
    if graph.with_edges(infinite).components()[0] == 1:
        raise InputError("every cut is infinite: infinite edges join all the nodes.")
    raise InputError("the trials found only infinite cuts. Run more of them, or use mincut.")


@dataclass(frozen=True)
class SegmentRoad:
    """An image becomes a graph, whose parts are painted back on to its pixels."""

    kind: ClassVar[str] = "image"
    method: Method
    reading: ImageOptions
    recipe: GraphRecipe
    networks: NetworkOptions

    @classmethod
    def of(cls, method: Method, options: Options) -> "SegmentRoad":
        reading, recipe = built_from(options, ImageOptions), built_from(options, GraphRecipe)
        return cls(method, reading, recipe, built_from(options, NetworkOptions))

    def __post_init__(self) -> None:
        if self.networks.pretrained and self.recipe.graph == "pixels":
            raise UsageError("--pretrained would be ignored, as --graph pixels uses only colour.")

    def read(self, source: "ImageSource") -> "Image":
        from graphcut_cli.files.images.reader import read_image

        return read_image(source, self.reading)

    def cut(self, image: "Image") -> "Segments":
        sight = self.networks.sight_of(image, self.method.jobs)
        segments = self.method.segment(self.recipe.build(image, self.method.least_nodes, sight))
        return replace(segments, details=segments.details | self.networks.details)


@dataclass(frozen=True)
class ObjectRoad:
    """Marks give each pixel its odds of being an object, and a cut on the pixels decides."""

    kind: ClassVar[str] = "image"
    method: ObjectCut
    reading: ImageOptions
    marks: MarkSources
    networks: NetworkOptions
    examples: ExampleSources

    @classmethod
    def of(cls, method: ObjectCut, options: Options) -> "ObjectRoad":
        reading, marks = built_from(options, ImageOptions), built_from(options, MarkSources)
        networks = built_from(options, NetworkOptions)
        return cls(method, reading, marks, networks, built_from(options, ExampleSources))

    def __post_init__(self) -> None:
        if self.examples and self.method.auto:
            raise UsageError("--like says what to find, so drop --auto.")
        if self.takes_corrections or self.marks:
            return
        if self.marks.avoid and not self.method.instances:
            raise UsageError("--avoid says where the object is not. Add --point, --box or --auto.")
        if self.method.exact:
            raise UsageError("--exact needs --box, --point, --scribbles, --trimap or --auto.")

    @property
    def takes_corrections(self) -> bool:
        """Whether the objects are found without marks, so that any marks only mend them."""
        return self.method.auto or bool(self.examples)

    def likeness(self) -> "Likeness":
        return self.examples.learned(self.reading, self.networks, self.method.jobs)

    def read(self, source: "ImageSource") -> "tuple[Image, Marks]":
        from graphcut_cli.files.marks.reader import read_marked_image

        stack = bool(self.examples) and self.likeness().is_of_volumes
        return read_marked_image(source, self.reading, self.marks, self.takes_corrections, stack)

    def cut(self, marked: "tuple[Image, Marks]") -> "Objects":
        image, marks = marked
        if self.takes_corrections or self.marks:
            return self.cut_seen(image, marks, self.networks.sight_of(image, self.method.jobs))
        return self._completed(self.method.count(image, marks, self.networks), marks)

    def cut_seen(self, image: "Image", marks: "Marks", sight: "Sight | None") -> "Objects":
        """For a caller that keeps what the networks have seen from one cut to the next."""
        if self.examples:
            objects = self.method.cut_like(image, marks, self.likeness(), sight)
        else:
            objects = self.method.cut_out(image, marks, sight)
        return self._completed(objects, marks)

    def _completed(self, objects: "Objects", marks: "Marks") -> "Objects":
        return replace(objects, details=objects.details | self.networks.details, marks=marks)


Road = GraphRoad | SegmentRoad | ObjectRoad


def roads_for(method: Method, options: Options) -> dict[str, Road]:
    """The road for each kind of input that this method and these options are for."""
    if isinstance(method, ObjectCut):
        return {"image": ObjectRoad.of(method, options)}
    for_graphs = GraphRoad.of(method, options)
    if for_graphs.terminals:
        return {"graph": for_graphs}
    return {"graph": for_graphs, "image": SegmentRoad.of(method, options)}


def kind_of_input(path: str, roads: Mapping[str, Road]) -> str:
    """`--format` makes any file a graph. A `.npy` can be either, so other options count too."""
    for_graphs, for_images = roads.get("graph"), roads.get("image")
    if isinstance(for_graphs, GraphRoad) and for_graphs.reading.format:
        return "graph"
    if kinds.split_suffix(path)[1] == ".npy":
        if for_images is None:
            return "graph"
        if for_graphs is None or for_images.reading != ImageOptions():
            return "image"
    return "image" if kinds.is_image(path) else "graph"


def built_from(options: Options, kind: type[Kind]) -> Kind:
    """Give a class the options that it has fields for. None leaves the default."""
    given = {name: options.get(name) for name in _field_names(kind)}
    return kind(**{name: value for name, value in given.items() if value is not None})


def options_taken(road: Road) -> set[str]:
    parts = (getattr(road, name) for name in _field_names(road))
    return {name for part in parts if is_dataclass(part) for name in _field_names(part)}


def _field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.init]
