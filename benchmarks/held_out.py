"""Objects and segments on the photos that nothing was fitted or tuned on."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image

from benchmarks.measuring import graphcut, report, scratch
from benchmarks.objects import opencv
from benchmarks.photos import bsds_scores
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.files.networks.options import NetworkOptions
from graphcut_cli.imaging.objects.cutting import cut_objects
from graphcut_cli.imaging.objects.marks import Marks
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.methods.method import usable_cores
from training.bsds_objects import box_around
from training.object_sets import BOX_MARGIN, Example, examples, next_click
from training.splits import photos

MARKED = ("grabcut", "davis", "coco")
WITH_SUBJECT = ("grabcut", "davis", "matting")


class Trial(NamedTuple):
    job: str
    data_set: str
    overlap: float
    confidence: float


def trials(name: str, pretrained: bool, example: Example) -> list[Trial]:
    """Every job on one photo, each as its own command would do it."""
    image, found = read_image(example.pixels), []
    networks = NetworkOptions(pretrained=pretrained)

    def attempt(job: str, **marks: object) -> np.ndarray:
        objects = cut_objects(
            image, Marks.typed(image.shape, **marks), sight=networks.sight_of(image, 1)
        )
        mask = objects.labels > 0
        found.append(Trial(job, name, example.overlap(mask), *objects.details["confidence"]))
        return mask

    if name in WITH_SUBJECT:
        attempt("`--auto`")
    if name == "grabcut":
        strokes = example.path.parent.with_name("scribbles_sparse") / f"{example.path.stem}.png"
        attempt("Sparse scribbles", painted=np.asarray(PIL.Image.open(strokes)))
    if name in MARKED:
        attempt("Box", boxes=(Box(*box_around(example.mask, BOX_MARGIN)),))
        clicks, mask = {True: (), False: ()}, np.zeros_like(example.mask)
        for job in ("One click", "Two clicks", "Three clicks"):
            point, is_on = next_click(example, mask)
            clicks[is_on] += (point,)
            mask = attempt(job, points=clicks[True], avoided=clicks[False])
    return found


def sam_overlaps(data: Path) -> dict[str, float]:
    """In the better of its two ways to choose a mask. They take long, so they are kept."""

    @cache
    def sam() -> object:
        from benchmarks.sam_peer import Sam

        return Sam()

    ways: list[dict[str, list[float]]] = [{}, {}]
    for name in MARKED:
        for example in examples(data, name, "aside"):
            paths = [scratch(f"sam/{way}/{name}") / f"{example.path.stem}.png" for way in (0, 1)]
            if not paths[-1].exists():
                sam().cut(example.path, box_around(example.mask, BOX_MARGIN), *paths)
            for way, path in zip(ways, paths, strict=True):
                way.setdefault(name, []).append(
                    example.overlap(np.asarray(PIL.Image.open(path)) > 0)
                )
    means = [{name: float(np.mean(overlaps)) for name, overlaps in way.items()} for way in ways]
    return max(means, key=lambda way: sum(way.values()))


def opencv_overlaps(data: Path) -> dict[str, float]:
    def overlap(example: Example) -> float:
        pixels = np.ascontiguousarray(example.pixels[..., ::-1])
        return example.overlap(opencv(pixels, box_around(example.mask, BOX_MARGIN)))

    with ThreadPoolExecutor(usable_cores()) as threads:
        return {
            name: float(np.mean([*threads.map(overlap, examples(data, name, "aside"))]))
            for name in MARKED
        }


def run(data: Path) -> None:
    _report_means("Box, OpenCV's GrabCut", opencv_overlaps(data))
    sam = sam_overlaps(data)
    _report_means("Box, SAM as published", sam)
    floors = {
        "Box": np.mean(list(sam.values())) - 0.01,
        "One click": 0.7,
        "Three clicks": 0.89,
        "`--auto`": 0.83,
    }
    for pretrained, way in [(False, "built-in"), (True, "pretrained")]:
        done: list[Trial] = []
        with ThreadPoolExecutor(usable_cores()) as threads:
            for name in dict.fromkeys(MARKED + WITH_SUBJECT):
                attempt: Callable[[Example], list[Trial]] = partial(trials, name, pretrained)
                done += [
                    trial
                    for each in threads.map(attempt, examples(data, name, "aside"))
                    for trial in each
                ]
        for job in dict.fromkeys(trial.job for trial in done):
            own = [trial for trial in done if trial.job == job]
            means = {
                name: float(np.mean([trial.overlap for trial in own if trial.data_set == name]))
                for name in dict.fromkeys(trial.data_set for trial in own)
            }
            _report_means(f"{job}, {way}", means, floors.get(job) if pretrained else None, own)
            if job == "Box" and not pretrained:
                report("Box, built-in, IoU on COCO", means["coco"], least=0.78)
        report(f"Failures in the least confident fifth, {way}", *_caught(done), least=0.7)

    labels = scratch("ncut-pretrained")
    graphcut("ncut", *photos(data, "bsds500", "aside"), "--pretrained", "-o", labels)
    scores = bsds_scores(data, labels)
    for name, target in [
        ("covering", {"least": 0.67}),
        ("pri", {"least": 0.84}),
        ("vi", {"most": 1.35}),
    ]:
        report(f"`ncut --pretrained`, BSDS500 val, {name}", scores[name], **target)


def _report_means(
    what: str, means: dict[str, float], least: float | None = None, done: list[Trial] | None = None
) -> None:
    detail = ", ".join(f"{name} {mean:.3f}" for name, mean in means.items())
    detail += f"; {_caught(done)[1]}" if done else ""
    report(f"{what}, mean IoU", np.mean(list(means.values())), detail, least=least)


def _caught(done: list[Trial]) -> tuple[float, str]:
    """The share of results under IoU 0.5 that lie in the least confident fifth."""
    failed = np.array(
        [trial.overlap < 0.5 for trial in sorted(done, key=lambda trial: trial.confidence)]
    )
    caught, count = int(failed[: round(len(failed) / 5)].sum()), int(failed.sum())
    return caught / max(count, 1), f"{caught} of {count} failures caught, in {len(done)} results"
