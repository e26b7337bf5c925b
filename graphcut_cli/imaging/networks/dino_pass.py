"""DINOv2-small's forward pass: a vision transformer on patches of 14 x 14 pixels."""

from collections.abc import Mapping

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.networks.running import PATCH
from graphcut_cli.imaging.networks.tracing import Tensor, Trace

WIDTH, HEADS, LAYERS, TRAINED_GRID = 384, 6, 12, 37


def dino(weights: Mapping[str, Floats]) -> bytes:
    """From `pixels` of any size in whole patches: each patch's `features` and `attention`.

    The attention is the class token's in the last layer, with a row for each head.
    """
    trace = Trace(weights)
    tokens = _embed(trace, trace.input("pixels", 1, 3, "rows", "columns"))
    for layer in range(LAYERS):
        tokens, queries, keys = _block(trace, tokens, f"encoder.layer.{layer}")
    class_query = queries.slice(1, 0, 1).reshape(HEADS, 1, -1) * np.array((WIDTH // HEADS) ** -0.5)
    scores = class_query @ keys.reshape(-1, HEADS, WIDTH // HEADS).transpose(1, 2, 0)
    return trace.model(
        features=trace.norm(tokens, "layernorm").reshape(-1, WIDTH).slice(0, 1),
        attention=scores.apply("Softmax", axis=-1).reshape(HEADS, -1).slice(1, 1),
    )


def _embed(trace: Trace, pixels: Tensor) -> Tensor:
    """The class token and then the patches, each with its place in the trained grid."""
    weights, name = trace.weights, "embeddings.patch_embeddings.projection"
    patches = pixels.apply(
        "Conv", weights[f"{name}.weight"], weights[f"{name}.bias"], strides=[PATCH, PATCH]
    )
    places = weights["embeddings.position_embeddings"]
    grid = places[0, 1:].T.reshape(1, WIDTH, TRAINED_GRID, TRAINED_GRID)
    unused = np.zeros(0)
    fitted_grid = trace.node("Resize", [grid, unused, unused, patches.apply("Shape")], mode="cubic")
    patches = (patches + fitted_grid).reshape(1, WIDTH, -1).transpose(0, 2, 1)
    return trace.node("Concat", [weights["embeddings.cls_token"] + places[:, :1], patches], axis=1)


def _block(trace: Trace, tokens: Tensor, name: str) -> tuple[Tensor, Tensor, Tensor]:
    """The tokens after one layer, and that layer's queries and keys."""

    def scaled_linear(tensor: Tensor, layer: str, scale: str) -> Tensor:
        matrix, bias = trace.layer(f"{name}.{layer}")
        factors = trace.weights[f"{name}.{scale}.lambda1"]
        return tensor @ (matrix * factors) + bias * factors

    normed = trace.norm(tokens, f"{name}.norm1")
    queries, keys, values = (
        trace.linear(normed, f"{name}.attention.attention.{role}")
        for role in ("query", "key", "value")
    )
    attended = queries.attend(keys, values, HEADS)
    tokens += scaled_linear(attended, "attention.output.dense", "layer_scale1")
    hidden = trace.linear(trace.norm(tokens, f"{name}.norm2"), f"{name}.mlp.fc1").apply("Gelu")
    return tokens + scaled_linear(hidden, "mlp.fc2", "layer_scale2"), queries, keys
