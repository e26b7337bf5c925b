"""Running random contraction trials on several threads, with the same result as on one."""

import math
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

import numpy as np

from graphcut_cli.core.arrays import Mask
from graphcut_cli.core.deadline import Deadline
from graphcut_cli.core.graph import Graph
from graphcut_cli.feedback import progress
from graphcut_cli.kernels.contraction import Contractor

BATCH_STEPS = 2_000_000  # a few milliseconds
UNLIMITED = 2**62

Batch = tuple[int, int, int, dict[bytes, float]]


@dataclass(frozen=True)
class Goal:
    """When to stop, and what to keep."""

    trials: int = UNLIMITED
    enough: float = -1  # a cut this light ends the search
    steps: int = UNLIMITED
    tie: float = 0  # cuts within this share of the lightest are as light
    keeps_all: bool = False  # of those
    known: Mask | bool = False  # one side of a cut that is light enough


@dataclass
class Tally:
    """`cuts` maps sides, one byte per node, to values."""

    trials: int = 0
    successes: int = 0  # the trials that found a cut of this value
    steps: int = 0
    value: float = math.inf
    cuts: dict[bytes, float] = field(default_factory=dict)

    def add(self, batch: Batch, goal: Goal) -> None:
        trials, successes, steps, cuts = batch
        self.trials, self.steps = self.trials + trials, self.steps + steps
        least = min(cuts.values(), default=math.inf)
        if least * (1 + goal.tie) < self.value:
            self.cuts, self.successes = cuts, successes
        elif least <= self.value * (1 + goal.tie):
            self.successes += successes
            if goal.keeps_all:
                self.cuts |= cuts
        self.value = min(self.value, least)

    def reaches(self, goal: Goal) -> bool:
        return self.trials >= goal.trials or self.value <= goal.enough or self.steps >= goal.steps


def run_trials(
    graph: Graph,
    sizes: list[int],
    branches: int,
    goal: Goal,
    deadline: Deadline,
    seed: int,
    jobs: int,
) -> Tally:
    """Batches are sized and tallied in trial order, so the threads' timing never shows."""
    tally, stop, own = Tally(), np.zeros(1, np.int32), threading.local()
    flight: deque[Future[Batch]] = deque()

    def run_batch(first: int, count: int) -> Batch:
        if stop[0]:
            return 0, 0, 0, {}
        if not hasattr(own, "contractor"):
            own.contractor = Contractor(graph, sizes, branches, stop, goal.known)
        return own.contractor.run(
            seed, first, count, goal.enough, goal.tie, goal.keeps_all, goal.steps
        )

    def run_batches(executor: ThreadPoolExecutor) -> None:
        deadline.check()
        # The first trial runs alone, and its steps set the size of a batch.
        flight.append(executor.submit(run_batch, 0, 1))
        planned, batch = 1, 0
        while not tally.reaches(goal):
            deadline.check()
            if wait([flight[0]], min(0.1, deadline.seconds_left())).done:
                tally.add(flight.popleft().result(), goal)
                batch = batch or BATCH_STEPS // (tally.steps + 100) + 1
            while (
                batch
                and len(flight) < 2 * jobs
                and planned < goal.trials
                and not tally.reaches(goal)
            ):
                count = min(batch, goal.trials - planned)
                flight.append(executor.submit(run_batch, planned, count))
                planned += batch
            expected = goal.steps * max(tally.trials, 1) // max(tally.steps, 1)
            progress(tally.trials, min(goal.trials, expected))

    with ThreadPoolExecutor(jobs) as executor, deadline.ending_early():
        try:
            run_batches(executor)
        finally:
            stop[0] = 1
    for future in flight if deadline.stopped else ():
        tally.add(future.result(), goal)
    return tally
