"""Writing one result's outputs, whole and together."""

import os
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from graphcut_cli.files.atomic import Transaction, Witness
from graphcut_cli.files.kinds import suffix_of
from graphcut_cli.methods.roads import GraphResult, Road
from graphcut_cli.outputs.collection import Collection, Piece, collector_of
from graphcut_cli.outputs.style import Style
from graphcut_cli.outputs.table import OUTPUTS

if TYPE_CHECKING:
    from graphcut_cli.imaging.segmentation import Segmentation


class Origin(NamedTuple):
    """Where a result came from, for the outputs that say so."""

    input: str = ""
    name: str = ""
    road: Road | None = None
    folder: str = ""  # where the input's path starts, for a worker that is elsewhere


def write_outputs(
    paths: Mapping[str, str],
    result: "GraphResult | Segmentation",
    style: Style,
    origin: Origin = Origin(),  # noqa: B008
    witness: Witness | None = None,
) -> None:
    if not paths:
        return
    subject = _subject(result, style, input=os.path.join(origin.folder, origin.input), paths=paths)
    kind = "graphs" if isinstance(result, GraphResult) else "images"
    writers = import_module(f"graphcut_cli.outputs.{kind}")
    with Transaction(witness) as transaction:
        for name, path in paths.items():
            suffix = suffix_of(path) or _usual_suffix(name, result)
            with transaction.open(path) as file:
                if OUTPUTS[name].collector:
                    collector = collector_of(name)
                    piece = Piece(origin.input, origin.name, collector.piece(subject))
                    collector.join(file, suffix, Collection([piece], origin.road))
                else:
                    getattr(writers, f"write_{name}")(file, suffix, subject)


def pieces_of(
    names: Iterable[str], result: "GraphResult | Segmentation", style: Style
) -> dict[str, Any]:
    """This result's share of each output that collects a run."""
    return {name: collector_of(name).piece(_subject(result, style)) for name in names}


def _subject(result: "GraphResult | Segmentation", style: Style, **places: Any) -> Any:
    """What a writer gets."""
    if isinstance(result, GraphResult):
        return result
    from graphcut_cli.outputs.rendering import Rendering

    return Rendering(result, style, **places)


def _usual_suffix(name: str, result: "GraphResult | Segmentation") -> str:
    if isinstance(result, GraphResult):
        return OUTPUTS[name].suffixes["graph"][0]
    suffixes = OUTPUTS[name].suffixes["image"]
    return ".tif" if result.labels.ndim == 3 and ".tif" in suffixes else suffixes[0]
