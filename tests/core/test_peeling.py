import networkx as nx
from support import from_networkx

from graphcut_cli.core.peeling import SET_ASIDE, Peeling


def test_peeling_a_tail_leaves_the_clique():
    # K5 - 5 - 6 - 7
    peeling = Peeling.of(from_networkx(nx.lollipop_graph(5, 3)).adjacency)
    assert peeling.least_degree == 1
    assert peeling.steps_to_denser_cores().tolist() == [3]
    assert peeling.set_aside(peeling.steps_to_cluster).tolist() == [0] * 5 + [SET_ASIDE] * 3


def test_a_cycle_has_no_cluster_and_no_denser_core():
    peeling = Peeling.of(from_networkx(nx.cycle_graph(8)).adjacency)
    assert not peeling.reaches_cluster
    assert peeling.steps_to_denser_cores().tolist() == []
