"""Random graphs go through other libraries' writers, and must give the cuts that networkx finds."""

from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

import graphcut_cli as gc


class Writer(NamedTuple):
    write: Any  # takes a graph and a path, and returns the graph if it stays in memory
    suffix: str = ".txt"
    has_direction: bool = True
    has_weights: bool = True
    first_number: int | None = None  # of a format that numbers the nodes, and drops their names
    has_spaces: bool = True  # in names


def as_igraph(graph):
    converted = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    converted.vs["name"] = list(map(str, graph))
    return converted


def by_igraph(kind):
    return lambda graph, path: as_igraph(graph).write(path, format=kind)


def igraph_pajek(graph, path):
    converted = as_igraph(graph)
    converted.vs["id"] = converted.vs["name"]  # before 1.0, igraph writes only this as the label
    converted.write_pajek(path)


def edge_frame(graph):
    return nx.to_pandas_edgelist(graph)


def unnamed_frame(graph):
    return pd.DataFrame(list(graph.edges(data="weight")))


def gephi_frame(graph):
    kind = "Directed" if graph.is_directed() else "Undirected"
    return edge_frame(graph).rename(columns=str.title).assign(Type=kind)


def igraph_dimacs(graph, path):
    arcs = as_igraph(graph.to_directed())
    arcs.write_dimacs(path, 0, len(graph) - 1, "weight")


def saved(convert, **options):
    return lambda graph, path: convert(graph).to_csv(path, **options)


def kept(convert):
    return lambda graph, path: convert(graph)


EDGES = {"has_direction": False}
WORDS = {"has_direction": False, "has_spaces": False}
WRITERS = {
    "networkx edgelist": Writer(nx.write_edgelist, **WORDS),
    "networkx edgelist, commas": Writer(
        lambda g, p: nx.write_edgelist(g, p, delimiter=","), **EDGES
    ),
    "networkx edgelist, gzip": Writer(nx.write_edgelist, ".gz", **WORDS),
    "networkx weighted edgelist": Writer(nx.write_weighted_edgelist, **WORDS),
    "networkx adjlist": Writer(nx.write_adjlist, has_weights=False, **WORDS),
    "networkx graphml": Writer(nx.write_graphml),
    "networkx graphml, utf-16": Writer(lambda g, p: nx.write_graphml(g, p, "utf-16")),
    "networkx graphml, latin-1": Writer(lambda g, p: nx.write_graphml(g, p, "iso-8859-1")),
    "networkx gexf": Writer(nx.write_gexf),
    "networkx gml": Writer(nx.write_gml),
    "networkx pajek": Writer(nx.write_pajek),
    "networkx graph": Writer(kept(lambda graph: graph)),
    "igraph graphml": Writer(by_igraph("graphml")),
    "igraph graphmlz": Writer(by_igraph("graphmlz"), ".graphmlz"),
    "igraph gml": Writer(by_igraph("gml")),
    "igraph pajek": Writer(igraph_pajek),
    "igraph ncol": Writer(by_igraph("ncol"), **WORDS),
    "igraph lgl": Writer(by_igraph("lgl"), ".lgl", **WORDS),
    "igraph edgelist": Writer(by_igraph("edgelist"), has_weights=False, first_number=0, **EDGES),
    "igraph adjacency": Writer(by_igraph("adjacency"), has_weights=False, first_number=0, **EDGES),
    "igraph dimacs": Writer(igraph_dimacs, first_number=1),
    "igraph graph": Writer(kept(as_igraph)),
    "igraph frame": Writer(
        saved(lambda graph: as_igraph(graph).get_edge_dataframe()), first_number=0, **EDGES
    ),
    "pandas edges": Writer(saved(edge_frame), **EDGES),
    "pandas edges, no index": Writer(saved(edge_frame, index=False), **EDGES),
    "pandas edges, tabs": Writer(saved(edge_frame, sep="\t"), **EDGES),
    "pandas edges, German": Writer(saved(edge_frame, sep=";", decimal=","), **EDGES),
    "pandas edges, index column": Writer(saved(lambda g: edge_frame(g).reset_index()), **EDGES),
    "pandas unnamed": Writer(saved(unnamed_frame), **EDGES),
    "pandas unnamed, tabs": Writer(saved(unnamed_frame, sep="\t"), **EDGES),
    "pandas Gephi": Writer(saved(gephi_frame, index=False)),
    "pandas matrix": Writer(saved(nx.to_pandas_adjacency)),
    "pandas matrix, tabs": Writer(saved(nx.to_pandas_adjacency, sep="\t")),
    "pandas matrix, German": Writer(saved(nx.to_pandas_adjacency, sep=";", decimal=",")),
    "pandas matrix, shuffled": Writer(saved(lambda g: nx.to_pandas_adjacency(g).iloc[:, ::-1])),
    "pandas frame": Writer(kept(lambda graph: edge_frame(graph).iloc[:, ::-1]), **EDGES),
    "pandas unnamed frame": Writer(kept(unnamed_frame), **EDGES),
    "pandas Gephi frame": Writer(kept(gephi_frame)),
    "pandas matrix frame": Writer(kept(nx.to_pandas_adjacency)),
    "scipy mtx": Writer(
        lambda g, p: io.mmwrite(p, nx.to_scipy_sparse_array(g)), ".mtx", first_number=1
    ),
    "scipy dense mtx": Writer(
        lambda g, p: io.mmwrite(p, nx.to_numpy_array(g)), ".mtx", first_number=1
    ),
    "scipy npz": Writer(
        lambda g, p: sparse.save_npz(p, nx.to_scipy_sparse_array(g)), ".npz", first_number=0
    ),
    "scipy matrix": Writer(kept(nx.to_scipy_sparse_array), first_number=0),
    "numpy text": Writer(lambda g, p: np.savetxt(p, nx.to_numpy_array(g)), first_number=0),
    "numpy npy": Writer(lambda g, p: np.save(p, nx.to_numpy_array(g)), ".npy", first_number=0),
    "numpy array": Writer(kept(nx.to_numpy_array), first_number=0),
}
NAMES = {
    "numbers": lambda node: node,
    "other numbers": lambda node: 20 - node,
    "words": lambda node: f"gene{node}",
    "phrases": lambda node: f"St. André's & {node}",
}
WEIGHTS = {
    "whole": lambda rng: int(rng.integers(1, 10)),
    "large": lambda rng: int(rng.integers(10**10, 10**11)),
    "numpy": lambda rng: np.float64(rng.integers(1, 800) / 16),
}


def random_graph(rng, directed, name, weight):
    """Connected both ways by a cycle, so that no format loses a node."""
    count = int(rng.integers(5, 10))
    pairs = [(node, (node + 1) % count) for node in range(count)]
    pairs += [pair for pair in product(range(count), repeat=2) if rng.random() < 0.2]
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(map(name, range(count)))
    graph.add_weighted_edges_from((name(u), name(v), weight(rng)) for u, v in pairs if u != v)
    return graph


@pytest.mark.filterwarnings("ignore")  # the writers' own, on what a format cannot hold
@pytest.mark.parametrize("title", WRITERS)
def test_every_writer_gives_the_same_cut(title, tmp_path):
    writer, rng = WRITERS[title], np.random.default_rng(0)
    path = str(tmp_path / f"graph{writer.suffix}")
    for directed, names, weights in product([False, True], NAMES, WEIGHTS):
        if names == "phrases" and not writer.has_spaces:
            continue
        weight = WEIGHTS[weights] if writer.has_weights else lambda rng: 1
        graph = random_graph(rng, directed, NAMES[names], weight)
        Path(path).unlink(missing_ok=True)
        in_memory = writer.write(graph, path)
        source = path if Path(path).exists() else in_memory
        nodes = list(graph)
        if writer.first_number is not None:
            nodes = list(range(writer.first_number, writer.first_number + len(graph)))
        options = {"directed": True} if directed and not writer.has_direction else {}
        if directed and title.startswith(("numpy", "igraph adjacency")):
            options["format"] = "matrix"  # neither names nor symmetry show it

        cut = gc.mincut(source, nodes[0], nodes[-1], **options)
        first, *_, last = graph
        assert cut.value == nx.minimum_cut_value(graph, first, last, "weight")
        assert sorted(map(str, cut.nodes)) == sorted(map(str, nodes))
        if not directed and "dimacs" not in title:
            assert gc.mincut(source).value == nx.stoer_wagner(graph)[0]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "title",
    [title for title, writer in WRITERS.items() if writer.has_weights and "dimacs" not in title],
)
def test_every_writer_keeps_an_infinite_weight(title, tmp_path):
    graph, path = nx.cycle_graph("abcde"), tmp_path / f"graph{WRITERS[title].suffix}"
    nx.set_edge_attributes(
        graph, dict(zip(graph.edges, [np.inf, 2.5, np.inf, 4.0, 9.0], strict=True)), "weight"
    )
    in_memory = WRITERS[title].write(graph, str(path))
    assert gc.mincut(path if path.exists() else in_memory).value == 6.5


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "title",
    [
        *(f"networkx {kind}" for kind in ("edgelist", "graphml", "gexf", "gml", "graph")),
        *(f"igraph {kind}" for kind in ("graphml", "gml", "graph", "frame")),
        *("pandas edges", "pandas frame"),
    ],
)
def test_weight_and_capacity_together_need_a_choice(title, tmp_path):
    graph, path = nx.Graph(), tmp_path / "graph.txt"
    graph.add_edges_from(["ab", "bc"], weight=7, capacity=2)
    in_memory = WRITERS[title].write(graph, str(path))
    source = path if path.exists() else in_memory
    with pytest.raises(gc.InputError, match="could each be the weight"):
        gc.mincut(source)
    assert [gc.mincut(source, weight=name).value for name in ("weight", "capacity")] == [7, 2]
    assert gc.mincut(source, unweighted=True).value == 1


@pytest.mark.parametrize("write", [nx.write_edgelist, nx.write_weighted_edgelist])
def test_tuples_name_the_nodes_of_a_grid(write, tmp_path):
    grid = nx.grid_2d_graph(3, 3)
    nx.set_edge_attributes(grid, 4, "weight")
    write(grid, tmp_path / "grid.txt")
    assert gc.mincut(tmp_path / "grid.txt", "(0, 0)", "(2, 2)").value == 8


@pytest.mark.parametrize(
    "write", [nx.write_multiline_adjlist, nx.write_graph6, by_igraph("dot"), by_igraph("leda")]
)
def test_formats_that_are_not_read_are_refused(write, tmp_path):
    write(nx.karate_club_graph(), str(tmp_path / "graph.txt"))
    with pytest.raises(gc.InputError, match=r"not read|not an edge"):
        gc.mincut(tmp_path / "graph.txt")
