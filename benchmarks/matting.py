"""Opacity on the photos that were set aside, beside PyMatting, on one core."""

from pathlib import Path

import numpy as np
import PIL.Image
import pymatting

import graphcut_cli as gc
from benchmarks.generated import photo
from benchmarks.measuring import (
    GRAPHCUT,
    best_of,
    one_core,
    process,
    report,
    report_speedup,
    scratch,
)
from training.bsds_objects import box_around
from training.fit_matting import true_mattes
from training.object_sets import BOX_MARGIN, examples


def run(data: Path) -> None:
    with one_core():
        _from_trimaps(data)
        _from_boxes(data)
        _large()


def _from_trimaps(data: Path) -> None:
    rows = []
    for _, matte, trimap in true_mattes(data, "aside"):
        pixels, shares = matte.pixels, (matte.pixels / 255, trimap / 255)
        ours, found = best_of(lambda: gc.cut_out(pixels, trimap=trimap, jobs=1).alpha(), 3)  # noqa: B023
        theirs, closed = best_of(lambda: pymatting.estimate_alpha_cf(*shares), 3, 10)  # noqa: B023
        rows.append(
            [ours, theirs, *(np.abs(each - matte.opacity).sum() for each in (found, closed))]
        )
    ours, theirs, error, their_error = np.mean(rows, axis=0)
    detail = f"{error:,.0f} against {their_error:,.0f}"
    report("Trimap, summed error over PyMatting's", error / their_error, detail, most=0.85)
    report_speedup("Trimap, with the cut and the colours", ours, {"PyMatting": theirs}, 3)


def _from_boxes(data: Path) -> None:
    errors, changes = [], []
    for _, matte, _ in true_mattes(data, "aside"):
        box = box_around(matte.opacity > 0.5, BOX_MARGIN)
        cut = gc.cut_out(matte.pixels, box=box, pretrained=True, jobs=1)
        errors.append([np.abs(each - matte.opacity).sum() for each in (cut.alpha(), cut.mask())])
    soft, hard = np.mean(errors, axis=0)
    report(
        "Box, summed error over `--hard`'s",
        soft / hard,
        f"{soft:,.0f} against {hard:,.0f}",
        most=0.7,
    )
    for example in examples(data, "grabcut", "aside"):
        box = box_around(example.mask, BOX_MARGIN)
        cut = gc.cut_out(example.pixels, box=box, pretrained=True, jobs=1)
        changes.append(example.overlap(cut.alpha() > 0.5) - example.overlap(cut.mask()))
    report("GrabCut, change of IoU", np.mean(changes), f"worst {min(changes):.3f}", least=-0.005)


def _large() -> None:
    out, large = scratch("matting"), photo(4000)
    mask = gc.cut_out(large, box=(450, 350, 3800, 2800)).mask()
    small = PIL.Image.fromarray(mask * np.uint8(255)).reduce(100)
    blurred = np.asarray(small.resize(mask.shape[::-1], PIL.Image.Resampling.BILINEAR))
    trimap = np.where((blurred > 0) & (blurred < 255), np.uint8(128), blurred)
    PIL.Image.fromarray(trimap).save(out / "trimap.png")
    for marks in (["--box", "450,350,3800,2800"], ["--trimap", out / "trimap.png"]):
        command = [GRAPHCUT, "mincut", large, *marks, "--cutout", out / "cutout.png"]
        soft, hard = process(*command, repeats=3), process(*command, "--hard", repeats=3)
        name = f"12 megapixels, `{marks[0]}`"
        report(
            f"{name}, time over `--hard`'s",
            soft.seconds / hard.seconds,
            f"{soft.seconds:.2f} s",
            most=2,
        )
        report(f"{name}, peak MB", soft.megabytes, f"`--hard` {hard.megabytes:.0f}", most=1000)
