"""Which marks correct which of the objects that `--auto` or `--like` found."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.cutting import cut_object, seeing
from graphcut_cli.imaging.objects.marks import Marks, Sketch
from graphcut_cli.imaging.objects.memory import found_unaided
from graphcut_cli.imaging.objects.mending import mended
from graphcut_cli.imaging.objects.settling import Cut, settled
from graphcut_cli.imaging.segmentation import Objects

if TYPE_CHECKING:
    from graphcut_cli.imaging.shapes.sight import Sight


def cut_subject(image: Image, marks: Marks, exact: bool, sight: "Sight | None") -> Objects:
    """Find the subject unaided, unless the marks say where it is, and let them correct it."""
    sight = seeing(image, sight)

    def find() -> list[Cut]:
        return [cut_object(image, Marks(shape=image.shape).of_object(1), exact, sight)]

    found = [] if _replaces(marks, 1) else found_unaided(find)
    cuts = with_corrections(image, found, marks, exact, sight)
    return settled(image, cuts, [sketch.identity for sketch in marks.sketches])


def with_corrections(
    image: Image, cuts: Sequence[Cut], marks: Marks, exact: bool, sight: "Sight | None"
) -> list[Cut]:
    """Each object's marks mend the cut of its number. Further objects are cut from their marks."""
    if not marks.sketches and marks.painted is None:
        return list(cuts)
    if sight is not None:
        sight.plan([sketch.box for sketch in marks.sketches if sketch.box])
    marks, results = _for_each(marks, len(cuts)), []
    for number in range(1, marks.object_count + 1):
        own, is_found = marks.of_object(number, marks.reach(number)), number <= len(cuts)
        if _replaces(marks, number) or (own.has_object and not is_found):
            results.append(cut_object(image, own, exact, sight))
        elif is_found:
            results.append(mended(image, cuts[number - 1], own, sight))
        else:
            results.append(Cut.nothing(image.shape))
    return results


def _replaces(marks: Marks, number: int) -> bool:
    return marks.sketch(number).box is not None or (marks.is_trimap and number == 1)


def _for_each(marks: Marks, count: int) -> Marks:
    """With a sketch for each found object. What is marked as background is so for them all."""
    first = marks.sketch(1)
    strokes = tuple(stroke for stroke in first.strokes if not stroke.is_on)
    further = [
        Sketch(avoided=first.avoided, strokes=strokes) for _ in range(len(marks.sketches), count)
    ]
    return replace(marks, sketches=(*marks.sketches, *further))
