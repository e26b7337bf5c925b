"""Dense matrices of weights, and how to tell one from rows of edges or from a picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Array
from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.direction import as_matrix
from graphcut_cli.files.graphs.listing import Listing

NOISE = 1e-6  # a similarity computed in single precision is symmetric only this far
SAMPLED_ROWS = 256
# The step between neighbouring entries, as a share of that between any two.
ROUGH, WHITE_NOISE = 0.5, 0.8


def check_square(matrix: Any) -> None:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the matrix has shape {matrix.shape}, and a graph's must be square.")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"the matrix holds {matrix.dtype} values, and weights must be real.")


def from_dense(matrix: Array) -> Listing:
    check_square(matrix)
    tail, head = (end.astype(np.int32) for end in np.nonzero(matrix))
    return as_matrix(
        Listing(range(len(matrix)), tail, head, matrix[tail, head].astype(float)), NOISE
    )


def is_symmetric(listing: Listing) -> bool:
    return not (listing.directed or listing.is_triangle)


def shows_a_matrix(listing: Listing, names: Sequence[Any] = ()) -> bool:
    """Judge a square of numbers, which is refused if it may as well be rows of edges.

    `names` are those that its rows and columns share. pandas numbers both, whatever they hold.
    """
    size, weight = len(listing.names), listing.weight
    assert weight is not None
    if names and (size > 3 or list(map(str, names)) != list(map(str, range(size)))):
        return True
    loops = weight[listing.tail == listing.head]
    has_even_diagonal = len(loops) in (0, size) and len(set(loops.tolist())) < 2
    if size > 3:
        is_clear, is_possible = is_symmetric(listing), True
    elif is_symmetric(listing) and has_even_diagonal:
        # As edges, `1 2` and `2 1` are common, and `0 1` and `1 0` give the same graph.
        has_fractions = (np.floor(weight) != weight)[listing.head < 2].any()
        is_clear = bool(has_fractions or (not len(loops) and size == 3))
        is_possible = size == 3 or (not len(loops) and (weight != 1).any())
    else:  # small edge lists such as `1 2` and `2 3` are symmetric by chance
        is_clear, is_possible = False, size == 3 and not len(loops)
    if is_possible and not is_clear:
        raise InputError(
            f"these {size} by {size} numbers may be a matrix of weights, or rows of edges. "
            "Choose with --format matrix or --format edges."
        )
    return is_clear


def is_weights_not_picture(array: Array) -> bool:
    """A picture may be symmetric too, but it is smooth, and its diagonal is nothing special."""
    if array.ndim != 2 or not 1 < len(array) == array.shape[1] or array.dtype.kind not in "biuf":
        return False
    if not np.allclose(array[0], array[:, 0], NOISE, 0):
        return False  # most pictures end here, with little of the file read
    chosen = np.arange(0, len(array), -(-len(array) // SAMPLED_ROWS))
    rows = array[chosen].astype(float)
    if not (rows.min() >= 0 and np.allclose(rows, array[:, chosen].T, NOISE, 0)):
        return False
    rows = rows.clip(max=2 * rows[rows < np.inf].max(initial=0))
    diagonal = rows[np.arange(len(rows)), chosen]
    if np.count_nonzero(rows) == np.count_nonzero(diagonal) or not np.ptp(rows):
        return False
    step = np.abs(np.diff(rows)).mean()
    any_step = np.abs(rows - np.random.default_rng(0).permuted(rows, axis=1)).mean()
    if not np.allclose(diagonal, diagonal[0], NOISE, 0):
        return bool(any_step and step > WHITE_NOISE * any_step and len(array) > 8)
    beside = np.abs(rows[np.arange(len(rows)), np.abs(chosen - 1)] - diagonal)
    return bool(step > ROUGH * any_step or np.median(beside) > 1.5 * step)
