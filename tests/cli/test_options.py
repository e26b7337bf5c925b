import pytest
from support import CASES, make_photos

from graphcut_cli.outputs import graphs, images
from graphcut_cli.outputs.table import OUTPUTS

IMAGE, GRAPH = CASES / "disc_gray8.png", CASES / "two_nodes.edges"


@pytest.mark.parametrize(
    ("command", "path", "options", "ignored"),
    [
        ("mincut", IMAGE, "--box 1,1,9,9 --radius 9", "--radius"),
        ("mincut", IMAGE, "--auto --graph regions", "--graph"),
        ("mincut", IMAGE, "--auto --save-graph g.tsv", "--save-graph"),
        ("mincut", IMAGE, "--undirected", "--undirected"),
        ("ncut", IMAGE, "--no-header", "--no-header"),
        ("ncut", IMAGE, "--largest-component", "--largest-component"),
        ("ncut", IMAGE, "--keep 0 -o l.png", "--keep"),
        ("hcs", IMAGE, "--mask m.png --background red", "--background"),
        ("karger", GRAPH, "--page 1", "--page"),
        ("ncut", GRAPH, "--graph pixels", "--graph"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(graphcut, command, path, options, ignored):
    result = graphcut(command, path, *options.split())
    assert result.is_refusal(f"{ignored} would be ignored", status=2)


def test_in_a_batch_an_option_needs_one_input_that_takes_it(graphcut):
    make_photos("in", 1)
    assert graphcut("ncut", "in", "--unweighted").is_refusal("--unweighted", status=2)
    assert graphcut("ncut", "in", GRAPH, "--unweighted", "--page", 1).status == 0


@pytest.mark.parametrize(
    "options", ["-k 2 --parts 3", "-o a.tsv -o b.tsv", "--header --no-header", "--seed=1 --seed=1"]
)
def test_an_option_with_one_value_is_given_once(graphcut, options):
    assert graphcut("ncut", GRAPH, *options.split()).is_refusal("given twice", status=2)


def test_a_switch_may_be_repeated(graphcut):
    assert graphcut("ncut", GRAPH, "-q", "--quiet").status == 0


def test_each_output_has_a_writer_for_each_kind_of_input():
    for kind, writers in [("graph", graphs), ("image", images)]:
        own = (
            name
            for name, each in vars(writers).items()
            if getattr(each, "__module__", "") == writers.__name__
        )
        written = {name.removeprefix("write_") for name in own if name.startswith("write_")}
        written |= {n for n, each in OUTPUTS.items() if each.collector and kind in each.suffixes}
        assert written == {name for name, output in OUTPUTS.items() if kind in output.suffixes}
