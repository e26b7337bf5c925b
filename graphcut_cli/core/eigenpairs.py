"""Eigenvectors that are themselves the result, and the cut at a threshold on one."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.ncut import masses, objective
from graphcut_cli.core.partition import Partition, largest_first
from graphcut_cli.core.spectrum import Spectrum


@dataclass(frozen=True)
class Settings:
    tolerance: float = 1e-8  # on the eigenvalues,
    large_tolerance: float = 3e-4  # and on those of a graph with more than
    large_edges: int = 1_000_000


SETTINGS = Settings()


def eigenpairs(
    graph: Graph, count: int, criterion: str, seed: int, second: Floats | None = None
) -> tuple[Floats, Floats]:
    """The lowest eigenvalues from the trivial 0, and as rows their vectors y, with yᵀMy = 1.

    Each vector's sign makes its most extreme entry positive. `second` is the second vector, if
    that is settled already: a repeated eigenvalue has many.
    """
    mass, is_large = masses(graph, criterion), graph.edge_count > SETTINGS.large_edges
    tolerance = SETTINGS.large_tolerance if is_large else SETTINGS.tolerance
    rng = np.random.default_rng(seed)
    values, vectors = Spectrum(graph.adjacency, mass).lowest(count - 1, tolerance, rng)
    vectors = np.vstack([np.full(len(mass), mass.sum() ** -0.5), vectors[: count - 1]])
    if second is not None and len(vectors) > 1:
        vectors[1:] = _starting_with(second, vectors[1:], mass)
    extremes = vectors[np.arange(len(vectors)), np.abs(vectors).argmax(axis=1)]
    return np.append(0, values[: count - 1]), vectors * np.sign(extremes)[:, None]


def _starting_with(first: Floats, vectors: Floats, mass: Floats) -> Floats:
    """Turn orthonormal rows, by Householder's reflection, so that `first` can replace the first."""
    mirror = vectors @ (mass * first)
    mirror[0] += np.copysign(np.linalg.norm(mirror) or 1, mirror[0])
    turned = vectors - np.outer(mirror, mirror @ vectors) * (2 / (mirror @ mirror))
    return np.vstack([first, turned[1:]])


def threshold_cut(graph: Graph, vector: Floats, threshold: float, criterion: str) -> Partition:
    """One split, where the vector, scaled to 0..1, crosses the threshold."""
    labels = largest_first(1 + (vector - vector.min() > threshold * np.ptp(vector)))
    return Partition(labels, objective(graph, labels, criterion))
