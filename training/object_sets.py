"""The public photos that have one object's mask each."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image
from scipy import ndimage

from graphcut_cli.core.arrays import Array, Bytes, Mask
from graphcut_cli.core.scores import mask_scores
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.objects.places import Point
from training.splits import Split, photos

BOX_MARGIN = 0.045  # of the object's extent, on each side
CREDIT = (
    "Fitted on two thirds of these photos and of the masks that people made for them: GrabCut "
    "(Microsoft Research Cambridge), DAVIS (Perazzi et al., CVPR 2016), COCO (Lin et al., ECCV "
    "2014) and alphamatting.com (Rhemann et al., CVPR 2009); and on BSDS500 train (Arbeláez, "
    "Maire, Fowlkes and Malik, IEEE TPAMI 33(5), 2011)."
)


class Example(NamedTuple):
    path: Path
    pixels: Bytes
    truth: Array  # 0 background, 255 object, 128 not scored

    @property
    def scene(self) -> str:
        """The frames of one clip are alike, and must not check a model that is fitted on them."""
        return self.path.parent.name if self.path.parent.name.startswith("clip") else self.path.stem

    @property
    def mask(self) -> Mask:
        return self.truth == 255

    def overlap(self, found: Mask) -> float:
        return mask_scores(found, self.truth).iou


def examples(data: Path, name: str, split: Split, step: int = 1) -> Iterator[Example]:
    """Of `grabcut`, `davis`, `coco` or `matting`, whose opacity counts from one half."""
    for path in photos(data, name, split)[::step]:
        place = path.relative_to(data / name / "images").with_suffix(".png")
        truth = np.asarray(PIL.Image.open(data / name / "truth" / place).convert("L"))
        if name == "matting":
            truth = (truth >= 128) * np.uint8(255)
        yield Example(path, read_image(path).picture, truth)


def next_click(
    example: Example, found: Mask, rng: np.random.Generator | None = None
) -> tuple[Point, bool]:
    """In the middle of the largest error, or with `rng` somewhere well inside; and if it is on."""
    errors = example.mask & ~found, found & (example.truth == 0)
    missed, extra = (ndimage.distance_transform_edt(np.pad(each, 1))[1:-1, 1:-1] for each in errors)
    is_on = bool(missed.max() >= extra.max())
    depth = missed if is_on else extra
    place = depth.argmax() if rng is None else rng.choice(np.flatnonzero(depth >= depth.max() / 2))
    row, column = divmod(int(place), depth.shape[1])
    return Point(column, row), is_on
