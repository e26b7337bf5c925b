"""Where to draw each node: stress majorisation (Gansner, Koren and North, 2004)."""

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.kernels.hierarchy import shorten_paths
from graphcut_cli.kernels.stress import pushes


def stress_layout(lengths: Array) -> Floats:
    """`lengths` has each edge's both ways, and is infinite where there is none."""
    count, hops = len(lengths), lengths.astype(np.float32)
    np.fill_diagonal(hops, 0)
    shorten_paths(hops)
    target = np.minimum(hops, hops[np.isfinite(hops)].max() * 0.7 + 3).astype(float)
    squares = target**2 - (target**2).mean(axis=0)
    values, vectors = np.linalg.eigh(-0.5 * (squares - squares.mean(axis=1, keepdims=True)))
    place = np.random.default_rng(0).normal(0, 0.05, (count, 2))
    place[:, : min(count, 2)] += (vectors * np.sqrt(np.abs(values)))[:, :-3:-1]
    pull = (target + np.diag(np.full(count, np.inf))) ** -2
    spread = np.linalg.inv(np.diag(pull.sum(axis=1)) - pull + 1 / count)
    strength = pull * target
    x, y = place.T.copy()
    for _ in range(100):
        x, y = (spread @ push for push in pushes(x, y, strength))
    return np.column_stack([x, y])
