"""The locally optimal block preconditioned conjugate gradient method (Knyazev, 2001).

Each iteration takes the best vectors in the span of the current ones, their last steps and their
preconditioned residuals: the paper's x, p and w.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.core.scaled_laplacian import ScaledLaplacian


@dataclass(frozen=True)
class Settings:
    stretch: int = 2048  # columns taken at a time, which stay in the cache and need no large copy
    least_spread: float = 1e-10  # along an axis of the span; with less, the axis is only rounding


SETTINGS = Settings()


class Goal(NamedTuple):
    """When to stop."""

    wanted: int  # how many of the lowest eigenvalues must be accurate
    tolerance: float  # on their relative errors
    floor: float  # an absolute error that is allowed on top
    max_iterations: int

    def is_met(self, values: Floats, errors: Floats) -> bool:
        is_accurate = errors <= self.tolerance * values + self.floor
        return bool(is_accurate[: self.wanted].all())


class Lobpcg:
    """A search for the lowest eigenvectors after the trivial one, one for each row of `start`.

    The rows of `_basis` span the search space, and `_products` holds A times each of them. They
    are most of the memory that a large graph needs, so every step works on them in place.
    """

    def __init__(self, problem: ScaledLaplacian, start: Floats) -> None:
        block = len(start)
        self.problem = problem
        self.values: Floats = np.zeros(block)
        self._basis = np.zeros((3 * block, problem.node_count))
        self._products = np.zeros((3 * block, problem.node_count))
        # Which rows of those two arrays are which.
        self._current = slice(0, block)
        self._last_steps = slice(block, 2 * block)
        self._directions = slice(2 * block, 3 * block)
        self._stretches = [
            slice(begin, begin + SETTINGS.stretch)
            for begin in range(0, problem.node_count, SETTINGS.stretch)
        ]
        # The other rows are zero, so the first iteration picks the best vectors in this span.
        self._basis[self._directions] = start

    @property
    def vectors(self) -> Floats:
        return self._basis[self._current]

    def converge(self, goal: Goal) -> bool:
        """Improve `values` and `vectors`, and return whether they met the goal."""
        for iteration in range(goal.max_iterations):
            is_first = iteration == 0
            self._add_directions_to_span()
            self._move_to_best_in_span(is_first)
            errors = self._find_directions()
            if not is_first and goal.is_met(self.values, errors):
                return True
        return False

    def _add_directions_to_span(self) -> None:
        directions = self._basis[self._directions]
        # Twice, as the preconditioner swells the trivial part until even its rounding matters.
        self.problem.remove_trivial(directions)
        self.problem.remove_trivial(directions)
        self.problem.multiply(directions, out=self._products[self._directions])

    def _move_to_best_in_span(self, is_first: bool) -> None:
        overlaps, energies = self._gram_matrices()
        self.values, vector_mixes = _rayleigh_ritz(overlaps, energies, len(self.values))

        # A step is the part of a new vector that does not come from the current ones. The first
        # vectors come from nowhere, so they have none.
        step_mixes = np.zeros_like(vector_mixes)
        if not is_first:
            step_mixes[:, self._last_steps] = vector_mixes[:, self._last_steps]
            step_mixes[:, self._directions] = vector_mixes[:, self._directions]

        # A is linear, so mixing the products in the same way saves multiplying again.
        mixes = np.vstack([vector_mixes, step_mixes])
        current_and_steps = slice(self._current.start, self._last_steps.stop)
        for rows in (self._basis, self._products):
            for columns in self._stretches:
                rows[current_and_steps, columns] = mixes @ rows[:, columns]

    def _gram_matrices(self) -> tuple[Floats, Floats]:
        """uᵀv and uᵀAv, for all rows u and v of the basis."""
        overlaps, energies = np.zeros((2, len(self._basis), len(self._basis)))
        for columns in self._stretches:
            basis = self._basis[:, columns]
            overlaps += basis @ basis.T
            energies += self._products[:, columns] @ basis.T
        return overlaps, energies

    def _find_directions(self) -> Floats:
        """Precondition the residuals A x - λ x, and return each eigenvalue's estimated error."""
        directions = self._basis[self._directions]
        np.multiply(self.vectors, -self.values[:, None], out=directions)
        directions += self._products[self._current]
        # A residual's energy under the inverse estimates the error.
        return self.problem.precondition(directions)


def _rayleigh_ritz(overlaps: Floats, energies: Floats, count: int) -> tuple[Floats, Floats]:
    """The lowest values in a span, and as rows the mixes of its basis that reach them."""
    orthonormal = _orthonormal_mixes(overlaps)
    symmetric = (energies + energies.T) / 2  # as they would be but for rounding
    values, vectors = np.linalg.eigh(orthonormal.T @ symmetric @ orthonormal)
    mixes = orthonormal @ vectors[:, :count]
    return values[:count], mixes.T


def _orthonormal_mixes(overlaps: Floats) -> Floats:
    """As columns, mixes of a basis that are orthonormal. Zero and dependent rows add none."""
    lengths = np.sqrt(overlaps.diagonal())
    scale = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    cosines = overlaps * scale * scale[:, None]
    spread, axes = np.linalg.eigh(cosines)
    kept = spread > SETTINGS.least_spread
    return scale[:, None] * axes[:, kept] / np.sqrt(spread[kept])
