"""A writer for each output of an image."""

from typing import TYPE_CHECKING, BinaryIO, cast

import numpy as np

from graphcut_cli.feedback import InputError
from graphcut_cli.files.images.raster import Raster
from graphcut_cli.files.images.writer import write_raster, write_values
from graphcut_cli.imaging.image import Metadata
from graphcut_cli.outputs.overlay import eigenvector_sheet
from graphcut_cli.outputs.rendering import Rendering

if TYPE_CHECKING:
    from graphcut_cli.imaging.segments.image_graph import Segments


def write_labels(file: BinaryIO, suffix: str, rendering: Rendering) -> None:
    labels, image = rendering.result.labels, rendering.result.image
    count = int(labels.max())
    if count > 65535 and suffix == ".png":
        raise InputError(f"a PNG holds 65,535 labels, and there are {count:,}. Use .tif or .npy.")
    write_values(file, suffix, labels.astype(np.min_scalar_type(count)), image.metadata)


def write_mask(file: BinaryIO, suffix: str, rendering: Rendering) -> None:
    write_values(file, suffix, rendering.mask * np.uint8(255), rendering.result.image.metadata)


def write_cutout(file: BinaryIO, suffix: str, rendering: Rendering) -> None:
    write_raster(file, suffix, rendering.cutout(own_values=suffix in (".tif", ".tiff", ".npy")))


def write_alpha(file: BinaryIO, suffix: str, rendering: Rendering) -> None:
    opacity = rendering.opacity / np.float32(255) if suffix == ".npy" else rendering.opacity
    write_values(file, suffix, opacity, rendering.result.image.metadata)


def write_overlay(file: BinaryIO, suffix: str, rendering: Rendering) -> None:
    metadata = rendering.result.image.metadata
    write_raster(
        file, suffix, Raster(samples=rendering.overlay(), is_color=True, metadata=metadata)
    )


def write_outlines(file: BinaryIO, suffix: str, rendering: Rendering) -> None:
    from graphcut_cli.outputs import outlines

    outlines.write_outlines(file, suffix, rendering)


def write_eigenvectors(file: BinaryIO, suffix: str, rendering: Rendering) -> None:
    vectors = cast("Segments", rendering.result).eigenvectors()
    if suffix == ".npy":
        np.save(file, vectors)
    else:
        write_values(file, suffix, eigenvector_sheet(vectors), Metadata())


def write_save_graph(file: BinaryIO, suffix: str, rendering: Rendering) -> None:
    """Self-weights come first, as loops, so that the nodes read back in the same order."""
    from graphcut_cli.files.tables import write_table

    graph = cast("Segments", rendering.result).built.graph
    nodes = np.arange(graph.node_count)
    columns = {
        "source": np.concatenate([nodes, graph.tail]),
        "target": np.concatenate([nodes, graph.head]),
        "weight": np.concatenate([graph.self_weight, graph.weight]),
    }
    write_table(file, suffix, columns)
