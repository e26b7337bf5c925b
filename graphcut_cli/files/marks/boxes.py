"""`--box`: typed corners, or a file with a box on each line."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from graphcut_cli.core.arrays import Shape
from graphcut_cli.feedback import InputError, blamed_on_file, note
from graphcut_cli.files.marks.documents import COMMENT, named
from graphcut_cli.files.marks.sources import Corners, parse_box
from graphcut_cli.imaging.objects.places import Box

NOWHERE = Box(0, 0, 0, 0)  # stands for an object that is left out, so the others keep their labels
_TITLES = [
    ("x0", "y0", "x1", "y1"),
    ("x1", "y1", "x2", "y2"),
    ("xmin", "ymin", "xmax", "ymax"),
    ("left", "top", "right", "bottom"),
]


def read_boxes(source: Sequence[Corners] | str, shape: Shape) -> tuple[Box, ...]:
    if not isinstance(source, str):
        return tuple(_checked(corners, shape) for corners in source)
    with named("box", source):
        boxes, problems = [], []
        for number, corners in _read_file(source).items():
            try:
                boxes.append(_checked(corners, shape))
            except InputError as error:
                boxes.append(NOWHERE)
                problems.append(f"line {number}: {str(error).rstrip('.')}")
        name_left_out(problems, len(boxes))
        return tuple(boxes)


def name_left_out(problems: Sequence[str], object_count: int) -> None:
    """A bad object costs only itself. If all are bad, the file is taken to be wrong."""
    if problems and len(problems) == object_count:
        others = f" None of its {object_count:,} objects can be used." * (object_count > 1)
        raise InputError(f"{problems[0]}.{others}")
    for problem in problems:
        note(f"{problem}. It gets no pixels.")


def _checked(corners: Corners, shape: Shape) -> Box:
    """A box may stick out of the image."""
    text, (height, width) = ",".join(f"{side:.12g}" for side in corners), shape[-2:]
    if max(corners) <= 1.5 and (any(side % 1 for side in corners) or min(height, width) > 3):
        raise InputError(
            f"the box {text} is in fractions. Give X0,Y0,X1,Y1 in pixels; the image is "
            f"{width} x {height}."
        )
    box = Box(*map(round, corners))
    if box.right <= box.left or box.bottom <= box.top:
        raise InputError(
            f"the box {text} is empty. It is X0,Y0,X1,Y1: two corners, not a corner and a size."
        )
    if box.left >= width or box.top >= height or box.right <= 0 or box.bottom <= 0:
        raise InputError(f"the box {text} is outside the image, which is {width} x {height}.")
    return box


def _without_header(lines: dict[int, str]) -> dict[int, str]:
    """A header says which columns are the corners. Any others are passed over."""
    first = next(iter(lines.values()), "")
    delimiter = next((each for each in "\t;," if each in first), " ")

    def cells(line: str) -> list[str]:
        with blamed_on_file("a table"):
            return next(
                csv.reader([line.strip(" []()")], delimiter=delimiter, skipinitialspace=True)
            )

    titles = [re.sub(r"[\W_]", "", cell).lower() for cell in cells(first)]
    corners = next((each for each in _TITLES if set(each) <= set(titles)), None)
    if corners is None:
        return {at: line.replace('"', "") for at, line in lines.items()}
    picked = {}
    for at, line in list(lines.items())[1:]:
        row = dict(zip(titles, cells(line), strict=False))
        is_table = len(row) > 1
        picked[at] = " ".join(row.get(title, "") or "?" for title in corners) if is_table else line
    return picked


def _read_file(path: str) -> dict[int, Corners]:
    """By line number. A lone box may also be spread over several lines."""
    text = Path(path).read_text("utf-8-sig", errors="replace")
    contents = enumerate((COMMENT.sub("", line) for line in text.splitlines()), 1)
    lines = _without_header({at: line for at, line in contents if line.strip(',; \t"')})
    if lone := parse_box("\n".join(lines.values())):
        return {min(lines): lone}
    if not lines:
        raise InputError("it has no box. Each line must be the four numbers X0,Y0,X1,Y1.")
    boxes = {}
    for number, line in lines.items():
        if (corners := parse_box(line)) is None:
            raise InputError(
                f"line {number} must be the four numbers X0,Y0,X1,Y1, and nothing else. YOLO "
                "files go to --marks."
            )
        boxes[number] = corners
    return boxes
