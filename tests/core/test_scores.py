from itertools import combinations

import numpy as np
import pytest

from graphcut_cli.core.scores import compare, mask_scores, region_scores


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
