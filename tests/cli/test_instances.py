import runpy
import sys

import numpy as np
import pytest
import tifffile
from support import ROOT

import graphcut_cli


@pytest.fixture
def field(graphcut, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["make_field.py", "."])
    runpy.run_path(ROOT / "examples/count/make_field.py")
    return "field.tif"


def test_the_example_is_counted(graphcut, field):
    record = graphcut("mincut", field, "--instances", "-o", "labels.tif", "--json").json
    scores = graphcut("score", "labels.tif", "truth.tif", "--json").json
    assert scores["f1"] > 0.97 and scores["found"] == len(record["confidence"]) == record["value"]
    labels = graphcut_cli.cut_out(field, instances=True).labels
    assert np.array_equal(labels, tifffile.imread("labels.tif"))
    assert graphcut_cli.score(labels, "truth.tif", kind="instances").f1 == scores["f1"]


def test_a_diameter_is_checked(graphcut, field):
    assert graphcut("mincut", field, "--diameter", 20).is_refusal("--instances", status=2)
    assert graphcut("mincut", field, "--instances", "--diameter", 0).is_refusal(
        "--diameter", status=2
    )
    labels = graphcut_cli.cut_out(field, instances=True, diameter=22).labels
    assert graphcut_cli.score(labels, "truth.tif").f1 > 0.97


def test_a_z_stack_is_a_volume(graphcut):
    z, y, x = np.indices((16, 60, 90))
    balls = sum(
        np.sqrt((2 * z - 16) ** 2 + (y - 30) ** 2 + (x - at) ** 2) < 9 for at in (20, 37, 70)
    )
    metadata = {"axes": "ZYX", "spacing": 2, "unit": "um"}
    tifffile.imwrite(
        "z.tif", np.uint16(900) * (balls > 0), imagej=True, resolution=(1, 1), metadata=metadata
    )
    assert graphcut("mincut", "z.tif", "--instances", "-o", "labels.tif").status == 0
    labels = tifffile.imread("labels.tif")
    assert labels.shape == balls.shape and labels.max() == 3


def test_clicks_drop_or_choose_objects():
    y, x = np.indices((90, 240))
    truth = sum(at * (np.hypot(y - 45, x - 48 * at) < 16) for at in (1, 2, 3, 4))
    pixels = np.uint8(np.random.default_rng(0).normal(60 + 120 * (truth > 0), 5))
    rest = graphcut_cli.cut_out(pixels, instances=True, avoid=[(96, 45), (5, 5)])
    assert graphcut_cli.score(rest.labels, truth * (truth != 2)).f1 == 1
    assert rest.labels.max() == len(rest.confidence) == 3
    chosen = graphcut_cli.cut_out(pixels, instances=True, point=[(192, 45), (48, 45)])
    assert np.mean(chosen.labels == np.array([0, 2, 0, 0, 1])[truth]) > 0.99
