"""An approximate inverse of a graph's Laplacian, by aggregation multigrid."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.core.graph import Adjacency
from graphcut_cli.kernels.laplacian import add_columns, aggregate, laplacian_times, sum_columns


@dataclass(frozen=True)
class Settings:
    coarsest: int = 100  # nodes that are solved directly
    strength: float = 0.6  # of an edge within an aggregate, against the heaviest at its ends
    damping: float = 0.8  # of the Jacobi steps
    stretch: float = 1.7  # a step function has too much energy, so its correction falls short


SETTINGS = Settings()


class Multigrid:
    """One level, holding those below it. `shift` is added to the diagonal to make it regular."""

    def __init__(self, adjacency: Adjacency, shift: Floats) -> None:
        self.adjacency, self.coarser = adjacency, None
        if adjacency.node_count <= SETTINGS.coarsest:
            matrix = dense_laplacian(adjacency) + np.diag(shift)
            scale = matrix.diagonal() ** -0.5
            scales = scale * scale[:, None]
            self.inverse = np.linalg.inv(matrix * scales + 1e-13 * np.eye(len(scale))) * scales
            return
        self.step = SETTINGS.damping / (adjacency.degrees() + shift)
        self.group, self.count = aggregate(*adjacency, SETTINGS.strength)
        self.coarser = Multigrid(
            adjacency.contract(self.group, self.count), self.restrict(shift[None])[0]
        )

    def restrict(self, vectors: Floats) -> Floats:
        return sum_columns(self.group, vectors, self.count)

    def solve(self, loads: Floats, smooth: bool = True) -> Floats:
        """One V-cycle for each row. Without `smooth`, this level adds only a Jacobi step."""
        if self.coarser is None:
            return loads @ self.inverse
        result = loads * self.step
        rest = self._residuals(loads, result) if smooth else loads
        add_columns(self.group, SETTINGS.stretch * self.coarser.solve(self.restrict(rest)), result)
        if smooth:
            rest = self._residuals(loads, result)
            result += np.multiply(rest, self.step, out=rest)
        return result

    def _residuals(self, loads: Floats, solutions: Floats) -> Floats:
        products = np.empty_like(loads)
        laplacian_times(*self.adjacency, solutions, products)
        return np.subtract(loads, products, out=products)


def dense_laplacian(adjacency: Adjacency) -> Floats:
    matrix = np.diag(adjacency.degrees())
    matrix[adjacency.tails(), adjacency.neighbor] = -adjacency.weight
    return matrix
