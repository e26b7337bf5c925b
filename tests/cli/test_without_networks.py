"""What `--pretrained` does before it needs a network. The rest is in tests/pretrained."""

import subprocess
import sys

import numpy as np
import pytest
from support import CASES, PHOTO, make_photos


def test_without_the_extra_one_line_says_how_to_get_it(graphcut, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    make_photos("in", 2)
    for command in (["ncut", "in", "--pretrained"], ["download"]):
        assert graphcut(*command).is_refusal("pip install", "[pretrained]")


@pytest.mark.parametrize(
    ("path", "options", "words"),
    [
        (PHOTO, "--models here", "without --pretrained"),
        (PHOTO, "--pretrained --graph pixels", "--graph pixels"),
        (CASES / "two_nodes.edges", "--pretrained", "graphs"),
    ],
)
def test_it_is_refused_where_it_would_be_ignored(graphcut, path, options, words):
    assert graphcut("ncut", path, *options.split()).is_refusal("ignored", words, status=2)


def test_nothing_of_the_networks_is_imported_unless_asked_for():
    script = f"""
import sys, graphcut_cli as gc
gc.segment({str(PHOTO)!r}), gc.cut_out({str(PHOTO)!r}, point=(290, 150))
print([name for name in sys.modules if name.startswith(("onnx", "huggingface", "safetensors"))])"""
    assert subprocess.check_output([sys.executable, "-P", "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("options", "words", "status"),
    [
        ("--point 600,10", "outside the image", 1),
        ("--point 0.4,0.6", "fractions", 1),
        ("--point 5,5 --avoid 5.2,5", "both", 1),
        ("--point 5", "X,Y", 2),
        ("--avoid 5,5", "Add --point, --box or --auto", 2),
    ],
)
def test_bad_clicks_are_named(graphcut, options, words, status):
    assert graphcut("mincut", PHOTO, *options.split()).is_refusal(words, status=status)


def test_a_summary_names_the_doubtful_results(graphcut):
    make_photos("in", 2)
    np.save("in/flat.npy", np.zeros((30, 40), np.uint8))
    assert (
        "1 doubtful result, worst first: in/flat.npy (0.00)"
        in graphcut("mincut", "in", "--auto").err
    )
