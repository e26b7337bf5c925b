from pathlib import Path

import numpy as np
import PIL.Image
import pytest
import tifffile
from support import CASES, PHOTO, disc, overlap, pixels_of, save

GREEN, RED = (0, 255, 0), (255, 0, 0)


def mask_from(graphcut, image, *options):
    result = graphcut("mincut", image, *options, "--mask", "mask.png")
    assert result.status == 0, result.err
    return pixels_of("mask.png") > 0


@pytest.fixture
def scene(graphcut):
    """A disc in disc.png, where it is, and a stroke on each side."""
    pixels, inside = disc(300, 400)
    save("disc.png", pixels)
    marks = np.zeros(inside.shape, np.uint8)
    marks[130:134, 140:180], marks[280:284, 20:300] = 1, 2
    return inside, marks


@pytest.mark.parametrize(
    "options",
    ["--box 70,45,250,225", "--box 10,-5,380,290", "--box 0,0,400,300", "--auto", "--auto --exact"],
)
def test_a_box_or_nothing_finds_the_disc(graphcut, scene, options):
    assert overlap(mask_from(graphcut, "disc.png", *options.split()), scene[0]) > 0.995


@pytest.mark.parametrize(
    "text",
    [
        "70,45,250,225",
        "\ufeff70 45 250 225\r\n",
        "[70.0, 45, 250, 225]",
        "x0;y0;x1;y1\n70;45;250;225\n",
    ],
)
def test_box_files(graphcut, scene, text):
    Path("box.txt").write_text(text, "utf-8")
    assert overlap(mask_from(graphcut, "disc.png", "--box", "box.txt"), scene[0]) > 0.995


def test_every_way_of_saving_scribbles_gives_the_same_object(graphcut):
    photo = pixels_of(PHOTO)  # its saucer is as red as a stroke
    marks = np.zeros(photo.shape[:2], np.uint8)
    marks[100:104, 240:340], marks[380:384, 20:580], marks[20:380, 20:24] = 1, 2, 2
    painted = np.array([(0, 0, 0), GREEN, RED], np.uint8)[marks]
    save("labels.png", marks)
    save("layer.png", np.dstack([painted, (marks > 0) * np.uint8(255)]))
    save("on-white.png", np.where(marks[..., None], painted, np.uint8(255)))
    save("on-photo.png", np.where(marks[..., None], painted, photo))
    for name, indices, palette in [
        ("palette.png", marks, (0, 0, 0, 255, 255, 207, 219, 0, 0)),
        ("red-first.png", (3 - marks) % 3, (0, 0, 0, *RED, *GREEN)),
    ]:
        picture = PIL.Image.fromarray(indices)
        picture.putpalette(palette)
        picture.save(name)
    names = [path.name for path in Path().iterdir()]
    expected = mask_from(graphcut, PHOTO, "--scribbles", "labels.png")
    assert expected[150, 290] and not expected[5, 5]
    for name in names:
        assert np.array_equal(mask_from(graphcut, PHOTO, "--scribbles", name), expected), name


def test_one_marked_pixel_on_each_side_is_enough(graphcut):
    found = mask_from(
        graphcut, CASES / "disc_gray8.png", "--scribbles", CASES / "disc_seeds_one_pixel.png"
    )
    assert overlap(found, pixels_of(CASES / "disc_truth.png") > 0) > 0.98


@pytest.mark.parametrize("options", [[], ["--box", "300,200,1300,1000"]])
def test_marks_hold_down_to_one_pixel_at_full_size(graphcut, options):
    pixels, inside = disc(1200, 1600)
    marks = np.zeros(inside.shape, np.uint8)
    marks[500:504, 600:700], marks[1150:1154, 50:1500] = 1, 2
    marks[51, 1501], marks[601, 641], marks[501, 650] = 1, 2, 2
    found = mask_from(
        graphcut, save("a.bmp", pixels), "--scribbles", save("s.png", marks), *options
    )
    assert (
        found[marks == 1].all() and not found[marks == 2].any() and overlap(found, inside) > 0.995
    )


def test_a_trimap_decides_only_the_unknown(graphcut, scene):
    inside, _ = scene
    shifted = [np.roll(inside, step, axis) for step in (-9, 9) for axis in (0, 1)]
    trimap = np.where(
        np.all(shifted, axis=0), 255, np.where(np.any(shifted, axis=0), 100, 0)
    ).astype(np.uint8)
    trimap[5:9, 5:9] = 255
    found = mask_from(graphcut, "disc.png", "--trimap", save("t.png", trimap))
    assert found[5:9, 5:9].all() and overlap(found, inside) > 0.99


def test_auto_keeps_several_objects_and_one_that_touches_a_side(graphcut):
    wanted = np.zeros((240, 320), bool)
    wanted[120:, 40:130] = wanted[30:70, 200:260] = wanted[150:170, 220:240] = True
    pixels = np.where(wanted[..., None], (160, 40, 50), 225) + np.random.default_rng(0).normal(
        0, 4, (240, 320, 3)
    )
    assert (
        overlap(mask_from(graphcut, save("a.png", pixels.astype(np.uint8)), "--auto"), wanted)
        > 0.99
    )


def test_exact_is_never_worse_on_the_printed_energy(graphcut):
    usual, exact = (
        graphcut("mincut", PHOTO, "--box", "60,5,500,395", *more) for more in ([], ["--exact"])
    )
    assert 0.8 * float(usual.out) < float(exact.out) <= float(usual.out)


@pytest.mark.parametrize("shape", [(9, 30, 40), (70, 80, 90)])
def test_a_stack_gives_a_stack(graphcut, shape):
    z, y, x = np.ix_(*(np.linspace(-1, 1, side) for side in shape))
    ball = z**2 + y**2 + (x - 0.1) ** 2 < 0.4
    values = np.where(ball, 2600, 1400) + np.random.default_rng(0).normal(0, 250, shape)
    marks, middle = np.zeros(shape, np.uint8), tuple(side // 2 for side in shape)
    marks[middle[0], middle[1], middle[2] - 4 : middle[2] + 4], marks[0, 2] = 1, 2
    tifffile.imwrite("v.tif", values.astype(np.uint16))
    tifffile.imwrite("s.tif", marks)
    assert graphcut("mincut", "v.tif", "--scribbles", "s.tif", "-o", "l.tif").status == 0
    assert overlap(tifffile.imread("l.tif") == 1, ball) > 0.95
    assert graphcut("mincut", "v.tif", "--scribbles", "s.tif", "-o", "l.png").is_refusal(
        "volume", ".tif"
    )


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (3, 3), (50, 60)])
@pytest.mark.parametrize("options", ["--auto", "--box 0,0,2,1"])
def test_tiny_and_flat_images_do_not_fail(graphcut, shape, options):
    assert (
        mask_from(graphcut, save("a.png", np.zeros(shape, np.uint8)), *options.split()).shape
        == shape
    )


@pytest.mark.parametrize(
    ("options", "words", "status"),
    [
        ("--box 30,30,10,40", "empty", 1),
        ("--box 70,0,90,10", "outside the image", 1),
        ("--box 0,0,1,1", "fractions", 1),
        ("--box 1,2,3", "four numbers", 2),
        ("--box missing.txt", "missing.txt", 1),
        (f"--scribbles {PHOTO}", "600 x 400", 1),
        (f"--scribbles {CASES}/disc_seeds_no_background.png", "no background", 1),
        (f"--scribbles {CASES}/disc_gray8.png", "green and red", 1),
        ("--exact", "--box", 2),
        ("--auto --source a", "--source", 2),
    ],
)
def test_bad_marks_are_named(graphcut, options, words, status):
    assert graphcut("mincut", CASES / "disc_gray8.png", *options.split()).is_refusal(
        words, status=status
    )


def test_labelme_s_colours_without_their_indices_are_refused(graphcut, scene):
    save("s.png", np.array([(0, 0, 0), (128, 0, 0), (0, 128, 0)], np.uint8)[scene[1]])
    assert graphcut("mincut", "disc.png", "--scribbles", "s.png").is_refusal("labelme")


@pytest.mark.parametrize("color", ["black", "white", "photo"])
def test_a_trimap_may_be_the_alpha_channel(graphcut, scene, color):
    trimap = np.zeros((300, 400), np.uint8)
    trimap[40:230, 60:260], trimap[110:160, 130:190] = 128, 255
    expected = mask_from(graphcut, "disc.png", "--trimap", save("t.png", trimap))
    grey = {"black": trimap * 0, "white": trimap | 255, "photo": pixels_of("disc.png")}[color]
    layer = save("a.png", np.dstack([grey] * 3 + [trimap]))
    assert np.array_equal(mask_from(graphcut, "disc.png", "--trimap", layer), expected)


def test_an_object_that_fills_the_frame_is_kept(graphcut):
    path, strokes = save("a.png", np.full((30, 40), 90, np.uint8)), np.ones((30, 40), np.uint8)
    assert mask_from(
        graphcut, path, "--box", "0,0,40,30", "--scribbles", save("s.png", strokes)
    ).all()
    graphcut("ncut", path, "--mask", "m.png")
    assert pixels_of("m.png").all()


@pytest.mark.parametrize("options", ["--point 5,5", "--box 2,2,9,9"])
def test_a_mark_on_transparency_is_refused(graphcut, options):
    pixels, inside = disc()
    path = save("a.png", np.dstack([pixels, inside * np.uint8(255)]))
    assert graphcut("mincut", path, *options.split()).is_refusal("transparent")


def test_a_box_on_a_flat_image_invents_nothing(graphcut):
    path = save("a.png", np.full((99, 99), 128, np.uint8))
    assert not mask_from(graphcut, path, "--box", "5,5,50,50").any()
