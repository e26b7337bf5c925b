"""`mincut --instances` on nuclei: F1 and time beside Otsu with watershed, and a large field."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import PIL.Image

import graphcut_cli
from benchmarks.measuring import GRAPHCUT, one_core, process, report, scratch
from training.splits import Split, photos

PEER = """
import sys
import numpy as np
from scipy import ndimage
from skimage import color, feature, filters, io, segmentation
def count(pixels):
    grey = filters.gaussian(color.rgb2gray(pixels) if pixels.ndim == 3 else pixels, 1)
    mask = grey > filters.threshold_otsu(grey)
    mask = ndimage.binary_fill_holes(~mask if mask.mean() > 0.5 else mask)
    depth = ndimage.distance_transform_edt(mask)
    peaks = feature.peak_local_max(filters.gaussian(depth, 2), min_distance=7, exclude_border=False)
    markers = np.zeros(mask.shape, np.int32)
    markers[tuple(peaks.T)] = np.arange(1, len(peaks) + 1)
    return segmentation.watershed(-depth, markers, mask=mask)
if __name__ == "__main__":
    io.imsave(sys.argv[2], count(io.imread(sys.argv[1])).astype("uint16"), check_contrast=False)
"""


def run(data: Path, split: Split = "aside") -> None:
    paths, peer = photos(data, "nuclei", split), {"__name__": "peer"}
    exec(PEER, peer)
    images = [np.asarray(PIL.Image.open(path)) for path in paths]
    truths = [data / "nuclei/truth" / path.name for path in paths]

    def mean_f1(method: Callable[[np.ndarray], np.ndarray]) -> float:
        pairs = zip(map(method, images), truths, strict=True)
        return float(np.mean([graphcut_cli.score(*pair, kind="instances").f1 for pair in pairs]))

    ours, theirs = mean_f1(_count), mean_f1(peer["count"])
    detail = f"Otsu with watershed {theirs:.3f}"
    report("Nuclei, F1 at IoU 0.5", ours, detail, least=round(min(0.76, theirs + 0.18), 3))
    report("Nuclei, F1 of plain `ncut`", mean_f1(lambda image: graphcut_cli.segment(image).labels))

    with one_core():
        times = [_seconds(method, images) for method in (_count, peer["count"])]
        _report_times("in process", *times)
        output = scratch("instances") / "labels.png"
        commands = [
            (GRAPHCUT, "mincut", "--instances", paths[0], "-o"),
            (sys.executable, "-c", PEER, paths[0]),
        ]
        _report_times("whole process", *(process(*each, output).seconds for each in commands))

        small = np.asarray(PIL.Image.open(data / "nuclei/images/912a679e.png"))
        large = np.pad(small, [(0, 4000 - side) for side in small.shape], "symmetric")
        costs = [_seconds(_count, [field]) / field.size * 1e9 for field in (large, small)]
    detail = f"{costs[0]:.0f} ns, and {costs[1]:.0f} ns at 256 x 256"
    report("4000 x 4000, time per pixel over a small field's", costs[0] / costs[1], detail, most=1)


def _count(image: np.ndarray) -> np.ndarray:
    return graphcut_cli.cut_out(image, instances=True).labels


def _seconds(method: Callable[[np.ndarray], np.ndarray], images: list[np.ndarray]) -> float:
    """The least processor time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        for image in images:
            method(image)
        times.append(time.process_time() - start)
    return min(times)


def _report_times(how: str, ours: float, theirs: float) -> None:
    detail = f"graphcut {ours:.3g} s, scikit-image {theirs:.3g} s"
    report(f"Nuclei, time over Otsu with watershed, {how}", ours / theirs, detail, most=2)
