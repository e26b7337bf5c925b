"""Proof that a file in an input folder is an earlier output, and not the user's own."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from graphcut_cli.batch.journal import NAME, journals_beside, read_entries, state_of
from graphcut_cli.batch.report import is_report
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.files import kinds
from graphcut_cli.files.stamps import is_stamped


class Ownership:
    """A name is no proof. A stamp or a journal is, for one place, size and time."""

    def __init__(
        self, folder: str, contents: Iterable[str], request: Request, report: str | None
    ) -> None:
        self._folder, self._request = folder, request
        self._report = report and os.path.realpath(report)
        self._real_folder = lru_cache(256)(os.path.realpath)
        self._journals = {
            *journals_beside([*request.outputs.values(), report]),
            *(os.path.join(folder, path) for path in contents if path.endswith(NAME)),
        }

    def proves(self, path: str) -> bool:
        place = self._place(path)
        real_path = os.path.realpath(place) if os.path.islink(place) else place
        if is_stamped(real_path) or (real_path == self._report and is_report(path)):
            return True
        state = state_of(path) or ()
        return any((each, *state) in self._recorded for each in (place, real_path))

    def _place(self, path: str) -> str:
        folder, name = os.path.split(path)
        return os.path.join(self._real_folder(folder), name)

    @cached_property
    def _recorded(self) -> set[tuple[str, int, int]]:
        recorded = set()
        for journal in set(map(self._place, self._journals)):
            for entry in read_entries(journal):
                with suppress(AttributeError, KeyError, TypeError, ValueError):  # damaged
                    files = entry["files"].items() if "files" in entry else self._old_files(entry)
                    for path, (size, time) in files:
                        place = self._place(os.path.join(os.path.dirname(journal), path))
                        recorded.add((place, size, time))
        return recorded

    def _old_files(self, entry: Any) -> Iterator[tuple[str, Any]]:
        """Version 0.1.0 recorded no folders, so they are worked out from the entry's input."""
        steps = os.path.normpath(entry["record"]["input"]).split(os.sep)
        # That run may have spelled the input folder otherwise: drop steps until the rest is in it.
        while len(steps) > 1 and (
            steps[0] in ("", os.pardir)
            or not os.path.isdir(os.path.join(self._folder, *steps[:-1]))
        ):
            del steps[0]
        name, suffix = kinds.split_suffix(os.path.join(*steps))
        source = Source("", name, "image" if suffix in kinds.IMAGE_SUFFIXES else "graph")
        unclaimed = list(entry["outputs"])
        for path in self._request.outputs_of(source).values():
            if (found := [os.path.basename(path), *(state_of(path) or ())]) in unclaimed:
                unclaimed.remove(found)  # one record proves one file
                yield self._place(path), found[1:]
