"""Filters on a picture or a volume, with lengths in object radii."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Mask, Shape
from graphcut_cli.imaging import filters
from graphcut_cli.kernels.basins import spread_squares
from graphcut_cli.kernels.lines import mix_along, plane_curvatures

FARTHEST = 30  # radii; deeper places of a mask count as this deep
_scattered = lru_cache(64)(filters.scattered)


@dataclass(frozen=True)
class Lattice:
    shape: Shape
    steps: tuple[float, ...]  # a cell's side along each axis

    def coarsened(self, step: float) -> "Lattice":
        """The same field in cells of this side, along each axis where they are smaller."""
        extents = np.multiply(self.shape, self.steps)
        shape = np.clip(np.rint(extents / step), 1, self.shape)
        shape = np.where(shape > 0.85 * np.array(self.shape), self.shape, shape)  # not worth it
        return Lattice(tuple(shape.astype(int).tolist()), tuple((extents / shape).tolist()))

    def resampled(self, values: Floats) -> Floats:
        """Bring values of the same field to this lattice."""
        axes = [axis for axis, size in enumerate(self.shape) if size != values.shape[axis]]
        # The last axis is the dearest, so it is done while there are fewest values.
        for axis in axes if values.size > math.prod(self.shape) else axes[::-1]:
            values = _mixed(values, axis, *_overlaps(values.shape[axis], self.shape[axis]))
        return values

    def blur(self, values: Floats, sigma: float) -> Floats:
        if values.ndim == 2:
            return filters.blur(values, sigma / self.steps[-1])
        planes = np.array([filters.blur(plane, sigma / self.steps[-1]) for plane in values])
        reach = math.ceil(2.5 * sigma / self.steps[0])
        offsets = np.arange(-reach, reach + 1)
        taps = np.exp(-0.5 * (offsets * self.steps[0] / sigma) ** 2)
        sources = np.arange(len(planes))[:, None] + offsets
        return _mixed(planes, 0, sources, np.broadcast_to(taps, sources.shape))

    def highest(self, values: Array, reach: float) -> Array:
        return sliding(np.maximum, values, [round(reach / step) for step in self.steps])

    def lowest(self, values: Array, reach: float) -> Array:
        return sliding(np.minimum, values, [round(reach / step) for step in self.steps])

    def opened(self, values: Array, reach: float) -> Array:
        """Without the peaks that are narrower than twice the reach."""
        return self.highest(self.lowest(values, reach), reach)

    def depths(self, mask: Mask) -> Floats:
        """The distance to the nearest cell outside the mask. The field's edge does not count."""
        squares = mask * np.float32(FARTHEST**2)
        for axis, step in enumerate(self.steps):
            lines = squares.reshape(math.prod(mask.shape[:axis]), mask.shape[axis], -1)
            squares = spread_squares(lines, step)
        return np.sqrt(squares.reshape(mask.shape))


def sliding(extreme: np.ufunc, values: Array, reaches: list[int]) -> Array:
    """The least or greatest value within so many cells along each axis, by doubling."""
    for axis, reach in enumerate(reaches):
        if not (reach := min(reach, values.shape[axis] - 1)):
            continue
        lines = values.swapaxes(0, axis)
        padded = np.empty_like(lines, shape=(len(lines) + 2 * reach, *lines.shape[1:]))
        padded[:reach], padded[reach:-reach], padded[-reach:] = lines[0], lines, lines[-1]
        width = 1
        while shift := min(width, 2 * reach + 1 - width):
            padded, width = extreme(padded[:-shift], padded[shift:]), width + shift
        values = padded.swapaxes(0, axis)
    return values


def curvatures(values: Floats) -> tuple[Floats, Floats]:
    """Within each plane, the mean of the Hessian's two eigenvalues, and half their difference."""
    mean, spread = plane_curvatures(np.ascontiguousarray(values).reshape(-1, *values.shape[-2:]))
    return mean.reshape(values.shape), spread.reshape(values.shape)


def without_shading(values: Floats, degree: int = 4) -> Floats:
    """Each plane less the polynomial that fits it best, as uneven light is smooth."""
    down, across = (_polynomials(size, degree) for size in values.shape[-2:])
    return values - down @ (down.T @ values @ across) @ across.T


def sample(values: Array, count: int = 4000) -> Array:
    return values.take(_scattered(count, values.size))


def typical_size(values: Array, count: int = 2000) -> float:
    """About the median of the absolute values."""
    return float(np.partition(np.abs(sample(values, count)), count // 2)[count // 2])


@lru_cache(32)
def _polynomials(size: int, degree: int) -> Floats:
    powers = np.vander(np.linspace(-1, 1, size), min(degree, size // 3) + 1)
    return np.linalg.qr(powers)[0].astype(np.float32)


@lru_cache(32)
def _overlaps(old: int, new: int) -> tuple[Array, Floats]:
    """The old cells that each new one covers, and by how much. Enlarging interpolates."""
    centers, reach = (np.arange(new)[:, None] + 0.5) * old / new - 0.5, (max(old / new, 1) + 1) / 2
    sources = np.floor(centers - reach) + 1 + np.arange(math.ceil(2 * reach))
    return sources, (reach - np.abs(sources - centers)).clip(0, 1)


def _mixed(values: Floats, axis: int, sources: Array, weights: Floats) -> Floats:
    before, length, after = values.shape[:axis], values.shape[axis], values.shape[axis + 1 :]
    lines = np.ascontiguousarray(values).reshape(math.prod(before), length, -1)
    shares = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32, order="C")
    mixed = mix_along(lines, sources.clip(0, length - 1).astype(np.int32), shares)
    return mixed.reshape(*before, -1, *after)
