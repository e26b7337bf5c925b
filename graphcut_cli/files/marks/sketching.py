"""Laying a file's annotations on an image, as a sketch for each object."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import PIL.Image
import PIL.ImageDraw

from graphcut_cli.core.arrays import Bytes, Floats, Mask
from graphcut_cli.feedback import InputError, note, size_text
from graphcut_cli.files.images.raster import Raster
from graphcut_cli.files.marks.boxes import NOWHERE, name_left_out
from graphcut_cli.files.marks.entries import Annotations, Entry, Figure
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.marks import BACKGROUND, Marks, Sketch, Stroke
from graphcut_cli.imaging.objects.places import Box, Point

MOST_CORRECTED = 255  # a larger group is an id, and no part's number


def sketched(annotations: Annotations, image: Image, corrects: bool) -> Marks:
    """With `corrects`, the marks amend objects that are found in another way."""
    if image.is_volume:
        raise InputError("--marks is not for volumes. Use --box or --scribbles.")
    frame, entries = Box.of(image.shape), annotations.entries
    orientation = _orientation(annotations.size, image)
    scale = frame[2:] if annotations.in_fractions else (1, 1)

    def placed(figures: Sequence[Figure]) -> list[Figure]:
        scaled = (figure._replace(points=figure.points * scale) for figure in figures)
        return [_upright(figure, orientation, frame) for figure in scaled]

    sketches = []
    for entry in entries:
        sketch = Sketch(box=NOWHERE, identity=entry.identity)
        if not entry.problem:
            with entry.reading():
                sketch = _sketch(entry, placed(entry.figures), image)
        sketches.append(sketch)
    name_left_out(
        [f"{each.title} {each.problem}" for each in entries if each.problem], len(entries)
    )
    fields = [entry.fields for entry in entries]
    if corrects:
        order = _by_group(entries)
        sketches = [Sketch() if place is None else sketches[place] for place in order]
        fields = [{} if place is None else fields[place] for place in order]
    background = placed(annotations.background)
    lines = [figure for figure in background if not figure.is_area]
    if lines and corrects and not sketches:
        sketches = [Sketch()]
    if background and not (sketches or corrects):
        raise InputError("it marks only background. Mark an object too, or add --auto.")
    return Marks(
        shape=image.shape,
        sketches=tuple(_with_lines(sketch, lines, frame) for sketch in sketches),
        painted=_paint([figure for figure in background if figure.is_area], frame),
        is_complete=not corrects,
        provenance=replace(annotations.provenance, objects=tuple(fields), orientation=orientation),
    )


def _orientation(stated: tuple[int, int] | None, image: Image) -> int:
    """Some tools show a photo without its EXIF turn, which the size that they state betrays."""
    height, width = image.shape
    if stated is None or stated == (width, height):
        return 1
    if stated == (height, width) and image.metadata.orientation >= 5:
        note("the marks were drawn without the photo's EXIF turn, and are turned with it.")
        return image.metadata.orientation
    raise InputError(
        f"it is for an image of {size_text(stated[::-1])}, and this one is "
        f"{size_text(image.shape)}. Use the image that was marked."
    )


def _upright(figure: Figure, orientation: int, frame: Box) -> Figure:
    if orientation == 1:
        return figure
    is_flipped = (orientation in (6, 7), orientation in (7, 8))
    swapped, mask = figure.points[:, ::-1], figure.mask
    if mask is not None:
        mask = Raster(samples=mask[..., None]).upright(orientation).samples[..., 0]
    return figure._replace(points=np.where(is_flipped, frame[2:] - swapped, swapped), mask=mask)


def _sketch(entry: Entry, figures: list[Figure], image: Image) -> Sketch:
    frame = Box.of(image.shape)
    outside = f"is outside the image, which is {frame.right} x {frame.bottom}"
    sketch = Sketch(identity=entry.identity)
    if areas := [figure for figure in figures if figure.is_area]:
        whole = _extent(areas)
        box = whole.within(frame)
        if _is_in_fractions(areas[0].points) and whole.longer_side <= 2 < frame.longer_side:
            raise InputError("is in fractions of the image, where pixels are expected")
        if not whole.meets(frame):
            raise InputError(outside)
        if image.valid is not None and not image.valid[box.slices].any():
            raise InputError("is where the image is transparent or has no data")
        if 2 * box.area < whole.area:
            note(f"most of {entry.title} {outside}.")
        rough = _filled([figure for figure in areas if figure.kind != "box"], box)
        # Many tools write a box's four corners as its polygon.
        is_only_box = not rough.any() or rough[1:-1, 1:-1].all()
        sketch = replace(sketch, box=box, rough=None if is_only_box else rough)
    lines = [figure for figure in figures if not figure.is_area]
    inside = [line for line in lines if _extent([line]).meets(frame)]
    if not (areas or any(line.is_on for line in inside)):
        raise InputError(outside if len(inside) < len(lines) else "has no mark on the object")
    if len(inside) < len(lines):
        note(f"a click or stroke of {entry.title} {outside}, and is left out.")
    return _with_lines(sketch, lines, frame, are_own=True)


def _is_in_fractions(points: Floats) -> bool:
    return bool(points.min() >= 0 and points.max() <= 1.5 and (points % 0.5).any())


def _with_lines(sketch: Sketch, lines: list[Figure], frame: Box, are_own: bool = False) -> Sketch:
    """Clicks and strokes that are off every object matter only to those that they touch."""
    reach = frame if are_own or sketch.box is None else sketch.box
    near = [line for line in lines if _extent([line]).meets(reach)]
    clicks = [(_pixel(each.points[0]), each.is_on) for each in near if each.kind == "click"]
    strokes = [Stroke(each.points, each.width, each.is_on) for each in near if each.kind != "click"]
    return replace(
        sketch,
        points=(*sketch.points, *(point for point, is_on in clicks if is_on)),
        avoided=(*sketch.avoided, *(point for point, is_on in clicks if not is_on)),
        strokes=(*sketch.strokes, *strokes),
    )


def _pixel(place: Floats) -> Point:
    return Point(int(place[0]), int(place[1]))


def _extent(figures: Sequence[Figure]) -> Box:
    """A box is rounded as --box is. Anything else takes in every pixel that it touches."""
    firsts, lasts = [], []
    for figure in figures:
        first, last = figure.points.min(axis=0), figure.points.max(axis=0)
        if figure.kind == "box" and (np.round(first) < np.round(last)).all():
            first, last = np.round(first), np.round(last)
        firsts.append(np.floor(first))
        lasts.append(np.maximum(np.ceil(last), firsts[-1] + 1))
    return Box(*map(int, [*np.min(firsts, axis=0), *np.max(lasts, axis=0)]))


def _filled(areas: Sequence[Figure], box: Box) -> Mask:
    layer = PIL.Image.new("1", box.shape[::-1])
    pen = PIL.ImageDraw.Draw(layer)
    for figure in areas:
        left, top, right, bottom = _extent([figure]).seen_from(box)
        if figure.mask is not None:
            pen.bitmap((left, top), PIL.Image.fromarray(figure.mask), 1)
        elif figure.kind == "box":
            pen.rectangle((left, top, right - 1, bottom - 1), 1)
        else:
            corners = (np.floor(figure.points) - box[:2]).ravel().tolist()
            pen.polygon(corners, 1)
            pen.line(corners + corners[:2], 1)
    return np.asarray(layer.convert("L")) > 0


def _paint(areas: Sequence[Figure], frame: Box) -> Bytes | None:
    return _filled(areas, frame) * BACKGROUND if areas else None


def _by_group(entries: Sequence[Entry]) -> list[int | None]:
    """Which entry corrects each part: group N is part N, and the others fill the gaps."""
    places: dict[int, int] = {}
    others = []
    for place, entry in enumerate(entries):
        is_grouped = "group_id" in entry.fields  # COCO's ids count through the whole data set
        group = (entry.identity.id or 0) * is_grouped
        if 1 <= group <= MOST_CORRECTED and group not in places:
            places[group] = place
        else:
            others.append(place)
    free = (number for number in range(1, len(entries) + 1) if number not in places)
    places |= dict(list(zip(free, others, strict=False)))
    return [places.get(number) for number in range(1, max(places, default=0) + 1)]
