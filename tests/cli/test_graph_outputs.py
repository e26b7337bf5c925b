"""A graph's `--table`, GraphML, drawings of its parts, and `-` as a path."""

import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import igraph
import networkx as nx
import pytest
from support import COMMAND, read_rows

import graphcut_cli as gc

CHAIN = "a b 5\nb c 2\nc d 4\n"


def test_the_table_agrees_with_networkx():
    graph = nx.les_miserables_graph()
    cut = gc.ncut(graph, 5)
    rows = zip(*cut.table().values(), strict=True)
    for number, (row, part) in enumerate(zip(rows, cut.parts, strict=True), 1):
        measures = (
            each(graph, part, weight="weight") for each in (nx.volume, nx.cut_size, nx.conductance)
        )
        assert row == pytest.approx((number, len(part), *measures))


def test_what_is_infinite_or_undefined_is_empty():
    assert gc.mincut([("a", "b", float("inf")), ("b", "c", 2)]).table()["volume"] == [None, 2]
    assert gc.ncut([("a", "b")], 1).table()["conductance"] == [None]


def test_an_arc_counts_where_it_starts():
    arcs = [("a", "b", 5), ("b", "c", 2), ("c", "b", 7)]
    assert gc.mincut(arcs, "a", "c", directed=True).table()["cut"] == [2, 7]


def test_one_table_collects_a_run_also_when_resumed(graphcut):
    Path("in").mkdir()
    for name in ("one", "two"):
        Path(f"in/{name}.txt").write_text(CHAIN)
        result = graphcut("mincut", "in", "--table", "t.tsv", "--resume", "-j", 1)
    assert "1 done, 1 skipped" in result.err
    rows = [(row["input"], row["volume"], row["cut"]) for row in read_rows("t.tsv")]
    assert rows == [
        (f"in/{name}.txt", size, "2") for name in ("one", "two") for size in ("12", "10")
    ]


@pytest.mark.parametrize("directed", [False, True])
def test_graphml_is_read_by_networkx_igraph_and_us(graphcut, directed):
    names = ['<a & "b">', "名\tc", "007", "d"]
    edges = [(*names[:2], float("inf")), (*names[1:3], 0.1 + 0.2), (*names[2:], 4), ("d", "d", 1)]
    cut = gc.mincut(edges, names[0], "d", directed=directed)
    cut.save(labels="g.graphml")
    one, other = nx.read_graphml("g.graphml"), igraph.Graph.Read_GraphML("g.graphml")
    assert list(one.edges(data="weight")) == edges and other.es["weight"] == [e[2] for e in edges]
    assert [part for _, part in one.nodes(data="part")] == other.vs["part"] == [1, 1, 2, 2]
    assert one.is_directed() == other.is_directed() == directed
    assert gc.mincut("g.graphml", names[0], "d").parts == cut.parts


def test_a_name_that_xml_cannot_hold_is_refused(graphcut):
    Path("g.txt").write_text("a\x1b b\nb c\n")
    assert graphcut("mincut", "g.txt", "-o", "g.graphml").is_refusal("XML cannot hold")
    assert os.listdir() == ["g.txt"]


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ("-o -", "node\tpart\na\t1\n"),
        ("--cut-edges -", "source\ttarget\tweight\nb\tc\t2\n"),
        ("--table -", "part\tsize\tvolume\tcut\tconductance\n1\t2\t12\t2\t0.2\n"),
        ("g.txt --table -", "input\tpart\t"),
        ("--report -", "input\tcommand\tvalue\t"),
        ("-o - --report r.csv --resume", "node\tpart\n"),
    ],
)
def test_a_dash_is_standard_output(tmp_path, options, start):
    (tmp_path / "g.txt").write_text(CHAIN)
    (tmp_path / "-").mkdir()
    command = [*COMMAND, "mincut", "g.txt", "-q", *options.split()]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.startswith(start) and result.stderr.endswith("2\n")
    assert not os.listdir(tmp_path / "-")


def test_a_reader_may_stop_early():
    command = [*COMMAND, "mincut", "-", "-o", "-"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1) as run:
        run.stdout.close()
        run.stdin.write(CHAIN.encode())
        run.stdin.close()
        assert run.stderr.read() == b""


def test_two_tables_cannot_share_a_pipe():
    command = [*COMMAND, "mincut", "-", "-o", "-", "--table", "-"]
    result = subprocess.run(command, input=CHAIN, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "") and "both write" in result.stderr


@pytest.mark.parametrize(
    ("command", "shown"),
    [("ncut", {"part 2", "750 nodes"}), ("ncut -k 1", {"1,500 nodes"}), ("hcs", {"240 more"})],
)
def test_a_large_graph_is_drawn_by_its_parts(graphcut, command, shown):
    nx.write_edgelist(nx.ring_of_cliques(300, 5), "g.txt", data=False)
    assert graphcut(*command.split(), "g.txt", "--overlay", "g.svg").status == 0
    assert shown <= {element.text for element in ElementTree.parse("g.svg").iter()}


def test_a_large_drawing_names_the_nodes_that_a_vertex_cut_removes(graphcut):
    nx.write_edgelist(nx.path_graph(1500), "g.txt", data=False)
    assert graphcut("mincut", "g.txt", "--vertex-cut", "--overlay", "g.svg").status == 0
    texts = {element.text for element in ElementTree.parse("g.svg").iter()}
    assert "removed" in texts and "no part" not in texts
