"""A picture of a graph, with its parts and the edges between them."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import Partition
from graphcut_cli.feedback import counted
from graphcut_cli.outputs.figures import CUT_COLOR, save_figure, short_number, short_text
from graphcut_cli.outputs.layout import stress_layout
from graphcut_cli.outputs.palette import part_colors

MAX_NODES, MAX_EDGES = 1000, 50_000


def draw_graph(
    file: BinaryIO, suffix: str, graph: Graph, names: Sequence[Any], partition: Partition
) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.figure import Figure

    labels, count = partition.labels, graph.node_count
    place = _layout(graph, labels)
    is_cut = np.zeros(graph.edge_count, bool)
    is_cut[graph.crossing(labels)] = True
    lines = np.stack([place[graph.tail], place[graph.head]], axis=1)
    heaviest = graph.weight.max(initial=0, where=graph.weight < np.inf) or 1
    widths = 0.5 + np.minimum(graph.weight, 2 * heaviest) / heaviest
    inches = min(5 + count**0.5 * 0.7, 22)
    diameter = 24 if count <= 60 else 16

    figure = Figure((inches, inches * 0.75))
    axes = figure.add_axes((0.02, 0.02, 0.96, 0.91))
    axes.set_axis_off()
    faint = min(1, 0.15 + 150 / (graph.edge_count + 1))
    axes.add_collection(
        LineCollection(list(lines[~is_cut]), colors="0.55", linewidths=widths[~is_cut], alpha=faint)
    )
    bold = min(1, 0.2 + 60 / (is_cut.sum() + 1))
    axes.add_collection(
        LineCollection(
            list(lines[is_cut]),
            colors=CUT_COLOR,
            linewidths=1.6 * bold * widths[is_cut],
            linestyles="--",
            alpha=bold,
        )
    )
    fills = 0.45 + 0.55 * part_colors(int(labels.max()) + 1)[labels] / 255
    axes.scatter(
        place[:, 0], place[:, 1], diameter**2, fills, edgecolors="0.25", linewidths=0.6, zorder=3
    )
    axes.margins(0.07)
    for (x, y), name in zip(place, names, strict=True):
        text = short_text(name)
        axes.text(
            x, y, text, ha="center", va="center", size=diameter * 0.4, parse_math=False, zorder=4
        )
    if graph.edge_count <= 60 and (graph.directed or (graph.weight != 1).any()):
        for (start, end), weight in zip(lines, graph.weight, strict=True):
            spot = start + (0.62 if graph.directed else 0.5) * (end - start)
            box = {"facecolor": "white", "linewidth": 0, "pad": 1}
            axes.text(spot[0], spot[1], f"{weight:.4g}", ha="center", va="center", size=8, bbox=box)
    if graph.directed and graph.edge_count:
        step = lines[:, 1] - lines[:, 0]
        (x, y), (across, down) = (lines[:, 0] + 0.72 * step).T, (0.1 * step).T
        colors = np.where(is_cut, CUT_COLOR, "0.55").tolist()
        axes.quiver(
            x,
            y,
            across,
            down,
            color=colors,
            angles="xy",
            scale_units="xy",
            scale=1,
            width=0.015 / inches,
            headwidth=6,
            headlength=8,
            headaxislength=7,
        )
    value = short_number(partition.value)
    parts, cut_edges = counted(int(labels.max()), "part"), counted(int(is_cut.sum()), "cut edge")
    figure.suptitle(f"{parts}, {cut_edges} (dashed), value {value}")
    save_figure(figure, file, suffix)


def _layout(graph: Graph, labels: Ints) -> Floats:
    """Edges between parts are long."""
    count = graph.node_count
    hops = np.full((count, count), np.inf, np.float32)
    lengths = np.where(labels[graph.tail] == labels[graph.head], 1, 2)
    hops[graph.tail, graph.head] = hops[graph.head, graph.tail] = lengths
    return stress_layout(hops)
