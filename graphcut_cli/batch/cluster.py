"""Running jobs on a Dask cluster, and saying in one line what is wrong with it."""

import logging
import pickle
import pkgutil
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from graphcut_cli.batch.job import WORKER_DIED, Outcome, failure
from graphcut_cli.batch.remote import packed_job
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.batch.runner import Pending, Start
from graphcut_cli.feedback import InputError, detail_of, missing_extra
from graphcut_cli.version import VERSION

CONNECT_SECONDS = 10
CHECK_SECONDS = 2  # without a result, before the scheduler is asked how it is
SILENCE_SECONDS = 60  # without an answer, before it counts as lost
_RESUME = "then run the same command with --resume."


@contextmanager
def cluster_workers(address: str, tell: Callable[[str], None]) -> Iterator[Start]:
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise missing_extra("--scheduler needs Dask", "cluster") from None
    logging.disable()  # Dask and Tornado log tracebacks, each logger at a level of its own
    warnings.filterwarnings("ignore", category=VersionMismatchWarning)  # a table of many lines
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}. Start one with 'dask scheduler'."
        ) from error
    try:
        cluster = _Cluster(client, address, tell)
        cluster.check_versions()
        cluster.check_for_workers()
        yield cluster.start
    finally:
        with suppress(Exception):  # a lost scheduler cannot be told
            client.close(timeout=CHECK_SECONDS)


class _Cluster:
    def __init__(self, client: Any, address: str, tell: Callable[[str], None]) -> None:
        self._client, self._address, self._tell = client, address, tell
        self._executor = client.get_executor(pure=False)
        self._connection = client.scheduler_comm
        self._had_workers = True

    def start(self, request: Request, source: Source) -> Pending:
        with self._asking():
            future = self._executor.submit(pickle.loads, packed_job(request, source))
        return partial(self._outcome, source, future)

    def check_versions(self) -> None:
        # Only the standard library can be counted on to be there.
        ask = partial(self._client.run, pkgutil.resolve_name, "graphcut_cli.version:VERSION")
        with self._asking():
            versions = ask(on_error="return", callback_timeout=SILENCE_SECONDS)
        for worker, version in versions.items():
            if isinstance(version, ImportError):
                raise _unfit(f"the Dask worker {worker} has no graphcut")
            if isinstance(version, str) and version != VERSION:
                raise _unfit(f"the Dask worker {worker} has graphcut {version}")

    def check_for_workers(self) -> None:
        """Having none is no error: a cluster may start its workers only when there are jobs."""
        with self._asking():
            has_workers = bool(self._client.nthreads(callback_timeout=SILENCE_SECONDS))
        if self._had_workers and not has_workers:
            self._tell(
                f"the Dask scheduler has no workers. Waiting for one: dask worker {self._address}"
            )
        self._had_workers = has_workers

    def _outcome(self, source: Source, future: Future[Outcome]) -> Outcome:
        while not wait([future], CHECK_SECONDS).done:
            self.check_for_workers()
        if future.cancelled():
            raise self._lost()
        error = future.exception()
        if error is None:
            return future.result()
        if type(error).__name__ == "KilledWorker":
            return failure(source, WORKER_DIED)
        # A job reports its own faults, so this is the cluster's: perhaps a worker that came late.
        self.check_versions()
        raise _unfit(f"a Dask worker cannot run this graphcut's jobs ({detail_of(error)})")

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """Dask reports a lost scheduler with all sorts of exceptions; make them one."""
        # Dask connects again by itself, but the jobs that were in flight are gone.
        if self._client.status != "running" or self._client.scheduler_comm is not self._connection:
            raise self._lost()
        try:
            yield
        except Exception as error:
            raise self._lost() from error

    def _lost(self) -> InputError:
        return InputError(f"lost the Dask scheduler at {self._address}. Start it again, {_RESUME}")


def _unfit(problem: str) -> InputError:
    return InputError(f"{problem}. Install graphcut {VERSION} on every worker, {_RESUME}")
