"""(D - W) y = λ M y as an ordinary symmetric eigenproblem, A z = λ z with z = √M y."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.core.multigrid import Multigrid
from graphcut_cli.kernels.laplacian import laplacian_times


@dataclass(frozen=True)
class Settings:
    wide_stencil: int = 16  # arcs per node, from which the preconditioner does not smooth
    rows: int = 4  # preconditioned at a time: more would take memory, and be no faster


SETTINGS = Settings()


class ScaledLaplacian:
    """A = (D - W) with its rows and columns divided by √M. Vectors are rows."""

    def __init__(self, multigrid: Multigrid, mass: Floats) -> None:
        self.multigrid, self.mass = multigrid, mass
        self.node_count = len(mass)
        self.root_mass = np.sqrt(mass)
        self._inverse_root_mass = 1 / self.root_mass
        self._trivial = self.root_mass / np.linalg.norm(self.root_mass)
        # On a wide stencil a Jacobi step already smooths well, and products are dear.
        arc_count = len(multigrid.adjacency.neighbor)
        self._smooth = arc_count < SETTINGS.wide_stencil * self.node_count

    def multiply(self, vectors: Floats, *, out: Floats) -> None:
        """Write A z for each row z."""
        np.multiply(vectors, self._inverse_root_mass, out=out)
        laplacian_times(*self.multigrid.adjacency, out, out)
        out *= self._inverse_root_mass

    def remove_trivial(self, vectors: Floats) -> None:
        """Make each row orthogonal to the eigenvector of constant y, in place."""
        for row in vectors:
            row -= (row @ self._trivial) * self._trivial

    def precondition(self, residuals: Floats) -> Floats:
        """Replace each row r by roughly A⁻¹ r, in place, and return each rᵀ A⁻¹ r."""
        self.remove_trivial(residuals)  # A has no inverse in that direction
        residuals *= self.root_mass  # the multigrid inverts D - W, not A
        energies = np.empty(len(residuals))
        for first in range(0, len(residuals), SETTINGS.rows):
            rows = slice(first, first + SETTINGS.rows)
            solutions = self.multigrid.solve(residuals[rows], self._smooth)
            energies[rows] = np.einsum("ij,ij->i", residuals[rows], solutions)
            np.multiply(solutions, self.root_mass, out=residuals[rows])
        return energies
