"""Finding the inputs in files and folders."""

import os
import re
from collections.abc import Callable, Iterator, Sequence

from graphcut_cli.batch.request import Request, Source
from graphcut_cli.feedback import InputError, UsageError, counted, note
from graphcut_cli.files import kinds
from graphcut_cli.methods.roads import kind_of_input
from graphcut_cli.outputs.table import OUTPUTS, flag


def find_sources(
    paths: Sequence[str], request: Request, report: str | None, was_written: Callable[[str], bool]
) -> list[Source]:
    """Files stay in the order given, and each folder is searched in sorted order."""
    if paths.count("-") > 1:
        raise UsageError("standard input (-) can be read only once.")
    sources = []
    for path in paths:
        if os.path.isdir(path):
            sources += _search(path, request, report, was_written)
        else:
            name = "stdin" if path == "-" else kinds.split_suffix(os.path.basename(path))[0]
            sources.append(Source(path, name, kind_of_input(path, request.roads)))
    return sources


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


def _search(
    folder: str, request: Request, report: str | None, was_written: Callable[[str], bool]
) -> list[Source]:
    wanted = set(request.roads)
    for option in request.outputs:
        wanted &= set(OUTPUTS[option].suffixes)
    is_own = _own_files(folder, request, report, was_written)
    sources, passed = [], 0
    for relative, is_plain_file in walk(folder):
        (name, suffix), path = kinds.split_suffix(relative), os.path.join(folder, relative)
        kind = "image" if suffix in kinds.IMAGE_SUFFIXES else "graph"
        known = kind == "image" or suffix in kinds.GRAPH_SUFFIXES or suffix in kinds.TEXT_SUFFIXES
        if is_plain_file and suffix == ".npy":
            kind = kind_of_input(path, request.roads)
        if is_plain_file and known and kind in wanted and not is_own(relative):
            sources.append(Source(path, name, kind))
        else:
            passed += not os.path.basename(relative).startswith(".graphcut-")
    if any(source.kind == "image" for source in sources):
        passed += len(sources)
        sources = [
            each for each in sources if kinds.split_suffix(each.path)[1] not in kinds.TEXT_SUFFIXES
        ]
        passed -= len(sources)
    if not sources:
        sought = " or ".join(f"{kind}s" for kind in sorted(wanted))
        if not wanted:
            raise UsageError(f"no input suits all of {', '.join(map(flag, request.outputs))}.")
        raise InputError(f"{folder}: the folder has no {sought}.")
    if passed:
        note(
            f"{folder}: passed over {counted(passed, 'file')}: hidden, of another kind, or "
            "this run's own."
        )
    return sources


def _own_files(
    folder: str, request: Request, report: str | None, was_written: Callable[[str], bool]
) -> Callable[[str], bool]:
    """Make a test for the outputs and marks that lie inside an input folder."""
    inside = os.path.join(os.path.realpath(folder), "")
    patterns = [*request.patterns("image").values(), *request.patterns("graph").values()]
    patterns += [*request.mark_patterns().values(), *filter(None, [report])]
    certain: list[str] = []
    possible: list[str] = []
    for pattern in map(os.path.realpath, patterns):
        if pattern.startswith(inside):
            pattern = pattern.removeprefix(inside)
            expression = re.escape(pattern).replace(re.escape("{name}"), ".+")
            # An output named just like its input could as well be another input.
            (possible if os.path.splitext(pattern)[0] == "{name}" else certain).append(expression)
    is_certain, is_possible = (
        re.compile("|".join(each), re.DOTALL).fullmatch for each in (certain, possible)
    )
    return lambda path: bool(is_certain(path) or (is_possible(path) and was_written(inside + path)))
