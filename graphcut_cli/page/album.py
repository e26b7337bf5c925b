"""A run's images, their marks files, and the few that are open."""

import os
import shlex
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from graphcut_cli.batch.inputs import find_sources
from graphcut_cli.batch.request import Request, Source, is_folder
from graphcut_cli.feedback import InputError, UsageError
from graphcut_cli.files.collisions import Write, check_writes
from graphcut_cli.files.kinds import suffix_of
from graphcut_cli.files.marks.sources import MarksFile
from graphcut_cli.imaging.objects.memory import Unwanted
from graphcut_cli.methods.objects import ObjectCut
from graphcut_cli.methods.roads import ObjectRoad, Options, built_from
from graphcut_cli.outputs.style import Style
from graphcut_cli.page.photo import Photo
from graphcut_cli.page.ranking import Ranking
from graphcut_cli.page.saving import MarksStore

MOST_OPEN = 3  # the one that is shown, the last and the next


class Album:
    """Images are known by their place in it, so that no request names a path."""

    def __init__(self, road: ObjectRoad, sources: list[Source], pattern: str, words: list[str]):
        self.road, self.sources, self._words = road, sources, words
        self.stores = [MarksStore(pattern.replace("{name}", each.name)) for each in sources]
        self.ranking = Ranking(_request(road), dict(self._to_rank()))
        self._photos: dict[int, Photo] = {}
        self._opening = [threading.Lock() for _ in sources]
        self._state = threading.Condition()  # guards `_photos` and the two below
        self._busy, self._is_closed = 0, False

    @classmethod
    def of(cls, inputs: Sequence[str], marks: str, options: Options, words: list[str]) -> "Album":
        """Refuse what cannot work. `words` are the options as `mincut` takes them."""
        if "-" in inputs:
            raise UsageError("mark needs files, not standard input.")
        unmarked = {"marks": MarksFile(marks, is_missing=True)}
        road = ObjectRoad.of(built_from(options, ObjectCut), {**options, **unmarked})
        sources = find_sources(inputs, _request(road), None).sources
        for source in sources:
            os.stat(source.file)
            if source.kind != "image":
                raise InputError(f"{source.path} is not an image.")
        album = cls(road, sources, _as_pattern(marks, len(sources)), words)
        writes = (
            Write(store.path, f"--marks of {source.path}", may_stand=True)
            for source, store in zip(sources, album.stores, strict=True)
        )
        check_writes(writes, [*(source.file for source in sources), *road.examples.paths()])
        road.networks.prepare()
        if road.examples:
            road.likeness()
        return album

    def __enter__(self) -> "Album":
        return self

    def __exit__(self, *_: object) -> None:
        """Stop the cuts, and let the saves finish."""
        with self._state:
            self._is_closed = True
            while self._busy:
                for photo in self._photos.values():
                    photo.rest()
                self._state.wait(0.05)
        self.ranking.stop()

    @contextmanager
    def working(self) -> Iterator[None]:
        with self._state:
            if self._is_closed:
                raise Unwanted
            self._busy += 1
        try:
            yield
        finally:
            with self._state:
                self._busy -= 1

    def photo(self, place: int) -> Photo:
        with self._opening[place]:
            photo = self._photos.get(place) or Photo(self.road, self.sources[place].path)
            with self._state:
                self._photos.pop(place, None)
                self._photos[place] = photo
                for oldest in list(self._photos)[:-MOST_OPEN]:
                    self._photos.pop(oldest).rest()
            return photo

    def command(self, place: int) -> str | None:
        """The one that gives this image's mask, once there is something to cut."""
        source, path = self.sources[place], self.stores[place].path
        marks = ["--marks", path] * os.path.exists(path)
        if not (marks or self.road.takes_corrections):
            return None
        image = os.path.join(".", source.path) if source.path.startswith("-") else source.path
        mask = os.path.join("masks", f"{source.name}.png")
        return shlex.join(["graphcut", "mincut", image, *marks, *self._words, "--mask", mask])

    def unsaved(self) -> list[str]:
        return [store.problem for store in self.stores if store.problem]

    def _to_rank(self) -> Iterator[tuple[int, Source]]:
        for place, (source, store) in enumerate(zip(self.sources, self.stores, strict=True)):
            is_marked = os.path.exists(store.path)
            if is_marked or self.road.takes_corrections:
                yield place, source._replace(marks=MarksFile(store.path, is_missing=not is_marked))


def _request(road: ObjectRoad) -> Request:
    return Request(roads={"image": road}, outputs={}, style=Style())


def _as_pattern(marks: str, count: int) -> str:
    if "{name}" not in marks and (is_folder(marks) or os.path.isdir(marks) or not suffix_of(marks)):
        return os.path.join(marks, "{name}.json")
    if suffix_of(marks) != ".json":
        raise UsageError(f"mark saves labelme files, so --marks {marks} must end in .json.")
    if count > 1 and "{name}" not in marks:
        raise UsageError(
            "with several images, --marks needs a folder or a pattern, such as 'marks/{name}.json'."
        )
    return marks
