"""Reading a large COCO file, and outlining thousands of parts."""

import contextlib
import io
import json
from pathlib import Path

import numpy as np
from pycocotools.coco import COCO
from skimage.measure import find_contours, regionprops
from skimage.segmentation import expand_labels

from benchmarks.measuring import best_of, report, report_speedup, scratch
from graphcut_cli.files.marks.coco import DataSet
from graphcut_cli.files.marks.documents import read_json
from graphcut_cli.imaging.tracing import plain_polygons

IMAGES, BOXES_EACH = 100_000, 7
SIDE, PARTS = 2000, 5000


def run(data: Path) -> None:
    path = str(_large_file())

    def share_out() -> None:
        data_set = DataSet(read_json(path))
        assert all(data_set.find(f"train/{at}.jpg", str(at)) for at in range(IMAGES))

    ours, _ = best_of(share_out, repeats=1)
    with contextlib.redirect_stdout(io.StringIO()):
        theirs, _ = best_of(lambda: COCO(path), repeats=1)
    detail = f"{ours:.1f} s in all; pycocotools only loads it, in {theirs:.1f} s"
    report(f"COCO file of {IMAGES:,} images, ms for each", 1000 * ours / IMAGES, detail, most=1)

    seeds = np.zeros((SIDE, SIDE), np.int32)
    seeds.flat[np.random.default_rng(0).choice(seeds.size, PARTS, False)] = range(1, PARTS + 1)
    labels = expand_labels(seeds, 12)
    ours, _ = best_of(lambda: plain_polygons(labels, "corners"))
    theirs, _ = best_of(lambda: [find_contours(np.pad(e.image, 1)) for e in regionprops(labels)])
    report_speedup(f"Outlines of {PARTS:,} parts", ours, {"scikit-image": theirs}, least=2)


def _large_file() -> Path:
    images = [
        {"id": at, "file_name": f"{at}.jpg", "width": 640, "height": 480} for at in range(IMAGES)
    ]
    boxes = np.random.default_rng(0).uniform(1, 200, (IMAGES * BOXES_EACH, 4)).round(2).tolist()
    annotations = [
        {"id": at, "image_id": at % IMAGES, "category_id": at % 80, "bbox": box}
        for at, box in enumerate(boxes)
    ]
    categories = [{"id": at, "name": f"class {at}"} for at in range(80)]
    path = scratch("data-sets") / "boxes.json"
    document = {"images": images, "annotations": annotations, "categories": categories}
    path.write_text(json.dumps(document))
    return path
