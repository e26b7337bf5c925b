"""Moving nodes between communities, to raise modularity or to shorten a description."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, log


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


@cython.final
@cython.cclass
class Mover:
    """Moves nodes to neighbouring communities, by changing `label` in place.

    A row of `own` has a node's volume, and of the nodes that it stands for, their squared volumes,
    number and inner weight. Chance gives a pair `rate` times the product of their volumes. With a
    `price` for each community the goal is the description, and with 0 it is modularity.
    """

    start: cython.const_int[::1]
    neighbor: cython.const_int[::1]
    weight: cython.const_double[::1]
    own: cython.const_double[:, ::1]
    label: cython.int[::1]
    price: cython.double
    rate: cython.double
    total: cython.double[:, ::1]  # the same columns as `own`, for each community
    saved: cython.double[::1]
    # For the node in hand: its weight to each community, those that it touches, with its own
    # first, and what each would gain by having it.
    link: cython.double[::1]
    near: cython.int[::1]
    gain: cython.double[::1]

    def __init__(self, adjacency: Any, own: Any, label: Any, price: float) -> None:
        self.start, self.neighbor, self.weight = adjacency
        self.own, self.label, self.price = own, label, price
        parts: cython.int = 0
        for node in range(self.label.shape[0]):
            parts = max(parts, self.label[node] + 1)
        self.total, self.near = np.zeros((parts, 4)), np.empty(parts + 1, np.int32)
        self.saved, self.link = np.zeros(parts), np.zeros(parts)
        self.gain = np.empty(parts + 1)
        with cython.nogil:
            for node in range(self.label.shape[0]):
                home = self.label[node]
                inner: cython.double = 0
                for arc in range(self.start[node], self.start[node + 1] if self.price else 0):
                    inner += self.weight[arc] * (self.label[self.neighbor[arc]] == home)
                self._add(node, home, inner / 2, 1)

    def totals(self) -> Any:
        """Each community's sums of `own`. Only with a price does the last hold all its edges."""
        return np.asarray(self.total)

    def settle(
        self, order: cython.const_int[::1], rate: cython.double, within: cython.const_int[::1]
    ) -> None:
        """Make each node's best move, until none wants to move.

        Edges count only between nodes that agree in `within`, unless that is empty.
        """
        count: cython.int = self.label.shape[0]
        queue: cython.int[::1] = np.array(order)
        is_queued: cython.uchar[::1] = np.ones(count, np.uint8)
        fence = cython.address(within[0]) if within.shape[0] else cython.NULL
        waiting: cython.int = count
        front: cython.Py_ssize_t = 0
        best: cython.int
        with cython.nogil:
            self._set_rate(rate)
            # The limit only guards against rounding that sends a node back and forth.
            for _ in range(100 * cython.cast(cython.Py_ssize_t, count)):
                if not waiting:
                    break
                node = queue[front]
                front = front + 1 if front + 1 < count else 0
                waiting, is_queued[node] = waiting - 1, False
                best = 0
                choices = self._weigh_choices(node, fence)
                for place in range(1, choices):
                    if self.gain[place] > self.gain[best] + 1e-10 * self.own[node, 0]:
                        best = place
                self._choose(node, best, choices)
                for arc in range(self.start[node], self.start[node + 1] if best else 0):
                    other = self.neighbor[arc]
                    if not is_queued[other] and self.label[other] != self.label[node]:
                        queue[(front + waiting) % count], is_queued[other] = other, True
                        waiting += 1

    def sample(
        self,
        samples: cython.int[:, ::1],
        rate: cython.double,
        noise: cython.const_double[::1],
        state: cython.ulonglong,
        sure_lead: cython.double,
    ) -> None:
        """Fill each row with the labels after one more sweep over the nodes.

        Each gain gets a random one of the values of `noise`, for which `state` is the seed. A node
        whose community leads all others by `sure_lead` rests until a neighbour moves.
        """
        is_resting: cython.uchar[::1] = np.zeros(self.label.shape[0], np.uint8)
        multiplier: cython.ulonglong = 6364136223846793005  # of a linear congruential generator
        best: cython.int
        with cython.nogil:
            self._set_rate(rate)
            for sweep in range(samples.shape[0]):
                for node in range(self.label.shape[0]):
                    if is_resting[node]:
                        continue
                    best, best_appeal, rival = 0, -INFINITY, -INFINITY
                    choices = self._weigh_choices(node, cython.NULL)
                    for place in range(choices):
                        state = state * multiplier + 1
                        appeal = self.gain[place] + noise[(state >> 32) * noise.shape[0] >> 32]
                        if appeal > best_appeal:
                            best, best_appeal = place, appeal
                        if place:
                            rival = max(rival, self.gain[place])
                    is_resting[node] = best == 0 and self.gain[0] - rival > sure_lead
                    self._choose(node, best, choices)
                    for arc in range(self.start[node], self.start[node + 1] if best else 0):
                        is_resting[self.neighbor[arc]] = False
                samples[sweep, :] = self.label

    @cython.cfunc
    @cython.nogil
    def _set_rate(self, rate: cython.double) -> cython.void:
        self.rate = rate
        for part in range(self.total.shape[0] if self.price else 0):
            self.saved[part] = self._saving_with(0, part, 0)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _weigh_choices(self, node: cython.int, fence: cython.p_const_int) -> cython.int:
        """Fill `link`, `near` and `gain`, and return how many communities are near."""
        link, near = cython.address(self.link[0]), cython.address(self.near[0])
        home = near[0] = self.label[node]
        choices: cython.int = 1
        for arc in range(self.start[node], self.start[node + 1]):
            other, weight = self.neighbor[arc], self.weight[arc]
            if weight > 0 and (not fence or fence[other] == fence[node]):
                part = near[choices] = self.label[other]
                choices += (link[part] == 0) & (part != home)
                link[part] += weight
        if choices == 1:
            self.gain[0] = 0
        elif self.price:
            self.gain[0] = self.saved[home] - self._saving_with(node, home, -1)
            for place in range(1, choices):
                self.gain[place] = self._saving_with(node, near[place], 1) - self.saved[near[place]]
        else:
            volume: cython.double = self.own[node, 0]
            for place in range(choices):
                others = self.total[near[place], 0] - (0 if place else volume)
                self.gain[place] = link[near[place]] - self.rate * volume * others
        return choices

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _choose(self, node: cython.int, place: cython.int, choices: cython.int) -> cython.void:
        """Put the node in the community at this place of `near`, and clear `link`."""
        if place:
            home, part = self.near[0], self.near[place]
            self._add(node, home, self.link[home], -1)
            self._add(node, part, self.link[part], 1)
            self.saved[home] -= self.gain[0]
            self.saved[part] += self.gain[place]
            self.label[node] = part
        for each in range(choices):
            self.link[self.near[each]] = 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _add(
        self, node: cython.int, part: cython.int, link: cython.double, sign: cython.double
    ) -> cython.void:
        for column in range(4):
            self.total[part, column] += sign * self.own[node, column]
        self.total[part, 3] += sign * link

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _saving_with(
        self, node: cython.int, part: cython.int, sign: cython.double
    ) -> cython.double:
        """What a community would save with the node added (1), taken out (-1), or as it is (0)."""
        volume = self.total[part, 0] + sign * self.own[node, 0]
        squares = self.total[part, 1] + sign * self.own[node, 1]
        size = self.total[part, 2] + sign * self.own[node, 2]
        inner = self.total[part, 3] + sign * (self.own[node, 3] + self.link[part])
        return _saving(inner, self.rate * (volume * volume - squares) / 2, size, self.price)
