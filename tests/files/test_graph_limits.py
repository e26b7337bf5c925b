"""Weights at the ends of their range, and files that expand without end."""

import bz2
import gzip
import lzma
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from support import all_sides, random_graph, read_rows

import graphcut_cli as gc
from graphcut_cli.files.graphs import unpacking


def rows_of(graph):
    loops = [(node, node, 0) for node in range(graph.node_count)]
    return loops + list(zip(graph.tail.tolist(), graph.head.tolist(), graph.weight, strict=True))


def lightest(graph, sides):
    tail, head = sides[:, graph.tail], sides[:, graph.head]
    crosses = tail & ~head if graph.directed else tail != head
    return np.where(crosses, graph.weight, 0).sum(axis=1).min()


@pytest.mark.parametrize("weights", ["whole", "huge", "decimal", "real", "wide"])
def test_infinite_capacities_against_brute_force(weights):
    rng, sides = np.random.default_rng(0), all_sides(7)
    for trial in range(150):
        graph = random_graph(rng, 7, weights, directed=trial % 3 == 0)
        graph.weight[rng.random(graph.edge_count) < 0.3] = np.inf
        ends = {"source": 0, "sink": 6, "directed": graph.directed, "flow": True}
        ends = {} if trial % 3 == 1 else ends
        value = lightest(graph, sides[sides[:, 0] & ~sides[:, 6]] if ends else sides)
        if value == np.inf:
            with pytest.raises(gc.InputError, match="every cut is infinite"):
                gc.mincut(rows_of(graph), **ends)
            continue
        cut = gc.mincut(rows_of(graph), **ends)
        assert cut.value == pytest.approx(value, rel=1e-15 if weights == "huge" else 1e-9, abs=0)
        if ends and weights != "wide":
            infinite = {row[:2] for row in rows_of(graph) if row[2] == np.inf}
            unbounded = [row[2] for row in cut.flow if row[:2] in infinite]
            assert max(unbounded, default=0) <= value * (1 + 1e-9)
            sent = sum(amount * ((tail == 0) - (head == 0)) for tail, head, amount in cut.flow)
            assert sent == pytest.approx(value)
        elif not ends:
            assert gc.karger(rows_of(graph), jobs=1).value == pytest.approx(value, rel=1e-9, abs=0)


@pytest.mark.parametrize("exponents", [(-290, -289), (-290, -250), (-290, 290)])
def test_cuts_are_minimal_down_to_the_limit(exponents):
    rng, sides = np.random.default_rng(0), all_sides(7)
    for _ in range(40):
        graph = random_graph(rng, 7, density=0.8)
        graph = replace(graph, weight=10 ** rng.uniform(*exponents, graph.edge_count))
        whole, between = lightest(graph, sides), lightest(graph, sides[sides[:, 0] & ~sides[:, 6]])
        rows = rows_of(graph)
        found = [gc.mincut(rows), gc.karger(rows, jobs=1), gc.mincut(rows, 0, 6)]
        assert [cut.value for cut in found] == pytest.approx([whole, whole, between], 1e-9, 0)
        assert 0 <= gc.ncut(rows).value <= 2
        assert 0 <= gc.ncut(rows, "auto").value <= 7


@pytest.mark.parametrize(
    ("weight", "words"),
    [("9e-291", "1e-290"), ("1e-400", "1e-290"), ("2e290", "1e290"), ("1e999", "1e290")],
)
@pytest.mark.parametrize(
    "form",
    ["a b 1\nb c {}\n", '<gexf><graph><edge source="b" target="c" weight="{}"/></graph></gexf>'],
)
def test_weights_beyond_the_limits_are_refused(graphcut, form, weight, words):
    Path("graph.txt").write_text(form.format(weight))
    assert graphcut("mincut", "graph.txt").is_refusal("'b' and 'c'", words)


def test_hcs_takes_any_weight(graphcut):
    Path("graph.txt").write_text("a b 1e308\nb c inf\nc a 1e308\nc d 1e-320\nd e Infinity\n")
    assert graphcut("hcs", "graph.txt").out == "1\n"
    assert graphcut("hcs", "graph.txt", "--min-weight", 1.5e308).out == "0\n"
    assert gc.hcs([(1, 2, 2**60), (2, 3, 2**60), (3, 1, 2**60)]).value == 1


def test_ncut_has_no_use_for_infinity(graphcut):
    Path("graph.txt").write_text("a b 1\nb c inf\n")
    assert graphcut("ncut", "graph.txt").is_refusal("line 2", "infinite")
    assert graphcut("ncut", "graph.txt", "--unweighted").status == 0


def test_outputs_show_infinity_and_not_its_stand_in(tmp_path):
    cut = gc.mincut([("a", "b", np.inf), ("b", "c", 2)])
    cut.labels[:] = [1, 2, 2]
    assert cut.cut_edges == [("a", "b", np.inf)]
    cut.save(cut_edges=tmp_path / "cut.tsv")
    assert read_rows(tmp_path / "cut.tsv")[0]["weight"] == "inf"


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_filler_is_refused_before_it_fills_the_memory(graphcut, compress):
    Path("graph.txt").write_bytes(compress(b"\n" * 5_000_000) * 2000)
    tracemalloc.start()
    result = graphcut("mincut", "graph.txt")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.is_refusal("64 MB", "unpack") and peak < 200e6


def test_an_archive_is_refused_by_its_declared_size(graphcut, monkeypatch):
    monkeypatch.setattr(unpacking, "FREE_EXPANSION", 0)
    zeros = np.zeros(10**6, np.int32)
    sparse.save_npz("graph.npz", sparse.coo_array((zeros, (zeros, zeros)), (2, 2)))
    assert graphcut("mincut", "graph.npz").is_refusal("compressed=False")


def test_a_real_graph_may_expand_past_the_free_size(graphcut, monkeypatch):
    monkeypatch.setattr(unpacking, "FREE_EXPANSION", 0)
    text = "".join(f"{node} {node + 1} 2\n" for node in range(20_000))
    Path("graph.xz").write_bytes(lzma.compress(text.encode()))
    assert graphcut("mincut", "graph.xz").out == "2\n"


@pytest.mark.parametrize("root", ["graphml", "gexf"])
def test_xml_entities_are_not_expanded(graphcut, root):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    body = f'<{root}><graph><edge source="&e9;" target="b"/></graph></{root}>'
    Path("graph.xml").write_text(f'<!DOCTYPE {root} [<!ENTITY e0 "a">{entities}]>{body}')
    assert graphcut("mincut", "graph.xml").is_refusal("entities")
