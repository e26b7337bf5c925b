"""labelme JSON. docs/mark-files.md says how its shapes become objects."""

import base64
import io
import os
from pathlib import PurePath
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Floats, Shape
from graphcut_cli.feedback import InputError, note
from graphcut_cli.files.images.pictures import read_picture
from graphcut_cli.files.kinds import FRAME_SUFFIX, in_clip, split_frame
from graphcut_cli.files.marks.entries import Annotations, Entry, Figure, as_points, stated_size
from graphcut_cli.imaging.objects.marks import Identity
from graphcut_cli.imaging.objects.provenance import Fields

VERSION = "5.5.0"  # of the format; labelme reads those of its other releases too
BACKGROUND_LABELS = ("_background_", "__background__", "background")
IGNORED_LABEL = "__ignore__"
STROKE_WIDTH = 3  # labelme shows a thin line, so a wide one would mark what the user did not see
WIDEST_STROKE = 2000
_CIRCLE = np.exp(2j * np.pi * np.arange(96) / 96).view(float).reshape(-1, 2)


def read_labelme(document: Fields) -> Annotations:
    return read_with_owners(document)[0]


def read_with_owners(document: Fields) -> tuple[Annotations, list[Entry | None]]:
    """And for each shape, the object that it is part of."""
    shapes = [_shape(shape, place) for place, shape in enumerate(shapes_of(document), 1)]
    owners: list[Entry | None] = [None] * len(shapes)
    objects: dict[int, Entry] = {}  # by the place of the shape that starts each
    background = []
    # Areas come first, as clicks and strokes join them, and those off the object come last.
    for place, shape in sorted(enumerate(shapes), key=lambda each: _turn(each[1])):
        if shape.identity.name == IGNORED_LABEL:
            continue
        owner = owners[place] = _owner(shape, list(objects.values()))
        if shape.problem and (owner or _is_background(shape)):
            note(f"{shape.title} {shape.problem}, and is left out.")
        elif owner:
            owner.figures += shape.figures
        elif _is_background(shape):
            background += shape.figures
        else:
            objects[place] = owners[place] = shape
    annotations = Annotations(
        entries=[objects[place] for place in sorted(objects)],
        size=stated_size(document.get("imageWidth"), document.get("imageHeight")),
        background=background,
    )
    return annotations, owners


def shapes_of(document: Fields) -> list[Fields]:
    shapes = document.get("shapes")
    if not (isinstance(shapes, list) and all(isinstance(shape, dict) for shape in shapes)):
        raise InputError("its shapes are not a list of labelme's shapes.")
    return shapes


def header(image_path: str, own_path: str, shape: Shape) -> Fields:
    """All of a new file but its shapes."""
    image = {"imagePath": _path_from(own_path, image_path), "imageData": None}
    return {
        "version": VERSION,
        "flags": {},
        **image,
        "imageHeight": shape[0],
        "imageWidth": shape[1],
    }


def _path_from(own_path: str, image_path: str) -> str:
    """labelme looks for the image from the folder of its file."""
    if image_path in ("", "-"):
        return ""
    if (number := split_frame(image_path)[1]) is not None:  # once it is saved beside this file
        return in_clip("", number) + FRAME_SUFFIX
    folder = os.path.realpath(os.path.dirname(own_path))
    image_folder, name = os.path.split(image_path)
    path = os.path.join(os.path.realpath(image_folder), name)
    is_same_drive = os.path.splitdrive(path)[0] == os.path.splitdrive(folder)[0]
    return PurePath(os.path.relpath(path, folder) if is_same_drive else path).as_posix()


def _is_background(shape: Entry) -> bool:
    return (shape.identity.name or "").casefold() in BACKGROUND_LABELS


def _is_area(entry: Entry) -> bool:
    return any(figure.is_area for figure in entry.figures)


def _turn(shape: Entry) -> tuple[bool, bool]:
    return _is_background(shape), not _is_area(shape)


def _owner(shape: Entry, objects: list[Entry]) -> Entry | None:
    name, _, group = shape.identity
    if _is_area(shape) and (group is None or _is_background(shape)):
        return None
    if group is not None:
        members = [each for each in objects if each.identity.id == group]
        alike = [each for each in members if each.identity.name == name]
        # To labelme, a rider and a horse in one group are two instances.
        return next(iter(alike if _is_area(shape) else alike + members), None)
    if shape.problem:
        return None
    alike = [each for each in objects if each.identity.name == name and not each.problem]
    middle = shape.figures[0].points[len(shape.figures[0].points) // 2]
    around = {each: size for each in alike if (size := _size_around(each, middle))}
    loose = (each for each in alike if each.identity.id is None and not _is_area(each))
    return min(around, key=around.__getitem__) if around else next(loose, None)


def _size_around(entry: Entry, point: Floats) -> float:
    """The area of an object's extent, or 0 if the point is not in it."""
    if not (areas := [figure.points for figure in entry.figures if figure.is_area]):
        return 0
    first, last = np.concatenate(areas).min(axis=0), np.concatenate(areas).max(axis=0)
    return float(np.prod(last - first) * ((first <= point) & (point <= last)).all())


def _shape(shape: Fields, place: int) -> Entry:
    name = str(shape.get("label") if shape.get("label") is not None else "").strip() or None
    entry = Entry(f"shape {place}" + f" ({name!r})" * bool(name), Identity(name))
    entry.fields = {key: shape[key] for key in ("description", "flags", "score") if shape.get(key)}
    with entry.reading():
        if shape.get("group_id") not in (None, ""):
            entry.identity = Identity(name, id=int(shape["group_id"]))
            entry.fields["group_id"] = entry.identity.id
        entry.figures = _figures(shape.get("shape_type") or "polygon", shape)
        if _is_background(entry):
            entry.figures = [figure._replace(is_on=False) for figure in entry.figures]
    return entry


def _figures(kind: Any, shape: Fields) -> list[Figure]:
    points = as_points(shape["points"], 1)
    centers = np.floor(points) + 0.5  # labelme fills the pixels that an outline passes through
    match kind:
        case "rectangle":
            return [Figure("box", np.array([points.min(axis=0), points.max(axis=0)]))]
        case "polygon" | "oriented_rectangle" | "rotation":
            return [Figure("polygon", as_points(centers, 3))]
        case "circle":
            center, rim = as_points(points, 2, 2)
            return [Figure("polygon", center + 0.5 + np.hypot(*rim - center) * _CIRCLE)]
        case "point" | "points":
            sides = shape.get("point_labels") or [1] * len(points)
            clicks = zip(centers[:, None], sides, strict=True)
            return [Figure("click", click, side != 0) for click, side in clicks]
        case "line" | "linestrip":
            width = float(shape.get("width") or STROKE_WIDTH)
            if not 0 < width <= WIDEST_STROKE:
                raise InputError(f"has a width that is not from 1 to {WIDEST_STROKE}")
            return [Figure("stroke", centers, width=width)]
        case "mask":
            png = base64.b64decode(shape["mask"])
            mask = _mask_in(png)
            corner = np.floor(points.min(axis=0))
            return [Figure("mask", np.array([corner, corner + mask.shape[::-1]]), mask=mask)]
    raise InputError(f"is of the unknown type {kind!r}")


def _mask_in(png: bytes) -> np.ndarray:
    try:
        return read_picture(io.BytesIO(png), png[:32], None).samples[..., 0] > 0
    except (InputError, SyntaxError):
        raise InputError("has a mask that is not a PNG") from None
