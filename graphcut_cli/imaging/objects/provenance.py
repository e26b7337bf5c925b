"""What a marks file holds beside the marks, which the outputs carry on."""

from dataclasses import dataclass, field
from typing import Any

Fields = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Provenance:
    path: str = ""
    objects: tuple[Fields, ...] = ()  # the other fields of objects 1, 2, ...
    image: Fields | None = None  # its entry in a COCO file, whose ids are to be kept
    crowds: tuple[Fields, ...] = ()  # COCO's annotations that are no single object
    ranks: dict[int, int] = field(default_factory=dict)  # of COCO's category ids, from 0
    has_classes: bool = False  # whether a list numbers the classes
    orientation: int = 1  # EXIF's, if the marks were drawn on the image before its turn
