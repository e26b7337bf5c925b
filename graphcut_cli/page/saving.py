"""An image's labelme file, which is replaced only by one who has seen what is in it."""

import hashlib
import json
import os
import threading
from pathlib import Path
from typing import Any, NamedTuple

from graphcut_cli.feedback import InputError
from graphcut_cli.files.atomic import Transaction
from graphcut_cli.files.marks.documents import named, read_json
from graphcut_cli.files.targets import status_of
from graphcut_cli.imaging.objects.provenance import Fields


class Conflict(InputError):
    """The file is no longer the one that a change was made to."""


class Change(NamedTuple):
    """A tab sends each at once, so that closing it loses none. They may arrive in any order."""

    shapes: list[Fields]
    version: str  # of the file, when the tab last heard of it
    tab: str
    turn: int  # counts that tab's changes


class MarksStore:
    def __init__(self, path: str) -> None:
        self.path = path
        self.problem: str | None = None  # why the last change is not in the file
        self._lock = threading.Lock()
        self._last = Change([], "", "", 0)  # with the version that it made
        self._marked = (0, 0), False  # at this size and time

    def load(self) -> tuple[Fields | None, str]:
        """The document, if there is one, and its version."""
        with self._lock, named("marks", self.path):
            version = self._version()
            return self._document(), version

    def is_marked(self) -> bool:
        """A long list is asked about often, so each file is read only when it has changed."""
        if (status := status_of(self.path)) is None:
            return False
        if self._marked[0] != (state := (status.st_size, status.st_mtime_ns)):
            try:
                self._marked = state, bool((self._document() or {}).get("shapes"))
            except (InputError, OSError):
                self._marked = state, False
        return self._marked[1]

    def save(self, change: Change, header: Fields, overrules: bool = False) -> str:
        """Return the new version. `header` starts a new file; an old one keeps its own fields."""
        with self._lock:
            try:
                version = self._save(change, header, overrules)
            except InputError as error:
                self.problem = str(error)
                raise
            self.problem = None
            return version

    def _save(self, change: Change, header: Fields, overrules: bool) -> str:
        with named("marks", self.path):
            version, document = self._version(), self._document() or header
        is_own = (self._last.tab, self._last.version) == (change.tab, version)
        if is_own and change.turn < self._last.turn:
            return version
        if not (is_own or overrules or change.version == version):
            raise Conflict(f"{self.path} was changed by another program or tab.")
        written = {_as_in_browser(shape): shape for shape in document.get("shapes", [])}
        shapes = [written.get(_as_in_browser(shape), shape) for shape in change.shapes]
        text = json.dumps(document | {"shapes": shapes}, ensure_ascii=False, indent=2) + "\n"
        content = text.encode(errors="backslashreplace")  # as JSON spells half a character
        with Transaction() as transaction, transaction.open(self.path) as file:
            file.write(content)
        self._last = change._replace(shapes=[], version=_digest(content))
        return self._last.version

    def _version(self) -> str:
        return _digest(Path(self.path).read_bytes()) if os.path.exists(self.path) else ""

    def _document(self) -> Fields | None:
        if not os.path.exists(self.path):
            return None
        document = read_json(self.path)
        if not (isinstance(document, dict) and isinstance(document.get("shapes"), list)):
            raise InputError("it is not a labelme file. Move it, or give --marks another place.")
        try:
            json.dumps(document["shapes"], allow_nan=False)
        except ValueError:
            raise InputError("a shape holds NaN or Infinity, which is not valid JSON.") from None
        return document


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _as_in_browser(shape: Any) -> str:
    """JavaScript has only floats, so a shape comes back with its long numbers rounded."""
    return json.dumps(json.loads(json.dumps(shape), parse_int=float), sort_keys=True)
