"""Minimum cuts by random contraction: Karger (1993), and Karger and Stein (1996)."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from graphcut_cli.core.all_cuts import TIE, all_minimum_cuts
from graphcut_cli.core.arrays import Mask
from graphcut_cli.core.deadline import Deadline
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.mincut import Search, cut_between_components, require_two_nodes
from graphcut_cli.core.partition import Partition, two_sides
from graphcut_cli.core.sides import Sides
from graphcut_cli.core.trials import UNLIMITED, Goal, Tally, run_trials
from graphcut_cli.feedback import counted, note
from graphcut_cli.kernels.arcs import linked_components


@dataclass(frozen=True)
class Settings:
    exact_nodes: int = 12  # Karger-Stein tries every cut of a graph this small
    default_steps: int = 700_000_000  # a few seconds; then the exact solver's cut is returned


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
    `list_all` also lists the distinct minimum cuts: those that came up in the textbook algorithm,
    and otherwise every one.
    """
    deadline = Deadline(time_limit or math.inf)
    require_two_nodes(graph)
    run = _Run(graph, recursion, list_all, deadline, seed, jobs)
    count, component = linked_components(*graph.adjacency, np.zeros(graph.node_count))
    if count > 1:
        # Contraction cannot cross between components, so it would end at weight 0 for certain.
        cut = cut_between_components(graph) or two_sides(graph, component == 0)
        return run.reported(run.with_exact_list(cut), Tally(), "components")
    if failure_probability:
        trials = recursion.trials_for(failure_probability, run.possible_cuts)
    return run.textbook(min(trials, UNLIMITED)) if trials else run.certified()


@dataclass(frozen=True)
class _Run:
    """Every stage keeps to the one deadline."""

    graph: Graph
    recursion: Recursion
    list_all: bool
    deadline: Deadline
    seed: int
    jobs: int

    @property
    def tie(self) -> float:
        return 0 if self.graph.is_whole else TIE

    @property
    def possible_cuts(self) -> int:
        """A graph has at most n(n-1)/2 minimum cuts (Dinitz, Karzanov and Lomonosov, 1976)."""
        return math.comb(self.graph.node_count, 2) if self.list_all else 1

    def textbook(self, trials: int) -> Partition:
        tally, sides = self._trials(Goal(trials, tie=self.tie, keeps_all=self.list_all))
        cut = two_sides(self.graph, sides[0])
        if self.list_all:
            cut = cut.with_minimum_cuts(Sides.of_masks(sides))
        return self.reported(cut, tally, "contraction", is_checked=False)

    def certified(self) -> Partition:
        search = Search(self.graph.adjacency, self.graph.is_whole, self.deadline)
        with self.deadline.ending_early():
            search.finish()
        exact = self.with_exact_list(search.partition(self.graph))
        enough = exact.value * (1 + self.tie)
        known = exact.labels == 2
        goal = Goal(enough=enough, tie=self.tie, steps=SETTINGS.default_steps, known=known)
        tally, sides = self._trials(goal)
        if tally.cuts and (cut := two_sides(self.graph, sides[0])).value <= enough:
            found = replace(exact, labels=cut.labels, value=cut.value)
            return self.reported(found, tally, "contraction")
        if not self.deadline.stopped:
            note(
                f"no minimum cut came up in {counted(tally.trials, 'trial')}, so this is the "
                "exact solver's."
            )
        return self.reported(exact, tally, "exact solver")

    def with_exact_list(self, cut: Partition) -> Partition:
        """If stopped, the list holds only this cut."""
        if not self.list_all:
            return cut
        with self.deadline.ending_early():
            return cut.with_minimum_cuts(all_minimum_cuts(self.graph, cut, self.deadline))
        return cut.with_minimum_cuts(Sides.of_masks((cut.labels == 2)[None]))

    def reported(
        self, cut: Partition, tally: Tally, found_by: str, is_checked: bool = True
    ) -> Partition:
        """Say how sure the cut and its list are."""
        stopped = self.deadline.stopped
        certified = is_checked and not stopped
        failure = 0 if certified else self.recursion.failure(tally.trials)
        # The exact solver's cut is one that no trial found.
        successes = tally.successes if found_by == "contraction" else 0
        if not certified:
            ending = f"stopped by the {stopped}" if stopped else "not checked by the exact solver"
            note(
                f"not certified ({ending}): {successes:,} of {counted(tally.trials, 'trial')} "
                f"found a cut this light{_doubt('that a lighter one exists', failure)}."
            )
        details = {
            "trials": tally.trials,
            "successes": successes,
            "failure_probability": failure,
            "certified": certified,
            "found_by": found_by,
            "stopped": stopped,
        }
        if self.list_all:
            miss = 0 if certified else self.recursion.failure(tally.trials, self.possible_cuts)
            details |= cut.details | {"miss_probability": miss}
            doubt = "; there is no other" if certified else _doubt("of a missed one", miss)
            note(f"found {counted(cut.details['cuts'], 'minimum cut')}{doubt}.")
        return replace(cut, details=details)

    def _trials(self, goal: Goal) -> tuple[Tally, Mask]:
        """The tally, and a row for each of its lightest cuts."""
        graph, sizes, branches = self.graph, self.recursion.sizes, self.recursion.branches
        tally = run_trials(graph, sizes, branches, goal, self.deadline, self.seed, self.jobs)
        if not tally.cuts:
            # No trial got far enough, so the best cut so far is around the lightest node.
            return tally, np.arange(graph.node_count)[None] == graph.adjacency.degrees().argmin()
        most = tally.value * (1 + self.tie)
        kept = sorted(side for side, value in tally.cuts.items() if value <= most)
        return tally, np.frombuffer(b"".join(kept), bool).reshape(len(kept), -1)


def _doubt(event: str, chance: float) -> str:
    """A bound that rounds to 1 says nothing."""
    bound = f"{chance:.3g}"
    return "" if bound == "1" else f"; the chance {event} is at most {bound}"
