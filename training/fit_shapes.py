"""Refit the models that find a subject and judge SAM's masks. Needs the object models."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from graphcut_cli.core.arrays import Array
from graphcut_cli.files.images.label_maps import read_label_maps
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.files.networks.store import open_networks
from graphcut_cli.imaging.model import Model
from graphcut_cli.imaging.networks.running import Networks
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, Marks
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.resampling import resize
from graphcut_cli.imaging.shapes.fields import Field
from graphcut_cli.imaging.shapes.finding import find_shape
from graphcut_cli.imaging.shapes.hints import Hints
from graphcut_cli.imaging.shapes.judging import Candidates, mask_features
from graphcut_cli.imaging.shapes.prior import hints_for
from graphcut_cli.imaging.shapes.sight import Sight
from training import splits
from training.bsds_objects import box_around, strokes_for, subject
from training.fit_subject import Photo, fit_subject
from training.fitting import Samples, fit, save
from training.object_sets import BOX_MARGIN, CREDIT, Example, examples, next_click

REPEATS = {"grabcut": 4, "matting": 4, "davis": 1, "coco": 1, "bsds500": 1}
DECAYS = defaultdict(lambda: 5e-4, shape_of_subject=2e-3)


def photos(data: Path, networks: Networks) -> Iterator[Photo]:
    for name in ("grabcut", "matting", "davis", "coco"):
        for example in examples(data, name, "open"):
            yield Photo(name, example, Sight(networks, example.pixels).patches)
    in_grabcut = {path.stem for path in (data / "grabcut/images").iterdir()}
    for path in splits.photos(data, "bsds500", "open"):
        mask = subject(read_label_maps(data / f"bsds500/groundTruth/train/{path.stem}.mat"))
        if mask is not None and path.stem not in in_grabcut:
            example = Example(path, read_image(path).picture, mask * np.uint8(255))
            yield Photo("bsds500", example, Sight(networks, example.pixels).patches)


class Recorder:
    """Judges masks for one photo at a time, and keeps how good each really was."""

    def __init__(self) -> None:
        self.samples: dict[str, Samples] = defaultdict(Samples)
        self.models: dict[str, Model] = {}

    def look(self, photo: Photo, sight: Sight, **marks: object) -> Array:
        """Return the mask that these marks give."""

        def judge(sight: Sight, hints: Hints, candidates: Candidates) -> Array:
            features = mask_features(candidates, hints, sight.whole, photo.patches)
            overlaps = _true_overlaps(candidates, hints, photo.example.mask)
            chosen = np.tile(np.arange(len(overlaps)), REPEATS[photo.data_set])
            self.samples[hints.model].add(features, overlaps, chosen)
            if hints.model in self.models:
                return self.models[hints.model].probability(features)
            return (features["expected"] + features["on_share"] - features["off_share"]) / 2

        shape = photo.example.mask.shape
        hints = hints_for(sight, Marks.typed(shape, **marks).of_object(1))
        return find_shape(sight, hints, judge).odds.over(sight.whole, shape) > 0

    def refit(self, rng: np.random.Generator) -> None:
        for name, samples in self.samples.items():
            self.models[name] = fit(samples, rng, units=12, steps=2000, decay=DECAYS[name])


def _true_overlaps(candidates: Candidates, hints: Hints, mask: Array) -> Array:
    window, masks = candidates.window, candidates.logits > 0
    grid = masks.shape[1:]
    if hints.box is not None:
        masks = masks & (Field(hints.box, np.ones((1, 1)), 0).over(window, grid) > 0)
    shared = (masks * resize(mask[window.slices].astype(np.float32), grid)).sum(axis=(1, 2))
    true_cells = mask.sum() * masks[0].size / window.area
    return shared / (masks.sum(axis=(1, 2)) + true_cells - shared)


def mark_in_every_way(
    recorder: Recorder, photo: Photo, sight: Sight, rng: np.random.Generator
) -> None:
    mask = photo.example.mask
    if photo.data_set != "coco" or mask.mean() > 0.15:  # COCO's small objects are no subjects
        recorder.look(photo, sight)
    if photo.data_set == "bsds500":  # its subjects are often several objects
        return
    for margins in (BOX_MARGIN, rng.uniform(0, 0.03, 4), rng.uniform(0.03, 0.14, 4)):
        recorder.look(photo, sight, boxes=(Box(*box_around(mask, margins)),))
    for carelessness in (None, rng):
        clicks, found = {True: (), False: ()}, np.zeros_like(mask)
        for _ in range(2 if carelessness else 3):
            point, is_on = next_click(photo.example, found, carelessness)
            clicks[is_on] += (point,)
            found = recorder.look(photo, sight, points=clicks[True], avoided=clicks[False])
    if mask[::2, ::2].sum() > 50:
        strokes = strokes_for(mask, rng.random() < 0.4, rng)
        if OBJECT in strokes and BACKGROUND in strokes:
            recorder.look(photo, sight, painted=strokes)


def main(data: Path) -> None:
    rng, networks = np.random.default_rng(0), open_networks(None, threads=1)
    seen, recorder = list(photos(data, networks)), Recorder()
    guides = fit_subject(seen, rng)
    # The judges steer the second looks and later clicks that they learn from, so they start early.
    for part in np.split(rng.permutation(len(seen)), [len(seen) // 8, len(seen) // 2]):
        for number in part:
            photo = seen[number]
            sight = Sight(networks, photo.example.pixels)
            sight.patches, sight.subject = photo.patches, Field(sight.whole, guides[number], 0)
            mark_in_every_way(recorder, photo, sight, rng)
        recorder.refit(rng)
    for name, model in recorder.models.items():
        save(name, model, CREDIT)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
