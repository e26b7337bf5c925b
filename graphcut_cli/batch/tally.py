"""How a run went: its counts, and the results that are most worth a look."""

from collections import Counter
from collections.abc import Iterable, Iterator

from graphcut_cli.batch.job import Outcome
from graphcut_cli.feedback import counted

DOUBTFUL = 0.6  # a confidence is the IoU to expect
MOST_NAMED = 10


class Tally:
    def __init__(self) -> None:
        self._states = Counter(done=0, skipped=0, failed=0)
        self._misused = self._doubtful = 0
        self._worst: list[tuple[float, str]] = []

    @property
    def count(self) -> int:
        return self._states.total()

    @property
    def exit_status(self) -> int:
        return 2 if self._misused == self.count else int(self._states["failed"] > 0)

    def add(self, outcome: Outcome) -> None:
        self._states[outcome.state] += 1
        self._misused += outcome.is_misuse
        confidence = least_confidence(outcome.record.get("confidence") or ())
        if confidence is not None and confidence < DOUBTFUL:
            self._doubtful += 1
            self._worst = sorted([*self._worst, (confidence, outcome.record["input"])])[:MOST_NAMED]

    def summary(self, seconds: float) -> Iterator[str]:
        states = ", ".join(f"{count:,} {state}" for state, count in self._states.items() if count)
        yield f"{counted(self.count, 'input')} in {seconds:.1f} s: {states}."
        if self._doubtful:
            names = ", ".join(f"{path} ({confidence:.2f})" for confidence, path in self._worst)
            rest = ", and more; --report has each confidence" * (self._doubtful > MOST_NAMED)
            yield f"{counted(self._doubtful, 'doubtful result')}, worst first: {names}{rest}."


def least_confidence(confidences: Iterable[float | None]) -> float | None:
    """An image is as doubtful as its worst object."""
    return min((each for each in confidences if each is not None), default=None)
