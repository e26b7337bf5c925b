"""Pascal VOC XML."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from graphcut_cli.feedback import InputError, blamed_on_file
from graphcut_cli.files.graphs.markup import refuse_definitions
from graphcut_cli.files.marks.entries import Annotations, Entry, Figure, as_points, stated_size
from graphcut_cli.imaging.objects.marks import Identity


def read_voc(text: str) -> Annotations:
    root = _parsed(text)
    if root.tag != "annotation":
        raise InputError(f"its root is {root.tag!r}, so it is not Pascal VOC. Export it as that.")
    entries = []
    for place, element in enumerate(root.findall("object"), 1):
        name = element.findtext("name", "").strip() or None
        entry = Entry(f"object {place}" + f" ({name!r})" * bool(name), Identity(name))
        for key in ("difficult", "truncated", "occluded"):
            if (value := element.findtext(key, "").strip()) in ("0", "1"):
                entry.fields[key] = int(value)
        with entry.reading():
            entry.figures = [_box(element)]
        entries.append(entry)
    size = stated_size(root.findtext("size/width"), root.findtext("size/height"))
    return Annotations(entries=entries, size=size)


def _parsed(text: str) -> Element:
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse_definitions
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    with blamed_on_file("Pascal VOC"):
        parser.Parse(text.lstrip(), True)
    return builder.close()


def _box(element: Element) -> Figure:
    """The object's own, not that of a part such as a hand. Pixels count from 1, both ends in."""
    sides = {side.tag: side.text or "" for side in element.findall("bndbox/*")}
    numbers = [float(sides[key].replace(",", ".")) for key in ("xmin", "ymin", "xmax", "ymax")]
    corners = as_points(numbers, 2)
    corners.sort(axis=0)
    corners[0] -= 1
    return Figure("box", corners)
