"""The frames of a video, through PyAV.

A frame is known by its time stamp. Neither the header's count nor its frame rate is trusted, as
phones and screen recorders vary the rate.
"""

import os
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, dropwhile, islice
from typing import Any

import numpy as np

from graphcut_cli.feedback import InputError, missing_extra
from graphcut_cli.files.images.raster import Raster, check_size

_CHECKED_FRAMES = 4
_MISSING_SECONDS = 0.5  # of the stated duration, before a file counts as cut short
# EXIF's orientation for the signs of a display matrix's rotating part.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}


@dataclass(frozen=True)
class _Contents:
    times: list[int]  # of the frames, in the order shown
    keys: list[int]  # the times at which decoding can start
    is_timed: bool  # if not, the times are only places from 0
    is_cut_short: bool


class Video:
    """Decodes on from the last frame that was read, or from the nearest key frame."""

    def __init__(self, path: str, version: object) -> None:
        """`version` changes when the file does."""
        self._path, self._contents = path, _contents_of(path, version)
        self.count, self.is_cut_short = len(self._contents.times), self._contents.is_cut_short
        self._container: Any = None
        self._frames: Iterator[tuple[int, Any]] = iter(())
        self._last: tuple[int, Any] | None = None  # a time and its frame
        self._converter = library().video.reformatter.VideoReformatter()
        self._orientation: int | None = None

    def read(self, index: int) -> Raster:
        time = self._contents.times[index]
        key = bisect_right(self._contents.keys, time) - 1
        if not (self._last and self._contents.keys[key] <= self._last[0] <= time):
            self._start_at(key, time)
        while self._last is None or self._last[0] < time:
            self._last = next(self._frames, None)
            if self._last is None:
                break
        if self._last is None or self._last[0] != time or self._last[1].is_corrupt:
            raise InputError("the video is damaged at this frame.")
        return self._raster(self._last[1])

    def close(self) -> None:
        if self._container is not None:
            self._container.close()

    def _start_at(self, key: int, time: int) -> None:
        self._last = None
        frames = _decoded(self._packets_from(key, time))
        timed = ((frame.pts, frame) for frame in frames if frame.pts is not None)
        self._frames = timed if self._contents.is_timed else enumerate(frames)

    def _packets_from(self, key: int, time: int) -> Iterator[Any]:
        """Some formats seek only roughly, so aim earlier until it lands early enough."""
        step = 1
        while key > 0:
            self._container = self._container or _open(self._path)
            stream = _stream_of(self._container)
            with suppress(library().FFmpegError, StopIteration):
                self._container.seek(self._contents.keys[key], stream=stream)
                first = next(packets := _from_key_frame(self._container.demux(stream)))
                if first.pts is not None and first.pts <= time:
                    return chain([first], packets)
            key, step = key - step, 2 * step
        self.close()
        self._container = _open(self._path)
        return _from_key_frame(self._container.demux(_stream_of(self._container)))

    def _raster(self, frame: Any) -> Raster:
        check_size((frame.width, frame.height))
        components = frame.format.components
        is_grey = frame.format.name.startswith("gray")
        has_alpha = any(component.is_alpha for component in components)
        if is_grey:
            layout = "gray16le" if components[0].bits > 8 else "gray"
        else:
            layout = "rgba" if has_alpha else "rgb24"
        converted = self._converter.reformat(frame, format=layout, threads=1)
        samples = np.atleast_3d(np.array(converted.to_ndarray()))
        if self._orientation is None:
            self._orientation = _orientation_of(frame)
        raster = Raster(samples=samples, is_color=not is_grey, has_alpha=has_alpha)
        return raster.upright(self._orientation)


def library() -> Any:
    try:
        import av
    except ImportError:
        raise missing_extra("a video needs the video extra", "video") from None
    return av


def _open(path: str) -> Any:
    av = library()
    # A name is never an address, and a playlist that poses as a video fetches nothing.
    options: dict[str, Any] = {"container_options": {"protocol_whitelist": "file"}}
    if int(av.__version__.partition(".")[0]) < 19:  # these fail on a tag that is not UTF-8
        options["metadata_errors"] = "replace"
    try:
        return av.open(os.path.abspath(path), **options)
    except av.FFmpegError:
        raise InputError("it is damaged, cut short, or not a video.") from None


def _stream_of(container: Any) -> Any:
    stream = container.streams.best("video")
    if stream is None or stream.codec_context is None:
        raise InputError("it has no pictures that can be decoded.")
    if not stream.codec_context.is_open:
        stream.codec_context.thread_count = 1  # the cores go to other frames' jobs
    return stream


@lru_cache(4)
def _contents_of(path: str, version: object) -> _Contents:
    """Going through the packets decodes nothing, and takes about as long as reading the file."""
    av = library()
    times: list[Any] = []
    keys: list[Any] = []
    stored, end = 0, 0.0
    with _open(path) as container:
        stream = _stream_of(container)
        check_size((stream.codec_context.width, stream.codec_context.height))
        with suppress(av.FFmpegError):  # what came before the damage still counts
            for packet in container.demux():
                if packet.pts is not None and packet.time_base:
                    end = max(end, (packet.pts + (packet.duration or 0)) * float(packet.time_base))
                if packet.stream is not stream or not packet.size:
                    continue
                stored += 1
                if packet.is_keyframe:
                    keys.append(packet.pts)
                if keys and not packet.is_discard:  # trimming on a phone only hides frames
                    times.append(packet.pts)
        if container.format.name == "avi":  # which counts the frames that a recorder dropped
            stored = round(end / stream.time_base)
        stated_seconds = (container.duration or 0) / av.time_base
        is_cut_short = stored < stream.frames or 0 < end < stated_seconds - _MISSING_SECONDS
        is_misstamped = _is_misstamped(container.format.name, stream.codec_context.has_b_frames)
    is_timed = not (is_misstamped or None in times + keys) and keys == sorted(keys)
    times = sorted(time for time in times if time >= keys[0]) if is_timed else []
    with _open(path) as container:
        frames = _decoded(_from_key_frame(container.demux(_stream_of(container))))
        # A packet may hold half a frame, as on camcorders. The first few show that.
        first = [frame.pts for frame in islice(frames, _CHECKED_FRAMES)]
        is_timed = is_timed and first == times[:_CHECKED_FRAMES] and len(set(times)) == len(times)
        if not is_timed:
            times, keys = list(range(len(first) + sum(1 for _ in frames))), [0]
    if not times:
        raise InputError("it is damaged: no frame can be decoded.")
    return _Contents(times, keys, is_timed, is_cut_short)


def _is_misstamped(format_name: str, is_reordered: bool) -> bool:
    """AVI and ASF stamp frames in the order stored. MPEG's stamps are guessed anew on seeking."""
    return format_name == "mpeg" or (format_name in ("avi", "asf") and is_reordered)


def _from_key_frame(packets: Iterator[Any]) -> Iterator[Any]:
    return dropwhile(lambda packet: not packet.is_keyframe, packets)


def _decoded(packets: Iterator[Any]) -> Iterator[Any]:
    """A damaged packet costs only its own frames."""
    damage = library().FFmpegError
    with suppress(damage):
        for packet in packets:
            with suppress(damage):
                yield from packet.decode()


def _orientation_of(frame: Any) -> int:
    if (stated := frame.side_data.get("DISPLAYMATRIX")) is None:
        return 1
    turn = np.frombuffer(bytes(stated), np.int32)[[0, 1, 3, 4]].astype(float)
    signs = np.rint(turn / (abs(turn).max() or 1)).astype(int)
    return _ORIENTATIONS.get(tuple(signs.tolist()), 1)
