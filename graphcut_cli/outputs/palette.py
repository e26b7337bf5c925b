"""The colours of parts, in drawings and overlays."""

import numpy as np

from graphcut_cli.core.arrays import Bytes

_COLORS = np.frombuffer(
    bytes.fromhex(
        "0072b2 e69f00 009e73 cc79a7 f0e442 56b4e9 d55e00 7e57c2 9ccc65 e91e63 00bcd4 8d6e63"
    ),
    np.uint8,
).reshape(-1, 3)
COLOR_COUNT = len(_COLORS)


def part_colors(count: int) -> Bytes:
    """RGB rows for labels 0..count-1. Label 0, in no part, is grey."""
    colors = _COLORS[(np.arange(count) - 1) % COLOR_COUNT]
    colors[0] = 200
    return colors
