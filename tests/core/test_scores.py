import pickle
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from support import save

import graphcut_cli as gc
from graphcut_cli.core.comparing import compare
from graphcut_cli.core.scores import instance_scores, mask_scores, region_scores


def test_region_scores_follow_their_definitions():
    rng = np.random.default_rng(0)
    for _ in range(20):
        found, truth = rng.integers(0, 4, (2, 30)) * 1000
        pairs = list(combinations(range(30), 2))
        rand = np.mean([(found[a] == found[b]) == (truth[a] == truth[b]) for a, b in pairs])
        covering = np.mean(
            [
                max(
                    ((truth == t) & (found == f)).sum() / ((truth == t) | (found == f)).sum()
                    for f in found
                )
                for t in truth
            ]
        )
        entropy = [
            -np.mean(np.log2((x[:, None] == x).mean(0))) for x in (found, truth, found * 9 + truth)
        ]
        expected = covering, rand, 2 * entropy[2] - entropy[0] - entropy[1]
        assert region_scores(found, [truth]) == pytest.approx(expected)


def test_grey_truth_is_not_scored():
    found, truth = np.array([1, 1, 1, 0, 0], bool), np.array([255, 128, 0, 255, 0])
    assert mask_scores(found, truth) == pytest.approx((1 / 3, 2 / 4))


def test_void_among_classes_is_not_scored():
    found, truth = np.array([1, 1, 0, 0, 1]), np.array([15, 255, 255, 0, 0])
    assert compare(found, [truth], None) == pytest.approx((1 / 2, 1 / 3))
    assert region_scores(np.array([1, 1, 2, 2]), [np.array([1, 255, 2, 2])]) == (1, 1, 0)


def test_instances_are_matched_one_to_one():
    rng = np.random.default_rng(0)
    for _ in range(300):
        found, truth = rng.integers(0, 4, (2, 7)) * 300
        ours, theirs = ([side == at for at in np.unique(side) if at] for side in (found, truth))
        hits = np.array([[2 * (a & b).sum() >= (a | b).sum() for b in theirs] for a in ours])
        matched = hits[linear_sum_assignment(hits, maximize=True)].sum() if hits.size else 0
        scores = instance_scores(found, truth)
        assert (scores.matched, scores.found, scores.true) == (matched, len(ours), len(theirs))
        assert scores.f1 == pytest.approx(2 * matched / (len(ours) + len(theirs)))
        assert scores[:3] == pytest.approx(region_scores(found, [truth]))


def test_a_truth_with_a_background_holds_instances():
    scores = compare(np.array([0, 1, 1, 2, 3]), [np.array([0, 4, 4, 4, 0]) + [0, 0, 0, 0, 9]], None)
    assert (scores.f1, scores.precision, scores.recall) == pytest.approx((0.8, 2 / 3, 1))
    assert instance_scores(np.zeros(3), np.zeros(3)).f1 == 1


def test_a_folder_of_instances_may_have_a_field_with_one(graphcut):
    for folder, maps in [
        ("found", [[0, 1, 1, 0], [0, 1, 0, 0]]),
        ("truth", [[0, 7, 7, 0], [0, 1, 2, 3]]),
    ]:
        Path(folder).mkdir()
        for name, labels in zip("ab", maps, strict=True):
            np.save(f"{folder}/{name}.npy", np.array([labels]))
    last = graphcut("score", "found", "truth", "--kind", "instances").out.splitlines()[-1]
    assert last.endswith("f1 0.7500\tprecision 1.0000\trecall 0.6667\tmatched 2\tfound 2\ttrue 4")
    plain = graphcut("score", "found", "truth")
    assert plain.out.splitlines()[-1].split("\t") == last.split("\t")[:4]
    assert "f1 0.7500" in plain.err and not graphcut("score", "found", "truth", "-q").err


def test_the_scores_of_instances_unpack_as_those_of_regions():
    found, truth = np.array([0, 1, 1, 2]), np.array([0, 4, 4, 0])
    scores = pickle.loads(pickle.dumps(instance_scores(found, truth)))
    assert tuple(scores) == pytest.approx(region_scores(found, [truth]))
    assert (scores.matched, scores.found, scores.true) == (1, 2, 1)


def test_opacities_are_compared_on_any_scale(graphcut):
    rows, columns = np.mgrid[:60, :80]
    truth = (25 - np.hypot(rows - 30, columns - 40)).clip(0, 4) / 4
    levels = np.rint(255 * truth).astype(np.uint8)
    errors = (truth > 0.5) - levels / 255
    wanted = pytest.approx((np.abs(errors).sum(), np.mean(errors**2)))
    for form in (levels, levels / 255, levels * np.uint16(257)):
        assert gc.score(truth > 0.5, form) == wanted
    save("truth.png", levels)
    save("cutout.png", np.dstack([levels] * 3 + [(truth > 0.5) * np.uint8(255)]))
    record = graphcut("score", "cutout.png", "truth.png", "--kind", "opacity", "--json").json
    assert (record["sad"], record["mse"]) == wanted


def test_a_map_of_255_labels_is_no_opacity():
    labels = np.arange(256, dtype=np.uint8).reshape(16, 16).repeat(5, 0).repeat(5, 1)
    assert gc.score(labels, labels).f1 == 1
