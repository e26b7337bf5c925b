"""Images and marks as other programs write them."""

import numpy as np
import pytest
from support import ROOT, overlap, pixels_of, read_rows

FOLDER = ROOT / "tests/reported/images"
# These may be refused, and we do refuse them, with these words.
REFUSED = {"ij_trunc.tif": "6 pages", "box_norm.txt": "in fractions"}


@pytest.mark.parametrize("case", read_rows(FOLDER / "cases.tsv"), ids=lambda row: row["arguments"])
def test_reported(graphcut, case):
    words = case["arguments"].split()
    arguments = [FOLDER / word if (FOLDER / word).is_file() else word for word in words]
    kind, _, wanted = case["right"].removesuffix(" or refused").partition(" ")
    if causes := [REFUSED[word] for word in words if word in REFUSED]:
        assert graphcut(*arguments).is_refusal(*causes)
    elif kind == "prints":
        assert wanted in graphcut(*arguments).out
    elif kind == "iou":
        assert graphcut(*arguments, "--mask", "m.png").status == 0
        assert overlap(pixels_of("m.png") > 0, pixels_of(FOLDER / wanted) > 0) > 0.9
    else:
        sizes = graphcut(*arguments, "--json").json["sizes"]
        expected = list(map(int, wanted.split()))
        if kind == "sizes":
            assert sizes == pytest.approx(expected, abs=0.03 * np.sum(expected))
        else:
            assert [sum(sizes)] == expected if kind == "pixels" else sum(sizes) > 0
