import bz2
import decimal
import gzip
import lzma

import numpy as np
import pytest
from support import CASES, ROOT

from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.listing import assemble
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.reader import read_listing
from graphcut_cli.files.graphs.rows import Names, blocks, numbers_in

REPORTED = ROOT / "tests/reported/graphs"
RECENT = [
    *("cy.xgmml", "gephi_type_directed.csv", "ig.lgl", "matrix_named.csv", "netvizz.gdf"),
    *("np_adj.txt", "npf.gml", "nx.gexf", "pajek_matrix.net", "part.paj", "pd_default_int.csv"),
    *("string.tsv", "yed_groups.graphml"),
]
TRIANGLE = {("a", "b"): 1.5, ("b", "c"): 2, ("a", "c"): 3}
NUMBERED = {("1", "2"): 4, ("2", "3"): 5}


@pytest.fixture
def read(tmp_path):
    def read(content, name="graph.txt", **options):
        path, options = tmp_path / name, GraphOptions(**options)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        named = assemble(read_listing(str(path), options), options)
        graph, names = named.graph, list(map(str, named.names))
        rows = zip(graph.tail, graph.head, graph.weight, strict=True)
        return {tuple(sorted([names[u], names[v]])): weight for u, v, weight in rows}

    return read


@pytest.mark.parametrize(
    "text",
    [
        "a b 1.5\nb c 2\nc a 3",
        "\ufeffa,b,1.5\r\nb,c,2\r\n\r\n,,\r\nc,a,3\r\n",
        "a\tb\t1.5\rb\tc\t2\rc\ta\t3\r",
        "a;b;1,5\nb;c;2\nc;a;3\n",
        "a;b;1.5\nb;c;2\nc;a;3.000\n",
        "a b 1,5\nb c 2,0\nc a 3,0\n",
        'a,b,"1,5"\nb,c,2\nc,a,3\n',
        "# comment\n% another\n  a   b\t1.5  # why\nb c +2\nc\u00a0a 0.3e1\n",
        "a\tb\t1.5\nb c 2\nc\ta\t3\n",
        "a\t\tb\t1.5\nb\t\tc\t2\nc\t\ta\t3\n",
        ' a , "b" , 1.5,\n" b",c\u00a0,2,\nc,a,3,\n',
        "Weight,TARGET,Source\n1.5,b,a\n2,c,b\n3,a,c\n",
        "town,other town,km\na,b,1.5\nb,c,2\nc,a,3\n",
        "Road survey 2024\n\nfrom,to,weight\na,b,1.5\nb,c,2\nc,a,3\n",
        "sep=;\nfrom;to;weight\na;b;1.5\nb;c;2\nc;a;3\n",
        ",source,target,weight\n0,a,b,1.5\n1,b,c,2\n2,c,a,3\n",
        '"from" "to" "weight"\n"1" "a" "b" 1.5\n"2" "b" "c" 2\n"3" "c" "a" 3\n',
        ",a,b,1.5\n,b,c,2\n,c,a,3\n",
        'source,target,weight,label\na,b,1.5,"two\nlines"\nb,c,2\nc,a,3,\n',
        "a b {'weight': 1.5}\nb c {'x': 'y,z', 'weight': np.int64(2)}\nc a {'weight': 3, 'x': 1}\n",
        "a b 1.5\nb a 1.5\nb c 2\nc a 3\nc c 9\n",
        '*Vertices 3\n1 "a" 0.1 0.2\n2 "b"\n3 c\n*Edges\n1 2 1.5\n2 3 2\n3 1 3 c Red\n',
        '<graphml><key id="k" for="edge" attr.name="Weight"><default>3</default></key><graph>'
        '<edge id="e" source="a" target="b"><data key="k">1.5</data></edge>'
        '<edge id="e" source="b" target="c"><data key="k">2</data></edge>'
        '<edge source="c" target="a"/></graph></graphml>',
        'graph [ node [ id 0 label "a" ] node [ id 1 label "b" ] node [ id 2 label "c" ] '
        "edge [ source 0 target 1 value 1.5 ] edge [ source 1 target 2 value 2 ] "
        "edge [ source 2 target 0 value 3 ] ]",
    ],
)
def test_ways_of_writing_one_graph(read, text):
    assert read(text) == TRIANGLE


@pytest.mark.parametrize(
    "text",
    [
        "% comment\n4 2 1\n2 4\n1 4 3 5\n% comment\n2 5\n\n",
        "3 2 011 2\n7 7 2 4\n7 7 1 4 3 5\n7 7 2 5\n",
        "c comment\np cut 3 3\na 1 2 1\na 2 3 5\na 1 2 3\n",
        "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 4\n2 1 4\n2 3 5\n",
        "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n4\n0\n0\n5\n0\n",
        "1 2\t4\n2 3\t5\n",
    ],
)
def test_numbered_formats_are_told_by_their_content(read, text):
    assert read(text) == NUMBERED


@pytest.mark.parametrize(
    "text", ["a: b c\nb: c\n", "a: b, c\nb: a, c\nc:\n", "a b c\nb a c\nc a b\n"]
)
def test_adjacency_lists(read, text):
    assert read(text) == dict.fromkeys(TRIANGLE, 1)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_compressed_files(read, compress):
    packed = compress(b"a b 1.5\nb c 2\nc a 3\n")
    assert read(packed, "graph.TXT.gz") == TRIANGLE
    with pytest.raises(InputError, match="compressed"):
        read(packed[:-9])


def test_names_are_kept_as_written(read):
    names = ["7", "007", "C#", "NA", "9007199254740993", "9007199254740992", "New York", 'say "hi"']
    text = "".join(f'"{name.replace(chr(34), chr(34) * 2)}",\u00e9,1\n' for name in names)
    assert read(text + "e\u0301,x,1\n") == {(name, "é"): 1 for name in [*names, "x"]}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("p q\na b\nb c\n", {"header": True}, {("a", "b"): 1, ("b", "c"): 1}),
        ("p q\na b\n", {"header": False}, {("p", "q"): 1, ("a", "b"): 1}),
        ("u,v,cost,km\na,b,1,2\n", {"weight": "KM"}, {("a", "b"): 2}),
        ("a b 1 2\n", {"weight": "4"}, {("a", "b"): 2}),
        ("a b x\nb c y\n", {"unweighted": True}, {("a", "b"): 1, ("b", "c"): 1}),
        ("a\tb\t1,234\n", {"decimal_comma": True}, {("a", "b"): 1.234}),
        ("a b 2\nb a 2\n", {"duplicates": "sum"}, {("a", "b"): 4}),
        ("é b 2\n".encode("utf-16"), {"encoding": "utf-16"}, {("b", "é"): 2}),
    ],
)
def test_options_decide(read, text, options, expected):
    assert read(text, **options) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("# nothing\n", "no edges"),
        ("source,target\n", "no edges"),
        *(
            (f"a b 1\nb c {bad}\n", "line 2.*weight")
            for bad in ["-1", "nan", "inf", "1e999", "x", "1e", ""]
        ),
        ("a b x\nb c 1\n", "line 1.*weight"),
        ("a b\nb c\nc d 1\n", "line 3"),
        ("a;b;1.234\nb;c;2,5\n", "line 1.*one decimal mark"),
        ("a;b;1.234\nb;c;20\n", "line 1.*--decimal-point"),
        ("target,weight\nb,1\nc,2\n", "one column of nodes"),
        ("a\tb\t1,234\nb\tc\t20\n", "line 1.*--decimal-comma"),
        ("a,b,0,5\nb,c,1,5\n", "--weight"),
        ("p q\na b\nb c\n", "--header or --no-header"),
        ("4 3\n1 2\n2 3\n3 4\n", "count the nodes"),
        ("a,b,1\nb,c,2\nTotal,,3\n", "line 3.*totals"),
        ("a,b,1\nb,c,2\nTotal,all,3\n", "line 3.*totals"),
        ("My roads\na,b,1\nb,c,2\n", "line 1.*title"),
        ("x #tag\n#tag y\nx y\n", "line 2.*comment"),
        ('a,b,1\n"b,c,2\n', "line 2.*quote"),
        ("a b 1\n\nb c 1\na b 1\n", "lines 1 and 4.*--duplicates"),
        (f"a b {2**52}\nb c {2**52}\nc d 1\n", "2\\^53"),
        ("é b\n".encode("cp1252"), "--encoding"),
        ("a b\n".encode("utf-16-le"), "--encoding"),
        ("p max 99999999999 1\na 1 2 3\n", "limit"),
        ("p max 400000000 1\na 1 2 3\n", "far more"),
        ("p max 3 2\na 1 2 3\n", "declares 2"),
        ("p max 3 1\na 1 4 3\n", "line 2.*node number"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1,5\n", "line 3"),
        ("%%MatrixMarket matrix coordinate real general\n2 3 1\n1 2 1\n", "square"),
        ("*Vertices 2\n*Edges\n1 2 heavy\n", "line 3"),
    ],
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_metis_needs_each_edge_at_both_ends(read):
    with pytest.raises(InputError, match=r"line 3.*one end"):
        read("3 2\n2\n1 3\n\n", "a.graph")
    with pytest.raises(InputError, match=r"node 5.*cut short"):
        read("5 2\n2 5\n1\n", "a.graph")


def test_numbers_are_read_exactly_as_python_reads_them():
    rng = np.random.default_rng(0)
    values = (rng.random(3000) * 10.0 ** rng.integers(-30, 30, 3000)).tolist()
    words = [
        form.format(value) for value in values for form in ("{}", "{:.3f}", "{:.25E}", "{:.0f}")
    ]
    rows = next(blocks(" ".join(words).encode() + b"\n"))
    assert rows.numbers(np.arange(len(words))).tolist() == list(map(float, words))


def test_numbers_at_and_beside_ties_are_rounded_correctly():
    rng = np.random.default_rng(1)
    values = (rng.random(2000) * 10.0 ** rng.integers(-6, 40, 2000)).tolist()
    words = []
    with decimal.localcontext(prec=1000):
        for value in values:
            tie = (decimal.Decimal(value) + decimal.Decimal(np.nextafter(value, np.inf))) / 2
            words += [f"{tie:.{places}e}" for places in (15, 16, 17, 18, 19, 45)]
            words += [f"{tie:f}", f"{tie:.100f}1", f"{tie:.900f}1", f"{tie:.900f}"]
    assert numbers_in(words).tolist() == list(map(float, words))


def test_metis_rows_read_the_same_in_any_order(read):
    edges = {("1", "2"): 4, ("1", "3"): 5}
    assert read("3 2 1\n2 4 3 5\n1 4\n1 5\n", "a.graph") == edges
    assert read("3 2 1\n3 5 2 4\n1 4\n1 5\n", "a.graph") == edges
    with pytest.raises(InputError, match="weights 5 and 6"):
        read("3 2 1\n2 4 3 5\n1 4\n1 6\n", "a.graph")


def test_many_names_across_many_blocks():
    rng = np.random.default_rng(0)
    words = [f"{'x' * (number % 20)}{number}" for number in rng.integers(0, 30_000, 100_000)]
    names = Names()
    numbers = [
        names.number(rows, rows.column(0)) for rows in blocks("\n".join([*words, ""]).encode())
    ]
    found = names.finish()
    assert found == list(dict.fromkeys(words))
    assert [found[number] for number in np.concatenate(numbers)] == words


@pytest.mark.parametrize(
    "path",
    [*sorted(CASES.glob("fmt_*")), CASES / "nx_dicts.edges", *map(REPORTED.joinpath, RECENT)],
    ids=lambda path: path.name,
)
def test_damaged_files_give_a_graph_or_a_clear_error(read, path):
    rng, original = np.random.default_rng(0), path.read_bytes()
    pieces = [
        *(bytes([byte]) for byte in b' \t\n\r,;:"#%*{}-.e019\0\xff'),
        b"9" * 12,
        b"9" * 400,
        b"",
    ]
    for _ in range(200):
        data = bytearray(original)
        for _ in range(rng.integers(1, 5)):
            at = rng.integers(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 9, 999])] = pieces[rng.integers(len(pieces))]
        try:
            assert all(0 <= weight < np.inf for weight in read(bytes(data), path.name).values())
        except InputError as error:
            assert str(error)


def test_random_text_gives_a_graph_or_a_clear_error(read):
    rng = np.random.default_rng(0)
    pieces = [*'  \t\n\n\n,,;:"#0123ab', "u", "v", "source", "target", "{}", "é", "\u00a0", "1,5"]
    for _ in range(4000):
        try:
            assert isinstance(read("".join(rng.choice(pieces, rng.integers(1, 25)))), dict)
        except InputError as error:
            assert str(error)
