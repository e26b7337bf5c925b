"""Small videos, written by FFmpeg's own encoders."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

REORDERING = ("libx264", "libx265", "mpeg4", "mpeg2video")


def scene(number):
    """A light square that is somewhere else in each frame."""
    pixels = np.full((48, 96, 3), (30, 60, 90), np.uint8)
    pixels[8:28, 4 + number : 24 + number] = 230, 200, 60
    return pixels


def film(path, count=40, codec="libx264", times=None, layout="yuv420p", turn=None, **options):
    """`times` are in 25ths of a second, and `turn` in degrees anticlockwise."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with av.open(f"file:{path}", "w", container_options=options) as container:
        stream = container.add_stream(
            codec, 25, options={"g": "8", "bf": "2" if codec in REORDERING else "0"}
        )
        encoder = stream.codec_context
        encoder.height, encoder.width, encoder.pix_fmt = 48, 96, layout
        if turn:
            stream.set_display_rotation(turn)
        for number, time in enumerate(times or range(count)):
            frame = av.VideoFrame.from_ndarray(scene(number), "rgb24")
            frame.pts, frame.time_base = time, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return str(path)


def played(path):
    """Every frame, decoded from the start."""
    with av.open(str(path)) as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
