"""Any number of channels as the three that the colour models take."""

import numpy as np

from graphcut_cli.core.arrays import Bytes, Mask
from graphcut_cli.imaging.filters import scattered

SAMPLES = 50_000
_CHUNK = 1 << 16
# Brightness and two hues, at right angles in RGB.
_DIRECTIONS = np.array([[1, 1, 1], [1, 0, -1], [1, -2, 1]]) / np.sqrt([[3], [2], [6]])


def as_three(levels: Bytes, valid: Mask | None) -> Bytes:
    """One channel is grey, and two are magenta and green, as a microscope shows them."""
    match levels.shape[-1]:
        case 1:
            return np.concatenate([levels] * 3, axis=-1)
        case 2:
            return np.concatenate([levels, levels[..., :1]], axis=-1)
        case 3:
            return levels
        case _:
            return _principal_components(levels, valid)


def _principal_components(levels: Bytes, valid: Mask | None) -> Bytes:
    """The three mixes of channels that vary most, as brightness and two hues."""
    pixels = levels.reshape(-1, levels.shape[-1])
    measured = pixels if valid is None else levels[valid]
    sample = measured[scattered(SAMPLES, len(measured))].astype(float)
    mean = sample.mean(axis=0)
    components = np.linalg.eigh((sample - mean).T @ (sample - mean))[1][:, :-4:-1]
    components *= np.where(components.sum(axis=0) < 0, -1, 1)  # bright stays bright
    mix = components @ _DIRECTIONS
    low, high = (sample @ mix).min(), (sample @ mix).max()
    gain = 255 / max(high - low, 255)
    weights, offset = (gain * mix).astype(np.float32), np.float32(127.5 - gain * (low + high) / 2)
    mixed = np.empty((len(pixels), 3), np.uint8)
    for begin in range(0, len(pixels), _CHUNK):
        colors = pixels[begin : begin + _CHUNK] @ weights + offset
        mixed[begin : begin + _CHUNK] = colors.clip(0, 255)
    return mixed.reshape(*levels.shape[:-1], 3)
