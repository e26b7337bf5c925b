"""Measuring many parts, drawing them, and reading a video's frames."""

from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import best_of, report, report_speedup, scratch
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.segmentation import Objects
from graphcut_cli.outputs.measurements import measurements
from graphcut_cli.outputs.overlay import overlay

PROPERTIES = (
    *("label", "area", "centroid", "bbox", "perimeter", "equivalent_diameter_area"),
    *("axis_major_length", "axis_minor_length", "eccentricity", "orientation"),
    *("intensity_mean", "intensity_min", "intensity_max"),
)


def run(data: Path) -> None:
    many_parts()
    video_frames()


def many_parts(across: int = 150) -> None:
    from skimage.measure import regionprops_table

    disc = np.hypot(*np.indices((20, 20)) - 9.5) < 8
    labels = np.kron(np.arange(1, across**2 + 1, dtype=np.int32).reshape(across, across), disc)
    samples = np.random.default_rng(0).integers(0, 4096, labels.shape, np.uint16)
    image = Image(samples=samples[..., None])
    result = Objects(image=image, labels=labels, value=0, node_count=0, edge_count=0)
    ours, _ = best_of(partial(measurements, result))
    peer, _ = best_of(partial(regionprops_table, labels, samples, PROPERTIES))
    report_speedup(f"Measuring {across**2:,} parts", ours, {"scikit-image": peer}, least=2)
    report("Their overlay, seconds", best_of(partial(overlay, image, labels, {}))[0])


def video_frames(count: int = 300) -> None:
    import av

    path = scratch("videos") / "pan.mp4"
    scenery = np.random.default_rng(0).integers(0, 256, (45, 200, 3), np.uint8)
    scenery = scenery.repeat(16, axis=0).repeat(16, axis=1)
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 30, options={"preset": "veryfast", "g": "60"})
        stream.width, stream.height = 1280, 720
        for left in range(count):
            pixels = np.ascontiguousarray(scenery[:, left : left + 1280])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        container.mux(stream.encode())

    def by_name() -> None:
        for number in range(1, count + 1):
            read_image(path / str(number))

    def straight_through() -> None:
        with av.open(path) as container:
            container.streams.video[0].thread_count = 1
            for frame in container.decode(video=0):
                frame.to_ndarray(format="rgb24", threads=1)

    ours, plain = best_of(by_name)[0], best_of(straight_through)[0]
    detail = f"{1000 * ours / count:.2g} ms a frame"
    report("Frames of 720p by name, against decoding alone", ours / plain, detail, most=2)
