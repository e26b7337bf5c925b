"""Writing each part's number, and its class, where it hides neither the part nor other text."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Ints, Mask
from graphcut_cli.feedback import printable
from graphcut_cli.imaging.filters import depths
from graphcut_cli.imaging.measures import Measures
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.resampling import resize_labels, shape_with_area


@dataclass(frozen=True)
class Settings:
    least_size: int = 10  # of letters that can be read, in pixels
    covered_share: float = 0.3  # of a part, that its caption may hide
    few_parts: int = 60  # so that a caption beside its part is not taken for another's
    most_captions: int = 2000
    longest_name: int = 24
    searched_area: int = 2500  # pixels on which a part's middle is found


SETTINGS = Settings()


def add_captions(
    picture: PIL.Image.Image, labels: Ints, measures: Measures, names: Mapping[int, str], size: int
) -> None:
    """The largest parts go first, in letters of up to `size`. A crowded one gets no caption."""
    size = max(size, SETTINGS.least_size)
    taken, are_few = np.zeros(labels.shape, bool), len(measures.parts) <= SETTINGS.few_parts
    (tops, lefts), (bottoms, rights) = measures.box
    for entry in np.argsort(-measures.pixels, kind="stable")[: SETTINGS.most_captions]:
        part, pixels = int(measures.parts[entry]), int(measures.pixels[entry])
        box = Box(*(int(side[entry]) for side in (lefts, tops, rights, bottoms)))
        name = printable(names.get(part, "")[: SETTINGS.longest_name])
        name = name if _can_draw(name) and name != str(part) else ""
        for text in dict.fromkeys([f"{part} {name}".rstrip(), str(part)]):
            # A letter with its rim is about as wide as it is high.
            fitting = int((SETTINGS.covered_share * pixels / (0.7 * len(text))) ** 0.5)
            own_size = min(size, max(fitting, size * 2 // 3 * are_few))
            own_size = max(own_size, SETTINGS.least_size)
            if not (fitting >= own_size or are_few):
                continue
            stamp = caption(text, own_size)
            places = _places(labels, part, box, stamp.size, is_inside=fitting >= own_size)
            if place := next((each for each in places if _is_free(each, taken)), None):
                picture.paste(stamp, place[:2], stamp)
                taken[place.slices] = True
                break


def caption(text: str, size: int) -> PIL.Image.Image:
    """White on a black rim, which can be read on anything."""
    from PIL import ImageDraw

    font, rim = _font(size, text.isascii()), size // 12 + 1
    left, top, right, bottom = font.getbbox(text, stroke_width=rim)
    stamp = PIL.Image.new("RGBA", (right - left, bottom - top))
    pen = ImageDraw.Draw(stamp)
    pen.text((-left, -top), text, "white", font, stroke_width=rim, stroke_fill="black")
    return stamp


@cache
def _font(size: int, is_ascii: bool) -> Any:
    from PIL import ImageFont

    return ImageFont.load_default(size) if is_ascii else ImageFont.truetype(_wide_font(), size)


def _wide_font() -> str:
    """Pillow's own has no accents. Matplotlib's has most alphabets, but is slow to reach."""
    from matplotlib import get_data_path

    return os.path.join(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


@cache
def _can_draw(text: str) -> bool:
    if text.isascii():
        return True
    from matplotlib.ft2font import FT2Font

    return all(map(FT2Font(_wide_font()).get_char_index, map(ord, text)))


def _places(
    labels: Ints, part: int, box: Box, size: tuple[int, int], is_inside: bool
) -> Iterator[Box]:
    """Where a caption of this size could go, best first, moved into the picture."""
    (width, height), (rows, columns) = size, labels.shape
    x, y = _middle(labels, part, box)
    around = [
        (x, box.top - height / 2),
        (x, box.bottom + height / 2),
        (box.right + width / 2, y),
        (box.left - width / 2, y),
    ]
    for across, down in [(x, y)] if is_inside else [*around, (x, y)]:
        left = max(min(round(across - width / 2), columns - width), 0)
        top = max(min(round(down - height / 2), rows - height), 0)
        place = Box(left, top, left + width, top + height)
        # Beside its part, it must not lie on another object, whose caption it would seem.
        if (across, down) == (x, y) or not labels[place.slices].any():
            yield place


def _is_free(place: Box, taken: Mask) -> bool:
    return not taken[place.slices].any()


def _middle(labels: Ints, part: int, box: Box) -> tuple[float, float]:
    """A point of the part that is far from its edges."""
    crop = labels[box.slices]
    inside = resize_labels(crop, shape_with_area(crop.shape, SETTINGS.searched_area)) == part
    depth = depths(inside) if inside.any() else (inside := crop == part)  # too thin to shrink
    deepest = np.argwhere(depth == depth.max())
    y, x = (deepest[len(deepest) // 2] + 0.5) * crop.shape / inside.shape
    return box.left + x, box.top + y
