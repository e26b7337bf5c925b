"""Minimum cuts by random contraction: Karger (1993), and Karger and Stein (1996)."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from graphcut_cli.core.arrays import Array, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.mincut import minimum_cut, require_two_nodes
from graphcut_cli.core.partition import Partition, two_sides
from graphcut_cli.core.trials import UNLIMITED, Goal, Tally, run_trials
from graphcut_cli.feedback import InputError, counted, note
from graphcut_cli.kernels.arcs import linked_components


@dataclass(frozen=True)
class Settings:
    exact_nodes: int = 12  # Karger-Stein tries every cut of a graph this small
    default_steps: int = 700_000_000  # a few seconds; then the exact solver's cut is returned
    miss_probability: float = 1e-6  # of leaving out a cut when listing all, by default
    rounding: float = 1e-12  # decimal cut values this close are equal
    max_listed_components: int = 16  # c components have 2^(c-1) - 1 cuts of weight 0


SETTINGS = Settings()


@dataclass(frozen=True)
class Recursion:
    """The node counts that a trial contracts to, and how often it tries each step."""

    sizes: list[int]
    branches: int

    @classmethod
    def karger(cls, node_count: int) -> "Recursion":
        return cls([node_count, 2], 1)

    @classmethod
    def karger_stein(cls, node_count: int, exact_nodes: int = SETTINGS.exact_nodes) -> "Recursion":
        sizes = [node_count]
        while sizes[-1] > exact_nodes:
            sizes.append(min(math.ceil(1 + sizes[-1] / math.sqrt(2)), sizes[-1] - 1))
        return cls(sizes, 2)

    def success(self) -> float:
        """A lower bound on the chance that one trial finds a given minimum cut."""
        chance = 1.0
        for after, before in pairwise(reversed(self.sizes)):
            chance *= math.comb(after, 2) / math.comb(before, 2)
            chance *= 2 - chance if self.branches == 2 else 1
        return chance

    def failure(self, trials: int, cuts: int = 1) -> float:
        """An upper bound on the chance that the trials miss one of this many minimum cuts."""
        if self.success() == 1:
            return float(trials == 0)
        return min(cuts * math.exp(trials * math.log1p(-self.success())), 1)

    def trials_for(self, failure: float, cuts: int = 1) -> int:
        if self.success() == 1:
            return 1
        trials = (math.log(failure) - math.log(cuts)) / math.log1p(-self.success())
        return min(max(math.ceil(trials), 1), UNLIMITED)


def contraction_cut(
    graph: Graph,
    recursion: Recursion,
    *,
    trials: int | None = None,
    failure_probability: float | None = None,
    time_limit: float | None = None,
    list_all: bool = False,
    seed: int = 0,
    jobs: int = 1,
) -> Partition:
    """With `trials` or `failure_probability`, run the textbook Monte Carlo algorithm.

    With neither, run trials until one matches the exact solver, or else return that solver's cut.
    `list_all` also lists the distinct minimum cuts.
    """
    require_two_nodes(graph)
    count, component = linked_components(*graph.adjacency, np.zeros(graph.node_count))
    if count > 1:
        return _without_contraction(graph, count, component, list_all)
    # A graph has at most this many minimum cuts (Dinitz, Karzanov and Lomonosov, 1976).
    possible = math.comb(graph.node_count, 2) if list_all else 1
    tie = 0 if graph.is_whole else SETTINGS.rounding
    goal, exact = Goal(seconds=time_limit or math.inf, tie=tie if list_all else -1), None
    if trials or failure_probability:
        goal = replace(
            goal,
            trials=min(trials or 0, UNLIMITED)
            or recursion.trials_for(failure_probability or 1, possible),
        )
    else:
        exact, goal = minimum_cut(graph), replace(goal, steps=SETTINGS.default_steps)
        if list_all:
            goal = replace(goal, trials=recursion.trials_for(SETTINGS.miss_probability, possible))
        else:
            goal = replace(goal, enough=exact.value * (1 + tie))

    tally = run_trials(graph, recursion.sizes, recursion.branches, goal, seed, jobs)
    sides = _lightest_sides(graph, tally, tie)
    cut, found_by = two_sides(graph, sides[0]), "contraction"
    certified = exact is not None and not tally.stopped
    if exact and certified and (not tally.cuts or cut.value > exact.value * (1 + tie)):
        cut, found_by, sides = exact, "exact solver", [exact.labels == 2]
        note(
            f"no minimum cut came up in {counted(tally.trials, 'trial')}, so this is the exact "
            "solver's."
        )
    failure = 0 if certified else recursion.failure(tally.trials)
    if not certified:
        ending = (
            f"stopped by the {tally.stopped}"
            if tally.stopped
            else "not checked by the exact solver"
        )
        note(
            f"not certified ({ending}): after {counted(tally.trials, 'trial')} the chance that a "
            f"lighter cut exists is at most {failure:.3g}."
        )
    details = {"trials": tally.trials, "failure_probability": failure, "certified": certified}
    cut = replace(cut, details=details | {"found_by": found_by, "stopped": tally.stopped})
    return _with_list(cut, sides, recursion.failure(tally.trials, possible)) if list_all else cut


def _lightest_sides(graph: Graph, tally: Tally, tie: float) -> list[Mask]:
    kept = sorted(side for side, value in tally.cuts.items() if value <= tally.value * (1 + tie))
    # If no trial got far enough, the best cut so far is around the lightest node.
    lightest = np.arange(graph.node_count) == graph.adjacency.degrees().argmin()
    return [np.frombuffer(side, bool) for side in kept] or [lightest]


def _without_contraction(graph: Graph, count: int, component: Array, list_all: bool) -> Partition:
    """Contraction cannot cross between components, so it ends at a cut of weight 0 for certain."""
    details = {"trials": 0, "failure_probability": 0, "certified": True}
    cut = replace(minimum_cut(graph), details=details | {"found_by": "components", "stopped": None})
    if not list_all:
        return cut
    if count > SETTINGS.max_listed_components:
        raise InputError(
            f"{count:,} components have too many cuts of weight 0 to list. Add --largest-component."
        )
    choices = np.array(list(product([False], *[[False, True]] * (count - 1))))[1:]
    return _with_list(cut, list(choices[:, component]), 0)


def _with_list(cut: Partition, sides: list[Mask], miss: float) -> Partition:
    note(
        f"found {counted(len(sides), 'minimum cut')}; the chance of a missed one is at most "
        f"{miss:.3g}."
    )
    smaller = [
        np.flatnonzero(side if 2 * np.count_nonzero(side) <= len(side) else ~side) for side in sides
    ]
    smaller.sort(key=len)
    details = cut.details | {"cuts": len(sides), "miss_probability": miss}
    return replace(cut, details=details, minimum_cuts=smaller)
