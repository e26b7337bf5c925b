"""YOLO text: on each line a class, and a box or a polygon in fractions of the image."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from graphcut_cli.feedback import InputError
from graphcut_cli.files.kinds import split_frame
from graphcut_cli.files.marks.documents import COMMENT
from graphcut_cli.files.marks.entries import Annotations, Entry, Figure, as_points
from graphcut_cli.imaging.objects.marks import Identity

MOST_FRACTION = 1.5  # a box may stick out, but beyond this its numbers must be pixels


def read_yolo(text: str) -> Annotations:
    entries: list[Entry] = []
    for number, line in enumerate(text.splitlines(), 1):
        words = _words(COMMENT.sub("", line))
        is_header = not entries and len(words) >= 5 and all(word[0].isalpha() for word in words)
        if words and not is_header:
            entries.append(entry := Entry(f"line {number}"))
            with entry.reading():
                _read_line(words, entry)
    return Annotations(entries=entries, in_fractions=True)


def usual_places(folder: str, image_path: str, name: str) -> Iterator[str]:
    """Where in a folder YOLO's own tools keep an image's labels, if not under its name."""
    if (number := split_frame(image_path)[1]) is not None:
        yield os.path.join(folder, f"{os.path.dirname(name)}_{number}.txt")
        return
    image, home = Path(os.path.abspath(image_path)), os.path.abspath(folder)
    labels = _among_labels(image.parent) / f"{image.stem}.txt"
    input_folder = image.parents[name.count(os.sep)]
    # Were only some inputs' labels in the folder, the others would pass for having no objects.
    if labels.is_relative_to(home) and _among_labels(input_folder).is_relative_to(home):
        yield os.path.join(folder, labels.relative_to(home))


def _among_labels(folder: Path) -> Path:
    """With `labels` for the last `images` on its path."""
    for each in (folder, *folder.parents):
        if each.name == "images":
            return each.with_name("labels") / folder.relative_to(each)
    return folder


def _words(line: str) -> list[str]:
    """Between spaces, a comma can only be a decimal mark."""
    words = [word.strip(",") for word in re.findall(r'[^\s;"]+', line) if word.strip(",")]
    if len(words) >= 5:
        return [word.replace(",", ".") for word in words]
    return re.findall(r'[^\s;",]+', line)


def _read_line(words: list[str], entry: Entry) -> None:
    if len(words) < 5:
        raise InputError("is not YOLO's CLASS X Y WIDTH HEIGHT (corners in pixels go to --box)")
    if words[0][0].isalpha():
        entry.identity = Identity(words[0])
    elif (category := float(words[0])) >= 0 and category.is_integer():
        entry.identity = Identity(category=int(category))
    else:
        raise InputError("does not start with a class's number")
    values = [float(word) for word in words[1:]]
    if _is_pose(values):
        del values[4:]
    if len(values) % 2 and 0 <= (last := values.pop()) <= 1:  # above 1, it is a track's id
        entry.fields["score"] = last
    points = as_points(values, 2)
    if np.abs(points).max() > MOST_FRACTION:
        raise InputError("is not in fractions of the image, as YOLO's numbers are")
    if len(points) > 2:
        entry.figures = [Figure("polygon", points)]
    elif points[1].min() > 0:
        center, extent = points
        entry.figures = [Figure("box", np.array([center - extent / 2, center + extent / 2]))]
    else:
        raise InputError("has a box with no width or height")


def _is_pose(values: list[float]) -> bool:
    """A box, and then keypoints whose visibility is 0, 1 or 2."""
    visibilities = set(values[6::3])
    return len(values) % 3 == 1 and 2 in visibilities and visibilities <= {0, 1, 2}
