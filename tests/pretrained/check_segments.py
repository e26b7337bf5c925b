"""Segments with the real networks. The floors are against the model-labelled maps in quality/."""

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
from support import ROOT, overlap, pixels_of
from threadpoolctl import threadpool_limits

import graphcut_cli as gc

# Each photo's subject, as parts of its truth.
SUBJECTS = {
    "astronaut.jpg": [5, 6, 7, 8, 9, 10, 11],
    "cell.png": [2],
    "chelsea.jpg": [2, 3, 4, 5],
    "coffee.jpg": [3, 4, 5, 6, 7],
    "rocket.jpg": [6],
}


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


def views(photo):
    """The photo with its truth, and their mirror images."""
    pixels = pixels_of(ROOT / "images" / photo)
    truth = pixels_of((ROOT / "tests/quality/truth" / photo).with_suffix(".png"))
    return [(pixels, truth), (pixels[:, ::-1], truth[:, ::-1])]


def segment(pixels, method="ncut", **options):
    return gc.segment(pixels, method, pretrained=True, **options)


@pytest.mark.parametrize(
    ("method", "options", "floor"), [("ncut", {}, 0.79), ("hcs", {"adopt": True}, 0.76)]
)
def test_segments(method, options, floor):
    coverings = [
        gc.score(segment(pixels, method, **options).labels, truth, kind="labels").covering
        for photo in SUBJECTS
        for pixels, truth in views(photo)
    ]
    assert np.mean(coverings) > floor


@pytest.mark.parametrize("options", [{}, {"parts": 2}], ids=["segments", "two parts"])
def test_the_default_mask_is_the_subject(options):
    overlaps = [
        overlap(segment(pixels, **options).mask(), np.isin(truth, parts))
        for photo, parts in SUBJECTS.items()
        for pixels, truth in views(photo)
    ]
    assert np.mean(overlaps) > 0.85


@pytest.mark.parametrize("method", ["ncut", "hcs", "mincut", "karger", "karger-stein"])
def test_every_method_cuts_the_networks_graph(method):
    pixels, _ = views("coffee.jpg")[0]
    labels = segment(pixels, method).labels
    assert labels.max() >= 2
    assert np.array_equal(labels, segment(pixels, method).labels)


@pytest.mark.parametrize("options", [{}, {"parts": 2}], ids=["segments", "two parts"])
def test_a_drawn_ring_keeps_its_hole(options):
    canvas = PIL.Image.new("L", (400, 300), 255)
    PIL.ImageDraw.Draw(canvas).ellipse((90, 40, 310, 260), outline=0, width=50)
    pixels = np.asarray(canvas)
    assert overlap(segment(pixels, **options).mask(), pixels == 0) > 0.95


@pytest.mark.parametrize("shape", [(1, 1, 3), (1, 500, 3), (60, 80)])
def test_a_flat_image_is_one_segment(shape):
    assert (segment(np.full(shape, 90, np.uint8)).labels == 1).all()


def test_transparent_pixels_are_in_no_part():
    pixels, truth = views("coffee.jpg")[0]
    alpha = np.full(truth.shape, 255, np.uint8)
    alpha[:, :60] = 0
    found = segment(np.dstack([pixels, alpha]), parts=2)
    assert np.array_equal(found.labels > 0, alpha > 0)
    assert overlap(found.mask(), np.isin(truth, SUBJECTS["coffee.jpg"])) > 0.8
