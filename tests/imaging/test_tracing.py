"""Outlines fill the very pixels that they were traced from, in each format's own reader."""

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
from matplotlib.path import Path
from pycocotools import mask as coco_masks
from scipy import ndimage

from graphcut_cli.imaging.tracing import as_one_ring, plain_polygons, polygons_with_holes

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")


@pytest.fixture(params=range(40))
def labels(request):
    """From specks to blobs, with holes in holes and pixels that touch at a corner."""
    rng = np.random.default_rng(request.param)
    field = ndimage.gaussian_filter(rng.normal(size=rng.integers(1, 40, 2)), rng.choice([0, 1, 2]))
    return np.digitize(field, np.quantile(field, np.sort(rng.random(2)))).astype(np.int32)


def as_labelme_fills(rings, shape):
    layer = PIL.Image.new("L", shape[::-1])
    for ring in rings:
        assert len(ring) > 2
        PIL.ImageDraw.Draw(layer).polygon(ring.ravel().tolist(), outline=1, fill=1)
    return np.asarray(layer) > 0


def test_coco(labels):
    found = np.zeros_like(labels)
    for part, rings in plain_polygons(labels, "corners").items():
        runs = coco_masks.frPyObjects([ring.ravel().tolist() for ring in rings], *labels.shape)
        found += part * coco_masks.decode(coco_masks.merge(runs))
    assert np.array_equal(found, labels)


def test_labelme(labels):
    polygons = plain_polygons(labels, "pixels")
    found = sum(part * as_labelme_fills(rings, labels.shape) for part, rings in polygons.items())
    assert np.array_equal(found, labels)


def test_yolo_adds_only_its_bridges(labels):
    cv2 = pytest.importorskip("cv2")
    for part, rings in plain_polygons(labels, "pixels").items():
        ring = [as_one_ring(rings).astype(np.int32)]
        found = cv2.fillPoly(np.zeros(labels.shape, np.uint8), ring, 1) > 0
        lines = cv2.polylines(np.zeros(labels.shape, np.uint8), ring, True, 1) > 0
        assert np.array_equal(found, (labels == part) | (lines & (len(rings) > 1)))


def test_a_bridge_takes_the_shortest_way():
    labels = np.zeros((9, 30), np.int32)
    labels[1:8, :10] = labels[1:5, 13:] = 1
    ring = as_one_ring(plain_polygons(labels, "pixels")[1])
    assert np.count_nonzero(as_labelme_fills([ring], labels.shape) != labels) == 3


def test_rings_with_holes_are_simple_and_exact(labels):
    centers = np.indices(labels.shape)[::-1].reshape(2, -1).T + 0.5
    found = np.zeros(labels.size, int)
    for part, pieces in polygons_with_holes(labels).items():
        for rings in pieces:
            assert all(len(np.unique(ring, axis=0)) == len(ring) for ring in rings)
            outer, *holes = (Path(ring).contains_points(centers) for ring in rings)
            found += part * (outer - sum(holes, np.zeros(labels.size, int)))
    assert np.array_equal(found, labels.ravel())


def test_nothing_has_no_outline():
    empty = np.zeros((3, 4), np.int32)
    assert plain_polygons(empty, "pixels") == polygons_with_holes(empty) == {}
