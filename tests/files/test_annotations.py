"""Boxes and annotations, as their tools write them."""

import base64
import io
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from data_sets import (
    BOXES,
    HEIGHT,
    NAMES,
    WIDTH,
    coco,
    labelme,
    photos,
    scene,
    shape,
    voc,
    write,
    yolo,
)
from pycocotools import mask as coco_masks

from graphcut_cli.feedback import InputError, collect_notes
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.marks.boxes import NOWHERE
from graphcut_cli.files.marks.reader import read_marked_image
from graphcut_cli.files.marks.sources import MarkSources


@pytest.fixture(autouse=True)
def photo(tmp_path, monkeypatch):
    (tmp_path / "set").mkdir()
    monkeypatch.chdir(tmp_path / "set")
    photos("in/a b.png")


def read(content=None, name="m.json", image="in/a b.png", corrects=False, **sources):
    if content is not None:
        sources["marks"] = write(name, content)
    return read_marked_image(image, ImageOptions(), MarkSources(**sources), corrects)[1]


def boxes(marks):
    return [sketch.box for sketch in marks.sketches]


def names(marks):
    return [sketch.identity.name for sketch in marks.sketches]


def rough(sketch):
    mask = np.zeros((HEIGHT, WIDTH), bool)
    mask[sketch.box.slices] = sketch.rough
    return mask


@pytest.mark.parametrize(
    ("name", "content"),
    [("m.json", coco("a b.png")), ("m.json", labelme()), ("m.txt", yolo()), ("m.xml", voc())],
)
def test_every_format_gives_the_same_boxes_and_classes(name, content):
    write("classes.txt", "ring\ntile\n")
    marks = read(content, name)
    assert (boxes(marks), names(marks)) == (BOXES, NAMES)


@pytest.mark.parametrize(
    "given", [BOXES, np.array(BOXES), ("8,12,54,58", "66 20 112 70"), "b.txt", [Path("b.txt")]]
)
def test_several_boxes(given):
    write("b.txt", "xmin,ymin,xmax,ymax\n8,12,54,58  # ring\n\n,,,\n66,20,112,70\n")
    assert boxes(read(box=given)) == BOXES


def test_a_header_picks_the_columns():
    text = 'name,x_min,x_max,y_min,y_max\n"a, b",8,54,12,58\nc,66,112,20,70\n'
    assert boxes(read(box=write("b.csv", text))) == BOXES


def test_a_spreadsheet_s_error_is_no_comment():
    with pytest.raises(InputError, match="line 1"):
        read(box=write("b.csv", "#DIV/0!,12,54,58\n66,20,112,70"))


def test_a_bad_box_is_named_and_the_others_keep_their_labels():
    document = coco("a b.png")
    document["annotations"][0]["bbox"][0] = 500
    with collect_notes() as notes:
        from_coco = read(document)
        from_lines = read(box=write("b.txt", "500,1,520,9\n66,20,112,70"))
    assert boxes(from_coco) == boxes(from_lines) == [NOWHERE, BOXES[1]]
    assert "annotation 10 is outside" in notes[0] and "line 1" in notes[1]


@pytest.mark.parametrize(
    "listed",
    [
        "in/a b.png",
        "C:\\photos\\a b.png",
        "./images/a b.png",
        "A B.JPG",
        "/data/upload/3/0f3a9c21-a_b.png",
        "/data/local-files/?d=in/a%20b.png",
    ],
)
def test_coco_finds_a_name_from_another_machine(listed):
    assert read(coco("other.png", listed)).sketches[0].identity.id == 20


def test_folders_tell_equal_names_apart():
    assert read(coco("out/a b.png", "a b.png", "in/a b.png")).sketches[0].identity.id == 30


def test_a_namesake_in_another_folder_is_not_this_image():
    photos("first.png", "train/a b.png")
    with pytest.raises(InputError, match="does not list"):
        read(coco("train/a b.png"))


@pytest.mark.parametrize("is_compressed", [True, False])
def test_run_length_masks_are_read_as_pycocotools_writes_them(is_compressed):
    mask = (scene()[1] == 1) | (np.random.default_rng(0).random((HEIGHT, WIDTH)) < 0.002)
    encoded = coco_masks.encode(np.asfortranarray(mask, np.uint8))
    changes = np.flatnonzero(np.diff(mask.T.ravel(), prepend=False))
    runs = np.diff([0, *changes, mask.size]).tolist()
    encoded["counts"] = encoded["counts"].decode() if is_compressed else runs
    document = coco("a b.png")
    document["annotations"][0]["segmentation"] = encoded
    assert np.array_equal(rough(read(document).sketches[0]), mask)


def test_crowds_are_no_objects_and_a_box_s_corners_are_no_outline():
    document = coco("a b.png")
    document["annotations"][0]["iscrowd"] = 1
    document["annotations"][1]["segmentation"] = [[66, 20, 112, 20, 112, 70, 66, 70]]
    [sketch] = read(document).sketches
    assert (sketch.box, sketch.rough) == (BOXES[1], None)


def test_results_are_matched_by_the_number_in_the_name():
    photos("000000000020.png")
    marks = read(coco("a", "b")["annotations"], image="000000000020.png")
    assert [sketch.identity.id for sketch in marks.sketches] == [20, 21]


def test_labelme_s_groups_and_loose_marks():
    marks = read(
        labelme(
            shape("cat", "point", [[20.7, 30]]),
            shape("cat", "rectangle", [[8, 12], [54, 12], [54, 58], [8, 58]]),
            shape("dog", "linestrip", [[70, 30], [90, 30], [90, 50]], 5, width=9),
            shape("dog", "points", [[80, 40], [60, 9]], 5, point_labels=[1, 0]),
            shape("_background_", "point", [[30, 35]]),
            shape("_background_", "line", [[0, 70], [99, 70]], 5),
            shape("_background_", "rectangle", [[0, 0], [4, 3]]),
            shape("__ignore__", "rectangle", [[0, 0], [50, 50]]),
        )
    )
    cat, dog = marks.sketches
    assert (cat.box, cat.points, cat.avoided) == (BOXES[0], ((20, 30),), ((30, 35),))
    assert (dog.box, dog.points, dog.avoided) == (None, ((80, 40),), ((60, 9), (30, 35)))
    assert [stroke[1:] for stroke in dog.strokes] == [(9, True), (3, False)] and not cat.strokes
    assert dog.identity == ("dog", None, 5) and np.count_nonzero(marks.painted) == 12


def test_labelme_s_masks_and_circles():
    ring, png = scene()[1] == 1, io.BytesIO()
    PIL.Image.fromarray(ring[12:58, 8:54].astype(np.uint8)).save(png, "png")
    mask = shape("a", "mask", [[8, 12], [53, 57]], mask=base64.b64encode(png.getvalue()).decode())
    first, second = read(labelme(mask, shape("b", "circle", [[90, 40], [90, 60]]))).sketches
    assert np.array_equal(rough(first), ring)
    assert second.rough.sum() == pytest.approx(np.pi * 20.5**2, rel=0.03)


def test_corrections_go_to_the_part_that_their_group_names():
    click, off = shape("a", "point", [[5, 6]], 3), shape("background", "point", [[7, 8]])
    marks = read(labelme(click), corrects=True)
    assert [sketch.points for sketch in marks.sketches] == [(), (), ((5, 6),)]
    assert read(labelme(off), corrects=True).sketches[0].avoided == ((7, 8),)
    assert read(marks=".", corrects=True).object_count == 1


def test_typed_clicks_join_the_file_s_boxes():
    marks = read(labelme(), point=(80, 40), avoid=(31, 35))
    assert [(s.points, s.avoided) for s in marks.sketches] == [((), ((31, 35),)), (((80, 40),), ())]


@pytest.mark.parametrize(
    "line",
    [
        "1 0.5 0.5 0.5 0.5 0.93",
        "1.0e+00 0,5 0,5 0,5 0,5",
        "1,0.5,0.5,0.5,0.5",
        "1 0.5 0.5 0.5 0.5 0.4 0.4 2 0 0 0",
        "1 0.25 0.25 0.75 0.25 0.5 0.75",
        "1 0.25 0.25 0.75 0.25 0.5 0.75 0.93",
    ],
)
def test_yolo_lines(line):
    write("data.yaml", "names:\n  0: yes\n  1: no\n")
    marks = read(line, "labels/train/m.txt")
    assert (boxes(marks), names(marks)) == ([(30, 20, 90, 60)], ["no"])


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("m.json", "{", "not valid JSON"),
        ("m.json", [{"data": {}}], "neither COCO nor labelme"),
        ("m.json", {"images": [{"id": 1}]}, "no 'file_name'"),
        ("m.json", coco("b.png"), "does not list"),
        ("m.json", coco("x/a b.png", "y/a b.png"), "both 'x/a b.png' and 'y/a b.png'"),
        ("m.json", labelme() | {"imageWidth": 240}, "240 x 80"),
        ("m.json", labelme(shape("a", "polygon", [[1, None]])), "shape 1"),
        ("m.json", labelme(shape("a", "rectangle", [[0.1, 0.2], [0.7, 0.9]])), "fractions"),
        ("m.json", labelme(shape("background", "point", [[1, 1]])), "only background"),
        ("m.txt", "0 30 30 20 20", "fractions"),
        ("m.txt", "8 12 54 58", "--box"),
        ("m.xml", '<!DOCTYPE a [<!ENTITY b "c">]><annotation/>', "entities"),
        ("m.xml", "<annotations/>", "not Pascal VOC"),
        ("m.png", "", "--scribbles"),
    ],
)
def test_bad_files_are_named(name, content, words):
    with pytest.raises(InputError, match=words):
        read(content, name)
