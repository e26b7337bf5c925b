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


def cues_in(tones: Floats, tile: Tile, is_lab: bool) -> list[Floats]:
    """A tile's cues, just as the whole image would give them."""
    outer, inner = with_halo(tile, (REACH, REACH))
    return [cue[inner] for cue in cues_of(tones[outer], is_lab)]


def cues_of(tones: Floats, is_lab: bool) -> list[Floats]:
    """A plane for each: blurs, and the strength, direction and curvature of what varies."""
    planes = list(np.ascontiguousarray(tones.transpose(2, 0, 1)))
    textured = range(1 if is_lab else len(planes) - 2)  # a photo's texture is in its lightness
    around = _blurred(planes, SETTINGS.surroundings)
    blurs = [_blurred(planes, scale) for scale in SETTINGS.scales]
    cues = planes + around
    for scale, finer, smooth in zip(SETTINGS.scales, [planes, *blurs], blurs, strict=False):
        details = [finer[channel] - smooth[channel] for channel in textured]
        downs, acrosses = zip(*(_slopes(finer[channel]) for channel in textured), strict=True)
        changes = _blurred([*downs, *acrosses, *map(np.abs, details)], 1.5 * scale)
        slopes = map(np.add, downs, acrosses)
        cues += [*smooth, *details, *map(np.sqrt, [*changes, *slopes])]
    # Contrast with the surroundings, in their own terms, tells a dim object as well as a bright.
    for channel in textured:
        contrast = blurs[0][channel] - around[channel]
        cues.append(contrast / (blur(np.abs(contrast), SETTINGS.scales[-1]) + np.float32(0.01)))
    return cues


def _blurred(planes: list[Floats], sigma: float) -> list[Floats]:
    return [blur(plane, sigma) for plane in planes]


def _slopes(plane: Floats) -> tuple[Floats, Floats]:
    above, below, left, right = neighbors(plane)
    return np.abs(below - above), np.abs(right - left)
