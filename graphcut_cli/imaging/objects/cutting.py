"""From marks to objects at full size."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Bytes, Mask
from graphcut_cli.core.grid import edge_count
from graphcut_cli.imaging.filters import is_drawing
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.energy import Energy
from graphcut_cli.imaging.objects.estimate import estimate
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, Marks, ObjectMarks
from graphcut_cli.imaging.objects.priors import Prior, prior_for
from graphcut_cli.imaging.objects.scene import Scene
from graphcut_cli.imaging.resampling import resize_labels
from graphcut_cli.imaging.segmentation import Objects

if TYPE_CHECKING:
    from graphcut_cli.imaging.shapes.sight import Sight


class Cut(NamedTuple):
    mask: Mask
    energy: float
    confidence: float


def cut_objects(
    image: Image, marks: Marks, exact: bool = False, sight: "Sight | None" = None
) -> Objects:
    """Cut each object in turn, from the pixels that no earlier one has taken.

    With a `sight` of the image, the pretrained networks give the odds.
    """
    if sight is not None and is_drawing(image.appearance):
        sight = None  # colour alone cuts it exactly, where the networks drop letters and fill holes
    labels, value, confidences = np.zeros(image.shape, np.int32), 0.0, []
    closed = None if image.valid is None else ~image.valid
    for number in range(1, marks.object_count + 1):
        own = marks.of_object(number)
        if closed is not None:
            np.copyto(own.pixels, BACKGROUND, where=closed)
        found, energy, confidence = _cut_object(image.appearance, own, exact, sight)
        np.copyto(labels, number, where=found)
        closed = found if closed is None else closed | found
        value += energy
        confidences.append(round(confidence, 3))
    return Objects(
        image=image,
        labels=labels,
        value=value,
        details={"confidence": confidences},
        node_count=labels.size,
        edge_count=edge_count(labels.shape),
    )


def _cut_object(pixels: Bytes, marks: ObjectMarks, exact: bool, sight: "Sight | None") -> Cut:
    mask = np.zeros(marks.pixels.shape, bool)
    if marks.pixels.min() == BACKGROUND or (not marks.has_object and _is_flat(pixels)):
        return Cut(mask, 0, 0)
    prior: Prior
    if sight is None:
        ladder = Ladder.of(pixels, marks.pixels)
        prior = prior_for(marks, Scene(*ladder.rungs[0]))
    else:
        from graphcut_cli.imaging.shapes.prior import shape_prior

        ladder, prior = shape_prior(sight, marks)
    first, rungs = estimate(prior), ladder.rungs
    energy, found = Energy(first), first.found
    is_cut_again = exact or (len(rungs) == 1 and not prior.is_final)
    for rung in rungs[-1:] if is_cut_again else rungs[1:]:
        found = resize_labels(found, rung.marks.shape)
        found = (found | (rung.marks == OBJECT)) & (rung.marks != BACKGROUND)
        energy.minimise(*rung, found, everywhere=exact)
    confidence = prior.confidence(first.found.ravel(), first.color_odds) if found.any() else 0
    if marks.box and not found.any():
        found = _best_guess(prior, first.found, rungs[-1].marks)
    mask[ladder.window] = found
    return Cut(mask, energy.value(*rungs[-1], found), float(confidence))


def _is_flat(pixels: Bytes) -> bool:
    color = pixels[(0,) * (pixels.ndim - 1)]
    return all((row == color).all() for row in pixels)  # a photo stops this at once


def _best_guess(prior: Prior, estimated: Mask, marks: Bytes) -> Mask:
    """A box says that there is an object, even if no cut pays for its outline."""
    guess = estimated if estimated.any() else prior.likeliest().reshape(estimated.shape)
    is_open = marks != BACKGROUND
    found = resize_labels(guess, marks.shape) & is_open
    return found if found.any() else is_open
