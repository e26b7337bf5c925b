"""Running jobs on workers, and yielding their outcomes in input order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import chain, islice

from graphcut_cli.batch.job import WORKER_DIED, Outcome, failure, run_job
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.files.targets import descriptor_of

Pending = Callable[[], Outcome]  # waits for a job; raises BrokenExecutor if its pool has died
Start = Callable[[Request, Source], Pending]
Workers = Callable[[], AbstractContextManager[Start]]
WINDOW = 256  # jobs in flight: enough to get past a slow file, few enough to keep memory flat


def run_jobs(
    request: Request,
    sources: Iterable[Source],
    workers: Workers,
    recall: Callable[[Source], Pending | None],
) -> Generator[tuple[Source, Outcome], None, None]:
    """`recall` gives the outcome of an input that need not run again."""
    own = (path for name, path in request.outputs.items() if name not in request.collected_paths())
    writes_here = any(descriptor_of(path) is not None for path in own)

    def begin(start: Start, source: Source) -> Pending:
        if recalled := recall(source):
            return recalled
        if writes_here or source.path == "-":  # only this process has its streams
            outcome = run_job(request, source)
            return lambda: outcome
        return start(request, source)

    waiting = iter(sources)
    flight: deque[tuple[Source, Pending]] = deque()
    while True:
        with workers() as start:
            while True:
                for source in islice(waiting, WINDOW - len(flight)):
                    flight.append((source, begin(start, source)))
                if not flight:
                    return
                source, pending = flight.popleft()
                try:
                    outcome = pending()
                except BrokenExecutor:
                    break
                yield source, outcome
        # A dead worker takes its whole pool down. Running alone shows whether this file did it.
        with workers() as start:
            try:
                outcome = start(request, source)()
            except BrokenExecutor:
                outcome = failure(source, WORKER_DIED)
        yield source, outcome
        waiting = chain([source for source, _ in flight], waiting)
        flight.clear()


@contextmanager
def local_workers(count: int) -> Iterator[Start]:
    # Forked workers start with the libraries loaded.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, context, initializer=_follow_parent) as executor:
        try:
            yield partial(_start_locally, executor)
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _start_locally(executor: ProcessPoolExecutor, request: Request, source: Source) -> Pending:
    try:
        future = executor.submit(run_job, request, source)
    except BrokenExecutor as error:
        future = Future()
        future.set_exception(error)

    def outcome() -> Outcome:
        error = future.exception()
        if error is None or isinstance(error, BrokenExecutor):
            return future.result()
        return failure(source, f"the job could not run: {error!r}")

    return outcome


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Other signals end a worker at once, whatever the parent does on them. It tidies for both.
    for number in signal.valid_signals():
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
