"""Fit the three models of opacity: `python -m training.fit_matting DATA`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import PIL.Image
from scipy import ndimage

import graphcut_cli as gc
from graphcut_cli.core.arrays import Array, Mask
from graphcut_cli.imaging.filters import borders, grow
from graphcut_cli.imaging.matting import evidence, opacity
from graphcut_cli.imaging.matting.band import Band, padded, unpadded
from graphcut_cli.imaging.matting.colors import unmixed
from graphcut_cli.imaging.matting.unknown import Survey
from graphcut_cli.imaging.model import Features, fitted
from graphcut_cli.imaging.resampling import resize
from training.bsds_objects import box_around, objects
from training.composites import Matte, composite, faded, lettering, product, trimap_for
from training.fitting import Samples, fit, save
from training.object_sets import BOX_MARGIN, CREDIT, examples
from training.splits import Split, photos

SAMPLES = 4000  # from each picture
REAL_REPEATS = 3  # of each photo with a true opacity, as they are few


def true_mattes(data: Path, split: Split) -> Iterator[tuple[Path, Matte, Array]]:
    """With their trimaps."""
    for path in photos(data, "matting", split):
        pixels = np.asarray(PIL.Image.open(path).convert("RGB"))
        truth, trimap = (
            np.asarray(PIL.Image.open(data / "matting" / kind / path.name).convert("L"))
            for kind in ("truth", "trimaps")
        )
        yield path, Matte(pixels, truth / np.float32(255)), trimap


def composites(data: Path, real: list[Matte], rng: np.random.Generator) -> Iterator[Matte]:
    """Soft objects, and crisp ones, on other backgrounds."""
    backgrounds = photos(data, "bsds500", "open")
    for matte in real:
        pixels = padded(matte.pixels)
        band, sides = unmixed(pixels, padded(matte.opacity))
        colors = pixels.astype(np.float32)
        colors.reshape(-1, 3)[band.cells] = sides[:, 1]
        for _ in range(12):
            yield composite(unpadded(colors) / 255, matte.opacity, backgrounds, rng)
    for example in examples(data, "grabcut", "open"):
        smooth = ndimage.gaussian_filter(np.float32(1) * ndimage.binary_erosion(example.mask), 0.6)
        for _ in range(6):
            yield composite(example.pixels / 255, smooth, backgrounds, rng)


def solid_objects(data: Path) -> Iterator[Matte]:
    """These teach where not to see through. Their masks say nothing of the edge itself."""
    for name, step, blur in [("grabcut", 1, 0), ("grabcut", 1, 0), ("davis", 2, 0), ("coco", 1, 2)]:
        for example in examples(data, name, "open", step):
            scored = (example.truth != 128) & ~grow(borders(example.mask), blur)
            if name != "coco" or example.mask.sum() > 12_000:
                yield Matte(example.pixels, np.float32(1) * example.mask, scored)
    for pixels, mask in objects(data, "train"):
        yield Matte(pixels, np.float32(1) * mask, ~grow(borders(mask), 1))


def cuts(mattes: list[Matte]) -> Iterator[tuple[Matte, Mask]]:
    """Two in three by the networks. A cut of quite another object teaches nothing."""
    for at, matte in enumerate(mattes):
        truth = matte.opacity > 0.5
        box = box_around(truth, BOX_MARGIN)
        mask = gc.cut_out(matte.pixels, box=box, pretrained=at % 3 > 0).mask()
        if (mask & truth).sum() > 0.7 * (mask | truth).sum():
            yield matte, mask


def add(
    samples: Samples, features: Features, band: Band, matte: Matte, rng: np.random.Generator
) -> None:
    def on_band(plane: Array) -> Array:
        shape = unpadded(band.chosen).shape
        return band.of(padded(resize(plane.astype(np.float32), shape)))

    scored = (
        np.arange(len(band))
        if matte.scored is None
        else np.flatnonzero(on_band(matte.scored) > 0.9)
    )
    samples.add(features, on_band(matte.opacity), rng.choice(scored, SAMPLES))


def main(data: Path) -> None:
    rng = np.random.default_rng(0)
    _, real, trimaps = zip(*true_mattes(data, "open"), strict=True)
    made = list(composites(data, real, rng))

    given = [(trimap == 0, trimap == 255) for trimap in trimaps]
    marked = list(zip(real, given, strict=True)) * REAL_REPEATS * 2
    marked += [(matte, trimap_for(matte.opacity, rng)) for matte in made]
    samples = Samples()
    for matte, (background, solid) in marked:
        band = Band(padded(matte.pixels), padded(~background & ~solid))
        features = evidence.from_samples(band, padded(background), padded(solid))
        add(samples, features, band, matte, rng)
    save("matte_from_trimap", fit(samples, rng, 32, 10_000, 1e-5), CREDIT)

    products, art = [product(rng) for _ in range(50)], [lettering(rng) for _ in range(30)]
    pairs = list(cuts([*real * REAL_REPEATS, *made, *solid_objects(data), *products, *art]))
    pairs += [(faded(matte, rng), mask) for matte, mask in pairs[::4]]
    samples = Samples()
    for matte, mask in pairs:
        survey = Survey(matte.pixels, mask)
        add(samples, survey.features(), survey.band, matte, rng)
    save("matte_band", fit(samples, rng, 24, 10_000, 1e-4), CREDIT)
    fitted.cache_clear()

    samples = Samples()
    for matte, mask in pairs:
        pixels, inside = padded(matte.pixels), padded(mask)
        seen = opacity.surveyed(pixels, inside)
        band, features = opacity.mask_evidence(pixels, inside, np.ones_like(inside), *seen)
        add(samples, features, band, matte, rng)
    # The mean of "either solid or clear" is a haze, where the median takes a side.
    save("matte_from_mask", fit(samples, rng, 40, 16_000, 1e-4, towards_median=0.9), CREDIT)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
