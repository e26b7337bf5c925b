"""The marking page keeps the networks' passes, and they must have no say in later cuts."""

import json
from pathlib import Path

import numpy as np
import pytest
from marking_page import Client, box, click, output_of, serving, stroke
from support import PHOTO, pixels_of, save

SPOON, CUP = click(362, 282, "spoon"), box(166, 12, 416, 310, "cup", 2)
HANDLE = stroke([[205, 250], [207, 272], [222, 292]], "cup", 2)
STEPS = [
    [box(320, 225, 410, 330, "spoon")],
    [SPOON, CUP, HANDLE],
    [click(120, 250, "_background_"), SPOON],
]


@pytest.mark.parametrize("options", [[], ["--auto"], ["--like", PHOTO, "rim.png"]])
def test_the_shown_command_gives_the_same_bytes(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    y, x = np.indices(pixels_of(PHOTO).shape[:2])
    save("rim.png", np.uint8(255) * (np.hypot((x - 290) / 118, (y - 112) / 95) < 1))
    with serving(PHOTO, "--marks", "m.json", "--pretrained", *options) as server:
        client = Client(server)
        for shapes in STEPS:
            assert client.cut("draft", shapes)["outlines"]
            assert client.cut("mask", shapes) == output_of(client.save(shapes)[1]["command"])


def test_a_stroke_on_the_handle_leaves_the_cup_whole(graphcut):
    Path("m.json").write_text(json.dumps({"shapes": [CUP, HANDLE]}))
    assert graphcut("mincut", PHOTO, "--marks", "m.json", "--pretrained", "-o", "o.png").status == 0
    assert pixels_of("o.png")[[60, 150, 270], [290, 290, 215]].all()
