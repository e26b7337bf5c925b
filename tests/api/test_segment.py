"""`segment` and its result's pictures, as docs/python.md describes them."""

import numpy as np
import pytest
from support import PHOTO, disc, overlap, pixels_of, save

import graphcut_cli as gc

GREY, DISC = disc()
COLOR = np.dstack([GREY, GREY // 2, 255 - GREY])
METHODS = ["ncut", "hcs", "mincut", "karger", "karger-stein"]


@pytest.fixture(scope="module")
def segments():
    return gc.segment(PHOTO, parts=5)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_disc(method):
    assert overlap(gc.segment(COLOR, method).mask(), DISC) > 0.95


@pytest.mark.parametrize(
    ("method", "options", "arguments"),
    [
        *((method, {}, "") for method in METHODS),
        ("ncut", {"parts": 4, "seed": 3}, "-k 4 --seed 3"),
        ("ncut", {"max_ncut": 0.5}, "--max-ncut 0.5"),
        ("ncut", {"criterion": "average"}, "--criterion average"),
        ("ncut", {"threshold": 0.3}, "--threshold 0.3"),
        ("ncut", {"graph": "pixels", "radius": 2}, "--graph pixels --radius 2"),
        ("hcs", {"adopt": True, "min_weight": 0.6}, "--adopt --min-weight 0.6"),
        ("karger", {"trials": 2, "seed": 5}, "--trials 2 --seed 5"),
    ],
)
def test_segment_does_what_the_command_does(graphcut, method, options, arguments):
    # Unlike the disc, a photo is cut differently when an option gets lost.
    pixels = pixels_of(PHOTO)[::6, ::6]
    outputs = "-o labels.npy --mask mask.png --cutout cutout.png --overlay overlay.png --json"
    record = graphcut(method, save("photo.png", pixels), *f"{arguments} {outputs}".split()).json
    result = gc.segment(pixels, method, **options)
    assert result.value == pytest.approx(record["value"])
    assert np.array_equal(result.labels, np.load("labels.npy"))
    assert np.array_equal(result.mask() * 255, pixels_of("mask.png"))
    assert np.array_equal(result.cutout(), pixels_of("cutout.png"))
    assert np.array_equal(result.overlay(), pixels_of("overlay.png"))


def test_parts_are_numbered_from_one_and_largest_first(segments):
    unlabelled, *sizes = np.bincount(segments.labels.ravel())
    assert segments.labels.shape == (400, 600) and unlabelled == 0
    assert len(sizes) == 5 and sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize("method", ["karger", "karger-stein"])
def test_details_say_whether_a_cut_is_certified(method):
    certified = gc.segment(COLOR, method)
    assert certified.details["certified"]
    assert certified.value == pytest.approx(gc.segment(COLOR, "mincut").value)
    unchecked = gc.segment(COLOR, method, trials=3).details
    assert unchecked["trials"] == 3 and not unchecked["certified"]


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({"method": "watershed"}, "method"),
        ({"graph": "voxels"}, "graph"),
        ({"parts": 0}, "parts"),
        ({"parts": 2, "threshold": 0.5}, "threshold"),
    ],
)
def test_bad_options_are_refused(options, word):
    with pytest.raises(gc.InputError, match=word):
        gc.segment(COLOR, **options)


# A result's pictures


def test_mask_holds_the_kept_parts(segments):
    mask = segments.mask(keep=[2, 5])
    assert mask.dtype == bool and np.array_equal(mask, np.isin(segments.labels, [2, 5]))
    with pytest.raises(gc.InputError, match="part 6"):
        segments.mask(keep=[6])


def test_cutout_is_on_transparency_or_a_colour(segments):
    photo, kept = pixels_of(PHOTO), np.isin(segments.labels, [1, 3])[..., None]
    opaque = np.dstack([photo, np.full(photo.shape[:2], 255)])
    assert np.array_equal(segments.cutout(keep=[1, 3], hard=True), opaque * kept)
    on_color = segments.cutout(keep=[1, 3], background=(16, 32, 48), hard=True)
    assert np.array_equal(on_color, np.where(kept, photo, [16, 32, 48]))


def test_overlay_tints_each_part_differently(segments):
    overlay = segments.overlay()
    assert overlay.shape == (400, 600, 3) and overlay.dtype == np.uint8
    # On two flat greys, any colour is the tint's.
    flat = gc.segment(np.where(DISC, 190, 70).astype(np.uint8)).overlay()
    inside, outside = (np.median(flat[where], axis=0) for where in (DISC, ~DISC))
    assert min(np.ptp(inside), np.ptp(outside), np.ptp(inside - outside)) > 10


@pytest.mark.parametrize("graph", ["regions", "pixels"])
def test_eigenvectors_are_the_commands(graphcut, graph):
    arguments = f"--graph {graph} --eigenvectors vectors.npy --json".split()
    record = graphcut("ncut", save("disc.png", COLOR), *arguments).json
    result = gc.segment(COLOR, graph=graph, eigenvectors=True)
    assert result.eigenvectors.shape == (*DISC.shape, 6)
    assert result.details["eigenvalues"] == pytest.approx(record["eigenvalues"], abs=1e-6)
    # The later ones may have tied eigenvalues, and any one may have either sign.
    second = result.eigenvectors[..., 1].ravel()
    assert abs(np.corrcoef(second, np.load("vectors.npy")[..., 1].ravel())[0, 1]) > 0.999
    assert abs(np.corrcoef(second, DISC.ravel())[0, 1]) > 0.9


def test_eigenvectors_must_be_asked_for(segments):
    with pytest.raises(AttributeError, match="eigenvectors=True"):
        _ = segments.eigenvectors
