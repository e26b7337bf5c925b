"""One input, from reading to writing. Local and cluster runs both call `run_job`."""

import errno
import os
import time
from dataclasses import replace
from typing import Any, NamedTuple

from graphcut_cli.batch.request import Request, Source
from graphcut_cli.core.partition import part_sizes
from graphcut_cli.feedback import UsageError, collect_notes, reason
from graphcut_cli.methods.mincut import cut_weight_cell
from graphcut_cli.outputs.writing import Origin, pieces_of, write_outputs

WORKER_DIED = "the worker died on this file, perhaps for lack of memory."


class Outcome(NamedTuple):
    """`record` is what `--json` prints."""

    record: dict[str, Any]
    notes: tuple[str, ...] = ()
    is_misuse: bool = False
    resumed: bool = False
    pieces: dict[str, Any] | None = None  # its share of each file that collects the run

    @property
    def state(self) -> str:
        return "failed" if "error" in self.record else "skipped" if self.resumed else "done"


def failure(source: Source, message: str, is_misuse: bool = False) -> Outcome:
    return Outcome({"input": source.path, "error": message}, is_misuse=is_misuse)


def run_job(request: Request, source: Source) -> Outcome:
    try:
        with collect_notes() as notes:
            record, pieces = _run(request, source)
            return Outcome(record, tuple(notes), pieces=pieces)
    except Exception as error:  # even a fault of ours on one file must not end a night's run
        if isinstance(error, BrokenPipeError) and "-" in request.outputs.values():
            raise  # as after `| head`, which ends the run quietly
        return failure(source, reason(error), isinstance(error, UsageError))


def _located(request: Request, path: str) -> str:
    return path if path == "-" else os.path.join(request.folder, path)


def _run(request: Request, source: Source) -> tuple[dict[str, Any], dict[str, Any]]:
    def located(paths: dict[str, str]) -> dict[str, str]:
        return {option: _located(request, path) for option, path in paths.items()}

    road: Any = request.roads.get(source.kind)  # each reads what its own `cut` takes
    if road is None:  # only a missing file gets past the plan
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
    if marks := located(request.marks_of(source)):
        lacking = [kind for kind, path in marks.items() if not os.path.lexists(path)]
        left_out = dict.fromkeys(filter(request.may_lack, lacking))
        road = replace(road, marks=road.marks.at(marks | left_out))
    if source.marks:
        own = source.marks._replace(path=os.path.join(request.folder, source.marks.path))
        road = replace(road, marks=road.marks.at({"marks": own}))
    paths = located(request.outputs_of(source))
    started = time.perf_counter()
    subject = road.read(_located(request, source.path))
    loaded = time.perf_counter()
    result = road.cut(subject)
    solved = time.perf_counter()
    shared = [name for name in request.collected_paths() if name in request.patterns(source.kind)]
    pieces = pieces_of(shared, result, request.style)
    origin = Origin(source.path, source.name, road, request.folder)
    write_outputs(paths, result, request.style, origin, request.witness)
    sizes = part_sizes(result.labels)[1:].tolist()
    seconds = {
        "read": loaded - started,
        "solve": solved - loaded,
        "write": time.perf_counter() - solved,
    }
    record = {
        "input": source.path,
        "command": request.method.name,
        "value": cut_weight_cell(result.value),
        "nodes": result.node_count,
        "edges": result.edge_count,
        "parts": len(sizes),
        "sizes": sizes,
        **result.details,
        "seconds": {step: round(spent, 6) for step, spent in seconds.items()},
    }
    return record, pieces
