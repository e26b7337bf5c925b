"""The graph of nearest neighbours, against all pairs' distances."""

import numpy as np
import pytest

from graphcut_cli.core.ncut import normalized_cut
from graphcut_cli.core.neighbors import are_units_apart, in_common_units, neighbor_graph
from graphcut_cli.kernels.nearest import Tree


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


@pytest.mark.parametrize("seed", range(30))
def test_the_tree_finds_the_nearest_points_even_among_ties(seed):
    rng = np.random.default_rng(seed)
    total = rng.choice([2, 32, 33, 65, 500])
    points = rng.integers(0, rng.choice([3, 10**6]), (total, rng.integers(1, 7))).astype(float)
    count = rng.integers(1, min(total, 80))
    distance, nearest = Tree(points).nearest(count)
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    np.fill_diagonal(apart, np.inf)
    assert np.array_equal(distance, np.sort(apart)[:, :count])
    assert np.array_equal(distance, np.take_along_axis(apart, nearest, axis=1))
    assert np.diff(np.sort(nearest)).all()


@pytest.mark.parametrize("parts", [2, 4])
def test_dividing_the_aggregates_of_many_points_cuts_as_well(parts):
    graph = neighbor_graph(blobs((0, 0), (5, 0), (12, 0), (90, 0), count=8000))
    fine, coarse = (normalized_cut(graph, parts=parts, coarsen=each) for each in (False, True))
    assert coarse.labels.max() == parts and coarse.value <= 1.05 * fine.value
    assert np.bincount(coarse.labels) == pytest.approx(np.bincount(fine.labels), rel=0.01)


def test_a_huge_constant_column_beside_tiny_ones_changes_nothing():
    points = 1e-200 * blobs((0, 0))
    widened = np.column_stack([points, np.full(len(points), 1e140)])
    assert np.array_equal(weights_of(neighbor_graph(widened)), weights_of(neighbor_graph(points)))
