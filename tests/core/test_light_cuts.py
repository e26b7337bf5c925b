import networkx as nx
from support import from_networkx

from graphcut_cli.core.light_cuts import split_at_light_cuts


def test_one_call_parts_every_clique_of_a_ring():
    ring = from_networkx(nx.ring_of_cliques(8, 6))
    by_clique = split_at_light_cuts(ring.adjacency, bound=3).reshape(8, 6)
    assert (by_clique == by_clique[:, :1]).all()
    assert len(set(by_clique[:, 0])) == 8


def test_a_cut_as_heavy_as_the_bound_is_not_made():
    ring = from_networkx(nx.ring_of_cliques(8, 6))
    assert not split_at_light_cuts(ring.adjacency, bound=2).any()
