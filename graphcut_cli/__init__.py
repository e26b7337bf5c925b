"""Cut graphs and segment images. The names load on first use, so the command starts quickly."""

from typing import TYPE_CHECKING, Any

from graphcut_cli.feedback import InputError, Note
from graphcut_cli.version import VERSION

if TYPE_CHECKING:
    from graphcut_cli.api.graphs import hcs, karger, mincut, ncut
    from graphcut_cli.api.images import cut_out, download, frame, frames, learn, score, segment
    from graphcut_cli.api.results import GraphCut, ImageCut, WeakPoint
    from graphcut_cli.files.examples import Learned

__version__ = VERSION
__all__ = [
    "GraphCut",
    "ImageCut",
    "InputError",
    "Learned",
    "Note",
    "WeakPoint",
    "cut_out",
    "download",
    "frame",
    "frames",
    "hcs",
    "karger",
    "learn",
    "mincut",
    "ncut",
    "score",
    "segment",
]


def __getattr__(name: str) -> Any:
    from importlib import import_module

    for module in ("results", "graphs", "images") if name in __all__ else ():
        if found := getattr(import_module(f"graphcut_cli.api.{module}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
