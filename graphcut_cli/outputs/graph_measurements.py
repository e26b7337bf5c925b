"""The columns of `--table` for a graph."""

from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Array, Ints
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import part_sizes
from graphcut_cli.files.numbers import plain_number


def graph_measurements(graph: Graph, labels: Ints) -> dict[str, list[Any]]:
    """A value for each part, or None where it is infinite or undefined.

    An arc counts only for the part that it starts in.
    """
    sizes = part_sizes(labels)
    tail, head = labels[graph.tail], labels[graph.head]
    crosses = tail != head
    volume, cut = np.bincount(labels, graph.self_weight), np.zeros(len(sizes))
    for end in [tail] if graph.directed else [tail, head]:
        volume += np.bincount(end, graph.weight, len(sizes))
        cut += np.bincount(end[crosses], graph.weight[crosses], len(sizes))
    # Subtracting from the total would lose a light rest beside a heavy part.
    before = np.append(0, np.cumsum(volume)[:-1])
    after = np.append(np.cumsum(volume[::-1])[-2::-1], 0)
    with np.errstate(invalid="ignore", divide="ignore"):
        conductance = cut / np.minimum(volume, before + after)
    parts = np.flatnonzero(sizes[1:]) + 1
    columns = {"size": sizes, "volume": volume, "cut": cut, "conductance": conductance}
    return {"part": parts.tolist()} | {
        title: _cells(values[parts]) for title, values in columns.items()
    }


def _cells(values: Array) -> list[Any]:
    return [plain_number(value) if np.isfinite(value) else None for value in values.tolist()]
