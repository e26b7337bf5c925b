"""Searching a folder for inputs, among outputs, marks and other files."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from graphcut_cli.batch.request import Request, Source
from graphcut_cli.feedback import InputError, UsageError, counted, note
from graphcut_cli.files import kinds
from graphcut_cli.methods.roads import kind_of_input
from graphcut_cli.outputs.table import OUTPUTS, flag

Matcher = Callable[[str], object]  # of paths below the folder


class Found(NamedTuple):
    sources: list[Source]
    bystanders: list[str]  # the other files in the input folders, but for our own outputs
    doubtful: list[str]  # sources that are named as outputs are, with no proof that they are


def search(folder: str, request: Request, report: str | None) -> Found:
    from graphcut_cli.batch.ownership import Ownership

    contents = dict(walk(folder))
    ownership = Ownership(folder, contents, request, report)
    wanted = _wanted_kinds(request)
    is_named_as_output = _output_matcher(folder, request, report)
    is_marks = _marks_matcher(folder, request)
    candidates, videos, bystanders, unproven = [], [], [], set()
    for relative, is_plain_file in contents.items():
        (name, suffix), path = kinds.split_suffix(relative), os.path.join(folder, relative)
        if is_named_as_output(relative):
            if ownership.proves(path):
                continue
            unproven.add(path)
        kind = _kind_of(path, request) if is_plain_file else None
        if kind and kind in wanted and not is_marks(relative):
            candidates.append(Source(path, name, kind))
            continue
        bystanders.append(path)
        if is_plain_file and suffix in kinds.VIDEO_SUFFIXES and "image" in wanted:
            videos.append(Source(path, name, "image"))
    if any(source.kind == "image" for source in candidates):
        bystanders += [source.path for source in candidates if _is_text(source)]
        candidates = [source for source in candidates if not _is_text(source)]
    sources = candidates or videos  # one clip from a phone would outnumber all of its photos
    if not sources:
        sought = " or ".join(f"{kind}s" for kind in sorted(wanted))
        raise InputError(f"{folder}: the folder has no {sought}.")
    _tell_of_others(folder, contents, candidates, videos)
    return Found(sources, bystanders, [each.path for each in sources if each.path in unproven])


def walk(folder: str) -> Iterator[tuple[str, bool]]:
    """Each entry's path below the folder, and whether it is a file that is not hidden."""
    visited = {os.path.realpath(folder)}

    def below(prefix: str) -> Iterator[tuple[str, bool]]:
        try:
            names = sorted(os.listdir(os.path.join(folder, prefix)))
        except OSError as error:
            raise InputError(f"{error.filename}: cannot be searched: {error.strerror}.") from None
        for name in names:
            path = os.path.join(folder, prefix, name)
            if name.startswith("."):
                yield prefix + name, False
            elif not os.path.isdir(path):
                # A broken link is kept, so that it is reported; a pipe would block.
                yield prefix + name, os.path.isfile(path) or not os.path.exists(path)
            elif (real := os.path.realpath(path)) not in visited:
                visited.add(real)
                yield from below(prefix + name + os.sep)

    return below("")


def _wanted_kinds(request: Request) -> set[str]:
    wanted = set(request.roads).intersection(*(OUTPUTS[name].suffixes for name in request.outputs))
    if not wanted:
        raise UsageError(f"no input suits all of {', '.join(map(flag, request.outputs))}.")
    return wanted


def _kind_of(path: str, request: Request) -> str | None:
    """In a folder, only a known extension makes a file an input."""
    suffix = kinds.split_suffix(path)[1]
    if suffix == ".npy":
        return kind_of_input(path, request.roads)
    if suffix in kinds.IMAGE_SUFFIXES:
        return "image"
    return "graph" if suffix in kinds.GRAPH_SUFFIXES or suffix in kinds.TEXT_SUFFIXES else None


def _tell_of_others(
    folder: str, contents: Iterable[str], candidates: list[Source], videos: list[Source]
) -> None:
    if videos and candidates:
        note(
            f"{folder}: passed over {counted(len(videos), 'video')} among other inputs. To cut "
            f"its frames, name a video as an input: {videos[0].path}"
        )
    files = sum(not os.path.basename(path).startswith(".graphcut-") for path in contents)
    if passed := files - len(candidates) - len(videos):
        note(
            f"{folder}: passed over {counted(passed, 'file')}: hidden, of another kind, or "
            "this run's own."
        )


def _output_matcher(folder: str, request: Request, report: str | None) -> Matcher:
    outputs = [*request.patterns("image").values(), *request.patterns("graph").values(), report]
    return _matcher(_inside(folder, filter(None, outputs)))


def _marks_matcher(folder: str, request: Request) -> Matcher:
    marks = _inside(folder, request.mark_patterns().values())
    # Marks named just like their image could as well be another image.
    marks = [each for each in marks if os.path.splitext(each)[0] != "{name}"]
    shared = request.examples.label_paths() + request.pairs_paths()
    return _matcher(marks + _inside(folder, shared))


def _is_text(source: Source) -> bool:
    return kinds.split_suffix(source.path)[1] in kinds.TEXT_SUFFIXES


def _inside(folder: str, patterns: Iterable[str]) -> list[str]:
    """The patterns that lead into the folder, spelled from there."""
    start = os.path.join(os.path.realpath(folder), "")
    real = map(os.path.realpath, patterns)
    return [pattern.removeprefix(start) for pattern in real if pattern.startswith(start)]


def _matcher(patterns: Iterable[str]) -> Matcher:
    expressions = (re.escape(each).replace(re.escape("{name}"), ".+") for each in patterns)
    return re.compile("|".join(expressions), re.DOTALL).fullmatch
