"""Improving a partition's sum of cut/mass by moving nodes between parts."""

from typing import Any

import cython
import numpy as np


def move_nodes(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    mass: cython.const_double[::1],
    label: cython.int[::1],
    count: cython.int,
    passes: cython.int,
) -> None:
    """Move each border node to the neighbouring part that lowers the sum most, in place."""
    size = label.shape[0]
    cut: cython.double[::1] = np.zeros(count)
    volume: cython.double[::1] = np.zeros(count)
    link: cython.double[::1] = np.zeros(count)
    on_border: cython.uchar[::1] = np.ones(size, np.uint8)
    with cython.nogil:
        for _ in range(passes):
            # Summed afresh in each pass, so that rounding does not build up.
            cut[:] = 0
            volume[:] = 0
            for node in range(size):
                volume[label[node]] += mass[node]
                if on_border[node]:
                    leaving: cython.double = 0
                    for arc in range(start[node], start[node + 1]):
                        leaving += weight[arc] * (label[neighbor[arc]] != label[node])
                    cut[label[node]] += leaving
                    on_border[node] = leaving > 0
            moved: cython.bint = False
            for node in range(size):
                home = label[node]
                rest = volume[home] - mass[node]
                if not on_border[node] or rest <= 1e-9 * volume[home]:
                    continue
                degree: cython.double = 0
                for arc in range(start[node], start[node + 1]):
                    link[label[neighbor[arc]]] += weight[arc]
                    degree += weight[arc]
                home_cut = cut[home] - degree + 2 * link[home]
                saving = cut[home] / volume[home] - (home_cut + 1e-12 * degree) / rest
                best, best_cut, best_gain = home, home_cut, 0.0
                for arc in range(start[node], start[node + 1]):
                    part = label[neighbor[arc]]
                    if part != home and link[part] > 0:
                        new_cut = cut[part] + degree - 2 * link[part]
                        gain = saving + cut[part] / volume[part]
                        gain -= new_cut / (volume[part] + mass[node])
                        if gain > best_gain:
                            best, best_cut, best_gain = part, new_cut, gain
                    link[part] = 0
                if best != home:
                    cut[home], volume[home] = home_cut, rest
                    cut[best], volume[best] = best_cut, volume[best] + mass[node]
                    label[node], moved = best, True
                    for arc in range(start[node], start[node + 1]):
                        on_border[neighbor[arc]] = True
            if not moved:
                break


def near_borders(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    label: cython.const_int[::1],
    hops: cython.int,
) -> Any:
    """The nodes with a neighbour in another part, and those within `hops` of them."""
    size: cython.int = label.shape[0]
    nodes = np.empty(size + 1, np.int32)
    queue: cython.int[::1] = nodes
    is_found: cython.uchar[::1] = np.empty(size, np.uint8)
    count: cython.int = 0
    done: cython.int = 0
    node: cython.int
    with cython.nogil:
        for node in range(size):
            differences: cython.int = 0
            for arc in range(start[node], start[node + 1]):
                differences |= label[neighbor[arc]] ^ label[node]
            queue[count], is_found[node] = node, differences != 0
            count += is_found[node]
        for _ in range(hops):
            begin, done = done, count
            for position in range(begin, done):
                node = queue[position]
                for arc in range(start[node], start[node + 1]):
                    queue[count] = neighbor[arc]
                    count += 1 - is_found[neighbor[arc]]
                    is_found[neighbor[arc]] = True
    return nodes[:count]


def match_within_parts(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    mass: cython.const_double[::1],
    label: cython.const_int[::1],
    order: cython.const_int[::1],
) -> tuple[Any, int]:
    """Put each node with the light neighbour or group of its part that it is most attached to.

    Only the nodes of `order` choose. Those that none chose are left in group -1.
    """
    result = np.full(label.shape[0], -1, np.int32)
    group: cython.int[::1] = result
    group_mass: cython.double[::1] = np.array(mass)
    leader: cython.int[::1] = np.arange(label.shape[0], dtype=np.int32)
    count: cython.int = 0
    with cython.nogil:
        for position in range(order.shape[0]):
            node = partner = order[position]
            if group[node] >= 0:
                continue
            best: cython.double = 0
            for arc in range(start[node], start[node + 1]):
                other = leader[neighbor[arc]]
                is_alike: cython.int = label[other] == label[node]
                appeal = is_alike * weight[arc] / group_mass[other]
                partner = other if appeal > best else partner
                best = max(best, appeal)
            if group[partner] < 0:
                group[partner] = count
                count += 1
            group[node], leader[node] = group[partner], partner
            group_mass[partner] += mass[node]
    return result, count


def gather_rest(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    group: cython.int[::1],
    count: cython.int,
    strength: cython.double,
) -> int:
    """Group the nodes of group -1, in place, and return the new count of groups.

    Each takes the free neighbours that have `strength` times its heaviest weight. If there are
    none, it joins the group at its heaviest edge.
    """
    with cython.nogil:
        for node in range(group.shape[0]):
            if group[node] >= 0:
                continue
            heaviest: cython.double = 0
            chosen: cython.int = count
            for arc in range(start[node], start[node + 1]):
                if weight[arc] > heaviest:
                    heaviest, chosen = weight[arc], group[neighbor[arc]]
            for arc in range(start[node], start[node + 1]):
                if group[neighbor[arc]] < 0 and weight[arc] >= strength * heaviest:
                    group[neighbor[arc]] = chosen = count
            group[node] = chosen
            count += chosen == count
    return count
