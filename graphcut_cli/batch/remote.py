"""A job as it travels to a cluster's worker, and runs there as a guest."""

import pickle
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from graphcut_cli.batch.job import Outcome, run_job
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.version import VERSION


def packed_job(request: Request, source: Source) -> bytes:
    """Bytes that `pickle.loads` turns into the job's outcome.

    Dask then unpacks nothing of ours, which would bring down a worker that lacks graphcut.
    """

    class Call:
        def __reduce__(self) -> tuple[Any, ...]:
            return run_packed_job, (VERSION, pickle.dumps((request, source)))

    return pickle.dumps(Call())


def run_packed_job(version: str, job: bytes) -> Outcome:
    """Other versions call this too, so its name and arguments must stay."""
    if version != VERSION:
        raise ImportError(f"it has graphcut {VERSION}")
    with _ONE_THREAD.held():
        return run_job(*pickle.loads(job))


class _OneThread:
    """One BLAS thread, as in a local run: more would crowd the cores and might round otherwise.

    Most libraries have one limit for the process, so the last job to leave puts it back.
    """

    def __init__(self) -> None:
        self._lock, self._jobs, self._limit = threading.Lock(), 0, ExitStack()
        # threadpoolctl lets only the thread that set such a limit lift it.
        self._keeper = ThreadPoolExecutor(1)

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._jobs:
                self._keeper.submit(self._set_limit).result()
            self._jobs += 1
        try:
            with _thread_pools().limit(limits=1):  # for libraries with a limit per thread
                yield
        finally:
            with self._lock:
                self._jobs -= 1
                if not self._jobs:
                    self._keeper.submit(self._limit.close).result()

    def _set_limit(self) -> None:
        self._limit.enter_context(_thread_pools().limit(limits=1))


@cache
def _thread_pools() -> Any:
    """Found once, as the search takes longer than a small job."""
    import scipy.linalg  # noqa: F401  # it brings a BLAS of its own
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


_ONE_THREAD = _OneThread()
