"""Inputs of each kind in three sizes, with their marks. The large has ten times the usual's data.

Each function fills a folder with `input` and whatever else the jobs on that kind name.
"""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import PIL.Image
import PIL.ImageDraw
import tifffile
from scipy import ndimage
from skimage import data as samples

import graphcut_cli as gc
from benchmarks import families
from benchmarks.measuring import scratch
from graphcut_cli.core.arrays import Array, Mask, Shape

COPIES = {"small": 8, "usual": 4, "large": 2}  # in a folder run
# As shares of the photo's width and height: the motorcycle, its wheels, its tank and its seat.
BOXES = np.array(
    [
        (0.1125, 0.1167, 0.95, 0.9333),
        (0.14, 0.42, 0.42, 0.85),
        (0.66, 0.5, 0.94, 0.92),
        (0.45, 0.3, 0.67, 0.5),
        (0.2, 0.3, 0.48, 0.45),
    ]
)


def photo(width: int) -> Path:
    """scikit-image's motorcycle, with a sensor's grain so that a large one is not just smooth."""
    path = scratch("everything") / f"{width}.jpg"
    if not path.exists():
        picture = PIL.Image.fromarray(samples.stereo_motorcycle()[0])
        pixels = np.asarray(picture.resize((width, width * 3 // 4)))
        grain = np.random.default_rng(0).normal(0, 3, (*pixels.shape[:2], 1))
        PIL.Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(path, quality=92)
    return path


def _graph(folder: Path, nodes: int) -> None:
    rng = np.random.default_rng(1)
    np.savetxt(folder / "input.txt", families.geometric(rng, nodes), "%d")
    np.savetxt(folder / "pairs.txt", rng.choice(nodes, (10, 2), replace=False), "%d")


def _points(folder: Path, rows: int) -> None:
    rng = np.random.default_rng(1)
    points = rng.normal(0, 4, (6, 4))[rng.integers(6, size=rows)] + rng.normal(size=(rows, 4))
    np.savetxt(folder / "input.csv", points, "%.5f", ",", header="a,b,c,d", comments="")


def _groups(folder: Path, nodes: int) -> None:
    rng = np.random.default_rng(1)
    for name in ("input.tsv", "truth.tsv"):
        rows = np.column_stack([rng.permutation(nodes), rng.integers(1, 50, nodes)])
        np.savetxt(folder / name, rows, "%d", "\t", header="node\tpart", comments="")


def _marked_photo(folder: Path, width: int) -> None:
    size = width, width * 3 // 4
    shutil.copy(photo(width), folder / "input.jpg")
    boxes = np.rint(BOXES * np.tile(size, 2)).astype(int)
    np.savetxt(folder / "box.txt", boxes[:1], "%d", ",")
    np.savetxt(folder / "five_boxes.txt", boxes, "%d", ",")
    (folder / "five_boxes.json").write_text(json.dumps(_coco(boxes, size)))
    (folder / "click.txt").write_text(f"{round(0.55 * size[0])},{round(0.4 * size[1])}")

    strokes = PIL.Image.new("L", size)
    on = [(0.25, 0.4), (0.55, 0.4), (0.5, 0.65), (0.8, 0.6)]
    off = [(0.6, 0.95), (0.06, 0.92), (0.06, 0.08), (0.95, 0.08)]
    for label, line in enumerate([on, off], 1):
        corners = np.multiply(line, size).ravel().tolist()
        PIL.ImageDraw.Draw(strokes).line(corners, label, width // 200 + 1)
    strokes.save(folder / "strokes.png")

    shutil.copy(photo(640), folder / "example.jpg")
    mask = gc.cut_out(photo(640), box=np.rint(BOXES[0] * [640, 480, 640, 480])).mask()
    PIL.Image.fromarray(mask).save(folder / "mask.png")
    sure, possible = ndimage.minimum_filter(mask, 11), ndimage.maximum_filter(mask, 11)
    trimap = PIL.Image.fromarray(possible * np.uint8(128) + sure * np.uint8(127))
    trimap.resize(size, PIL.Image.Resampling.NEAREST).save(folder / "trimap.png")


def _coco(boxes: Array, size: tuple[int, int]) -> dict[str, Any]:
    """The same boxes on each copy of a photo."""
    copies = range(max(COPIES.values()))
    frame = {"width": size[0], "height": size[1]}
    extents = np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]]).tolist()
    objects = [{"image_id": at, "category_id": 1, "bbox": box} for at in copies for box in extents]
    return {
        "images": [{"id": at, "file_name": f"{at}.jpg", **frame} for at in copies],
        "annotations": [{"id": number, **each} for number, each in enumerate(objects, 1)],
        "categories": [{"id": 1, "name": "part"}],
    }


def _nuclei(shape: Shape) -> Mask:
    """Balls of 16 pixels across, of which some touch. A tile of them repeats."""
    rng, pitch = np.random.default_rng(1), 22
    tile = np.minimum(shape, pitch * (16 if len(shape) == 2 else 4))
    sites = pitch * np.argwhere(rng.random(-(-tile // pitch)) < 0.7)
    centers = (sites + rng.integers(7, 15, sites.shape)).clip(0, tile - 1)
    is_elsewhere = np.ones(tile, bool)
    is_elsewhere[*centers.T] = False
    inside = ndimage.distance_transform_edt(is_elsewhere) < 8
    return np.pad(inside, [(0, rest) for rest in shape - tile], mode="wrap")


def _micrograph(path: Path, shape: Shape) -> None:
    light = ndimage.gaussian_filter(_nuclei(shape) * np.float32(600), 1) + 200
    counts = np.random.default_rng(1).poisson(light).astype(np.uint16)
    tifffile.imwrite(path, counts, imagej=True, metadata={"axes": "ZYX"[-len(shape) :]})


def _field(folder: Path, shape: Shape) -> None:
    _micrograph(folder / "input.tif", shape)
    _micrograph(folder / "example.tif", (256, 256))
    PIL.Image.fromarray(_nuclei((256, 256))).save(folder / "mask.png")


def _volume(folder: Path, shape: Shape) -> None:
    _micrograph(folder / "input.tif", shape)


def _label_map(folder: Path, shape: Shape) -> None:
    labels = ndimage.label(_nuclei(shape))[0].astype(np.uint16)
    PIL.Image.fromarray(labels).save(folder / "input.png")
    PIL.Image.fromarray(np.roll(labels, 2, axis=1)).save(folder / "truth.png")


def _video(folder: Path, frames: int) -> None:
    """A pan across the photo."""
    import av

    pixels = np.asarray(PIL.Image.open(photo(720)))
    with av.open(folder / "input.mp4", "w") as container:
        stream = container.add_stream("libx264", 25, width=640, height=480)
        for left in range(frames):
            view = np.ascontiguousarray(pixels[40:520, left : left + 640])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(view, "rgb24")))
        container.mux(stream.encode())


class Kind(NamedTuple):
    write: Callable[[Path, Any], None]
    sizes: tuple[Any, Any, Any]
    unit: str


PLANES = (48, 64), (948, 1264), (3000, 4000)
KINDS = {
    "graph": Kind(_graph, (100, 20_000, 200_000), "nodes, with about six edges for each"),
    "network": Kind(_graph, (100, 10_000, 100_000), "such nodes"),
    "small graph": Kind(_graph, (30, 100, 1000), "such nodes"),
    "points": Kind(_points, (150, 10_000, 100_000), "rows of four columns"),
    "groups": Kind(_groups, (100, 20_000, 200_000), "nodes"),
    "photo": Kind(_marked_photo, (64, 1264, 4000), "pixels wide, at 4:3"),
    "nuclei": Kind(_field, PLANES, "pixels of 16 bits"),
    "volume": Kind(_volume, ((22, 44, 44), (44, 110, 110), (88, 246, 246)), "voxels of 16 bits"),
    "label map": Kind(_label_map, PLANES, "pixels"),
    "video": Kind(_video, (2, 6, 60), "frames of 640 x 480"),
}


def case(kind: str, size: str) -> Path:
    """A folder, written once, with copies of its input in `inputs/` and its truth in `truths/`."""
    folder = scratch(f"everything/{kind}") / size
    if not folder.exists():
        draft = scratch(f"everything/{kind}/draft")
        KINDS[kind].write(draft, KINDS[kind].sizes[list(COPIES).index(size)])
        for original in [*draft.glob("input.*"), *draft.glob("truth.*")]:
            (copies := draft / f"{original.stem}s").mkdir()
            for copy in range(COPIES[size]):
                os.link(original, copies / f"{copy}{original.suffix}")
        draft.rename(folder)
    return folder
