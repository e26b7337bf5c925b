"""From marks to objects at full size."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from graphcut_cli.core.arrays import Bytes, Mask
from graphcut_cli.core.grid import GridCut
from graphcut_cli.imaging.filters import borders, is_drawing
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.energy import SETTINGS as ENERGY
from graphcut_cli.imaging.objects.energy import Energy
from graphcut_cli.imaging.objects.estimate import estimate
from graphcut_cli.imaging.objects.gaps import with_gaps
from graphcut_cli.imaging.objects.ink import ink_of
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, Marks, ObjectMarks
from graphcut_cli.imaging.objects.memory import recalled, stop_if_unwanted
from graphcut_cli.imaging.objects.outlines import heed_outline
from graphcut_cli.imaging.objects.priors import Prior, prior_for
from graphcut_cli.imaging.objects.scene import (
    weighted_grid,
)
from graphcut_cli.imaging.objects.settling import Cut, settled
from graphcut_cli.imaging.pose import Pose
from graphcut_cli.imaging.resampling import resize_labels
from graphcut_cli.imaging.segmentation import Objects

if TYPE_CHECKING:
    from graphcut_cli.imaging.shapes.sight import Sight


def cut_objects(
    image: Image, marks: Marks, exact: bool = False, sight: "Sight | None" = None
) -> Objects:
    """Cut each object from its own marks. With a `sight`, the pretrained networks give the odds."""
    sight = seeing(image, sight)
    numbers = range(1, marks.object_count + 1)
    if sight is not None:
        sight.plan([sketch.box for sketch in marks.sketches if sketch.box])
    owns = (marks.of_object(number, marks.reach(number)) for number in numbers)
    cuts = [cut_object(image, own, exact, sight) for own in owns]
    if sight is None and len(cuts) > 1 and not any(sketch.box for sketch in marks.sketches):
        together = marks.united().of_object(1)
        if together.paint is not None and together.has_background:
            cuts = with_gaps(cuts, cut_object(image, together, False, None), image)
    return settled(image, cuts, [marks.sketch(number).identity for number in numbers])


def seeing(image: Image, sight: "Sight | None") -> "Sight | None":
    """Colour alone cuts a drawing exactly, where the networks drop letters and fill holes."""
    return None if sight is None or is_drawing(image.appearance) else sight


def cut_object(image: Image, marks: ObjectMarks, exact: bool, sight: "Sight | None") -> Cut:
    if image.valid is not None:
        np.copyto(marks.pixels, BACKGROUND, where=~image.valid[..., *marks.window.slices])
    if marks.pixels.min() == BACKGROUND or (not marks.has_object and _is_flat(image.appearance)):
        return Cut.nothing(image.shape)
    return recalled(partial(_cut, image, marks, exact, sight), marks, sight)


def _cut(image: Image, marks: ObjectMarks, exact: bool, sight: "Sight | None") -> Cut:
    pixels = image.appearance
    if (ink := ink_of(image, marks)) is not None and ink.any():
        return _cut_along(ink & (marks.pixels != BACKGROUND), pixels, marks)
    if sight is None:
        ladder = Ladder.around(pixels, marks, pose=Pose.of(pixels))
        prior = prior_for(marks, ladder)
    else:
        from graphcut_cli.imaging.shapes.prior import shape_prior

        ladder, prior = shape_prior(sight, marks)
    if marks.box is not None and marks.rough is not None:
        heed_outline(prior, marks.rough, marks.box, ladder)
    return cut_with(ladder, prior, exact, insists=marks.box is not None)


def cut_with(ladder: Ladder, prior: Prior, exact: bool = False, insists: bool = False) -> Cut:
    """Cut at the working size, and refine up to the full one. `insists` never finds nothing."""
    stop_if_unwanted()
    first, rungs = estimate(prior), ladder.rungs
    energy, found = Energy(first), first.found
    is_cut_again = exact or (len(rungs) == 1 and not prior.is_final)
    for rung in rungs[-1:] if is_cut_again else rungs[1:]:
        stop_if_unwanted()
        found = resize_labels(found, rung.marks.shape)
        found = (found | (rung.marks == OBJECT)) & (rung.marks != BACKGROUND)
        energy.minimise(*rung, found, everywhere=exact)
    confidence = prior.confidence(first.found.ravel(), first.color_odds) if found.any() else 0
    if insists and not found.any():
        found = _best_guess(prior, first.found, rungs[-1].marks)
    value = energy.value(*rungs[-1], found)
    mask, odds = map(ladder.pose.applied, (found, prior.last_preference.reshape(prior.scene.shape)))
    return Cut(ladder.window, mask, odds, value, float(confidence))


def _cut_along(ink: Mask, pixels: Bytes, marks: ObjectMarks) -> Cut:
    """With every pixel known, the energy is that of the edges along the outline."""
    chosen = borders(ink)
    cells, weights = weighted_grid(pixels[marks.window.slices], chosen, ENERGY.smoothness)
    energy = GridCut(cells, weights).energy(ink[chosen], np.zeros(cells.size, np.float32))
    return Cut(marks.window.slices, ink, np.full((1, 1), ENERGY.sureness, np.float32), energy, 1)


def _is_flat(pixels: Bytes) -> bool:
    color = pixels[(0,) * (pixels.ndim - 1)]
    return all((row == color).all() for row in pixels)  # a photo stops this at once


def _best_guess(prior: Prior, estimated: Mask, marks: Bytes) -> Mask:
    """A box says that there is an object, even if no cut pays for its outline."""
    guess = estimated if estimated.any() else prior.likeliest().reshape(estimated.shape)
    is_open = marks != BACKGROUND
    found = resize_labels(guess, marks.shape) & is_open
    return found if found.any() else is_open
