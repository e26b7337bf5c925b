"""The tables that come from a Gomory-Hu tree."""

from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.feedback import UsageError
from graphcut_cli.files.tables import Column, Nodes
from graphcut_cli.methods.mincut import cut_weight_cell
from graphcut_cli.methods.roads import GraphResult


def tree_table(result: GraphResult) -> dict[str, Column]:
    assert result.partition.tree is not None
    tail, head, weight = result.partition.tree.edges()
    names = result.named.names
    return {"source": Nodes(names, tail), "target": Nodes(names, head), "weight": _cells(weight)}


def pairs_table(result: GraphResult) -> dict[str, Column]:
    if result.named.pairs is None:
        raise UsageError("this cut was made without pairs.")
    source, target = (Nodes(result.named.names, ends) for ends in result.named.pairs.T)
    weights = [pair["weight"] for pair in result.details["pairs"]]
    return {"source": source, "target": target, "weight": weights}


def weak_points_table(result: GraphResult) -> dict[str, Column]:
    """A row for each edge of each cut, with `source` on the smaller side."""
    points, names = result.partition.weak_points, result.named.names
    assert points is not None
    cut = np.repeat(np.arange(len(points.weight)), points.edge_count)
    return {
        "cut": cut + 1,
        "weight": np.array(_cells(points.weight), float)[cut],
        "size": points.size[cut],
        "edges": points.edge_count[cut],
        "source": Nodes(names, points.inner),
        "target": Nodes(names, points.outer),
        "edge_weight": points.edge_weight,
    }


def _cells(weights: Floats) -> list[Any]:
    return list(map(cut_weight_cell, weights.tolist()))
