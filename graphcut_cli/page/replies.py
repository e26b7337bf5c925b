"""What the page can ask about the album and its images."""

import io
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from graphcut_cli.batch.tally import DOUBTFUL, least_confidence
from graphcut_cli.feedback import InputError, collect_notes, printable
from graphcut_cli.files.images.raster import Raster
from graphcut_cli.files.images.writer import write_raster
from graphcut_cli.files.marks.documents import named
from graphcut_cli.files.marks.labelme import header, shapes_of
from graphcut_cli.imaging.objects.provenance import Fields
from graphcut_cli.imaging.tracing import polygons_with_holes
from graphcut_cli.outputs.images import write_cutout, write_mask
from graphcut_cli.outputs.palette import COLOR_COUNT, part_colors
from graphcut_cli.page.album import Album
from graphcut_cli.page.photo import Answer, Photo, found_parts
from graphcut_cli.page.saving import Change

LOSSLESS_AREA = 2_000_000  # a larger photo is shown as a JPEG, which is far quicker to make,
JPEG_SIDE = 65_000  # if that can hold it
_SIZE = ("imageWidth", "imageHeight")


class File(NamedTuple):
    content: bytes
    suffix: str


def overview(album: Album) -> Fields:
    return {
        "names": [printable(source.name) for source in album.sources],
        "found": found_parts(album.road),
        "colors": [f"#{color.tobytes().hex()}" for color in part_colors(COLOR_COUNT + 1)[1:]],
        "doubtful": DOUBTFUL,
    }


def progress(album: Album) -> Fields:
    if len(album.sources) > 1:
        album.ranking.start()
    places = range(len(album.sources))
    return {
        "isRanking": album.ranking.is_running,
        "marked": [store.is_marked() for store in album.stores],
        "broken": list(map(album.ranking.is_broken, places)),
        "confidences": list(map(album.ranking.confidences.get, places)),
    }


def opened(album: Album, place: int, _: Fields) -> Fields:
    """A marks file that cannot be used leaves the image on show, but locked."""
    photo, store = album.photo(place), album.stores[place]
    height, width = photo.image.shape
    reply: Fields = {"width": width, "height": height, "path": printable(store.path)}
    try:
        document, version = _document(album, place)
        with named("marks", store.path), collect_notes():
            orientation = photo.read(document | {"shapes": []}).marks.provenance.orientation
            owners = _owners(photo, document)
    except InputError as error:
        return reply | {"problem": str(error)}
    store.problem = None  # whoever loads the file has given up what was not in it
    reply |= {"document": document, "version": version, "command": album.command(place)}
    shape = (height, width) if orientation == 1 else (width, height)
    fresh = header(album.sources[place].path, store.path, shape)  # for marks that cannot be saved
    return reply | {"owners": owners, "orientation": orientation, "header": fresh}


def picture(album: Album, place: int, _: Fields) -> File:
    image = album.photo(place).image
    is_opaque = image.opacity is None
    samples = image.picture if image.opacity is None else np.dstack([image.picture, image.opacity])
    is_large = image.shape[0] * image.shape[1] > LOSSLESS_AREA and max(image.shape) < JPEG_SIDE
    raster = Raster(
        samples=samples, is_color=True, has_alpha=not is_opaque, metadata=image.metadata
    )
    return _written(write_raster, ".jpg" if is_opaque and is_large else ".png", raster)


def prepare(album: Album, place: int, _: Fields) -> Fields:
    album.photo(place).prepare()
    return {}


def foresee(album: Album, place: int, _: Fields) -> Fields:
    """Have an image and its cut ready for when the user turns to it."""
    with suppress(InputError, OSError):  # which they will be told of then
        album.photo(place).prepare()
        album.photo(place).exact(_document(album, place)[0])
    return {}


def save(album: Album, place: int, body: Fields) -> Fields:
    store = album.stores[place]
    try:
        change = Change(shapes_of(body), body["version"], body["tab"], int(body["turn"]))
        shape = int(body["height"]), int(body["width"])
    except (KeyError, TypeError) as error:
        raise InputError("the request is not a whole change.") from error
    fresh = header(album.sources[place].path, store.path, shape)
    version = store.save(change, fresh, overrules=body.get("overrules") is True)
    return {"version": version, "command": album.command(place)}


def draft(album: Album, place: int, body: Fields) -> Fields:
    return _outlined(album, place, album.photo(place).draft(_essentials(body)))


def cut(album: Album, place: int, body: Fields) -> Fields:
    return _outlined(album, place, album.photo(place).exact(_essentials(body)))


def mask(album: Album, place: int, body: Fields) -> File:
    return _written(write_mask, ".png", album.photo(place).exact(_essentials(body)).rendering)


def cutout(album: Album, place: int, body: Fields) -> File:
    return _written(write_cutout, ".png", album.photo(place).exact(_essentials(body)).rendering)


OF_ALBUM = {"overview": overview, "progress": progress}
OF_IMAGE: dict[tuple[str, str], Callable[[Album, int, Fields], Fields | File]] = {
    ("GET", "marks"): opened,
    ("GET", "picture"): picture,
    ("POST", "marks"): save,
    **{("POST", each.__name__): each for each in (prepare, foresee, draft, cut, mask, cutout)},
}


def _document(album: Album, place: int) -> tuple[Fields, str]:
    document, version = album.stores[place].load()
    return _essentials(document or {"shapes": []}), version


def _essentials(document: Fields) -> Fields:
    """All that a cut depends on. A file may also hold the whole image."""
    return {"shapes": shapes_of(document)} | {key: document.get(key) for key in _SIZE}


def _owners(photo: Photo, document: Fields) -> list[int | None]:
    """Marks that give no cut as they are, such as only background, can still be edited."""
    with suppress(InputError):
        return photo.read(document).owners
    return [None] * len(document["shapes"])


def _outlined(album: Album, place: int, answer: Answer) -> Fields:
    result, photo = answer.rendering.result, album.photo(place)
    scale = np.divide(photo.image.shape, result.labels.shape)[::-1]
    outlines = {
        part: [(ring * scale).round(1).ravel().tolist() for rings in pieces for ring in rings]
        for part, pieces in polygons_with_holes(result.labels).items()
    }
    confidences: Any = result.details["confidence"]
    if answer.is_exact:
        album.ranking.confidences[place] = least_confidence(confidences)
    return {
        "outlines": outlines,
        "confidences": confidences,
        "least": least_confidence(confidences),
        "owners": answer.owners,
        "notes": [*photo.notes, *answer.notes],
        "isExact": answer.is_exact,
    }


def _written(write: Callable[..., None], suffix: str, subject: object) -> File:
    write(file := io.BytesIO(), suffix, subject)
    return File(file.getvalue(), suffix)
