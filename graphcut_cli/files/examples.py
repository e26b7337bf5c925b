"""The examples of `--like`: where they are, reading them, and learning them once."""

import os
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from graphcut_cli.feedback import UsageError, naming
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.kinds import file_of, path_of
from graphcut_cli.files.networks.options import NetworkOptions
from graphcut_cli.files.targets import status_of

if TYPE_CHECKING:
    from graphcut_cli.files.images.reader import ImageSource
    from graphcut_cli.imaging.likeness.examples import Example
    from graphcut_cli.imaging.likeness.finding import Likeness

Pairs: TypeAlias = "Sequence[tuple[ImageSource, ImageSource]]"
_LEARNING = threading.Lock()  # a worker's threads wait for the first of them to learn


@dataclass(frozen=True, eq=False, repr=False)
class Learned:
    """Examples that are learned already, for `cut_out(image, like=...)`."""

    likeness: "Likeness"
    pretrained: bool
    paths: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Learned labels {self.likeness.numbers}>"


@dataclass(frozen=True, kw_only=True)
class ExampleSources:
    like: "Pairs | Learned" = ()
    instances: bool = False  # whether a label for each object means one class
    # The files' sizes and times, so that the journal and the workers notice a change.
    states: tuple[tuple[int, int] | None, ...] = field(default=(), init=False)
    _remembered: "list[Likeness]" = field(
        default_factory=list, init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        if not isinstance(self.like, Learned):
            object.__setattr__(self, "like", _pairs(self.like))
        statuses = map(status_of, self.paths())
        states = tuple(each and (each.st_size, each.st_mtime_ns) for each in statuses)
        object.__setattr__(self, "states", states)

    def __bool__(self) -> bool:
        return bool(self.like)

    def paths(self) -> list[str]:
        """The files that no output may replace."""
        if isinstance(self.like, Learned):
            return list(self.like.paths)
        paths = (path_of(each) for pair in self.like for each in pair)
        return [file_of(path) for path in paths if path]

    def label_paths(self) -> list[str]:
        """The files that are no inputs, even in an input folder."""
        pairs = () if isinstance(self.like, Learned) else self.like
        return [labels for _, labels in pairs if isinstance(labels, str)]

    def read(self, reading: ImageOptions) -> "list[Example]":
        from graphcut_cli.files.example_classes import as_classes
        from graphcut_cli.files.example_labels import read_labels
        from graphcut_cli.files.images.reader import read_image
        from graphcut_cli.imaging.likeness.examples import IGNORED, Example

        images, maps = [], []
        for image, labels in () if isinstance(self.like, Learned) else self.like:
            with _named(image):
                images.append(read_image(image, reading, stack=True))
            with _named(labels):
                maps.append(read_labels(labels, images[-1]))
            if (valid := images[-1].valid) is not None:
                maps[-1][~valid] = IGNORED
        return list(map(Example, images, as_classes(maps, self.instances)))

    def learned(self, reading: ImageOptions, networks: NetworkOptions, threads: int) -> "Likeness":
        """Examples in files are learned once in a process, and a forked worker inherits that."""
        if isinstance(self.like, Learned):
            if self.like.pretrained != networks.pretrained:
                raise UsageError("give --pretrained both to learn and to cut_out, or to neither.")
            return self.like.likeness
        are_files = all(isinstance(each, str) for pair in self.like for each in pair)
        with _LEARNING:
            remembered = _slot(self, reading, networks) if are_files else self._remembered
            if not remembered:
                remembered.append(_learn(self, reading, networks, threads))
            return remembered[0]


@lru_cache(4)
def _slot(*key: object) -> "list[Likeness]":
    """Where to keep what is learned, with any number of threads."""
    return []


def _learn(
    sources: ExampleSources, reading: ImageOptions, networks: NetworkOptions, threads: int
) -> "Likeness":
    from graphcut_cli.imaging.likeness.finding import Likeness

    examples = sources.read(reading)
    sight, *_ = [networks.sight_of(each.image, threads) for each in examples]
    return Likeness.learn(examples, sight.networks if sight else None)


def _pairs(given: Any) -> Pairs:
    """Paths become absolute, as a worker may have another current folder."""
    is_listed = isinstance(given, list | tuple)
    if not (is_listed and all(isinstance(each, list | tuple) and len(each) == 2 for each in given)):
        raise UsageError("--like must be a list of pairs, as in [(image, labels)].")

    def located(source: Any) -> Any:
        return os.path.abspath(source) if isinstance(source, str | os.PathLike) else source

    return tuple((located(image), located(labels)) for image, labels in given)


def _named(source: object) -> AbstractContextManager[None]:
    return naming(f"the example {source}" if isinstance(source, str) else "an example")
