"""Outputs carry on what the input says of its colours, scale and place."""

from xml.etree import ElementTree

import numpy as np
import PIL.Image
import pytest
import tifffile
from PIL import ImageCms
from support import ROOT, disc, save

PIXELS, INSIDE = disc()
COLOR = np.dstack([PIXELS, PIXELS // 2, PIXELS])
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
REPORTED = ROOT / "tests/reported/images"


def info_of(path):
    with PIL.Image.open(path) as picture:
        return picture.info


@pytest.mark.parametrize("source", ["a.jpg", "a.png", "a.tif"])
@pytest.mark.parametrize("output", ["c.png", "c.tif", "c.jpg", "c.webp"])
def test_pictures_keep_the_profile_and_dpi(graphcut, source, output):
    save(source, COLOR, icc_profile=PROFILE, dpi=(300, 150))
    options = ["--cutout", output, "--background", "white", "--overlay", f"o{output}"]
    assert graphcut("ncut", source, *options, "--mask", "m.png").status == 0
    for path in (output, f"o{output}"):
        assert info_of(path)["icc_profile"] == PROFILE
        assert output == "c.webp" or info_of(path)["dpi"] == pytest.approx((300, 150), abs=0.1)
    assert "icc_profile" not in info_of("m.png")


def test_a_print_scan_keeps_its_profile(graphcut):
    graphcut("mincut", REPORTED / "print_300dpi.jpg", "--auto", "--cutout", "c.png")
    assert info_of("c.png")["icc_profile"] == info_of(REPORTED / "print_300dpi.jpg")["icc_profile"]


def test_dpi_turns_with_the_picture(graphcut):
    exif = PIL.Image.Exif()
    exif[274] = 6
    graphcut("ncut", save("a.jpg", COLOR, dpi=(300, 150), exif=exif), "--cutout", "c.png")
    assert info_of("c.png")["dpi"] == pytest.approx((150, 300), abs=0.1)


@pytest.mark.parametrize("option", ["-o", "--mask", "--cutout", "--overlay"])
def test_a_tiff_keeps_the_georeference(graphcut, option):
    assert graphcut("ncut", REPORTED / "aerial_geo.tif", option, "o.tif").status == 0
    with (
        tifffile.TiffFile(REPORTED / "aerial_geo.tif") as before,
        tifffile.TiffFile("o.tif") as after,
    ):
        assert after.geotiff_metadata == before.geotiff_metadata is not None


@pytest.fixture
def cut_stack(graphcut):
    def cut(**options):
        marks = np.zeros((5, *INSIDE.shape), np.uint8)
        marks[2, 27, 25:40], marks[2, 57] = 1, 2
        np.save("s.npy", marks)
        tifffile.imwrite("v.tif", np.array([PIXELS] * 5, np.uint16) * 9, **options)
        result = graphcut(
            "mincut", "v.tif", "--scribbles", "s.npy", "-o", "l.tif", "--cutout", "c.tif"
        )
        assert result.status == 0, result.err

    return cut


def test_imagej_spacing_is_kept(cut_stack):
    stated = {"axes": "ZYX", "spacing": 2.5, "unit": "um"}
    cut_stack(imagej=True, resolution=(1 / 0.25, 1 / 0.5), metadata=stated)
    with tifffile.TiffFile("l.tif") as file:
        assert file.imagej_metadata.items() >= {"spacing": 2.5, "unit": "um", "slices": 5}.items()
        assert file.pages[0].resolution == (4, 2)
    assert ome_spacing("c.tif") == (0.25, 0.5, 2.5, "µm")  # ImageJ's own format has no alpha


def ome_spacing(path):
    pixels = ElementTree.fromstring(tifffile.tiffcomment(path)).find(".//{*}Pixels").attrib
    return *(float(pixels[f"PhysicalSize{axis}"]) for axis in "XYZ"), pixels["PhysicalSizeZUnit"]


def test_ome_spacing_is_kept(cut_stack):
    sizes = {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 2500}
    cut_stack(ome=True, metadata={"axes": "ZYX", "PhysicalSizeZUnit": "nm", **sizes})
    assert ome_spacing("l.tif") == ome_spacing("c.tif") == (0.25, 0.5, 2.5, "µm")
