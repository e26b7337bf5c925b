"""Writing one result's outputs, whole and together."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphcut_cli.files.atomic import Transaction, Witness
from graphcut_cli.files.targets import is_stream
from graphcut_cli.methods.roads import GraphResult
from graphcut_cli.outputs.style import Style
from graphcut_cli.outputs.table import OUTPUTS, check_path, suffix_of

if TYPE_CHECKING:
    from graphcut_cli.imaging.segmentation import Segmentation


def check_format(name: str, path: str, kind: str, has_background: bool) -> None:
    """A pipe or a device, such as /dev/stdout, needs no extension."""
    if suffix_of(path) or not is_stream(path):
        check_path(name, path, kind, has_background)


def write_outputs(
    paths: Mapping[str, str],
    result: "GraphResult | Segmentation",
    style: Style,
    witness: Witness | None = None,
) -> None:
    if not paths:
        return
    subject: Any = result
    if isinstance(result, GraphResult):
        writers = import_module("graphcut_cli.outputs.graphs")
    else:
        from graphcut_cli.outputs.rendering import Rendering

        writers, subject = import_module("graphcut_cli.outputs.images"), Rendering(result, style)
    with Transaction(witness) as transaction:
        for name, path in paths.items():
            suffix = suffix_of(path) or _usual_suffix(name, result)
            with transaction.open(path) as file:
                getattr(writers, f"write_{name}")(file, suffix, subject)


def _usual_suffix(name: str, result: "GraphResult | Segmentation") -> str:
    if isinstance(result, GraphResult):
        return OUTPUTS[name].suffixes["graph"][0]
    return ".tif" if result.labels.ndim == 3 else OUTPUTS[name].suffixes["image"][0]
