"""`score` on tables of nodes."""

import subprocess
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
import pytest
from support import COMMAND

import graphcut_cli as gc

PARTS = "node\tpart\na\t1\nb\t1\nc\t2\nd\t2\n"


@pytest.mark.parametrize("seed", range(20))
def test_the_scores_are_igraphs(seed):
    rng = np.random.default_rng(seed)
    found, truth = rng.integers(0, rng.choice([2, 5, 300]), (2, 300)).tolist()
    truth[:100] = found[:100]
    scores = gc.score(dict(enumerate(found)), dict(reversed(list(enumerate(truth)))))
    wanted = [igraph.compare_communities(found, truth, way) for way in ("adjusted_rand", "nmi")]
    assert scores[:2] == pytest.approx(wanted)


def test_trivial_groupings():
    one, each = dict.fromkeys("abc", 1), {"a": 1, "b": 2, "c": 3}
    assert gc.score(one, one)[:2] == gc.score(each, each)[:2] == (1, 1)
    assert gc.score(one, each)[:2] == (0, 0)


@pytest.mark.parametrize(
    "truth",
    [
        "d 7\nc 7\nb 0\na 0",
        "a,x\nc,y\nb,x\nd,y",
        "name;team\nd;x\nc;x\nb;y\na;y",
        "department,id\nx,a\nx,b\ny,c\ny,d",
        "x,class,name\n0.5,1,a\n0.1,2,c\n0.2,1,b\n3,2,d",
        '[{"node": "d", "part": 1}, {"node": "c", "part": 1}, {"node": "a", "part": 2},'
        ' {"node": "b", "part": 2}]',
    ],
)
def test_nodes_are_matched_by_name(graphcut, truth):
    Path("p.tsv").write_text(PARTS)
    Path("t.txt").write_text(truth)
    assert graphcut("score", "p.tsv", "t.txt") == (0, "ari 1.0000\tnmi 1.0000\n", "")


def test_the_header_of_a_series_is_no_node(graphcut):
    Path("p.tsv").write_text(PARTS)
    pd.Series([3, 3, 1, 1], index=list("abcd")).to_csv("t.csv")
    assert graphcut("score", "p.tsv", "t.csv") == (0, "ari 1.0000\tnmi 1.0000\n", "")


def test_the_truth_may_be_a_column_of_the_input(graphcut):
    Path("p.tsv").write_text("node\tpart\n1\t1\n2\t1\n3\t2\n4\t2\n")
    Path("t.csv").write_text("x,sex,island\n0.5,m,a\n0.1,f,a\n0.2,m,b\n3,f,b\n")
    assert graphcut("score", "p.tsv", "t.csv").is_refusal("'sex', 'island'", "--column")
    assert graphcut("score", "p.tsv", "t.csv", "--column", "island", "--json").json["ari"] == 1
    assert graphcut("score", "p.tsv", "t.csv", "--column", 2, "--json").json["ari"] < 0


def test_nodes_on_one_side_are_reported(graphcut):
    Path("p.tsv").write_text(PARTS)
    Path("t.csv").write_text("node,class\na,1\nb,1\nc,2\nd,NA\ne,2\nf,2\n")
    result = graphcut("score", "p.tsv", "t.csv", "--json")
    assert [result.json[key] for key in ("nodes", "only_result", "only_truth")] == [3, 1, 2]
    assert "result, such as 'd'" in result.err and "truth, such as 'e'" in result.err


@pytest.mark.parametrize(("truth", "words"), [("x 1\ny 2", "no node"), ("a 1\na 2", "two groups")])
def test_a_truth_that_does_not_fit_is_refused(graphcut, truth, words):
    Path("p.tsv").write_text(PARTS)
    Path("t.txt").write_text(truth)
    assert graphcut("score", "p.tsv", "t.txt").is_refusal(words)


def test_every_format_of_our_own_gives_the_names_back(graphcut):
    cut = gc.ncut([("=a", "#b"), ("#b", 'c,"'), ('c,"', "007"), ("007", "7"), ("7", "名")])
    for name in ("p.tsv", "p.csv", "p.json"):
        cut.save(labels=name)
        assert gc.score(name, cut) == (1, 1, 6, 0, 0)


def test_folders_end_with_the_mean(graphcut):
    for folder, other in (("found", PARTS), ("true", "a 1\nb 1\nc 1\nd 1")):
        Path(folder).mkdir()
        Path(folder, "one.tsv").write_text(PARTS)
        Path(folder, "two.txt").write_text(other)
    assert graphcut("score", "found", "true").out.endswith("mean\tari 0.5000\tnmi 0.5000\n")


def test_truths_in_memory():
    cut = gc.ncut([("a", "b"), ("b", "c"), ("c", "d")])
    table = pd.DataFrame({"name": list("dcba"), "team": list("xxyy")})
    for truth in (list("xxyy"), table["team"], table, table.set_index("name")["team"]):
        assert gc.score(cut, truth).ari == 1
    with pytest.raises(gc.InputError, match="each of the 4 nodes"):
        gc.score(cut, [1, 2])


def test_parts_can_be_piped_in(tmp_path):
    (truth := tmp_path / "t.tsv").write_text(PARTS)
    cut = subprocess.run([*COMMAND, "ncut", "-", "-o", "-"], input=b"a b\nb c\nc d", stdout=-1)
    scored = subprocess.run([*COMMAND, "score", "-", truth], input=cut.stdout, stdout=-1)
    assert scored.stdout == b"ari 1.0000\tnmi 1.0000\n"
