"""A picture of a table of points, coloured by part."""

from typing import Any, BinaryIO

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.core.neighbors import in_common_units
from graphcut_cli.core.partition import Partition, part_sizes
from graphcut_cli.feedback import counted
from graphcut_cli.files.graphs.listing import Points
from graphcut_cli.outputs.figures import partless_title, save_figure, short_number, short_text
from graphcut_cli.outputs.palette import COLOR_COUNT, part_colors

MAX_LISTED = 24  # parts in the legend
MAX_NUMBERED = 60
MAX_VECTORS = 5000  # in an SVG, more points are one embedded picture


def draw_points(file: BinaryIO, suffix: str, points: Points, partition: Partition) -> None:
    from matplotlib.figure import Figure

    rows = np.flatnonzero(~np.isnan(points.coordinates).any(axis=1))
    place, titles = _projected(points, rows)
    labels, sizes = partition.labels[rows], part_sizes(partition.labels)
    colors = _colors(len(sizes))

    figure = Figure((9, 6.75), dpi=130, layout="constrained")
    axes = figure.add_subplot()
    order = np.argsort(-sizes[labels], kind="stable")  # small parts stay in sight
    area = np.clip(16_000 / len(rows), 1.5, 45)
    dots = axes.scatter(place[order, 0], place[order, 1], area, colors[labels[order]], linewidths=0)
    dots.set_rasterized(len(rows) > MAX_VECTORS)
    axes.set_xlabel(short_text(titles[0], 60), parse_math=False)
    axes.set_ylabel(short_text(titles[1], 60), parse_math=False)
    if len(points.titles) > 2 or (len(points.titles) == 2 and not points.is_rescaled):
        axes.set_aspect("equal", "datalim")
    if len(sizes) - 1 <= MAX_NUMBERED:
        _number_parts(axes, place, labels)
    _add_legend(figure, sizes, colors, partless_title(partition, "none"))
    parts = counted(len(sizes) - 1, "part")
    axes.set_title(f"{len(rows):,} points, {parts}, value {short_number(partition.value)}")
    save_figure(figure, file, suffix)


def _colors(count: int) -> Floats:
    """When the palette repeats, it does so darker and then lighter."""
    colors = part_colors(count) / 255
    turn = np.maximum(np.arange(count) - 1, 0) // COLOR_COUNT % 3
    colors[turn == 1] *= 0.55
    colors[turn == 2] = 0.5 + 0.5 * colors[turn == 2]
    return colors


def _projected(points: Points, rows: Array) -> tuple[Floats, list[str]]:
    """One column against the row, two as they are, and more by their principal components."""
    values, count = points.coordinates[rows], len(points.titles)
    if count == 1:
        return np.column_stack([values, rows + 1]), [points.titles[0], "row"]
    if count == 2:
        return values, list(points.titles)
    values = in_common_units(values) if points.is_rescaled else values
    centered = values - values.mean(axis=0)
    _, lengths, directions = np.linalg.svd(centered, full_matrices=False)
    directions = directions[:2]
    directions *= np.sign(directions[[0, 1], np.abs(directions).argmax(axis=1)])[:, None]
    shares = lengths[:2] ** 2 / (lengths @ lengths or 1)
    titles = [
        f"principal component {number} of {count:,} ({share:.0%} of the variance)"
        for number, share in enumerate(shares, 1)
    ]
    return centered @ directions.T, titles


def _number_parts(axes: Any, place: Floats, labels: Array) -> None:
    """A number stands on a point of its part, as a ring's centre is empty."""
    from matplotlib.patheffects import withStroke

    halo, extent = [withStroke(linewidth=3, foreground="white")], np.ptp(place, axis=0) + 1e-300
    for part in np.unique(labels[labels > 0]).tolist():
        own = place[labels == part]
        x, y = own[np.hypot(*((own - np.median(own, axis=0)) / extent).T).argmin()]
        axes.annotate(
            str(part), (x, y), (3, 3), textcoords="offset points", weight="bold", path_effects=halo
        )


def _add_legend(figure: Any, sizes: Array, colors: Floats, partless: str) -> None:
    from matplotlib.lines import Line2D

    parts = [part for part in [*range(1, len(sizes))[:MAX_LISTED], 0] if sizes[part]]
    dots = [Line2D([], [], linestyle="", marker="o", color=colors[part]) for part in parts]
    texts = [f"{part or partless}: {sizes[part]:,}" for part in parts]
    title = "part: points" + f"\n(the first {MAX_LISTED})" * (len(sizes) - 1 > MAX_LISTED)
    figure.legend(dots, texts, loc="outside right upper", title=title, frameon=False)
