"""Refusing, before any work, a run whose outputs make no sense or would destroy something."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache

from graphcut_cli.batch.request import Request, Source, is_folder
from graphcut_cli.feedback import UsageError
from graphcut_cli.outputs.table import (
    OUTPUTS,
    check_path,
    check_suffix,
    flag,
    suffix_of,
    with_article,
)

REPORT_SUFFIXES = (".csv", ".json", ".jsonl")
_OWN_OPTIONS = {
    "graph": "marks and --auto are for images. Use --source and --sink",
    "image": "--source, --sink and --directed are for graphs. Use --box or --scribbles",
}


def as_output_path(path: str, is_batch: bool) -> str:
    """End a folder with a separator, so that later steps need not look at the disk."""
    is_bare = is_batch and not suffix_of(path) and "{name}" not in path
    return os.path.join(path, "") if os.path.isdir(path) or is_bare else path


def check_plan(request: Request, sources: Sequence[Source], report: str | None) -> None:
    kinds = kinds_of(sources)
    for kind in kinds - set(request.roads):
        path = next(source.path for source in sources if source.kind == kind)
        raise UsageError(f"{path} is {with_article(kind)}, but {_OWN_OPTIONS[kind]}.")
    for option, path in request.outputs.items():
        if kinds and not kinds & set(OUTPUTS[option].suffixes):
            raise UsageError(
                f"{flag(option)} is not for {next(iter(kinds))}s. Use -o for the parts."
            )
        if len(sources) > 1 and not is_folder(path) and "{name}" not in path:
            raise UsageError(
                f"with several inputs, {flag(option)} needs a folder or a pattern, such as "
                f"'out/{{name}}{suffix_of(path)}'."
            )
    for kind in sorted(kinds):
        for option, path in request.patterns(kind).items():
            if not suffix_of(path):
                raise UsageError(f"{flag(option)} {path} needs an extension, or a / for a folder.")
            check_path(option, path, kind, request.style.background is not None)
    if report:
        check_suffix("--report", report, REPORT_SUFFIXES)
    _check_collisions(request, sources, report)


def kinds_of(sources: Sequence[Source]) -> set[str]:
    """A missing file has no kind. It is reported as missing, whatever it was meant to be."""
    return {source.kind for source in sources if source.path == "-" or os.path.exists(source.path)}


def _check_collisions(request: Request, sources: Sequence[Source], report: str | None) -> None:
    real_folder = lru_cache(256)(os.path.realpath)

    def identity(path: str) -> object:
        """The same for all names of one file, through links and case-blind file systems too."""
        try:
            status = os.stat(path)
            return status.st_ino << 64 | status.st_dev
        except OSError:
            folder, name = os.path.split(os.path.realpath(path) if os.path.islink(path) else path)
            return os.path.normcase(os.path.join(real_folder(folder), name))

    def writes() -> Iterator[tuple[str, str]]:
        if report:
            yield report, "--report"
        for source in sources:
            for option, path in request.outputs_of(source).items():
                yield path, f"{flag(option)} of {source.path}"

    if not (request.outputs or report):
        return
    read = {
        identity(path) for each in sources for path in (each.path, *request.marks_of(each).values())
    }
    written = set()
    for path, writer in writes():
        target = identity(path)
        if target in read:
            raise UsageError(f"{writer} would replace the input {path}. Choose another path.")
        if target in written:
            other = next(who for each, who in writes() if identity(each) == target)
            raise UsageError(
                f"{other} and {writer} would both write {path}. Give them different paths."
            )
        written.add(target)
