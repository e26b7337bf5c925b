"""SAM 2.1's prompt encoder and mask decoder: prompts and the picture attend to each other."""

from collections.abc import Mapping

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.networks.tracing import Tensor, Trace

WIDTH, HEADS, LAYERS, MASKS = 256, 8, 2, 4
TRANSFORMER = "mask_decoder.transformer"
_EPSILON = 1e-5  # of the transformer's norms


def sam_decoder(weights: Mapping[str, Floats], side: int) -> bytes:
    """From the encoder's outputs and prompts: four `masks` of logits, and their likely `overlaps`.

    `points` are x and y from 0 to 1. Each has a 1 in `roles`: off the object, on it, or a box's top
    left or bottom right corner. `hint` is an earlier mask, which counts if `has_hint` is 1.
    """
    trace, size = Trace(weights), side // 16
    embedding = trace.input("embedding", 1, size, size, WIDTH)
    detail = trace.input("detail", 1, 2 * size, 2 * size, WIDTH // 4)
    fine_detail = trace.input("fine_detail", 1, 4 * size, 4 * size, WIDTH // 8)
    prompts = _prompt_tokens(
        trace, trace.input("points", "count", 2), trace.input("roles", "count", 4)
    )
    hint = _hint_embedding(
        trace, trace.input("hint", 4 * size, 4 * size), trace.input("has_hint", 1), size
    )

    picture = embedding.reshape(1, -1, WIDTH) + hint
    centers = (np.indices((size, size))[::-1].reshape(2, -1).T + 0.5) / size
    places = _waves(trace, trace.node("Identity", [centers]), "shared_image_embedding")
    tokens, picture = _two_way_transformer(trace, prompts, picture, places)

    # The tokens are the object's score, the overlaps' and the four masks', and then the prompts.
    overlaps = _perceptron(trace, tokens.slice(1, 1, 2), "mask_decoder.iou_prediction_head")
    filters = [
        _perceptron(
            trace,
            tokens.slice(1, 2 + mask, 3 + mask),
            f"mask_decoder.output_hypernetworks_mlps.{mask}",
        )
        for mask in range(MASKS)
    ]
    picture = _doubled(trace, picture, "mask_decoder.upscale_conv1", size) + detail
    picture = trace.norm(picture, "mask_decoder.upscale_layer_norm").apply("Gelu")
    picture = _doubled(trace, picture, "mask_decoder.upscale_conv2", 2 * size) + fine_detail
    filter_columns = trace.node("Concat", filters, axis=1).reshape(MASKS, -1).transpose(1, 0)
    masks = (picture.apply("Gelu") @ filter_columns).transpose(0, 3, 1, 2)
    return trace.model(
        masks=masks.reshape(MASKS, 4 * size, 4 * size),
        overlaps=overlaps.apply("Sigmoid").reshape(MASKS),
    )


def _waves(trace: Trace, points: Tensor, name: str) -> Tensor:
    """A place as the sines and cosines of waves in random directions."""
    directions = 2 * np.pi * trace.weights[f"{name}.positional_embedding"]
    phases = (points * np.array(2.0) + np.array(-1.0)) @ directions
    return phases.apply("Sin").apply("Concat", phases.apply("Cos"), axis=-1)


def _prompt_tokens(trace: Trace, points: Tensor, roles: Tensor) -> Tensor:
    weights = trace.weights
    prompts = _waves(trace, points, "prompt_encoder.shared_embedding")
    prompts += roles @ weights["prompt_encoder.point_embed.weight"]
    outputs = [
        weights[f"mask_decoder.{name}.weight"]
        for name in ("obj_score_token", "iou_token", "mask_tokens")
    ]
    padding = weights["prompt_encoder.not_a_point_embed.weight"]
    return trace.node("Concat", [*outputs, prompts, padding], axis=0).reshape(1, -1, WIDTH)


def _hint_embedding(trace: Trace, hint: Tensor, has_hint: Tensor, size: int) -> Tensor:
    name = "prompt_encoder.mask_embed"
    for layer, half in [(1, 2 * size), (2, size)]:
        # A convolution of 2 x 2 with a stride of 2 is a linear layer on blocks.
        blocks = hint.reshape(half, 2, half, 2, -1).transpose(0, 2, 4, 1, 3).reshape(half**2, -1)
        hint = trace.linear(blocks, f"{name}.conv{layer}")
        hint = trace.norm(hint, f"{name}.layer_norm{layer}").apply("Gelu")
    no_hint = trace.weights["prompt_encoder.no_mask_embed.weight"]
    return (trace.linear(hint, f"{name}.conv3") + -no_hint) * has_hint + no_hint


def _two_way_transformer(
    trace: Trace, prompts: Tensor, picture: Tensor, places: Tensor
) -> tuple[Tensor, Tensor]:
    """Queries and keys have their places added again each time; a token's is its first value."""

    def attention(name: str, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        queries = trace.linear(queries, f"{name}.q_proj")
        keys, values = trace.linear(keys, f"{name}.k_proj"), trace.linear(values, f"{name}.v_proj")
        return trace.linear(queries.attend(keys, values, HEADS), f"{name}.o_proj")

    tokens = prompts
    for layer in range(LAYERS):
        name = f"{TRANSFORMER}.layers.{layer}"
        if layer == 0:
            tokens = attention(f"{name}.self_attn", tokens, tokens, tokens)
        else:
            tokens += attention(f"{name}.self_attn", tokens + prompts, tokens + prompts, tokens)
        tokens = trace.norm(tokens, f"{name}.layer_norm1", _EPSILON)
        placed = picture + places
        tokens += attention(f"{name}.cross_attn_token_to_image", tokens + prompts, placed, picture)
        tokens = trace.norm(tokens, f"{name}.layer_norm2", _EPSILON)
        hidden = trace.linear(tokens, f"{name}.mlp.proj_in").apply("Relu")
        tokens += trace.linear(hidden, f"{name}.mlp.proj_out")
        tokens = trace.norm(tokens, f"{name}.layer_norm3", _EPSILON)
        picture += attention(f"{name}.cross_attn_image_to_token", placed, tokens + prompts, tokens)
        picture = trace.norm(picture, f"{name}.layer_norm4", _EPSILON)
    name = f"{TRANSFORMER}.final_attn_token_to_image"
    tokens += attention(name, tokens + prompts, picture + places, picture)
    return trace.norm(tokens, f"{TRANSFORMER}.layer_norm_final_attn", _EPSILON), picture


def _perceptron(trace: Trace, token: Tensor, name: str) -> Tensor:
    for layer in ("proj_in", "layers.0"):
        token = trace.linear(token, f"{name}.{layer}").apply("Relu")
    return trace.linear(token, f"{name}.proj_out")


def _doubled(trace: Trace, grid: Tensor, name: str, size: int) -> Tensor:
    """A transposed convolution of 2 x 2 with a stride of 2: a linear layer, to a block each."""
    weight = trace.weights[f"{name}.weight"]
    blocks = grid @ weight.transpose(0, 2, 3, 1).reshape(len(weight), -1)
    grid = (
        blocks.reshape(size, size, 2, -1).transpose(0, 2, 1, 3).reshape(1, 2 * size, 2 * size, -1)
    )
    return grid + trace.weights[f"{name}.bias"]
