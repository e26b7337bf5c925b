"""Twenty boxes in one photo, beside SAM as published, which sees the photo once for them all."""

from pathlib import Path

import numpy as np
from scipy import ndimage

import graphcut_cli as gc
from benchmarks.generated import photo
from benchmarks.measuring import best_of, one_core, report, report_speedup
from benchmarks.sam_peer import Sam
from graphcut_cli.files.images.label_maps import read_label_maps
from training.bsds_objects import box_around
from training.object_sets import BOX_MARGIN
from training.splits import photos

COUNT, PHOTOS = 20, 6


def crowds(data: Path) -> list[tuple[Path, list[np.ndarray]]]:
    """Set-aside photos in which someone drew twenty compact segments."""
    found = []
    for path in photos(data, "bsds500", "aside"):
        truths = read_label_maps(data / f"bsds500/groundTruth/val/{path.stem}.mat")
        truth = max(truths, key=np.max)
        sizes = np.bincount(truth.ravel())
        compact = [
            truth == label
            for label, window in enumerate(ndimage.find_objects(truth), 1)
            if window and 300 < sizes[label] < truth.size / 8
            if sizes[label] > 0.3 * truth[window].size
        ]
        found += [(path, compact[:COUNT])] * (len(compact) >= COUNT)
    return found[:PHOTOS]


def run(data: Path) -> None:
    seconds, overlaps = {}, {}
    with one_core():
        sam = Sam()

        def ours(path: Path, boxes: list[list[int]], pretrained: bool = True) -> list[np.ndarray]:
            labels = gc.cut_out(path, box=boxes, pretrained=pretrained, jobs=1).labels
            return [labels == number for number in range(1, len(boxes) + 1)]

        ways = {"Pretrained": ours, "Built-in": lambda *job: ours(*job, False), "SAM": sam.cut_many}
        for path, masks in crowds(data):
            boxes = [box_around(mask, BOX_MARGIN) for mask in masks]
            for name, way in ways.items():
                spent, found = best_of(lambda: way(path, boxes), repeats=1)  # noqa: B023
                seconds.setdefault(name, []).append(spent)
                pairs = zip(found, masks, strict=True)
                overlaps.setdefault(name, []).extend(
                    (a & b).sum() / (a | b).sum() for a, b in pairs
                )
        typical = {name: float(np.median(spent)) for name, spent in seconds.items()}
        for name, target in [("Pretrained", 1), ("Built-in", None)]:
            report_speedup(f"{name}, 20 boxes", typical[name], {"SAM": typical["SAM"]}, target)
            report(f"{name}, IoU", np.mean(overlaps[name]), f"SAM {np.mean(overlaps['SAM']):.3f}")

        # Boxes that lie far apart share the fewest passes.
        rng, large = np.random.default_rng(0), photo(4000)
        corners = rng.integers(0, (3500, 2500), (COUNT, 2))
        boxes = np.hstack([corners, corners + rng.integers(60, 500, (COUNT, 2))]).tolist()
        spent = [best_of(lambda way=way: way(large, boxes), 1)[0] for way in (ours, sam.cut_many)]
        report_speedup("Pretrained, 20 boxes, 12 megapixels", spent[0], {"SAM": spent[1]}, 1)
