"""Overlays leave the picture to be seen."""

import numpy as np

from graphcut_cli.imaging.image import Image
from graphcut_cli.outputs.overlay import overlay
from graphcut_cli.outputs.palette import part_colors


def tiles(count, side):
    """Squares of this side, two pixels apart."""
    tile = np.pad(np.ones((side, side), np.int32), 1)
    return np.kron(np.arange(1, count**2 + 1, dtype=np.int32).reshape(count, count), tile)


def drawn(labels, names=None, value=120, **options):
    samples = (np.minimum(labels, 1) * value)[..., None]
    samples = samples.astype(np.uint8 if value < 256 else np.uint16)
    return overlay(Image(samples=samples, **options), labels, names or {}).astype(int)


def test_thousands_of_small_parts_are_outlined_and_not_hidden():
    picture = drawn(labels := tiles(60, 8))
    assert abs(picture[4::10, 4::10] - 120).max() < 20
    assert (picture[1::10, 4::10].max(axis=-1) >= 254).all()
    assert not picture[labels == 0].any()


def test_parts_with_room_are_numbered_and_named():
    picture = drawn(labels := tiles(16, 40))
    assert set(labels[picture.min(axis=-1) > 200]) >= set(range(1, 257))
    changed = (drawn(labels, {18: "cat"}) != picture).any(axis=-1)
    assert set(labels[changed]) - {0} == {18}
    assert not np.array_equal(drawn(labels, {18: "é"}), drawn(labels, {18: "ж"}))
    assert np.array_equal(drawn(labels, {18: "猫"}), picture)  # no font has it


def test_a_dim_deep_image_is_brightened_unless_its_range_is_given():
    assert drawn(tiles(20, 8), value=1100)[4, 4].mean() > 220
    assert drawn(tiles(20, 8), value=1100, window=(0, 4095))[4, 4].mean() < 100


def test_a_volume_shows_the_planes_that_hold_parts():
    labels = np.zeros((40, 32, 32), np.int32)
    labels[20:23, 4:28, 4:28] = 1
    labels[39, 4:28, 4:28] = 2
    sheet = drawn(labels)
    height, width = np.array(sheet.shape[:2]) // 2
    inside = sheet[80::height, 60::width].reshape(4, 3)
    assert np.allclose(inside, 0.88 * 120 + 0.12 * part_colors(3)[[1, 1, 1, 2]], atol=1)
