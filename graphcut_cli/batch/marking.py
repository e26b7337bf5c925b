"""Giving each input its own share of `--marks`, so that no job opens a whole data set's file."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from graphcut_cli.batch.folders import walk
from graphcut_cli.batch.journal import state_of
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.feedback import InputError, collect_notes, counted, note
from graphcut_cli.files.kinds import suffix_of
from graphcut_cli.files.marks.annotations import SUFFIXES, Finder, read_annotations
from graphcut_cli.files.marks.classes import LISTS, Classes
from graphcut_cli.files.marks.coco import DataSet
from graphcut_cli.files.marks.sources import MarksFile

MOST_NAMED = 5


def with_marks(sources: Sequence[Source], given: str, request: Request) -> list[Source]:
    finder = Finder(given)
    if finder.data_set:
        files = _excerpts(sources, finder, finder.data_set, request.is_batch)
        if request.is_batch and _writes_yolo(request):
            _tell_classes(finder.data_set.classes, "They follow the ids of COCO's categories.")
    else:
        files = _own_files(sources, finder, request)
    if request.takes_corrections and all(file.is_missing for file in files):
        _tell_of_no_corrections("marks", given)
    return [source._replace(marks=file) for source, file in zip(sources, files, strict=True)]


def check_corrections(sources: Sequence[Source], request: Request) -> None:
    """Any image may lack them, so a misspelt folder would pass in silence."""
    for kind, pattern in request.mark_patterns().items():
        paths = (request.marks_of(source)[kind] for source in sources)
        if request.may_lack(kind) and not any(map(os.path.lexists, paths)):
            _tell_of_no_corrections(kind, pattern)


def _tell_of_no_corrections(kind: str, given: str) -> None:
    note(f"{kind} {given}: it has nothing for any input, so no result is corrected.")


def _excerpts(
    sources: Sequence[Source], finder: Finder, data_set: DataSet, is_batch: bool
) -> list[MarksFile]:
    if not is_batch:
        return [finder.find(source.path, source.name) for source in sources]
    files = [finder.excerpt(None)] * len(sources)
    claims = defaultdict(list)
    for at, source in enumerate(sources):
        try:
            if match := data_set.find(source.path, source.name):
                claims[match.place].append((match.strength, at))
        except InputError as error:
            files[at] = MarksFile(finder.given, str(error))
    # train/1.jpg and val/1.jpg may both end as a listed name does, and only one can be meant.
    for place, rivals in claims.items():
        greatest = max(rivals)[0]
        best = [at for strength, at in rivals if strength == greatest]
        paths = " or ".join(sources[at].path for at in best[:2])
        unsure = MarksFile(finder.given, f"its {data_set.names[place]!r} could be {paths}.")
        for at in best:
            files[at] = finder.excerpt(place) if len(best) == 1 else unsure
    unused = [name for place, name in enumerate(data_set.names) if place not in claims]
    _tell_of(finder, unused, "listed image", "not among the inputs")
    _tell_of(finder, data_set.unknown_ids, "image id", "with annotations, but not among its images")
    return files


def _own_files(sources: Sequence[Source], finder: Finder, request: Request) -> list[MarksFile]:
    files = [finder.find(source.path, source.name) for source in sources]
    if not finder.is_per_image and len(sources) > 1:
        files = _shared(files[0], sources, request)
    present = [file.path for file in files if not file.is_missing]
    if finder.is_per_image and request.is_batch:
        _tell_of(finder, _unused_files(finder, present, request), "file", "with no image")
    is_yolo = set(map(suffix_of, present)) == {".txt"}
    if request.is_batch and is_yolo and not request.takes_corrections:
        # YOLO's own rule: an image that shows no object needs no file.
        bare = [each.path for each, file in zip(sources, files, strict=True) if file.is_missing]
        _tell_of(finder, bare, "image", "with no file, and so with no marked object")
        files = [file._replace(problem=None) if file.is_missing else file for file in files]
    if request.is_batch and not finder.classes and _writes_yolo(request):
        classes = _classes_in(sources, files)
        files = [file._replace(classes=classes) for file in files]
    return [
        file if file.is_missing else file._replace(state=tuple(state_of(file.path) or ()))
        for file in files
    ]


def _shared(file: MarksFile, sources: Sequence[Source], request: Request) -> list[MarksFile]:
    """One image's marks can serve all, as for a fixed camera. Its corrections are its own."""
    stem = os.path.splitext(os.path.abspath(file.path))[0]
    names = [source.name for source in sources]
    owners = {name for name in names if stem.endswith(os.sep + name)}
    owners = owners or {name for name in names if os.path.basename(name) == os.path.basename(stem)}
    if owners and request.takes_corrections:
        owner = max(sorted(owners), key=len)
        return [file._replace(is_missing=name != owner) for name in names]
    note(f"marks {file.path}: these marks are laid on all {len(sources):,} images.")
    return [file] * len(sources)


def _writes_yolo(request: Request) -> bool:
    return suffix_of(request.outputs.get("outlines", "")) == ".txt"


def _unused_files(finder: Finder, used: Sequence[str], request: Request) -> list[str]:
    """Only a folder of marks is searched: a pattern may start anywhere, and hold anything."""
    folder, suffixes = finder.folder or ".", set(map(suffix_of, used)) or set(SUFFIXES)
    is_named_alike = finder.is_folder or os.path.basename(finder.given).startswith("{name}.")
    if not is_named_alike or folder == ".":
        return []
    known = set(map(os.path.normpath, [*used, *request.outputs.values()]))
    paths = (os.path.join(folder, path) for path, is_plain in walk(folder) if is_plain)
    return [
        path
        for path in paths
        if suffix_of(path) in suffixes
        and os.path.normpath(path) not in known
        and not os.path.basename(path).startswith((*LISTS, "README"))
    ]


def _classes_in(sources: Sequence[Source], files: Sequence[MarksFile]) -> Classes:
    """YOLO numbers the classes, and every image must do so alike."""
    names = set()
    for source, file in zip(sources, files, strict=True):
        with suppress(InputError, OSError), collect_notes():  # its own job reports these
            names |= {entry.identity.name for entry in read_annotations(file, source.path).entries}
    classes = tuple(enumerate(sorted(filter(None, names))))
    _tell_classes(classes, "A classes.txt beside the marks sets their order.")
    return classes


def _tell_classes(classes: Classes, why: str) -> None:
    if classes:
        listed = ", ".join(f"{number} {name!r}" for number, name in classes)
        note(f"YOLO's classes are {listed}. {why}")


def _tell_of(finder: Finder, names: Sequence[object], noun: str, fault: str) -> None:
    if names:
        listed = [*map(str, names[:MOST_NAMED]), *["..."] * (len(names) > MOST_NAMED)]
        note(f"marks {finder.given}: {counted(len(names), noun)} {fault}: {', '.join(listed)}")
