"""The lowest eigenvectors of (D - W) y = λ M y, for a diagonal M of node masses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.core.graph import Adjacency
from graphcut_cli.core.lobpcg import Goal, Lobpcg
from graphcut_cli.core.multigrid import Multigrid, dense_laplacian
from graphcut_cli.core.scaled_laplacian import ScaledLaplacian
from graphcut_cli.feedback import note


@dataclass(frozen=True)
class Settings:
    dense_nodes: int = 250  # up to here a dense solver is quicker
    coarse_start: int = 2000  # a coarser level this large gives the starting vectors,
    coarse_share: float = 0.25  # if it has under this share of the nodes
    coarse_tolerance: float = 0.02
    guess_noise: float = 1e-3  # added to a guessed vector of length 1
    max_iterations: int = 500
    shift: float = 1e-10  # of the preconditioner, against a typical degree / mass
    floor: float = 1e-14  # eigenvalue errors below this are rounding


SETTINGS = Settings()


class Spectrum:
    def __init__(self, adjacency: Adjacency, mass: Floats) -> None:
        self.adjacency, self.mass = adjacency, mass
        self.is_small = adjacency.node_count <= SETTINGS.dense_nodes

    @cached_property
    def scale(self) -> float:
        """A typical eigenvalue."""
        return float(np.mean(self.adjacency.degrees() / self.mass)) or 1

    @cached_property
    def multigrid(self) -> Multigrid:
        return Multigrid(self.adjacency, SETTINGS.shift * self.scale * self.mass)

    def lowest(
        self, count: int, tolerance: float, rng: "np.random.Generator", guess: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """At least `count` eigenvalues after the trivial one, if there are that many, and rows.

        The first `count` have an estimated relative error within `tolerance`, or a note says not.
        """
        block = min(count + 1, len(self.mass) - 1)  # a spare vector speeds up the wanted ones
        if self.is_small:
            return _solve_densely(self.adjacency, self.mass, block)

        problem = ScaledLaplacian(self.multigrid, self.mass)
        goal = Goal(count, tolerance, SETTINGS.floor * self.scale, SETTINGS.max_iterations)
        search = Lobpcg(problem, _starting_vectors(problem, block, goal, rng, guess))
        if not search.converge(goal):
            note(
                "an eigenvector has not converged, so the result may be further from the best cut."
            )
        values, vectors = search.values, search.vectors
        del search  # or the division would add to a large graph's peak memory
        return np.maximum(values, 0), vectors / problem.root_mass


def _solve_densely(adjacency: Adjacency, mass: Floats, block: int) -> tuple[Floats, Floats]:
    root_mass = np.sqrt(mass)
    trivial = root_mass / np.linalg.norm(root_mass)
    matrix = dense_laplacian(adjacency) / root_mass / root_mass[:, None]
    # Lifted above all others, so that a repeated eigenvalue 0 cannot bring it back.
    matrix += (3 * matrix.diagonal().max() or 1) * np.outer(trivial, trivial)
    values, vectors = np.linalg.eigh(matrix)
    return np.maximum(values[:block], 0), vectors.T[:block] / root_mass


def _starting_vectors(
    problem: ScaledLaplacian,
    block: int,
    goal: Goal,
    rng: "np.random.Generator",
    guess: Floats | None = None,
) -> Floats:
    """Rows z from the guessed rows y, or else from the coarser level's, or else at random."""
    if guess is None:
        guess = _guess_from_coarser_level(problem, block, goal, rng)
    start = rng.random((block, problem.node_count)) - 0.5
    if guess is None:
        return start
    for row, guessed in zip(start, guess, strict=False):
        # Some noise stays, to reach an eigenvector that the guess has none of.
        noise = SETTINGS.guess_noise * row / problem.node_count**0.5
        scaled = guessed * problem.root_mass
        length = np.linalg.norm(scaled) + 1e-300  # a guess may be all zeros
        row[:] = noise + scaled / length
    return start


def _guess_from_coarser_level(
    problem: ScaledLaplacian, block: int, goal: Goal, rng: "np.random.Generator"
) -> Floats | None:
    """Solve roughly on the multigrid's aggregates, and give each node its aggregate's entries."""
    multigrid = problem.multigrid
    if multigrid.coarser is None:
        return None
    if not SETTINGS.coarse_start < multigrid.count < SETTINGS.coarse_share * problem.node_count:
        return None
    coarse_mass = multigrid.restrict(problem.mass[None])[0]
    coarse = ScaledLaplacian(multigrid.coarser, coarse_mass)
    search = Lobpcg(coarse, _starting_vectors(coarse, block, goal, rng))
    search.converge(goal._replace(tolerance=SETTINGS.coarse_tolerance))
    coarse_vectors = search.vectors / coarse.root_mass
    return coarse_vectors.take(multigrid.group, axis=1)
