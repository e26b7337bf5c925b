"""Asking SAM about a photo's objects, whose patterns can split them or hide a part."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Mask
from graphcut_cli.imaging.filters import depths, is_drawing
from graphcut_cli.imaging.instances.finding import without_gaps
from graphcut_cli.imaging.networks.running import Prompt
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.objects.settling import Cut, settled
from graphcut_cli.imaging.resampling import resize_labels
from graphcut_cli.imaging.segmentation import Objects
from graphcut_cli.imaging.shapes.fields import Field, extent_of, relative, spread
from graphcut_cli.imaging.shapes.finding import Shape
from graphcut_cli.imaging.shapes.hints import Hints
from graphcut_cli.imaging.shapes.prior import shape_cut
from graphcut_cli.imaging.shapes.sight import Sight


@dataclass(frozen=True)
class Settings:
    most_pieces: int = 60
    points: int = 3  # on a piece
    covered: float = 0.7  # of a piece, by the thing that it belongs to
    least_found: float = 0.25  # of a thing, that was found without SAM
    least_expected: float = 0.7  # SAM's own opinion of a mask
    plain: float = 0.97  # the confidence of a piece that is a thing already
    sureness: float = 10


SETTINGS = Settings()


def are_things(objects: Objects) -> bool:
    """A few, in a colour photo. On fluorescent nuclei, SAM's outlines are worse."""
    image = objects.image
    is_photo = image.is_color and not image.is_volume and not is_drawing(image.appearance)
    return is_photo and 0 < objects.labels.max() <= SETTINGS.most_pieces


def whole_things(pieces: Objects, sight: Sight) -> Objects:
    """The largest piece comes first, and its thing takes in the pieces that it covers."""
    image, labels = pieces.image, pieces.labels
    sizes = np.bincount(labels.ravel())
    numbers = (np.argsort(-sizes[1:], kind="stable") + 1).tolist()
    boxes = {number: box for number in numbers if (box := extent_of(labels == number))}
    sight.plan(list(boxes.values()))
    cuts: dict[int, Cut] = {}
    held: dict[int, set[int]] = {}  # the pieces under each cut
    for number, box in boxes.items():
        if any(number in each for each in held.values()):
            continue
        if shape := _thing_at(number, box, pieces, sight):
            cut = shape_cut(image, sight, shape, exact=False)
        else:
            piece, odds = labels[box.slices] == number, np.ones((1, 1), np.float32)
            cut = Cut(box.slices, piece, odds, 0, pieces.details["confidence"][number - 1])
        covered = np.bincount(labels[cut.window][cut.mask], minlength=len(sizes))
        under = {number, *np.flatnonzero(covered > SETTINGS.covered * sizes).tolist()} - {0}
        # SAM may see only a part from a thing's main piece, and the whole from a smaller one.
        held = {first: each for first, each in held.items() if not each <= under}
        cuts[number], held[number] = cut, under
    return without_gaps(settled(image, [cuts[number] for number in sorted(held)]))


def _thing_at(number: int, box: Box, pieces: Objects, sight: Sight) -> Shape | None:
    """SAM's best reading of some clicks on a piece. A box would hold it to that piece."""
    labels, window = pieces.labels, sight.window_for(box)
    is_plain = np.array([0, *pieces.details["confidence"]]) > SETTINGS.plain
    on = relative(spread(_core(labels[box.slices] == number), SETTINGS.points) + box[:2], window)
    answer = sight.networks.answer(sight.embedding(window), Prompt(on, on[:0]))
    near = resize_labels(labels[window.slices], answer.logits.shape[1:])
    sizes = np.bincount(near.ravel(), minlength=len(is_plain))
    for reading in np.argsort(-answer.overlaps):
        logits, expected = answer.logits[reading], float(answer.overlaps[reading])
        shared = np.bincount(near[logits > 0], minlength=len(sizes))
        covers = shared > SETTINGS.covered * sizes
        is_backdrop = shared[1:].sum() < SETTINGS.least_found * shared.sum()
        # SAM takes like things that touch for one.
        is_heap = np.count_nonzero(covers & is_plain) > 1
        if covers[number] and expected > SETTINGS.least_expected and not (is_backdrop or is_heap):
            odds = logits.clip(-SETTINGS.sureness, SETTINGS.sureness)
            field = Field(window, odds, -SETTINGS.sureness)
            return Shape(field, min(expected, 1), Hints(guide=field))
    return None


def _core(piece: Mask) -> Mask:
    depth = depths(piece)
    return depth >= np.median(depth[piece])
