"""Refusing, before any work, a run whose outputs make no sense or would destroy something."""

import os
from collections.abc import Iterator, Sequence

from graphcut_cli.batch.folders import Found
from graphcut_cli.batch.request import Request, Source, is_per_input
from graphcut_cli.feedback import UsageError
from graphcut_cli.files.collisions import Write, check_writes
from graphcut_cli.files.kinds import suffix_of
from graphcut_cli.files.targets import is_null, is_stream
from graphcut_cli.outputs.checks import check_format, check_suffix, is_bare_stream, with_article
from graphcut_cli.outputs.table import OUTPUTS, flag

REPORT_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl")
_OWN_OPTIONS = {
    "graph": "marks and --auto are for images. Use --source and --sink",
    "image": "--source, --sink and --directed are for graphs. Use --box or --scribbles",
}


def as_output_path(path: str, is_batch: bool) -> str:
    """End a folder with a separator, so that later steps need not look at the disk."""
    is_bare = is_batch and not suffix_of(path) and "{name}" not in path and not is_stream(path)
    return os.path.join(path, "") if path != "-" and (os.path.isdir(path) or is_bare) else path


def check_plan(request: Request, found: Found, report: str | None, resume: bool) -> None:
    sources = found.sources
    kinds = kinds_of(sources)
    for kind in kinds - set(request.roads):
        path = next(source.path for source in sources if source.kind == kind)
        raise UsageError(f"{path} is {with_article(kind)}, but {_OWN_OPTIONS[kind]}.")
    for option, path in request.outputs.items():
        if kinds and not kinds & set(OUTPUTS[option].suffixes):
            raise UsageError(
                f"{flag(option)} is not for {next(iter(kinds))}s. Use -o for the parts."
            )
        if len(sources) > 1:
            _check_takes_several(option, path, sources)
    for kind in sorted(kinds):
        for option, path in request.patterns(kind).items():
            if not (suffix_of(path) or is_stream(path)):
                raise UsageError(f"{flag(option)} {path} needs an extension, or a / for a folder.")
            check_format(option, path, kind, request.style)
    if report and not is_bare_stream(report):
        check_suffix("--report", report, REPORT_SUFFIXES)
    if request.outputs or report:
        writes = _writes(request, sources, report, resume)
        check_writes(writes, _reads(request, sources), found.bystanders)
    for path in found.doubtful:
        raise UsageError(
            f"{path} lies among the inputs and is named as an output, but is not known as "
            "graphcut's own. Choose another path for the outputs, or move that file away."
        )


def kinds_of(sources: Sequence[Source]) -> set[str]:
    """A missing file has no kind. It is reported as missing, whatever it was meant to be."""
    return {source.kind for source in sources if source.path == "-" or os.path.exists(source.file)}


def _check_takes_several(option: str, path: str, sources: Sequence[Source]) -> None:
    output, suffix = OUTPUTS[option], suffix_of(path)
    if output.collector or is_per_input(path) or is_null(path):
        return
    is_allowed = any(suffix in allowed for allowed in output.suffixes.values())
    example = f"out/{{name}}{suffix}" if is_allowed else "out/"
    is_one_clip = sources[0].file == sources[-1].file != sources[0].path
    raise UsageError(
        f"with several inputs, {output.flag} needs a folder or a pattern, such as "
        f"'{example}'.{' Or choose a frame with --page N.' * is_one_clip}"
    )


def _reads(request: Request, sources: Sequence[Source]) -> Iterator[str]:
    for source in sources:
        yield source.file
        yield from request.marks_of(source).values()
    yield from {each.marks.path for each in sources if each.marks and not each.marks.is_missing}
    yield from request.examples.paths() + request.pairs_paths()


def _writes(
    request: Request, sources: Sequence[Source], report: str | None, resume: bool
) -> Iterator[Write]:
    if report:
        yield Write(report, "--report")
    for option, path in request.collected_paths().items():
        yield Write(path, flag(option))
    for source in sources:
        name = "standard input" if source.path == "-" else source.path
        for option, path in request.outputs_of(source).items():
            yield Write(path, f"{flag(option)} of {name}", may_stand=resume)
