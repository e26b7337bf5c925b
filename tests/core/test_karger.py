import math
from collections import Counter
from dataclasses import replace
from functools import cache

import networkx as nx
import numpy as np
import pytest
from support import WEIGHTS, all_sides, cut_values, from_networkx, graph_of, random_graph

from graphcut_cli.core import karger, trials
from graphcut_cli.core.karger import Recursion, contraction_cut
from graphcut_cli.kernels.contraction import Contractor

RECURSIONS = {"karger": Recursion.karger, "stein": lambda nodes: Recursion.karger_stein(nodes, 4)}
LOPSIDED = graph_of(6, [0, 0, 1, 2, 3, 3, 4, 1], [1, 2, 2, 3, 4, 5, 5, 4], [9, 1, 4, 2, 7, 1, 4, 1])


def contractions(graph, groups, size):
    """The exact chance of each grouping, on contracting `groups` down to this size."""
    if len(set(groups)) == size:
        return {groups: 1}
    edges = [
        (groups[u], groups[v], w)
        for u, v, w in zip(graph.tail, graph.head, graph.weight, strict=True)
    ]
    edges = [edge for edge in edges if edge[0] != edge[1]]
    chances = Counter()
    for one, other, weight in edges:
        merged = tuple(min(one, other) if group in (one, other) else group for group in groups)
        for grouping, chance in contractions(graph, merged, size).items():
            chances[grouping] += chance * weight / sum(edge[2] for edge in edges)
    return chances


def single_trials(graph, recursion, count):
    contractor = Contractor(graph, recursion.sizes, recursion.branches, np.zeros(1, np.int32))
    return [
        next(iter(contractor.run(5, trial, 1, -1, 0, False, 2**60)[3].items()))
        for trial in range(count)
    ]


def is_near(hits, count, chance):
    return abs(hits - count * chance) <= 4 * math.sqrt(count * chance * (1 - chance)) + 1


def test_each_cut_comes_up_with_its_exact_probability():
    seen = Counter(side for side, _ in single_trials(LOPSIDED, Recursion.karger(6), 20_000))
    expected = contractions(LOPSIDED, tuple(range(6)), 2)
    assert set(seen) <= {bytes(map(bool, grouping)) for grouping in expected}
    for grouping, chance in expected.items():
        assert is_near(seen[bytes(map(bool, grouping))], 20_000, chance)


@pytest.mark.parametrize("sizes", [[6, 3], [6, 4, 3]])
def test_the_two_branches_are_independent(sizes):
    @cache
    def success(groups, level):
        if set(groups[:3]) & set(groups[3:]):
            return 0
        if level == len(sizes) - 1:
            return 1
        below = contractions(LOPSIDED, groups, sizes[level + 1])
        return (
            1 - (1 - sum(chance * success(each, level + 1) for each, chance in below.items())) ** 2
        )

    recursion, chance = Recursion(sizes, 2), success(tuple(range(6)), 0)
    hits = sum(value == 3 for _, value in single_trials(LOPSIDED, recursion, 20_000))
    assert is_near(hits, 20_000, chance) and recursion.success() <= chance < 0.99


@pytest.mark.parametrize("recursion", RECURSIONS.values(), ids=RECURSIONS)
@pytest.mark.parametrize("weights", WEIGHTS)
def test_the_textbook_mode_matches_brute_force(recursion, weights, monkeypatch):
    rng = np.random.default_rng(4)
    for _ in range(40):
        graph = random_graph(rng, rng.integers(2, 10), weights)
        values = cut_values(graph, all_sides(graph.node_count))
        cut = contraction_cut(
            graph, recursion(graph.node_count), failure_probability=1e-9, list_all=True
        )
        assert cut.value == pytest.approx(values.min(), rel=1e-11, abs=0)
        assert cut.details["failure_probability"] <= cut.details["miss_probability"] <= 1e-9
        if weights != "wide":
            ties = values <= values.min() * (1 if graph.is_whole else 1 + 1e-12)
            assert 2 * len(cut.minimum_cuts) == np.count_nonzero(ties)


@pytest.mark.parametrize("recursion", [Recursion.karger, Recursion.karger_stein])
def test_both_modes_list_a_cycle_alike(recursion):
    ring = from_networkx(nx.cycle_graph(30))
    exact = contraction_cut(ring, recursion(30), list_all=True)
    sampled = contraction_cut(ring, recursion(30), list_all=True, failure_probability=1e-6)
    assert len({tuple(side) for side in exact.minimum_cuts}) == 30 * 29 // 2
    assert np.array_equal(exact.minimum_cuts.nodes, sampled.minimum_cuts.nodes)
    assert exact.details["miss_probability"] == 0 < sampled.details["miss_probability"] <= 1e-6


@pytest.mark.parametrize("steps", [1, 10**9])
def test_a_certified_list_is_complete_however_few_trials_ran(steps, monkeypatch):
    monkeypatch.setattr(karger, "SETTINGS", replace(karger.SETTINGS, default_steps=steps))
    tree, recursion = from_networkx(nx.balanced_tree(3, 5)), Recursion.karger_stein(364)
    cut = contraction_cut(tree, recursion, list_all=True)
    assert cut.details["certified"] and cut.details["cuts"] == len(cut.minimum_cuts) == 363
    assert np.array_equal(cut.labels, contraction_cut(tree, recursion).labels)


def test_the_textbook_mode_has_no_help(monkeypatch):
    monkeypatch.setattr(karger, "Search", None)
    cuts = [
        contraction_cut(LOPSIDED, Recursion.karger(6), trials=1, seed=seed) for seed in range(30)
    ]
    assert min(cut.value for cut in cuts) == 3 < max(cut.value for cut in cuts)
    assert cuts[0].details["failure_probability"] == pytest.approx(1 - 2 / 30)
    assert not any(cut.details["certified"] for cut in cuts)


@pytest.mark.parametrize("recursion", RECURSIONS.values(), ids=RECURSIONS)
@pytest.mark.parametrize("options", [{}, {"trials": 90}, {"trials": 90, "list_all": True}])
def test_jobs_never_change_the_answer(recursion, options, monkeypatch):
    monkeypatch.setattr(trials, "BATCH_STEPS", 2000)
    graph = from_networkx(nx.random_regular_graph(5, 24, seed=1))
    one, four = (contraction_cut(graph, recursion(24), jobs=jobs, **options) for jobs in (1, 4))
    assert one.details == four.details and np.array_equal(one.labels, four.labels)


def test_when_the_work_runs_out_the_exact_cut_is_returned(monkeypatch):
    monkeypatch.setattr(karger, "SETTINGS", replace(karger.SETTINGS, default_steps=5000))
    ring = graph_of(300, range(300), np.roll(range(300), 1), [99, *[100] * 149] * 2)
    with pytest.warns(match="exact solver's"):
        cut = contraction_cut(ring, Recursion.karger(300))
    assert (cut.value, cut.details["certified"], cut.details["found_by"]) == (
        198,
        True,
        "exact solver",
    )


@pytest.mark.parametrize("recursion", [Recursion.karger(9), Recursion([9, 6, 4], 2)])
@pytest.mark.parametrize("weights", ["unit", "decimal"])
def test_successes_count_the_trials_that_find_the_best_cut(recursion, weights, monkeypatch):
    monkeypatch.setattr("graphcut_cli.core.trials.BATCH_STEPS", 5000)
    graph = random_graph(np.random.default_rng(3), 9, weights, density=0.9)
    values = np.array([value for _, value in single_trials(graph, recursion, 500)])
    expected = np.isclose(values, values.min()).sum()
    assert 1 < expected < 500
    for options in ({}, {"jobs": 3}, {"list_all": True}):
        cut = contraction_cut(graph, recursion, trials=500, seed=5, **options)
        assert cut.details["successes"] == expected


def test_a_branch_that_has_lost_the_known_cut_does_not_use_up_the_steps(monkeypatch):
    monkeypatch.setattr(karger, "SETTINGS", replace(karger.SETTINGS, default_steps=3_000_000))
    ring = graph_of(3000, range(3000), np.roll(range(3000), 1), [99, *[100] * 1499] * 2)
    for seed in range(5):
        cut = contraction_cut(ring, Recursion.karger_stein(3000), seed=seed)
        assert (cut.value, cut.details["found_by"]) == (198, "contraction")
