"""Which segments of an image are its subject, when the user has not said."""

import numpy as np

from graphcut_cli.core.arrays import Ints
from graphcut_cli.core.partition import part_sizes
from graphcut_cli.imaging.image import Image

BORDER_SHARE = 0.6  # an object's share of the border is under this times its share of the area


def subject_parts(labels: Ints, image: Image) -> tuple[int, ...]:
    """The parts that hold little of the image's border: never none, and of several, never all."""
    sizes = part_sizes(labels)
    parts = np.flatnonzero(sizes[1:]) + 1
    if len(parts) <= 1:
        return tuple(parts.tolist())
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    rim_shares = np.bincount(rim, minlength=len(sizes))[parts] / len(rim)
    exposure = rim_shares / (sizes[parts] / labels.size)
    kept = exposure < BORDER_SHARE
    kept[exposure.argmax()] = False
    if not kept.any():
        kept[len(kept) - 1 - exposure[::-1].argmin()] = True
    return tuple(parts[kept].tolist())
