"""Ending a search early, at a time limit or at Ctrl-C."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

ROUND_STEPS = 1_000_000  # a kernel returns after about this many: some milliseconds


class _Stopped(Exception):
    pass


class Deadline:
    """One clock for all stages of a search. Each calls `check` between its rounds."""

    def __init__(self, seconds: float) -> None:
        self._end = monotonic() + seconds
        self.stopped: str | None = None  # by the "time limit" or an "interrupt"

    def seconds_left(self) -> float:
        return self._end - monotonic()

    def check(self) -> None:
        """Leave the enclosing `ending_early` block if the search is to stop."""
        if self.stopped or self.seconds_left() <= 0:
            raise _Stopped

    @contextmanager
    def ending_early(self) -> Iterator[None]:
        try:
            yield
        except _Stopped:
            self.stopped = self.stopped or "time limit"
        except KeyboardInterrupt:
            self.stopped = "interrupt"


NEVER = Deadline(math.inf)
