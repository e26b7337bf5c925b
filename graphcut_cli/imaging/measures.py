"""The size, shape and brightness of parts, as scikit-image's `regionprops` defines them.

All parts are measured at once, from runs of equal labels along the rows, so that the time does not
grow with their number.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from graphcut_cli.core.arrays import Array, Ints

_SUMMED_RUNS = 4096  # at a time, as NumPy first converts all of their pixels


class Measures:
    """Each result has an entry for each of `parts`. Axes are in the order of the labels'."""

    def __init__(self, labels: Ints, spacing: Sequence[float] | None = None) -> None:
        self._labels = labels
        self._spacing = np.array(spacing or [1] * labels.ndim, float)
        is_start = np.ones(labels.shape, bool)
        np.not_equal(labels[..., 1:], labels[..., :-1], out=is_start[..., 1:])
        self._starts = np.flatnonzero(is_start)  # of the background's runs too
        run_labels = labels.ravel()[self._starts]
        self._is_part = run_labels > 0
        self._lengths = np.diff(self._starts, append=labels.size)[self._is_part]
        self._firsts = np.array(np.unravel_index(self._starts[self._is_part], labels.shape))
        is_present = np.bincount(run_labels[self._is_part]) > 0
        self.parts = np.flatnonzero(is_present)  # the labels that have pixels
        self._entry_of = np.cumsum(is_present) - 1
        self._owners = self._entry_of[run_labels[self._is_part]]
        self.pixels = self._sum(self._lengths).astype(np.int64)

    @property
    def size(self) -> Array:
        """The area, or the volume."""
        return self.pixels * self._spacing.prod()

    @property
    def diameter(self) -> Array:
        """Of the disc or ball of the same size."""
        axes = self._labels.ndim
        return (2 * axes * self.size / math.pi) ** (1 / axes)

    @property
    def centroid(self) -> Array:
        return self._center * self._spacing[:, None]

    @cached_property
    def box(self) -> tuple[Array, Array]:
        """In pixels: the first along each axis, and the one after the last."""
        ends = self._firsts + 1
        ends[-1] += self._lengths - 1
        low = [self._extreme(np.minimum, axis) for axis in self._firsts]
        return np.array(low), np.array([self._extreme(np.maximum, axis) for axis in ends])

    @cached_property
    def axis_lengths(self) -> Array:
        """Of the ellipse or ellipsoid with the same second moments, shortest first."""
        variances = np.linalg.eigvalsh(self._covariance).clip(0).T
        return 2 * np.sqrt((self._labels.ndim + 2) * variances)

    @property
    def eccentricity(self) -> Array:
        minor, major = self.axis_lengths
        return np.sqrt(1 - np.divide(minor, major, np.ones_like(major), where=major > 0) ** 2)

    @property
    def orientation(self) -> Array:
        """Of the longest axis, in radians anticlockwise from the vertical."""
        (down, mixed), (_, across) = self._covariance.transpose(1, 2, 0)
        return np.arctan2(2 * mixed, down - across) / 2

    @cached_property
    def perimeter(self) -> Array:
        """Along the centres of each part's outermost pixels, holes included.

        A pixel's share depends on which of its neighbours are outermost too. Each step has its
        own length, which extends scikit-image's rule to pixels that are not square.
        """
        rim = _outermost(self._labels)
        width, rim = rim.shape[1], rim.ravel()
        places = np.flatnonzero(rim)
        own = rim[places]

        def neighbors(*steps: int) -> Array:
            return np.add.reduce([rim[places + step] == own for step in steps], dtype=np.int8)

        vertical, horizontal = neighbors(-width, width), neighbors(-1, 1)
        corners = neighbors(-width - 1, -width + 1, width - 1, width + 1)
        sides = vertical + horizontal
        row, column = self._spacing
        straight = (vertical * row + horizontal * column) / np.maximum(sides, 1)
        diagonal = math.hypot(row, column)
        shares = np.select(
            [
                ((sides == 2) | (sides == 3)) & (corners <= 2),
                (sides <= 1) & (corners == sides + 2),
                (sides == 1) & ((corners == 1) | (corners == 2)),
            ],
            [straight, diagonal, (straight + diagonal) / 2],
        )
        return np.bincount(self._entry_of[own], shares, len(self.parts))

    def brightness(self, channel: Array) -> tuple[Array, Array, Array]:
        """The sum, the least and the greatest of each part's values."""
        values, starts = channel.ravel(), self._starts
        sums = np.empty(len(starts))
        blocks = np.split(values, starts[_SUMMED_RUNS::_SUMMED_RUNS])
        with np.errstate(invalid="ignore", over="ignore"):  # pixels in no part may be NaN
            for first, block in zip(range(0, len(starts), _SUMMED_RUNS), blocks, strict=True):
                runs = slice(first, first + _SUMMED_RUNS)
                sums[runs] = np.add.reduceat(block, starts[runs] - starts[first], dtype=float)
            least, greatest = (
                self._extreme(choice, choice.reduceat(values, starts)[self._is_part])
                for choice in (np.minimum, np.maximum)
            )
        return self._sum(sums[self._is_part]), least, greatest

    @cached_property
    def _middles(self) -> Array:
        middles = self._firsts.astype(float)
        middles[-1] += (self._lengths - 1) / 2
        return middles

    @cached_property
    def _center(self) -> Array:
        return np.array([self._sum(axis * self._lengths) for axis in self._middles]) / self.pixels

    @cached_property
    def _covariance(self) -> Array:
        axes, lengths = self._labels.ndim, self._lengths.astype(float)
        offsets = self._middles - self._center[:, self._owners]
        moments = np.empty((len(self.parts), axes, axes))
        for one, other in combinations_with_replacement(range(axes), 2):
            moment = self._sum(offsets[one] * offsets[other] * lengths)
            moments[:, one, other] = moments[:, other, one] = moment
        moments[:, -1, -1] += self._sum((lengths**3 - lengths) / 12)  # within the runs
        return moments / self.pixels[:, None, None] * np.outer(self._spacing, self._spacing)

    def _sum(self, of_runs: Array) -> Array:
        return np.bincount(self._owners, of_runs, len(self.parts))

    def _extreme(self, choice: np.ufunc, of_runs: Array) -> Array:
        found = np.empty(len(self.parts), of_runs.dtype)
        found[self._owners] = of_runs  # any of a part's own will do as a start
        choice.at(found, self._owners, of_runs)
        return found


def _outermost(labels: Ints) -> Ints:
    """The labels of the pixels that have another beside them, in a margin of zeros."""
    padded = np.pad(labels, 1)
    is_inner = (padded[:-2, 1:-1] == labels) & (padded[2:, 1:-1] == labels)
    is_inner &= (padded[1:-1, :-2] == labels) & (padded[1:-1, 2:] == labels)
    padded[1:-1, 1:-1][is_inner] = 0
    return padded
