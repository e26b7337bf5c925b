import json
import math
import shutil
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, PHOTO, ROOT, read_rows

import graphcut_cli

ROADS = ROOT / "examples/roads.csv"
PAIRS = "source\ttarget\tweight\nAshford\tHarbour\t3\nBrook\tAshford\t11\n"


def test_weak_points_name_the_edges_and_what_they_hold(graphcut):
    assert graphcut("mincut", ROADS, "--weak-points", "weak.tsv", "--min-side", 4).out == "3\n"
    rows = read_rows("weak.tsv")
    assert {(row["cut"], row["weight"], row["size"], row["edges"]) for row in rows} == {
        ("1", "3", "4", "2")
    }
    assert [{row["source"], row["target"]} for row in rows] == [
        {"Dunmore", "Eastwick"},
        {"Crossgate", "Fenton"},
    ]
    result = graphcut("mincut", ROADS, "--weak-points", "weak.json", "--min-side", 10**30)
    assert "no cut" in result.err and json.loads(Path("weak.json").read_text()) == []


def test_with_min_side_the_result_is_the_first_weak_point(graphcut):
    Path("g.txt").write_text(Path(ROADS).read_text().rstrip() + "\nBrook,Leaf,1\nFar,Away,1\n")
    options = "--weak-points", "weak.tsv", "--min-side", 4, "-o", "parts.tsv"
    assert graphcut("mincut", "g.txt", *options) == (0, "3\n", "")
    held = {row["node"] for row in read_rows("parts.tsv") if row["part"] == "2"}
    assert held == {"Eastwick", "Fenton", "Glen Head", "Harbour"}


def test_the_tree_reads_back_as_a_graph_with_the_same_cuts(graphcut):
    graphcut("mincut", ROADS, "--tree", "tree.csv")
    assert len(read_rows("tree.csv", ",")) == 7
    for sink in ("Brook", "Dunmore", "Glen Head"):
        terminals = ("--source", "Ashford", "--sink", sink)
        assert graphcut("mincut", "tree.csv", *terminals) == graphcut("mincut", ROADS, *terminals)


@pytest.mark.parametrize(
    "text",
    [
        "Ashford Harbour\nBrook Ashford\n",
        "from,to\r\nAshford,Harbour\r\n\r\nBrook,Ashford",
        "\ufeffplant;town;why\nAshford;Harbour;x\nBrook;Ashford;y\n",
        "plant\ttown\nAshford\tHarbour\nBrook\tAshford\n",
        "id,source,target\n1,Ashford,Harbour\n2,Brook,Ashford\n",
    ],
)
def test_pairs_are_read_as_people_write_them(graphcut, text):
    Path("pairs.csv").write_text(text, "utf-8")
    assert graphcut("mincut", ROADS, "--pairs", "pairs.csv", "--pair-cuts", "out.tsv").status == 0
    assert Path("out.tsv").read_text() == PAIRS


def test_pairs_are_printed(tmp_path):
    (tmp_path / "pairs.txt").write_text("Ashford Harbour\nBrook Ashford\n")
    line = [*COMMAND, "mincut", ROADS, "--pairs", tmp_path / "pairs.txt"]
    assert subprocess.run(line, capture_output=True, text=True).stdout == PAIRS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ashford Harbor\n", "'Harbour'"),
        ("Brook Brook\n", "itself"),
        ("Brook\n", "line 1"),
        ("", ""),
    ],
)
def test_bad_pairs_are_refused(graphcut, text, words):
    Path("pairs.txt").write_text(text)
    assert graphcut("mincut", ROADS, "--pairs", "pairs.txt").is_refusal("pairs.txt", words)


def test_a_folder_resumes_until_the_pairs_change(graphcut):
    Path("in").mkdir()
    for name in "ab":
        shutil.copy(ROADS, f"in/{name}.csv")
    line = ("mincut", "in", "--pairs", "in/pairs.csv", "--pair-cuts", "out/", "--resume", "-j", 1)
    Path("in/pairs.csv").write_text("Brook,Harbour\n")
    assert "2 done" in graphcut(*line).err and "2 skipped" in graphcut(*line).err
    Path("in/pairs.csv").write_text("Ashford,Harbour\nBrook,Ashford\n")
    assert "2 done" in graphcut(*line).err and Path("out/b.tsv").read_text() == PAIRS
    assert graphcut("mincut", ROADS, "--pairs", "in/pairs.csv", "-o", "in/pairs.csv").status == 2


def test_infinite_edges_and_components(graphcut):
    Path("net.csv").write_text("from,to,weight\n=a,b,inf\nb,c,0.1\nc,=a,0.2\n007,e,2\n")
    Path("pairs.csv").write_text("=a,b\nb,c\nc,007\n")
    outputs = ("--tree", "tree.json", "--weak-points", "weak.csv")
    record = graphcut("mincut", "net.csv", "--pairs", "pairs.csv", "--json", *outputs).json
    assert [pair["weight"] for pair in record["pairs"]] == ["inf", 0.3, 0]
    weights = {row["weight"] for row in json.loads(Path("tree.json").read_text())}
    assert weights == {"inf", 0.3, 0, 2}
    rows = read_rows("weak.csv", ",")
    assert [row["weight"] for row in rows] == ["0.3", "0.3", "2"] and rows[1]["target"] == "'=a"
    assert graphcut_cli.mincut([(1, 2, math.inf), (2, 3, 1)], tree=True).tree[0] == (2, 1, math.inf)


def test_a_graph_of_infinite_edges_has_a_tree_and_pairs(graphcut):
    Path("net.csv").write_text("from,to,weight\na,b,inf\nb,c,inf\nc,a,inf\n")
    Path("pairs.csv").write_text("a,c\n")
    outputs = ("--tree", "tree.csv", "--overlay", "net.svg", "--report", "report.csv")
    record = graphcut("mincut", "net.csv", "--pairs", "pairs.csv", "--json", *outputs).json
    assert record["value"] == record["pairs"][0]["weight"] == "inf"
    assert [row["weight"] for row in read_rows("tree.csv", ",")] == ["inf", "inf"]
    assert graphcut_cli.mincut("net.csv", tree=True, weak_points=True).value == math.inf
    assert graphcut("mincut", "net.csv").is_refusal("every cut is infinite")


def test_pairs_take_names_as_our_own_tables_write_them(graphcut):
    Path("net.csv").write_text("from,to,weight\n=A1,@b,3\n@b,'=c,2\n'=c,=c,1\n")
    Path("pairs.csv").write_text("'=A1,'@b\n'=A1,'=c\n")
    record = graphcut("mincut", "net.csv", "--pairs", "pairs.csv", "--json").json
    found = [tuple(pair.values()) for pair in record["pairs"]]
    assert found == [("=A1", "@b", 3), ("=A1", "'=c", 2)]


def test_a_vertex_cut_is_named_in_a_note_and_in_the_report(graphcut):
    Path("bow.txt").write_text("a b\nb c\nc a\nc d\nd e\ne c\n")
    result = graphcut("mincut", "bow.txt", "--vertex-cut", "--report", "report.tsv")
    assert "the loss of 'c' cuts off 2 nodes" in result.err
    assert read_rows("report.tsv")[0]["removed"] == '["c"]'


def test_vertex_cuts(graphcut):
    record = graphcut("mincut", ROADS, "--vertex-cut", "--json", "-o", "parts.tsv").json
    removed = [row["node"] for row in read_rows("parts.tsv") if row["part"] == "0"]
    assert record["value"] == len(removed) == 2 and record["removed"] == removed
    between = ("mincut", ROADS, "--vertex-cut", "--source", "Harbour", "--sink")
    assert graphcut(*between, "Ashford").out == "2\n"
    assert graphcut(*between, "Ashford", "--directed").out == "0\n"
    assert graphcut(*between, "Fenton").is_refusal("straight")
    Path("three.txt").write_text("a b\nb c\nc a\n")
    complete = graphcut("mincut", "three.txt", "--vertex-cut")
    assert complete.out == "2\n" and "every two nodes" in complete.err


@pytest.mark.parametrize(
    "options",
    [
        (ROADS, "--min-side", 2),
        (ROADS, "--weak-points", "x.tsv", "--min-side", 0),
        (ROADS, "--pair-cuts", "x.tsv"),
        (ROADS, "--pairs", "missing.csv"),
        (ROADS, "--vertex-cut", "--tree", "x.tsv"),
        (ROADS, "--tree", "x.tsv", "--source", "Brook", "--sink", "Harbour"),
        (PHOTO, "--vertex-cut"),
        (PHOTO, "--tree", "x.tsv"),
    ],
)
def test_options_that_cannot_act_are_refused(graphcut, options):
    assert graphcut("mincut", *options).is_refusal(status=2) and not Path("x.tsv").exists()


def test_trials_report_their_successes_and_no_empty_bound(graphcut):
    Path("ring.txt").write_text("".join(f"{node} {(node + 1) % 200}\n" for node in range(200)))
    result = graphcut("karger", "ring.txt", "--trials", 3, "--json", "--all", "cuts.tsv")
    assert result.json["successes"] == 3 and "3 of 3 trials" in result.err
    assert "at most" not in result.err
