"""The results of a run that are most worth a look."""

from typing import Any

from graphcut_cli.feedback import counted

DOUBTFUL = 0.6  # a confidence is the IoU to expect
NAMED = 10


class Doubtful:
    """Counts the inputs that have a doubtful object, and remembers the worst."""

    def __init__(self) -> None:
        self.count = 0
        self._worst: list[tuple[float, str]] = []

    def add(self, record: dict[str, Any]) -> None:
        known = [each for each in record.get("confidence") or () if each is not None]
        if (confidence := min(known, default=1)) < DOUBTFUL:
            self.count += 1
            self._worst = sorted([*self._worst, (confidence, record["input"])])[:NAMED]

    def summary(self) -> str:
        names = ", ".join(f"{path} ({confidence:.2f})" for confidence, path in self._worst)
        rest = ", and more; --report has each confidence" * (self.count > NAMED)
        return f"{counted(self.count, 'doubtful result')}, worst first: {names}{rest}."
