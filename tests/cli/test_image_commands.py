from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
from scipy.io import savemat
from support import CASES, PHOTO, ROOT, disc, overlap, pixels_of, save

from graphcut_cli.kernels import edges


def test_the_kernels_are_compiled():
    assert not edges.__file__.endswith(".py")


def test_all_outputs_of_a_photo_agree(graphcut):
    outputs = "-o l.png --mask m.png --cutout c.png --hard --overlay deep/o.jpg --json"
    record = graphcut("ncut", PHOTO, *outputs.split()).json
    photo, labels, mask, cutout = map(pixels_of, [PHOTO, "l.png", "m.png", "c.png"])
    assert np.bincount(labels.ravel()).tolist() == [0, *record["sizes"]]
    assert record["sizes"] == sorted(record["sizes"], reverse=True) and 3 <= record["parts"] <= 30
    assert mask[150, 300] == 255 and mask[0, 0] == 0  # the cup, and the table
    assert np.array_equal(cutout, np.dstack([photo, mask]) * (mask > 0)[..., None])
    assert pixels_of("deep/o.jpg").shape == photo.shape


def test_keep_and_background(graphcut):
    outputs = "-o l.npy --keep 1,3 --cutout c.png --hard --background #102030"
    graphcut("ncut", PHOTO, *outputs.split())
    kept = np.isin(np.load("l.npy"), [1, 3])[..., None]
    assert np.array_equal(pixels_of("c.png"), np.where(kept, pixels_of(PHOTO), [16, 32, 48]))
    result = graphcut("ncut", PHOTO, "-o", "new.png", "--keep", "99", "--mask", "m.png")
    assert result.is_refusal("part 99") and not Path("new.png").exists()


@pytest.mark.parametrize("parts", [1, 2, 7, 40, 300])
def test_exactly_k_parts(graphcut, parts):
    assert graphcut("ncut", PHOTO, "-k", parts, "-o", "l.png", "--json").json["parts"] == parts
    assert np.unique(pixels_of("l.png")).tolist() == list(range(1, parts + 1))


@pytest.mark.parametrize("name", ["disc_gray8.png", "disc_exif6.jpg"])
def test_finds_the_disc(graphcut, name):
    graphcut("ncut", CASES / name, "-k", 2, "--mask", "m.png")
    assert overlap(pixels_of("m.png") > 0, pixels_of(CASES / "disc_truth.png") > 0) > 0.97


@pytest.mark.parametrize(
    ("height", "width", "noise"), [(50, 50, 10), (300, 200, 25), (1500, 2100, 25)]
)
def test_a_noisy_disc_is_two_segments_at_any_size(graphcut, height, width, noise):
    pixels, inside = disc(height, width, noise)
    assert (
        graphcut("ncut", save("disc.bmp", pixels), "--mask", "m.png", "--json").json["parts"] == 2
    )
    assert overlap(pixels_of("m.png") > 0, inside) > 0.97


def test_a_logo_gives_its_shapes(graphcut):
    logo = PIL.Image.new("RGB", (400, 300), "white")
    pen = PIL.ImageDraw.Draw(logo)
    pen.ellipse((30, 30, 180, 180), "red")
    pen.rectangle((220, 50, 370, 250), "navy")
    logo.save("logo.png")
    assert graphcut("ncut", "logo.png", "--mask", "m.png", "--json").json["parts"] == 3
    assert overlap(pixels_of("m.png") > 0, np.asarray(logo).min(axis=2) < 255) > 0.99


def test_a_cell_under_the_microscope(graphcut):
    graphcut("ncut", ROOT / "images/cell.png", "--mask", "m.png")
    assert overlap(pixels_of("m.png") > 0, pixels_of(ROOT / "images/cell.png") > 110) > 0.8


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (2, 3), (48, 64), (700, 900)])
def test_a_flat_image_is_one_segment(graphcut, shape):
    save("flat.png", np.full(shape, 90, np.uint8))
    record = graphcut("ncut", "flat.png", "--overlay", "o.png", "--json").json
    assert (record["value"], record["sizes"]) == (0, [shape[0] * shape[1]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"hello", "not an image"),
        (PHOTO.read_bytes()[:9000], "truncated"),
    ],
    ids=["missing", "empty", "text", "truncated"],
)
def test_a_bad_file_gets_one_line_and_no_output(graphcut, content, cause):
    if content is not None:
        Path("bad.jpg").write_bytes(content)
    assert graphcut("ncut", "bad.jpg", "-o", "out/l.png").is_refusal("bad.jpg", cause)
    assert not Path("out").exists()


def test_lossy_labels_are_refused(graphcut):
    assert graphcut("ncut", PHOTO, "-o", "l.jpg").is_refusal("lossy", status=2)
    assert graphcut("ncut", PHOTO, "--cutout", "c.jpg").is_refusal("--background", status=2)


def test_score_reads_masks_labels_and_bsds_truth(graphcut):
    halves = np.repeat(np.array([[1, 2]], np.uint8), 4, axis=0).repeat(3, axis=1)
    save("found/a.png", halves)
    Path("truth").mkdir()
    people = np.array([[{"Segmentation": halves}, {"Segmentation": halves * 0 + 1}]])
    savemat("truth/a.mat", {"groundTruth": people})
    lines = graphcut("score", "found", "truth").out.splitlines()
    assert lines == [
        f"{name}\tcovering 0.7500\tpri 0.7391\tvi 0.5000" for name in ("found/a.png", "mean")
    ]
    save("mask.png", (halves - 1) * 255)
    save("all.png", halves * 0 + 255)
    assert graphcut("score", "mask.png", "all.png").out == "iou 0.5000\terror 0.5000\n"
    assert graphcut("score", "mask.png", CASES / "disc_truth.png").is_refusal("6 x 4")


@pytest.mark.parametrize("size", [8, 20, 55, 170, 333])
def test_a_clean_square_is_two_segments_to_the_pixel(graphcut, size):
    square = np.zeros((2 * size, 3 * size), bool)
    square[size // 2 : -size // 2, size:-size] = True
    graphcut("ncut", save("a.png", square * np.uint8(200)), "-o", "l.png")
    assert np.array_equal(pixels_of("l.png"), 1 + square)


@pytest.mark.parametrize(("middle", "is_kept"), [((235, 235, 230), False), ((240, 200, 60), True)])
def test_the_middle_of_a_ring_is_kept_unless_it_is_background(graphcut, middle, is_kept):
    picture = PIL.Image.new("RGB", (300, 300), (235, 235, 230))
    PIL.ImageDraw.Draw(picture).ellipse((40, 40, 260, 260), middle, "navy", 40)
    noisy = np.asarray(picture) + np.random.default_rng(0).normal(0, 4, (300, 300, 3))
    graphcut("ncut", save("a.png", noisy.clip(0, 255).astype(np.uint8)), "--mask", "m.png")
    assert pixels_of("m.png")[150, [5, 60, 150]].tolist() == [0, 255, 255 * is_kept]
