"""Tables of points, as programs and people write them."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from support import ROOT, pixels_of, read_rows

import graphcut_cli as gc
from graphcut_cli.feedback import collect_notes
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.reader import read_listing

GROUPS = np.arange(60) % 2
POINTS = (np.random.default_rng(0).normal(size=(60, 2)) + 7 * GROUPS[:, None]).round(4)
FRAME = pd.DataFrame(POINTS, columns=["width", "height"])
ROWS, NAMES = list(range(1, 61)), [f"plant {row}" for row in range(60)]
FROM_ZERO, FROM_ONE = list(map(str, range(60))), list(map(str, ROWS))
NCUT = "ncut", "t.csv", "--format", "points"


def typed(header, row):
    lines = [row.format(at + 1, *point) for at, point in enumerate(POINTS)]
    return lambda path: path.write_text("\n".join([header, *lines]), "utf-8")


def frame(table, **options):
    return lambda path: table.to_csv(path, **{"index": False} | options)


WRITERS = {
    "pandas": (frame(FRAME), ROWS),
    "pandas, index": (frame(FRAME, index=True), FROM_ZERO),
    "pandas, numbered": (frame(pd.DataFrame(POINTS)), ROWS),
    "pandas, numbered, index": (frame(pd.DataFrame(POINTS), index=True), FROM_ZERO),
    "pandas, no header": (frame(FRAME, index=True, header=False), FROM_ZERO),
    "names last": (frame(FRAME.assign(kind="a", name=NAMES), sep="\t"), NAMES),
    "names first": (frame(FRAME.set_axis(NAMES), index=True, header=False), NAMES),
    "ids": (frame(FRAME.assign(CustomerID=np.arange(60) * 7)), [str(7 * n) for n in range(60)]),
    "serial numbers": (
        frame(FRAME.assign(**{"Patient No.": np.arange(60) * 7})),
        [str(7 * n) for n in range(60)],
    ),
    "years": (typed("sample,2019,2020,species", "plant {0},{1},{2},a"), [*NAMES[1:], "plant 60"]),
    "numeric class": (frame(FRAME.assign(**{"class": GROUPS * 100})), ROWS),
    "class as y": (frame(FRAME.assign(y=GROUPS)), ROWS),
    "dates": (frame(FRAME.assign(day="01.02.2024", ok=True)), ROWS),
    "spreadsheet": (
        frame(FRAME, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n"),
        ROWS,
    ),
    "spaces and commas": (frame(FRAME, sep=" ", decimal=","), ROWS),
    "title": (typed("Plants of 2024,,,\n,,,\n,width,height,", ",{1},{2},"), ROWS),
    "write.csv": (typed('"","a","b","Species"', '"{0}",{1},{2},"setosa"'), FROM_ONE),
    "write.table": (typed('"a" "b"', '"{0}" {1} {2}'), FROM_ONE),
    "savetxt": (lambda path: np.savetxt(path, POINTS), ROWS),
    "savetxt, class": (lambda path: np.savetxt(path, np.c_[POINTS, GROUPS]), ROWS),
    "savetxt, header": (
        lambda path: np.savetxt(path, np.c_[GROUPS, POINTS], delimiter=",", header="label,a,b"),
        ROWS,
    ),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_every_writer_gives_the_same_points(tmp_path, writer):
    write, names = WRITERS[writer]
    write(path := tmp_path / "t.csv")
    with collect_notes():
        listing = read_listing(str(path), GraphOptions(format="points"))
    assert np.array_equal(listing.points.coordinates, POINTS) and list(listing.names) == names


@pytest.mark.parametrize("writer", WRITERS)
def test_points_do_not_pass_for_edges(graphcut, writer):
    WRITERS[writer][0](Path("t.csv"))
    is_ragged = writer in ("title", "spaces and commas")
    assert graphcut("ncut", "t.csv").is_refusal("line 1" if is_ragged else "--format points")


def test_whole_measurements_do_not_pass_for_edges(graphcut):
    table = {"age": 20 + GROUPS, "income": 900 + np.arange(60), "score": 5 + GROUPS}
    pd.DataFrame(table).to_csv("t.csv", index=False)
    assert graphcut("ncut", "t.csv").is_refusal("--format points or --format edges")
    assert graphcut("ncut", "t.csv", "--format", "edges").status == 0


@pytest.mark.parametrize("command", ["ncut", "mincut", "karger", "karger-stein"])
def test_the_groups_come_out_in_the_order_of_the_rows(graphcut, command):
    FRAME.to_csv("t.csv", index=False)
    assert graphcut(command, *NCUT[1:], "-o", "p.tsv").err == ""
    rows = [(int(row["node"]), int(row["part"])) for row in read_rows("p.tsv")]
    assert rows == list(zip(ROWS, GROUPS + 1, strict=True))


def test_columns_and_neighbours_can_be_chosen(graphcut):
    FRAME.assign(noise=np.random.default_rng(1).normal(0, 9, 60)).to_csv("t.csv", index=False)
    wanted = gc.ncut(POINTS, format="points", neighbors=30).value
    for columns in ("Width, height", "1,2"):
        record = graphcut(*NCUT, "--columns", columns, "--neighbors", 30, "--json").json
        assert record["value"] == pytest.approx(wanted) and record["edges"] >= 900


def test_a_column_in_large_units_does_not_decide_alone(graphcut):
    FRAME.assign(cost=np.random.default_rng(1).random(60) * 1e5).to_csv("t.csv", index=False)
    assert "'cost' would outweigh" in graphcut(*NCUT, "-o", "p.tsv").err
    assert gc.score("p.tsv", GROUPS).ari == 1
    assert graphcut(*NCUT, "--no-rescale", "-o", "p.tsv").err == ""
    assert gc.score("p.tsv", GROUPS).ari < 0.2


@pytest.mark.parametrize("values", [(0, 1), (2007, 2008, 2009)])
def test_a_flag_or_a_year_does_not_decide_alone(graphcut, values):
    rng = np.random.default_rng(0)
    groups = np.arange(300) % 2
    table = pd.DataFrame(rng.normal(size=(300, 2)) + 5 * groups[:, None], columns=["a", "b"])
    table.assign(c=rng.choice(values, 300) * 1000).to_csv("t.csv", index=False)
    graphcut(*NCUT, "-o", "p.tsv")
    assert gc.score("p.tsv", groups).ari > 0.95
    table.assign(c=rng.choice(values, 300) * 5).to_csv("t.csv", index=False)
    assert "the few values of 'c' part the rows" in graphcut(*NCUT).err
    table.assign(c=np.where(np.arange(300) < 3, 5, 0)).to_csv("t.csv", index=False)
    assert "part the rows" not in graphcut(*NCUT).err


def test_wavelengths_are_a_header(graphcut):
    pd.DataFrame(np.c_[POINTS, POINTS], columns=[400, 410, 420, 430]).to_csv("t.csv", index=False)
    points = read_listing("t.csv", GraphOptions(format="points")).points
    assert points.titles == ["400", "410", "420", "430"] and len(points.coordinates) == 60


def test_a_column_with_units_is_not_dropped_as_text(graphcut):
    FRAME.assign(mass=[f"{row}.5 kg" for row in ROWS]).to_csv("t.csv", index=False)
    assert graphcut(*NCUT).is_refusal("without units")
    FRAME.assign(dose=[f"{group}0 mg" for group in GROUPS]).to_csv("t.csv", index=False)
    assert "and not 'dose'" in graphcut(*NCUT).err


def test_graphml_is_not_scored_as_a_table(graphcut):
    FRAME.assign(label=GROUPS).to_csv("t.csv", index=False)
    graphcut(*NCUT, "-o", "p.graphml")
    assert graphcut("score", "p.graphml", "t.csv").is_refusal("as .tsv or .csv")


@pytest.mark.parametrize("missing", ["", "NA", "nan", "?"])
def test_a_row_that_lacks_a_value_is_in_no_part(graphcut, missing):
    table = FRAME.copy()
    table.loc[3, "height"] = None
    table.to_csv("t.csv", index=False, na_rep=missing)
    assert "'height' on line 5" in graphcut(*NCUT, "-o", "p.tsv", "--overlay", "p.png").err
    assert [row["node"] for row in read_rows("p.tsv") if row["part"] == "0"] == ["4"]
    assert (
        graphcut(*NCUT, "--largest-component", "--overlay", "p.png", "--json").json["nodes"] == 59
    )


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("a,b\n1,2\n3,4o\n5,6", "", "line 3: '4o' in 'b'"),
        ("a,b\n1,2\n3,inf\n5,6", "", "not a finite number"),
        ('a,b\n1.5,"$1,200"\n3,$4\n5,$6', "", "without units"),
        ('a,b\n1,"1,200"\n3,4\n5,6', "", "thousands separator"),
        ("a,b\n1,2\n3,4,5\n5,6", "", "3 fields where 2"),
        ("a,b\n1,2\n3,\n5,\n7,8", "", "missing in 2 rows"),
        ("name,a\nx,1\ny,2\nTotal,3", "", "totals row"),
        ("name,a\nx,1\n#y,2\nz,3", "", "start a comment"),
        ("name,a\n#1,1\n#2,2", "", "in quotes"),
        ("name,kind\nx,a\ny,b", "", "no column holds coordinates"),
        ("source,target,weight\n1,2,3\n2,3,1", "", "an edge list"),
        ("a,b\n1,2", "", "two rows"),
        ("name,a\nx,1\ny,2\nFrom the survey", "", "line 4 has no coordinates"),
        ("a,b\n1,2\n3,4", "--columns a,c", "'c' does not name one column"),
    ],
)
def test_bad_tables_are_refused_by_their_cause(graphcut, text, options, words):
    Path("t.csv").write_text(text)
    assert graphcut(*NCUT, *options.split()).is_refusal(words)


@pytest.mark.parametrize(
    "options", ["--neighbors 5", "--columns a", "--format points --weight a", "--no-rescale"]
)
def test_options_that_would_be_ignored_are_refused(graphcut, options):
    FRAME.to_csv("t.csv")
    assert graphcut("ncut", "t.csv", *options.split()).is_refusal("ignored", status=2)


def test_arrays_and_frames_are_points_too(tmp_path):
    np.save(tmp_path / "t.npy", POINTS)
    named = FRAME.assign(label=GROUPS, kind="a").set_axis(NAMES)
    for source in (POINTS, POINTS.tolist(), POINTS[:, 0], FRAME, named, tmp_path / "t.npy"):
        cut = gc.ncut(source, format="points")
        assert np.array_equal(cut.labels, GROUPS + 1)
        assert list(cut.nodes) == (NAMES if source is named else ROWS)


@pytest.mark.parametrize("columns", ["1", "1,2", "1,2,3"])
def test_the_overlay_is_a_scatter_plot(graphcut, columns):
    FRAME.set_axis(["$x$", "<y>"], axis=1).assign(z=1.5).to_csv("t.csv", index=False)
    for name in ("one.svg", "two.svg", "three.png"):
        assert graphcut(*NCUT, "--columns", columns, "--overlay", name).status == 0
    texts = {element.text for element in ElementTree.parse("one.svg").iter()}
    assert {"1: 30", "2: 30"} <= texts and ("$x$" in texts) == (columns != "1,2,3")
    assert Path("one.svg").read_bytes() == Path("two.svg").read_bytes()
    assert (pixels_of("three.png")[..., :3] == (230, 159, 0)).all(axis=2).any()


def test_the_example_is_clustered_by_its_shapes():
    path = ROOT / "examples/shapes.csv"
    assert gc.score(gc.ncut(path, 3, format="points"), path).ari == 1
