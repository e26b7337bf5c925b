"""`--coco`: one COCO file for a run, which keeps all else that a COCO `--marks` file holds."""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, BinaryIO

import numpy as np

from graphcut_cli.core.partition import part_sizes
from graphcut_cli.files.images.raster import Raster
from graphcut_cli.files.kinds import FRAME_SUFFIX, file_of
from graphcut_cli.files.marks.annotations import folder_of
from graphcut_cli.files.marks.classes import classes_near
from graphcut_cli.files.marks.coco import data_set_at
from graphcut_cli.files.marks.documents import named
from graphcut_cli.imaging.objects.provenance import Fields
from graphcut_cli.imaging.tracing import Ring, plain_polygons
from graphcut_cli.methods.roads import ObjectRoad
from graphcut_cli.outputs.collection import Collection, Piece
from graphcut_cli.outputs.named_parts import Parts
from graphcut_cli.outputs.rendering import Rendering

_UNDOING = {6: 8, 8: 6}  # EXIF's other orientations undo themselves


def piece(rendering: Rendering) -> Fields:
    parts = Parts.of(rendering, "--coco")
    labels, provenance = parts.labels, parts.provenance
    if is_from_coco := provenance.image is not None:  # its other fields are in its own frame
        back = _UNDOING.get(provenance.orientation, provenance.orientation)
        labels = Raster(samples=labels[..., None]).upright(back).samples[..., 0]
    polygons, areas = plain_polygons(labels, "corners"), part_sizes(labels.ravel())
    numbers = set(polygons)
    if is_from_coco and rendering.style.keep is None:  # no annotation is lost, even if it is empty
        numbers |= {part for part, fields in enumerate(provenance.objects, 1) if fields}
    objects = []
    for part in sorted(numbers):
        annotation = dict(parts.fields(part))
        if not is_from_coco:
            for key in ("id", "image_id", "category_id"):
                annotation.pop(key, None)
        if part in polygons:
            annotation |= _geometry(polygons[part], int(areas[part]), annotation.get("bbox"))
        else:
            annotation |= {"segmentation": [[0] * 6], "area": 0}
        if (confidence := parts.confidence(part)) is not None:
            annotation["mask_confidence"] = confidence
        objects.append(
            [parts.name(part), parts.identity(part).category, annotation | {"iscrowd": 0}]
        )
    height, width = labels.shape
    return {
        "image": (provenance.image or {}) | {"width": width, "height": height},
        "objects": objects,
        "crowds": list(provenance.crowds) if is_from_coco else [],
    }


def _geometry(rings: list[Ring], area: int, marked_box: Any) -> Fields:
    points = np.concatenate(rings)
    box = [*points.min(axis=0).tolist(), *np.ptp(points, axis=0).tolist()]
    geometry = {
        "segmentation": [ring.ravel().tolist() for ring in rings],
        "area": area,
        "bbox": box,
    }
    return geometry | ({"marked_bbox": marked_box} if marked_box else {})


def join(file: BinaryIO, suffix: str, collection: Collection) -> None:
    """Pieces are gone through several times, as together they may not fit in memory."""
    header: Fields = {"info": {}, "licenses": []} | _header(collection)
    classes: dict[str, int | None] = {}
    last_image = last_annotation = 0
    own_categories = {}
    for _, _, content in collection.pieces:
        annotations = [annotation for *_, annotation in content["objects"]] + content["crowds"]
        last_image = _greatest_id([content["image"]], last_image)
        last_annotation = _greatest_id(annotations, last_annotation)
        for name, number, annotation in content["objects"]:
            if "category_id" in annotation:
                own_categories[annotation["category_id"]] = name
            else:
                classes[name] = number
    categories = list(header.get("categories", []))
    listed = {str(category["id"]) for category in categories}
    categories += [
        {"id": key, "name": name} for key, name in own_categories.items() if str(key) not in listed
    ]
    is_like = isinstance(collection.road, ObjectRoad) and collection.road.examples
    category_ids = _category_ids(classes, categories, shift=0 if is_like else 1)

    def images() -> Iterator[tuple[Fields, Fields]]:
        ids = count(last_image + 1)
        for each in collection.pieces:
            image = each.content["image"]
            own_id = image["id"] if "id" in image else next(ids)
            yield {"id": own_id, "file_name": _file_name(each)} | image, each.content

    def all_annotations() -> Iterator[Fields]:
        ids = count(last_annotation + 1)
        for image, content in images():
            own = [{"category_id": category_ids.get(n)} | each for n, _, each in content["objects"]]
            for annotation in own + content["crowds"]:
                own_id = annotation["id"] if "id" in annotation else next(ids)
                yield {"id": own_id, "image_id": image["id"]} | annotation

    file.write(json.dumps(header | {"categories": categories})[:-1].encode())
    _write_list(file, "images", (image for image, _ in images()))
    _write_list(file, "annotations", all_annotations())
    file.write(b"}\n")


def _header(collection: Collection) -> Fields:
    """What COCO marks have beside images and annotations. The run has parsed them already.

    Of other marks, all the listed classes, so that the splits of a data set agree.
    """
    given = collection.road.marks.marks if isinstance(collection.road, ObjectRoad) else None
    if given is None:
        return {}
    path = given if isinstance(given, str) else given.path
    if path.lower().endswith(".json") and os.path.isfile(path):
        with named("marks", path):
            if data_set := data_set_at(path):
                return data_set.header
    classes = classes_near(folder_of(given)) if isinstance(given, str) else given.classes
    return {"categories": [{"id": number + 1, "name": name} for number, name in classes]}


def _category_ids(
    classes: dict[str, int | None], categories: list[Fields], shift: int
) -> dict[str, Any]:
    """Add the classes that `categories` lacks. COCO counts from 1, where YOLO does from 0."""
    ids = {category.get("name"): category["id"] for category in categories}
    new = {name: number for name, number in classes.items() if name not in ids}
    wished = {name: number + shift for name, number in new.items() if number is not None}
    if len({*wished.values(), *ids.values()}) < len(wished) + len(ids):
        wished = {}
    free = count(_greatest_id(categories, max(wished.values(), default=0)) + 1)
    added = {name: wished.get(name) or next(free) for name in sorted(new)}
    categories += [
        {"id": added[name], "name": name} for name in sorted(added, key=added.__getitem__)
    ]
    return {name: added[name] if name in added else ids[name] for name in classes}


def _greatest_id(entries: Iterable[Fields], least: int) -> int:
    return max([least, *(each["id"] for each in entries if isinstance(each.get("id"), int))])


def _file_name(each: Piece) -> str:
    is_frame = file_of(each.input) != each.input
    suffix = FRAME_SUFFIX if is_frame else os.path.splitext(each.input)[1]
    return each.name.replace(os.sep, "/") + suffix


def _write_list(file: BinaryIO, key: str, items: Iterable[Fields]) -> None:
    file.write(f',\n"{key}": ['.encode())
    for place, item in enumerate(items):
        file.write(b",\n" if place else b"\n")
        file.write(json.dumps(item, separators=(",", ":")).encode())
    file.write(b"\n]")
