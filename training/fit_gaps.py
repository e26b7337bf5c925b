"""Fit the model that tells `-k auto` whether two groups of points are apart."""

import numpy as np

from graphcut_cli.core.arrays import Mask
from graphcut_cli.core.borders import Measures
from graphcut_cli.core.bottlenecks import Cells
from graphcut_cli.core.neighbors import neighbor_graph
from training.fitting import Samples, fit, save
from training.point_tables import awkward_table, table

TABLES = 2400
AWKWARD_TABLES = 700
LONE_WEIGHT = 1.5  # of a table with one cluster, since a false split there spoils it all
Example = tuple[Measures, bool, float]


def examples(seed: int) -> list[Example]:
    """Merge a table's cells as the truth says: each border, whether it is a gap, and its weight."""
    _, points, labels = table(seed) if seed < TABLES else awkward_table(seed)
    rng, noise = np.random.default_rng(seed), labels.max() + 1
    cells = Cells(neighbor_graph(points), points, rng)
    members = np.zeros((len(cells.sizes), noise + 1))
    np.add.at(members, (cells.cell, labels), 1)
    found = []

    def is_true_gap(first: Mask, second: Mask) -> bool:
        one, other = first @ members, second @ members
        is_noise = noise in (one.argmax(), other.argmax())
        is_gap = bool(not is_noise and one.argmax() != other.argmax())
        stake = (min(one.sum(), other.sum()) / len(points)) ** 0.5
        stake *= LONE_WEIGHT if noise == 1 else 1
        found.append((cells.border(first, second), is_gap, stake * (0.2 if is_noise else 1)))
        return is_gap

    cells.merged(is_true_gap)
    return found


def fit_gaps(found: list[Example]) -> None:
    measures, is_gap, weights = zip(*found, strict=True)
    features = {name: np.array([each[name] for each in measures]) for name in measures[0]}
    rng, samples = np.random.default_rng(0), Samples()
    drawn = rng.choice(len(found), 4 * len(found), p=np.divide(weights, sum(weights)))
    samples.add(features, np.array(is_gap), drawn)
    model = fit(samples, rng, units=48, steps=25_000, decay=2e-4)
    save("point_gap", model, "Fitted on generated tables of points.")


if __name__ == "__main__":
    fit_gaps([each for seed in range(TABLES + AWKWARD_TABLES) for each in examples(seed)])
