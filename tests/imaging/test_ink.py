import io

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
from support import PHOTO, overlap, pixels_of

import graphcut_cli as gc
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.objects.ink import ink_of
from graphcut_cli.imaging.objects.marks import Marks


def logo():
    """Large shapes beside lettering and a thin line, smoothed, on transparency."""
    fine = PIL.Image.new("RGBA", (1200, 900))
    pen = PIL.ImageDraw.Draw(fine)
    pen.circle((300, 300), 200, outline="crimson", width=110)
    pen.rectangle((650, 100, 1100, 500), "#f4f0d8")
    pen.text((100, 560), "Fine & small", "navy", font_size=150)
    pen.line((100, 790, 1100, 770), "green", 6)
    return fine.reduce(3)


def on_white(art, kind="PNG"):
    sheet = PIL.Image.new("RGB", art.size, "white")
    sheet.paste(art, mask=art)
    sheet.save(file := io.BytesIO(), kind, quality=92)
    return PIL.Image.open(file)


@pytest.mark.parametrize("marks", [{}, {"box": (8, 8, 392, 292)}])
@pytest.mark.parametrize("kind", ["PNG", "JPEG", None])
def test_a_logo_keeps_its_letters_and_lines(kind, marks):
    art = logo()
    wanted = np.asarray(art)[..., 3] > 127
    found = gc.cut_out(on_white(art, kind) if kind else art, **marks).alpha() > 0.5
    for rows in (slice(0, 180), slice(180, 250), slice(250, 300)):
        assert overlap(found[rows], wanted[rows]) > (0.5 if kind == "JPEG" else 0.85)


def test_a_photo_on_white_is_no_flat_art():
    image = read_image(np.pad(pixels_of(PHOTO), [(40, 40), (40, 40), (0, 0)], constant_values=255))
    assert ink_of(image, Marks(shape=image.shape).of_object(1)) is None


def test_lettering_alone_is_kept_whole():
    text = PIL.Image.new("RGBA", (400, 120))
    PIL.ImageDraw.Draw(text).text((20, 30), "Fine print, i.e.", "black", font_size=44)
    assert overlap(gc.cut_out(on_white(text)).mask(), np.asarray(text)[..., 3] > 127) > 0.95
