from itertools import product

import numpy as np
import pytest

from graphcut_cli.core.expansion import expansion
from graphcut_cli.core.grid import HARD, Grid


@pytest.mark.parametrize("shape", [(3, 3), (2, 2, 2)])
@pytest.mark.parametrize("seed", range(15))
def test_a_move_is_the_best_of_all(shape, seed):
    rng = np.random.default_rng(seed)
    cells = Grid(rng.random(shape) < 0.9)
    ahead = cells.neighbor[1:, ::2] - 1
    weights = rng.integers(0, 6, (cells.size + 1, ahead.shape[1])).astype(np.float32)
    labels = rng.integers(0, 4, cells.size).astype(np.int32)
    gains = rng.integers(-9, 6, cells.size).astype(np.float32)
    gains[rng.random(cells.size) < 0.15] = -HARD

    def energy(moved):
        after = np.where(moved, 1, labels)
        differ = (ahead >= 0) & (after[ahead] != after[:, None])
        return weights[1:][differ].sum() - gains[after != labels].sum()

    best = min(map(energy, product([False, True], repeat=cells.size)))
    assert energy(expansion(cells, weights, labels, 1, gains)) == best
