"""From a command's options to its printed results."""

import json
import os
import sys
import time
from collections import Counter
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import chain
from typing import Any, TextIO

from graphcut_cli.batch.doubts import Doubtful
from graphcut_cli.batch.folders import Found
from graphcut_cli.batch.inputs import are_several, find_sources, outputs_beside
from graphcut_cli.batch.job import Outcome, run_job
from graphcut_cli.batch.plan import as_output_path, check_plan, kinds_of
from graphcut_cli.batch.report import reporting
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.cli.command import typed_options
from graphcut_cli.cli.terminal import (
    complain,
    mute_downloads,
    mute_image_libraries,
    print_result,
    progress_bar,
    tell,
)
from graphcut_cli.feedback import UsageError, collect_notes, counted, follow_progress, printable
from graphcut_cli.files.drafts import remove_abandoned_drafts
from graphcut_cli.files.numbers import format_number
from graphcut_cli.files.targets import descriptor_of
from graphcut_cli.methods.method import Method
from graphcut_cli.methods.roads import GraphRoad, ObjectRoad, built_from, options_taken, roads_for
from graphcut_cli.outputs.style import Style
from graphcut_cli.outputs.table import OUTPUTS, check_style


@dataclass(frozen=True)
class Run:
    inputs: tuple[str, ...]
    report: str | None = None
    as_json: bool = False
    quiet: bool = False
    resume: bool = False
    scheduler: str | None = None


def run(method_type: type[Method], options: dict[str, Any]) -> int:
    """Give each option to the class that has a field of its name; return the exit status."""
    settings = built_from(options, Run)
    paths = {name: options[name] for name in OUTPUTS if options.get(name) is not None}
    by_products = {OUTPUTS[name].by_product or "": True for name in paths}
    method = built_from(options | by_products, method_type)
    roads = roads_for(method, options)
    is_batch = are_several(settings.inputs, roads)
    request = Request(
        roads=roads,
        outputs={name: as_output_path(path, is_batch) for name, path in paths.items()},
        style=built_from(options, Style),
        is_batch=is_batch,
    )
    check_style([name for name, value in vars(request.style).items() if value], list(paths))
    _refuse_ignored(request, request.roads)
    if is_batch or settings.resume or settings.scheduler:
        return _run_batch(request, settings)
    return _run_one(request, settings)


def _refuse_ignored(request: Request, kinds: Collection[str]) -> None:
    """Every option that was typed must mean something to one of these kinds of input."""
    roads = [request.roads[kind] for kind in kinds]
    has_marks = any(isinstance(road, ObjectRoad) for road in roads)
    taken = {*vars(request.style), *(field.name for field in fields(Run))}
    taken |= {name for name, output in OUTPUTS.items() if output.with_marks or not has_marks}
    taken = taken.union(*map(options_taken, roads))
    for name, typed in typed_options().items():
        if roads and name not in taken:
            inputs = "marks or --auto" if has_marks else " or ".join(f"{kind}s" for kind in kinds)
            raise UsageError(f"{typed} would be ignored, as it does not go with {inputs}.")


def _prepare(request: Request, found: Found, settings: Run) -> None:
    check_plan(request, found, settings.report, settings.resume)
    _refuse_ignored(request, kinds := kinds_of(found.sources))
    if "image" in kinds:
        mute_image_libraries()
        road = request.roads["image"]
        if not isinstance(road, GraphRoad) and road.networks.pretrained and not settings.scheduler:
            mute_downloads(settings.quiet)
            road.networks.prepare()
        if isinstance(road, ObjectRoad) and road.examples:
            # A fault in an example is told once, and forked workers inherit what is learned.
            with collect_notes() as notes:
                road.examples.read(road.reading) if settings.scheduler else road.likeness()
            for message in [] if settings.quiet else notes:
                tell(f"note: {message}")


def _planned_sources(request: Request, settings: Run) -> list[Source]:
    with collect_notes() as notes:
        found = find_sources(settings.inputs, request, settings.report)
    _prepare(request, found, settings)
    for message in [] if settings.quiet else notes:
        tell(message)
    return found.sources


def _run_one(request: Request, settings: Run) -> int:
    [source] = _planned_sources(request, settings)
    if outputs_beside([source], request, settings.report):  # the next run must know them as ours
        from graphcut_cli.batch.journal import NAME, with_witness

        request = with_witness(request, os.path.join(os.path.dirname(source.path), NAME))
    with reporting(settings.report, request.method.details) as add_to_report:
        with progress_bar("trials", settings.quiet) as advance, follow_progress(advance):
            outcome = run_job(request, source)
        add_to_report(record := outcome.record)
    _show(outcome, settings, _results_stream(request, settings), with_path=False)
    if "error" in record:
        return 2 if outcome.is_misuse else 1
    if sys.stderr.isatty() and not settings.quiet:
        hint = "" if request.outputs else " Save them with -o, or see them with --overlay."
        tell(_summary(record["sizes"], "pixels" if source.kind == "image" else "nodes") + hint)
    return 130 if record.get("stopped") == "interrupt" else 0


def _summary(sizes: list[int], unit: str) -> str:
    listed = [f"{size:,}" for size in sizes[:5]] + ["..."] * (len(sizes) > 5)
    return f"{counted(len(sizes), 'part')}, with {', '.join(listed) or 'no'} {unit}."


def _run_batch(request: Request, settings: Run) -> int:
    from graphcut_cli.batch.collecting import collecting
    from graphcut_cli.batch.journal import Journal, with_witness
    from graphcut_cli.batch.runner import local_workers, run_jobs

    started, journal = time.monotonic(), Journal(request, settings.report)
    if settings.resume and not journal.path:
        raise UsageError("--resume needs an output or --report, beside which the journal is kept.")
    sources, results = _planned_sources(request, settings), _results_stream(request, settings)

    # With fewer inputs than cores, each job may use several.
    processes = min(request.method.jobs, len(sources))
    threads = 1 if settings.scheduler else request.method.jobs // processes
    request = request.with_jobs(threads)
    if journal.path:
        request = with_witness(request, journal.path)
    workers = partial(local_workers, processes)
    if settings.scheduler:
        from graphcut_cli.batch.cluster import cluster_workers

        workers = partial(cluster_workers, settings.scheduler, tell)
        request = replace(request, folder=os.getcwd())

    def tidy() -> None:
        written = (path for source in sources for path in request.outputs_of(source).values())
        shared = filter(None, [*request.collected_paths().values(), settings.report])
        remove_abandoned_drafts(chain(written, shared))

    if settings.resume:
        tidy()
    tally: Counter[str] = Counter()
    misused, doubtful = 0, Doubtful()
    outcomes = run_jobs(request, sources, workers, partial(journal.begin, resume=settings.resume))
    try:
        with (
            reporting(settings.report, request.method.details) as add_to_report,
            collecting(request) as collect,
            progress_bar("files", settings.quiet) as advance,
            closing(outcomes),
        ):
            for source, outcome in outcomes:
                journal.finish(source, outcome)
                collect(source, outcome)
                add_to_report(outcome.record)
                _show(outcome, settings, results, with_path=request.is_batch)
                tally[outcome.state] += 1
                misused += outcome.is_misuse
                doubtful.add(outcome.record)
                advance(tally.total(), len(sources))
    finally:
        tidy()
    if not settings.quiet:
        counts = ", ".join(
            f"{tally[state]:,} {state}" for state in ("done", "skipped", "failed") if tally[state]
        )
        tell(f"{counted(len(sources), 'input')} in {time.monotonic() - started:.1f} s: {counts}.")
        if doubtful.count:
            tell(doubtful.summary())
    return 2 if misused == len(sources) else int(tally["failed"] > 0)


def _results_stream(request: Request, settings: Run) -> TextIO:
    """Printed results would spoil a file that is sent to standard output."""
    paths = filter(None, [*request.outputs.values(), settings.report])
    return sys.stderr if 1 in map(descriptor_of, paths) else sys.stdout


def _show(outcome: Outcome, settings: Run, results: TextIO, with_path: bool) -> None:
    record = outcome.record
    name = "standard input" if record["input"] == "-" else record["input"]
    for message in [] if settings.quiet else outcome.notes:
        tell(f"{name}: note: {message}")
    if "error" in record:
        complain(f"{name}: {record['error']}")
    if settings.as_json:
        print_result(json.dumps(record), results)
    elif "error" not in record:
        label = f"{printable(record['input'])}\t" * with_path
        print_result(label + format_number(record["value"]), results)
