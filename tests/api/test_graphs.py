import igraph
import networkx as nx
import numpy as np
import pandas as pd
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
    "bad",
    [[(1, 2, -1)], [(1, 2, "x")], [(1, 2), (1, 2, 3)], np.eye(5, 4), np.array([[0.5, 1]]), []],
)
def test_bad_edges_are_refused(bad):
    with pytest.raises(gc.InputError):
        gc.mincut(bad)


ROADS = pd.DataFrame({"weight": [5, 2], "target": ["b", "c"], "source": ["a", "b"]})


@pytest.mark.parametrize(
    "frame",
    [
        ROADS,
        ROADS.convert_dtypes(),
        ROADS.astype("category"),
        ROADS.astype(str),
        ROADS.reset_index(),
        ROADS.groupby(["source", "target"]).sum(),
        ROADS.rename(columns={"weight": "km"}),
        pd.DataFrame({"one": ["a", "b"], "other": ["b", "c"], "km": [5, 2]}),
        pd.DataFrame([[None, 5, None], [5, None, 2], [None, 2, None]], [*"abc"], [*"abc"], float),
    ],
)
def test_a_data_frame_is_read_by_its_names(frame):
    assert gc.mincut(frame).cut_edges == [("b", "c", 2)]


def test_a_data_frame_keeps_whole_nodes_beside_fractional_weights():
    frame = pd.DataFrame({"u": [2**60, 1], "v": [1, 2], "cost": [0.5, 2], "km": [7, 3]})
    assert gc.mincut(frame, weight="cost").cut_edges == [(2**60, 1, 0.5)]


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (ROADS.assign(target=["b", None]), "edge 2: the node in 'target' is missing"),
        (ROADS.assign(weight=[1, None]), "edge 2: the weight"),
        (ROADS[["source"]], "two columns"),
        (pd.DataFrame({"x": [0.5, 1, 2], "y": [2, 3.5, 1]}), "coordinates"),
    ],
)
def test_bad_data_frames_are_refused(frame, words):
    with pytest.raises(gc.InputError, match=words):
        gc.mincut(frame)


def test_an_igraph_graph_without_names_has_numbered_nodes():
    assert gc.mincut(igraph.Graph([(0, 1), (1, 2)], directed=True), 2, 0).value == 0
    assert gc.mincut(igraph.Graph.Famous("Zachary"), 0, 33).value == 10


def test_a_square_that_may_be_edges_needs_its_format():
    square = np.array([[0, 5, 1], [2, 0, 2], [9, 0, 0]])
    with pytest.raises(gc.InputError, match='format="matrix" or format="edges"'):
        gc.mincut(square)
    assert gc.mincut(square, 0, 2, format="matrix").value == 3
    assert gc.mincut(square, format="edges").nodes == [0, 2, 5, 9]


@pytest.mark.parametrize("dtype", ["i1", "u2", ">i4", "i8", "u8", ">u8", "f4"])
@pytest.mark.parametrize(("first", "step"), [(0, 1), (5, 1), (3, 2), (0, 40), (-2, 1), (-9, 3)])
def test_node_numbers_of_any_type_and_spacing(dtype, first, step):
    nodes = (abs(first) if "u" in dtype else first) + step * np.arange(4)
    rows = np.asfortranarray(np.c_[nodes[1:], nodes[:-1], [5, 2, 4]], dtype)
    cut = gc.mincut(rows, rows[0, 1], int(nodes[-1]))
    assert (cut.value, cut.parts) == (2, [nodes[:2].tolist(), nodes[2:].tolist()])


@pytest.mark.parametrize("directed", [False, True])
def test_one_repeat_among_many_edges_is_found(directed):
    rows = np.c_[np.arange(50_000), 1 + np.arange(50_000), np.full(50_000, 9)]
    for repeated in np.random.default_rng(0).choice(rows, 5):
        more = np.vstack([rows, repeated - [0, 0, 7]])
        cut = gc.mincut(more, 0, 50_000, directed=directed, duplicates="min")
        assert cut.value == 2
