"""The graph of nearest neighbours, against all pairs' distances."""

import numpy as np
import pytest

from graphcut_cli.core.ncut import normalized_cut
from graphcut_cli.core.neighbors import are_units_apart, in_common_units, neighbor_graph


def weights_of(graph):
    matrix = np.zeros((graph.node_count, graph.node_count))
    np.add.at(matrix, (graph.tail, graph.head), graph.weight)
    return matrix + matrix.T


def blobs(*centers, count=40):
    noise = np.random.default_rng(0).normal(size=(count * len(centers), 2))
    return np.repeat(centers, count, axis=0) + noise


@pytest.mark.parametrize("dimensions", [1, 2, 5, 40])
def test_the_weights_follow_the_formula(dimensions):
    points = np.random.default_rng(dimensions).random((150, dimensions))
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    ranked = np.sort(apart, axis=1)
    chosen = (apart <= ranked[:, 15:16]) & (apart > 0)
    weight = np.maximum(np.exp(-2 * apart**2 / np.outer(ranked[:, 7], ranked[:, 7])), 1e-8)
    assert weights_of(neighbor_graph(points)) == pytest.approx(weight * (chosen | chosen.T))


@pytest.mark.parametrize("seed", range(40))
def test_any_points_make_a_simple_connected_graph(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, 80), rng.choice([1, 2, 3, 20])
    points = rng.integers(0, rng.integers(1, 9), shape) * 10.0 ** rng.integers(-200, 140)
    graph = neighbor_graph(points, int(rng.integers(1, 30)))
    pairs = {frozenset(ends) for ends in zip(graph.tail, graph.head, strict=True)}
    assert len(pairs) == graph.edge_count and set(map(len, pairs)) == {2}
    assert graph.components()[0] == 1 and ((graph.weight > 0) & (graph.weight <= 1)).all()


def test_ties_do_not_depend_on_the_order_of_the_rows():
    points = np.argwhere(np.ones((12, 12))).astype(float)
    order = np.random.default_rng(0).permutation(len(points))
    expected = weights_of(neighbor_graph(points))[np.ix_(order, order)]
    assert np.array_equal(weights_of(neighbor_graph(points[order])), expected)


def test_many_copies_of_a_point_do_not_make_a_part():
    points = np.vstack([blobs((0, 0), (7, 0)), np.zeros((30, 2))])
    labels = normalized_cut(neighbor_graph(points), parts=2).labels
    assert labels.tolist() == [1] * 40 + [2] * 40 + [1] * 30


def test_near_groups_stay_together_when_parts_are_few():
    points = blobs((0, 0), (500, 0), (30, 0), (530, 0))
    labels = normalized_cut(neighbor_graph(points), parts=2).labels
    assert labels.tolist() == ([1] * 40 + [2] * 40) * 2


def test_units_are_apart_only_if_many_columns_would_not_count():
    points = np.random.default_rng(0).normal(size=(200, 3))
    assert not are_units_apart(points * (1, 3, 0)) and not are_units_apart(points * 0)
    assert are_units_apart(points * (1, 1, 9)) and are_units_apart(points * (1, 900, 900))


def test_an_outlier_does_not_flatten_its_column():
    points = np.random.default_rng(0).random((500, 2))
    points[0, 0] = 1e6
    assert np.ptp(in_common_units(points)[1:], axis=0) == pytest.approx([0.5, 1], rel=0.1)
