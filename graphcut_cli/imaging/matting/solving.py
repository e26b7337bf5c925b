"""The opacity that follows the colours, and stays near a guess where that is sure."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.filters import blur, grow
from graphcut_cli.imaging.matting.band import MARGIN, Band, inset
from graphcut_cli.kernels import matting


@dataclass(frozen=True)
class Settings:
    ridge: float = 0.05  # in 8-bit levels: a smaller change of colour does not change the opacity
    sure_doubt: float = 0.02  # a guess's p(1 - p), beyond which the trust in it falls away
    least_trust: float = 1e-5  # keeps the system regular where no sure pixel is in reach
    last_snap: float = 1.02  # stretches the result, so that no haze is left around it
    tolerance: float = 1e-8  # of the mean squared residual


SETTINGS = Settings()


class Effort(NamedTuple):
    trust: float  # in a sure guess, against the Laplacian
    snap: float  # stretches a guess, so that nearly solid is solid
    steps: int
    haze: float  # where all around is nearer than this to clear or solid, it fades to that


def solved(
    band: Band, solid: Mask, guess: Floats, effort: Effort, further_trust: Floats | float = 0
) -> Floats:
    """A plane of opacity, which beyond the band is 1 on `solid` and 0 elsewhere."""
    sureness = SETTINGS.sure_doubt / (SETTINGS.sure_doubt + guess * (1 - guess))
    start = band.laid_on(solid, _stretched(guess, effort.snap))
    trust = effort.trust * sureness**3 + SETTINGS.least_trust + further_trust
    opacity = _stretched(minimum(band, start, trust, effort.steps), SETTINGS.last_snap)
    around = band.of(blur(band.laid_on(solid, opacity), 2))
    return band.laid_on(solid, _without_haze(opacity, around, effort.haze))


def minimum(band: Band, guess: Floats, trust: Floats, steps: int) -> Floats:
    """Minimise xᵀLx + Σ trust (x - guess)² on the band, by conjugate gradients.

    L is the matting Laplacian. It has negative weights, so `core`'s multigrid does not apply.
    `guess` is a whole plane, which holds beyond the band.
    """
    centers = np.flatnonzero(inset(grow(band.chosen), MARGIN + 1))
    weights = matting.laplacian(
        band.colors, band.width, band.places, len(band), centers, SETTINGS.ridge
    )
    rest = -matting.times(weights, band.cells, band.width, guess.ravel())
    diagonal = weights[:, weights.shape[1] // 2]
    diagonal += trust
    ease, plane = 1 / diagonal, np.zeros(guess.size, np.float32)
    opacity, direction = band.of(guess), ease * rest
    error = _product(rest, direction)
    for _ in range(steps):
        if error <= SETTINGS.tolerance * len(band):
            break
        plane[band.cells] = direction
        change = matting.times(weights, band.cells, band.width, plane)
        if (curvature := _product(direction, change)) <= 0:  # rounding has the last word
            break
        opacity += error / curvature * direction
        rest -= error / curvature * change
        eased = ease * rest
        error, before = _product(rest, eased), error
        direction = eased + error / before * direction
    return opacity


def _without_haze(opacity: Floats, around: Floats, haze: float) -> Floats:
    """Noise and texture leave faint specks outside the object, and pinholes in it."""
    side = around.round()
    kept = (2 * np.abs(around - side) / haze - 1).clip(0, 1)
    return side + kept * (opacity - side)


def _stretched(opacity: Floats, factor: float) -> Floats:
    return ((opacity - 0.5) * factor + 0.5).clip(0, 1)


def _product(one: Floats, other: Floats) -> float:
    """Not by BLAS, whose sums depend on its number of threads."""
    return float(np.einsum("i,i", one, other))
