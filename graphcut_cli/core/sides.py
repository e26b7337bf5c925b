"""A list of cuts, each given by the nodes on its smaller side."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Ints, Mask
from graphcut_cli.core.deadline import NEVER, Deadline
from graphcut_cli.feedback import InputError

MAX_ROWS = 50_000_000  # nodes in all sides together


@dataclass(frozen=True, eq=False)
class Sides:
    """The sides end to end. Of two equal halves, the side is the one without node 0.

    Smaller sides come first, and those of one size are in the order of their rising nodes.
    """

    nodes: Ints
    sizes: Array

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[Ints]:
        for end, size in zip(self.sizes.cumsum().tolist(), self.sizes.tolist(), strict=True):
            yield self.nodes[end - size : end]

    @classmethod
    def in_order(
        cls, nodes: Ints, begins: Array, sizes: Array, deadline: Deadline = NEVER
    ) -> "Sides":
        """Sort the sides that begin at these places in `nodes`."""
        by_size = np.argsort(sizes, kind="stable")
        ordered, filled = np.empty(sizes.sum(), np.int32), 0
        for cuts in np.split(by_size, np.flatnonzero(np.diff(sizes[by_size])) + 1):
            deadline.check()
            size = sizes[cuts[0]]
            rows = np.lib.stride_tricks.sliding_window_view(nodes, size)[begins[cuts]]
            rows.sort()
            # As big-endian bytes, whole rows compare as their numbers do.
            order = rows.astype(">i4").view(f"S{4 * size}").ravel().argsort()
            ordered[filled : filled + rows.size] = rows[order].ravel()
            filled += rows.size
        return cls(ordered, sizes[by_size])

    @classmethod
    def of_masks(cls, masks: Mask) -> "Sides":
        """From a row for each cut, which marks either of its sides."""
        node_count, marked = masks.shape[1], np.count_nonzero(masks, axis=1)
        sizes = np.minimum(marked, node_count - marked)
        require_listable(sizes.sum())
        is_larger = 2 * marked + masks[:, 0] > node_count
        numbers = np.broadcast_to(np.arange(node_count, dtype=np.int32), masks.shape)
        return cls.in_order(numbers[masks != is_larger[:, None]], sizes.cumsum() - sizes, sizes)


def require_listable(rows: int, way_out: str = "Drop --all.") -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"there are too many minimum cuts to list: their smaller sides hold over {MAX_ROWS:,} "
            f"nodes in all. {way_out}"
        )
