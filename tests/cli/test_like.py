"""`--like`: one labelled image, and the rest cut from it."""

import csv
import json
import os
import pickle
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageFilter
import pytest
from filming import film, scene
from support import PHOTO, ROOT, disc, overlap, pixels_of, save, tree

import graphcut_cli as gc
from graphcut_cli.feedback import collect_notes
from graphcut_cli.files.example_classes import as_classes
from graphcut_cli.files.example_labels import read_labels
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.likeness import cues, finding

pytestmark = pytest.mark.filterwarnings("ignore::graphcut_cli.Note")
tray = runpy.run_path(ROOT / "examples/like/make_images.py")["tray"]
LIKE = ("--like", "in/0.png", "labels.png")


def cells(seed, count=25, shape=(120, 160)):
    """Dim 16-bit cells, with a label for each."""
    rng, labels = np.random.default_rng(seed), np.zeros(shape, np.int32)
    for number in range(1, count + 1):
        offsets = np.indices(shape).T - rng.random(len(shape)) * shape
        labels[np.linalg.norm(offsets, axis=-1).T < 5] = number
    return (rng.normal(1000, 40, shape) + 200 * (labels > 0)).astype(np.uint16), labels


def write_trays(count=3):
    for seed in range(count):
        save(f"in/{seed}.png", tray(seed, 20)[0])
    save("labels.png", tray(0, 20)[1])


def test_an_object_is_found_in_another_view_and_not_in_another_photo():
    photo = pixels_of(PHOTO)
    cup = np.isin(pixels_of(ROOT / "tests/quality/truth/coffee.png"), [5, 6, 7])
    learned = gc.learn([(photo, cup)])
    view = np.s_[10:, :60:-1]
    found = gc.cut_out((photo[view] * 0.9).astype(np.uint8), like=learned)
    assert overlap(found.mask(), cup[view]) > 0.85 and found.confidence[0] > 0.6
    absent = gc.cut_out(ROOT / "images/rocket.jpg", like=learned)
    assert not absent.labels.any() and absent.confidence[0] < 0.25


def test_copies_of_one_object_are_all_found():
    picture, inside = disc()
    other = np.hstack([disc(seed=1)[0], disc(seed=2)[0]])
    assert overlap(gc.cut_out(other, like=[(picture, inside)]).mask(), np.tile(inside, 2)) > 0.95


def test_labels_keep_their_numbers_and_each_has_a_confidence():
    numbers = np.array([0, 7, 3], np.uint8)
    (example, labels), (other, wanted) = tray(0, 24), tray(1, 24)
    found = gc.cut_out(other, like=[(example, numbers[labels])])
    assert all(overlap(found.labels == each, numbers[wanted] == each) > 0.93 for each in (3, 7))
    known = {part: each for part, each in enumerate(found.confidence, 1) if each is not None}
    table = found.table()
    assert list(known) == table["part"] == [3, 7] and min(known.values()) > 0.7
    assert table["confidence"] == list(known.values())


def test_each_example_may_show_another_label():
    red, green = (disc(seed=seed)[0][..., None] * np.uint8(np.eye(3)[seed]) for seed in (0, 1))
    inside = disc()[1]
    learned = gc.learn([(red, inside * 1), (green, inside * 2)])
    found = gc.cut_out(green[:, ::-1], like=learned)
    assert overlap(found.labels == 2, inside[:, ::-1]) > 0.95 and not (found.labels == 1).any()


@pytest.mark.parametrize("side", [128, 512])
@pytest.mark.parametrize("is_region", [False, True])
def test_textures_of_one_mean_are_told_apart(side, is_region):
    y, x = np.indices((side, side))

    def striped(shift):
        inside = np.hypot(y - side / 2, x - shift * side) < side / 4
        inside = x + y / 3 < shift * side if is_region else inside
        noise = np.random.default_rng(int(10 * shift)).normal(0, 8, x.shape)
        return (100 + 50 * (np.where(inside, x, y) // 2 % 2) + noise).astype(np.uint8), inside

    other, wanted = striped(0.65)
    assert overlap(gc.cut_out(other, like=[striped(0.4)]).mask(), wanted) > 0.9


def test_a_map_without_background_labels_every_pixel():
    (example, labels), (other, wanted) = tray(0, 24), tray(1, 24)
    found = gc.cut_out(other, like=[(example, labels + 1)]).labels
    assert np.mean(found == wanted + 1) > 0.99 and np.mean(found == 0) < 0.001


def test_deep_images_share_a_scale_so_that_noise_stays_background():
    learned, (other, wanted) = gc.learn([cells(0)]), cells(1)
    found = gc.cut_out(other, like=learned)
    assert overlap(found.labels == 1, wanted > 0) > 0.85 and found.labels.max() == 1
    assert not gc.cut_out(cells(2, count=0)[0], like=learned).labels.any()


def test_any_channel_may_tell():
    def dyed(seed):
        channels = [cells(seed + 10 * channel) for channel in range(5)]
        return np.stack([each for each, _ in channels], axis=-1), channels[4][1] > 0

    learned, (other, wanted) = gc.learn([dyed(0)], axes="YXC"), dyed(1)
    assert overlap(gc.cut_out(other, like=learned, axes="YXC").mask(), wanted) > 0.8
    with pytest.raises(gc.InputError, match="1 channel, and the first example 5"):
        gc.cut_out(other[..., 0], like=learned)


def test_volumes(graphcut):
    import tifffile

    (example, labels), (other, wanted) = (cells(seed, 12, (16, 48, 56)) for seed in (0, 1))
    for name, volume in [("a", example), ("labels", np.uint8(labels > 0)), ("b", other)]:
        tifffile.imwrite(f"{name}.tif", volume)
    assert graphcut("mincut", "b.tif", "--like", "a.tif", "labels.tif", "-o", "b.npy").status == 0
    assert overlap(np.load("b.npy") > 0, wanted > 0) > 0.85


def test_tiles_leave_no_seams(monkeypatch):
    likeness, image = gc.learn([tray(0, 24)]).likeness, read_image(tray(1, 24)[0])
    whole = likeness.pixels.odds(image)
    monkeypatch.setattr(cues, "SETTINGS", cues.Settings(tile=90))
    assert np.allclose(likeness.pixels.odds(image), whole, atol=1e-3)


def test_transparent_pixels_are_never_found():
    picture, inside = disc()
    alpha = np.where(np.indices(inside.shape)[1] < 32, 0, 255).astype(np.uint8)
    found = gc.cut_out(np.dstack([picture] * 3 + [alpha]), like=[(picture, inside)])
    assert overlap(found.mask(), inside & (alpha > 0)) > 0.9


def test_what_is_learned_can_be_pickled():
    learned, other = gc.learn([disc()]), disc(seed=1)[0]
    results = [
        gc.cut_out(other, like=each) for each in (learned, pickle.loads(pickle.dumps(learned)))
    ]
    assert results[0].labels.any() and np.array_equal(results[0].labels, results[1].labels)


@pytest.mark.parametrize(
    "form", ["grey", "ones", "bits", "deep", "jpeg", "soft", "red", "soft red", "palette", "cutout"]
)
def test_a_mask_is_read_however_it_was_saved(form, tmp_path):
    picture, inside = disc(120, 160)
    white = PIL.Image.fromarray(inside * np.uint8(255))
    soft, black = white.filter(PIL.ImageFilter.GaussianBlur(2)), white.point(lambda _: 0)
    saved = {
        "ones": PIL.Image.fromarray(inside.astype(np.uint8)),
        "bits": white.convert("1"),
        "deep": PIL.Image.fromarray(inside * np.uint16(65535)),
        "soft": soft,
        "red": PIL.Image.merge("RGB", [white, black, black]),
        "soft red": PIL.Image.merge("RGB", [soft, black, black]),
        "palette": white.convert("RGB").quantize(),
        "cutout": PIL.Image.fromarray(np.dstack([picture] * 3 + [np.asarray(soft)])),
    }.get(form, white)
    saved.save(path := tmp_path / ("mask.jpg" if form == "jpeg" else "mask.png"))
    [labels] = as_classes([read_labels(path, read_image(picture))], instances=False)
    assert labels.max() == 1 and overlap(labels == 1, inside) > 0.99


def test_a_palette_is_read_by_index_and_its_void_is_ignored(tmp_path):
    picture, labels = tray(0, 20)
    labels[:3] = 255
    saved = PIL.Image.fromarray(labels)
    saved.putpalette([0, 0, 0, 128, 0, 0, 0, 128, 0] + [224, 224, 192] * 253)
    saved.save(tmp_path / "voc.png")
    read = read_labels(tmp_path / "voc.png", read_image(picture))
    assert np.array_equal(read, labels.astype(np.int8))


@pytest.mark.parametrize(
    ("count", "instances", "classes"), [(3, False, 3), (3, True, 1), (25, False, 1), (255, True, 1)]
)
def test_a_label_for_each_object_is_one_class(count, instances, classes):
    picture, labels = cells(0, count, (300, 300))
    with collect_notes():
        [read] = as_classes([read_labels(labels, read_image(picture))], instances)
    assert read.max() == classes and np.array_equal(read > 0, labels > 0)


def test_classes_stay_classes_with_instances():
    assert as_classes([tray(0, 20)[1].astype(int)], instances=True)[0].max() == 2


def test_a_folder_is_the_same_on_any_number_of_workers(graphcut):
    write_trays()
    for jobs in (1, 2):
        assert graphcut("mincut", "in", *LIKE, "-o", f"{jobs}/", "--jobs", jobs).status == 0
    assert len(tree("1")) == 3 and tree("1") == tree("2")
    alone = gc.cut_out(tray(2, 20)[0], like=[tray(0, 20)])
    assert np.array_equal(pixels_of("1/2.png"), alone.labels)


def test_examples_are_learned_once_until_they_change(graphcut, monkeypatch):
    calls, learn = [], finding.Likeness.learn
    monkeypatch.setattr(finding.Likeness, "learn", lambda *given: calls.append(1) or learn(*given))
    write_trays()
    command = ("mincut", "in", *LIKE, "-o", "out/", "--resume")
    assert "3 done" in graphcut(*command).err and "3 skipped" in graphcut(*command).err
    assert len(calls) == 1
    save("labels.png", np.uint8(tray(0, 20)[1] == 1))
    assert "3 done" in graphcut(*command).err and pixels_of("out/1.png").max() == 1


def test_labels_in_the_input_folder_are_no_input(graphcut):
    write_trays(2)
    os.rename("labels.png", "in/labels.png")
    result = graphcut("mincut", "in", "--like", "in/0.png", "in/labels.png", "--json")
    names = [Path(json.loads(line)["input"]).name for line in result.out.splitlines()]
    assert names == ["0.png", "1.png"]


@pytest.mark.parametrize("path", ["labels.png", "in/0.png"])
def test_no_output_replaces_an_example(graphcut, path):
    write_trays(2)
    before = tree(".")
    assert graphcut("mincut", "in/1.png", *LIKE, "-o", path).is_refusal(path, status=2)
    with pytest.raises(gc.InputError):
        gc.cut_out("in/1.png", like=gc.learn([LIKE[1:]])).save(labels=path)
    assert tree(".") == before


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        (None, "no such file"),
        (np.ones((9, 9), np.uint8), "9 x 9"),
        (np.zeros((240, 320), np.uint8), "empty"),
        (np.full((240, 320), 255, np.uint8), "covers everything"),
        (tray(0, 20)[0], "image first"),
    ],
)
def test_a_bad_example_is_told_once(graphcut, labels, words):
    write_trays()
    os.remove("labels.png") if labels is None else save("labels.png", labels)
    assert graphcut("mincut", "in", *LIKE, "-o", "out/").is_refusal(words)


@pytest.mark.parametrize("like", [[], "a.png", ("a.png", "b.png"), [("a.png",)]])
def test_like_must_be_pairs(like):
    with pytest.raises(gc.InputError, match="like must"):
        gc.cut_out(disc()[0], like=like)


def test_the_example_labels_its_trays(tmp_path):
    shutil.copytree(ROOT / "examples/like", tmp_path / "like", ignore=shutil.ignore_patterns("out"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "MAKEFLAGS": ""}
    subprocess.run(["make"], cwd=tmp_path / "like", env=environment, check=True)
    assert np.mean(pixels_of(tmp_path / "like/out/found/1.png") == tray(1, 30)[1]) > 0.99
    assert not pixels_of(tmp_path / "like/out/found/5.png").any()


def test_a_cut_out_may_be_its_own_example():
    picture, inside = disc()
    cutout = np.dstack([picture] * 3 + [inside * np.uint8(255)])
    assert overlap(gc.cut_out(picture, like=[(cutout, cutout)]).mask(), inside) > 0.95


def test_a_click_removes_a_copy_and_the_label_keeps_its_number():
    picture, inside = disc()
    three = np.hstack([picture] * 3)
    found = gc.cut_out(three, like=[(picture, inside * 5)], avoid=(192, 27)).labels
    assert overlap(found == 5, np.hstack([inside, inside, inside & False])) > 0.95


def beads(seed=0):
    """Red, green and yellow, of which the first two are labels 2 and 7."""
    y, x = np.indices((80, 240))
    places = sum(at * (np.hypot(y - 40, x - 80 * at + 40) < 22) for at in (1, 2, 3))
    colors = np.array([(110, 110, 110), (210, 40, 40), (40, 200, 40), (220, 220, 30)])
    noise = np.random.default_rng(seed).normal(0, 5, (80, 240, 3))
    return np.uint8(colors[places] + noise), np.uint8([0, 2, 7, 0])[places], places


def test_a_lone_objects_click_corrects_the_lowest_label():
    picture, labels, places = beads()
    found = gc.cut_out(beads(1)[0], like=[(picture, labels)], point=(200, 40)).labels
    assert np.mean(found == np.array([0, 2, 7, 2])[places]) > 0.99


def test_marked_objects_go_by_number_and_a_further_one_keeps_its_class(graphcut):
    picture, labels, places = beads()
    save("in/a.png", picture), save("labels.png", labels)
    boxes = {"lemon": [[172, 12], [228, 68]], "cherry": [[12, 12], [68, 68]]}
    shapes = [{"label": k, "points": v, "shape_type": "rectangle"} for k, v in boxes.items()]
    Path("a.json").write_text(json.dumps({"imagePath": "a.png", "shapes": shapes}))
    like = ("--like", "in/a.png", "labels.png", "--marks", "a.json")
    outputs = ("-o", "out/", "--table", "all.json", "--coco", "coco.json", "--report", "run.csv")
    record = graphcut("mincut", "in", *like, *outputs, "--json").json
    assert np.mean(pixels_of("out/a.png") == np.array([0, 2, 7, 1])[places]) > 0.99
    assert [each is None for each in record["confidence"]] == [False] * 2 + [True] * 4 + [False]
    written = json.loads(Path("coco.json").read_text())
    names = {each["id"]: each["name"] for each in written["categories"]}
    assert [names[each["category_id"]] for each in written["annotations"]] == ["lemon", "2", "7"]


def test_instances_keep_their_classes_in_tables_and_coco(graphcut):
    write_trays(2)
    save("labels.png", np.uint8([0, 3, 7])[tray(0, 20)[1]])
    outputs = ("-o", "out/", "--table", "all.csv", "--coco", "coco.json")
    assert graphcut("mincut", "in", *LIKE, "--instances", *outputs).status == 0
    rows = list(csv.DictReader(Path("all.csv").read_text().splitlines()))
    annotations = json.loads(Path("coco.json").read_text())["annotations"]
    assert [each["category_id"] for each in annotations] == [int(row["class"]) for row in rows]
    for row in rows:
        seed = int(Path(row["input"]).stem)
        kinds = tray(seed, 20)[1][pixels_of(f"out/{seed}.png") == int(row["part"])]
        assert int(row["class"]) == [0, 3, 7][np.bincount(kinds).argmax()]
    assert len(rows) == pytest.approx(40, abs=4)


def test_a_frame_as_the_example_is_watched_for_changes(graphcut):
    film("clip.mp4", 3)
    save("mask.png", np.uint8(255) * (scene(0)[..., 0] > 100))
    save("in/a.png", scene(30))
    command = ("mincut", "in", "--like", "clip.mp4/1", "mask.png", "-o", "out/", "--resume")
    assert "1 done" in graphcut(*command).err and "1 skipped" in graphcut(*command).err
    film("clip.mp4", 4)
    assert "1 done" in graphcut(*command).err


def exposed(seed, exposure, count=25, brightness=1):
    """As a camera with an offset records cells."""
    inside = cells(seed, count)[1] > 0
    photons = np.random.default_rng(seed).poisson(exposure * (1000 + 600 * brightness * inside))
    return np.uint16(photons + 100), inside


@pytest.mark.parametrize("exposure", [0.25, 0.8, 1.25, 4])
def test_a_deep_image_may_have_another_exposure(exposure):
    learned, (other, wanted) = gc.learn([exposed(0, 1)]), exposed(1, exposure)
    assert overlap(gc.cut_out(other, like=learned).labels > 0, wanted) > 0.9
    assert not gc.cut_out(exposed(2, exposure, count=0)[0], like=learned).labels.any()


@pytest.mark.parametrize("no_data", [np.nan, 1e6])
def test_pixels_without_data_do_not_make_bright_objects_seem_dark(no_data):
    def sparse(seed, exposure):
        inside = cells(seed, 5)[1] > 0
        photons = np.random.default_rng(seed).poisson(exposure * (20 + 300 * inside))
        return np.float32(photons + 1000), inside

    (example, labels), (other, wanted) = sparse(0, 1), sparse(1, 0.15)
    example[:9, :9] = no_data
    example = np.ma.masked_equal(example, 1e6)
    assert overlap(gc.cut_out(other, like=[(example, labels)]).labels > 0, wanted) > 0.9


def test_dimmer_objects_at_the_same_exposure_are_another_label():
    (bright, first), (dim, second) = exposed(0, 1, brightness=3), exposed(1, 1)
    learned, (other, wanted) = gc.learn([(bright, first * 1), (dim, second * 2)]), exposed(2, 1)
    assert overlap(gc.cut_out(other, like=learned).labels == 2, wanted) > 0.85
