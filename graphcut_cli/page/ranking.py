"""Each image's confidence, from a process of its own that gives way to the user's clicks."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from graphcut_cli.batch.job import run_job
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.batch.tally import least_confidence


class Ranking:
    def __init__(self, request: Request, sources: dict[int, Source]) -> None:
        self.confidences: dict[int, float | None] = {}  # by the image's place
        self._failures: set[int] = set()
        self.is_running = False
        self._request, self._sources = request.with_jobs(1), sources
        self._process: multiprocessing.process.BaseProcess | None = None

    def start(self) -> None:
        if self._process or not self._sources:
            return
        context = multiprocessing.get_context("spawn")  # a fork would copy our threads' locks
        receiver, sender = context.Pipe(duplex=False)
        work = self._request, list(self._sources.items()), sender
        process = context.Process(target=_cut_all, args=work, daemon=True)
        process.start()
        sender.close()
        self._process, self.is_running = process, True
        threading.Thread(target=self._listen, args=[receiver], daemon=True).start()

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()

    def is_broken(self, place: int) -> bool:
        """Whether its cut has failed, and the page has made none since."""
        return place in self._failures and place not in self.confidences

    def _listen(self, receiver: Connection) -> None:
        with receiver, suppress(EOFError, OSError):
            while True:
                place, confidences = receiver.recv()
                if confidences is None:
                    self._failures.add(place)
                else:
                    # The page's own is newer.
                    self.confidences.setdefault(place, least_confidence(confidences))
        self.is_running = False


def _cut_all(request: Request, sources: Sequence[tuple[int, Source]], sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends this
    if hasattr(os, "nice"):
        os.nice(19)
    with suppress(BrokenPipeError), open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)  # the page tells what is wrong with an image
        for place, source in sources:
            record = run_job(request, source).record
            sender.send((place, record.get("confidence")))
