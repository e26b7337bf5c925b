"""How every layer talks to the user without knowing about the terminal.

Messages name options as the commands do. The Python API respells them on their way out.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar


class InputError(ValueError):
    """The input cannot be used. The message is one line: the cause, then the way out."""


class UsageError(InputError):
    """The options contradict each other, or do not suit the input."""


class Note(UserWarning):
    """Something worth knowing about a result that is nevertheless right."""


_SPACES = "\u00a0\u202f\u3000\u200c\u200d"  # harmless, and common in file names
_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)
_follower: ContextVar[Callable[[int, int], None] | None] = ContextVar("follower", default=None)


def note(message: str) -> None:
    """Tell the user something. Outside `collect_notes` it becomes a Python warning."""
    listener = _listener.get()
    if listener:
        listener(message)
    else:
        warnings.warn(message, Note, stacklevel=2)


@contextmanager
def collect_notes() -> Iterator[list[str]]:
    notes: list[str] = []
    token = _listener.set(notes.append)
    try:
        yield notes
    finally:
        _listener.reset(token)


def progress(done: int, total: int) -> None:
    if follower := _follower.get():
        follower(done, total)


@contextmanager
def follow_progress(follower: Callable[[int, int], None]) -> Iterator[None]:
    token = _follower.set(follower)
    try:
        yield
    finally:
        _follower.reset(token)


def reason(error: Exception) -> str:
    """Any error as the end of a line for the user."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError):
        return f"{(error.strerror or str(error)).lower()}."
    if isinstance(error, MemoryError):
        return "there is not enough memory for this input."
    return f"internal error, please report it: {error!r}"


def detail_of(error: BaseException) -> str:
    """A library's own words, short enough for part of a line."""
    return " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Say what a complaint is about, such as which file."""
    try:
        yield
    except (InputError, OSError) as error:
        kind = UsageError if isinstance(error, UsageError) else InputError
        raise kind(f"{subject}: {reason(error)}") from error


@contextmanager
def blamed_on_file(kind: str) -> Iterator[None]:
    """Libraries report a damaged file with all sorts of exceptions; make them one."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"cannot be read as {kind}: {detail_of(error)}.") from error


def printable(text: str) -> str:
    """Show control codes as escapes, so that a user's text cannot act on a terminal."""
    if text.isprintable():
        return text
    return "".join(
        each if each.isprintable() or each in _SPACES else ascii(each)[1:-1] for each in text
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def size_text(shape: Sequence[int]) -> str:
    """An array's shape as people give it, with the width first."""
    return " x ".join(map(str, shape[::-1]))


def missing_extra(problem: str, extra: str) -> InputError:
    return InputError(f"{problem}. Install graphcut again with it, as in: pip install '.[{extra}]'")
