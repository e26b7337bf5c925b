"""A small network that tells classes from cues, and is fitted in a moment."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.imaging.adam import Adam


@dataclass(frozen=True)
class Settings:
    units: int = 64
    steps: int = 800
    batch: int = 256
    rate: float = 0.015
    decay: float = 3e-4
    noise: float = 0.25  # on each cue, in its deviations, as other images differ a little
    judged: int = 4096  # pixels at once, so that their units stay in the processor's cache


SETTINGS = Settings()


@dataclass(frozen=True, eq=False)
class Classifier:
    """Softmax regression on one layer of rectified units. Each layer's last row is its bias."""

    hidden: Floats
    output: Floats

    @classmethod
    def fit(cls, cues: Floats, classes: Array, class_count: int) -> "Classifier":
        """Minimise cross-entropy with Adam. The seed is fixed, so every worker learns the same."""
        rng = np.random.default_rng(0)
        mean, deviation = cues.mean(axis=0), cues.std(axis=0) + np.float32(0.01)
        rows, wanted = (cues - mean) / deviation, np.eye(class_count, dtype=np.float32)[classes]
        shapes = (cues.shape[1] + 1, SETTINGS.units), (SETTINGS.units + 1, class_count)
        layers = [0.1 * rng.standard_normal(shape, np.float32) for shape in shapes]
        descent = Adam(layers, SETTINGS.decay, least_slope=1e-6)
        noise = SETTINGS.noise * rng.standard_normal((SETTINGS.batch, cues.shape[1]), np.float32)
        for step in range(SETTINGS.steps):
            batch = rng.integers(len(rows), size=SETTINGS.batch)
            slopes = cls(*layers)._slopes(rows[batch] + noise, wanted[batch])
            descent.step(slopes, SETTINGS.rate * (1 - step / SETTINGS.steps))
        hidden, output = layers
        hidden[:-1] /= deviation[:, None]
        hidden[-1] -= mean @ hidden[:-1]
        return cls(hidden, output)

    def scores(self, cues: Sequence[Floats]) -> Floats:
        """From each cue's plane, one for each class. The difference of two is their log odds."""
        height, width = cues[0].shape
        scores = np.empty((self.output.shape[1], height, width), np.float32)
        step = max(SETTINGS.judged // width, 1)
        inputs = np.ones((len(self.hidden), step, width), np.float32)  # the last is for the bias
        for top in range(0, height, step):
            strip = inputs[:, : height - top]
            np.stack([cue[top : top + step] for cue in cues], out=strip[:-1])
            units = self.hidden.T @ strip.reshape(len(strip), -1)
            sums = self.output[:-1].T @ np.maximum(units, 0, out=units)
            scores[:, top : top + step] = sums.reshape(len(sums), -1, width)
        return scores + self.output[-1][:, None, None]

    def _slopes(self, cues: Floats, wanted: Floats) -> list[Floats]:
        units = np.maximum(cues @ self.hidden[:-1] + self.hidden[-1], 0)
        scores = units @ self.output[:-1] + self.output[-1]
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        error = (chances / chances.sum(axis=1, keepdims=True) - wanted) / len(cues)
        blame = (error @ self.output[:-1].T) * (units > 0)
        return [
            np.vstack([inputs.T @ errors, errors.sum(axis=0)])
            for inputs, errors in [(cues, blame), (units, error)]
        ]
