"""Which files of each public data set may be fitted and tuned on, and which only measure."""

from pathlib import Path
from typing import Literal

Split = Literal["open", "aside"]


def photos(data: Path, name: str, split: Split) -> list[Path]:
    """Every third photo by name is set aside; of DAVIS, every third clip; of BSDS500, `val`."""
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
