"""Moving nodes between communities, to raise modularity or to shorten a description."""

import cython
import numpy as np
from cython.cimports.libc.math import log


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _saving(
    inner: cython.double,
    expected: cython.double,
    size: cython.double,
    price: cython.double,
) -> cython.double:
    """What a community saves of the description, in nats."""
    if size < 0.5:
        return 0
    # Stirling's series for log(size!).
    saved: cython.double = (size + 0.5) * log(size) - size + 0.9189 + 1 / (12 * size) - price
    if inner > expected > 1e-12:
        saved += inner * log(inner / expected) - inner + expected
    return saved


def move_to_communities(
    start: cython.const_int[::1],
    neighbor: cython.const_int[::1],
    weight: cython.const_double[::1],
    own: cython.const_double[:, ::1],
    label: cython.int[::1],
    within: cython.const_int[::1],
    order: cython.const_int[::1],
    rate: cython.double,
    price: cython.double,
    noise: cython.const_double[::1],
) -> None:
    """Move nodes to their best neighbouring community, in place, until none wants to move.

    A row of `own` has a node's volume, and of the nodes that it stands for, their squared volumes,
    number and inner weight. Chance gives a pair `rate` times the product of their volumes. With a
    `price` for each community the goal is the description, and with 0 it is modularity. Edges
    count only between nodes that agree in `within`. If there is `noise`, its values are added to
    the gains in turn, and each node moves once.
    """
    count: cython.int = label.shape[0]
    total: cython.double[:, ::1] = np.zeros((count, 4))
    saved: cython.double[::1] = np.zeros(count)
    link: cython.double[::1] = np.zeros(count)
    near: cython.int[::1] = np.empty(count + 1, np.int32)
    queue: cython.int[::1] = np.array(order)
    is_queued: cython.uchar[::1] = np.ones(count, np.uint8)
    waiting: cython.int = count
    front: cython.int = 0
    draw: cython.Py_ssize_t = 0
    near_count: cython.int
    node: cython.int
    part: cython.int
    column: cython.int
    gain: cython.double
    best_gain: cython.double
    with cython.nogil:
        for node in range(count):
            for column in range(4):
                total[label[node], column] += own[node, column]
            if price:
                for arc in range(start[node], start[node + 1]):
                    total[label[node], 3] += weight[arc] / 2 * (label[neighbor[arc]] == label[node])
        for part in range(count if price else 0):
            expected = rate * (total[part, 0] * total[part, 0] - total[part, 1]) / 2
            saved[part] = _saving(total[part, 3], expected, total[part, 2], price)

        # The limit only guards against rounding that sends a node back and forth.
        for _ in range((1 if noise.shape[0] else 100) * cython.cast(cython.Py_ssize_t, count)):
            if not waiting:
                break
            node = queue[front]
            front, waiting, is_queued[node] = (front + 1) % count, waiting - 1, False
            home = best = near[0] = label[node]
            near_count = 1
            for arc in range(start[node], start[node + 1]):
                if weight[arc] > 0 and within[neighbor[arc]] == within[node]:
                    part = label[neighbor[arc]]
                    if link[part] == 0 and part != home:
                        near[near_count] = part
                        near_count += 1
                    link[part] += weight[arc]

            for column in range(4):
                total[home, column] -= own[node, column]
            total[home, 3] -= link[home]
            if price:
                expected = rate * (total[home, 0] * total[home, 0] - total[home, 1]) / 2
                saved[home] = _saving(total[home, 3], expected, total[home, 2], price)
            best_gain = best_link = best_appeal = 0.0
            for place in range(near_count):
                part = near[place]
                if price:
                    volume = total[part, 0] + own[node, 0]
                    expected = rate * (volume * volume - total[part, 1] - own[node, 1]) / 2
                    inner = total[part, 3] + own[node, 3] + link[part]
                    gain = _saving(inner, expected, total[part, 2] + own[node, 2], price)
                    gain -= saved[part]
                else:
                    gain = link[part] - rate * own[node, 0] * total[part, 0]
                appeal = gain
                if noise.shape[0]:
                    draw = draw + 1 if draw + 1 < noise.shape[0] else 0
                    appeal += noise[draw]
                if place == 0 or appeal > best_appeal + 1e-10 * own[node, 0]:
                    best, best_gain, best_link, best_appeal = part, gain, link[part], appeal
                link[part] = 0
            for column in range(4):
                total[best, column] += own[node, column]
            total[best, 3] += best_link
            saved[best] += best_gain

            if best != home:
                label[node] = best
                for arc in range(start[node], start[node + 1]):
                    other = neighbor[arc]
                    if not is_queued[other] and label[other] != best:
                        queue[(front + waiting) % count], is_queued[other] = other, True
                        waiting += 1
