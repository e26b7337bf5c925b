"""`--like`: one frame's mask to the rest of its DAVIS clip, and one field of nuclei to others."""

import time
import warnings
from itertools import groupby
from pathlib import Path

import numpy as np

import graphcut_cli as gc
from benchmarks.measuring import graphcut, one_core, report, report_speedup, scratch
from graphcut_cli.files.images.label_maps import read_label_maps
from graphcut_cli.files.images.reader import read_image
from training.bsds_objects import box_around
from training.object_sets import BOX_MARGIN, Example, examples
from training.splits import Split, photos

Clip = list[Example]


def run(data: Path) -> None:
    quality(data, "aside")
    speed(data)


def quality(data: Path, split: Split) -> None:
    with warnings.catch_warnings(action="ignore", category=gc.Note):
        _follow(_clips(data, split), pretrained=False, least=0.6)
        _follow(_clips(data, split), pretrained=True, least=0.85)
        _nuclei(data, split)


def speed(data: Path) -> None:
    from benchmarks.sam_peer import Sam

    out, clips = scratch("likeness"), _clips(data, "aside")[::3]
    with one_core():
        sam, seconds = Sam(), []
        for frame in clips[0][:4]:
            start = time.perf_counter()
            sam.cut(frame.path, box_around(frame.mask, BOX_MARGIN), out / "peer.png")
            seconds.append(time.perf_counter() - start)
        peer = {"SAM": float(np.mean(seconds[1:]))}
        for name, options, least in [("Built-in", [], None), ("Pretrained", ["--pretrained"], 3)]:
            per_photo, with_learning = [], []
            for first, *rest in clips:
                mask = data / "davis/truth" / first.scene / f"{first.path.stem}.png"
                arguments = [*(each.path for each in rest), "--like", first.path, mask, *options]
                start = time.perf_counter()
                records = graphcut("mincut", *arguments, "-o", f"{out}/", "--jobs", 1)
                with_learning.append((time.perf_counter() - start) / len(rest))
                per_photo += [sum(record["seconds"].values()) for record in records[1:]]
            report_speedup(f"{name}, per photo", float(np.mean(per_photo)), peer, least)
            report_speedup(f"{name}, with learning", float(np.mean(with_learning)), peer)


def _clips(data: Path, split: Split) -> list[Clip]:
    return [list(clip) for _, clip in groupby(examples(data, "davis", split), lambda e: e.scene)]


def _follow(clips: list[Clip], pretrained: bool, least: float) -> None:
    """Each clip's first frame is the example, for its other frames and one of each other clip."""
    overlaps, strangers = [], []
    for first, *rest in clips:
        learned = gc.learn([(first.pixels, first.mask)], pretrained=pretrained, jobs=1)
        for frame in [*rest, *(clip[-1] for clip in clips if clip[0] is not first)]:
            found = gc.cut_out(frame.pixels, like=learned, pretrained=pretrained, jobs=1).mask()
            if frame.scene == first.scene:
                overlaps.append(frame.overlap(found))
            else:
                strangers.append(not found.any())
    name = "Pretrained" if pretrained else "Built-in"
    report(f"{name}, DAVIS, IoU", np.mean(overlaps), f"{len(overlaps)} frames", least=least)
    report(f"{name}, other clips left empty", np.mean(strangers), f"{len(strangers)} frames")


def _nuclei(data: Path, split: Split) -> None:
    """Each fluorescence image in turn is the example for the others, from any microscope."""
    fields = [
        (path, read_label_maps(next((data / "nuclei/truth").glob(f"{path.stem}.*")))[0] > 0)
        for path in photos(data, "nuclei", split)
        if not read_image(path).is_color
    ]
    overlaps = []
    for example in fields:
        learned = gc.learn([example])
        for path, wanted in fields:
            if path != example[0]:
                found = gc.cut_out(path, like=learned).mask()
                overlaps.append((found & wanted).sum() / (found | wanted).sum())
    report("Built-in, nuclei, IoU", np.mean(overlaps), f"median {np.median(overlaps):.2f}")
