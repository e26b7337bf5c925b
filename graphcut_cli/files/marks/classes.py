"""The list of a data set's classes, which YOLO keeps apart from its labels."""

from pathlib import Path

from graphcut_cli.feedback import InputError, blamed_on_file
from graphcut_cli.files.marks.documents import named, read_text

LISTS = ("classes.txt", "obj.names", "data.yaml", "dataset.yaml")
Classes = tuple[tuple[int, str], ...]  # each one's number and name


def classes_near(folder: str) -> Classes:
    """Labels lie in labels/train or train/labels, so the list may be two folders up."""
    start = Path(folder).absolute()
    for path in (each / name for each in [start, *start.parents][:3] for name in LISTS):
        if path.is_file():
            with named("classes", path):
                text = read_text(str(path))
                return _from_yaml(text) if path.suffix == ".yaml" else _from_lines(text)
    return ()


def _from_lines(text: str) -> Classes:
    return tuple(enumerate(filter(None, map(str.strip, text.splitlines()))))


def _from_yaml(text: str) -> Classes:
    import yaml

    with blamed_on_file("YAML"):
        document = yaml.load(text, yaml.BaseLoader)  # all stays text, such as a class named no
        names = document.get("names", []) if isinstance(document, dict) else []
        pairs = list(names.items() if isinstance(names, dict) else enumerate(names))
        if isinstance(names, str) or not all(isinstance(name, str) for _, name in pairs):
            raise InputError("its names are not a list of the classes.")
        return tuple((int(number), name) for number, name in pairs)
