"""Fitting and saving the product's small models."""

import json
import re

import numpy as np

from graphcut_cli.core.arrays import Array
from graphcut_cli.imaging.adam import Adam
from graphcut_cli.imaging.model import MODELS, Features, Model, stacked

BSDS_CREDIT = (
    "Fitted on the training photos of BSDS500 and the segmentations that people drew for it: "
    "Arbeláez, Maire, Fowlkes and Malik, IEEE TPAMI 33(5), 2011."
)


class Samples:
    """Examples to fit on. The first ones decide which features the model takes."""

    def __init__(self) -> None:
        self.names: tuple[str, ...] = ()
        self._rows: list[Array] = []

    def add(self, features: Features, targets: Array, chosen: Array) -> None:
        self.names = self.names or tuple(features)
        columns = np.vstack([stacked(features, self.names)[:, chosen], targets[chosen]])
        self._rows.append(columns.T.astype(np.float32))

    def table(self) -> Array:
        """A row per example: its features, and then its target."""
        return np.vstack(self._rows)


def fit(
    examples: Samples,
    rng: np.random.Generator,
    units: int,
    steps: int,
    decay: float,
    towards_median: float = 0,
) -> Model:
    """Minimise cross-entropy with Adam. `towards_median` mixes in the absolute error."""
    samples = examples.table()
    features, targets = samples[:, :-1], samples[:, -1]
    low, high = np.quantile(features[::7], [0.0005, 0.9995], axis=0)
    mean, scale = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float) + 1e-6
    inputs = np.ones_like(samples)
    inputs[:, :-1] = (features.clip(low, high) - mean) / scale
    layers = [rng.normal(0, 0.1, shape) for shape in [(units, samples.shape[1]), units + 1]]
    hidden, output = layers
    descent = Adam(layers, decay, least_slope=1e-8)
    for step in range(steps):
        batch = rng.integers(len(samples), size=1024)
        rows = inputs[batch]
        active = np.maximum(rows @ hidden.T, 0)
        chance = 1 / (1 + np.exp(-active @ output[:-1] - output[-1]))
        miss = chance - targets[batch]
        absolute = 2 * np.tanh(miss / 0.03) * chance * (1 - chance)
        error = (miss + towards_median * (absolute - miss)) / len(batch)
        slopes = (
            (np.outer(error, output[:-1]) * (active > 0)).T @ rows,
            np.append(error @ active, error.sum()),
        )
        descent.step(slopes, 0.005 * (1 - step / steps))
    # Fold the standardisation into the weights.
    hidden[:, :-1] /= scale
    hidden[:, -1] -= hidden[:, :-1] @ mean
    weights = (array.astype(np.float32) for array in (low, high, hidden, output))
    return Model(examples.names, *weights)


def save(name: str, model: Model, credit: str = BSDS_CREDIT) -> None:
    rounded = np.vectorize(lambda value: float(f"{value:.4g}"))
    weights = {
        key: rounded(getattr(model, key)).tolist() for key in ("low", "high", "hidden", "output")
    }
    document = {"credit": credit, "made_by": "make fit", "features": model.features, **weights}
    text = json.dumps(document, indent=1, ensure_ascii=False)
    text = re.sub(r"\s+(?=-?\d[\d.e+-]*,?\n)|(?<=\d)\s+(?=\])", " ", text)  # a row to a line
    (MODELS / f"{name}.json").write_text(text + "\n", "utf-8")
