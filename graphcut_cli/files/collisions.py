"""Refusing outputs that would destroy an input, a protected file or each other."""

import os
import stat
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from graphcut_cli.feedback import UsageError
from graphcut_cli.files.targets import (
    descriptor_of,
    existing_part,
    is_pipe_or_device,
    refusal_to_create,
    refusal_to_replace,
    status_of,
)


class Write(NamedTuple):
    path: str
    writer: str  # who writes it, for messages
    may_stand: bool = False  # whether the file that is there might be kept after all


def check_writes(
    writes: Iterable[Write], inputs: Iterable[str], bystanders: Iterable[str] = ()
) -> None:
    """`inputs` are read, with - for standard input. `bystanders` only lie among them."""
    targets = _Targets(writes)
    for write in filter(None, map(targets.writer_of, inputs)):
        raise UsageError(
            f"{write.writer} would replace the input {write.path}. Choose another path, or move "
            "that file away."
        )
    for write in filter(None, map(targets.writer_of, bystanders if targets.existing else ())):
        raise UsageError(
            f"{write.writer} would replace {write.path}, which lies among the inputs and is not "
            "known as graphcut's own. Choose another path, or move that file away."
        )
    for first, second in targets.clashes:
        raise UsageError(
            f"{first.writer} and {second.writer} would both write {second.path}. Give them "
            "different paths."
        )
    if targets.refusal:
        raise targets.refusal


class _Targets:
    """The files that some writes lead to: those that exist by identity, and the rest by place."""

    def __init__(self, writes: Iterable[Write]) -> None:
        self.existing: dict[int, Write] = {}
        self.clashes: list[tuple[Write, Write]] = []
        self.refusal: UsageError | None = None  # of the first file that cannot be written
        self._new: dict[str, dict[str, Write]] = {}
        self._checked_folders: set[str] = set()
        self._real_folder = lru_cache(256)(os.path.realpath)
        for write in writes:
            self._add(write)

    def writer_of(self, path: str) -> Write | None:
        if status := _status_of_input(path):
            # What was read from a pipe or a socket is gone either way.
            return self.existing.get(_identity(status)) if stat.S_ISREG(status.st_mode) else None
        place = self._resolved(path)  # missing now, it might be read after it was written
        return self._new.get(_folded(place), {}).get(place)

    def _add(self, write: Write) -> None:
        descriptor, place = descriptor_of(write.path), self._resolved(write.path)
        status = status_of(place if descriptor is None else descriptor)
        if status is None and descriptor is not None:
            raise UsageError(f"cannot write {write.path}: it is not open. Choose another path.")
        if status is None:
            alike = self._new.setdefault(_folded(place), {})
            for other in alike:
                if place == other or _would_be_one_file(place, other):
                    self.clashes.append((alike[other], write))
            alike.setdefault(place, write)
            if (folder := os.path.dirname(place)) not in self._checked_folders:
                self._checked_folders.add(folder)
                self.refusal = self.refusal or refusal_to_create(write.path, folder)
        elif not stat.S_ISCHR(status.st_mode):  # /dev/null and a terminal take any number
            if (earlier := self.existing.setdefault(_identity(status), write)) is not write:
                self.clashes.append((earlier, write))
            if descriptor is None and not (is_pipe_or_device(status) or write.may_stand):
                self.refusal = self.refusal or refusal_to_replace(write.path, status)

    def _resolved(self, path: str) -> str:
        """Where the file would be. `missing/../a.csv` is `a.csv`, though `stat` fails on it."""
        folder, name = os.path.split(path)
        place = os.path.join(self._real_folder(folder), name)
        return os.path.realpath(place) if os.path.islink(place) else place


def _identity(status: os.stat_result) -> int:
    """The same for all names of one file, through links and case-blind file systems too."""
    return status.st_ino << 64 | status.st_dev


def _status_of_input(path: str) -> os.stat_result | None:
    if path != "-":
        return status_of(path)
    with suppress(AttributeError, OSError, ValueError):  # closed, or not a real file
        return os.fstat(sys.stdin.fileno())
    return None


def _folded(path: str) -> str:
    """The same for names that some file system takes for one."""
    return unicodedata.normalize("NFD", path).casefold()


def _would_be_one_file(first: str, second: str) -> bool:
    """Ask the file system about two new names, by trying them in a hidden folder."""
    from tempfile import TemporaryDirectory

    (folder, name), (other_folder, other_name) = _new_part(first), _new_part(second)
    with suppress(OSError):  # then neither can be written
        if os.path.samefile(folder, other_folder):
            with TemporaryDirectory(prefix=".graphcut-", dir=folder) as trial:
                os.makedirs(os.path.join(trial, name))
                return os.path.exists(os.path.join(trial, other_name))
    return False


def _new_part(path: str) -> tuple[str, str]:
    """The last folder on the path that exists, and the rest."""
    folder = existing_part(os.path.dirname(path))
    return folder, os.path.relpath(path, folder)
