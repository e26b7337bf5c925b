"""`cut_out`, and the kinds of image that it and `segment` take."""

import numpy as np
import PIL.Image
import pytest
from support import CASES, PHOTO, ROOT, disc, overlap, pixels_of, save

import graphcut_cli as gc

GREY, DISC = disc()
COLOR = np.dstack([GREY, GREY // 2, 255 - GREY])
BOX = (10, 5, 54, 49)
SCRIBBLES = ROOT / "examples/coffee_scribbles.png"


def disc_scribbles():
    scribbles = np.zeros(DISC.shape, np.uint8)
    scribbles[27, 24:40] = 1
    scribbles[55, 5:75] = 2
    return scribbles


def disc_trimap():
    trimap = np.zeros(DISC.shape, np.uint8)
    trimap[5:49, 10:54] = 128
    trimap[22:32, 27:37] = 255
    return trimap


def ball():
    """A noisy volume, where its ball is, and scribbles on one plane."""
    z, y, x = np.indices((16, 24, 28))
    inside = (z - 8) ** 2 + (y - 11) ** 2 + (x - 15) ** 2 < 36
    volume = np.where(inside, 190, 70) + np.random.default_rng(0).normal(0, 10, inside.shape)
    scribbles = np.zeros(inside.shape, np.uint8)
    scribbles[8, 11, 12:19] = 1
    scribbles[8, 1] = 2
    return volume.astype(np.uint8), inside, scribbles


# Kinds of image


@pytest.mark.parametrize("cut", [gc.segment, gc.cut_out])
@pytest.mark.parametrize(
    "convert",
    [
        str,
        lambda path: path,
        lambda path: PIL.Image.fromarray(pixels_of(path)),
        lambda path: np.asfortranarray(pixels_of(path)),
        lambda path: pixels_of(path) / 255,
        lambda path: pixels_of(path) * np.uint16(257),
        lambda path: np.dstack([pixels_of(path), np.full_like(GREY, 255)]),
    ],
    ids=["text", "path", "pillow", "by columns", "floats", "16 bits", "opaque"],
)
def test_every_kind_of_image_gives_the_same_cut(tmp_path, cut, convert):
    found, wanted = cut(convert(save(tmp_path / "disc.png", COLOR))), cut(COLOR)
    assert isinstance(found, gc.ImageCut) and overlap(found.mask(), DISC) > 0.95
    assert np.array_equal(found.labels, wanted.labels)
    assert found.value == pytest.approx(wanted.value)
    assert np.array_equal(found.overlay(), wanted.overlay())


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_an_array_has_up_to_four_channels(channels):
    opaque = np.full_like(GREY, 255)
    planes = {1: [GREY], 2: [GREY, opaque], 3: [GREY] * 3, 4: [GREY] * 3 + [opaque]}[channels]
    assert np.array_equal(gc.segment(np.dstack(planes)).labels, gc.segment(GREY).labels)


@pytest.mark.parametrize("mode", ["L", "LA", "P", "CMYK"])
def test_a_pillow_image_is_taken_as_it_is_shown(mode):
    picture = PIL.Image.fromarray(COLOR).convert(mode)
    shown = gc.segment(picture, parts=1).cutout(keep=[1])
    assert np.array_equal(shown, np.asarray(picture.convert("RGBA")))


def test_a_pillow_image_is_turned_upright():
    with PIL.Image.open(CASES / "disc_exif6.jpg") as picture:
        mask = gc.segment(picture, parts=2).mask()
    assert overlap(mask, pixels_of(CASES / "disc_truth.png") > 0) > 0.95


@pytest.mark.parametrize("cut", [gc.segment, gc.cut_out])
def test_transparent_and_nan_pixels_are_in_no_part(cut):
    hidden = np.indices(DISC.shape)[1] >= 70
    transparent = np.dstack([COLOR, ~hidden * np.uint8(255)])
    for image in (transparent, np.where(hidden, np.nan, GREY / 255)):
        labels = cut(image).labels
        assert not labels[hidden].any() and labels[DISC].mean() > 0.95


@pytest.mark.parametrize("cut", [gc.segment, gc.cut_out])
def test_page_chooses_a_frame(tmp_path, cut):
    first, second = map(PIL.Image.fromarray, (GREY, GREY[:, ::-1]))
    first.save(tmp_path / "pages.tif", save_all=True, append_images=[second])
    assert overlap(cut(tmp_path / "pages.tif", page=2).mask(), DISC[:, ::-1]) > 0.95
    with pytest.raises(gc.InputError, match="page"):
        cut(tmp_path / "pages.tif")


def test_the_callers_arrays_are_left_alone():
    image, scribbles, trimap = COLOR.copy(), disc_scribbles(), disc_trimap()
    for result in (gc.segment(image), gc.cut_out(image, scribbles=scribbles, trimap=trimap)):
        result.cutout()
        result.overlay()
    assert np.array_equal(image, COLOR)
    assert np.array_equal(scribbles, disc_scribbles()) and np.array_equal(trimap, disc_trimap())


@pytest.mark.parametrize("cut", [gc.segment, gc.cut_out])
@pytest.mark.parametrize(
    "bad",
    [np.zeros(9), np.zeros((0, 9)), np.full((9, 9), "a"), np.full((9, 9), np.nan), None],
    ids=["a row", "empty", "text", "all NaN", "none"],
)
def test_what_is_no_image_is_refused(cut, bad):
    with pytest.raises(gc.InputError):
        cut(bad)


# cut_out


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    "marks",
    [{}, {"box": BOX}, {"scribbles": disc_scribbles()}, {"trimap": disc_trimap()}],
    ids=["none", "box", "scribbles", "trimap"],
)
def test_every_kind_of_mark_finds_the_disc(marks, exact):
    result = gc.cut_out(COLOR, exact=exact, **marks)
    assert overlap(result.mask(), DISC) > 0.95
    assert np.array_equal(result.labels, result.mask())


@pytest.mark.parametrize("box", [list(BOX), np.array(BOX), np.array(BOX) + 0.2])
def test_a_box_is_any_four_numbers(box):
    assert gc.cut_out(COLOR, box=box).value == gc.cut_out(COLOR, box=BOX).value


def test_a_box_excludes_its_right_and_bottom_edges():
    picture = np.zeros((40, 60), np.uint8)
    picture[10:30, 20:40] = 200
    rows, columns = np.nonzero(gc.cut_out(picture, box=(5, 2, 39, 29)).mask())
    assert columns.max() < 39 and rows.max() < 29


@pytest.mark.parametrize(
    ("kind", "marks"), [("scribbles", disc_scribbles()), ("trimap", disc_trimap())]
)
def test_marks_are_arrays_or_paths(tmp_path, kind, marks):
    wanted, path = gc.cut_out(COLOR, **{kind: marks}), save(tmp_path / "marks.png", marks)
    for given in (path, str(path)):
        found = gc.cut_out(COLOR, **{kind: given})
        assert found.value == wanted.value and np.array_equal(found.labels, wanted.labels)


def test_scribbles_may_be_green_and_red():
    strokes = np.array([[0, 0, 0], [0, 255, 0], [255, 0, 0]], np.uint8)[disc_scribbles()]
    found, wanted = (gc.cut_out(COLOR, scribbles=each) for each in (strokes, disc_scribbles()))
    assert found.value == wanted.value and np.array_equal(found.labels, wanted.labels)


def test_scribbles_override_a_trimap_and_that_a_box():
    trimap, scribbles = np.full_like(GREY, 128), np.zeros_like(GREY)
    trimap[50:58, 60:76] = 255
    scribbles[50:58, 68:76] = 2
    mask = gc.cut_out(COLOR, box=BOX, trimap=trimap, scribbles=scribbles).mask()
    assert mask[50:58, 60:68].all() and not mask[50:58, 68:76].any()
    assert not mask[:, 76:].any()


@pytest.mark.parametrize(
    ("marks", "arguments"),
    [
        ({}, ["--auto"]),
        ({"box": (65, 10, 490, 398)}, ["--box", "65,10,490,398"]),
        ({"box": (165, 10, 420, 320), "exact": True}, ["--box", "165,10,420,320", "--exact"]),
        (
            {"box": (65, 10, 490, 398), "scribbles": SCRIBBLES},
            ["--box", "65,10,490,398", "--scribbles", SCRIBBLES],
        ),
    ],
    ids=["auto", "box", "exact", "box and scribbles"],
)
def test_cut_out_does_what_the_command_does(graphcut, marks, arguments):
    outputs = "--mask mask.png --cutout cutout.png --background #102030 --json"
    record = graphcut("mincut", PHOTO, *arguments, *outputs.split()).json
    result = gc.cut_out(PHOTO, **marks)
    assert result.value == pytest.approx(record["value"])
    assert np.array_equal(result.mask() * 255, pixels_of("mask.png"))
    assert np.array_equal(result.cutout(background=(16, 32, 48)), pixels_of("cutout.png"))


@pytest.mark.parametrize(
    ("marks", "words"),
    [
        ({"box": (30, 30, 20, 20)}, "empty"),
        ({"box": (100, 100, 120, 120)}, "outside"),
        ({"scribbles": disc_scribbles()[:30]}, "size"),
        ({"scribbles": disc_scribbles() % 2}, "no background"),
        ({"trimap": disc_trimap().T}, "size"),
    ],
)
def test_bad_marks_are_refused(marks, words):
    with pytest.raises(gc.InputError, match=words):
        gc.cut_out(COLOR, **marks)


def test_finding_no_object_is_a_note():
    with pytest.warns(gc.Note, match="no object"):
        assert not gc.cut_out(np.full((40, 60), 90, np.uint8)).mask().any()


def test_a_volume_is_cut_from_marks_on_one_plane():
    volume, inside, scribbles = ball()
    result = gc.cut_out(volume, scribbles=scribbles)
    assert result.labels.shape == volume.shape and overlap(result.mask(), inside) > 0.95
    assert np.array_equal(result.cutout()[..., 0], volume * result.mask())
    assert result.overlay().shape[2:] == (3,)
    assert result.table()["volume"] == [result.mask().sum()]


def test_a_volume_in_files_is_cut_as_by_the_command(graphcut):
    volume, _, scribbles = ball()
    np.save("volume.npy", volume)
    np.save("marks.npy", scribbles)
    arguments = "volume.npy --scribbles marks.npy -o labels.npy --json"
    record = graphcut("mincut", *arguments.split()).json
    for image, marks in [(volume, scribbles), ("volume.npy", "marks.npy")]:
        result = gc.cut_out(image, scribbles=marks)
        assert result.value == pytest.approx(record["value"])
        assert np.array_equal(result.labels, np.load("labels.npy"))


def test_segment_refuses_a_volume():
    with pytest.raises(gc.InputError, match="16 pages"):
        gc.segment(ball()[0])
