"""Pictures with true opacity: objects on other backgrounds, studio shots and flat art."""

import io
import string
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont
from scipy import ndimage

from graphcut_cli.core.arrays import Bytes, Floats, Mask


class Matte(NamedTuple):
    pixels: Bytes
    opacity: Floats
    scored: Mask | None = None  # where the opacity is known, if not everywhere


def composite(
    colors: Floats, opacity: Floats, backgrounds: Sequence[Path], rng: np.random.Generator
) -> Matte:
    """The object is scaled, turned and recoloured, and the result has a camera's faults."""
    scale = rng.uniform(0.5, 0.9)
    size = tuple(round(scale * side) for side in opacity.shape[::-1])
    colors = colors.clip(0, 1)[..., rng.permutation(3)] ** rng.uniform(0.45, 1.2)
    grey = colors.mean(axis=-1, keepdims=True)
    colors = (grey + rng.uniform(0.1, 1) * (colors - grey)) * rng.uniform(0.4, 1.3)
    layers = np.dstack([colors * opacity[..., None], opacity]).astype(np.float32)
    layers = np.dstack([_resized(layer, size) for layer in np.moveaxis(layers, -1, 0)])
    if rng.random() < 0.4:
        layers = _with_hairs(layers, rng)
    layers = np.rot90(layers, rng.integers(4))
    if rng.random() < 0.25:
        layers = ndimage.gaussian_filter(layers, rng.uniform(0.5, 1.5), axes=(0, 1))
    opacity = layers[..., 3].clip(0, 1)
    background = _background(opacity.shape, backgrounds, rng)
    if rng.random() < 0.25:  # like the object, as a white product's backdrop is
        shift = layers[..., :3].sum(axis=(0, 1)) / opacity.sum() - background.mean(axis=(0, 1))
        background = background + rng.uniform(0.6, 1) * shift
    mixed = layers[..., :3] + (1 - opacity[..., None]) * background
    return Matte(_photographed(mixed, rng), opacity)


def product(rng: np.random.Generator) -> Matte:
    """A smooth solid thing with its shadow on a plain backdrop, often of nearly its own colour."""
    shape = (400, 480)
    canvas = PIL.Image.new("L", (3 * shape[1], 3 * shape[0]))
    for _ in range(rng.integers(1, 4)):
        corners = [*rng.uniform(200, 520, 2), rng.uniform(800, 1240), rng.uniform(700, 980)]
        PIL.ImageDraw.Draw(canvas).rounded_rectangle(corners, rng.uniform(5, 300), 255)
    outline = np.asarray(canvas.rotate(rng.normal(0, 15)).reduce(3), np.float32) / 255
    opacity = ndimage.gaussian_filter(outline, rng.uniform(0.3, 1))
    tone = rng.choice([0.98, 0.95, 0.9, 0.5, 0.08]) + rng.normal(0, 0.005, 3)
    color = tone + rng.normal(-0.05, 0.02) + rng.normal(0, rng.choice([0.005, 0.02, 0.3]), 3)
    light = ndimage.gaussian_filter(rng.normal(size=shape), rng.uniform(15, 60))
    front = color.clip(0.02, 1) * (1 + rng.uniform(0.01, 0.07) * light / light.std())[..., None]
    cast = ndimage.shift(outline, (rng.uniform(5, 30), rng.normal(0, 15)), order=0)
    shadow = rng.uniform(0, 0.45) * ndimage.gaussian_filter(cast, rng.uniform(5, 20))
    back = tone * (1 - shadow[..., None])
    return Matte(_photographed(back + opacity[..., None] * (front - back), rng), opacity)


def lettering(rng: np.random.Generator) -> Matte:
    """Flat inks on paper, as a scanner or a JPEG leaves them."""
    canvas = PIL.Image.new("RGBA", (1440, 960))
    paper = rng.choice([1, 0.93, 0.1]) + rng.normal(0, 0.02, 3)
    for top in (100, 350, 600):
        ink = np.abs(paper.round() - rng.permutation([0.9, *rng.uniform(0.1, 1, 2)]))
        PIL.ImageDraw.Draw(canvas).text(
            (120, top),
            "".join(rng.choice(list(string.ascii_letters + "&@"), 6)),
            tuple((255 * ink).astype(int)),
            PIL.ImageFont.load_default(rng.uniform(130, 260)),
            stroke_width=int(rng.integers(12)),
        )
    layers = np.asarray(canvas.convert("RGBa").reduce(3), np.float32) / 255
    layers = ndimage.gaussian_filter(layers, rng.choice([0, 0, 0.5, 0.9]), axes=(0, 1))
    mixed = layers[..., :3] + (1 - layers[..., 3:]) * paper
    return Matte(_photographed(mixed, rng, least_quality=60), layers[..., 3])


def faded(matte: Matte, rng: np.random.Generator) -> Matte:
    """Without colour, any shade between the two sides' looks like a mix of them."""
    grey = matte.pixels.mean(axis=-1, keepdims=True)
    pixels = grey + rng.choice([0, 0, 0.1]) * (matte.pixels - grey)
    return matte._replace(pixels=np.rint(pixels).astype(np.uint8))


def trimap_for(opacity: Floats, rng: np.random.Generator) -> tuple[Mask, Mask]:
    """The sure background and the sure object, as far from the edge as people might keep."""
    sides = opacity < 0.02, opacity > 0.98
    depths = [ndimage.distance_transform_edt(side) for side in sides]
    return tuple(depth > min(rng.uniform(2, 22), depth.max() / 2) for depth in depths)


def _photographed(scene: Floats, rng: np.random.Generator, least_quality: int = 80) -> Bytes:
    noisy = scene + rng.normal(0, rng.uniform(0.002, 0.012), scene.shape)
    picture = PIL.Image.fromarray(np.rint(255 * noisy.clip(0, 1)).astype(np.uint8))
    if rng.random() < 0.5:
        picture.save(file := io.BytesIO(), "JPEG", quality=int(rng.integers(least_quality, 97)))
        picture = PIL.Image.open(file)
    return np.asarray(picture)


def _with_hairs(layers: Floats, rng: np.random.Generator) -> Floats:
    """Tufts of loose hairs, in the colour of where they grow. The colours are premultiplied."""
    solid, shape = layers[..., 3] > 0.9, layers.shape[:2]
    roots = np.argwhere(
        ndimage.binary_erosion(solid, iterations=3)
        & ~ndimage.binary_erosion(solid, iterations=9, border_value=1)
    )
    outwards = np.gradient(-ndimage.gaussian_filter(layers[..., 3], 8))
    canvas = PIL.Image.new("RGBA", (3 * shape[1], 3 * shape[0]))
    pen = PIL.ImageDraw.Draw(canvas)
    for tuft in roots[rng.integers(len(roots), size=rng.integers(2, 8))] if len(roots) else []:
        near = roots[np.hypot(*(roots - tuft).T) < rng.uniform(20, 90)]
        length, curl, comb = rng.uniform(10, 70), rng.uniform(0.01, 0.12), rng.normal(0, 0.8)
        for row, column in near[rng.integers(len(near), size=rng.integers(10, 250))]:
            angle = np.arctan2(*(axis[row, column] for axis in outwards)) + rng.normal(comb, 0.3)
            turns = rng.normal(rng.normal(0, curl / 3), curl, int(length * rng.uniform(0.3, 1)))
            path = 3 * (column + 1j * row + np.exp(1j * (angle + turns.cumsum())).cumsum())
            color = (255 * layers[row, column, :3] * rng.uniform(0.85, 1.2)).clip(0, 255)
            pen.line(path.view(float).tolist(), (*color.astype(int), 255), int(rng.integers(1, 4)))
    hairs = np.asarray(canvas.convert("RGBa").reduce(3), np.float32) / 255
    return layers + (1 - layers[..., 3:]) * hairs


def _resized(plane: Floats, size: tuple[int, ...]) -> Floats:
    return np.asarray(PIL.Image.fromarray(plane).resize(size, PIL.Image.Resampling.HAMMING))


def _background(shape: tuple[int, ...], paths: Sequence[Path], rng: np.random.Generator) -> Floats:
    """A photo, sharp or out of focus, or a studio's backdrop."""
    if rng.random() < 0.2:
        tone = rng.choice([0.97, 0.9, 0.5, 0.1]) + rng.normal(0, rng.choice([0.01, 0.15]), 3)
        return tone + np.linspace(0, rng.normal(0, 0.08), shape[0])[:, None, None]
    photo = PIL.Image.open(paths[rng.integers(len(paths))]).resize(shape[::-1])
    return ndimage.gaussian_filter(
        np.asarray(photo) / 255, rng.choice([0, 0, 1, 3, 6]), axes=(0, 1)
    )
