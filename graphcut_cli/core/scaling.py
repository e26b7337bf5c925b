"""Weights as whole numbers, whose sums are exact."""

import math

import numpy as np

from graphcut_cli.core.arrays import Floats


def scaled_to_whole(weight: Floats, reference: float, bits: int) -> tuple[Floats, float, bool]:
    """Scale the weights so that `reference` fits in this many bits.

    Return them, the scale, and whether nothing was lost. The scale is a power of ten if that is
    exact, so that 0.1 + 0.2 ties with 0.3. Otherwise weights are rounded down, but never to 0.
    """
    room = 2.0 ** min(bits - math.frexp(reference)[1], 1023)
    for scale in (10.0**digits for digits in range(23) if 10.0**digits <= room):
        if all((np.rint(part * scale) / scale == part).all() for part in (weight[:99], weight)):
            return np.rint(weight * scale), scale, True
    return np.maximum(np.floor(weight * room), weight > 0), room, False
