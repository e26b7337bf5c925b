"""Adam's descent (Kingma and Ba, 2015), for the networks of `--like` and of `make fit`."""

from collections.abc import Sequence

import numpy as np

from graphcut_cli.core.arrays import Floats


class Adam:
    """Moves the layers in place. `decay` pulls each weight towards 0."""

    def __init__(self, layers: Sequence[Floats], decay: float, least_slope: float) -> None:
        self._layers, self._decay, self._least_slope = layers, decay, least_slope
        self._moments = [np.zeros((2, *layer.shape), layer.dtype) for layer in layers]

    def step(self, slopes: Sequence[Floats], rate: float) -> None:
        for layer, slope, (mean, square) in zip(self._layers, slopes, self._moments, strict=True):
            slope = slope + self._decay * layer
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= rate * mean / (np.sqrt(square) + self._least_slope)
