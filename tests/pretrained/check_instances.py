"""`--instances` with the real networks."""

import numpy as np
import pytest

import graphcut_cli as gc


def balls(centers=((80, 90), (200, 230), (100, 380)), underside=0.35):
    """Shaded, and darker below."""
    y, x = np.indices((300, 480))
    pixels, truth = np.full((300, 480, 3), (30.0, 35, 45)), np.zeros((300, 480), int)
    for number, (row, column) in enumerate(centers, 1):
        distance = np.hypot(y - row, x - column) / 60
        light = np.interp(y - row, (0, 30), (1, underside)) * (1 - 0.3 * distance**2)
        truth[distance < 1] = number
        pixels[distance < 1] = light[distance < 1, None] * (240, 170, 60)
    return np.uint8(np.random.default_rng(0).normal(pixels, 3).clip(0, 255)), truth


@pytest.mark.parametrize("scene", [balls(), balls([(150, 120), (150, 235), (150, 350)], 1)])
def test_things_are_whole_and_apart(scene):
    pixels, truth = scene
    found = gc.cut_out(pixels, instances=True, pretrained=True)
    assert gc.score(found.labels, truth).f1 == 1 and len(found.confidence) == 3
    assert np.mean((found.labels > 0) == (truth > 0)) > 0.99


def test_a_grey_field_is_counted_without_them():
    grey = balls()[0][..., 0]
    with pytest.warns(gc.Note, match="not used"):
        found = gc.cut_out(grey, instances=True, pretrained=True)
    assert np.array_equal(found.labels, gc.cut_out(grey, instances=True).labels)
