"""Speed of `--pretrained` beside SAM as published, on one core."""

import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.generated import photo
from benchmarks.measuring import (
    GRAPHCUT,
    ROOT,
    graphcut,
    one_core,
    process,
    report,
    report_speedup,
    scratch,
)
from benchmarks.sam_peer import Sam
from training.bsds_objects import box_around
from training.object_sets import BOX_MARGIN, examples
from training.splits import photos


def run(data: Path) -> None:
    process(GRAPHCUT, "download", repeats=1)
    steps = {"grabcut": 3, "davis": 20, "coco": 30}
    chosen = [each for name, step in steps.items() for each in examples(data, name, "aside", step)]
    out, boxes = scratch("pretrained"), scratch("pretrained/boxes")
    paths, corners = (
        [each.path for each in chosen],
        [box_around(each.mask, BOX_MARGIN) for each in chosen],
    )
    texts = [",".join(map(str, box)) for box in corners]
    for path, text in zip(paths, texts, strict=True):
        (boxes / f"{path.stem}.txt").write_text(text)

    def per_photo(*arguments: object) -> float:
        """Of a folder run, less the first photo, which loads the networks."""
        records = graphcut(*arguments, "--pretrained", "-o", f"{out}/", "--jobs", 1)
        return float(np.mean([sum(record["seconds"].values()) for record in records[1:]]))

    with one_core():
        sam, seconds = Sam(), []
        for path, box in zip(paths, corners, strict=True):
            start = time.perf_counter()
            sam.cut(path, box, out / "peer.png")
            seconds.append(time.perf_counter() - start)
        peer = {"SAM": float(np.mean(seconds[1:]))}
        report_speedup("Box, per photo", per_photo("mincut", *paths, "--box", boxes), peer, 5)
        report_speedup("`--auto`, per photo", per_photo("mincut", *paths, "--auto"), peer, 3)
        report_speedup(
            "A click, per photo", per_photo("mincut", *paths, "--point", "150,150"), peer
        )
        segmented = photos(data, "bsds500", "aside")[::10]
        report_speedup("`ncut`, per photo", per_photo("ncut", *segmented), peer, 8)

        command = [GRAPHCUT, "mincut", paths[0], "--box", texts[0], "--pretrained", "--mask", out]
        ours = process(*command, repeats=3)
        script = ROOT / "benchmarks/sam_peer.py"
        theirs = process(
            sys.executable, script, paths[0], texts[0], out / "peer.png", repeats=2, budget=20
        )
    report_speedup("Box, whole process", ours.seconds, {"SAM": theirs.seconds}, 5)
    report("Box, peak MB", ours.megabytes, f"SAM {theirs.megabytes:.0f}", most=1500)
    both = process(*command, repeats=3).seconds
    report("Box, whole process, one core over two", ours.seconds / both, f"{both:.2f} s")
    for marks in (["--box", "450,350,3800,2800"], ["--auto"]):
        large = process(
            GRAPHCUT, "mincut", photo(4000), *marks, "--pretrained", "--cutout", out, repeats=2
        )
        report(
            f"12 megapixels, `{marks[0]}`, peak MB",
            large.megabytes,
            f"{large.seconds:.2f} s on two cores",
            most=1500,
        )
