"""`score` of images, as docs/python.md describes it."""

import numpy as np
import pytest
from scipy.io import savemat
from support import disc, save

import graphcut_cli as gc

GREY, DISC = disc()
HALVES, WHOLE = np.array([[1, 1, 2, 2]], np.uint8), np.array([[3, 3, 3, 3]], np.uint8)


def test_masks_get_overlap_and_error():
    scores = gc.score(np.array([[1, 1, 1, 0, 0]], bool), np.array([[0, 255, 255, 255, 0]]))
    assert (scores.iou, scores.error) == pytest.approx((2 / 4, 2 / 5))


def test_grey_in_a_true_mask_is_not_scored():
    scores = gc.score(np.array([[1, 1, 1, 0, 0]], bool), np.array([[128, 255, 255, 255, 0]]))
    assert (scores.iou, scores.error) == pytest.approx((2 / 3, 1 / 4))


def test_label_maps_get_covering_rand_index_and_variation():
    scores = gc.score(HALVES, WHOLE)
    assert (scores.covering, scores.pri, scores.vi) == pytest.approx((1 / 2, 2 / 6, 1))


def test_several_truths_are_averaged(tmp_path):
    wanted = pytest.approx((3 / 4, 2 / 3, 1 / 2))
    assert gc.score(HALVES, WHOLE, HALVES) == wanted
    people = np.array([[{"Segmentation": WHOLE}, {"Segmentation": HALVES}]])
    savemat(tmp_path / "truth.mat", {"groundTruth": people})
    assert gc.score(HALVES, tmp_path / "truth.mat") == wanted


def test_kind_decides_between_masks_and_labels():
    assert gc.score(DISC, ~DISC).iou == 0
    assert gc.score(DISC, ~DISC, kind="labels").covering == 1
    assert gc.score(HALVES, WHOLE, kind="masks").iou == 1


@pytest.mark.parametrize("found", [GREY // 64, (GREY > 80) * np.uint8(255)], ids=["labels", "mask"])
def test_score_does_what_the_command_does(graphcut, tmp_path, found):
    truth = DISC * np.uint8(255)
    paths = save(tmp_path / "found.png", found), save("truth.png", truth)
    record, scores = graphcut("score", *paths, "--json").json, gc.score(found, truth)
    assert scores == gc.score(*paths)
    assert scores._asdict() == pytest.approx({name: record[name] for name in scores._fields})


def test_sizes_must_match():
    with pytest.raises(gc.InputError, match="80 x 60"):
        gc.score(DISC, DISC.T)


def test_a_truth_without_segmentations_is_refused(graphcut):
    savemat("truth.mat", {"groundTruth": np.empty((0, 0), object)})
    paths = save("found.png", HALVES), "truth.mat"
    for pair in (paths, paths[::-1]):
        assert graphcut("score", *pair).is_refusal("truth.mat", "no segmentation")


@pytest.mark.parametrize("kind", [None, "labels", "masks"])
def test_nan_is_refused(tmp_path, kind):
    np.save(tmp_path / "truth.npy", truth := np.where(HALVES == 1, np.nan, 2))
    for given in (truth, tmp_path / "truth.npy"):
        with pytest.raises(gc.InputError, match="NaN"):
            gc.score(HALVES, given, kind=kind)
