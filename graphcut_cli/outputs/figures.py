"""What the drawings of graphs share: their colours, their text and their file."""

import threading
from typing import Any, BinaryIO

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.core.partition import Partition
from graphcut_cli.feedback import printable
from graphcut_cli.files.numbers import format_number
from graphcut_cli.outputs.palette import part_colors

CUT_COLOR = "#d7191c"
_SETTINGS_LOCK = threading.Lock()


def short_number(value: float) -> str:
    if 0 < value < 1e-6:
        return f"{value:.3g}"
    return format_number(float(f"{value:.6g}") if value % 1 else value)


def short_text(name: object, most: int = 24) -> str:
    text = printable(str(name))
    return text if len(text) <= most else text[: most - 1] + "…"


def node_fills(parts: Array) -> Floats:
    """Each part's colour, light enough for a name to be read on it."""
    return 0.45 + 0.55 * part_colors(int(parts.max()) + 1)[parts] / 255


def label_edge(axes: Any, spot: Floats, text: str, size: int) -> None:
    box = {"facecolor": "white", "linewidth": 0, "pad": 1}
    axes.text(*spot, text, ha="center", va="center", size=size, bbox=box)


def partless_title(partition: Partition, usual: str) -> str:
    """What the nodes of label 0 are called."""
    return "removed" if "removed" in partition.details else usual


def save_figure(figure: Any, file: BinaryIO, suffix: str) -> None:
    """In an SVG, names stay text, and no date or random id makes two runs differ."""
    import matplotlib

    if suffix != ".svg":
        figure.savefig(file, format=suffix[1:])
        return
    # matplotlib has only global settings for this. `rc_context` would also undo another thread's.
    wanted: Any = {"svg.fonttype": "none", "svg.hashsalt": "graphcut"}
    with _SETTINGS_LOCK:
        before = {name: matplotlib.rcParams[name] for name in wanted}
        matplotlib.rcParams.update(wanted)
        try:
            figure.savefig(file, format="svg", metadata={"Date": None})
        finally:
            matplotlib.rcParams.update(before)
