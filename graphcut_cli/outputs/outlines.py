"""`--outlines`: each part's polygons, drawn so that the format's own reader fills its pixels."""

import json
from collections.abc import Iterable
from html import escape
from itertools import count
from typing import Any, BinaryIO

import numpy as np

from graphcut_cli.core.arrays import Ints
from graphcut_cli.feedback import InputError, note, printable
from graphcut_cli.files.images.georeference import placement_of
from graphcut_cli.files.marks.labelme import header
from graphcut_cli.imaging.tracing import as_one_ring, plain_polygons, polygons_with_holes
from graphcut_cli.outputs.named_parts import Parts
from graphcut_cli.outputs.palette import part_colors
from graphcut_cli.outputs.rendering import Rendering

LONGITUDE_AND_LATITUDE = 4326  # the system that GeoJSON assumes


def write_outlines(file: BinaryIO, suffix: str, rendering: Rendering) -> None:
    parts = Parts.of(rendering, "--outlines")
    if suffix == ".json":
        own_path = rendering.paths.get("outlines", "")
        text = _labelme(parts, header(rendering.input, own_path, parts.labels.shape))
    else:
        text = {".txt": _yolo, ".geojson": _geojson, ".svg": _svg}[suffix](parts)
    file.write(text.encode())


def _labelme(parts: Parts, head: dict[str, Any]) -> str:
    polygons = plain_polygons(parts.labels, "pixels")
    groups = _groups(parts, polygons)
    shapes = (
        {
            "label": parts.name(part),
            "points": ring.tolist(),
            "group_id": groups[part],
            "description": str(parts.fields(part).get("description", "")),
            "shape_type": "polygon",
            "flags": _flags(parts.fields(part).get("flags")),
        }
        for part, rings in polygons.items()
        for ring in rings
    )
    return _with_list(head, "shapes", shapes)


def _flags(given: Any) -> dict[str, bool]:
    is_valid = isinstance(given, dict) and all(isinstance(each, bool) for each in given.values())
    return given if is_valid else {}


def _groups(parts: Parts, numbers: Iterable[int]) -> dict[int, int]:
    """A part's own id, or else its number, or else one that is free."""
    groups, taken = {}, set()
    wishes = {part: parts.identity(part).id for part in numbers}
    free = count(max([*wishes, *filter(None, wishes.values())], default=0) + 1)
    for part in sorted(wishes, key=lambda part: wishes[part] is None):
        wish = wishes[part]
        group = part if wish is None else wish
        groups[part] = next(free) if (parts.name(part), group) in taken else group
        taken.add((parts.name(part), groups[part]))
    return groups


def _yolo(parts: Parts) -> str:
    """Its readers round down, so the points are the pixels' centres."""
    polygons, size = plain_polygons(parts.labels, "pixels"), parts.labels.shape[::-1]
    numbers, lines = _class_numbers(parts, polygons), []
    for part, rings in polygons.items():
        fractions = ((as_one_ring(rings) + 0.5) / size).ravel().tolist()
        lines.append(str(numbers[part]) + " %.6f" * len(fractions) % tuple(fractions) + "\n")
    return "".join(lines)


def _class_numbers(parts: Parts, numbers: Iterable[int]) -> dict[int, int]:
    identities = {part: parts.identity(part) for part in numbers}
    unlisted = sorted({name for name, number, _ in identities.values() if name and number is None})
    if unlisted and parts.provenance.has_classes:
        raise InputError(f"the class {unlisted[0]!r} has no number. Add it to the list of classes.")
    if unlisted:
        note(f"YOLO's classes are, from 0: {unlisted}. A classes.txt beside the marks sets them.")
    ranks, places = parts.provenance.ranks, {name: at for at, name in enumerate(unlisted)}
    return {
        part: places.get(name or "", 0) if number is None else ranks.get(number, number)
        for part, (name, number, _) in identities.items()
    }


def _geojson(parts: Parts) -> str:
    metadata = parts.result.image.metadata
    placement = placement_of(metadata)
    head: dict[str, Any] = {"type": "FeatureCollection"}
    if placement is None and metadata.georeference:
        note("the image's georeference is not a plain grid, so the outlines are in pixels.")
    elif placement and placement.epsg is None:
        note(
            "the image's coordinate system has no EPSG code. Choose it when you open the outlines."
        )
    elif placement and placement.epsg != LONGITUDE_AND_LATITUDE:
        name = f"urn:ogc:def:crs:EPSG::{placement.epsg}"
        head["crs"] = {"type": "name", "properties": {"name": name}}
    matrix = placement.matrix if placement else np.eye(2, 3, dtype=int)
    way = 1 if np.linalg.det(matrix[:, :2]) > 0 else -1  # outer rings must run anticlockwise

    def closed(ring: Ints) -> list[list[float]]:
        points = (ring[::way] @ matrix[:, :2].T + matrix[:, 2]).tolist()
        return [*points, points[0]]

    def feature(part: int, pieces: list[list[Ints]]) -> dict[str, Any]:
        coordinates = [list(map(closed, rings)) for rings in pieces]
        geometry: dict[str, Any] = {"type": "MultiPolygon", "coordinates": coordinates}
        if len(pieces) == 1:
            geometry = {"type": "Polygon", "coordinates": coordinates[0]}
        name, category, own_id = parts.identity(part)
        known = {"part": part, "class": name, "category": category, "object_id": own_id}
        facts = [*known.items(), ("confidence", parts.confidence(part))]
        properties = {key: value for key, value in facts if value is not None}
        return {"type": "Feature", "properties": properties, "geometry": geometry}

    polygons = polygons_with_holes(parts.labels)
    return _with_list(head, "features", (feature(*each) for each in polygons.items()))


def _svg(parts: Parts) -> str:
    height, width = parts.labels.shape
    colors = part_colors(int(parts.labels.max()) + 1)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" fill-rule="evenodd">'
    ]
    for part, pieces in polygons_with_holes(parts.labels).items():
        path = "".join(_svg_ring(ring) for rings in pieces for ring in rings)
        color, title = colors[part].tobytes().hex(), escape(printable(parts.name(part)))
        lines.append(
            f'<path id="part-{part}" fill="#{color}" d="{path}"><title>{title}</title></path>'
        )
    return "\n".join([*lines, "</svg>\n"])


def _svg_ring(ring: Ints) -> str:
    numbers = ring.ravel().tolist()
    return f"M{numbers[0]} {numbers[1]}L{' '.join(map(str, numbers[2:]))}Z"


def _with_list(head: dict[str, Any], key: str, items: Iterable[Any]) -> str:
    """JSON with an item on each line."""
    lines = ",\n".join(json.dumps(item, separators=(",", ":")) for item in items)
    return f'{json.dumps(head)[:-1]}, "{key}": [\n{lines}\n]}}\n'
