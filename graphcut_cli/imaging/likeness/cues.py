"""Each pixel's colour and texture at several scales, measured alike in every image."""

import math
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Shape
from graphcut_cli.imaging.filters import blur, neighbors
from graphcut_cli.imaging.tiles import Tile, even_tiles, with_halo


@dataclass(frozen=True)
class Settings:
    scales: tuple[float, ...] = (1, 2.5, 6)  # of the blurs, in pixels
    surroundings: float = 14
    tile: int = 512  # the side that is described at once, which bounds the memory


SETTINGS = Settings()
# No cue depends on a pixel further away.
REACH = round(2.5 * (SETTINGS.surroundings + SETTINGS.scales[-1])) + 2


def tiles_of(shape: Shape) -> list[Tile]:
    return even_tiles(shape, [math.ceil(size / SETTINGS.tile) for size in shape])


def cues_in(tones: Floats, tile: Tile, is_lab: bool) -> Floats:
    """A tile's cues by rows and columns, just as the whole image would give them."""
    outer, inner = with_halo(tile, (REACH, REACH))
    return cues_of(tones[outer], is_lab).reshape(*tones[outer].shape[:2], -1)[inner]


def cues_of(tones: Floats, is_lab: bool) -> Floats:
    """A row for each pixel: blurs, and the strength, direction and curvature of what varies."""
    around = blur(tones, SETTINGS.surroundings)
    cues, finer = [tones, around], tones
    textured = slice(0, 1 if is_lab else -2)  # a photo's texture is in its lightness
    blurs = [blur(tones, scale) for scale in SETTINGS.scales]
    for scale, smooth in zip(SETTINGS.scales, blurs, strict=True):
        here = finer[..., textured]
        above, below, left, right = neighbors(here)
        down, across = np.abs(below - above), np.abs(right - left)
        detail = here - smooth[..., textured]
        changes = blur(np.concatenate([down, across, np.abs(detail)], axis=-1), 1.5 * scale)
        cues += [smooth, detail, np.sqrt(changes), np.sqrt(down + across)]
        finer = smooth
    # Contrast with the surroundings, in their own terms, tells a dim object as well as a bright.
    contrast = (blurs[0] - around)[..., textured]
    cues.append(contrast / (blur(np.abs(contrast), SETTINGS.scales[-1]) + np.float32(0.01)))
    return np.concatenate(cues, axis=-1).reshape(tones.shape[0] * tones.shape[1], -1)
