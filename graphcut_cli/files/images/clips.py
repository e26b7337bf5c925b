"""Videos and animations, which are folders of their frames: `clip.mp4/000012`, from 1."""

import os
import re
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

from graphcut_cli.feedback import InputError, blamed_on_file, counted
from graphcut_cli.files import kinds

if TYPE_CHECKING:
    from graphcut_cli.files.images.pictures import Animation
    from graphcut_cli.files.images.raster import Raster
    from graphcut_cli.files.images.video import Video

Clip: TypeAlias = "Animation | Video"
# Any GIF may move. PNG, WebP and AVIF say so near their start.
_MAY_MOVE = re.compile(rb"GIF8|\x89PNG.*acTL|RIFF....WEBPVP8X.*ANIM|....ftyp.{0,32}avis", re.DOTALL)
_recent = threading.local()  # the clip that this thread has open, and what it was opened for


def is_clip(path: str) -> bool:
    """Whether this is a video, or a picture with several frames. A TIFF's pages are no frames."""
    suffix = kinds.split_suffix(path)[1]
    if suffix not in kinds.CLIP_SUFFIXES or not os.path.isfile(path):
        return False
    if suffix in kinds.VIDEO_SUFFIXES:
        return True
    with suppress(InputError, OSError), open(path, "rb") as file:  # its job says what is wrong
        return bool(_MAY_MOVE.match(file.read(4096))) and open_clip(path).count > 1
    return False


def read_frame(path: str, number: int | None) -> "Raster":
    clip = open_clip(path)
    if number is None and clip.count == 1:
        number = 1
    if number is None or not 1 <= number <= clip.count:
        example = os.path.join(os.path.basename(path), "1")
        frames = counted(clip.count, "frame")
        raise InputError(f"the clip has {frames}. Name one from 1, as in {example}.")
    with blamed_on_file("a frame"):
        return clip.read(number - 1)


def open_clip(path: str) -> Clip:
    """The last clip stays open, as its next frame is likely to be read next."""
    status = os.stat(path)
    version = status.st_ino, status.st_size, status.st_mtime_ns
    # A forked worker must not share its parent's place in the file.
    key = os.getpid(), os.path.abspath(path), version
    if getattr(_recent, "key", None) != key:
        clip = _opened(os.path.abspath(path), version)
        if hasattr(_recent, "clip"):
            _recent.clip.close()
        _recent.key, _recent.clip = key, clip
    return _recent.clip


def _opened(path: str, version: object) -> Clip:
    if kinds.is_video(path):
        from graphcut_cli.files.images.video import Video

        with blamed_on_file("a video"):
            return Video(path, version)
    from graphcut_cli.files.images.pictures import Animation

    with blamed_on_file("an image"):
        return Animation(path)
