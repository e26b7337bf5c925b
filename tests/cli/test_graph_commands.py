import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from support import CASES, COMMAND, disc, pixels_of, read_rows, save

PIPES = "well a 3\nwell b 2\na b 1\na town 2\nb town 3\ntown well 9\n"
AWKWARD = ["=SUM(A1)", "-5", "@x", "#tag", 'q"q', "a,b", "<b>$x$", "\x1b[31m", "名前", "t\tab"]


def write_awkward_ring():
    cells = ['"' + name.replace('"', '""') + '"' for name in AWKWARD]
    Path("ring.csv").write_text(
        "".join(f"{cells[i - 1]},{cells[i]},{i + 1}\n" for i in range(10)), "utf-8"
    )


def test_json_has_the_promised_fields(graphcut):
    record = graphcut("mincut", CASES / "fractional.edges", "--json").json
    assert set(record.pop("seconds")) == {"read", "solve", "write"}
    assert record == {
        "input": str(CASES / "fractional.edges"),
        **{"command": "mincut", "value": 0.3, "nodes": 6, "edges": 8, "parts": 2, "sizes": [3, 3]},
    }


def test_flow_and_cut_edges_of_a_directed_cut(graphcut):
    Path("pipes.txt").write_text(PIPES)
    ends = ["--source", "well", "--sink", "town"]
    result = graphcut(
        "mincut", "pipes.txt", *ends, "--directed", "--flow", "f.json", "--cut-edges", "c.tsv"
    )
    assert result.out == "5\n"
    flows = {
        (row["source"], row["target"]): row["flow"]
        for row in json.loads(Path("f.json").read_text())
    }
    assert flows == {
        ("well", "a"): 3,
        ("well", "b"): 2,
        ("a", "b"): 1,
        ("a", "town"): 2,
        ("b", "town"): 3,
    }
    assert Path("c.tsv").read_text() == "source\ttarget\tweight\nwell\ta\t3\nwell\tb\t2\n"
    assert graphcut("mincut", "pipes.txt", *ends).out == "14\n"


def test_a_declared_direction_is_followed(graphcut):
    Path("g.net").write_text("*Vertices 2\n*Arcs\n2 1 5\n")
    assert graphcut("mincut", "g.net", "--source", 1, "--sink", 2).out == "0\n"
    assert graphcut("mincut", "g.net", "--source", 1, "--sink", 2, "--undirected").out == "5\n"


@pytest.mark.parametrize(
    ("options", "words", "status"),
    [
        ("--source wel --sink town", "nearest name is 'well'", 1),
        ("--source well --sink well", "both a source and a sink", 1),
        ("--source well", "--sink", 2),
        ("--directed", "--source", 2),
        ("--flow f.tsv", "--source", 2),
        ("--all c.tsv --source well --sink town", "whole graph", 2),
        ("--mask m.png", "not for graphs", 2),
        ("-o parts.png", ".tsv", 2),
        ("-o pipes.txt", "would replace the input", 2),
        ("-o a.tsv --cut-edges a.tsv", "both write", 2),
        ("-o pipes.txt/parts.tsv", "cannot write", 2),
        ("--encoding klingon", "encoding", 2),
        ("--bogus", "--help", 2),
    ],
)
def test_wrong_options_get_one_line_and_change_nothing(graphcut, options, words, status):
    Path("pipes.txt").write_text(PIPES)
    assert graphcut("mincut", "pipes.txt", *options.split()).is_refusal(words, status=status)
    assert [path.read_text() for path in Path().iterdir()] == [PIPES]


def test_a_disconnected_graph_gets_a_note_and_an_option(graphcut):
    Path("g.txt").write_text("a b 2\nb c 3\nx y 1\n")
    result = graphcut("mincut", "g.txt", "--cut-edges", "c.csv")
    assert (
        result.out == "0\n" and "2 components" in result.err and "--largest-component" in result.err
    )
    assert read_rows("c.csv", ",") == []
    assert graphcut("mincut", "g.txt", "--largest-component", "--quiet")[1:] == ("2\n", "")


def test_names_come_back_exactly_for_programs_and_guarded_for_spreadsheets(graphcut):
    write_awkward_ring()
    for suffix in ("tsv", "json", "csv"):
        assert graphcut("mincut", "ring.csv", "-o", f"parts.{suffix}").out == "3\n"
    assert {row["node"] for row in read_rows("parts.tsv")} == set(AWKWARD)
    assert {row["node"] for row in json.loads(Path("parts.json").read_bytes())} == set(AWKWARD)
    guarded = {row["node"] for row in read_rows("parts.csv", ",")}
    assert guarded ^ set(AWKWARD) == {"=SUM(A1)", "'=SUM(A1)", "@x", "'@x"}
    assert "\x1b" not in graphcut("mincut", "ring.csv", "--source", "[31m", "--sink", "-5").err


def test_drawings_keep_names_as_text_and_are_reproducible(graphcut):
    write_awkward_ring()
    for name in ("one.svg", "two.svg", "three.png"):
        assert graphcut("mincut", "ring.csv", "--overlay", name).status == 0
    assert {"<b>$x$", "名前"} <= {element.text for element in ElementTree.parse("one.svg").iter()}
    assert Path("one.svg").read_bytes() == Path("two.svg").read_bytes()
    assert pixels_of("three.png").std() > 5


def test_standard_input():
    result = subprocess.run([*COMMAND, "mincut", "-"], input=b"a b 0.00001\n", capture_output=True)
    assert (result.stdout, result.stderr) == (b"0.00001\n", b"")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["ncut", "--help"], {"numpy", "rich"}),
        (["mincut", str(CASES / "two_nodes.edges")], {"scipy", "PIL", "rich", "networkx"}),
        (["ncut", str(CASES / "flat.png")], {"scipy", "rich", "matplotlib"}),
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, unwanted):
    script = f"import sys, graphcut_cli.cli.main as m; m.main({arguments}); print(*sys.modules)"
    loaded = (
        subprocess.check_output([sys.executable, "-P", "-c", script], text=True)
        .splitlines()[-1]
        .split()
    )
    assert "click" in loaded and not unwanted & set(loaded)


def test_ncut_leaves_isolated_nodes_out_and_separates_components_first(graphcut):
    Path("g.txt").write_text("a: b c\nb: c\nx: y\nlone:\n")
    result = graphcut("ncut", "g.txt", "-o", "parts.tsv", "--eigenvectors", "e.npy", "--json")
    assert result.json["value"] == 0 and "2 components" in result.err
    assert result.json["eigenvalues"] == pytest.approx([0, 0, 1.5, 1.5, 2])
    parts = {row["node"]: row["part"] for row in read_rows("parts.tsv")}
    assert parts == {"a": "1", "b": "1", "c": "1", "x": "2", "y": "2", "lone": "0"}
    assert graphcut("ncut", "g.txt", "-k", 6).is_refusal("5 nodes")


def test_a_loop_counts_once_in_its_volume_and_never_in_a_cut(graphcut):
    Path("g.txt").write_text("a b 1\na a 3\n")
    record = graphcut("ncut", "g.txt", "--json").json
    assert (record["value"], record["edges"]) == (1.25, 1)
    assert graphcut("ncut", "g.txt", "--criterion", "average").out == "2\n"


def test_hcs_says_that_it_ignores_weights(graphcut):
    assert "--min-weight" in graphcut("hcs", CASES / "hcs_weighted.edges").err


@pytest.mark.parametrize("command", ["mincut", "karger", "karger-stein", "karger --trials 999"])
def test_all_lists_the_smaller_sides(graphcut, command):
    Path("ring.txt").write_text("a b\nb c\nc d\nd a\n")
    assert graphcut(*command.split(), "ring.txt", "--all", "cuts.tsv", "--json").json["cuts"] == 6
    rows = [row["cut"] + row["node"] for row in read_rows("cuts.tsv")]
    assert rows == ["1a", "2b", "3c", "4d", "5b", "5c", "6c", "6d"]


def test_a_long_list_keeps_awkward_names(graphcut):
    write_awkward_ring()
    for name in ("cuts.json", "cuts.tsv"):
        assert graphcut("mincut", "ring.csv", "--unweighted", "--all", name).out == "2\n"
    nodes = [row["node"] for row in json.loads(Path("cuts.json").read_bytes())]
    assert nodes == [row["node"] for row in read_rows("cuts.tsv")]
    assert len(nodes) == 125 and set(nodes) == set(AWKWARD)


@pytest.mark.parametrize("command", ["mincut", "karger"])
def test_too_many_cuts_are_refused(graphcut, command):
    Path("pairs.txt").write_text("".join(f"{pair} {pair + 100}\n" for pair in range(100)))
    result = graphcut(command, "pairs.txt", "--all", "cuts.tsv")
    assert result.is_refusal("50,000,000", "--largest-component")
    assert not Path("cuts.tsv").exists()


def test_a_written_flow_keeps_within_a_capacity_of_many_digits(graphcut):
    Path("g.txt").write_text("s t 1.2345678901234567e20\nt u 0.5\n")
    assert (
        graphcut("mincut", "g.txt", "--source", "s", "--sink", "t", "--flow", "f.tsv").status == 0
    )
    assert [float(row["flow"]) for row in read_rows("f.tsv")] == [1.2345678901234567e20]


@pytest.mark.parametrize(
    "options", ["", "-k 5", "--max-ncut 0.2", "--threshold 0.4", "-k 3 --criterion average"]
)
@pytest.mark.parametrize("subject", ["torus.txt", "disc.png", "disc.png --graph pixels"])
def test_eigenvectors_do_not_change_the_parts(graphcut, subject, options):
    torus = nx.convert_node_labels_to_integers(nx.grid_2d_graph(18, 18, periodic=True))
    nx.write_edgelist(torus, "torus.txt", data=False)
    save("disc.png", disc(30, 40, noise=30)[0])
    command, suffix = f"ncut {subject} {options}".split(), ".tsv" if "txt" in subject else ".npy"
    plain = graphcut(*command, "-o", "plain" + suffix)
    shown = graphcut(*command, "-o", "shown" + suffix, "--eigenvectors", "vectors.npy")
    assert (plain.status, plain.out) == (0, shown.out)
    assert Path("plain" + suffix).read_bytes() == Path("shown" + suffix).read_bytes()


def test_ctrl_c_gives_the_best_cut_so_far(graphcut, monkeypatch):
    def interrupt(done, total):
        raise KeyboardInterrupt

    monkeypatch.setattr("graphcut_cli.core.trials.progress", interrupt)
    result = graphcut("karger", CASES / "not_min_degree.edges", "--trials", 10**15, "--json")
    assert result.status == 130 and "not certified" in result.err
    assert json.loads(result.out)["certified"] is False and json.loads(result.out)["value"] >= 11
