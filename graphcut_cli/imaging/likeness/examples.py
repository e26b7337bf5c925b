"""A labelled image, and what its labels say of the kind of thing that is sought."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Ints, Mask
from graphcut_cli.core.grid import pieces_of
from graphcut_cli.imaging.filters import borders
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.resampling import resize_labels, shape_with_area

IGNORED = -1


@dataclass(frozen=True)
class Settings:
    surveyed_area: int = 512 * 512
    most_pieces: int = 3  # that make up one object,
    main_share: float = 0.9  # or this share of it
    region_rim: float = 0.3  # a label on more of the picture's edge is a region, such as the sky
    least_object: float = 0.002  # of the picture; a smaller thing is a speck, sought at full size


SETTINGS = Settings()


class Example(NamedTuple):
    image: Image
    labels: Ints  # 0 for the background, or IGNORED


class Kind(NamedTuple):
    """What the examples show of one label."""

    number: int
    is_object: bool  # one thing with a shape, rather than many small ones, a region or a texture
    is_region: bool
    thickness: float  # in pixels: a disc's radius, or a line's width
    area: int  # of the images that show it


def kinds_of(examples: Sequence[Example]) -> list[Kind]:
    numbers = np.unique(np.concatenate([np.unique(each.labels) for each in examples]))
    kinds = []
    for number in numbers[numbers > 0].tolist():
        masks = [mask for each in examples if (mask := each.labels == number).any()]
        outline = sum(np.count_nonzero(borders(mask) & mask) for mask in masks)
        thickness = 2 * sum(map(np.count_nonzero, masks)) / max(outline, 1)
        is_region = any(map(_is_region, masks))
        is_object = not is_region and all(map(_is_one_thing, masks))
        area = int(np.mean([mask.shape[-2] * mask.shape[-1] for mask in masks]))
        kinds.append(Kind(number, is_object, is_region, float(thickness), area))
    return kinds


def _is_region(mask: Mask) -> bool:
    sides = [mask[..., 0, :], mask[..., -1, :], mask[..., 0], mask[..., -1]]
    return bool(np.concatenate(sides, axis=-1).mean() > SETTINGS.region_rim)


def _is_one_thing(mask: Mask) -> bool:
    if mask.ndim != 2 or mask.mean() < SETTINGS.least_object:
        return False
    mask = resize_labels(mask, shape_with_area(mask.shape, SETTINGS.surveyed_area))
    sizes = np.sort(np.bincount(pieces_of(mask)[mask]))
    return bool(sizes[-SETTINGS.most_pieces :].sum() > SETTINGS.main_share * sizes.sum())
