"""A maximum adjacency scan (Nagamochi, Ono and Ibaraki, 1994)."""

from typing import Any

import cython
import numpy as np
from cython.cimports.graphcut_cli.kernels.sets import number_sets, unite
from cython.cimports.libc.math import ceil, fabs

NEXT = cython.declare(cython.Py_ssize_t, 1)
PREVIOUS = cython.declare(cython.Py_ssize_t, 2)


def scan_by_adjacency(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    first: cython.int,
    bound: cython.double,
    scale: cython.double,
    rounding: cython.double,
) -> tuple[Any, int, Any, int, int]:
    """Visit next the node most attached to those visited, and merge what no lighter cut parts.

    Attachment counts weights times `scale`, rounded down, so that a bucket queue serves any
    weights: what is connected in that lighter graph is connected in this one. `rounding` is
    the relative error of a sum; if it is infinite, no prefix lowers the bound.

    Return the groups, their count, the order of the visits, the length of its lightest prefix if
    that beats `bound`, and the length of the prefix that is lightest for its size.
    """
    node_count = start.shape[0] - 1
    group, visits = np.arange(node_count, dtype=np.int32), np.empty(node_count, np.int32)
    parent: cython.int[::1] = group
    order: cython.int[::1] = visits
    cap: cython.int = max(cython.cast(cython.int, ceil(bound * scale)), 1)
    limit: cython.double = cap
    # Three numbers per node, side by side for the cache: its attachment (-1 once visited), and
    # the next and previous in its bucket. A bucket is a ring through an extra node of its own.
    link: cython.int[::1] = np.empty(3 * (node_count + cap + 1), np.int32)
    top: cython.int = 0
    node: cython.Py_ssize_t
    unreached: cython.Py_ssize_t = 0
    best_length: cython.int = 0
    sparsest_length: cython.int = 0
    sparsest: cython.double = np.inf
    cut: cython.double = 0
    error: cython.double = 0
    with cython.nogil:
        for node in range(node_count + cap + 1):
            link[3 * node], link[3 * node + NEXT], link[3 * node + PREVIOUS] = 0, node, node
        for position in range(node_count):
            while top > 0 and link[3 * (node_count + top) + NEXT] == node_count + top:
                top -= 1
            while link[3 * unreached] < 0:
                unreached += 1
            node = (
                link[3 * (node_count + top) + PREVIOUS] if top else unreached if position else first
            )
            _unlink(link, node)
            order[position], link[3 * node] = node, -1
            inward: cython.double = 0
            outward: cython.double = 0
            for arc in range(start[node], start[node + 1]):
                other: cython.Py_ssize_t = neighbor[arc]
                before = link[3 * other]
                if before < 0:
                    inward += weight[arc]
                    continue
                outward += weight[arc]
                after = min(before + cython.cast(cython.int, min(weight[arc] * scale, limit)), cap)
                if after == cap:
                    unite(cython.address(parent[0]), node, other)
                if after > before:
                    _unlink(link, other)
                    _append(link, other, node_count + after)
                    link[3 * other], top = after, max(top, after)
            error += rounding * (fabs(cut) + (outward + inward) * (start[node + 1] - start[node]))
            cut += outward - inward
            if cut < sparsest * (position + 1) * (node_count - position - 1):
                sparsest = cut / max((position + 1) * (node_count - position - 1), 1)
                sparsest_length = position + 1
            if cut + error < bound and position + 1 < node_count:
                bound, best_length = cut + error, position + 1
                cap = max(cython.cast(cython.int, ceil(bound * scale)), 1)
        count = number_sets(cython.address(parent[0]), node_count)
    return group, count, visits, best_length, sparsest_length


def renumber_in_order(
    group: cython.int[::1], count: cython.int, order: cython.const_int[::1]
) -> None:
    """Number the groups as their first nodes come in this order, in place."""
    number: cython.int[::1] = np.full(count, -1, np.int32)
    found: cython.int = 0
    with cython.nogil:
        for position in range(order.shape[0]):
            if number[group[order[position]]] < 0:
                number[group[order[position]]] = found
                found += 1
        for node in range(group.shape[0]):
            group[node] = number[group[node]]


@cython.cfunc
@cython.inline
@cython.nogil
def _unlink(link: cython.int[::1], node: cython.Py_ssize_t) -> cython.void:
    after: cython.Py_ssize_t = link[3 * node + NEXT]
    before: cython.Py_ssize_t = link[3 * node + PREVIOUS]
    link[3 * before + NEXT], link[3 * after + PREVIOUS] = after, before


@cython.cfunc
@cython.inline
@cython.nogil
def _append(link: cython.int[::1], node: cython.Py_ssize_t, ring: cython.Py_ssize_t) -> cython.void:
    last: cython.Py_ssize_t = link[3 * ring + PREVIOUS]
    link[3 * node + NEXT], link[3 * node + PREVIOUS] = ring, last
    link[3 * last + NEXT] = link[3 * ring + PREVIOUS] = node
