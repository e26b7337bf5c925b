"""Timing, memory and reporting, shared by the benchmarks."""

import contextlib
import io
import json
import math
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import families
from graphcut_cli.cli.main import main
from graphcut_cli.core.graph import Graph
from graphcut_cli.files.graphs.listing import assemble
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.reader import read_listing

ROOT = Path(__file__).parent.parent
WORK = ROOT / "build/benchmarks"
GRAPHCUT = str(Path(sys.executable).with_name("graphcut"))
MISSES: list[str] = []
# A child's peak memory starts from its parent's, so a small process starts and measures it.
_LAUNCHER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""


class Process(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def report(
    what: str,
    value: float,
    detail: str = "",
    *,
    least: float | None = None,
    most: float | None = None,
) -> None:
    target = (
        f"at least {least:g}"
        if least is not None
        else f"at most {most:g}"
        if most is not None
        else ""
    )
    if (least is not None and value < least) or (most is not None and value > most):
        MISSES.append(what)
        target += ": MISSED"
    shown = (
        f"{value:,.0f}"
        if value >= 1000
        else f"{value:.4g}"
        if value < 10 and (least or most)
        else f"{value:.3g}"
    )
    print(f"| {what} | {shown} | {target} | {detail} |", flush=True)


def report_speedup(
    what: str, ours: float, peers: dict[str, float], least: float | None = None
) -> None:
    """Report how many times faster than the fastest peer."""
    times = ", ".join(
        f"{name} {seconds:.3g} s" for name, seconds in ({"graphcut": ours} | peers).items()
    )
    report(f"{what}, times faster", min(peers.values()) / ours, times, least=least)


def best_of(function: Callable[[], Any], repeats: int = 5, budget: float = 3) -> tuple[float, Any]:
    """The least time of several calls, and the result. Slow calls are repeated less."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


class CrashError(Exception):
    """A peer ended with no answer, which says nothing of its speed."""

    def __init__(self, status: int | None) -> None:
        super().__init__(f"exit status {status}")

    def report(self, what: str) -> None:
        print(f"| {what} | crashed |  | {self} |", flush=True)


def within(seconds: float, function: Callable[[], Any]) -> Any:
    """Call a peer in a child process. None if it is too slow, and `CrashError` if it dies."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(function()))
    child.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(seconds) else None
    except EOFError:
        child.join()
        raise CrashError(child.exitcode) from None
    finally:
        child.kill()
        child.join()


def process(*command: object, repeats: int = 5, budget: float = 5) -> Process:
    """The quickest of several runs of a whole process."""
    runs: list[Process] = []
    while len(runs) < repeats and sum(run.seconds for run in runs) < budget:
        launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        *output, figures = done.stdout.splitlines()
        seconds, megabytes = map(float, figures.split())
        runs.append(Process(seconds, megabytes, "\n".join(output)))
    return min(runs)


def graphcut(*arguments: object) -> list[dict[str, Any]]:
    """Run a command in this process, and return its JSON records."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        status = main([*map(str, arguments), "--json", "--quiet"])
    assert status == 0, arguments
    return [json.loads(line) for line in output.getvalue().splitlines()]


def solve_time(*arguments: object, repeats: int = 5) -> tuple[float, dict[str, Any]]:
    """The least `solve` time of a command on one input, and its record."""
    records: list[dict[str, Any]] = []
    best_of(lambda: records.extend(graphcut(*arguments)), repeats)
    return min(record["seconds"]["solve"] for record in records), records[0]


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def scratch(name: str) -> Path:
    (WORK / name).mkdir(parents=True, exist_ok=True)
    return WORK / name


def family(name: str) -> Path:
    """A generated graph, written once."""
    folder = scratch("graphs")
    return next(folder.glob(f"{name}.*"), None) or families.write(folder, name)


def load_graph(path: Path) -> Graph:
    return assemble(read_listing(str(path), GraphOptions()), GraphOptions()).graph


def geometric_mean(values: list[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values))
