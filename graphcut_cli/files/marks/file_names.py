"""Which of a data set's file names means an image, though it was listed on another machine."""

import filecmp
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from graphcut_cli.feedback import InputError
from graphcut_cli.files.kinds import IMAGE_SUFFIXES

Steps = tuple[str, ...]
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}(-|__)")  # Label Studio's


class Match(NamedTuple):
    place: int  # among the names
    strength: tuple[int, ...]  # to choose between images that match the same name


class FileNames:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def find(self, path: str, name: str) -> Match | None:
        """The file name that shares most of the path's end. `name` is as {name} gives it."""
        path = os.path.abspath(path)
        if match := self._best(self._exact, _steps, path, name):
            return match._replace(strength=(1, *match.strength))
        if match := self._best(self._loose, _loose_steps, path, name):
            return match._replace(strength=(0, *match.strength))
        return None

    @cached_property
    def _exact(self) -> dict[Steps, list[int]]:
        return self._by_ending(_steps)

    @cached_property
    def _loose(self) -> dict[Steps, list[int]]:
        return self._by_ending(_loose_steps)

    def _by_ending(self, split: Callable[[str], Steps]) -> dict[Steps, list[int]]:
        """A whole name also counts as an ending, after an empty step."""
        places = defaultdict(list)
        for place, name in enumerate(self._names):
            steps = ("", *split(name))
            for start in range(len(steps)):
                places[steps[start:]].append(place)
        return places

    def _best(
        self, endings: dict[Steps, list[int]], split: Callable[[str], Steps], path: str, name: str
    ) -> Match | None:
        steps = split(path)
        for shared in range(len(steps), 0, -1):
            whole = endings.get(("", *steps[-shared:]))
            if not (places := whole or endings.get(steps[-shared:])):
                continue
            if len(places) > 1:
                first, second = (self._names[place] for place in places[:2])
                raise InputError(
                    f"both {first!r} and {second!r} could be this image. List it once, or keep "
                    "the images in the folders that are listed."
                )
            if not whole and _is_another_file(self._names[places[0]], path):
                return None
            is_from_input_folder = bool(whole) and shared == len(_steps(name))
            return Match(places[0], (shared, is_from_input_folder))
        return None


def _is_another_file(listed: str, path: str) -> bool:
    """train/1.jpg may have been moved to val/1.jpg, but not if it is still there and differs."""
    others = (os.path.join(folder, *_steps(listed)) for folder in Path(path).parents)
    found = list(filter(os.path.isfile, others)) if os.path.isfile(path) else []
    return bool(found) and not any(filecmp.cmp(other, path) for other in found)


def _steps(path: str) -> Steps:
    steps = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    return tuple(step for step in steps if step not in ("", ".", ".."))


def _loose_steps(path: str) -> Steps:
    """Without what uploading or converting changes: escapes, case, a prefix and the extension."""
    *folders, last = _steps(unquote(path.rpartition("?d=")[2]).casefold().strip()) or ("",)
    stem, suffix = os.path.splitext(last)
    stem = _UPLOAD_PREFIX.sub("", stem if suffix in IMAGE_SUFFIXES else last)
    return (*folders, stem.replace(" ", "_"))
