"""The hidden record of finished inputs, which `--resume` consults, and of the files written."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from graphcut_cli.batch.job import Outcome, failure
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.files.kinds import file_of
from graphcut_cli.files.targets import is_stream, status_of
from graphcut_cli.version import VERSION

NAME = ".graphcut-journal"


class _Finished(NamedTuple):
    place: int  # of its line. The records and pieces of a whole run may not fit in memory
    files: Any


class Journal:
    """One JSON line per finished input. Its `files` are named from the journal's folder."""

    def __init__(self, request: Request, report: str | None) -> None:
        self._request = request
        # Adding corrections for a few images must not undo the others.
        options = request.without_mark_files() if request.takes_corrections else request
        self._options = repr((VERSION, options))
        self._keys: dict[Source, str | None] = {}
        self.path = next(journals_beside([*request.outputs.values(), report]), None)
        home = os.path.realpath(os.path.dirname(self.path or ""))
        self._from_home = lru_cache(256)(lambda path: os.path.relpath(os.path.realpath(path), home))

    def begin(self, source: Source, resume: bool) -> Callable[[], Outcome] | None:
        """Note the state of the input's files. If an earlier outcome stands, return its reader."""
        if not self.path:
            return None
        key = self._key_of(source)
        self._keys[source] = key if os.path.isfile(source.file) else None
        entry = self._finished.get(key) if resume else None
        if entry and entry.files == self._files_of(source):
            return partial(self._recalled, source, key, entry.place)
        return None

    def finish(self, source: Source, outcome: Outcome) -> None:
        key = self._keys.pop(source, None)
        if not (self.path and outcome.state == "done"):
            return
        entry = {"key": key, "files": self._files_of(source)}
        if not (key and self._has_pieces_of(source, key, outcome)):
            _append(self.path, entry | {"record": outcome.record, "pieces": outcome.pieces})
        elif entry["files"]:
            _append(self.path, entry)

    def _key_of(self, source: Source) -> str:
        request = self._request
        marks = {
            kind: (path, state)
            for kind, path in request.marks_of(source).items()
            if (state := state_of(path)) or not request.may_lack(kind)
        }
        if request.takes_corrections and source.marks and source.marks.is_missing:
            source = source._replace(marks=None)
        facts = (self._options, source, state_of(source.path), marks)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]

    def _has_pieces_of(self, source: Source, key: str, outcome: Outcome) -> bool:
        """They are as large as the collected file, so a rerun does not add them again."""
        if not (outcome.pieces and key in self._finished):
            return False
        earlier, untimed = self._recalled(source, key, self._finished[key].place), {"seconds": 0}
        is_same_result = earlier.record | untimed == outcome.record | untimed
        return is_same_result and earlier.pieces == outcome.pieces

    def _recalled(self, source: Source, key: str, place: int) -> Outcome:
        with (
            suppress(OSError, KeyError, TypeError, ValueError),
            open(self.path or "", "rb") as file,
        ):
            file.seek(place)
            if (entry := json.loads(file.readline()))["key"] == key:
                return Outcome(entry["record"], resumed=True, pieces=entry.get("pieces"))
        return failure(source, "the journal was changed during the run. Run the command again.")

    def _files_of(self, source: Source) -> dict[str, list[int] | None]:
        files = {}
        for path in self._request.outputs_of(source).values():
            folder, name = os.path.split(path)
            files[os.path.join(self._from_home(folder), name)] = state_of(path)
        return files

    @cached_property
    def _finished(self) -> dict[str, _Finished]:
        finished: dict[str, _Finished] = {}
        for place, entry in _placed_entries(self.path or ""):
            with suppress(KeyError, TypeError):
                key, files = entry["key"], entry["files"]
                if "record" not in entry:  # the same result, written again
                    finished[key] = finished[key]._replace(files=files)
                elif isinstance(entry["record"], dict):
                    finished[key] = _Finished(place, files)
        return finished


def journals_beside(outputs: Iterable[str | None]) -> Iterator[str]:
    for path in outputs:
        if path and not is_stream(path):
            yield os.path.join(os.path.dirname(path.partition("{name}")[0]), NAME)


def with_witness(request: Request, journal: str) -> Request:
    """Its files that can hold no stamp are recorded in this journal instead."""
    return replace(request, witness=partial(_announce, os.path.realpath(journal)))


def _announce(journal: str, draft: str, real_path: str) -> None:
    """Record a file before it appears, so that a run that is killed still knows it as its own."""
    home = os.path.realpath(os.path.dirname(journal))
    _append(journal, {"files": {os.path.relpath(real_path, home): state_of(draft)}})


def read_entries(journal: str) -> Iterator[Any]:
    return (entry for _, entry in _placed_entries(journal))


def _placed_entries(journal: str) -> Iterator[tuple[int, Any]]:
    """Damaged lines are passed over."""
    with suppress(OSError), open(journal, "rb") as file:
        for line in file:
            with suppress(ValueError):
                yield file.tell() - len(line), json.loads(line)


def state_of(path: str) -> list[int] | None:
    """A file's size and time of change."""
    status = status_of(file_of(path))
    return [status.st_size, status.st_mtime_ns] if status else None


def _append(journal: str, entry: dict[str, Any]) -> None:
    # The line feed comes first, to end whatever a killed run left half written.
    with suppress(OSError), open(journal, "ab") as file:
        file.write(b"\n" + json.dumps(entry).encode())
