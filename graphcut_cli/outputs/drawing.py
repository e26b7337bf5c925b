"""A picture of a graph, with its parts and the edges between them."""

import threading
from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import Partition
from graphcut_cli.feedback import InputError, counted, printable
from graphcut_cli.files.numbers import format_number
from graphcut_cli.kernels.hierarchy import shorten_paths
from graphcut_cli.outputs.palette import part_colors

MAX_NODES, MAX_EDGES = 1000, 50_000
_SETTINGS_LOCK = threading.Lock()


def check_drawable(graph: Graph) -> None:
    if graph.node_count > MAX_NODES or graph.edge_count > MAX_EDGES:
        raise InputError(
            f"{graph.node_count:,} nodes and {graph.edge_count:,} edges are too large to draw; "
            f"the limit is {MAX_NODES:,} and {MAX_EDGES:,}. Use --labels or --cut-edges instead."
        )


def draw_graph(
    file: BinaryIO, suffix: str, graph: Graph, names: Sequence[Any], partition: Partition
) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.figure import Figure

    check_drawable(graph)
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
            colors="#d7191c",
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
        text = printable(str(name))
        text = text if len(text) <= 24 else text[:23] + "…"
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
        colors = np.where(is_cut, "#d7191c", "0.55").tolist()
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
    value = format_number(
        float(f"{partition.value:.6g}") if partition.value % 1 else partition.value
    )
    parts, cut_edges = counted(int(labels.max()), "part"), counted(int(is_cut.sum()), "cut edge")
    figure.suptitle(f"{parts}, {cut_edges} (dashed), value {value}")
    if suffix == ".svg":
        _save_svg(figure, file)
    else:
        figure.savefig(file, format=suffix[1:])


def _save_svg(figure: Any, file: BinaryIO) -> None:
    """Names stay text, and no date or random id makes two runs differ."""
    import matplotlib

    # matplotlib has only global settings for this. `rc_context` would also undo another thread's.
    wanted: Any = {"svg.fonttype": "none", "svg.hashsalt": "graphcut"}
    with _SETTINGS_LOCK:
        before = {name: matplotlib.rcParams[name] for name in wanted}
        matplotlib.rcParams.update(wanted)
        try:
            figure.savefig(file, format="svg", metadata={"Date": None})
        finally:
            matplotlib.rcParams.update(before)


def _layout(graph: Graph, labels: Ints) -> Floats:
    """Stress majorisation (Gansner, Koren and North, 2004), with long edges between parts."""
    count = graph.node_count
    hops = np.full((count, count), np.inf, np.float32)
    np.fill_diagonal(hops, 0)
    lengths = np.where(labels[graph.tail] == labels[graph.head], 1, 2)
    hops[graph.tail, graph.head] = hops[graph.head, graph.tail] = lengths
    shorten_paths(hops)
    target = np.minimum(hops, hops[np.isfinite(hops)].max() * 0.7 + 3).astype(float)
    squares = target**2 - (target**2).mean(axis=0)
    values, vectors = np.linalg.eigh(-0.5 * (squares - squares.mean(axis=1, keepdims=True)))
    place = np.random.default_rng(0).normal(0, 0.05, (count, 2))
    place[:, : min(count, 2)] += (vectors * np.sqrt(np.abs(values)))[:, :-3:-1]
    pull = (target + np.diag(np.full(count, np.inf))) ** -2
    spread = np.linalg.inv(np.diag(pull.sum(axis=1)) - pull + 1 / count)
    for _ in range(100):
        apart = np.hypot(*(axis[:, None] - axis for axis in place.T)) + 1e-9
        push = pull * target / apart
        place = spread @ (push.sum(axis=1)[:, None] * place - push @ place)
    return place
