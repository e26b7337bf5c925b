"""From a command's options to its printed results."""

import json
import os
import sys
import time
from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, TextIO

from graphcut_cli.batch.inputs import are_several, find_sources, outputs_beside
from graphcut_cli.batch.job import Outcome, run_job
from graphcut_cli.batch.plan import as_output_path, check_plan, kinds_of
from graphcut_cli.batch.report import reporting
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.batch.tally import Tally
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
from graphcut_cli.methods.roads import (
    GraphRoad,
    ObjectRoad,
    Road,
    built_from,
    options_taken,
    roads_for,
)
from graphcut_cli.outputs.checks import check_style
from graphcut_cli.outputs.style import Style
from graphcut_cli.outputs.table import OUTPUTS

if TYPE_CHECKING:
    from graphcut_cli.batch.runner import Workers


@dataclass(frozen=True)
class Run:
    inputs: tuple[str, ...]
    report: str | None = None
    as_json: bool = False
    quiet: bool = False
    resume: bool = False
    scheduler: str | None = None

    def tell(self, messages: Iterable[str]) -> None:
        if not self.quiet:
            for message in messages:
                tell(message)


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
    check_style(request.style, paths)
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


def _planned_sources(request: Request, settings: Run) -> list[Source]:
    """Whatever would fail every input is refused here, once and before any work."""
    with collect_notes() as notes:
        found = find_sources(settings.inputs, request, settings.report)
    check_plan(request, found, settings.report, settings.resume)
    _refuse_ignored(request, kinds := kinds_of(found.sources))
    if "image" in kinds:
        _prepare_for_images(request.roads["image"], settings)
    settings.tell(notes)
    return found.sources


def _prepare_for_images(road: Road, settings: Run) -> None:
    """Forked workers inherit the networks and what is learned. A cluster's get their own."""
    mute_image_libraries()
    if not isinstance(road, GraphRoad) and road.networks.pretrained and not settings.scheduler:
        mute_downloads(settings.quiet)
        road.networks.prepare()
    if isinstance(road, ObjectRoad) and road.examples:
        with collect_notes() as notes:
            if settings.scheduler:
                road.examples.read(road.reading)
            else:
                road.likeness()
        settings.tell(f"note: {message}" for message in notes)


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
    from graphcut_cli.batch.runner import run_jobs

    started, journal = time.monotonic(), Journal(request, settings.report)
    if settings.resume and not journal.path:
        raise UsageError("--resume needs an output or --report, beside which the journal is kept.")
    sources, results = _planned_sources(request, settings), _results_stream(request, settings)
    request, workers = _on_workers(request, settings, len(sources))
    if journal.path:
        request = with_witness(request, journal.path)
    tidy = partial(_remove_drafts, request, sources, settings.report)
    if settings.resume:
        tidy()
    tally = Tally()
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
                tally.add(outcome)
                advance(tally.count, len(sources))
    finally:
        tidy()
    settings.tell(tally.summary(time.monotonic() - started))
    return tally.exit_status


def _on_workers(request: Request, settings: Run, input_count: int) -> "tuple[Request, Workers]":
    """The request as each job gets it, and where the jobs run."""
    if settings.scheduler:
        from graphcut_cli.batch.cluster import cluster_workers

        elsewhere = replace(request.with_jobs(1), folder=os.getcwd())
        return elsewhere, partial(cluster_workers, settings.scheduler, tell)
    from graphcut_cli.batch.runner import local_workers

    # With fewer inputs than cores, each job may use several.
    processes = min(request.method.jobs, input_count)
    return request.with_jobs(request.method.jobs // processes), partial(local_workers, processes)


def _remove_drafts(request: Request, sources: list[Source], report: str | None) -> None:
    own = (path for source in sources for path in request.outputs_of(source).values())
    shared = filter(None, [*request.collected_paths().values(), report])
    remove_abandoned_drafts(chain(own, shared))


def _results_stream(request: Request, settings: Run) -> TextIO:
    """Printed results would spoil a file that is sent to standard output."""
    paths = filter(None, [*request.outputs.values(), settings.report])
    return sys.stderr if 1 in map(descriptor_of, paths) else sys.stdout


def _show(outcome: Outcome, settings: Run, results: TextIO, with_path: bool) -> None:
    record = outcome.record
    name = "standard input" if record["input"] == "-" else record["input"]
    settings.tell(f"{name}: note: {message}" for message in outcome.notes)
    if "error" in record:
        complain(f"{name}: {record['error']}")
    if settings.as_json:
        print_result(json.dumps(record), results)
    elif "error" not in record:
        label = f"{printable(record['input'])}\t" * with_path
        print_result(label + format_number(record["value"]), results)
