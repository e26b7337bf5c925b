"""One label map from objects that were cut one by one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask, Shape
from graphcut_cli.core.grid import edge_count
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.marks import Identity
from graphcut_cli.imaging.segmentation import Objects


class Cut(NamedTuple):
    """One object, as if there were no other."""

    window: tuple[slice, ...]
    mask: Mask  # over the window,
    odds: Floats  # and so are these log odds, at any size
    energy: float
    confidence: float

    @classmethod
    def nothing(cls, shape: Shape, confidence: float = 0) -> "Cut":
        empty = np.zeros((0,) * len(shape), np.float32)
        return cls((slice(0, 0),) * len(shape), empty > 0, empty, 0, confidence)


def settled(image: Image, cuts: Sequence[Cut], identities: Sequence[Identity] = ()) -> Objects:
    """Label the objects 1, 2, ... A pixel that several have goes to the first."""
    labels = np.zeros(image.shape, np.int32)
    for number, cut in reversed(list(enumerate(cuts, 1))):
        np.copyto(labels[cut.window], number, where=cut.mask)
    return Objects(
        image=image,
        labels=labels,
        value=float(sum(cut.energy for cut in cuts)),
        details={"confidence": [round(cut.confidence, 3) for cut in cuts]},
        node_count=labels.size,
        edge_count=edge_count(labels.shape),
        identities=tuple(identities),
    )
