"""Write the manual's pictures, or only those named: `python -m docs.write_pictures [NAME...]`.

Each panel is the product's own output, scaled. Only the marks and the chequers are drawn here.
"""

import io
import json
import shutil
import sys
import tempfile
import warnings
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import skimage.data
from PIL import Image, ImageDraw

import graphcut_cli as gc
from examples.like.make_images import tray
from examples.sheet import sheet_of
from tests.marking_page import Person, chromium, serving

ROOT = Path(__file__).parents[1]
IMAGES, EXAMPLES = ROOT / "images", ROOT / "examples"
ASTRONAUT, CAT, COFFEE = (IMAGES / f"{name}.jpg" for name in ("astronaut", "chelsea", "coffee"))
BOXES, NUCLEI = EXAMPLES / "boxes/boxes.json", EXAMPLES / "count/nuclei.tif"
LARGEST_FILE = 100_000  # bytes

# Some results show in two pictures.
cut_out, segment = cache(gc.cut_out), cache(gc.segment)


def row(height: int, panels: dict[str, Image.Image]) -> Image.Image:
    return sheet_of(list(panels), list(panels.values()), height)


def overlay(cut: gc.ImageCut | gc.GraphCut) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        cut.save(overlay=Path(folder, "overlay.png"))
        return Image.open(Path(folder, "overlay.png")).convert("RGB")


def on_chequers(cut: gc.ImageCut) -> Image.Image:
    y, x = np.indices(cut.labels.shape) // 16
    chequers = Image.fromarray(np.uint8(255 - 40 * ((y + x) % 2))).convert("RGBA")
    return Image.alpha_composite(chequers, Image.fromarray(cut.cutout()))


def with_boxes(path: Path, *boxes: Any) -> Image.Image:
    photo = Image.open(path)
    for box in boxes:
        ImageDraw.Draw(photo).rectangle(box, outline="cyan", width=3)
    return photo


def subject(path: Path) -> gc.ImageCut:
    return cut_out(path, auto=True, pretrained=True)


def results() -> Image.Image:
    panels = {
        "remove backgrounds": on_chequers(subject(COFFEE)),
        "boxes to masks": overlay(cut_out(ASTRONAUT, marks=BOXES, pretrained=True)),
        "count cells": overlay(cut_out(NUCLEI, instances=True)),
        "segment photos": overlay(segment(ASTRONAUT)),
    }
    return row(240, panels)


def cut_outs() -> Image.Image:
    panels = [Image.open(CAT), on_chequers(subject(CAT))]
    panels += [Image.open(COFFEE), on_chequers(subject(COFFEE))]
    return sheet_of(["photo", "cut-out"] * 2, panels, 200)


def edges() -> Image.Image:
    cut = subject(ASTRONAUT)
    pixels = {
        "photo at 200%": np.asarray(Image.open(ASTRONAUT)),
        "with --hard": cut.cutout(background="black", hard=True),
        "cut-out on black": cut.cutout(background="black"),
        "and on white": cut.cutout(background="white"),
    }
    hair = {title: each[5:125, 145:265].repeat(2, 0).repeat(2, 1) for title, each in pixels.items()}
    return row(240, {title: Image.fromarray(each) for title, each in hair.items()})


def data_sets() -> Image.Image:
    annotations = json.loads(BOXES.read_text("utf-8"))["annotations"]
    stated = [each["bbox"] for each in annotations if each["image_id"] == 1]
    boxes = [(x, y, x + width, y + height) for x, y, width, height in stated]
    panels = {
        "boxes": with_boxes(ASTRONAUT, *boxes),
        "masks with --pretrained": overlay(cut_out(ASTRONAUT, marks=BOXES, pretrained=True)),
        "and without": overlay(cut_out(ASTRONAUT, marks=BOXES)),
    }
    return row(340, panels)


def counting() -> Image.Image:
    cuts = {
        "generated nuclei": cut_out(NUCLEI, instances=True),
        "coins": gc.cut_out(skimage.data.coins(), instances=True),
    }
    return row(
        360, {f"{len(cut.confidence)} {things}": overlay(cut) for things, cut in cuts.items()}
    )


def segments() -> Image.Image:
    panels = {
        "by default": overlay(segment(ASTRONAUT)),
        "-k 6": overlay(segment(ASTRONAUT, parts=6)),
        "--pretrained": overlay(segment(ASTRONAUT, pretrained=True)),
    }
    return row(340, panels)


def weak_points() -> Image.Image:
    return overlay(gc.mincut(EXAMPLES / "roads.csv"))


def clusters() -> Image.Image:
    panels = {
        "a network": overlay(gc.ncut(EXAMPLES / "friends.csv", "auto")),
        "a table of points": overlay(gc.ncut(EXAMPLES / "shapes.csv", "auto", format="points")),
    }
    return row(480, panels)


def objects() -> Image.Image:
    box = (65, 10, 490, 398)
    strokes = EXAMPLES / "coffee_scribbles.png"
    marked = with_boxes(COFFEE, box).convert("RGBA")
    marked.alpha_composite(Image.open(strokes).convert("RGBA"))
    cut = cut_out(COFFEE, box=box, scribbles=strokes)
    return row(320, {"a box and strokes": marked, "the cut-out": on_chequers(cut)})


def like() -> Image.Image:
    (example, labels), (other, _) = tray(0, 24), tray(3, 40)
    panels = {
        "the example": Image.fromarray(example),
        "its labels, brightened": Image.fromarray(labels * 127),
        "another image": Image.fromarray(other),
        "what is found in it": overlay(gc.cut_out(other, like=[(example, labels)])),
    }
    return row(240, panels)


def criteria() -> Image.Image:
    panels = {
        "minimum cut": overlay(segment(COFFEE, method="mincut")),
        "average cut": overlay(segment(COFFEE, criterion="average")),
        "normalized cut": overlay(segment(COFFEE)),
    }
    return row(260, panels)


def marking() -> Image.Image:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        shutil.copytree(IMAGES, Path(folder, "photos"))
        with serving("photos/", "--marks", "marks/", "--pretrained", folder=folder) as server:
            person = Person(browser, server.address, 1480, 760).wait()
            person.drag((18, 12), (368, 511)).wait().press("ArrowRight").wait()
            person.page.get_by_title("coffee").click()
            person.wait().drag((70, 76), (486, 394)).press("r").name("saucer")
            person.press("n").name("cup").drag((166, 12), (416, 310))
            person.press("f").drag((205, 250), (207, 272), (222, 292))
            person.press("n").name("spoon").press("c").click(362, 282).click(405, 85).wait()
            return Image.open(io.BytesIO(person.page.screenshot())).convert("RGB")


PICTURES = {
    "results.jpg": results,
    "cut-outs.jpg": cut_outs,
    "edges.jpg": edges,
    "data-sets.jpg": data_sets,
    "counting.jpg": counting,
    "segments.jpg": segments,
    "weak-points.png": weak_points,
    "clusters.png": clusters,
    "objects.jpg": objects,
    "like.jpg": like,
    "criteria.jpg": criteria,
    "marking.jpg": marking,
}


def save_small(picture: Image.Image, path: Path) -> None:
    """A drawing gets a palette, and a photo the best quality that fits."""
    if path.suffix == ".png":
        picture.quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)
        return
    for quality in range(90, 50, -3):
        picture.save(path, quality=quality, optimize=True, progressive=True)
        if path.stat().st_size <= LARGEST_FILE:
            return


if __name__ == "__main__":
    warnings.simplefilter("ignore", gc.Note)
    for name in sys.argv[1:] or PICTURES:
        save_small(PICTURES[name](), ROOT / "docs/pictures" / name)
