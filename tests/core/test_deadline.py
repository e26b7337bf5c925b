"""The time limit, on a clock that moves on by a second each time it is read."""

from itertools import count

import networkx as nx
import numpy as np
import pytest
from support import cut_values, from_networkx, graph_of

from graphcut_cli.core import all_cuts, deadline, mincut, trials
from graphcut_cli.core.karger import Recursion, contraction_cut
from graphcut_cli.kernels.absorb import Absorber
from graphcut_cli.kernels.contraction import Contractor

GRAPHS = {
    "prism": from_networkx(nx.circular_ladder_graph(20)),
    "cliques": from_networkx(nx.ring_of_cliques(6, 5)),
    "components": graph_of(8, [0, 2], [1, 3]),
}


def ring(size):
    return graph_of(size, range(size), np.roll(range(size), 1))


@pytest.fixture
def clock(monkeypatch):
    ticks = count()
    monkeypatch.setattr(deadline, "monotonic", lambda: next(ticks))
    for module in (mincut, all_cuts):
        monkeypatch.setattr(module, "ROUND_STEPS", 200)
    return ticks


@pytest.mark.parametrize("name", GRAPHS)
def test_a_run_can_stop_anywhere_and_only_a_complete_one_is_certified(name, clock):
    graph = GRAPHS[name]
    recursion = Recursion.karger_stein(graph.node_count)
    whole = contraction_cut(graph, recursion, list_all=True)
    for limit in count(1):
        cut = contraction_cut(graph, recursion, list_all=True, time_limit=limit)
        if cut.details["certified"]:
            break
        assert cut.details["stopped"] == "time limit"
        masks = np.array([np.isin(range(graph.node_count), side) for side in cut.minimum_cuts])
        assert (cut_values(graph, masks) == cut.value).all()
    assert limit > 5 and cut.details == whole.details
    assert np.array_equal(cut.minimum_cuts.nodes, whole.minimum_cuts.nodes)


def test_no_stage_begins_after_the_limit(clock, monkeypatch):
    for module, stage in [
        (mincut, "scan_by_adjacency"),
        (mincut, "CutFinder"),
        (all_cuts, "scan_by_adjacency"),
        (all_cuts, "CutLister"),
        (trials, "Contractor"),
    ]:
        monkeypatch.setattr(module, stage, None)
    cut = contraction_cut(ring(50), Recursion.karger(50), list_all=True, time_limit=1)
    assert (cut.value, cut.details["stopped"], cut.details["cuts"]) == (2, "time limit", 1)


def test_one_long_flow_takes_many_rounds():
    prism = from_networkx(nx.circular_ladder_graph(200))
    absorber = Absorber(*mincut.residual_network(prism.adjacency), np.arange(400, dtype=np.int32))
    rounds = 1
    while absorber.absorb(bound=3, floor=3, effort=1, steps=2)[:2] == (False, 1):
        rounds += 1
    assert rounds > 2


def test_a_limit_ends_even_one_long_trial(clock):
    cut = contraction_cut(ring(50_000), Recursion.karger_stein(50_000), trials=9, time_limit=4)
    assert (cut.value, cut.details["trials"], cut.details["stopped"]) == (2, 0, "time limit")


def test_a_stop_ends_a_contraction_before_its_next_draw():
    contractor = Contractor(ring(5000), [5000, 2], 1, np.ones(1, np.int32))
    assert contractor.run(0, 0, 1, -1, 0, False, 2**60) == (0, 0, 0, {})


def test_the_exact_cut_is_the_best_so_far_when_the_trials_are_stopped(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(trials, "wait", interrupt)
    graph = graph_of(300, range(300), np.roll(range(300), 1), [99, *[100] * 149] * 2)
    cut = contraction_cut(graph, Recursion.karger(300))
    assert (cut.value, cut.details["certified"]) == (198, False)


def test_ctrl_c_in_the_exact_solver_gives_a_cut_only_to_random_contraction(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(mincut, "scan_by_adjacency", interrupt)
    cut = contraction_cut(ring(50), Recursion.karger(50))
    assert (cut.value, cut.details["stopped"]) == (2, "interrupt")
    with pytest.raises(KeyboardInterrupt):
        mincut.minimum_cut(ring(50))
