import struct
import zlib
from pathlib import Path

import imagecodecs
import numpy as np
import PIL.Image
import pillow_heif
import pytest
import tifffile
from support import PHOTO, disc, pixels_of, save

from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.images.reader import read_image

COLOR = np.asarray(PIL.Image.open(PHOTO).reduce(6).quantize(60).convert("RGB"))
GREY = np.asarray(PIL.Image.fromarray(COLOR).convert("L"))


def pillow(mode, **options):
    return lambda path, pixels: PIL.Image.fromarray(pixels).convert(mode).save(path, **options)


def tiff(convert, **options):
    return lambda path, pixels: tifffile.imwrite(path, convert(pixels), **options)


def palette(path, pixels):
    PIL.Image.fromarray(pixels).quantize(256, PIL.Image.Quantize.MAXCOVERAGE).save(path)


def deep(pixels):
    return pixels.astype(np.uint16) * 257


ENCODINGS = {
    "rgb.bmp": (COLOR, save),
    "rgb.ppm": (COLOR, save),
    "rgba.png": (COLOR, pillow("RGBA")),
    "lossless.webp": (COLOR, pillow("RGB", lossless=True)),
    "palette.png": (COLOR, palette),
    "palette.gif": (COLOR, palette),
    "palette.tif": (COLOR, palette),
    "cmyk.tif": (COLOR, pillow("CMYK")),
    "lzw.tif": (COLOR, pillow("RGB", compression="tiff_lzw")),
    "rgb16.tif": (COLOR, tiff(deep)),
    "rgb12.tif": (COLOR, tiff(lambda pixels: pixels.astype(np.uint16) << 4)),
    "planar.tif": (
        COLOR,
        tiff(lambda x: np.moveaxis(deep(x), 2, 0), photometric="rgb", planarconfig="separate"),
    ),
    "float.tif": (COLOR, tiff(lambda pixels: pixels / np.float32(255), photometric="rgb")),
    "lzw12.tif": (COLOR, tiff(lambda pixels: pixels.astype(np.uint16) << 4, compression="lzw")),
    "rgb12.png": (COLOR, lambda path, x: imagecodecs.imwrite(path, x.astype(np.uint16) << 4)),
    "float.npy": (COLOR, lambda path, pixels: np.save(path, pixels / 255)),
    "wide.npy": (COLOR, lambda path, pixels: np.save(path, pixels.astype(int))),
    "grey.pgm": (GREY, save),
    "grey-alpha.png": (GREY, pillow("LA")),
    "grey16.png": (GREY, lambda path, pixels: save(path, deep(pixels))),
    "dark16.png": (GREY // 8, lambda path, pixels: save(path, deep(pixels))),
    "grey12.tif": (GREY, tiff(lambda pixels: np.rint(pixels * (4095 / 255)).astype(np.uint16))),
    "lzw16.tif": (GREY, lambda path, pixels: save(path, deep(pixels), compression="tiff_lzw")),
    "big-endian.tif": (GREY, tiff(deep, byteorder=">")),
    "min-is-white.tif": (GREY, tiff(np.invert, photometric="miniswhite")),
    "min-is-white16.tif": (GREY, tiff(lambda pixels: ~deep(pixels), photometric="miniswhite")),
    "float255.tif": (GREY, tiff(lambda pixels: pixels.astype(np.float32))),
    "one-bit.png": ((GREY > 100) * np.uint8(255), pillow("1")),
    "fax.tif": ((GREY > 100) * np.uint8(255), pillow("1", compression="group4")),
}


def segments(graphcut, path, *options):
    result = graphcut("ncut", path, "-o", "labels.npy", *options)
    assert result.status == 0, result.err
    return np.load("labels.npy")


@pytest.mark.parametrize("name", ENCODINGS)
def test_every_encoding_gives_the_same_segments(graphcut, name):
    pixels, write = ENCODINGS[name]
    write(name, pixels)
    assert np.array_equal(read_image(name).picture, read_image(save("plain.png", pixels)).picture)
    assert np.array_equal(segments(graphcut, name), segments(graphcut, "plain.png"))


@pytest.mark.parametrize("kind", ["png", "webp", "tif", "deep tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_upright(tmp_path, orientation, kind):
    turn = PIL.Image.Transpose
    undo = [
        None,
        turn.FLIP_LEFT_RIGHT,
        turn.ROTATE_180,
        turn.FLIP_TOP_BOTTOM,
        turn.TRANSPOSE,
        turn.ROTATE_90,
        turn.TRANSVERSE,
        turn.ROTATE_270,
    ][orientation - 1]
    stored = np.asarray(PIL.Image.fromarray(COLOR).transpose(undo)) if orientation > 1 else COLOR
    path, exif = tmp_path / f"a.{kind.split()[-1]}", PIL.Image.Exif()
    exif[274] = orientation
    if kind == "deep tif":
        tifffile.imwrite(path, deep(stored), extratags=[(274, "H", 1, orientation)])
    else:
        save(path, stored, exif=exif, lossless=True)
    assert np.array_equal(read_image(str(path)).picture, COLOR)


def test_lab_is_shown_as_colour(tmp_path):
    pillow("LAB")(tmp_path / "a.tif", COLOR)
    assert np.abs(read_image(str(tmp_path / "a.tif")).picture - COLOR.astype(int)).mean() < 2


@pytest.mark.parametrize(
    ("offset", "scale", "dtype"),
    [(30_000, 1, np.uint16), (-900, 9, np.int16), (5e6, 1e3, float), (0, 1e-6, float)],
)
def test_measurements_in_any_range_keep_their_contrast(graphcut, offset, scale, dtype):
    pixels, inside = disc()
    tifffile.imwrite("a.tif", (offset + scale * pixels.astype(float)).astype(dtype))
    assert np.mean((segments(graphcut, "a.tif", "--cutout", "c.tif") == 2) == inside) > 0.99
    assert tifffile.imread("c.tif").dtype == dtype


@pytest.mark.parametrize("graph", ["regions", "pixels"])
def test_transparent_and_nan_pixels_belong_to_no_part(graphcut, graph):
    hidden = np.zeros(GREY.shape, bool)
    hidden[:20], hidden[40:50, 30:60], hidden[60, 70] = True, True, True
    np.save("nan.npy", np.where(hidden, np.nan, GREY / 255))
    save("alpha.png", np.dstack([GREY, ~hidden * np.uint8(255)]))
    labels = segments(graphcut, "nan.npy", "-k", 3, "--graph", graph)
    assert np.array_equal(labels == 0, hidden) and labels.max() == 3
    assert np.array_equal(labels, segments(graphcut, "alpha.png", "-k", 3, "--graph", graph))


@pytest.mark.parametrize("name", ["a.gif", "a.tif", "a.webp"])
def test_a_page_chooses_among_several_frames(graphcut, name):
    save(name, GREY * 0, save_all=True, append_images=[PIL.Image.fromarray(GREY)], lossless=True)
    if name == "a.tif":
        assert graphcut("ncut", name).is_refusal("2 pages", "--page")
    else:
        assert graphcut("ncut", name, "-o", "one.png").is_refusal("several", "--page", status=2)
    assert (
        segments(graphcut, name, "--page", 1).max()
        == 1
        < segments(graphcut, name, "--page", 2).max()
    )


def test_heic_is_read_upright(graphcut):
    exif = PIL.Image.Exif()
    exif[274] = 6
    stored = PIL.Image.fromarray(COLOR).transpose(PIL.Image.Transpose.ROTATE_90)
    pillow_heif.from_pillow(stored).save("a.HEIC", quality=-1, chroma=444, exif=exif.tobytes())
    assert np.abs(read_image("a.HEIC").picture - COLOR.astype(int)).mean() < 2
    assert segments(graphcut, "a.HEIC").shape == GREY.shape


def test_a_path_is_never_a_url(graphcut):
    save("http:/localhost/a.png", GREY)
    assert graphcut("ncut", "http://localhost/a.png").status == 0


def test_a_header_that_claims_too_much_is_refused(graphcut):
    data = bytearray(Path(save("a.png", GREY)).read_bytes())
    data[16:24] = struct.pack(">II", 60_000, 60_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    Path("a.png").write_bytes(data)
    assert graphcut("ncut", "a.png").is_refusal("60000 x 60000", "limit")


def test_many_labels_never_wrap(graphcut):
    blocks = np.indices((450, 450)) // [[[3]], [[1]]]
    save("a.png", (blocks.sum(axis=0) % 2 * 255).astype(np.uint8))
    options = ["--graph", "pixels", "--radius", 1, "--sigma-color", 1e-4, "--max-ncut", 0]
    assert graphcut("ncut", "a.png", *options, "-o", "l.tif").status == 0
    assert np.array_equal(np.bincount(tifffile.imread("l.tif").ravel()), [0] + [3] * 67_500)
    assert graphcut("ncut", "a.png", *options, "-o", "l.png").is_refusal("65,535", ".tif")
    assert pixels_of("a.png").shape == (450, 450) and not Path("l.png").exists()


def test_k_parts_survive_on_tiny_half_transparent_images(graphcut):
    rng, made = np.random.default_rng(0), 0
    for _ in range(60):
        alpha = (rng.random((3, 5)) < 0.5) * np.uint8(255)
        result = graphcut(
            "ncut", save("a.png", np.dstack([alpha * 0 + 200, alpha])), "-k", 3, "--json"
        )
        if result.status == 0:
            assert result.json["parts"] == 3
            made += 1
    assert made > 30


@pytest.mark.parametrize("convert", [np.asarray, deep])
def test_tiff_thumbnails_are_not_pages(tmp_path, convert):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        for pixels in (COLOR, COLOR[::-1]):
            file.write(convert(pixels[::4, ::4]), subfiletype=1, metadata=None)
            file.write(convert(pixels), metadata=None)
    for page, pixels in enumerate((COLOR, COLOR[::-1]), 1):
        assert np.array_equal(
            read_image(str(tmp_path / "a.tif"), ImageOptions(page=page)).picture, pixels
        )
