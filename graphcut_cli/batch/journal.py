"""The hidden record of finished inputs that `--resume` consults."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cached_property
from typing import Any

from graphcut_cli.batch.job import Outcome
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.version import VERSION

NAME = ".graphcut-journal"


class Journal:
    """One JSON line per finished input. A line that is lost or damaged only costs time."""

    def __init__(self, request: Request, report: str | None) -> None:
        self._request = request
        self._options = repr((VERSION, request))
        self._keys: dict[Source, str | None] = {}
        beside = next(iter(request.outputs.values()), report)
        self.path = beside and os.path.join(os.path.dirname(beside.partition("{name}")[0]), NAME)

    def begin(self, source: Source, resume: bool) -> Outcome | None:
        """Note the state of the input's files. When resuming, return its outcome if it stands."""
        if not self.path:
            return None
        states = _states([source.path, *self._request.marks_of(source).values()])
        key = hashlib.sha256(repr((self._options, source, states)).encode()).hexdigest()[:32]
        self._keys[source] = key if os.path.isfile(source.path) else None
        entry = self._entries.get(key) if resume else None
        if entry and entry["outputs"] == _states(list(self._request.outputs_of(source).values())):
            return Outcome(entry["record"], resumed=True)
        return None

    def finish(self, source: Source, outcome: Outcome) -> None:
        key = self._keys.pop(source, None)
        if not (self.path and key) or outcome.state != "done":
            return
        outputs = _states(list(self._request.outputs_of(source).values()))
        line = json.dumps({"key": key, "outputs": outputs, "record": outcome.record})
        # The line feed comes first, to end whatever a killed run left half written.
        with suppress(OSError), open(self.path, "a", encoding="utf-8") as file:
            file.write("\n" + line)

    def wrote(self, real_path: str) -> bool:
        """Whether a run wrote this file, and it has not changed since."""
        return bool(self._written) and repr(_states([real_path])[0]) in self._written

    @cached_property
    def _written(self) -> set[str]:
        return {repr(state) for entry in self._entries.values() for state in entry["outputs"]}

    @cached_property
    def _entries(self) -> dict[str, Any]:
        entries = {}
        with suppress(OSError), open(self.path or "", "rb") as file:
            for line in file:
                with suppress(ValueError, KeyError, TypeError):
                    entry = json.loads(line)
                    entries[entry["key"]] = {
                        "outputs": list(entry["outputs"]),
                        "record": dict(entry["record"]),
                    }
        return entries


def _states(paths: list[str]) -> list[list[Any]]:
    """Each file's name, size and time of change."""
    states: list[list[Any]] = []
    for path in paths:
        try:
            status = os.stat(path)
            states.append([os.path.basename(path), status.st_size, status.st_mtime_ns])
        except OSError:
            states.append([])
    return states
