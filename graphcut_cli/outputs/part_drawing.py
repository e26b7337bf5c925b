"""A picture of a graph that is too large to draw: each part is one node."""

from typing import Any, BinaryIO

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import Partition, part_sizes
from graphcut_cli.feedback import counted
from graphcut_cli.outputs.figures import (
    CUT_COLOR,
    label_edge,
    node_fills,
    partless_title,
    save_figure,
    short_number,
)
from graphcut_cli.outputs.layout import stress_layout

MAX_PARTS = 60  # the smaller ones share a node
MAX_WEIGHTS = 30  # edges that are labelled
RADII = 0.3, 0.75  # in inches


def draw_parts(file: BinaryIO, suffix: str, graph: Graph, partition: Partition) -> None:
    from matplotlib.figure import Figure
    from matplotlib.patches import Circle

    node_of, parts, titles = _nodes(partition.labels, partless_title(partition, "no part"))
    sizes = np.bincount(node_of)
    crossing = graph.crossing(partition.labels)
    between = _between(graph, crossing, node_of)
    radii = RADII[0] + (RADII[1] - RADII[0]) * np.sqrt(sizes / sizes.max())
    place = _places(between, radii)

    low, high = (place - radii[:, None]).min(axis=0), (place + radii[:, None]).max(axis=0)
    inches = np.maximum(high - low + 1.2, (7.5, 3))
    figure = Figure(tuple(inches))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    corner = (low + high - inches) / 2 + (0, 0.3)  # leaves room for the title
    axes.set(xlim=corner[0] + np.array([0, inches[0]]), ylim=corner[1] + np.array([0, inches[1]]))
    _draw_edges(axes, place, radii, between)
    fills = node_fills(parts)
    for (x, y), radius, fill, title, size in zip(place, radii, fills, titles, sizes, strict=True):
        axes.add_patch(Circle((x, y), radius, facecolor=fill, edgecolor="0.25", zorder=3))
        axes.text(x, y, title, ha="center", va="bottom", size=9, weight="bold", zorder=4)
        axes.text(x, y - 0.03, counted(size, "node"), ha="center", va="top", size=8, zorder=4)
    count, edges = counted(int(partition.labels.max()), "part"), counted(len(crossing), "cut edge")
    figure.suptitle(
        f"{graph.node_count:,} nodes in {count}, {edges}, value {short_number(partition.value)}\n"
        "A line is the cut edges between two parts, by their total weight",
        y=1 - 0.12 / inches[1],
        size=11,
    )
    save_figure(figure, file, suffix)


def _nodes(labels: Ints, partless: str) -> tuple[Array, Array, list[str]]:
    """Where each of the graph's nodes is drawn, and each drawn node's part (or 0) and title."""
    sizes = part_sizes(labels)
    parts = np.flatnonzero(sizes[1:]) + 1
    shown = np.sort(parts[np.argsort(-sizes[parts], kind="stable")[:MAX_PARTS]])
    titles = [f"part {part}" for part in shown]
    node_of_part = np.full(len(sizes), len(shown))
    node_of_part[shown] = np.arange(len(shown))
    if len(shown) < len(parts):
        titles.append(f"{len(parts) - len(shown):,} more")
    if sizes[0]:
        node_of_part[0] = len(titles)
        titles.append(partless)
    return node_of_part[labels], np.pad(shown, (0, len(titles) - len(shown))), titles


def _between(graph: Graph, edges: Array, node_of: Array) -> Floats:
    """The weight that joins each pair of drawn nodes."""
    count = int(node_of.max()) + 1
    pair = node_of[graph.tail[edges]] * count + node_of[graph.head[edges]]
    weight = np.bincount(pair, graph.weight[edges].clip(max=1e290), count**2).reshape(count, count)
    return (weight + weight.T) * ~np.eye(count, dtype=bool)


def _places(between: Floats, radii: Floats) -> Floats:
    """Parts that share much weight lie close, and no two discs touch."""
    if len(radii) <= 2:
        return np.array([[0.0, 0], [3, 0]])[: len(radii)]
    strongest = np.maximum(between.max(axis=1), 1e-300)
    share = between / np.minimum.outer(strongest, strongest)
    room = radii[:, None] + radii + 0.35
    place = stress_layout(np.where(between > 0, room + 0.6 + 2.2 * (1 - share**0.5), np.inf))
    place *= min(1, (4 + 1.6 * len(radii) ** 0.5) / np.ptp(place, axis=0).max())
    for _ in range(200):
        step = place[:, None] - place
        apart = np.hypot(step[..., 0], step[..., 1]) + 1e-9
        place += 0.3 * (step * (np.maximum(room - apart, 0) / apart)[..., None]).sum(axis=1)
    return place


def _draw_edges(axes: Any, place: Floats, radii: Floats, between: Floats) -> None:
    pairs = np.argwhere(np.triu(between))
    for one, other in sorted(pairs.tolist(), key=lambda pair: between[*pair]):
        weight, step = between[one, other], place[other] - place[one]
        strength = (weight / between.max()) ** 0.5
        faint = min(0.4, 12 / len(pairs))
        style = {"linewidth": 0.5 + 4 * strength, "alpha": faint + (0.9 - faint) * strength}
        axes.plot(*place[[one, other]].T, color=CUT_COLOR, **style)
        if len(pairs) <= MAX_WEIGHTS:
            middle = 0.5 + (radii[one] - radii[other]) / (2 * np.hypot(*step))  # between the rims
            label_edge(axes, place[one] + middle * step, short_number(weight), size=9)
