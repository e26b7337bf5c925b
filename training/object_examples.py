"""The objects that the built-in priors are fitted on: real, pasted and drawn."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageDraw

from graphcut_cli.core.arrays import Array, Bytes, Mask
from training.bsds_objects import objects_by_photo
from training.object_sets import Example, examples

# The small sets have the most exact masks, and would otherwise count for nothing.
REPEATS = {"grabcut": 5, "matting": 2, "davis": 1, "coco": 2}


def real_objects(data: Path) -> list[Example]:
    found = [
        example
        for name, repeats in REPEATS.items()
        for example in list(examples(data, name, "open")) * repeats
    ]
    drawn = objects_by_photo(data, "train")
    return found + [Example(path, pixels, as_truth(mask)) for path, pixels, mask in drawn]


def varied(real: list[Example], rng: np.random.Generator) -> Iterator[Example]:
    """Each object, perhaps mirrored, often also pasted elsewhere, and now and then a drawn one."""
    for example in real:
        step = rng.choice([1, -1])
        yield example._replace(pixels=example.pixels[:, ::step], truth=example.truth[:, ::step])
        if rng.random() < 0.45:
            moved = pasted(example, real[rng.integers(len(real))].pixels, rng)
            if moved.mask.any():
                yield moved
        if rng.random() < 0.1:
            yield drawn(rng)


def as_truth(mask: Mask) -> Bytes:
    return mask * np.uint8(255)


def pasted(example: Example, backdrop: Array, rng: np.random.Generator) -> Example:
    """Squeezed, turned and put on another photo, since most drawn objects are round and upright."""
    piece = PIL.Image.fromarray(np.dstack([example.pixels, as_truth(example.mask)]))
    piece, smooth = piece.crop(piece.getbbox()), PIL.Image.Resampling.BILINEAR
    piece = piece.resize((int(piece.width * rng.uniform(0.4, 1)) + 2, piece.height), smooth)
    piece = piece.rotate(rng.uniform(0, 360), smooth, expand=True)
    photo = PIL.Image.fromarray(backdrop)
    scale = rng.uniform(0.5, 0.85) * np.divide(photo.size, piece.size).min()
    piece = piece.resize([int(side * scale) + 1 for side in piece.size], smooth)
    corner = tuple(rng.integers(np.subtract(photo.size, piece.size)))
    cover = PIL.Image.new("L", photo.size)
    photo.paste(piece, corner, piece)
    cover.paste(piece.getchannel("A"), corner)
    return example._replace(pixels=np.asarray(photo), truth=as_truth(np.asarray(cover) > 127))


def drawn(rng: np.random.Generator) -> Example:
    """A flat disc, ring, polygon or bent line. Where colour is this clear, it alone must decide."""
    cover = PIL.Image.new("L", tuple(rng.integers(60, 300, 2).tolist()))
    pen, size = PIL.ImageDraw.Draw(cover), np.array(cover.size)
    bounds = np.append(rng.uniform(0.05, 0.35, 2) * size, rng.uniform(0.65, 0.95, 2) * size)
    corners = rng.uniform(bounds[:2], bounds[2:], (rng.integers(3, 7), 2)).ravel().tolist()
    width = int(size.min() * rng.uniform(0.03, 0.12)) + 2
    match rng.integers(5):
        case 0:
            pen.ellipse(bounds.tolist(), fill=1)
        case 1:
            pen.ellipse(bounds.tolist(), outline=1, width=width)
        case 2:
            pen.rectangle(bounds.tolist(), fill=int(rng.integers(2)), outline=1, width=width)
        case 3:
            pen.polygon(corners, fill=1)
            pen.line(corners, fill=1, width=width)
        case _:
            pen.line(corners, fill=1, width=width)
    mask, channels = np.asarray(cover), rng.choice([1, 3])
    colors = (rng.uniform(0, 256, channels) + [[0], [1]] * rng.uniform(50, 206, channels)) % 256
    noise = rng.normal(0, rng.choice([0, 3, 8, 15]), (*mask.shape, channels))
    pixels = np.broadcast_to(colors[mask] + noise, (*mask.shape, 3)).clip(0, 255).astype(np.uint8)
    return Example(Path("drawn"), pixels, as_truth(mask > 0))
