"""Floors on public data that the repository does not hold. Run by `make test-data DATA=...`.

They use only the open split, which models may be fitted on. So they notice damage, and do not
measure how well graphcut does on new photos.
"""

import runpy
from functools import partial

import numpy as np
import pytest
from marking import box_around, clicked, scribbles_for
from support import ROOT, pixels_of
from threadpoolctl import threadpool_limits

import graphcut_cli as gc

# By path: with the checkout on `sys.path`, its package would hide an installed wheel.
photos = runpy.run_path(ROOT / "training/splits.py")["photos"]

STEPS = {"grabcut": 1, "coco": 2, "davis": 2}  # every so many photos, to keep the run short


@pytest.fixture(autouse=True)
def one_thread():
    """As in the command. On busy cores, BLAS threads that wait for each other are far slower."""
    with threadpool_limits(1):
        yield


@pytest.fixture
def data(request):
    return request.config.invocation_params.dir / request.config.getoption("data")


def beside(photo, folder, suffix=".png"):
    """The photo's file in another folder of its data set."""
    images = next(parent for parent in photo.parents if parent.name == "images")
    return images.with_name(folder) / photo.relative_to(images).with_suffix(suffix)


def mean_overlap(data, name, marks_for):
    """`marks_for` gives the options of `cut_out`, from a photo's path and its true mask."""
    overlaps = []
    for photo in photos(data, name, "open")[:: STEPS[name]]:
        truth = pixels_of(beside(photo, "truth"))
        found = gc.cut_out(photo, **marks_for(photo, truth == 255))
        overlaps.append(gc.score(found.mask(), truth, kind="masks").iou)
    return np.mean(overlaps)


@pytest.mark.parametrize(
    ("method", "options", "step", "floors"),
    [("ncut", {}, 2, (0.645, 0.83, 1.45)), ("hcs", {"adopt": True}, 4, (0.64, 0.825, 1.55))],
    ids=["ncut", "hcs"],
)
def test_segments(data, method, options, step, floors):
    scores = [
        gc.score(gc.segment(photo, method, **options).labels, beside(photo, "groundTruth", ".mat"))
        for photo in photos(data, "bsds500", "open")[::step]
    ]
    covering, rand_index, variation = np.mean(scores, axis=0)
    least_covering, least_rand_index, most_variation = floors
    assert covering > least_covering
    assert rand_index > least_rand_index
    assert variation < most_variation


@pytest.mark.parametrize(
    ("name", "margin", "floor"),
    [
        ("grabcut", 0.045, 0.885),
        ("grabcut", 0.15, 0.8),
        ("coco", 0.045, 0.75),
        ("davis", 0.045, 0.795),
    ],
)
def test_box(data, name, margin, floor):
    assert mean_overlap(data, name, lambda _, mask: {"box": box_around(mask, margin)}) > floor


@pytest.mark.parametrize(
    ("folder", "floor"), [("scribbles_sparse", 0.835), ("scribbles_dense", 0.925)]
)
def test_published_scribbles(data, folder, floor):
    overlap = mean_overlap(data, "grabcut", lambda photo, _: {"scribbles": beside(photo, folder)})
    assert overlap > floor


@pytest.mark.parametrize(("name", "floor"), [("coco", 0.775), ("davis", 0.775)])
def test_scribbles_made_from_the_truth(data, name, floor):
    assert mean_overlap(data, name, lambda _, mask: {"scribbles": scribbles_for(mask)}) > floor


def test_clicks(data):
    overlaps = []
    for photo in photos(data, "grabcut", "open"):
        truth = pixels_of(beside(photo, "truth"))
        masks = clicked(partial(gc.cut_out, photo), truth == 255, 3)
        overlaps.append([gc.score(mask, truth, kind="masks").iou for mask in masks])
    after_one, _, after_three = np.mean(overlaps, axis=0)
    assert after_one > 0.74
    assert after_three > 0.81


def test_confidence_follows_the_overlap(data):
    pairs = []
    for photo in photos(data, "coco", "open")[::4]:
        truth = pixels_of(beside(photo, "truth"))
        for marks in ({}, {"box": box_around(truth == 255, 0.045)}):
            found = gc.cut_out(photo, **marks)
            pairs.append((found.confidence[0], gc.score(found.mask(), truth, kind="masks").iou))
    assert np.abs(np.diff(pairs)).mean() < 0.17


def test_no_marks(data):
    assert mean_overlap(data, "grabcut", lambda *_: {}) > 0.57
