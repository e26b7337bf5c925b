"""Scribbles as paint programs, labelme and a GIS save them."""

import numpy as np
import PIL.Image
import pytest
import tifffile
from support import disc, overlap, pixels_of, save

PIXELS, INSIDE = disc()
STROKES = np.zeros(INSIDE.shape, np.uint8)
STROKES[26:29, 25:40], STROKES[55:58] = 1, 2
LABELME = {0: (0, 0, 0), 1: (128, 0, 0), 2: (0, 128, 0), 3: (128, 128, 0), 255: (224, 224, 192)}


@pytest.fixture
def cut(graphcut):
    save("disc.png", PIXELS)
    return lambda *marks: graphcut("mincut", "disc.png", "--mask", "m.png", "--scribbles", *marks)


def indexed(indices, colors):
    picture = PIL.Image.fromarray(indices.astype(np.uint8))
    picture.putpalette([part for index in range(256) for part in colors.get(index, (0, 0, 0))])
    return picture


def with_corner(label):
    labels = STROKES.copy()
    labels[:3, :3] = label
    return labels


def found_the_disc(run):
    return run.status == 0 and overlap(pixels_of("m.png") > 0, INSIDE) > 0.95


@pytest.mark.parametrize("mode", ["P", "RGB"])
@pytest.mark.parametrize("green", [(34, 177, 76), (0, 176, 80), (76, 175, 80)])
def test_muted_greens_mark_the_object(cut, mode, green):
    colors = {0: (255, 255, 255), 1: (237, 28, 36), 2: green}
    indexed(np.take([0, 2, 1], STROKES), colors).convert(mode).save("s.png")
    assert found_the_disc(cut("s.png"))


def test_windows_palette_is_not_labelme_s(cut):
    colors = LABELME | {9: (255, 0, 0), 10: (0, 255, 0)}
    indexed(np.take([0, 10, 9], STROKES), colors).save("s.bmp")
    assert found_the_disc(cut("s.bmp"))


def test_labelme_s_ignored_class_is_unmarked(cut):
    indexed(with_corner(255), LABELME).save("s.png")
    assert found_the_disc(cut("s.png"))


@pytest.mark.parametrize(
    "picture",
    [
        lambda labels: indexed(labels, LABELME | {4: (0, 0, 128)}),
        lambda labels: indexed(labels, {1: (0, 255, 0), 2: (255, 0, 0), 4: (0, 0, 255)}),
        PIL.Image.fromarray,
        lambda labels: PIL.Image.fromarray(labels).convert("P"),
        lambda labels: PIL.Image.fromarray(labels).convert("RGB"),
    ],
)
def test_label_4_is_object_3_and_the_gap_is_no_object(cut, picture):
    pixels, labels = PIXELS.copy(), STROKES.copy()
    pixels[5:25, 60:75], labels[10:20, 66:68] = 255, 4
    save("disc.png", pixels)
    picture(labels).save("s.png")
    assert cut("s.png", "-o", "l.png").status == 0
    found = pixels_of("l.png")
    assert set(np.unique(found)) == {0, 1, 3}
    assert overlap(found == 1, INSIDE) > 0.95 and overlap(found == 3, pixels == 255) > 0.95


def test_a_painting_s_soft_edges_are_no_further_objects(cut):
    indexed(with_corner(3), {1: (0, 255, 0), 2: (255, 0, 0), 3: (70, 0, 0)}).save("s.png")
    assert found_the_disc(cut("s.png"))


def test_a_mask_is_not_taken_for_labels(cut):
    assert cut(save("s.png", INSIDE * np.uint8(255))).is_refusal("grey with values")


@pytest.mark.parametrize("labels", [with_corner(255), STROKES == 1])
def test_labelme_s_colours_never_pass_for_strokes(cut, labels):
    indexed(labels, LABELME).convert("RGB").save("s.png")
    assert cut("s.png", "--box", "10,5,55,50").is_refusal("labelme")


def test_strokes_in_other_colours_are_noted(cut):
    indexed(STROKES, {1: (0, 0, 255), 2: (255, 255, 0)}).convert("RGB").save("s.png")
    assert "no green or red" in cut("s.png", "--box", "10,5,55,50").err


@pytest.mark.parametrize(("dtype", "missing"), [("u1", 255), ("i2", -9999), ("f4", np.nan)])
def test_no_data_is_unmarked(cut, dtype, missing):
    labels = np.where(STROKES > 0, STROKES.astype(dtype), missing)
    tifffile.imwrite("s.tif", labels, extratags=[(42113, "s", 0, str(missing))])
    assert found_the_disc(cut("s.tif"))


@pytest.mark.parametrize("ground", [PIXELS, np.zeros_like(PIXELS)])
def test_a_third_colour_is_noted(cut, ground):
    painted = np.dstack([ground] * 3)
    painted[STROKES == 1], painted[STROKES == 2] = (0, 255, 0), (255, 0, 0)
    assert not cut(save("s.png", painted)).err
    painted[2:6, 2:20] = 63, 72, 204
    assert "neither green nor red" in cut(save("s.png", painted)).err
