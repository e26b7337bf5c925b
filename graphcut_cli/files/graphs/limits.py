"""The weights that can be computed with, and a finite stand-in for infinite capacities."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.feedback import InputError

# Both leave room for sums, and for scaling to the integers that flows are computed in.
LIGHTEST, HEAVIEST = 1e-290, 1e290
EXACT_TOTAL = 2**53

# What a method does with weights. Only capacities may be infinite; ignored ones have no limits.
WeightUse = Literal["amounts", "capacities", "ignored"]


def check_weights(weight: Floats, use: WeightUse, describe: Callable[[int], str]) -> None:
    """`describe` names the weight in a row, to start a message."""
    if weight.min(initial=1) >= LIGHTEST and weight.max(initial=1) <= HEAVIEST:
        return

    def refuse(wrong: Mask, complaint: str) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            raise InputError(f"{describe(row)} {complaint.format(weight[row])}")

    refuse(~(weight >= 0), "is {}; it must be a number, 0 or above.")
    if use == "ignored":
        return
    refuse(
        (weight > 0) & (weight < LIGHTEST),
        "is below 1e-290, too small to compute with. Scale the weights up, or round it to 0.",
    )
    refuse(
        (weight > HEAVIEST) & (weight < np.inf),
        "is above 1e290, too large to add up. Scale the weights down.",
    )
    if use == "amounts":
        refuse(
            weight == np.inf,
            "is infinite, which only a minimum cut can use. Give it a number, or use --unweighted.",
        )


def made_finite(graph: Graph, use: WeightUse) -> tuple[Graph, Mask | None]:
    """The graph as algorithms need it, and which of its edges are infinite, if any."""
    if graph.self_weight.max() == np.inf:  # a loop crosses no cut
        graph = replace(graph, self_weight=np.nan_to_num(graph.self_weight, posinf=0))
    infinite = None
    if graph.weight.max(initial=0) == np.inf:
        infinite = graph.weight == np.inf
        graph = replace(graph, weight=_with_stand_ins(graph, infinite, use))
    if use != "ignored":
        _check_total(graph)
    return graph, infinite


def _with_stand_ins(graph: Graph, infinite: Mask, use: WeightUse) -> Floats:
    if use == "ignored":
        return np.nan_to_num(graph.weight)
    finite = graph.with_edges(~infinite)
    _check_total(finite)
    # Far above any finite cut, and whole, so that whole and decimal weights stay exact.
    stand_in = np.floor(2 * finite.weight.sum()) + 1
    if stand_in * (np.count_nonzero(infinite) + 1) > EXACT_TOTAL:
        stand_in += 0.5  # algorithms must not take sums of these for exact
    return np.where(infinite, stand_in, graph.weight)


def _check_total(graph: Graph) -> None:
    if graph.weight.sum() > 0.99 * EXACT_TOTAL and graph.is_whole:
        excess = math.fsum([-EXACT_TOTAL, *graph.weight.tolist()])
        if excess > 0 or graph.weight.max() >= EXACT_TOTAL:
            raise InputError(
                "the whole weights add up to more than 2^53, past which sums are not exact. "
                "Scale them down, or write inf for an edge that must not be cut."
            )
