"""One open image, with all that is kept between clicks."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, cast

from graphcut_cli.core.arrays import Shape
from graphcut_cli.feedback import InputError, collect_notes
from graphcut_cli.files.marks.labelme import read_with_owners
from graphcut_cli.files.marks.sketching import sketched
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.marks import Marks
from graphcut_cli.imaging.objects.memory import Memory, Unwanted
from graphcut_cli.imaging.objects.provenance import Fields
from graphcut_cli.imaging.objects.settling import Cut
from graphcut_cli.imaging.resampling import shape_with_area
from graphcut_cli.imaging.segmentation import Objects
from graphcut_cli.methods.roads import ObjectRoad
from graphcut_cli.outputs.rendering import Rendering
from graphcut_cli.outputs.style import Style
from graphcut_cli.page.shrinking import shrunk_cut, shrunk_image, shrunk_marks, shrunk_part

if TYPE_CHECKING:
    pass


@dataclass(frozen=True)
class Settings:
    draft_area: int = 640 * 480
    quick_area: int = 1_200_000  # up to which the exact cut needs no draft before it


SETTINGS = Settings()


class Reading(NamedTuple):
    marks: Marks
    owners: list[int | None]  # the number of each shape's object


class Answer(NamedTuple):
    rendering: Rendering
    owners: list[int | None]
    notes: list[str]
    is_exact: bool


def found_parts(road: ObjectRoad) -> list[int]:
    """Those that need no marks."""
    return road.likeness().numbers if road.examples else [1] * road.method.auto


class Photo:
    """A `document` is labelme's. Each call for a new one stops the work on those before it."""

    def __init__(self, road: ObjectRoad, path: str) -> None:
        self.road = road
        with collect_notes() as self.notes:
            self.image = road.read(path)[0]
        if self.image.is_volume:
            raise InputError("the page is not for volumes. Mark them with --scribbles.")
        self._sight = road.networks.sight_of(self.image, road.method.jobs)
        self._small: Image | None = None
        self._memory, self._draft_memory = Memory(), Memory()
        self._wanted: Fields | None = None
        self._last: tuple[Fields, Answer] | None = None
        self._preparing, self._cutting = threading.Lock(), threading.Lock()

    def read(self, document: Fields) -> Reading:
        """As `mincut --marks` does."""
        annotations, owners = read_with_owners(document)
        marks = sketched(annotations, self.image, self.road.takes_corrections)
        numbers = {id(fields): at for at, fields in enumerate(marks.provenance.objects, 1)}
        return Reading(marks, [numbers[id(each.fields)] if each else None for each in owners])

    def prepare(self) -> Image:
        """Do what any first click would need. Return the image that drafts are cut from."""
        with self._preparing:
            if self._small is None:
                if self._sight:
                    self._sight.embedding(self._sight.whole)
                    _ = self._sight.subject
                shape = shape_with_area(self.image.shape, SETTINGS.draft_area)
                self._small = shrunk_image(self.image, shape)
            return self._small

    def rest(self) -> None:
        self._wanted = None

    def draft(self, document: Fields) -> Answer:
        """A quick likeness of the exact answer, or that itself if it is as quick."""
        is_small = self.image.shape[0] * self.image.shape[1] <= SETTINGS.quick_area
        is_unfound = self.road.takes_corrections and self._memory.unaided is None
        is_known = self._last is not None and self._last[0] == document
        if is_known or not document["shapes"] or (is_small and not self._sight):
            return self.exact(document)
        if is_unfound and self.road.examples:  # a smaller copy may be less like them
            return self.exact(document)
        is_wanted, small, sight = self._want(document), self.prepare(), None
        if self._sight:
            from graphcut_cli.imaging.shapes.sight import Glance

            sight = Glance(self._sight, small.appearance)
        self._draft_memory.unaided = self._to_correct(document, small.shape)
        with collect_notes() as notes, self._draft_memory.in_use(is_wanted):
            marks, owners = self.read(document)
            objects = self.road.cut_seen(small, shrunk_marks(marks, small.shape), sight)
        return Answer(Rendering(objects, Style()), owners, notes, is_exact=False)

    def exact(self, document: Fields) -> Answer:
        """What `mincut` gives."""
        is_wanted = self._want(document)
        if document["shapes"] or self.road.takes_corrections:
            self.prepare()
        with self._cutting:
            if self._last is None or self._last[0] != document:
                if not is_wanted():
                    raise Unwanted
                with collect_notes() as notes, self._memory.in_use(is_wanted):
                    marks, owners = self.read(document)
                    sight = self._sight and self._sight.afresh()
                    objects = self.road.cut_seen(self.image, marks, sight)
                rendering = Rendering(objects, Style())
                self._last = document, Answer(rendering, owners, notes, is_exact=True)
            return self._last[1]

    def _to_correct(self, document: Fields, shape: Shape) -> list[Cut] | None:
        """If marks were only added, a draft mends the last result, which obeys the others."""
        if self._memory.unaided is None:
            return None
        if self._last and all(each in document["shapes"] for each in self._last[0]["shapes"]):
            objects = cast(Objects, self._last[1].rendering.result)
            return [shrunk_part(objects, part, shape) for part in found_parts(self.road)]
        return [shrunk_cut(cut, self.image.shape, shape) for cut in self._memory.unaided]

    def _want(self, document: Fields) -> Callable[[], bool]:
        self._wanted = document
        return lambda: self._wanted == document
