"""Objects with the real networks, against the model-labelled maps of the bundled photos."""

import json
import multiprocessing
import shutil
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
from marking import box_around, scribbles_for
from support import PHOTO, ROOT, disc, overlap, pixels_of, read_rows, save, tree

import graphcut_cli as gc

# Each object's photo, its parts in the truth, and a click on it.
OBJECTS = [
    ("astronaut.jpg", [5, 6, 7, 8, 10, 11], (200, 450)),
    ("astronaut.jpg", [9], (400, 440)),
    ("chelsea.jpg", [2, 3, 4, 5], (220, 130)),
    ("coffee.jpg", [5, 6, 7], (290, 230)),
    ("rocket.jpg", [6], (322, 280)),
]


def mean_overlap(marks_for, objects=OBJECTS):
    overlaps = []
    for photo, parts, click in objects:
        wanted = np.isin(
            pixels_of(ROOT / "tests/quality/truth" / photo.replace("jpg", "png")), parts
        )
        found = gc.cut_out(ROOT / "images" / photo, pretrained=True, **marks_for(wanted, click))
        overlaps.append(overlap(found.mask(), wanted))
    return np.mean(overlaps)


def test_boxes():
    assert mean_overlap(lambda wanted, _: {"box": box_around(wanted, 0.045)}) > 0.87


def test_scribbles():
    assert mean_overlap(lambda wanted, _: {"scribbles": scribbles_for(wanted)}) > 0.85


def test_one_click():
    assert mean_overlap(lambda _, click: {"point": click}) > 0.7


def test_the_subject():
    subjects = [OBJECTS[0], OBJECTS[2], ("coffee.jpg", [3, 4, 5, 6, 7], None)]
    assert mean_overlap(lambda *_: {}, subjects) > 0.8


def test_marks_hold_against_the_networks():
    strokes = np.zeros((400, 600), np.uint8)
    strokes[100:103, 250:300], strokes[5, 5] = 2, 1
    clicks = {"point": [(590, 390), (290, 200)], "avoid": (291, 200)}
    mask = gc.cut_out(
        PHOTO, box=(65, 10, 490, 398), scribbles=strokes, pretrained=True, **clicks
    ).mask()
    assert mask[5, 5] and mask[390, 590] and mask[200, 290] and not mask[200, 291]
    mask[5, 5] = False
    assert not (mask[strokes == 2].any() or mask[:10].any() or mask[:, :65].any())


def test_borders_are_sharp_at_twelve_megapixels():
    shape = PIL.Image.new("1", (4000, 3000))
    PIL.ImageDraw.Draw(shape).regular_polygon((1900, 1500, 1100), 7, rotation=10, fill=1)
    inside = np.asarray(shape)
    noise = np.random.default_rng(0).integers(0, 30, (3000, 4000, 1), np.uint8)
    pixels = np.array([(60, 110, 150), (200, 150, 60)], np.uint8)[inside * 1] + noise
    mask = gc.cut_out(pixels, box=box_around(inside, 0.045), pretrained=True).mask()
    assert (mask != inside).sum() < 0.3 * 6700  # under a third of a pixel along the outline


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (3, 3), (50, 60)])
@pytest.mark.parametrize("marks", [{}, {"box": (0, 0, 2, 1)}, {"point": (0, 0)}])
def test_tiny_and_flat_images_do_not_fail(shape, marks):
    cut = gc.cut_out(np.zeros(shape, np.uint8), pretrained=True, **marks)
    assert cut.mask().shape == shape and 0 <= cut.confidence[0] <= 1


def test_transparent_pixels_stay_out():
    pixels, inside = disc(300, 400)
    alpha = np.full(inside.shape, 255, np.uint8)
    alpha[:, :160] = 0
    mask = gc.cut_out(np.dstack([pixels, alpha]), box=(70, 45, 250, 225), pretrained=True).mask()
    assert overlap(mask, inside & (alpha > 0)) > 0.97


def test_a_folder_run(graphcut):
    shutil.copy(
        PHOTO,
        save("in/noise.png", np.random.default_rng(0).integers(0, 255, (200, 300, 3), np.uint8))[
            :2
        ],
    )
    command = ["mincut", "in", "--auto", "--mask", "out", "--report", "run.csv", "--resume"]
    result = graphcut(*command, "--pretrained", "--json")
    assert "1 doubtful result, worst first: in/noise.png" in result.err
    assert "sam2.1-hiera-tiny@" in json.loads(result.out.splitlines()[0])["networks"]
    [sure], [doubtful] = (json.loads(row["confidence"]) for row in read_rows("run.csv", ","))
    assert doubtful < 0.6 < sure
    # Alone, a photo has every core. That must not change a byte.
    graphcut("mincut", PHOTO, "--auto", "--pretrained", "--mask", "alone.png", "--jobs", 3)
    assert Path("alone.png").read_bytes() == tree("out")["coffee.png"]
    assert "2 skipped" in graphcut(*command, "--pretrained").err
    assert "2 done" in graphcut(*command).err


def area_in(box):
    return int(gc.cut_out(PHOTO, box=box, pretrained=True).mask().sum())


def test_a_forked_process_can_use_them_after_its_parent():
    area = area_in(box := (65, 10, 490, 398))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(area_in, [box]).get(timeout=120) == area


def test_avoid_removes_the_whole_thing_under_it():
    pixels, wanted = np.full((400, 780, 3), 250, np.uint8), np.zeros((400, 780), bool)
    for left in (60, 310, 560):
        pixels[90:320, left : left + 160] = pixels_of(PHOTO)[160:390, 440:]
        wanted[90:320, left : left + 160] = left != 310
    cut = gc.cut_out(pixels, box=(50, 80, 730, 330), avoid=(390, 200), pretrained=True)
    assert overlap(cut.mask(), wanted) > 0.95


def test_a_portrait_keeps_its_head():
    head = np.isin(pixels_of(ROOT / "tests/quality/truth/astronaut.png"), [7, 8])
    assert gc.cut_out(ROOT / "images/astronaut.jpg", pretrained=True).mask()[head].mean() > 0.93


def test_lettering_and_blank_frames_are_cut_by_colour():
    logo = PIL.Image.new("L", (640, 300), 255)
    assert gc.cut_out(logo, pretrained=True).confidence == [0]
    PIL.ImageDraw.Draw(logo).text((60, 60), "Logo 8", 20, font_size=160)
    assert overlap(gc.cut_out(logo, pretrained=True).mask(), np.asarray(logo) < 138) > 0.9
