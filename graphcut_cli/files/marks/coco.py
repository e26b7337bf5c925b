"""COCO JSON: a data set's file, or a detector's list of results."""

import json
import os
from collections import defaultdict
from functools import lru_cache
from typing import Any

import numpy as np

from graphcut_cli.feedback import InputError, blamed_on_file
from graphcut_cli.files.images.raster import MAX_PIXELS
from graphcut_cli.files.kinds import file_of, name_of
from graphcut_cli.files.marks.documents import read_json
from graphcut_cli.files.marks.entries import Annotations, Entry, Figure, as_points, stated_size
from graphcut_cli.files.marks.file_names import FileNames, Match
from graphcut_cli.imaging.objects.marks import Identity
from graphcut_cli.imaging.objects.provenance import Fields, Provenance

_LISTS = ("images", "annotations")


class DataSet:
    """Each image's entries are kept as JSON text, which is small and is all that its job needs."""

    def __init__(self, document: Any) -> None:
        self.is_results = isinstance(document, list)
        if self.is_results:
            is_coco = all(isinstance(first, dict) and "image_id" in first for first in document[:1])
        else:
            is_coco = isinstance(document, dict) and "images" in document
        if not is_coco:
            raise InputError("it is neither COCO nor labelme JSON. Export it as one of those.")
        with blamed_on_file("COCO"):
            try:
                self._take(_as_data_set(document) if self.is_results else document)
            except KeyError as missing:
                raise InputError(f"an image, annotation or category has no {missing}.") from None

    def _take(self, document: Fields) -> None:
        self.header = {key: document[key] for key in document if key not in _LISTS}
        classes = {_number(each["id"]): each.get("name") for each in document.get("categories", [])}
        in_order = sorted(classes, key=lambda key: (isinstance(key, str), key))
        known = {key: [key, classes[key], rank] for rank, key in enumerate(in_order)}
        self.classes = tuple((rank, str(classes[key])) for rank, key in enumerate(in_order))
        by_image = defaultdict(list)
        for annotation in document.get("annotations") or []:
            by_image[_number(annotation["image_id"])].append(annotation)
        self.names, self.excerpts, seen = [], [], set()
        for image in document["images"]:
            if (key := _number(image["id"])) in seen:
                raise InputError(f"two images have the id {key!r}, so their objects are mixed up.")
            seen.add(key)
            own = by_image.pop(key, [])
            used = dict.fromkeys(_number(each.get("category_id")) for each in own)
            self.names.append(self._name_of(image))
            self.excerpts.append(json.dumps([image, own, [known[k] for k in used if k in known]]))
        self.unknown_ids = list(by_image)  # that annotations have, and no image
        self._file_names = FileNames(self.names)

    def _name_of(self, image: Fields) -> str:
        if self.is_results:
            return str(image.get("file_name") or f"{_number(image['id'])}.jpg")
        return str(image.get("file_name") or image.get("coco_url") or image["file_name"])

    def find(self, image_path: str, name: str) -> Match | None:
        """A list of results has only ids, which COCO's images are named by: 000000000139.jpg."""
        if (clip := file_of(image_path)) != image_path:  # a frame is listed as clip/000012.png
            image_path = os.path.join(os.path.dirname(clip), name_of(image_path))
        match = self._file_names.find(image_path, name)
        if match is None and self.is_results:
            stem = os.path.splitext(os.path.basename(image_path))[0]
            return self._file_names.find(f"{_number(stem)}.jpg", name)
        return match


def data_set_at(path: str) -> DataSet | None:
    """None for a labelme file. The last file is remembered, for as long as it is unchanged."""
    status = os.stat(path)
    return _parsed(os.path.realpath(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=1)
def _parsed(path: str, *state: int) -> DataSet | None:
    document = read_json(path)
    return None if isinstance(document, dict) and "shapes" in document else DataSet(document)


def read_coco(excerpt: str) -> Annotations:
    image, annotations, categories = json.loads(excerpt)
    names = {key: None if name is None else str(name) for key, name, _ in categories}
    size = stated_size(image.get("width"), image.get("height"))
    entries, crowds = [], []
    for place, annotation in enumerate(annotations, 1):
        if annotation.get("iscrowd") in (1, "1"):
            crowds.append(annotation)
            continue
        key, own_id = _number(annotation.get("category_id")), _number(annotation.get("id"))
        identity = Identity(names.get(key), _whole(key), _whole(own_id))
        title = f"object {place}" if own_id is None else f"annotation {own_id}"
        entries.append(entry := Entry(title, identity, fields=annotation))
        with entry.reading():
            entry.figures = _figures(annotation, size)
    ranks = {key: rank for key, _, rank in categories}
    provenance = Provenance(image=image, crowds=tuple(crowds), ranks=ranks)
    return Annotations(entries=entries, size=size, provenance=provenance)


def _as_data_set(results: list[Fields]) -> Fields:
    images = {}
    for result in results:
        named = {"file_name": result["file_name"]} if "file_name" in result else {}
        images[_number(result["image_id"])] = {"id": result["image_id"], **named}
    return {"images": list(images.values()), "annotations": results}


def _number(key: Any) -> Any:
    """Scripts write the same id as 7, 7.0 or "7"."""
    is_digits = isinstance(key, str) and key.isdecimal() and len(key) < 100
    return int(key) if is_digits or (isinstance(key, float) and key.is_integer()) else key


def _whole(key: Any) -> int | None:
    return key if isinstance(key, int) else None


def _figures(annotation: Fields, size: tuple[int, int] | None) -> list[Figure]:
    outline = annotation.get("segmentation") or []
    if isinstance(outline, dict):
        figures = _run_length_mask(outline, size)
    else:
        rings = outline if not outline or isinstance(outline[0], list) else [outline]
        polygons = [as_points(ring, 0) for ring in rings]
        figures = [Figure("polygon", each) for each in polygons if _has_area(each)]
    if annotation.get("bbox") or not figures:
        corner, extent = as_points(annotation["bbox"], 2, 2)
        if extent.min() > 0:
            figures.append(Figure("box", np.array([corner, corner + extent])))
        elif not figures:
            raise InputError("has a box with no width or height")
    return figures


def _has_area(polygon: np.ndarray) -> bool:
    return len(polygon) > 2 and bool(np.ptp(polygon, axis=0).all())


def _run_length_mask(encoded: Fields, size: tuple[int, int] | None) -> list[Figure]:
    """Runs go down the columns, and the first is of background."""
    (height, width), counts = encoded["size"], encoded["counts"]
    runs = np.array(_unpacked(counts) if isinstance(counts, str) else counts, np.int64)
    fits = size in (None, (width, height)) and runs.sum() == height * width <= MAX_PIXELS
    if not (fits and 0 <= runs.min() <= runs.max() <= MAX_PIXELS):
        raise InputError("has a mask of another size than the image")
    mask = np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(width, height).T
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return []
    left, top, right, bottom = columns[0], rows[0], columns[-1] + 1, rows[-1] + 1
    corners = as_points([left, top, right, bottom], 2)
    return [Figure("mask", corners, mask=mask[top:bottom, left:right].copy())]


def _unpacked(text: str) -> list[int]:
    """Signed numbers at five bits a letter. From the fourth on, each adds to the last but one."""
    runs: list[int] = []
    value = bits = 0
    for letter in text:
        goes_on, digit = divmod(ord(letter) - ord("0"), 32)
        value, bits = value | digit << bits, bits + 5
        if bits > 64:
            raise ValueError(text)
        if not goes_on:
            signed = value - (1 << bits) * (digit >= 16)
            runs.append(signed + (runs[-2] if len(runs) > 2 else 0))
            value = bits = 0
    return runs
