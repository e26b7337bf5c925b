"""How alike the results of a photo and of its copies are, on the photos that were set aside."""

import io
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image

import graphcut_cli as gc
from benchmarks.held_out import MARKED
from benchmarks.measuring import report
from graphcut_cli.core.arrays import Array, Bytes, Mask
from graphcut_cli.methods.method import usable_cores
from training.bsds_objects import box_around
from training.object_sets import BOX_MARGIN, Example, examples, next_click
from training.splits import photos

PRETRAINED_STEP = 3  # the networks are slow, so they get every third photo
Likeness = dict[tuple[str, str], float]  # for each job and copy


class Copy(NamedTuple):
    move: Callable[[Array], Array]
    move_back: Callable[[Array], Array]
    quality: int | None = None  # of the JPEG that it is saved as

    def of(self, pixels: Bytes) -> Bytes:
        if self.quality is None:
            return self.move(pixels)
        file = io.BytesIO()
        PIL.Image.fromarray(self.move(pixels)).save(file, "JPEG", quality=self.quality)
        return np.asarray(PIL.Image.open(file))


ITSELF = Copy(np.asarray, np.asarray)
COPIES = {
    "mirrored": Copy(np.fliplr, np.fliplr),
    "mirrored and saved again": Copy(np.fliplr, np.fliplr, quality=95),
    "turned": Copy(np.rot90, partial(np.rot90, k=-1)),
}


def run(data: Path) -> None:
    scenes = photos(data, "bsds500", "aside")
    marked = [example for name in MARKED for example in examples(data, name, "aside")]
    for pretrained, way, step in [(False, "built-in", 1), (True, "pretrained", PRETRAINED_STEP)]:
        copies = {"mirrored": COPIES["mirrored"]} if pretrained else COPIES
        with ThreadPoolExecutor(usable_cores()) as threads:
            results = [
                *threads.map(partial(_of_segments, copies, pretrained), scenes[::step]),
                *threads.map(partial(_of_objects, copies, pretrained), marked[::step]),
            ]
        values = defaultdict(list)
        for result in results:
            for key, value in result.items():
                values[key].append(value)
        for (job, copy), each in values.items():
            least = 0.9 if copy == "mirrored" else None
            report(f"{job}, {way}, {copy}", np.mean(each), f"{len(each)} photos", least=least)


def _of_segments(copies: dict[str, Copy], pretrained: bool, path: Path) -> Likeness:
    pixels, found = np.asarray(PIL.Image.open(path)), {}
    own = gc.segment(pixels, pretrained=pretrained, jobs=1)
    for name, copy in copies.items():
        other = gc.segment(copy.of(pixels), pretrained=pretrained, jobs=1)
        scores = gc.score(copy.move_back(other.labels), own.labels, kind="labels")
        found["`ncut`, covering", name] = scores.covering
        found["`ncut --mask`, IoU", name] = _overlap(own.mask(), copy.move_back(other.mask()))
    return found


def _of_objects(copies: dict[str, Copy], pretrained: bool, example: Example) -> Likeness:
    clicked = np.zeros_like(example.mask)
    (x, y), _ = next_click(example, clicked)
    clicked[y, x] = True

    def masks(copy: Copy) -> dict[str, Mask]:
        row, column = np.argwhere(copy.move(clicked))[0].tolist()
        cut = partial(gc.cut_out, copy.of(example.pixels), pretrained=pretrained, jobs=1)
        cuts = {
            "`--box`": cut(box=box_around(copy.move(example.mask), BOX_MARGIN)),
            "`--point`": cut(point=(column, row)),
            "`--auto`": cut(),
        }
        return {job: copy.move_back(each.mask()) for job, each in cuts.items()}

    own = masks(ITSELF)
    return {
        (f"{job}, IoU", name): _overlap(own[job], mask)
        for name, copy in copies.items()
        for job, mask in masks(copy).items()
    }


def _overlap(one: Mask, other: Mask) -> float:
    either = np.count_nonzero(one | other)
    return np.count_nonzero(one & other) / either if either else 1
