"""Grouping, summing and rearranging lists of edges."""

from typing import Any

import cython
import numpy as np
from cython.cimports.graphcut_cli.kernels.sets import number_sets, unite

MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


def components(
    node_count: cython.int, tail: cython.const_int[::1], head: cython.const_int[::1]
) -> tuple[int, Any]:
    """Return the number of connected components, and each node's, from 0."""
    group = np.arange(node_count, dtype=np.int32)
    if node_count == 0:
        return 0, group
    parent: cython.int[::1] = group
    with cython.nogil:
        for edge in range(tail.shape[0]):
            unite(cython.address(parent[0]), tail[edge], head[edge])
        count = number_sets(cython.address(parent[0]), node_count)
    return count, group


def first_of_pair(
    node_count: cython.int,
    tail: cython.const_int[::1],
    head: cython.const_int[::1],
    directed: cython.bint = True,
) -> Any:
    """For each edge, find the first one with the same ends, in O(nodes + edges)."""
    end: cython.int[::1] = np.zeros(node_count + 1, np.int32)
    by_tail: cython.int[::1] = np.empty(tail.shape[0], np.int32)
    seen: cython.int[:, ::1] = np.full((node_count, 2), -1, np.int32)
    result = np.empty(tail.shape[0], np.int32)
    first: cython.int[::1] = result
    with cython.nogil:
        for edge in range(tail.shape[0]):
            end[_near_end(tail[edge], head[edge], directed) + 1] += 1
        for node in range(node_count):
            end[node + 1] += end[node]
        for edge in range(tail.shape[0]):
            near = _near_end(tail[edge], head[edge], directed)
            by_tail[end[near]] = edge
            end[near] += 1
        for position in range(tail.shape[0]):
            edge = by_tail[position]
            near = _near_end(tail[edge], head[edge], directed)
            other = tail[edge] ^ head[edge] ^ near
            if seen[other, 0] != near:
                seen[other, 0] = near
                seen[other, 1] = edge
            first[edge] = seen[other, 1]
    return result


@cython.cfunc
@cython.inline
@cython.nogil
def _near_end(tail: cython.int, head: cython.int, directed: cython.bint) -> cython.int:
    return tail if directed else min(tail, head)


def may_repeat(
    tail: cython.const_int[::1], head: cython.const_int[::1], directed: cython.bint
) -> bool:
    """False if no two edges have the same ends. True is nearly always right too.

    Each edge sets two bits of one word in a table that stays in the cache. Only the edges of a word
    in which some edge found its bits set are compared.
    """
    bits: cython.int = int(tail.shape[0] // 4 + 1).bit_length()
    table: cython.ulonglong[::1] = np.zeros(1 << bits, np.uint64)
    is_suspect: cython.uchar[::1] = np.zeros(1 << bits, np.uint8)
    keys = np.empty(tail.shape[0], np.uint64)
    kept: cython.ulonglong[::1] = keys
    one: cython.ulonglong = 1
    clashes: cython.Py_ssize_t = 0
    count: cython.Py_ssize_t = 0
    with cython.nogil:
        for edge in range(tail.shape[0]):
            key = _scrambled(tail[edge], head[edge], directed)
            word, mask = key >> (64 - bits), one << (key >> 24 & 63) | one << (key >> 30 & 63)
            if table[word] & mask == mask:
                is_suspect[word] = True
                clashes += 1
                if clashes > 100 + edge // 8:  # far more than by chance
                    with cython.gil:
                        return True
            table[word] |= mask
    with cython.nogil:
        for edge in range(tail.shape[0]):
            kept[count] = _scrambled(tail[edge], head[edge], directed)
            count += is_suspect[kept[count] >> (64 - bits)]
    return not np.diff(np.sort(keys[:count])).all()


@cython.cfunc
@cython.inline
@cython.nogil
def _scrambled(tail: cython.uint, head: cython.uint, directed: cython.bint) -> cython.ulonglong:
    """A different number for each pair."""
    key: cython.ulonglong = _near_end(tail, head, directed)
    key = (key << 32 | (tail ^ head ^ key)) * MIXER
    return (key ^ key >> 32) * MIXER


def is_sorted_mirror(
    node_count: cython.int,
    tail: cython.const_int[::1],
    head: cython.const_int[::1],
    weight: cython.const_double[::1] = None,
) -> bool:
    """Whether the arcs rise strictly by tail and then head, and each has a like one back."""
    unmatched: cython.int[::1] = np.zeros(node_count, np.int32)  # each node's first such arc
    for arc in range(1, tail.shape[0]):
        if tail[arc] > tail[arc - 1]:
            unmatched[tail[arc]] = arc
        elif tail[arc] < tail[arc - 1] or head[arc] <= head[arc - 1]:
            return False
    surplus: cython.Py_ssize_t = 0  # of arcs that lead down
    for arc in range(tail.shape[0]):
        if tail[arc] >= head[arc]:
            surplus += tail[arc] > head[arc]
            continue
        back = unmatched[head[arc]]
        if back == tail.shape[0] or tail[back] != head[arc] or head[back] != tail[arc]:
            return False
        if weight is not None and weight[back] != weight[arc]:
            return False
        unmatched[head[arc]] += 1
        surplus -= 1
    return surplus == 0


def narrowed(ends: cython.const_longlong[:, :], least: cython.longlong, span: int) -> Any:
    """Split rows of two numbers into tails and heads that count from `least`. Mark those in use."""
    tails, heads = np.empty((2, ends.shape[0]), np.int32)
    used = np.zeros(span, bool)
    tail: cython.int[::1] = tails
    head: cython.int[::1] = heads
    is_used: cython.uchar[::1] = used.view(np.uint8)
    with cython.nogil:
        for edge in range(ends.shape[0]):
            first, second = ends[edge, 0] - least, ends[edge, 1] - least
            tail[edge], head[edge] = first, second
            is_used[first] = is_used[second] = True
    return tails, heads, used


def bounds(ends: cython.const_longlong[:, :]) -> tuple[int, int]:
    """The least and the greatest in rows of two numbers. NumPy is slow on such short rows."""
    least: cython.longlong = ends[0, 0]
    most: cython.longlong = least
    with cython.nogil:
        for edge in range(ends.shape[0]):
            least = min(least, min(ends[edge, 0], ends[edge, 1]))
            most = max(most, max(ends[edge, 0], ends[edge, 1]))
    return least, most


def adjacency(
    node_count: cython.int,
    tail: cython.const_int[::1],
    head: cython.const_int[::1],
    edge_weight: cython.const_double[::1],
) -> tuple[Any, Any, Any]:
    """List every edge under both its ends; return `start`, `neighbor` and `weight`."""
    starts = np.zeros(node_count + 2, np.int32)
    neighbors = np.empty(2 * tail.shape[0], np.int32)
    weights = np.empty(2 * tail.shape[0])
    start: cython.int[::1] = starts
    neighbor: cython.int[::1] = neighbors
    weight: cython.double[::1] = weights
    with cython.nogil:
        # Counted two places up, so that filling leaves each node's start in its own place.
        for edge in range(tail.shape[0]):
            start[tail[edge] + 2] += 1
            start[head[edge] + 2] += 1
        for node in range(node_count):
            start[node + 2] += start[node + 1]
        for edge in range(tail.shape[0]):
            first, second = tail[edge], head[edge]
            forward, backward = start[first + 1], start[second + 1]
            neighbor[forward], weight[forward] = second, edge_weight[edge]
            neighbor[backward], weight[backward] = first, edge_weight[edge]
            start[first + 1], start[second + 1] = forward + 1, backward + 1
    return starts[: node_count + 1], neighbors, weights


def crossing(
    tail: cython.const_int[::1], head: cython.const_int[::1], label: cython.const_int[::1]
) -> Any:
    """Return the indices of the edges whose ends have different labels."""
    result = np.empty(tail.shape[0], np.intp)
    found: cython.Py_ssize_t[::1] = result
    count: cython.Py_ssize_t = 0
    with cython.nogil:
        for edge in range(tail.shape[0]):
            found[count] = edge
            count += label[tail[edge]] != label[head[edge]]
    return result[:count]


def number_pairs(
    group: cython.const_int[::1],
    count: int,
    one: cython.const_int[::1],
    other: cython.const_int[::1],
) -> tuple[Any, Any, Any]:
    """Number the pairs of groups that edges join, in order of appearance.

    Return each edge's pair (-1 inside a group, or at group -1), and each pair's lower and
    higher group.
    """
    pairs, lows, highs = np.empty((3, one.shape[0]), np.int32)
    pair: cython.int[::1] = pairs
    low: cython.int[::1] = lows
    high: cython.int[::1] = highs
    origin: cython.int[::1] = np.empty(one.shape[0], np.int32)
    size: cython.int = 0
    found: cython.int = 0
    with cython.nogil:
        for edge in range(one.shape[0]):
            first, second = group[one[edge]], group[other[edge]]
            low[size], high[size], origin[size] = min(first, second), max(first, second), edge
            pair[edge] = -1
            size += (first != second) & (low[size] >= 0)
    earliest: cython.int[::1] = first_of_pair(count, lows[:size], highs[:size])
    with cython.nogil:
        for kept in range(size):
            low[found], high[found] = low[kept], high[kept]
            pair[origin[kept]] = found
            pair[origin[kept]] = pair[origin[earliest[kept]]]
            found += earliest[kept] == kept
    return pairs, lows[:found], highs[:found]


def all_whole(weight: cython.const_double[::1]) -> bool:
    for edge in range(weight.shape[0]):
        # From 2^53 up every double is whole, and the cast could overflow.
        if weight[edge] < 9007199254740992.0:
            if weight[edge] != cython.cast(cython.longlong, weight[edge]):
                return False
    return True
