"""Outputs that can hold all the inputs of a run in one file.

Such an output names a module of this package as its `collector`. Each job calls that module's
`piece`, and its `join` writes the file: for a whole run, or for one input alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple, Protocol, cast

from graphcut_cli.methods.roads import Road
from graphcut_cli.outputs.table import OUTPUTS


class Piece(NamedTuple):
    input: str  # as the report gives it; empty for an image in memory
    name: str  # what {name} stands for
    content: Any  # what the collector's `piece` returned


@dataclass(frozen=True)
class Collection:
    pieces: Iterable[Piece]  # in input order, at least one. It can be gone through again
    road: Road | None  # the options, such as the marks' paths
    is_batch: bool = False  # whether the file is a whole run's


class Collector(Protocol):
    def piece(self, subject: Any, /) -> Any:
        """One input's share, from what a writer gets. It must come back from JSON unchanged."""

    def join(self, file: BinaryIO, suffix: str, collection: Collection, /) -> None: ...


def collector_of(name: str) -> Collector:
    return cast(Collector, import_module(f"graphcut_cli.outputs.{OUTPUTS[name].collector}"))
