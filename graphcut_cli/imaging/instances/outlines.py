"""The cut between objects and background, at the working size and then at the full one."""

import math
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.grid import Grid, GridCut, pieces_of
from graphcut_cli.imaging.filters import grow
from graphcut_cli.imaging.instances.lattice import Lattice, sample, typical_size
from graphcut_cli.imaging.instances.relief import Maps, Relief
from graphcut_cli.kernels.basins import enlarge_within


@dataclass(frozen=True)
class Settings:
    smoothness: float = 0.3  # an edge's weight between equal pixels, in log odds
    decided: float = 2  # log odds from which a pixel is not put to the cut
    detail_gain: float = 12  # log odds for detail of the objects' contrast, seen only at full size
    noise_damping: float = 25  # which counts half where the contrast is this many times the noise


SETTINGS = Settings()


def cut(odds: Floats, signal: Floats, lattice: Lattice) -> tuple[Mask, float]:
    """The objects' side of a minimum cut through the pixels in doubt, and its energy."""
    mask, in_doubt = odds > 0, np.abs(odds) < SETTINGS.decided
    if not in_doubt.any():
        return mask, 0
    band = grow(in_doubt)
    cells, preference = Grid(band), odds[band]
    solver = GridCut(cells, _edge_weights(cells, signal[band], lattice))
    side = solver.solve(preference)
    mask[band] = side
    return mask, solver.energy(side, preference)


def _edge_weights(cells: Grid, signal: Floats, lattice: Lattice) -> Floats:
    """Light across a change of signal. A large field has many, so they are worked out in place."""
    weights = cells.contrasts(signal[None])
    np.maximum(weights, 0, out=weights)
    weights /= -(2 * sample(weights).mean() + 1e-9)
    np.exp(weights, out=weights)
    is_flat = len(lattice.shape) == 2
    lengths = cells.step_lengths if is_flat else np.divide(lattice.steps[::-1], min(lattice.steps))
    weights *= (SETTINGS.smoothness / lengths).astype(np.float32)
    return weights


def enlarged(labels: Ints, relief: Relief, maps: Maps, signal: Floats, full: Lattice) -> Ints:
    """Cut again near the outlines, with the detail that the working size lacks."""
    if labels.shape == full.shape:
        return labels
    mask, _ = cut(_full_odds(labels > 0, relief, maps, signal, full), signal, full)
    return labels_within(labels, mask)


def _full_odds(inside: Mask, relief: Relief, maps: Maps, signal: Floats, full: Lattice) -> Floats:
    limit = 2 * SETTINGS.decided
    near_outline = grow(inside) & grow(~inside)
    odds = np.where(inside, maps.odds.clip(0.5, limit), maps.odds.clip(-limit, -0.5))
    odds = np.where(near_outline, odds, np.copysign(np.float32(limit), odds))
    detail = signal - full.resampled(relief.signal)
    damped_contrast = maps.contrast + SETTINGS.noise_damping * typical_size(detail)
    gain = np.float32(SETTINGS.detail_gain) * near_outline / damped_contrast
    detail *= full.resampled(gain)
    return np.add(detail, full.resampled(odds), out=detail)


def filled(labels: Ints) -> Ints:
    """Give each hole to the object around it. A gap between several objects stays."""
    piece = pieces_of(np.pad(labels == 0, 1, constant_values=True))[(slice(1, -1),) * labels.ndim]
    holes = np.flatnonzero(piece > 1)  # the first piece is all that reaches the field's edge
    if not len(holes):
        return labels
    hole = piece.take(holes)
    least, most = np.full(hole.max() + 1, labels.max()), np.zeros(hole.max() + 1, np.int32)
    for axis in range(labels.ndim):
        stride = math.prod(labels.shape[axis + 1 :])
        for beside in (labels.take(holes - stride), labels.take(holes + stride)):
            np.minimum.at(least, hole[beside > 0], beside[beside > 0])
            np.maximum.at(most, hole, beside)
    labels.put(holes, np.where(least == most, most, 0)[hole])
    return labels


def labels_within(labels: Ints, mask: Mask) -> Ints:
    """Spread a smaller map's labels over a mask, with smooth borders between them."""
    small, large = (each.reshape(-1, *each.shape[-2:]) for each in (labels, mask))
    return enlarge_within(small, large.view(np.uint8)).reshape(mask.shape)
