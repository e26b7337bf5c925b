"""What a file is, and what it says about its names, direction and weights."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from support import disc

from graphcut_cli.files.kinds import is_image


@pytest.fixture
def cut(graphcut):
    def cut(content, *options, name="graph.txt"):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return graphcut("mincut", name, *options)

    return cut


def graphml(body, keys="", direction="undirected"):
    return f'<graphml>{keys}<graph edgedefault="{direction}">{body}</graph></graphml>'


def gexf(nodes, edges, top=""):
    return f"<gexf><graph>{top}<nodes>{nodes}</nodes><edges>{edges}</edges></graph></gexf>"


def yed_node(node, label, inside=""):
    text = f"<y:NodeLabel>{label}<y:LabelModel>\n</y:LabelModel></y:NodeLabel>"
    return (
        f'<node id="{node}"><data key="d"><y:ShapeNode>{text}</y:ShapeNode></data>{inside}</node>'
    )


AB = '<edge source="a" target="b"/>'
NAMED = '<node id="0" label="a"/><node id="1" label="b"/><node id="2" label="c"/>'
GEPHI_EDGES = '<edge source="0" target="1" weight="3"/><edge source="1" target="2"/>'


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,0,3,0\nb,3,0,1\nc,0,1,0\n",
        "town\ta\tb\tc\na\t-\t3\t\nb\t3\t-\t1\nc\t\t1\t-\n",
        "Roads, 2024\n\n;c;a;b\na;0;0;3,0\nb;1;3;0\nc;0;0;1\n",
        ",a,b,c\na\nb,3\nc,,1\n",
        '"a" "b" "c"\n"a" 0 3 0\n"b" 3 0 1\n"c" 0 1 0\n',
        '"","V1","V2","V3"\n"a",0,3,0\n"b",3,0,1\n"c",0,1,0\n',
        "a,b,c\n0,3,0\n3,0,1\n0,1,0\n",
        "a 0 3 0\nb 3 0 1\nc 0 1 0\n",
        "#node1\tnode2\tscore\tcombined_score\na\tb\t9\t3\nb\tc\t9\t1\n",
        "# weight target source\n3 a b\n1 b c\n",
        "#a,c,7\na,b,3\nb,c,1\n",
        "0,1,2\na,b,3\nb,c,1\n",
        ",Unnamed: 0,one,two,km\n0,0,a,b,3\n1,1,b,c,1\n",
        "id,one,two,km\n1,a,b,3\n2,b,c,1\n",
        "source,target,weight,\na,b,3,0\nb,c,1,1\n",
        "0,a,b,3\n1,b,c,1\n",
        "source,target,weight,more\na,b,3,\"{'x': 1}\"\nb,c,1,{}\n",
        "a b {'weight': '3'}\nb c {'weight': '1'}\n",
        "# a\nb 3\n# b\nc 1\n",
        "nodedef>name VARCHAR,label VARCHAR\n1,'a'\n2,\"b\"\n3,c\n"
        "edgedef>node1,node2,weight DOUBLE,color VARCHAR\n1,2,3,'1,2,3'\n2,3,1,'1,2,3'\n",
        gexf(NAMED, GEPHI_EDGES),
        gexf(f'<node id="g" label="all"><nodes>{NAMED}</nodes></node>', GEPHI_EDGES),
        gexf('<node id="g"/>' + NAMED.replace("<node", '<node pid="g"'), GEPHI_EDGES),
        gexf(
            NAMED,
            '<edge source="0" target="1"/><edge source="1" target="2">'
            '<attvalues><attvalue for="0" value="1"/></attvalues></edge>',
            '<attributes class="edge"><attribute id="0" title="capacity"><default>3</default>'
            '</attribute></attributes><attributes class="node"><attribute id="0" title="x"/>'
            "</attributes>",
        ),
        '<g:graphml xmlns:g="g"><g:key id="weight"><g:default>1</g:default></g:key><g:graph>'
        '<g:edge source="a" target="b"><g:data key="weight">3</g:data></g:edge>'
        '<g:edge source="b" target="c"/><g:data key="weight">9</g:data></g:graph></g:graphml>',
        '*Vertices 3 1\n1 "b"\n2 "a"\n3 "c"\n*Matrix\n3 1\n',
        'Creator "yFiles" graph [ node [ id 9 label "all" isGroup 1 ] node [ id 0 label "a" gid 9 ]'
        ' node [ id 1 label "b" ] node [ id 2 label "c" ] edge [ source 0 target 1 weight 3 ]'
        " edge [ source 1 target 2 weight 1 ] ]",
    ],
)
def test_ways_of_writing_a_path(cut, text):
    assert cut(text, "--json").json["nodes"] == 3
    for sink, value in ("b", 3), ("c", 1):
        assert cut(text, "--source", "a", "--sink", sink, "--undirected").out == f"{value}\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<?xml version="1.0"?><svg><edge source="a" target="b"/></svg>', "root 'svg'"),
        ('<network>\n<edge source="a" target="b"/>\n</network>', "root 'network'"),
        ('<graph><edge source="a" target="b"/></graph>', "--format xgmml"),
        (graphml('<edge source="a"/>'), "'target' is missing"),
        ("digraph G {\na -> b\n}\n", "DOT"),
        ('{"nodes": [1, 2], "links": []}', "JSON"),
        ("[[1, 2],\n[2, 3]]\n", "JSON"),
        ("(1, 2)\n(2, 3)\n", "tuples"),
        ("1 -> 2\n2 -> 3\n", "arrows"),
        ("dl n=3\ndata:\n1 2\n", "UCINET"),
        (b"PK\3\4" + bytes(30), "workbook"),
        ("a b c {'weight': 1}\n", "line 1"),
        ("Id,Label\n1,Ana\n2,Ben\n", "table of nodes"),
        ("x,y\n1,2\n3,4\n5,6\n", "coordinates"),
        ("town,lat,lon\na,51,7\nb,52,8\n", "coordinates"),
        ("0.5 1.5\n2.5 0.25\n1.75 3\n", "coordinates"),
        ("a;1,5;2\nb;2,25;3\n", "coordinates"),
        ("0 1 2 0\n0 0 1 2\n3 0 0 1\n1 1 0 0\n", "--format matrix"),
        ("0 5 0\n0 0 2\n9 0 0\n", "--format matrix"),
        (",a,b,c,d\na,0,1,1,1\nb,1,0,?,1\nc,1,1,0,1\nd,1,1,1,0\n", "line 3"),
        (",a,b\na,1,-0.5\nb,-0.5,1\n", "line 2: the weight between 'a' and 'b'"),
        (",a,b,All\na,0,2,2\nb,2,0,2\nAll,2,2,4\n", "totals"),
        (",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\nTotal,3,4,5\n", "not square"),
        ("Source,Target,Type\na,b,Directed\nb,c,Both\n", "line 3: 'Both'"),
        (
            gexf(
                NAMED,
                '<edge source="0" target="1"><attvalues><attvalue for="weight" value="1"/>'
                '<attvalue for="weight" value="2"/></attvalues></edge>',
            ),
            "changing over time",
        ),
    ],
)
def test_what_only_resembles_a_format_is_refused(cut, text, words):
    assert cut(text).is_refusal(words)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 2\n2 3\n", 1),
        ("0,1\n1,2\n2,3\n", 1),
        ("1 2 3\n2 3 4\n3 4 5\n", 3),
        ("1.1 1.10 3\n1.10 1.2 4\n", 3),
        ("x,y,z\na,b,4\nb,c,5\n", 4),
        ("<a> <b>\n<b> <c>\n", 1),
        ("# 2020\n1 2\n# 2021\n2 3\n", 1),
        ("source,target,type\na,b,friend\nb,c,foe\n", 1),
    ],
)
def test_edge_lists_that_resemble_something_else(cut, text, value):
    assert cut(text).out == f"{value}\n"


def test_the_format_decides(cut):
    assert cut("x,y\n1,2\n2,3\n", "--format", "edges").out == "1\n"
    arcs = "0 5 0\n0 0 2\n9 0 0\n"
    assert cut(arcs, "--format", "matrix", "--source", 0, "--sink", 2).out == "2\n"
    assert cut("1 2 3\n4 5 6\n7 8 9\n1 2 3\n", "--format", "matrix").is_refusal("not square")
    assert cut(gexf(NAMED, GEPHI_EDGES), "--format", "graphml").is_refusal("not GraphML")


@pytest.mark.parametrize(
    "text",
    [
        "Source,Target,Type,Weight\na,b,Directed,5\nb,c,Undirected,2\n",
        "nodedef>name\na\nb\nc\n"
        "edgedef>node1,node2,directed BOOLEAN,weight\na,b,true,5\nb,c,false,2\n",
        ",a,b,c\na,0,5,0\nb,0,0,2\nc,0,2,0\n",
        "*Vertices 3\n1 a\n2 b\n3 c\n*Arcs\n1 2 5\n*Edges\n2 3 2\n",
        gexf(
            NAMED,
            '<edge source="0" target="1" type="directed" weight="5"/>'
            '<edge source="1" target="2" type="mutual" weight="2"/>',
        ),
        'graph [ node [ id 0 label "a" ] node [ id 1 label "b" ] node [ id 2 label "c" ] '
        "edge [ source 0 target 1 value 5 directed 1 ] edge [ source 1 target 2 value 2 ] ]",
    ],
)
def test_mixed_graphs(cut, text):
    pairs = ["ac", "ca", "cb"]
    found = [cut(text, "--source", source, "--sink", sink).out for source, sink in pairs]
    assert found == ["2\n", "0\n", "2\n"]
    whole = cut(text)
    assert whole.out == "2\n" and "direction counts only" in whole.err


def test_one_triangle_of_a_matrix_does_not_say_its_direction(cut):
    text, ends = ",a,b\na,0,5\nb,0,0\n", ("--source", "b", "--sink", "a")
    assert cut(text) == (0, "5\n", "")
    assert cut(text, *ends).is_refusal("--directed or --undirected")
    assert [cut(text, *ends, flag).out for flag in ("--directed", "--undirected")] == ["0\n", "5\n"]


def test_a_matrix_has_no_column_of_weights(cut):
    assert cut(",a,b\na,0,5\nb,5,0\n", "--weight", "b").is_refusal("Drop --weight")


def test_rounding_does_not_make_a_matrix_directed(cut):
    assert cut(",a,b\na,1,0.5\nb,0.50000001,1\n") == (0, "0.5\n", "")


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("source,target,weight,km\na,b,1,2\n", "", "numbers in 'km' go unused"),
        ("from,to,time\na,b,7\n", "", "each edge counts 1, and the numbers in 'time'"),
        ("a b {'km': 2}\n", "", "each edge counts 1, and the numbers in 'km'"),
        (graphml('<edge source="a" target="b"><data key="km">2</data></edge>'), "", "'km'"),
        (graphml(AB), "--source a --sink b --directed", "declared undirected"),
        ("# Directed graph: toy\n1 2\n2 3\n", "--source 1 --sink 2", "only with --directed"),
        ("0,1,2\n1,2,1\n2,5,7\n5,6,1\n", "", "--header"),
    ],
)
def test_what_goes_unused_is_said(cut, text, options, words):
    result = cut(text, *options.split())
    assert result.out == "1\n" and words in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "UTF-16", "windows-1251", "Shift_JIS"])
def test_xml_declares_its_encoding(cut, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + graphml(AB.replace('"a"', '"Ж"'))
    assert cut(text.encode(encoding), "--source", "Ж", "--sink", "b").out == "1\n"


def test_drawn_labels_name_the_nodes_and_ids_still_find_them(cut):
    inner = f"<graph>{yed_node('n0::n0', 'Ana')}</graph>"
    body = yed_node("n0", "Group", inner) + yed_node("n1", "Ben")
    body += '<edge source="n0::n0" target="n1"/>'
    assert cut(graphml(body), "--source", "Ana", "--sink", "n1", "-o", "parts.tsv").out == "1\n"
    assert Path("parts.tsv").read_text() == "node\tpart\nAna\t1\nBen\t2\n"
    assert "their ids name them" in cut(graphml(body.replace("Ben", "Ana"))).err


def test_an_id_does_not_find_a_node_among_names_that_are_numbers_too(cut):
    text = gexf('<node id="0" label="1"/><node id="1" label="2"/>', '<edge source="0" target="1"/>')
    assert cut(text, "--source", 0, "--sink", 2).status == 1


def similarities():
    points = np.random.default_rng(0).normal(size=(60, 2)) + 6 * (np.arange(60) // 20)[:, None]
    return np.exp(-((points[:, None] - points) ** 2).sum(axis=-1) / 2)


Y, X = np.indices((64, 64))
NOISE = np.random.default_rng(0).random((64, 64))


@pytest.mark.parametrize(
    ("array", "is_picture"),
    [
        (nx.to_numpy_array(nx.karate_club_graph()), False),
        (nx.to_numpy_array(nx.barbell_graph(20, 0), dtype=np.uint8), False),
        (nx.to_numpy_array(nx.path_graph(3)), False),
        (similarities(), False),
        (NOISE + NOISE.T, False),
        (disc(64, 64)[0], True),
        (np.hypot(Y - 32, X - 32) < 20, True),
        (100 * (np.hypot(Y - 32, X - 32) < 20) + 20 * (NOISE + NOISE.T), True),
        (np.exp(-((Y - 32) ** 2 + (X - 32) ** 2) / 99), True),
        ((Y // 8 + X // 8) % 2, True),
        (Y // 32 == X // 32, True),
        (np.abs(Y - X), True),
        (np.eye(64), True),
        (np.full((9, 9), 7), True),
    ],
)
def test_a_symmetric_picture_stays_an_image(array, is_picture, tmp_path):
    np.save(tmp_path / "array.npy", array)
    assert is_image(str(tmp_path / "array.npy")) == is_picture


def test_options_say_whether_an_array_is_a_graph(graphcut):
    Path("in").mkdir()
    np.save("in/arcs.npy", np.roll(np.eye(5), 1, axis=1))
    np.save("weights.npy", similarities())
    for path in ("in", "in/arcs.npy"):
        assert graphcut("mincut", path, "--format", "matrix", "--json").json["value"] == 2
    assert graphcut("ncut", "weights.npy", "-k", 3, "--json").json["sizes"] == [20, 20, 20]
    assert sum(graphcut("ncut", "weights.npy", "--axes", "YX", "--json").json["sizes"]) == 3600
    assert graphcut("mincut", "in/arcs.npy", "--source", 0, "--sink", 2).is_refusal("--format")


def test_a_drawing_shows_infinity(cut):
    assert cut("a b inf\nb c 2\n", "--overlay", "cut.svg").out == "2\n"
    assert "inf" in Path("cut.svg").read_text() and "nan" not in Path("cut.svg").read_text()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("weight,a,b\n3,1,2\n4,2,3\n5,3,1\n", 7),
        ("a,score,b\np,3,q\nq,4,r\nr,5,p\n", 7),
        ("edge,p,c,w\n0,0,1,3\n1,0,2,5\n2,1,2,4\n", 7),
        ("id,a,b\n1,5,6\n2,6,7\n3,7,5\n", 2),
        ("pair,gene1,gene2,weight\ne7,p,q,3\ne9,q,r,4\ne4,r,p,5\n", 7),
        ("id,parent,weight\n1,2,3\n2,3,4\n3,1,5\n", 7),
        ("a,b,c\n0,1,2\n1,2,3\n2,0,4\n", 5),
        ('"V1" "V2"\n"1" 1 2\n"5" 2 3\n"7" 3 1\n"8" 3 4\n', 1),
        ("V1 V2\n1 1 2\n2 2 3\n3 3 1\n4 3 4\n", 1),
        ("p c weight\n1 1 2 3\n2 2 3 4\n3 3 1 5\n4 1 4 9\n", 7),
        ("row,col,value\n0,1,3\n1,2,4\n2,0,5\n", 7),
        ("key,value,count\n1,2,3\n2,3,4\n3,1,5\n", 7),
        ("pair score\n1 2 3\n2 3 4\n3 1 5\n", 7),
        ("my graph\n1 2 3\n2 3 4\n3 1 5\n", 7),
        ('"X1","X2"\n1,2\n2,3\n3,1\n', 2),
        ("x,y,weight\n1,2,3\n2,3,4\n3,1,5\n1,4,9\n", 7),
        ("source,target,type\na,b,acted in\nb,c,directed\nc,a,wrote\n", 2),
    ],
)
def test_the_nodes_are_found_under_any_titles(cut, text, value):
    assert cut(text).out == f"{value}\n"


def test_cytoscapes_edge_table_is_refused(cut):
    text = "interaction,name,weight\npp,a (pp) b,3\npp,b (pp) c,4\n"
    assert cut(text).is_refusal("Cytoscape's edge table")


@pytest.mark.parametrize("options", [(), ("--format", "edges"), ("--format", "matrix")])
@pytest.mark.parametrize("filler", [",", "1,", "1 "])
def test_an_endless_row_is_refused_before_it_is_split(cut, filler, options):
    assert cut("a,b" + filler * 1_100_000, *options).is_refusal("line 1 is longer than 1 MB")


def test_a_hub_may_have_a_long_row_of_neighbors(cut):
    leaves = [f"{leaf:0100}" for leaf in range(11_000)]
    rows = [" ".join(["hub", *leaves]), *(f"{leaf} hub" for leaf in leaves)]
    assert cut("\n".join(rows)).out == "1\n"
