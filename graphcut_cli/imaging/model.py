"""Named features, and the small fitted models that turn them into probabilities."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from graphcut_cli.core.arrays import Floats

MODELS = Path(__file__).with_name("models")
# Each feature has a value for every border, pair or pixel that is being judged.
Features = dict[str, Floats]


def family(name: str, variants: Iterable[object], rows: Iterable[Floats]) -> Features:
    """Name features that differ only in a scale, a channel or the like."""
    return {f"{name}_{variant}": row for variant, row in zip(variants, rows, strict=True)}


def stacked(features: Features, names: Sequence[str]) -> Floats:
    """A row for each name."""
    if missing := [name for name in names if name not in features]:
        raise LookupError(f"nothing measures {', '.join(missing)}; run `make fit`")
    return np.array([features[name] for name in names], np.float32)


@dataclass(frozen=True, eq=False)
class Model:
    """Logistic regression on one layer of rectified units. Each layer's last weight is its bias."""

    features: tuple[str, ...]
    low: Floats
    high: Floats
    hidden: Floats
    output: Floats

    def __post_init__(self) -> None:
        counts = {len(self.features), len(set(self.features)), len(self.low), len(self.high)}
        if counts != {self.hidden.shape[1] - 1}:
            raise ValueError("a model needs one distinct name for each feature that it weighs")

    def probability(self, features: Features) -> Floats:
        return 1 / (1 + np.exp(-self.log_odds(features)))

    def log_odds(self, features: Features) -> Floats:
        """Features stay in the fitted range, so nothing is extrapolated."""
        rows = stacked(features, self.features)
        np.maximum(rows, self.low[:, None], out=rows)
        np.minimum(rows, self.high[:, None], out=rows)
        units = self.hidden[:, :-1] @ rows
        units += self.hidden[:, -1:]
        odds = self.output[:-1] @ np.maximum(units, 0, out=units) + self.output[-1]
        return odds.clip(-12, 12)


@cache
def fitted(name: str) -> Model:
    """Load a model that ships in `models/`."""
    stored = json.loads((MODELS / f"{name}.json").read_text("utf-8"))
    weights = (np.array(stored[key], np.float32) for key in ("low", "high", "hidden", "output"))
    return Model(tuple(stored["features"]), *weights)
