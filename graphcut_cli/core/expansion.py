"""One move of a cut with many labels (alpha-expansion: Boykov, Veksler and Zabih, 2001)."""

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.grid import HARD, Grid, GridCut


def expansion(cells: Grid, weights: Floats, labels: Ints, label: int, gains: Floats) -> Mask:
    """The best set of cells to have `label`, while the others keep theirs.

    An edge costs its weight if its ends' labels differ. `gains` is what each cell saves by
    taking the label, or -HARD where it may not.
    """
    ahead = cells.neighbor[1:, ::2] - 1  # -1 where there is none
    has_label = labels == label
    differ = (ahead >= 0) & (labels[ahead] != labels[:, None])
    is_between_others = differ & ~has_label[ahead] & ~has_label[:, None]
    # Such an edge is paid unless both ends move. That is half its weight if they part, and
    # half for each end that stays.
    halves = weights[1:] * is_between_others / 2
    from_behind = np.bincount(ahead[is_between_others], halves[is_between_others], cells.size)
    preference = (gains + halves.sum(axis=1) + from_behind).astype(np.float32)
    preference[has_label] = HARD
    return GridCut(cells, weights - np.pad(halves, ((1, 0), (0, 0)))).solve(preference)
