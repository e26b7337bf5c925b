"""`--marks`: finding an image's annotations, and reading them in their format."""

import os
from dataclasses import replace

from graphcut_cli.feedback import InputError, UsageError
from graphcut_cli.files.kinds import name_of, suffix_of
from graphcut_cli.files.marks.classes import Classes, classes_near
from graphcut_cli.files.marks.coco import DataSet, data_set_at, read_coco
from graphcut_cli.files.marks.documents import named, read_json, read_text
from graphcut_cli.files.marks.entries import Annotations, Entry
from graphcut_cli.files.marks.labelme import read_labelme
from graphcut_cli.files.marks.sources import MarksFile
from graphcut_cli.files.marks.yolo import read_yolo, usual_places

SUFFIXES = (".json", ".txt", ".xml")
NOT_LISTED = "it does not list this image."


class Finder:
    """The marks that a path, a pattern or a folder has for each image."""

    def __init__(self, given: str) -> None:
        self.given, self.data_set = given, None
        self.is_folder = os.path.isdir(given)
        self.is_per_image = self.is_folder or "{name}" in given
        self.folder = folder_of(given)
        with named("marks", given):
            os.stat(self.folder or "." if self.is_per_image else given)
        if not (self.is_folder or suffix_of(given) in SUFFIXES):
            raise UsageError(
                f"--marks cannot read {given}: the name must end in .json (COCO, labelme), .txt "
                "(YOLO) or .xml (Pascal VOC). Painted marks go to --scribbles."
            )
        if suffix_of(given) == ".json" and not self.is_per_image:
            with named("marks", given):
                self.data_set = data_set_at(given)
        self.classes: Classes = () if self.data_set else classes_near(self.folder)

    def find(self, image_path: str, name: str) -> MarksFile:
        """An image in memory has no path and no name."""
        if self.data_set:
            try:
                return self.excerpt(_place_in(self.data_set, image_path, name))
            except InputError as error:
                return MarksFile(self.given, problem=str(error))
        if self.is_per_image and not name:
            raise UsageError("an image in memory has no name, so --marks must be its own file.")
        paths = [self.given.replace("{name}", name)]
        if self.is_folder:
            paths = [os.path.join(self.given, name + suffix) for suffix in SUFFIXES]
        found = list(filter(os.path.lexists, paths))
        if self.is_folder and not found:
            found = list(filter(os.path.isfile, usual_places(self.given, image_path, name)))[:1]
        if len(found) > 1:
            pattern = os.path.join(self.given, "{name}" + suffix_of(found[0]))
            problem = f"{found[1]} is there too. Choose with a pattern, such as '{pattern}'."
            return MarksFile(found[0], problem=problem)
        if not found:
            problem = f"it has no {name}.json, .txt or .xml." if self.is_folder else "no such file."
            return MarksFile(self.given if self.is_folder else paths[0], problem, is_missing=True)
        return MarksFile(found[0], classes=self.classes)

    def excerpt(self, place: int | None) -> MarksFile:
        if place is None or self.data_set is None:
            return MarksFile(self.given, NOT_LISTED, is_missing=True)
        return MarksFile(self.given, excerpt=self.data_set.excerpts[place])


def folder_of(given: str) -> str:
    return given if os.path.isdir(given) else os.path.dirname(given.partition("{name}")[0])


def read_annotations(file: MarksFile, image_path: str) -> Annotations:
    if file.problem:
        raise InputError(file.problem)
    if file.excerpt is not None:
        return read_coco(file.excerpt)
    annotations = Annotations(entries=[]) if file.is_missing else _read_file(file.path, image_path)
    _name_classes(annotations.entries, file.classes)
    provenance = replace(annotations.provenance, has_classes=bool(file.classes))
    return replace(annotations, provenance=provenance)


def _read_file(path: str, image_path: str) -> Annotations:
    if suffix_of(path) == ".txt":
        return read_yolo(read_text(path))
    if suffix_of(path) == ".xml":
        from graphcut_cli.files.marks.voc import read_voc

        return read_voc(read_text(path))
    document = read_json(path)
    if isinstance(document, dict) and "shapes" in document:
        return read_labelme(document)
    data_set = DataSet(document)
    place = _place_in(data_set, image_path, name_of(image_path))
    if place is None:
        raise InputError(NOT_LISTED)
    annotations = read_coco(data_set.excerpts[place])
    for entry in annotations.entries:  # the numbers in one image's file mean nothing in a run
        entry.identity = entry.identity._replace(category=None)
    return replace(annotations, provenance=replace(annotations.provenance, image=None, ranks={}))


def _place_in(data_set: DataSet, image_path: str, name: str) -> int | None:
    if image_path in ("", "-"):
        if len(data_set.names) != 1:
            raise InputError("it finds images by their files' names, and this image has none.")
        return 0
    match = data_set.find(image_path, name)
    return match.place if match else None


def _name_classes(entries: list[Entry], classes: Classes) -> None:
    """A format gives a class's name or its number, and the list gives the other."""
    names, numbers = dict(classes), {name: number for number, name in classes}
    for entry in entries:
        name, category, _ = entry.identity
        if category is not None:
            entry.identity = entry.identity._replace(name=names.get(category))
        elif name is not None:
            entry.identity = entry.identity._replace(category=numbers.get(name))
