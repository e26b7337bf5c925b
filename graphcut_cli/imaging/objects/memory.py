"""For a caller that cuts one image again and again, with marks that change a little each time."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING

from graphcut_cli.imaging.objects.marks import ObjectMarks
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.objects.settling import Cut

if TYPE_CHECKING:
    from graphcut_cli.imaging.shapes.sight import Sight

Known = dict[bytes, tuple[Cut, list[Box]]]  # each cut, and the windows that were seen by its end


class Unwanted(Exception):
    """The marks have changed since this cut began."""


@dataclass
class Memory:
    """Of one image and one set of options. It saves time, and never changes a result."""

    unaided: list[Cut] | None = None  # what --auto or --like finds before any correction
    known: Known = field(default_factory=dict)  # what the last cut was made from

    @contextmanager
    def in_use(self, is_wanted: Callable[[], bool]) -> Iterator[None]:
        token = _use.set(use := _Use(self, is_wanted))
        try:
            yield
            self.known = use.needed
        except Unwanted:
            self.known |= use.needed
            raise
        finally:
            _use.reset(token)


@dataclass
class _Use:
    memory: Memory
    is_wanted: Callable[[], bool]
    needed: Known = field(default_factory=dict)


_use: ContextVar[_Use | None] = ContextVar("use", default=None)


def stop_if_unwanted() -> None:
    if (use := _use.get()) and not use.is_wanted():
        raise Unwanted


def found_unaided(find: Callable[[], list[Cut]]) -> list[Cut]:
    if (use := _use.get()) is None:
        return find()
    if use.memory.unaided is None:
        use.memory.unaided = find()
    return use.memory.unaided


def recalled(cut: Callable[[], Cut], marks: ObjectMarks, sight: "Sight | None") -> Cut:
    """An object's cut follows from its marks, and from the windows that the networks have."""
    if (use := _use.get()) is None:
        return cut()
    stop_if_unwanted()
    causes = [getattr(marks, each.name) for each in fields(marks)]
    key = _digest([*causes, sight and (sight.planned, sight.seen)])
    use.needed[key] = use.memory.known.get(key) or (cut(), list(sight.seen) if sight else [])
    found, windows = use.needed[key]
    if sight:
        sight.seen = list(windows)
    return found


def _digest(values: list[object]) -> bytes:
    digest = hashlib.sha256()
    # The callback is given each array's own memory, which saves a copy.
    digest.update(pickle.dumps(values, 5, buffer_callback=lambda each: digest.update(each.raw())))
    return digest.digest()
