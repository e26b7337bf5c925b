"""From the labels of all the examples of `--like` to the classes that are sought."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Ints
from graphcut_cli.core.grid import pieces_of
from graphcut_cli.feedback import InputError, note
from graphcut_cli.files.example_labels import COLORED, LARGEST, WHITE
from graphcut_cli.imaging.likeness.examples import IGNORED


@dataclass(frozen=True)
class Settings:
    most_labels: int = 32
    least_instances: int = 6  # labels that are taken for instances unasked,
    instance_share: float = 0.05  # if none has more of the image


SETTINGS = Settings()


def as_classes(maps: Sequence[Array], instances: bool) -> list[Ints]:
    """Number the labels of all the examples alike. `instances` says that objects will be parted."""
    used = [np.unique(each[each > 0]) for each in maps]
    numbers = np.unique(np.concatenate(used))
    if not len(numbers):
        raise InputError("the labels of --like are empty, so there is nothing to look for.")
    if len(numbers) == 1 and not any((each == 0).any() for each in maps):
        # As when a cut-out is its own image: what is transparent is all the background there is.
        maps = [each.clip(0) for each in maps]
        if all(each.all() for each in maps):
            raise InputError("one label of --like covers everything. Leave the background black.")
    are_masks = all(each.tolist() in ([], [1], [WHITE], [LARGEST]) for each in used)
    if are_masks or _are_instances(maps, len(numbers), instances):
        if not (are_masks or (instances and len(numbers) >= SETTINGS.least_instances)):
            note("each label of --like is one object, so they are sought as one class.")
        return [each.clip(IGNORED, 1).astype(np.int32) for each in maps]
    if len(numbers) > SETTINGS.most_labels:
        raise InputError(
            f"the examples have {len(numbers):,} labels, and the limit is {SETTINGS.most_labels}. "
            "Give a mask, or one label to each class."
        )
    if numbers[-1] >= COLORED:
        maps = [np.where(each > 0, np.searchsorted(numbers, each) + 1, each) for each in maps]
    elif numbers[-1] > LARGEST:
        raise InputError(f"the examples have label {numbers[-1]:,}; the limit is {LARGEST:,}.")
    return [each.astype(np.int32) for each in maps]


def _are_instances(maps: Sequence[Array], count: int, is_asked: bool) -> bool:
    """Nearly every label is one piece, and unless that was asked for, they are many and small."""
    if count < (2 if is_asked else SETTINGS.least_instances):
        return False
    pieces = labels = 0
    for each in maps:
        sizes = np.unique(each[each > 0], return_counts=True)[1]
        if not is_asked and sizes.max(initial=0) > SETTINGS.instance_share * each.size:
            return False
        labels += len(sizes)
        pieces += len(np.unique(pieces_of(each > 0)[each > 0]))
    return pieces <= 1.5 * labels
