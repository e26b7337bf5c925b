"""Where an image's marks are to be found."""

import os
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from graphcut_cli.checks import listed, require_number
from graphcut_cli.feedback import UsageError

if TYPE_CHECKING:
    from graphcut_cli.files.images.reader import ImageSource

_NUMBER = r"([-+]?(?:\d{1,12}(?:\.\d*)?|\.\d+)(?:[eE][-+]?0?\d)?)"
_BOX = re.compile(
    r"\s*[\[(]?\s*" + r"(?:\s*[,;]\s*|\s+)".join([_NUMBER] * 4) + r"[\s,;]*[\])]?[\s,;]*"
)
# The extension that each kind of marks has, when a folder is given for it.
SUFFIXES = {"box": ".txt", "scribbles": ".png", "trimap": ".png"}


class Corners(NamedTuple):
    """A box as it was given, before it is rounded to pixels."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, kw_only=True)
class MarkSources:
    """Text is a path, or a folder or pattern of paths."""

    box: Corners | str | None = None
    scribbles: "ImageSource | None" = None
    trimap: "ImageSource | None" = None

    def __post_init__(self) -> None:
        if self.box is not None:
            object.__setattr__(self, "box", _corners_or_path(self.box))

    def __bool__(self) -> bool:
        return any(getattr(self, kind) is not None for kind in SUFFIXES)

    def paths(self) -> dict[str, str]:
        given = {kind: getattr(self, kind) for kind in SUFFIXES}
        return {kind: path for kind, path in given.items() if isinstance(path, str)}

    def at(self, paths: dict[str, str]) -> "MarkSources":
        """With the paths of one input's own files."""
        return replace(self, **paths)


def parse_box(text: str) -> Corners | None:
    """Four numbers, however they are separated."""
    match = _BOX.fullmatch(text)
    return Corners(*map(float, match.groups())) if match else None


def _corners_or_path(box: object) -> Corners | str:
    if isinstance(box, os.PathLike):
        return os.fspath(box)
    if isinstance(box, str):
        if parse_box(box) is None and not box.strip("0123456789,.- "):
            raise UsageError(f"--box must be the four numbers X0,Y0,X1,Y1, not {box!r}.")
        return parse_box(box) or box
    corners = listed("--box", box, "the four numbers X0,Y0,X1,Y1", count=4)
    for number in corners:
        require_number("--box", number, least=-1e12, most=1e12)
    return Corners(*map(float, corners))
