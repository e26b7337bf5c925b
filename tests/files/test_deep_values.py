"""Deep images keep their contrast whatever else is in them, and their values in cut-outs."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from support import disc, overlap, pixels_of

import graphcut_cli as gc
from graphcut_cli.files.images.reader import read_image

PIXELS, INSIDE = disc(120, 160, noise=8)
BOX = (25, 15, 105, 95)
SCALES = {
    "counts": lambda: (100 + PIXELS // 3).astype(np.uint16),
    "offset": lambda: (20_000 + 3.0 * PIXELS).astype(np.uint16),
    "signed": lambda: (PIXELS - 60.0).astype(np.int16),
    "fraction": lambda: (PIXELS / 2550).astype(np.float32),
}
SPOTS = {
    "pixel": np.s_[100, 140],
    "cluster": np.s_[100:103, 140:143],
    "scatter": np.s_[3::19, 130::13],
    "padding": np.s_[:, 130:],
}


def extreme(dtype, end):
    return getattr(np.finfo(dtype) if dtype.kind == "f" else np.iinfo(dtype), end)


@pytest.mark.parametrize("end", ["min", "max"])
@pytest.mark.parametrize("spot", SPOTS)
@pytest.mark.parametrize("scale", SCALES)
def test_outliers_and_padding_do_not_flatten_the_rest(scale, spot, end):
    samples = SCALES[scale]()
    samples[SPOTS[spot]] = extreme(samples.dtype, end)
    labels = gc.segment(samples).labels
    assert overlap(labels == labels[54, 64], INSIDE) > 0.95
    assert overlap(gc.cut_out(samples, box=BOX).mask(), INSIDE) > 0.95


def test_a_few_bright_spots_are_no_outliers():
    samples = np.random.default_rng(0).normal(300, 10, (500, 500)).astype(np.uint16)
    samples[200:220, 300:320] += 3000
    assert overlap(gc.segment(samples).mask(), samples > 1000) > 0.9


def test_range_is_the_window(graphcut):
    samples = np.where(INSIDE, 1010, 1000).astype(np.uint16)
    samples[:, 120:] = np.linspace(0, 60_000, 40)
    np.save("a.npy", samples)
    assert graphcut("ncut", "a.npy", "--range", "995,1015", "-o", "l.png").status == 0
    labels = pixels_of("l.png")
    assert overlap(labels == labels[54, 64], INSIDE) > 0.95
    assert graphcut("ncut", "a.npy", "--range", "9,1").is_refusal("low value first", status=2)


@pytest.mark.parametrize(
    ("dtype", "missing"), [("u1", 0), ("i2", -9999), ("f4", -3.4028234663852886e38), ("f4", 0.1)]
)
def test_no_data_belongs_to_no_part(tmp_path, dtype, missing):
    samples = PIXELS.astype(dtype)
    samples[:, 130:] = missing
    tifffile.imwrite(tmp_path / "a.tif", samples, extratags=[(42113, "s", 0, str(missing))])
    labels = gc.segment(tmp_path / "a.tif").labels
    assert not labels[:, 130:].any() and labels[:, :130].all()
    assert overlap(labels == 2, INSIDE) > 0.95


def test_a_mask_page_says_what_is_valid(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(PIXELS, metadata=None)
        file.write(INSIDE, subfiletype=4, photometric="mask", metadata=None)
    assert np.array_equal(read_image(tmp_path / "a.tif").valid, INSIDE)


@pytest.mark.parametrize("kind", [2, 3, 5, 6])
def test_deep_pnm_keeps_its_values(graphcut, kind):
    samples = np.dstack([PIXELS.astype(np.uint16) * 3 + 7] * (3 if kind in (3, 6) else 1))
    text = " ".join(map(str, samples.ravel())).encode()
    body = text if kind < 5 else samples.astype(">u2").tobytes()
    Path("a.pnm").write_bytes(b"P%d\n# made here\n160 120\n1023\n" % kind + body)
    assert graphcut("ncut", "a.pnm", "--cutout", "c.npy").status == 0
    cutout = np.load("c.npy")
    kept, solid = cutout[..., -1] > 0, cutout[..., -1] > 2**15
    assert overlap(solid, INSIDE) > 0.95 and np.array_equal(cutout[kept][:, :-1], samples[kept])


def test_a_deep_palette_is_shown_as_its_colours(tmp_path):
    colormap = np.tile(np.arange(65536, dtype=np.uint16)[::-1], (3, 1))
    indices = PIXELS.astype(np.uint16) * 257
    tifffile.imwrite(tmp_path / "a.tif", indices, photometric="palette", colormap=colormap)
    assert np.array_equal(read_image(tmp_path / "a.tif").picture[..., 1], 255 - PIXELS)


@pytest.mark.parametrize(
    ("dtype", "end", "stated"),
    [("f4", "min", "-3.40282e+38"), ("f4", "max", "3.4e38"), ("f8", "min", "-1.79769e+308")],
)
def test_no_data_may_be_the_limit_of_its_type_rounded(tmp_path, dtype, end, stated):
    samples = PIXELS.astype(dtype)
    samples[:, 130:] = extreme(samples.dtype, end)
    tifffile.imwrite(tmp_path / "a.tif", samples, extratags=[(42113, "s", 0, stated)])
    valid = read_image(tmp_path / "a.tif").valid
    assert valid[:, :130].all() and not valid[:, 130:].any()


def test_no_data_in_a_palette_image_is_an_index(tmp_path):
    land_cover = INSIDE.astype(np.uint8)
    land_cover[:, 130:] = 255
    colormap = np.zeros((3, 256), np.uint16)
    colormap[:, 1] = 65535  # snow, whose colour is 255 too
    tags = [(42113, "s", 0, "255")]
    tifffile.imwrite(tmp_path / "a.tif", land_cover, colormap=colormap, extratags=tags)
    assert np.array_equal(read_image(tmp_path / "a.tif").valid, land_cover != 255)


def test_two_kinds_of_padding_do_not_flatten_the_rest():
    samples = PIXELS.astype(np.float32)
    samples[:, 130:], samples[110:] = -32768, -3.4e38
    labels = gc.segment(samples).labels
    assert overlap(labels == labels[54, 64], INSIDE) > 0.95


def test_each_image_of_an_ome_file_has_its_own_spacing(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.ome.tif") as file:
        for size in (4, 0.25):
            file.write(PIXELS, metadata={"PhysicalSizeX": size, "PhysicalSizeY": size})
    gc.segment(tmp_path / "a.ome.tif", page=2).save(labels=tmp_path / "labels.tif")
    assert read_image(tmp_path / "labels.tif").metadata.spacing.column == 0.25
