"""Where an image's marks are to be found."""

import os
import re
from dataclasses import dataclass, replace
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

from graphcut_cli.checks import listed, require_number
from graphcut_cli.feedback import UsageError

if TYPE_CHECKING:
    from graphcut_cli.files.images.reader import ImageSource

_NUMBER = r"([-+]?(?:\d{1,12}(?:\.\d*)?|\.\d+)(?:[eE][-+]?0?\d)?)"
_POINT, _BOX = (
    re.compile(
        r"\s*[\[(]?\s*" + r"(?:\s*[,;]\s*|\s+)".join([_NUMBER] * count) + r"[\s,;]*[\])]?[\s,;]*"
    )
    for count in (2, 4)
)
# The extension that each kind of marks has, when a folder is given for it.
SUFFIXES = {"box": ".txt", "scribbles": ".png", "trimap": ".png"}


class Corners(NamedTuple):
    """A box as it was given, before it is rounded to pixels."""

    left: float
    top: float
    right: float
    bottom: float


class MarksFile(NamedTuple):
    """Where `--marks` has one image's annotations. It travels with the image's job."""

    path: str
    problem: str | None = None  # that fails this image
    is_missing: bool = False  # whether there is nothing for this image
    excerpt: str | None = None  # its share of a COCO file, which is then not opened again
    classes: tuple[tuple[int, str], ...] = ()  # each one's number and name
    state: tuple[int, ...] = ()  # its size and time, so that `--resume` sees a change


@dataclass(frozen=True, kw_only=True)
class MarkSources:
    """Text is a path, or a folder or pattern of paths."""

    box: tuple[Corners, ...] | str | None = None
    marks: MarksFile | str | None = None
    scribbles: "ImageSource | None" = None
    trimap: "ImageSource | None" = None
    point: tuple[tuple[float, float], ...] = ()
    avoid: tuple[tuple[float, float], ...] = ()

    def __post_init__(self) -> None:
        if self.box is not None:
            object.__setattr__(self, "box", _boxes_or_path(self.box))
        if isinstance(self.marks, os.PathLike):
            object.__setattr__(self, "marks", os.fspath(self.marks))
        if not isinstance(self.marks, MarksFile | str | None):
            raise UsageError("--marks must be the path of a file or a folder.")
        if self.box is not None and self.marks is not None:
            raise UsageError("--box and --marks both say what the objects are. Give one of them.")
        object.__setattr__(self, "point", _points("--point", self.point))
        object.__setattr__(self, "avoid", _points("--avoid", self.avoid))

    def __bool__(self) -> bool:
        given = (getattr(self, kind) for kind in (*SUFFIXES, "marks"))
        return bool(self.point) or any(each is not None for each in given)

    def paths(self) -> dict[str, str]:
        given = {kind: getattr(self, kind) for kind in SUFFIXES}
        return {kind: path for kind, path in given.items() if isinstance(path, str)}

    def at(self, paths: dict[str, Any]) -> "MarkSources":
        """With the paths of one input's own files."""
        return replace(self, **paths)


def parse_box(text: str) -> Corners | None:
    """Four numbers, however they are separated."""
    match = _BOX.fullmatch(text)
    return Corners(*map(float, match.groups())) if match else None


def _points(option: str, given: Any) -> tuple[tuple[float, float], ...]:
    """One point or several, each as two numbers or as their text."""
    points = list(given) if hasattr(given, "__iter__") and not isinstance(given, str) else [given]
    if points and isinstance(points[0], Real):
        points = [points]
    checked = []
    for point in points:
        match = _POINT.fullmatch(point) if isinstance(point, str) else None
        x, y = map(float, match.groups()) if match else listed(option, point, "X,Y", count=2)
        for number in (x, y):
            require_number(option, number)
        checked.append((float(x), float(y)))
    return tuple(checked)


def _boxes_or_path(given: Any) -> tuple[Corners, ...] | str | None:
    """One box or several. The command gives an empty tuple for none."""
    if isinstance(given, tuple) and not given:
        return None
    is_list = hasattr(given, "__iter__") and not isinstance(given, str | bytes)
    items = list(given) if is_list and getattr(given, "ndim", None) != 0 else [given]
    are_boxes = all(hasattr(item, "__len__") or isinstance(item, os.PathLike) for item in items)
    if not (items and are_boxes):  # then they are the numbers of one
        items = [items if is_list else given]
    boxes = list(map(_corners_or_path, items))
    if len(boxes) == 1 and isinstance(boxes[0], str):
        return boxes[0]
    if any(isinstance(box, str) for box in boxes):
        raise UsageError("--box takes numbers, as often as needed, or one file with all the boxes.")
    return tuple(box for box in boxes if isinstance(box, Corners))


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
