"""Numbering nodes so that neighbours lie together. Scattered ones would each miss the cache."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Ints
from graphcut_cli.core.graph import Adjacency, Graph
from graphcut_cli.kernels.breadth_first import renumber


@dataclass(frozen=True)
class Settings:
    cached_nodes: int = 5000  # a larger graph is renumbered,
    scattered: float = 0.05  # if a typical edge spans this share of its node numbers


SETTINGS = Settings()


def in_nearby_order(graph: Graph) -> tuple[Ints | slice, Adjacency]:
    """Each node's new number, and their arcs."""
    if graph.node_count > SETTINGS.cached_nodes and graph.edge_count:
        sample = slice(None, None, graph.edge_count // 1000 + 1)
        span = np.median(np.abs(graph.tail[sample] - graph.head[sample]))
        if span > SETTINGS.scattered * graph.node_count:
            place, *arcs = renumber(*graph.adjacency)
            return place, Adjacency(*arcs)
    return slice(None), graph.adjacency
