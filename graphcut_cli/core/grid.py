"""Minimum cuts on the cells of a 2-D or 3-D grid."""

import math

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints, Mask
from graphcut_cli.kernels import grid
from graphcut_cli.kernels.gridflow import GridFlow

UNIT = 64  # capacities are whole multiples of 1/UNIT, so the flow is exact
HARD = 4096  # a preference that outweighs all of a cell's edges, each of which is under 256
_STEPS: dict[int, list[tuple[int, ...]]] = {
    2: [(0, 1), (1, 0), (1, 1), (1, -1)],
    3: [(0, 0, 1), (0, 1, 0), (1, 0, 0)],
}


class Grid:
    """The chosen cells, in row order, each joined to its 8 neighbours in 2-D or 6 in 3-D.

    Values on edges have a column per step, and a row per cell after one unused row.
    """

    def __init__(self, chosen: Mask) -> None:
        padded, steps = np.pad(chosen, 1), np.array(_STEPS[chosen.ndim])
        offsets = steps @ [math.prod(padded.shape[axis + 1 :]) for axis in range(chosen.ndim)]
        self.neighbor: Ints = grid.neighbor_table(
            padded.ravel().view(np.uint8), offsets.astype(np.int64)
        )
        self.step_lengths: Floats = np.linalg.norm(steps, axis=1).astype(np.float32)
        self.size = len(self.neighbor) - 1

    def contrasts(self, colors: Floats) -> Floats:
        """Each edge's squared colour distance, or -1 where there is no edge."""
        return grid.contrasts(self.neighbor, colors)

    def pieces(self, side: Mask) -> Ints:
        return grid.pieces(self.neighbor, side.view(np.uint8))

    def distances(self, lengths: Floats, seeds: Mask, sweeps: int = 2) -> Floats:
        """Each sweep lets the shortest paths turn back once more."""
        return grid.geodesic(self.neighbor, lengths, seeds, sweeps)


def pieces_of(mask: Mask) -> Ints:
    """A number from 1 for each connected piece of a mask, and 0 elsewhere."""
    labels = np.zeros(mask.shape, np.int32)
    cells = Grid(mask)
    labels[mask] = cells.pieces(np.ones(cells.size, bool)) + 1
    return labels


def edge_count(shape: tuple[int, ...]) -> int:
    return int(np.prod(np.subtract(shape, np.abs(_STEPS[len(shape)])), axis=1).sum())


class GridCut:
    """Minimises the weight of the edges between two sides, plus the preferences that are denied."""

    def __init__(self, cells: Grid, weights: Floats) -> None:
        self._neighbor = cells.neighbor
        self._residual = grid.both_ways(cells.neighbor, _whole(weights, np.int16))
        self._flow: GridFlow | None = None
        self._preference: Array | None = None

    def solve(self, preference: Floats) -> Mask:
        """A positive preference is for the side returned. Later calls go on from this flow."""
        self._flow = self._flow or GridFlow(self._neighbor, self._residual)
        before, self._preference = self._preference, _whole(preference, np.int32)
        self._flow.restart(self._preference if before is None else self._preference - before)
        while self._flow.advance():
            pass
        return self._flow.source_side()

    def energy(self, side: Mask, preference: Floats) -> float:
        """The cut's weight in the graph with a source and a sink; at the minimum, the flow."""
        denied = _whole(np.abs(preference[side != (preference > 0)]), np.int32).sum(dtype=np.int64)
        boundary = grid.boundary_weight(self._neighbor, self._residual, side.view(np.uint8))
        return float(boundary + denied) / UNIT


def _whole(values: Floats, dtype: type) -> Array:
    result: Array = np.empty(values.shape, dtype)
    for begin in range(0, len(values), 1 << 16):  # in stretches, to need no second large array
        result[begin : begin + (1 << 16)] = np.rint(values[begin : begin + (1 << 16)] * UNIT)
    return result
