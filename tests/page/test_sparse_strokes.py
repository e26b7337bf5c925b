"""The few short strokes that are drawn on the page say as much as clicks do."""

import json
from pathlib import Path

import pytest
from marking_page import click, stroke
from support import ROOT, overlap, pixels_of

ON, OFF = stroke([[400, 372], [455, 378]]), stroke([[250, 100], [300, 120]], "_background_")


@pytest.mark.parametrize("shapes", [[ON], [click(428, 375), OFF], [ON, OFF]])
def test_the_object_needs_no_strokes_around_it(graphcut, shapes):
    Path("m.json").write_text(json.dumps({"shapes": shapes}))
    graphcut("mincut", ROOT / "images/cell.png", "--marks", "m.json", "--mask", "found.png")
    truth = pixels_of(ROOT / "tests/quality/truth/cell.png") == 2
    assert overlap(pixels_of("found.png") > 0, truth) > 0.8
