"""From marks to objects at full size."""

import numpy as np

from graphcut_cli.core.arrays import Bytes, Mask
from graphcut_cli.core.grid import edge_count
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.energy import Energy
from graphcut_cli.imaging.objects.estimate import estimate
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, Marks, ObjectMarks
from graphcut_cli.imaging.objects.priors import prior_for
from graphcut_cli.imaging.objects.scene import Scene
from graphcut_cli.imaging.resampling import resize_labels
from graphcut_cli.imaging.segmentation import Objects


def cut_objects(image: Image, marks: Marks, exact: bool = False) -> Objects:
    """Cut each object in turn, from the pixels that no earlier one has taken."""
    labels, value = np.zeros(image.shape, np.int32), 0.0
    closed = None if image.valid is None else ~image.valid
    for number in range(1, marks.object_count + 1):
        own = marks.of_object(number)
        if closed is not None:
            np.copyto(own.pixels, BACKGROUND, where=closed)
        found, energy = _cut_object(image.appearance, own, exact)
        np.copyto(labels, number, where=found)
        closed = found if closed is None else closed | found
        value += energy
    return Objects(
        image=image,
        labels=labels,
        value=value,
        node_count=labels.size,
        edge_count=edge_count(labels.shape),
    )


def _cut_object(pixels: Bytes, marks: ObjectMarks, exact: bool) -> tuple[Mask, float]:
    """Return the object and its energy."""
    mask = np.zeros(marks.pixels.shape, bool)
    if marks.pixels.min() == BACKGROUND:
        return mask, 0
    window, rungs = Ladder.of(pixels, marks.pixels)
    first = estimate(prior_for(marks, Scene(*rungs[0])))
    energy, found = Energy(first), first.found
    # The working size is cut again only if it is the full size.
    for rung in rungs[-1:] if exact or len(rungs) == 1 else rungs[1:]:
        found = resize_labels(found, rung.marks.shape)
        found = (found | (rung.marks == OBJECT)) & (rung.marks != BACKGROUND)
        energy.minimise(*rung, found, everywhere=exact)
    mask[window] = found
    return mask, energy.value(*rungs[-1], found)
