"""Hidden drafts. Each is locked while its writer lives, so that no other run removes it."""

import os
import sys
import zlib
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cache
from typing import BinaryIO

if sys.platform != "win32":  # where a file that is open cannot be removed anyway
    import fcntl

_DRAFT = ".graphcut-draft-"
_RUN = os.urandom(4).hex()  # forked workers share it


def open_draft(real_path: str, mode: int, cleanup: ExitStack) -> BinaryIO:
    """Create a draft beside this path. `cleanup` unlocks it, and removes it if it is left."""
    folder, name = os.path.split(real_path)
    os.makedirs(folder, exist_ok=True)
    while True:
        draft = os.path.join(folder, f"{_prefix(name)}-{_RUN}-{os.urandom(4).hex()}")
        cleanup.callback(_remove, draft)  # first, as a signal may come at any moment
        file = open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode))  # noqa: SIM115
        cleanup.enter_context(file)
        if sys.platform != "win32":
            # A second descriptor holds the lock from the file's closing to its renaming.
            cleanup.callback(os.close, holder := os.dup(file.fileno()))
            with suppress(OSError):
                fcntl.flock(holder, fcntl.LOCK_EX)
        if os.path.exists(draft):  # else it was taken for abandoned just before it was locked
            return file


def remove_abandoned_drafts(paths: Iterable[str]) -> None:
    """Remove the drafts of these files that a killed process left behind."""

    @cache
    def drafts_in(folder: str) -> list[str]:
        with suppress(OSError):
            return [name for name in os.listdir(folder or ".") if name.startswith(_DRAFT)]
        return []

    for path in paths:
        folder, name = os.path.split(os.path.realpath(path) if os.path.islink(path) else path)
        for draft in drafts_in(folder):
            if draft.startswith(_prefix(name)):
                with suppress(OSError):
                    _remove_unless_locked(os.path.join(folder, draft))


def _remove_unless_locked(draft: str) -> None:
    if sys.platform == "win32":
        os.remove(draft)
        return
    with open(draft, "rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        except OSError:  # a file system without locks, where a run can judge only its own
            if _RUN not in os.path.basename(draft):
                return
        os.remove(draft)


def _remove(draft: str) -> None:
    with suppress(OSError):
        os.remove(draft)


def _prefix(name: str) -> str:
    """Short, as the name itself may be as long as a name can be."""
    return f"{_DRAFT}{zlib.crc32(os.fsencode(name)):08x}"
