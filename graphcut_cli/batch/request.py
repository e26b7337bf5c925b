"""What a run is asked to do, and the paths that each input reads and writes."""

import os
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from graphcut_cli.files.atomic import Witness
from graphcut_cli.files.examples import ExampleSources
from graphcut_cli.files.kinds import file_of
from graphcut_cli.files.marks.sources import SUFFIXES, MarksFile
from graphcut_cli.methods.method import Method
from graphcut_cli.methods.roads import ObjectRoad, Road
from graphcut_cli.outputs.style import Style
from graphcut_cli.outputs.table import OUTPUTS


class Source(NamedTuple):
    """An input. Its name is its path below the folder it was found in, less the extension."""

    path: str
    name: str
    kind: str  # "graph" or "image"
    marks: MarksFile | None = None  # its share of --marks

    @property
    def file(self) -> str:
        """The path, but for a frame, its clip's."""
        return file_of(self.path)


@dataclass(frozen=True, kw_only=True)
class Request:
    roads: dict[str, Road]  # for each kind of input that the options are for
    outputs: dict[str, str]  # paths, folders (ending in a separator) or patterns, by name
    style: Style
    is_batch: bool = False  # whether there may be several inputs
    folder: str = ""  # where relative paths start, for a worker that is elsewhere
    witness: Witness | None = field(default=None, repr=False)  # of files that take no stamp

    @property
    def method(self) -> Method:
        return next(iter(self.roads.values())).method

    @property
    def examples(self) -> ExampleSources:
        road = self.roads.get("image")
        return road.examples if isinstance(road, ObjectRoad) else ExampleSources()

    def pairs_paths(self) -> list[str]:
        """The file of `--pairs`, if any. It is read for all inputs, and is none itself."""
        pairs = getattr(self.method, "pairs", None)
        return [pairs.path] if pairs else []

    def with_jobs(self, jobs: int) -> "Request":
        """With this many cores for each input."""
        changes = {"method": replace(self.method, jobs=jobs)}
        roads = {kind: replace(road, **changes) for kind, road in self.roads.items()}  # type: ignore[arg-type]
        return replace(self, roads=roads)

    def patterns(self, kind: str) -> dict[str, str]:
        """The outputs that this kind of input has, with folders spelled as patterns."""
        return {
            name: path + "{name}" + OUTPUTS[name].suffixes[kind][0] if is_folder(path) else path
            for name, path in self.outputs.items()
            if kind in OUTPUTS[name].suffixes
        }

    def outputs_of(self, source: Source) -> dict[str, str]:
        """The files that are this input's alone."""
        patterns, shared = self.patterns(source.kind), self.collected_paths()
        return _filled({name: patterns[name] for name in patterns if name not in shared}, source)

    def collected_paths(self) -> dict[str, str]:
        """The files that all the inputs share."""
        return {
            name: path
            for name, path in self.outputs.items()
            if self.is_batch and OUTPUTS[name].collector and not is_per_input(path)
        }

    def mark_patterns(self) -> dict[str, str]:
        road = self.roads.get("image")
        paths = road.marks.paths() if isinstance(road, ObjectRoad) else {}
        return {
            kind: os.path.join(path, "{name}" + SUFFIXES[kind]) if os.path.isdir(path) else path
            for kind, path in paths.items()
        }

    def marks_of(self, source: Source) -> dict[str, str]:
        return _filled(self.mark_patterns(), source)

    @property
    def takes_corrections(self) -> bool:
        road = self.roads.get("image")
        return isinstance(road, ObjectRoad) and road.takes_corrections

    def may_lack(self, kind: str) -> bool:
        """Whether an input needs no marks of this kind, as they only correct some results."""
        return self.takes_corrections and "{name}" in self.mark_patterns()[kind]

    def without_mark_files(self) -> "Request":
        """What holds for every input. The files of marks are each input's own matter."""
        road = self.roads.get("image")
        if not isinstance(road, ObjectRoad):
            return self
        typed = road.marks.at(dict.fromkeys([*road.marks.paths(), "marks"]))
        return replace(self, roads={"image": replace(road, marks=typed)})


def is_folder(path: str) -> bool:
    return path.endswith(("/", os.sep))


def is_per_input(path: str) -> bool:
    return is_folder(path) or "{name}" in path


def _filled(patterns: dict[str, str], source: Source) -> dict[str, str]:
    return {option: path.replace("{name}", source.name) for option, path in patterns.items()}
