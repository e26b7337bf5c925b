"""Many light cuts at once, by the contraction of Nagamochi, Ono and Ibaraki (1994)."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Ints, Mask
from graphcut_cli.core.graph import Adjacency, renumber_kept
from graphcut_cli.kernels.scan import scan_by_adjacency


@dataclass(frozen=True)
class Settings:
    stalled_share: float = 0.9  # the search ends when a round leaves more of the nodes


SETTINGS = Settings()


def split_at_light_cuts(adjacency: Adjacency, bound: int) -> Ints:
    """Number the pieces that are cut off from 1, and the rest 0. Weights must be whole.

    Each round merges nodes that no cut lighter than `bound` can part, and cuts off every merged
    node whose edges weigh less than that. Some light cuts may be missed.
    """
    contraction = _Contraction(adjacency)
    while (size_before := contraction.graph.node_count) > 1:
        group, group_count = _inseparable_groups(contraction.graph, bound)
        if group_count == 1:
            break
        contraction.merge(group, group_count)
        is_light = contraction.graph.degrees() < bound
        if is_light.any():
            contraction.cut_off(is_light)
        if contraction.graph.node_count > SETTINGS.stalled_share * size_before:
            break
    return contraction.pieces


def _inseparable_groups(graph: Adjacency, bound: int) -> tuple[Ints, int]:
    # Infinite rounding keeps the scan from lowering the bound to the lightest cut that it meets.
    group, group_count, _, _ = scan_by_adjacency(
        *graph, first=0, bound=bound, scale=1, rounding=np.inf
    )
    return group, group_count


class _Contraction:
    """A shrinking graph, and what has become of each original node."""

    def __init__(self, graph: Adjacency) -> None:
        self.graph = graph
        self.pieces = np.zeros(graph.node_count, np.int32)
        self.piece_count = 0
        # The original nodes that are not cut off yet, and the node of `graph` that holds each.
        self.remaining: Ints = np.arange(graph.node_count, dtype=np.int32)
        self.holder: Ints = np.arange(graph.node_count, dtype=np.int32)

    def merge(self, group: Ints, group_count: int) -> None:
        self.graph = self.graph.contract(group, group_count)
        self.holder = group[self.holder]

    def cut_off(self, is_light: Mask) -> None:
        """Take these nodes out of the graph. What each of them holds becomes a new piece."""
        leaves = is_light[self.holder]
        new_piece = self.piece_count + np.cumsum(is_light)
        self.pieces[self.remaining[leaves]] = new_piece[self.holder[leaves]]
        self.piece_count = int(new_piece[-1])

        self.graph = self.graph.within(~is_light)
        new_number = renumber_kept(~is_light)
        self.remaining = self.remaining[~leaves]
        self.holder = new_number[self.holder[~leaves]]
