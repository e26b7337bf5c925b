"""A picture of a graph, with its parts and the edges between them."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import Partition
from graphcut_cli.feedback import counted
from graphcut_cli.outputs.figures import (
    CUT_COLOR,
    label_edge,
    node_fills,
    save_figure,
    short_number,
    short_text,
)
from graphcut_cli.outputs.layout import stress_layout

MAX_NODES, MAX_EDGES = 1000, 50_000
MAX_WEIGHTS = 60  # edges that are labelled
_GREY = "0.55"


def draw_graph(
    file: BinaryIO, suffix: str, graph: Graph, names: Sequence[Any], partition: Partition
) -> None:
    from matplotlib.figure import Figure

    labels = partition.labels
    place = _layout(graph, labels)
    lines = np.stack([place[graph.tail], place[graph.head]], axis=1)
    is_cut = np.zeros(graph.edge_count, bool)
    is_cut[graph.crossing(labels)] = True
    inches = min(5 + graph.node_count**0.5 * 0.7, 22)

    figure = Figure((inches, inches * 0.75))
    axes = figure.add_axes((0.02, 0.02, 0.96, 0.91))
    axes.set_axis_off()
    _draw_edges(axes, lines, graph.weight, is_cut)
    _draw_nodes(axes, place, labels, names)
    if graph.edge_count <= MAX_WEIGHTS and (graph.directed or (graph.weight != 1).any()):
        along = 0.6  # two opposite arcs, and many edges that cross, have the same middle
        for (start, end), weight in zip(lines, graph.weight, strict=True):
            label_edge(axes, start + along * (end - start), f"{weight:.4g}", size=8)
    if graph.directed and graph.edge_count:
        _draw_arrows(axes, lines, is_cut, width=0.015 / inches)
    value = short_number(partition.value)
    parts, cut_edges = counted(int(labels.max()), "part"), counted(int(is_cut.sum()), "cut edge")
    figure.suptitle(f"{parts}, {cut_edges} (dashed), value {value}")
    save_figure(figure, file, suffix)


def _draw_edges(axes: Any, lines: Floats, weight: Floats, is_cut: Mask) -> None:
    """The more there are of a kind, the fainter they are."""
    from matplotlib.collections import LineCollection

    heaviest = weight.max(initial=0, where=weight < np.inf) or 1
    widths = 0.5 + np.minimum(weight, 2 * heaviest) / heaviest
    faint = min(1, 0.15 + 150 / (len(lines) + 1))
    bold = min(1, 0.2 + 60 / (is_cut.sum() + 1))
    whole: Any = {"colors": _GREY, "linewidths": widths[~is_cut], "alpha": faint}
    cut: Any = {"colors": CUT_COLOR, "linewidths": 1.6 * bold * widths[is_cut], "alpha": bold}
    axes.add_collection(LineCollection(list(lines[~is_cut]), **whole))
    axes.add_collection(LineCollection(list(lines[is_cut]), linestyles="--", **cut))


def _draw_nodes(axes: Any, place: Floats, labels: Ints, names: Sequence[Any]) -> None:
    diameter = 24 if len(place) <= 60 else 16
    fills = node_fills(labels)
    axes.scatter(*place.T, diameter**2, fills, edgecolors="0.25", linewidths=0.6, zorder=3)
    axes.margins(0.07)
    style = {"ha": "center", "va": "center", "size": diameter * 0.4, "parse_math": False}
    for (x, y), name in zip(place, names, strict=True):
        # The figure's text is quicker than that of the axes, which works out a clip for each.
        axes.figure.text(x, y, short_text(name), transform=axes.transData, **style)


def _draw_arrows(axes: Any, lines: Floats, is_cut: Mask, width: float) -> None:
    step = lines[:, 1] - lines[:, 0]
    starts, lengths = lines[:, 0] + 0.72 * step, 0.1 * step
    colors = np.where(is_cut, CUT_COLOR, _GREY).tolist()
    in_place = {"angles": "xy", "scale_units": "xy", "scale": 1}
    head = {"headwidth": 6, "headlength": 8, "headaxislength": 7}
    axes.quiver(*starts.T, *lengths.T, color=colors, width=width, **in_place, **head)


def _layout(graph: Graph, labels: Ints) -> Floats:
    """Edges between parts are long."""
    count = graph.node_count
    hops = np.full((count, count), np.inf, np.float32)
    lengths = np.where(labels[graph.tail] == labels[graph.head], 1, 2)
    hops[graph.tail, graph.head] = hops[graph.head, graph.tail] = lengths
    return stress_layout(hops)
