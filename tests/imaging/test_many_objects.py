import json

import numpy as np
import pytest
from support import overlap, pixels_of, save

import graphcut_cli as gc
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.objects.cutting import cut_objects
from graphcut_cli.imaging.objects.marks import Marks, Sketch, Stroke
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.shapes.fields import extent_of
from graphcut_cli.imaging.shapes.sight import Sight

ROWS, COLUMNS = np.mgrid[:160, :240]
ORANGE, GREEN = (200, 120, 60), (90, 200, 110)


def disc(x, y, radius):
    return np.hypot(COLUMNS - x, ROWS - y) < radius


def picture(*things):
    pixels = np.full((*ROWS.shape, 3), (40, 60, 90), float)
    for mask, color in things:
        pixels[mask] = color
    return (pixels + np.random.default_rng(0).normal(0, 6, pixels.shape)).astype(np.uint8)


def box(mask):
    return extent_of(mask).grown(4)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize("front", [disc(150, 80, 40), disc(95, 80, 18)], ids=["beside", "within"])
def test_overlapping_boxes_part_at_the_edge_in_any_order(front, order):
    back = disc(100, 80, 55)
    wanted = [(back & ~front, back), (front, front)]
    pixels = picture((back, ORANGE), (front, GREEN))
    labels = gc.cut_out(pixels, box=[box(wanted[at][1]) for at in order]).labels
    for number, at in enumerate(order, 1):
        assert overlap(labels == number, wanted[at][0]) > 0.96


def test_strokes_on_like_objects_leave_no_gap_between_them():
    discs = [disc(x, 80, 40) for x in (55, 120, 185)]
    strokes = np.zeros(ROWS.shape, np.uint8)
    strokes[150] = 2
    for label, x in [(1, 55), (3, 120), (4, 185)]:
        strokes[80, x - 10 : x + 10] = label
    labels = gc.cut_out(picture(*((each, ORANGE) for each in discs)), scribbles=strokes).labels
    assert overlap(labels > 0, np.any(discs, axis=0)) > 0.98
    assert min(overlap(labels == at, each) for at, each in enumerate(discs, 1)) > 0.8


def test_a_box_given_twice_is_one_object_and_one_doubt():
    thing = disc(100, 80, 40)
    result = gc.cut_out(picture((thing, ORANGE)), box=[box(thing)] * 2)
    assert overlap(result.labels == 1, thing) > 0.98
    assert result.confidence[1] == 0


@pytest.mark.parametrize("rough", [disc(100, 80, 52), disc(103, 78, 39)], ids=["lasso", "shifted"])
def test_a_rough_outline_moves_to_the_edge_and_leaves_a_like_neighbor(rough):
    thing = disc(100, 80, 40)
    image = read_image(picture((thing, ORANGE), (disc(150, 130, 14), ORANGE)))
    sketch = Sketch(box=extent_of(rough), rough=rough[extent_of(rough).slices])
    labels = cut_objects(image, Marks(shape=image.shape, sketches=(sketch,))).labels
    assert overlap(labels == 1, thing) > 0.98


def test_strokes_hold_at_their_width():
    thing = disc(100, 80, 40)
    image, across = read_image(picture((thing, ORANGE))), np.array([[50.0, 80], [150, 80]])
    sketch = Sketch(box=box(thing), strokes=(Stroke(across, 7, False),))
    labels = cut_objects(image, Marks(shape=image.shape, sketches=(sketch,))).labels
    assert not labels[77:84].any() and labels[55, 100] == labels[105, 100] == 1


@pytest.mark.parametrize("seed", range(5))
def test_twenty_boxes_share_few_windows_that_hold_them(seed):
    rng = np.random.default_rng(seed)
    sight = Sight(None, np.zeros((1500, 2000, 3), np.uint8))
    corners = rng.integers(0, (1700, 1200), (20, 2))
    boxes = [Box(*each, *(each + rng.integers(20, 300, 2))) for each in corners]
    sight.plan(boxes)
    windows = list(map(sight.window_for, boxes))
    assert len(set(windows)) <= 6
    assert all(each.within(window) == each for each, window in zip(boxes, windows, strict=True))


class TestCorrections:
    LARGE, SMALL, FAINT = disc(90, 80, 45), disc(190, 50, 20), disc(190, 120, 18)
    PIXELS = picture((LARGE, ORANGE), (SMALL, GREEN), (FAINT, (48, 66, 98)))

    def cut(self, **marks):
        return gc.cut_out(self.PIXELS, auto=True, **marks).labels

    def test_marks_that_agree_change_nothing(self):
        assert np.array_equal(self.cut(point=(90, 80), avoid=(5, 5)), self.cut())

    def test_a_click_removes_one_thing(self):
        before = self.cut() > 0
        assert overlap(before, self.LARGE | self.SMALL) > 0.98
        assert np.array_equal(self.cut(avoid=(190, 50)) > 0, before & (COLUMNS < 150))

    def test_a_click_adds_one_thing(self):
        before, after = self.cut() > 0, self.cut(point=(190, 120)) > 0
        assert (after >= before).all() and overlap(after & ~before, self.FAINT) > 0.7

    def test_a_box_says_where_the_object_is(self):
        assert overlap(self.cut(box=box(self.SMALL)) == 1, self.SMALL) > 0.97

    def test_a_stroke_of_another_label_takes_its_thing_over(self):
        strokes = np.zeros(ROWS.shape, np.uint8)
        strokes[50, 180:200] = 3
        labels = self.cut(scribbles=strokes)
        assert overlap(labels == 1, self.LARGE) > 0.97 and overlap(labels == 2, self.SMALL) > 0.9

    @pytest.mark.parametrize("seed", range(6))
    def test_marks_hold(self, seed):
        on, off = np.random.default_rng(seed).integers(0, (240, 160), (2, 4, 2))
        labels = self.cut(point=on.tolist(), avoid=off.tolist())
        assert labels[*on.T[::-1]].all() and not labels[*off.T[::-1]].any()


@pytest.mark.parametrize("option", ["--scribbles", "--box", "--marks"])
def test_in_a_folder_only_some_images_need_corrections(graphcut, tmp_path, option):

    for name in "ab":
        save(f"in/{name}.png", TestCorrections.PIXELS)
    (tmp_path / "marks").mkdir()
    command = ["mincut", "in", "--auto", option, "marks/", "--mask", "out/", "--resume", "--json"]
    graphcut(*command)
    assert pixels_of("out/a.png")[50, 190] == 255
    untouched = (tmp_path / "out/b.png").stat().st_mtime_ns
    if option == "--scribbles":
        save("marks/a.png", disc(190, 50, 3) * np.uint8(2))
    elif option == "--box":
        (tmp_path / "marks/a.txt").write_text("40,30,140,130")
    else:
        shape = {"label": "background", "shape_type": "point", "points": [[190, 50]]}
        (tmp_path / "marks/a.json").write_text(json.dumps({"shapes": [shape]}))
    graphcut(*command)
    assert overlap(pixels_of("out/a.png") > 0, TestCorrections.LARGE) > 0.97
    assert (tmp_path / "out/b.png").stat().st_mtime_ns == untouched
