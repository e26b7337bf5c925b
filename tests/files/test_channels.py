"""Any number of channels, and volumes, however the file names its axes."""

import numpy as np
import pytest
import tifffile
from support import disc, overlap, pixels_of

import graphcut_cli as gc
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.images.reader import read_image

PIXELS, INSIDE = disc(noise=4)


def channels(count, signal):
    """16-bit channels of camera noise, one of which shows the disc."""
    samples = np.random.default_rng(0).normal(300, 5, (*INSIDE.shape, count))
    samples[..., signal] = 500 + 9.0 * PIXELS
    return samples.astype(np.uint16)


def first(samples):
    return np.moveaxis(samples, -1, 0)


WRITERS = {
    "array.npy": np.save,
    "bare.tif": tifffile.imwrite,
    "imagej.tif": lambda path, x: tifffile.imwrite(
        path, first(x), imagej=True, metadata={"axes": "CYX"}
    ),
    "a.ome.tif": lambda path, x: tifffile.imwrite(
        path, first(x), photometric="minisblack", metadata={"axes": "CYX"}
    ),
    "bands.tif": lambda path, x: tifffile.imwrite(
        path, x, photometric="minisblack", planarconfig="contig", metadata=None
    ),
    "planar.tif": lambda path, x: tifffile.imwrite(
        path, first(x), photometric="minisblack", planarconfig="separate", metadata=None
    ),
}


@pytest.mark.parametrize("count", [2, 3, 4, 7])
@pytest.mark.parametrize("name", WRITERS)
def test_an_object_in_the_last_channel_is_found_and_kept(graphcut, name, count):
    WRITERS[name](name, samples := channels(count, -1))
    for command in (["ncut"], ["mincut", "--box", "10,5,55,50"]):
        result = graphcut(*command, name, "--mask", "m.png", "--cutout", "c.tif")
        assert result.status == 0, result.err
        mask = pixels_of("m.png") > 0
        assert overlap(mask, INSIDE) > 0.95
        assert np.array_equal(tifffile.imread("c.tif")[mask][:, :count], samples[mask])


def test_channel_chooses():
    samples = channels(5, 3)
    samples[:20, :, 0] = 4000
    assert overlap(gc.segment(samples, channel=4).mask(), INSIDE) > 0.95
    assert np.array_equal(gc.segment(samples, channel=[1, 2]).labels[:, 0] == 2, np.arange(60) < 20)


def test_axes_name_what_an_array_does_not(graphcut):
    np.save("a.npy", first(channels(5, 3)))
    assert graphcut("ncut", "a.npy").is_refusal("5 pages", "--axes CYX")
    for options in (["--axes", "CYX"], ["--page", 4]):
        graphcut("ncut", "a.npy", *options, "--mask", "m.png")
        assert overlap(pixels_of("m.png") > 0, INSIDE) > 0.95


@pytest.mark.parametrize(
    "options", [{"imagej": True}, {"ome": True}, {"imagej": True, "truncate": True}]
)
def test_a_page_of_a_hyperstack_has_all_its_channels(tmp_path, options):
    stack = np.random.default_rng(0).integers(0, 4000, (2, 3, 2, 12, 17), np.uint16)
    tifffile.imwrite(tmp_path / "a.tif", stack, metadata={"axes": "TZCYX"}, **options)
    image = read_image(tmp_path / "a.tif", ImageOptions(page=5))
    assert np.array_equal(first(image.samples), stack[1, 1])


def test_a_volume_of_several_channels(graphcut):
    planes = np.array([first(channels(2, 1))] * 5)
    marks = np.zeros((5, *INSIDE.shape), np.uint8)
    marks[2, 27, 25:40], marks[2, 57] = 1, 2
    tifffile.imwrite("v.tif", planes, imagej=True, metadata={"axes": "ZCYX"})
    np.save("s.npy", marks)
    assert graphcut("mincut", "v.tif", "--scribbles", "s.npy", "-o", "l.tif").status == 0
    np.save("truth.npy", np.array([INSIDE] * 5))
    assert graphcut("score", "l.tif", "truth.npy", "--json").json["iou"] > 0.95


def test_a_true_alpha_in_an_array_still_hides():
    rgba = np.dstack([PIXELS] * 3 + [np.uint8(255) * INSIDE])
    assert np.array_equal(gc.segment(rgba).labels > 0, INSIDE)


@pytest.mark.parametrize("options", [{"imagej": True}, {"ome": True}, {}])
def test_a_stack_that_tifffile_calls_channels_is_still_a_volume(graphcut, options):
    marks = np.zeros((6, *INSIDE.shape), np.uint8)
    marks[:, 27, 25:40], marks[:, 57] = 1, 2
    tifffile.imwrite("v.tif", np.array([PIXELS] * 6), **options)
    tifffile.imwrite("s.tif", marks, **options)
    assert graphcut("mincut", "v.tif", "--scribbles", "s.tif", "--cutout", "c.tif").status == 0
    values, alpha = first(tifffile.imread("c.tif"))
    assert overlap(alpha > 0, np.array([INSIDE] * 6)) > 0.95
    assert np.array_equal(values, PIXELS * (alpha > 0))
    assert np.array_equal(gc.segment("v.tif", page=2).labels, gc.segment(PIXELS).labels)
    assert gc.cut_out("v.tif", box=(10, 5, 55, 50), axes="ZYX").labels.shape == marks.shape


def test_a_bare_tiff_is_read_as_its_array(tmp_path):
    tifffile.imwrite(tmp_path / "v.tif", volume := np.array([channels(2, 1)] * 6))
    assert np.array_equal(read_image(tmp_path / "v.tif", stack=True).samples, volume)
