"""Floors on how well the bundled photos are cut, against the model-labelled maps in truth/.

One cut can jump when rounding differs or a model is fitted again, so each floor is on a mean over
several objects, upright and upside down, and lies well below it.
"""

from functools import partial

import numpy as np
import pytest
from marking import box_around, clicked, scribbles_for
from support import ROOT, overlap, pixels_of
from threadpoolctl import threadpool_limits

import graphcut_cli as gc

PHOTOS = ["astronaut.jpg", "cell.png", "chelsea.jpg", "coffee.jpg", "rocket.jpg"]
FLIPS = [(), (0,)]  # the axes to reverse; a mirror would change nothing

# Each object's photo, and its parts in the truth.
OBJECTS = {
    "astronaut": ("astronaut.jpg", [5, 6, 7, 8, 10, 11]),
    "head": ("astronaut.jpg", [7, 8]),
    "face": ("astronaut.jpg", [8]),
    "collar": ("astronaut.jpg", [6]),
    "badge": ("astronaut.jpg", [10]),
    "helmet": ("astronaut.jpg", [9]),
    "shuttle": ("astronaut.jpg", [4]),
    "flag": ("astronaut.jpg", [2]),
    "cell": ("cell.png", [2]),
    "cat": ("chelsea.jpg", [2, 3, 4, 5]),
    "eye": ("chelsea.jpg", [3]),
    "nose": ("chelsea.jpg", [5]),
    "cup and saucer": ("coffee.jpg", [3, 4, 5, 6, 7]),
    "cup": ("coffee.jpg", [5, 6, 7]),
    "coffee": ("coffee.jpg", [7]),
    "spoon": ("coffee.jpg", [4]),
    "rocket": ("rocket.jpg", [6]),
    "tower": ("rocket.jpg", [2]),
}


@pytest.fixture(autouse=True)
def one_thread():
    """As in the command. On busy cores, BLAS threads that wait for each other are far slower."""
    with threadpool_limits(1):
        yield


def views(photo, flips):
    """The photo with its truth, flipped in each of these ways."""
    pixels = pixels_of(ROOT / "images" / photo)
    truth = pixels_of((ROOT / "tests/quality/truth" / photo).with_suffix(".png"))
    return [(np.flip(pixels, axes), np.flip(truth, axes)) for axes in flips]


def part_overlap(labels, truth):
    """Each true part's overlap with its best segment. Unlike in covering, small parts count."""
    shared = np.zeros((truth.max() + 1, labels.max() + 1))
    np.add.at(shared, (truth, labels), 1)
    shared = shared[1:]
    union = shared.sum(axis=0) + shared.sum(axis=1, keepdims=True) - shared
    return (shared / union).max(axis=1).mean()


def mean_overlap(names, flips, marks_for):
    """`marks_for` gives the options of `cut_out`, from an object's true mask."""
    overlaps = []
    for photo, parts in map(OBJECTS.get, names):
        for pixels, truth in views(photo, flips):
            mask = np.isin(truth, parts)
            overlaps.append(overlap(gc.cut_out(pixels, **marks_for(mask)).mask(), mask))
    return np.mean(overlaps)


@pytest.mark.parametrize(
    ("method", "options", "least_covering", "least_overlap"),
    [("ncut", {}, 0.7, 0.63), ("hcs", {"adopt": True}, 0.68, 0.63)],
    ids=["ncut", "hcs"],
)
def test_segments(method, options, least_covering, least_overlap):
    coverings, overlaps = [], []
    for photo in PHOTOS:
        for pixels, truth in views(photo, FLIPS):
            labels = gc.segment(pixels, method, **options).labels
            coverings.append(gc.score(labels, truth, kind="labels").covering)
            overlaps.append(part_overlap(labels, truth))
    assert np.mean(overlaps) > least_overlap  # falls when parts are merged
    assert np.mean(coverings) > least_covering  # and this when they are broken up


# A loose box holds much background, so it depends most on the fitted model.
@pytest.mark.parametrize(("margin", "floor"), [(0.05, 0.78), (0.3, 0.7)], ids=["tight", "loose"])
def test_box(margin, floor):
    assert mean_overlap(OBJECTS, FLIPS, lambda mask: {"box": box_around(mask, margin)}) > floor


def test_scribbles():
    assert mean_overlap(OBJECTS, FLIPS[:1], lambda mask: {"scribbles": scribbles_for(mask)}) > 0.82


def test_scribbles_where_colour_is_not_enough():
    """These share colours with what is around them, so they need the fitted model."""
    names = ["astronaut", "helmet", "shuttle", "tower"]
    assert mean_overlap(names, FLIPS, lambda mask: {"scribbles": scribbles_for(mask)}) > 0.72


def test_clicks():
    overlaps = []
    for photo, parts in OBJECTS.values():
        [(pixels, truth)] = views(photo, FLIPS[:1])
        mask = np.isin(truth, parts)
        overlaps.append(
            [overlap(each, mask) for each in clicked(partial(gc.cut_out, pixels), mask, 3)]
        )
    after_one, _, after_three = np.mean(overlaps, axis=0)
    assert after_one > 0.48
    assert after_three > 0.66


def test_no_marks():
    assert mean_overlap(["astronaut", "cup and saucer", "cat"], FLIPS, lambda _: {}) > 0.68


@pytest.mark.filterwarnings("ignore::graphcut_cli.Note")
@pytest.mark.parametrize("name", PHOTOS)
def test_a_mirrored_photo_gives_the_mirrored_result(name):
    pixels = pixels_of(ROOT / "images" / name)[:301, :403]
    mirror, width = pixels[:, ::-1], pixels.shape[1]
    for job in (gc.segment, partial(gc.cut_out, instances=True)):
        assert np.array_equal(job(pixels).labels, job(mirror).labels[:, ::-1])
    for marks, mirrored in [
        ({}, {}),
        ({"box": (30, 40, 260, 280)}, {"box": (width - 260, 40, width - 30, 280)}),
        ({"point": (200, 120)}, {"point": (width - 201, 120)}),
    ]:
        own, other = gc.cut_out(pixels, **marks), gc.cut_out(mirror, **mirrored)
        assert np.array_equal(own.mask(), other.mask()[:, ::-1])
        assert np.abs(own.alpha() - other.alpha()[:, ::-1]).max() < 0.01
