"""Replacing a two-way cut by the lightest one near it."""

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.maxflow import source_sink_cut

MOST_HOPS = 30


def straightened(graph: Graph, mass: Floats, labels: Ints, share: float) -> Ints:
    """The minimum cut within a band that has at most this share of the lighter part's mass."""
    band = _band(graph, mass, labels, share * np.bincount(labels, mass)[1:].min())
    near = graph.with_edges(band[graph.tail] | band[graph.head])
    is_kept = np.zeros(graph.node_count, bool)
    is_kept[near.tail] = is_kept[near.head] = True
    held = np.where(band, 0, labels)[is_kept]
    sources, sinks = (np.flatnonzero(held == part).tolist() for part in (1, 2))
    labels = labels.copy()
    if sources and sinks:
        labels[is_kept] = source_sink_cut(near.within(is_kept), sources, sinks).labels
    return labels


def _band(graph: Graph, mass: Floats, labels: Ints, most: float) -> Mask:
    """Whole layers of nodes around the cut, while their mass is within `most`."""
    band, reached = np.zeros(graph.node_count, bool), graph.crossing(labels)
    for _ in range(MOST_HOPS):
        wider = band.copy()
        wider[graph.tail[reached]] = wider[graph.head[reached]] = True
        if mass @ wider > most:
            break
        band = wider
        reached = graph.crossing(band.astype(np.int32))
    return band
