"""More contrast for a box in which everything is nearly one shade, as soft tissue is in a scan."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Bytes
from graphcut_cli.imaging.objects.places import Box


@dataclass(frozen=True)
class Settings:
    faint_span: int = 24  # in 8-bit levels. The models know photos, and take less for no edge
    wanted_span: int = 48
    most_gain: float = 8
    samples: int = 40  # along each side of the box


SETTINGS = Settings()


def heightened(pixels: Bytes, box: Box) -> Bytes:
    """The pixels themselves, unless those in the box are faint."""
    inside = pixels[..., *box.slices, :]
    if not inside.size:
        return pixels
    steps = (slice(None, None, side // SETTINGS.samples + 1) for side in inside.shape[:-1])
    # A sample spares nearly every photo a look at all of it.
    if np.ptp(inside[*steps].reshape(-1, pixels.shape[-1]), axis=0).max() >= SETTINGS.faint_span:
        return pixels
    low, high = (end(inside, axis=tuple(range(inside.ndim - 1))) for end in (np.min, np.max))
    span = int((high - low).max())
    if not 0 < span < SETTINGS.faint_span:
        return pixels
    gain = min(SETTINGS.wanted_span / span, SETTINGS.most_gain)
    middle = low + (high - low) / np.float32(2)
    return (128 + gain * (pixels - middle)).clip(0, 255).round().astype(np.uint8)
