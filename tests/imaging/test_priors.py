"""What the built-in priors promise: clicks that count, boxes that find, and honest confidence."""

import numpy as np
import pytest
from marking import box_around, scribbles_for
from support import PHOTO, disc, overlap, pixels_of

import graphcut_cli as gc

PIXELS, INSIDE = disc(150, 200)
CENTRE = (80, 67)
Y, X = np.indices((150, 200))
RADIUS = np.hypot(Y - 75, X - 100)


def drawn(mask):
    noise = np.random.default_rng(0).normal(0, 4, (*mask.shape, 3))
    return (np.where(mask[..., None], (190, 60, 50), (70, 110, 160)) + noise).astype(np.uint8)


@pytest.mark.parametrize("margin", [0.03, 0.2])
@pytest.mark.parametrize(
    "shape",
    [
        (RADIUS > 35) & (RADIUS < 48),
        (RADIUS > 35) & (RADIUS < 48) & (X < 115),
        (abs(X - 100) < 50) & (abs(Y - 75) < 45) & ((X < 62) | (Y > 108)),
    ],
    ids=["ring", "crescent", "corner"],
)
def test_the_middle_of_a_box_need_not_be_object(shape, margin):
    assert overlap(gc.cut_out(drawn(shape), box=box_around(shape, margin)).mask(), shape) > 0.99


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("box", [(0, 0, 200, 150), (20, 20, 90, 80), (5, 5, 8, 8), (9, 0, 10, 150)])
def test_a_box_finds_something_unless_the_image_is_flat(box, exact):
    noise = np.random.default_rng(0).integers(100, 120, (150, 200, 3), np.uint8)
    result = gc.cut_out(noise, box=box, exact=exact)
    left, top, right, bottom = box
    assert result.mask().sum() == result.mask()[top:bottom, left:right].sum() > 0
    assert result.confidence[0] < 0.6


def test_one_click_picks_one_of_two_like_objects():
    found = gc.cut_out(np.hstack([PIXELS, PIXELS]), point=[CENTRE]).mask()
    assert overlap(found, np.hstack([INSIDE, INSIDE & False])) > 0.99


def test_a_second_click_adds_the_other():
    found = gc.cut_out(np.hstack([PIXELS, PIXELS]), point=[CENTRE, (280, 67)]).mask()
    assert overlap(found, np.hstack([INSIDE, INSIDE])) > 0.99


@pytest.mark.parametrize("marks", [{"point": [(290, 150)]}, {"box": (60, 5, 500, 395)}])
@pytest.mark.parametrize(("option", "x", "y"), [("avoid", 250, 60), ("point", 470, 60)])
def test_a_click_wins_the_area_around_it(marks, option, x, y):
    clicked = marks | {option: [*marks.get(option, []), (x, y)]}
    around = gc.cut_out(pixels_of(PHOTO), **clicked).mask()[y - 6 : y + 7, x - 6 : x + 7]
    assert np.mean(around == (option == "point")) > 0.9


@pytest.mark.parametrize(
    "marks",
    [
        {},
        {"box": box_around(INSIDE, 0.1)},
        {"point": [CENTRE]},
        {"scribbles": scribbles_for(INSIDE)},
        {"trimap": np.where(scribbles_for(INSIDE) == 1, 255, 128 * (X > 20)).astype(np.uint8)},
    ],
    ids=["border", "box", "click", "strokes", "trimap"],
)
def test_a_clean_disc_is_confident(marks):
    assert gc.cut_out(PIXELS, **marks).confidence[0] > 0.85


def test_an_empty_mask_has_no_confidence():
    assert gc.cut_out(np.zeros((40, 50), np.uint8)).confidence == [0]


@pytest.mark.parametrize("margin", [3, 6, 9])
def test_a_faint_object_is_not_just_its_box(margin):
    rows, columns = np.indices((120, 160))
    inside = np.hypot(rows - 60, columns - 90) < 20
    pixels = (185 + 5 * inside + np.random.default_rng(0).integers(0, 2, inside.shape)).astype(
        np.uint8
    )
    pixels[:, :20] = 0
    box = (70 - margin, 40 - margin, 110 + margin, 80 + margin)
    assert overlap(gc.cut_out(pixels, box=box).mask(), inside) > 0.97
