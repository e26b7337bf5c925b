"""Cutting out objects beside OpenCV's GrabCut, and the grid solver beside PyMaxflow."""

import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np
import PIL.Image

import graphcut_cli
from benchmarks.measuring import graphcut, one_core, process, report, report_speedup, scratch
from graphcut_cli.core.arrays import Array, Mask
from graphcut_cli.core.scores import mask_scores
from graphcut_cli.files.marks.sources import parse_box
from training.bsds_objects import box_around, objects

VOLUME = """
import json, sys, time
import numpy as np
shape, rng = (128,) * 3, np.random.default_rng(0)
ball = sum(axis**2 for axis in np.ix_(*[np.linspace(-1, 1, 128)] * 3)) < 0.45
volume = rng.standard_normal(shape, np.float32) + ball
def weights_of(contrast):
    return np.rint(64 * (0.1 + 0.4 * (contrast < 1))).astype(np.float32) / 64
start = time.perf_counter()
preference = np.rint(64 * (volume - 0.5)) / 64
if sys.argv[1] == "graphcut":
    from graphcut_cli.core.grid import Grid, GridCut
    cells = Grid(np.ones(shape, bool))
    weights = cells.contrasts(volume.reshape(1, -1))
    for rows in np.array_split(weights, 64):
        rows[:] = weights_of(rows)
    cut = GridCut(cells, weights)
    del weights, rows
    flow = cut.energy(cut.solve(preference.ravel()), preference.ravel())
else:
    import maxflow
    graph = maxflow.Graph[float](volume.size, 3 * volume.size)
    nodes = graph.add_grid_nodes(shape)
    for axis in range(3):
        step = np.zeros((3, 3, 3))
        step[tuple(1 + np.eye(3, dtype=int)[axis])] = 1
        contrast = np.diff(volume, axis=axis, append=np.float32(0)) ** 2
        graph.add_grid_edges(nodes, weights_of(contrast), step, symmetric=True)
    graph.add_grid_tedges(nodes, preference.clip(0), (-preference).clip(0))
    flow = graph.maxflow()
    graph.get_grid_segments(nodes)
print(json.dumps([time.perf_counter() - start, flow]))
"""


def opencv(pixels: Array, box: list[int] | None = None, scribbles: Array | None = None) -> Mask:
    cv2.setRNGSeed(0)
    if box:
        # OpenCV needs some background, so a box of the whole image loses a pixel.
        left, top = (max(side, 1) if box[:2] == [0, 0] else side for side in box[:2])
        marks, start = np.zeros(pixels.shape[:2], np.uint8), cv2.GC_INIT_WITH_RECT
        box = [left, top, box[2] - left, box[3] - top]
    else:
        marks, start = (
            np.array([cv2.GC_PR_BGD, cv2.GC_FGD, cv2.GC_BGD], np.uint8)[scribbles],
            cv2.GC_INIT_WITH_MASK,
        )
    return cv2.grabCut(pixels, marks, box, None, None, 5, start)[0] % 2 == 1


def box_error(found: Mask, truth: Array, box: list[int]) -> float:
    """Wrong pixels, in percent of the box."""
    wrong = np.count_nonzero((found != (truth == 255)) & (truth != 128))
    return 100 * wrong / ((box[2] - box[0]) * (box[3] - box[1]))


def run(data: Path) -> None:
    cv2.setNumThreads(1)
    folder, masks = data / "grabcut", scratch("object-masks")
    photos = sorted((folder / "images").iterdir())

    def load(where: Path) -> list[Array]:
        return [np.asarray(PIL.Image.open(where / f"{photo.stem}.png")) for photo in photos]

    def both(option: str, marks: Path, peer_marks: list) -> tuple[list[Mask], list[Mask]]:
        """Run both tools from file to file, and note their times."""
        with one_core():
            start = time.perf_counter()
            graphcut("mincut", folder / "images", option, marks, "--mask", masks)
            middle, theirs = time.perf_counter(), []
            for photo, given in zip(photos, peer_marks, strict=True):
                theirs.append(opencv(cv2.imread(str(photo)), **{option[2:]: given}))
                cv2.imwrite(str(masks / ".peer.png"), theirs[-1] * np.uint8(255))
        seconds.append(np.array([middle - start, time.perf_counter() - middle]) / len(photos))
        return [mask > 0 for mask in load(masks)], theirs

    truths, loose, seconds = load(folder / "truth"), scratch("loose-boxes"), []
    for photo, truth in zip(photos, truths, strict=True):
        (loose / f"{photo.stem}.txt").write_text(str(box_around(truth == 255, 0.15)))
    for what, where, most in [("Box", folder / "boxes", 4), ("Box with a 15% margin", loose, 7)]:
        boxes = [(where / f"{photo.stem}.txt").read_text() for photo in photos]
        boxes = [list(map(round, parse_box(text))) for text in boxes]
        ours, theirs = (
            np.mean(list(map(box_error, found, truths, boxes)))
            for found in both("--box", where, boxes)
        )
        report(f"{what}, error %", ours, f"OpenCV {theirs:.1f}", most=most)
    for kind, least in [("sparse", 0.88), ("dense", 0.945)]:
        where = folder / f"scribbles_{kind}"
        ours, theirs = (
            np.mean(list(map(mask_scores, found, truths)), axis=0)[0]
            for found in both("--scribbles", where, load(where))
        )
        report(f"Scribbles, {kind}, IoU", ours, f"OpenCV {theirs:.3f}", least=least)
    for what, (ours, theirs) in [
        ("box", np.mean(seconds[:2], axis=0)),
        ("scribbles", np.mean(seconds[2:], axis=0)),
    ]:
        report_speedup(f"Per photo from {what}, one core", ours, {"OpenCV": theirs}, 15)
    graphcut("mincut", folder / "images", "--auto", "--mask", masks)
    report("`--auto`, IoU", graphcut("score", masks, folder / "truth")[-1]["iou"])

    for split in ("train", "val"):
        errors = []
        for pixels, mask in list(objects(data, split))[::3]:
            box = box_around(mask, 0.05)
            found = graphcut_cli.cut_out(pixels, box=box).mask(), opencv(pixels.copy(), box)
            errors.append([box_error(each, mask * 255, box) for each in found])
        ours, theirs = np.mean(errors, axis=0)
        report(
            f"Box on {len(errors)} objects from BSDS500 {split}, error %",
            ours,
            f"OpenCV {theirs:.1f}",
        )
    _volume()


def _volume() -> None:
    ours, theirs = (
        process(sys.executable, "-c", VOLUME, tool, repeats=3) for tool in ("graphcut", "peer")
    )
    (seconds, flow), (peer_seconds, peer_flow) = json.loads(ours.output), json.loads(theirs.output)
    assert flow == peer_flow
    report_speedup(
        "128³ volume, same flow, building included", seconds, {"PyMaxflow": peer_seconds}, 2
    )
    report(
        "128³ volume, share of the memory",
        ours.megabytes / theirs.megabytes,
        f"{ours.megabytes:.0f} MB",
        most=1 / 3,
    )
