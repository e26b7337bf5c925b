"""What the annotation formats have in common, before it is laid on an image."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.feedback import InputError
from graphcut_cli.imaging.objects.marks import Identity
from graphcut_cli.imaging.objects.provenance import Fields, Provenance

FARTHEST = 1e7  # pixels; drawing overflows far beyond


class Figure(NamedTuple):
    """A pixel covers x to x + 1. A box and a mask have two corners, in any order."""

    kind: Literal["box", "polygon", "mask", "click", "stroke"]
    points: Floats  # rows of x and y
    is_on: bool = True  # the object, or off it
    width: float = 0  # of a stroke
    mask: Mask | None = None

    @property
    def is_area(self) -> bool:
        return self.kind in ("box", "polygon", "mask")


@dataclass(eq=False)
class Entry:
    """One object. A fault in it must not cost the image's other objects."""

    title: str  # by which the user finds it in the file
    identity: Identity = field(default_factory=Identity)
    figures: list[Figure] = field(default_factory=list)
    fields: Fields = field(default_factory=dict)
    problem: str | None = None

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problem = str(error)
        except KeyError as missing:
            self.problem = f"has no {missing}"
        except (AttributeError, IndexError, OSError, OverflowError, TypeError, ValueError):
            self.problem = "has values that its format does not allow"


@dataclass(frozen=True, kw_only=True)
class Annotations:
    """One image's."""

    entries: list[Entry]
    size: tuple[int, int] | None = None  # the width and height that the file states
    in_fractions: bool = False  # of the width and height
    background: Sequence[Figure] = ()  # off every object
    provenance: Provenance = field(default_factory=Provenance)


def as_points(numbers: Any, least: int, most: int | None = None) -> Floats:
    """Rows of x and y, from pairs or from a flat list."""
    points = np.array(numbers, float).reshape(-1, 2)
    if not least <= len(points) <= (most or len(points)):
        raise InputError("has too few or too many coordinates")
    if not (np.abs(points) < FARTHEST).all():
        raise InputError("has a coordinate that is missing or far outside the image")
    return points


def stated_size(width: Any, height: Any) -> tuple[int, int] | None:
    """Some tools write 0, or nothing, for a size that they do not know."""
    try:
        size = int(float(width)), int(float(height))
    except (OverflowError, TypeError, ValueError):
        return None
    return size if min(size) > 0 else None
