from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from graphcut_cli.core.scores import instance_scores
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.image import Image, Metadata, Spacing
from graphcut_cli.imaging.instances.finding import find_instances
from graphcut_cli.imaging.instances.lattice import Lattice, curvatures, sliding
from graphcut_cli.imaging.instances.outlines import filled
from graphcut_cli.imaging.instances.separating import separate_instances
from graphcut_cli.imaging.objects.marks import Identity
from graphcut_cli.imaging.objects.provenance import Provenance
from graphcut_cli.imaging.segmentation import Objects
from graphcut_cli.methods.ncut import NormalizedCut
from graphcut_cli.methods.roads import SegmentRoad


def balls(shape, centers, radii, steps=1):
    places, labels = np.moveaxis(np.indices(shape), 0, -1) * steps, np.zeros(shape, np.int32)
    for number, center in enumerate(centers, 1):
        radius = np.broadcast_to(radii, len(centers))[number - 1]
        labels[np.linalg.norm(places - center, axis=-1) < radius] = number
    return labels


def photographed(truth, levels=100, noise=3):
    light = np.append(0, np.resize(levels, truth.max()))[truth].astype(float)
    return ndimage.gaussian_filter(light, 0.7) + np.random.default_rng(0).normal(
        50, noise, truth.shape
    )


def f1(pixels, truth, **options):
    return instance_scores(
        find_instances(read_image(pixels, ImageOptions(**options))).labels, truth
    ).f1


# Twelve pairs that touch.
PAIRS = balls(
    (160, 240),
    [(25 + 36 * row, 30 + 75 * column + 19 * side) for row, column, side in np.ndindex(4, 3, 2)],
    10,
)
FIELD = photographed(PAIRS)


@pytest.mark.parametrize("steps", [(0.2, 0.3), (0.9, 0.2, 0.2)])
def test_filters_agree_with_scipy(steps):
    values = np.random.default_rng(0).random((6, 17, 23)[-len(steps) :], np.float32)
    lattice, reaches = Lattice(values.shape, steps), [9, 2, 5][-len(steps) :]
    assert lattice.depths(values > 0.05) == pytest.approx(
        ndimage.distance_transform_edt(values > 0.05, steps), abs=1e-5
    )
    assert np.array_equal(
        sliding(np.maximum, values, reaches),
        ndimage.maximum_filter(values, np.multiply(reaches, 2) + 1, mode="nearest"),
    )
    larger = ndimage.zoom(values, 2.5, order=1, mode="nearest", grid_mode=True)
    assert Lattice(larger.shape, steps).resampled(values) == pytest.approx(larger, abs=1e-5)
    assert lattice.coarsened(1).resampled(values).mean() == pytest.approx(values.mean())


def test_curvatures_are_those_of_a_quadric():
    y, x = np.indices((5, 5), np.float32)
    mean, spread = (each[2, 2] for each in curvatures(3 * y * y + 2 * x * y - x * x))
    assert [mean - spread, mean + spread] == pytest.approx(np.linalg.eigvalsh([[6, 2], [2, -2]]))


def test_a_hole_is_filled_and_a_gap_is_not():
    labels = np.array([[1, 1, 1, 1, 2], [1, 0, 1, 0, 2], [1, 1, 1, 2, 2]], np.int32)
    assert filled(labels)[1].tolist() == [1, 1, 1, 0, 2]


@pytest.mark.parametrize(
    "pixels",
    [
        FIELD.astype(np.uint8),
        (255 - FIELD).astype(np.uint8),
        (FIELD + 30_000).astype(np.uint16),
        FIELD * 1e-9,
        FIELD * 1e200,
        PAIRS > 0,
        FIELD * np.linspace(0.4, 1.4, 240) + np.linspace(0, 150, 160)[:, None],
        photographed(PAIRS, [100, 100, 1500, 1500]),
        np.dstack([photographed(PAIRS, levels) for levels in ([100, 0], [0, 0], [0, 100])]),
        np.dstack([60 + photographed(PAIRS, levels) for levels in (70, -70, 0)]),
        np.dstack([FIELD, *np.random.default_rng(1).normal(9000, 300, (4, 160, 240))]),
    ],
    ids=[
        "bright",
        "dark",
        "offset",
        "tiny",
        "huge",
        "mask",
        "uneven",
        "dim",
        "two dyes",
        "hue only",
        "noisy channels",
    ],
)
def test_touching_objects_are_parted(pixels):
    assert f1(pixels, PAIRS) == 1


def test_outlines_are_cut_at_full_size():
    truth = balls((400, 500), [(100, 100), (110, 330), (290, 150), (290, 285)], 70)
    objects = find_instances(read_image(photographed(truth)))
    assert instance_scores(objects.labels, truth).f1 == 1
    assert np.mean((objects.labels > 0) != (truth > 0)) < 0.004
    assert len(objects.details["confidence"]) == 4 and min(objects.details["confidence"]) > 0.8


def test_sizes_may_differ_widely():
    centers = [(80, 80), (210, 300)] + [(200 + 30 * (at % 3), 20 + 18 * at) for at in range(10)]
    truth = balls((300, 400), centers, [55, 45] + [5] * 10)
    assert f1(photographed(truth), truth) == 1


def test_hot_pixels_and_missing_ones_are_no_objects():
    pixels = FIELD.copy()
    pixels[5::50, 7::75], pixels[:, 160:] = 60_000, np.nan
    assert f1(pixels, PAIRS * (np.arange(240) < 160)) == 1


def test_a_channel_and_a_range_choose_what_is_counted():
    left = PAIRS * (np.arange(240) < 80)
    assert f1(np.dstack([FIELD, photographed(left), FIELD]), left, channel=(2,)) == 1
    assert f1(FIELD + photographed(left), left, range=(230, 300)) == 1


@pytest.mark.parametrize("diameter", [None, 12])
@pytest.mark.parametrize(("grain", "shading"), [(0, 0), (2, 0), (0, 80)])
def test_noise_has_no_objects(grain, shading, diameter):
    noise = ndimage.gaussian_filter(np.random.default_rng(0).normal(0, 5, (200, 260)), grain)
    y, x = np.ogrid[-1:1:200j, -1:1:260j]
    objects = find_instances(read_image(200 + noise - shading * (x * x + y * y)), diameter)
    assert not objects.labels.any() and objects.details["confidence"] == []


@pytest.mark.parametrize("shape", [(1, 1), (1, 50), (50, 1), (3, 3), (40, 40), (2, 1, 9)])
@pytest.mark.parametrize("diameter", [None, 2, 5000])
def test_any_shape_gives_a_confidence_for_each_label(shape, diameter):
    for pixels in (np.zeros(shape), np.random.default_rng(0).random(shape)):
        objects = find_instances(Image(samples=pixels[..., None]), diameter)
        assert objects.labels.shape == shape
        assert objects.labels.max() == len(objects.details["confidence"])


def test_a_volume_is_parted_with_its_spacing():
    centers = [(18 + 19 * z, 20 + 35 * y, 20 + 35 * x) for z, y, x in np.ndindex(2, 2, 3)]
    truth = balls((20, 80, 110), centers, 10, steps=(3, 1, 1))
    metadata = Metadata(spacing=Spacing(0.5, 0.5, 1.5, "um", "imagej"))
    objects = find_instances(Image(samples=photographed(truth)[..., None], metadata=metadata))
    assert instance_scores(objects.labels, truth).f1 == 1


def separated(pixels, labels, **known):
    image = read_image(pixels)
    found = Objects(
        image=image, labels=labels.astype(np.int32), value=0, node_count=0, edge_count=0, **known
    )
    return separate_instances(found)


def test_each_part_keeps_its_class_and_confidence():
    classes = (PAIRS > 0) * np.where(np.arange(240) < 80, 1, 3)
    identities = (Identity("a", 5, 70), Identity("b"), Identity("c"))
    parts = separated(
        255 - FIELD, classes, identities=identities, details={"confidence": [0.9, 0, 0.4]}
    )
    assert instance_scores(parts.labels, PAIRS).f1 == 1
    assert np.array_equal(parts.labels > 0, classes > 0)
    assert parts.details["confidence"] == [0.9] * 8 + [0.4] * 16
    assert parts.identities == (identities[0], *[Identity("a", 5)] * 7, *[Identity("c")] * 16)


def test_limbs_are_not_objects():
    animal = np.zeros((120, 160), bool)
    animal[40:70, 30:120] = animal[70:110, 32:40] = animal[70:110, 108:116] = True
    animal[20:45, 112:122] = animal[10:28, 112:145] = True
    assert np.array_equal(separated(photographed(animal * 1), animal).labels, animal)


@pytest.mark.parametrize("eigenvectors", [False, True])
def test_ncut_gives_each_object_of_a_field_a_segment(eigenvectors):
    truth = np.block(
        [[PAIRS + 24 * (2 * row + column) * (PAIRS > 0) for column in (0, 1)] for row in (0, 1)]
    )
    road = SegmentRoad.of(NormalizedCut(eigenvectors=eigenvectors), {})
    labels = road.cut(road.read(photographed(truth))).labels
    assert labels.min() == 1 and instance_scores(labels - 1, truth).f1 == 1


def test_a_marks_files_fields_stay_with_their_object():
    labels = np.select([PAIRS.max() == PAIRS, PAIRS > 0], [2, 1]).astype(np.int32)
    provenance = Provenance(objects=({"note": "many"}, {"note": "one"}))
    found = replace(find_instances(read_image(FIELD)), labels=labels, provenance=provenance)
    first, *between, last = separate_instances(found).provenance.objects
    assert (first, last) == provenance.objects and between and not any(between)
