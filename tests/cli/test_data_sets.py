"""From a detection data set to a segmentation one."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import PIL.Image
import pytest
import tifffile
from data_sets import coco, is_cut_well, labelme, photos, scene, voc, write, yolo
from pycocotools.coco import COCO
from support import ROOT, overlap, pixels_of

import graphcut_cli as gc
from graphcut_cli.files.marks import coco as coco_reader

RUN = ("mincut", "in", "-j", "1", "--marks")
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")


def load(path):
    return json.loads(Path(path).read_text("utf-8"))


def test_repeated_boxes_are_objects_in_order(graphcut):
    photos("a.png")
    graphcut("mincut", "a.png", "--box", "66,20,112,70", "--box", "8,12,54,58", "-o", "l.png")
    assert is_cut_well("l.png", (2, 1))


def test_coco_keeps_all_but_the_geometry(graphcut):
    photos("in/a.png", "in/sub/a.png", "in/bare.png", "in/stray.png")
    given = coco("sub\\a.png", "a.png", "bare.png", "lost.png")
    del given["annotations"][4:6]
    crowd = {"id": 99, "image_id": 10, "category_id": 2, "iscrowd": 1, "bbox": [0, 0, 1, 9]}
    outside = {"id": 98, "image_id": 20, "category_id": 2, "bbox": [300, 0, 9, 9]}
    given["annotations"] += [crowd, outside]
    run = graphcut(*RUN, write("m.json", given), "--coco", "out.json", "-o", "labels/")
    assert run.status == 1 and "3 done, 1 failed" in run.err
    assert all(name in run.err for name in ("lost.png", "stray.png", "annotation 98"))
    found = COCO("out.json")
    assert all(found.dataset[key] == given[key] for key in ("info", "categories"))
    assert found.loadImgs([10, 20, 30]) == given["images"][:3] and len(found.imgs) == 3
    assert found.anns[99] == crowd and not found.annToMask(found.anns[98]).any()
    assert not pixels_of("labels/bare.png").any() and is_cut_well("labels/a.png")
    for part, before in enumerate(given["annotations"][:2], 1):
        after = found.anns[before["id"]]
        mask = found.annToMask(after)
        assert np.array_equal(mask, pixels_of("labels/sub/a.png") == part)
        assert (after["area"], after["marked_bbox"]) == (mask.sum(), before["bbox"])
        assert all(after[key] == before[key] for key in ("category_id", "image_id", "attributes"))


def test_a_coco_file_is_parsed_once_and_resume_redoes_what_changed(graphcut, monkeypatch):
    def logged(path, read=coco_reader.read_json):
        with open("reads", "a") as log:  # a forked worker's would show too
            log.write("x")
        return read(path)

    monkeypatch.setattr(coco_reader, "read_json", logged)
    photos("in/a.png", "in/b.png", "in/c.png")
    given = coco("a.png", "b.png", "c.png")
    command = ("mincut", "in", "-j", "2", "--marks", "m.json", "--coco", "out.json", "--resume")
    write("m.json", given)
    assert "3 done" in graphcut(*command).err and Path("reads").read_text() == "x"
    del given["annotations"][2]
    write("m.json", given)
    assert "1 done, 2 skipped" in graphcut(*command).err
    assert [each["id"] for each in load("out.json")["annotations"]] == [10, 11, 21, 30, 31]


def test_a_clip_s_frames_are_found_by_their_names(graphcut):
    first, second = (PIL.Image.fromarray(scene(seed)[0]) for seed in range(2))
    first.save("clip.gif", save_all=True, append_images=[second])
    graphcut("mincut", "clip.gif", "--box", "8,12,54,58", "--coco", "first.json")
    listed = [image["file_name"] for image in load("first.json")["images"]]
    write("m.json", coco(*listed, *(name.replace("clip", "other") for name in listed)))
    assert graphcut("mincut", "clip.gif", "--marks", "m.json", "--coco", "o.json").status == 0
    assert [each["id"] for each in load("o.json")["annotations"]] == [10, 11, 20, 21]


def test_two_images_do_not_share_one_listed_name(graphcut):
    photos("in/train/a.png", "in/val/a.png")
    assert "1 done, 1 failed" in graphcut(*RUN, write("m.json", coco("val/a.png"))).err
    assert "could be in/train/a.png or in/val" in graphcut(*RUN, write("n.json", coco("a.png"))).err


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_marks_that_ignore_the_exif_turn(graphcut, orientation):
    exif = PIL.Image.Exif()
    exif[274] = orientation
    PIL.Image.fromarray(scene()[0]).save("a.png", exif=exif)
    run = graphcut("mincut", "a.png", "--marks", write("m.json", coco("a.png")), "--coco", "o.json")
    found = COCO("o.json")
    assert "EXIF" in run.err and overlap(found.annToMask(found.anns[10]) > 0, scene()[1] == 1) > 0.9


def test_classes_are_numbered_alike_in_every_image(graphcut):
    photos("in/a.png", "in/b.png")
    write("m/a.xml", voc())
    write("m/b.json", labelme(labelme()["shapes"][1]))
    write("m/lost.xml", voc())
    run = graphcut(*RUN, "m", "--outlines", "y/{name}.txt", "--coco", "o.json")
    assert run.status == 0 and "0 'ring', 1 'tile'" in run.err and "m/lost.xml" in run.err
    assert Path("y/b.txt").read_text().startswith("1 ")
    found = load("o.json")
    assert found["categories"] == [{"id": 1, "name": "ring"}, {"id": 2, "name": "tile"}]
    rows = [(e["id"], e["image_id"], e["category_id"]) for e in found["annotations"]]
    assert rows == [(1, 1, 1), (2, 1, 2), (3, 2, 2)] and found["annotations"][0]["difficult"] == 1


def test_a_yolo_image_without_a_file_has_no_objects(graphcut):
    photos("in/a.png", "in/b.png")
    write("m/a.txt", yolo())
    command = (*RUN, "m", "--outlines", "y/{name}.txt", "--resume")
    assert graphcut(*command).status == 0 and Path("y/b.txt").read_text() == ""
    write("m/b.txt", yolo())
    assert "1 done, 1 skipped" in graphcut(*command).err
    assert [line[0] for line in Path("y/b.txt").read_text().splitlines()] == ["0", "1"]


def test_coco_s_categories_become_yolo_s_by_their_order(graphcut):
    photos("in/a.png")
    run = graphcut(*RUN, write("m.json", coco("a.png")), "--outlines", "{name}.txt")
    assert "1 'tile', 2 'ring'" in run.err
    assert [line[0] for line in Path("a.txt").read_text().splitlines()] == ["2", "1"]


def test_labelme_finds_the_image_and_its_file_reads_back(graphcut):
    photos("in/sub/a.png")
    graphcut(*RUN, write("m.json", coco("a.png")), "--outlines", "out/")
    found = load("out/sub/a.json")
    assert os.path.samefile(Path("out/sub", found["imagePath"]), "in/sub/a.png")
    assert [(e["label"], e["group_id"]) for e in found["shapes"]] == [("ring", 10), ("tile", 11)]
    assert graphcut(*RUN, "out", "-o", "l/").status == 0 and is_cut_well("l/sub/a.png")


@pytest.mark.parametrize("output", [("--coco", "m/a.json"), ("--outlines", "m/")])
def test_the_marks_are_not_overwritten(graphcut, output):
    photos("in/a.png")
    write("m/a.json", labelme())
    assert graphcut(*RUN, "m", *output).is_refusal("m/a.json", status=2)
    with pytest.raises(gc.InputError):
        gc.cut_out("in/a.png", marks="m").save(outlines="m/a.json")
    assert load("m/a.json") == labelme()


def test_segments_have_outlines_too(graphcut):
    photos("a.png")
    run = graphcut("ncut", "a.png", "--outlines", "o.svg", "--coco", "o.json", "--json")
    assert len(ElementTree.parse("o.svg").getroot()) == run.json["parts"]
    assert [each["area"] for each in load("o.json")["annotations"]] == run.json["sizes"]


def test_a_class_s_name_stays_text_in_svg(graphcut):
    photos("a.png")
    given = labelme(labelme()["shapes"][0] | {"label": "<b>&\x01"})
    gc.cut_out("a.png", marks=write("m.json", given)).save(outlines="o.svg")
    assert ElementTree.parse("o.svg").findtext(".//{*}title") == "<b>&\\x01"


@pytest.mark.parametrize(("raster_type", "shift"), [(1, 0), (2, 5)])
def test_geojson_is_in_the_map_s_coordinates(graphcut, raster_type, shift):
    keys = (1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, raster_type, 3072, 0, 1, 32633)
    tags = [(33550, "d", 3, (10, 10, 0)), (33922, "d", 6, (0, 0, 0, 5000, 9000, 0))]
    tifffile.imwrite("a.tif", scene()[0], extratags=[*tags, (34735, "H", len(keys), keys)])
    graphcut("mincut", "a.tif", "--box", "66,20,112,70", "--outlines", "o.geojson")
    found = load("o.geojson")
    [ring] = np.array(found["features"][0]["geometry"]["coordinates"]) + (shift, -shift)
    assert found["crs"]["properties"]["name"].endswith("32633")
    assert [*ring.min(axis=0), *ring.max(axis=0)] == [5710, 8350, 6070, 8750]
    assert ring[:-1, 0] @ ring[1:, 1] > ring[1:, 0] @ ring[:-1, 1]  # anticlockwise


def test_the_example_makes_a_data_set(tmp_path):
    for folder in ("images", "examples/boxes"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("out"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(tmp_path / "examples/boxes/run.sh", env=os.environ | {"PATH": path}, check=True)
    found = load(tmp_path / "examples/boxes/out/masks.json")["annotations"]
    assert len(found) == 9 and all(each["area"] > 500 for each in found)


@pytest.mark.parametrize(
    ("split", "given"),
    [
        ("set/{}/train", ("set", "--marks", "set")),
        ("set/train/{}", ("set", "--marks", "set")),
        ("set/{}/train", ("set/images/train", "--marks", "set/labels")),
        ("set/{}/train", ("set/images/train/a.b.png", "--marks", "set/labels")),
    ],
)
def test_yolo_s_labels_are_found_where_yolo_finds_them(graphcut, split, given):
    photos(split.format("images") + "/a.b.png")
    write(split.format("labels") + "/a.b.txt", yolo())
    assert graphcut("mincut", *given, "--coco", "o.json").status == 0
    assert [each["category_id"] for each in load("o.json")["annotations"]] == [1, 2]


def test_another_split_s_labels_do_not_leave_images_empty(graphcut):
    photos("images/train/a.png", "images/val/b.png")
    write("labels/train/a.txt", yolo())
    run = graphcut("mincut", "images", "--marks", "labels/train", "-o", "out/")
    assert run.status == 1 and not os.path.exists("out/val/b.png")


def test_listed_classes_that_a_split_lacks_stay_categories(graphcut):
    photos("in/a.png")
    write("m/a.txt", yolo())
    write("m/classes.txt", "ring\ntile\nrare\n")
    graphcut(*RUN, "m", "--coco", "run.json")
    graphcut("mincut", "in/a.png", "--marks", "m", "--coco", "one.json")
    gc.cut_out("in/a.png", marks="m").save(coco="saved.json")
    for path in ("run.json", "one.json", "saved.json"):
        found = [(each["id"], each["name"]) for each in load(path)["categories"]]
        assert found == [(1, "ring"), (2, "tile"), (3, "rare")]


def test_a_clip_and_a_detector_s_labels_become_a_data_set(graphcut):
    first, second = (PIL.Image.fromarray(scene(seed)[0]) for seed in range(2))
    first.save("clip.png", save_all=True, append_images=[second])
    write("m/clip_2.txt", yolo())
    graphcut("mincut", "clip.png", "--marks", "m", "--coco", "o.json", "--outlines", "set/")
    assert graphcut("frame", "clip.png", "-o", "set/").status == 0
    found = load("o.json")
    assert [each["image_id"] for each in found["annotations"]] == [2, 2]
    for image, wanted in zip(found["images"], (first, second), strict=True):
        assert np.array_equal(pixels_of(f"set/{image['file_name']}"), wanted)
    assert load("set/clip/000002.json")["imagePath"] == "000002.png"
    assert graphcut("mincut", "clip.png", "--auto", "--mask", "a.mp4").is_refusal(
        "'out/'", status=2
    )


@pytest.mark.parametrize(
    "fixes",
    [
        ("--marks", "fixes"),
        ("--marks", "fixes/{name}.json"),
        ("--marks", "fixes/b.json"),
        ("--marks", "coco.json"),
        ("--box", "fixes/{name}.box"),
    ],
)
def test_adding_corrections_redoes_only_their_images(graphcut, fixes):
    photos("in/a.png", "in/b.png", "in/c.png")
    command = ("mincut", "in", "-j", "1", "--auto", "-o", "out/", "--table", "t.csv", "--resume")
    graphcut(*command)
    before = pixels_of("out/b.png")
    write("fixes/b.json", labelme())
    write("fixes/b.box", "8,12,54,58\n66,20,112,70")
    write("coco.json", coco("b.png"))
    assert "1 done, 2 skipped" in graphcut(*command, *fixes).err and is_cut_well("out/b.png")
    assert "1 done, 2 skipped" in graphcut(*command).err
    assert np.array_equal(pixels_of("out/b.png"), before)


@pytest.mark.parametrize("images", ["in", "in/a.png"])
@pytest.mark.parametrize("fixes", [("--marks", "{name}.json"), ("--scribbles", "typo/{name}.png")])
def test_corrections_for_no_input_are_noted(graphcut, images, fixes):
    photos("in/a.png")
    run = graphcut("mincut", images, "--auto", *fixes)
    assert run.status == 0 and "no result is corrected" in run.err


def test_one_file_of_marks_serves_a_fixed_camera(graphcut):
    photos("in/a.png", "in/b.png")
    run = graphcut(*RUN, write("a.json", labelme()), "-o", "out/")
    assert "all 2 images" in run.err and is_cut_well("out/b.png")


def test_a_rerun_does_not_add_its_polygons_to_the_journal_again(graphcut):
    photos("in/a.png")
    command = (*RUN, write("m.json", coco("a.png")), "--coco", "out/o.json", "-o", "out/")
    graphcut(*command)
    first = load("out/o.json")
    graphcut(*command)
    assert Path("out/.graphcut-journal").read_text().count('"segmentation"') == 2
    assert "1 skipped" in graphcut(*command, "--resume").err and load("out/o.json") == first
