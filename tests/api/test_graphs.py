import networkx as nx
import numpy as np
import pytest
from support import CASES

import graphcut_cli as gc


@pytest.mark.parametrize(
    "convert",
    [
        lambda graph: graph,
        nx.to_scipy_sparse_array,
        lambda graph: list(graph.edges(data="weight")),
        lambda graph: np.array(list(graph.edges(data="weight"))),
    ],
)
def test_every_kind_of_graph_gives_the_same_cut(convert):
    graph = nx.karate_club_graph()
    assert gc.mincut(convert(graph)).value == nx.stoer_wagner(graph)[0]
    cut = gc.mincut(convert(graph), 0, 33, flow=True)
    assert (
        cut.value
        == nx.minimum_cut_value(graph, 0, 33, "weight")
        == nx.cut_size(graph, *cut.parts, "weight")
    )
    assert cut.value == sum(weight for _, _, weight in cut.cut_edges)
    assert cut.value == sum(amount for source, _, amount in cut.flow if source == 0)


def test_a_path_takes_the_reading_options():
    assert gc.mincut(CASES / "parallel.edges", duplicates="sum").value == 2
    with pytest.raises(gc.InputError, match="duplicates"):
        gc.mincut(CASES / "parallel.edges")


def test_tuples_are_nodes_and_lists_are_several():
    grid = nx.grid_2d_graph(3, 3)
    assert gc.mincut(grid, (0, 0), (2, 2)).value == 2
    assert gc.mincut(grid, [(0, 0), (0, 2)], [(2, 0), (2, 2)]).value == 3


def test_a_digraph_is_cut_along_its_arcs():
    assert gc.mincut(nx.DiGraph([("t", "s")]), "s", "t").value == 0


def test_notes_are_warnings():
    with pytest.warns(gc.Note, match="2 components"):
        gc.mincut([(1, 2), (3, 4)])


@pytest.mark.parametrize(
    "bad", [[(1, 2, -1)], [(1, 2, "x")], [(1, 2), (1, 2, 3)], np.eye(5), np.array([[0.5, 1]]), []]
)
def test_bad_edges_are_refused(bad):
    with pytest.raises(gc.InputError):
        gc.mincut(bad)
