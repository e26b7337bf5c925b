"""SAM 2.1 tiny's image encoder: a transformer in four stages, mostly within windows, and a neck."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.networks.tracing import Tensor, Trace

BACKBONE = "vision_encoder.backbone"
GLOBAL_BLOCKS = (5, 7, 9)  # these attend over the whole picture


class Stage(NamedTuple):
    blocks: int
    width: int
    heads: int
    window: int


STAGES = (Stage(1, 96, 1, 8), Stage(2, 192, 2, 4), Stage(7, 384, 4, 14), Stage(2, 768, 8, 7))


def sam_encoder(weights: Mapping[str, Floats], side: int) -> bytes:
    """From square `pixels`: the `embedding` at 1/16 of their side, and detail at 1/8 and 1/4."""
    trace, size, block, levels = Trace(weights), side // 4, 0, []
    tokens = _embed(trace, trace.input("pixels", 1, 3, side, side), size)
    for before, stage in zip([STAGES[0], *STAGES], STAGES, strict=False):
        for step in range(stage.blocks):
            # A stage's first block halves the grid, within the windows of the stage before.
            halves = step == 0 and stage is not before
            window = size if block in GLOBAL_BLOCKS else before.window if halves else stage.window
            tokens = _block(
                trace, tokens, f"{BACKBONE}.blocks.{block}", stage, size, window, halves
            )
            size, block = size // (1 + halves), block + 1
        levels.append(tokens)

    def lateral(level: int, then: str | None = None) -> Tensor:
        matrix, bias = trace.layer(f"vision_encoder.neck.convs.{3 - level}")
        if then:  # two linear layers are one, and a much narrower one
            second, second_bias = trace.layer(then)
            matrix, bias = matrix @ second, bias @ second + second_bias
        return levels[level] @ matrix + bias

    coarsest = lateral(3).apply("Resize", np.zeros(0), [1.0, 2.0, 2.0, 1.0], mode="nearest")
    return trace.model(
        embedding=lateral(2) + coarsest + weights["no_memory_embedding"],
        detail=lateral(1, "mask_decoder.conv_s1"),
        fine_detail=lateral(0, "mask_decoder.conv_s0"),
    )


def _embed(trace: Trace, pixels: Tensor, size: int) -> Tensor:
    weights, name = trace.weights, f"{BACKBONE}.patch_embed.projection"
    patches = pixels.apply(
        "Conv", weights[f"{name}.weight"], weights[f"{name}.bias"], strides=[4, 4], pads=[3] * 4
    )
    grid, window = weights[f"{BACKBONE}.pos_embed"], weights[f"{BACKBONE}.pos_embed_window"]
    unused, repeats = np.zeros(0), size // window.shape[-1]
    places = trace.node(
        "Resize", [grid, unused, unused, [*grid.shape[:2], size, size]], mode="cubic"
    )
    places += trace.node("Tile", [window, [1, 1, repeats, repeats]])
    return patches.transpose(0, 2, 3, 1) + places.transpose(0, 2, 3, 1)


def _block(
    trace: Trace, tokens: Tensor, name: str, stage: Stage, size: int, window: int, halves: bool
) -> Tensor:
    normed, width = trace.norm(tokens, f"{name}.layer_norm1"), stage.width
    matrix, bias = trace.layer(f"{name}.attn.qkv")
    queries, keys, values = (normed @ part for part in np.split(matrix, 3, axis=1))
    query_bias, _, value_bias = np.split(bias, 3)  # the keys' shifts all scores alike
    query_size, query_window = size, window
    if halves:
        tokens = _halved(trace.linear(normed, f"{name}.proj"), size)
        queries, query_size, query_window = _halved(queries, size), size // 2, window // 2
    # Windows are padded with zeros, whose products are zeros too, and so need no computing.
    queries = _into_windows(queries + query_bias, query_size, query_window, width)
    keys, values = (_into_windows(each, size, window, width) for each in (keys, values))
    attended = _out_of_windows(queries.attend(keys, values, stage.heads), query_size, query_window)
    output, output_bias = trace.layer(f"{name}.attn.proj")
    tokens += attended @ output + (value_bias @ output + output_bias)
    hidden = trace.linear(trace.norm(tokens, f"{name}.layer_norm2"), f"{name}.mlp.proj_in")
    return tokens + trace.linear(hidden.apply("Gelu"), f"{name}.mlp.proj_out")


def _halved(grid: Tensor, size: int) -> Tensor:
    """The greatest of each 2 x 2 block."""
    pairs = grid.reshape(size // 2, 2, size // 2, 2, -1)
    rows = pairs.slice(1, 0, 1).apply("Max", pairs.slice(1, 1))
    return rows.slice(3, 0, 1).apply("Max", rows.slice(3, 1)).reshape(1, size // 2, size // 2, -1)


def _into_windows(grid: Tensor, size: int, window: int, width: int) -> Tensor:
    count, padding = -(-size // window), -size % window
    if padding:
        grid = grid.apply("Pad", [0, 0, 0, 0, 0, padding, padding, 0])
    windows = grid.reshape(count, window, count, window * width).transpose(0, 2, 1, 3)
    return windows.reshape(count**2, window**2, width)


def _out_of_windows(windows: Tensor, size: int, window: int) -> Tensor:
    count = -(-size // window)
    grid = windows.reshape(count, count, window, -1).transpose(0, 2, 1, 3)
    grid = grid.reshape(1, count * window, count * window, -1)
    return grid.apply("Slice", [0, 0], [size, size], [1, 2]) if size % window else grid
