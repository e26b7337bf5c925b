"""Writing one result's outputs, whole and together."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphcut_cli.files.atomic import Transaction
from graphcut_cli.methods.roads import GraphResult
from graphcut_cli.outputs.style import Style
from graphcut_cli.outputs.table import suffix_of

if TYPE_CHECKING:
    from graphcut_cli.imaging.segmentation import Segmentation


def write_outputs(
    paths: Mapping[str, str], result: "GraphResult | Segmentation", style: Style
) -> None:
    if not paths:
        return
    subject: Any = result
    if isinstance(result, GraphResult):
        writers = import_module("graphcut_cli.outputs.graphs")
    else:
        from graphcut_cli.outputs.rendering import Rendering

        writers, subject = import_module("graphcut_cli.outputs.images"), Rendering(result, style)
    with Transaction() as transaction:
        for name, path in paths.items():
            with transaction.open(path) as file:
                getattr(writers, f"write_{name}")(file, suffix_of(path), subject)
