"""Which files of each public data set may be fitted and tuned on, and which only measure."""

from pathlib import Path
from typing import Literal

Split = Literal["open", "aside"]
_OVERLAPPING = {"grabcut": "bsds500", "bsds500": "grabcut"}


def photos(data: Path, name: str, split: Split) -> list[Path]:
    """Every third photo by name is set aside; of DAVIS, every third clip; of BSDS500, `val`.

    GrabCut and BSDS500 have photos in common. One that is open in either is set aside in neither.
    """
    chosen = _by_name(data, name, split)
    if split == "aside" and name in _OVERLAPPING:
        seen = {photo.stem for photo in _by_name(data, _OVERLAPPING[name], "open")}
        return [photo for photo in chosen if photo.stem not in seen]
    return chosen


def _by_name(data: Path, name: str, split: Split) -> list[Path]:
    images = data / name / "images"
    if name == "bsds500":
        return sorted((images / ("val" if split == "aside" else "train")).glob("*.jpg"))
    entries = sorted(images.iterdir())
    chosen = [entry for at, entry in enumerate(entries) if (at % 3 == 2) == (split == "aside")]
    return [
        photo
        for entry in chosen
        for photo in (sorted(entry.iterdir()) if entry.is_dir() else [entry])
    ]
