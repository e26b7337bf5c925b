"""Running the prepared networks on pictures."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Bytes, Floats

PATCH = 14  # DINOv2's, in pixels
SAM_SIDE = 512  # published for 1024, which takes seven times as long
# Both networks were trained on colours that are standardised as ImageNet's.
_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255


class Patches(NamedTuple):
    """DINOv2's view of a picture, by rows and columns of patches."""

    features: Floats  # of length 1, so that a product is a cosine
    attention: Floats  # the class token's, for each head; 1 is an even share


class Embedding(NamedTuple):
    """SAM's view of a picture, which any number of prompts can share."""

    embedding: Floats
    detail: Floats
    fine_detail: Floats


class Prompt(NamedTuple):
    """Places are x and y from 0 to 1 across the embedded picture."""

    on: Floats
    off: Floats
    box: Floats | None = None  # two corners
    hint: Floats | None = None  # an earlier answer's logits


class Answer(NamedTuple):
    """SAM's four masks: one for a clear prompt, and three readings of an unclear one."""

    logits: Floats  # at a quarter of `SAM_SIDE`
    overlaps: Floats  # the IoU that SAM expects of each


class Networks:
    """`open_session` gives a forward pass by name. Each is opened when it is first needed."""

    def __init__(self, open_session: Callable[[str], Any]) -> None:
        self._open_session, self._lock = open_session, threading.Lock()
        self._sessions: dict[str, Any] = {}

    def patches(self, pixels: Bytes, count: int) -> Patches:
        """Stretch the picture to about this many whole patches, and describe each."""
        aspect = pixels.shape[1] / pixels.shape[0]
        rows, columns = (
            min(max(round((count * ratio) ** 0.5), 2), count // 2) for ratio in (1 / aspect, aspect)
        )
        standard = _standardised(pixels, rows * PATCH, columns * PATCH)
        features, attention = self._run("dino", pixels=standard)
        features /= np.linalg.norm(features, axis=1, keepdims=True)
        attention /= attention.mean(axis=1, keepdims=True)
        return Patches(features.reshape(rows, columns, -1), attention.T.reshape(rows, columns, -1))

    def embed(self, pixels: Bytes) -> Embedding:
        return Embedding(
            *self._run("sam_encoder", pixels=_standardised(pixels, SAM_SIDE, SAM_SIDE))
        )

    def answer(self, embedding: Embedding, prompt: Prompt) -> Answer:
        corners = np.zeros((0, 2)) if prompt.box is None else prompt.box
        groups = [prompt.off, prompt.on, corners[:1], corners[1:]]
        roles = np.repeat(np.eye(4, dtype=np.float32), list(map(len, groups)), axis=0)
        hint = np.zeros((SAM_SIDE // 4,) * 2) if prompt.hint is None else prompt.hint
        outputs = self._run(
            "sam_decoder",
            **embedding._asdict(),
            points=np.concatenate(groups, dtype=np.float32),
            roles=roles,
            hint=hint.astype(np.float32),
            has_hint=np.array([prompt.hint is not None], np.float32),
        )
        return Answer(*outputs)

    def _run(self, name: str, **inputs: Floats) -> list[Floats]:
        with self._lock:
            if name not in self._sessions:
                self._sessions[name] = self._open_session(name)
        return self._sessions[name].run(None, inputs)


def _standardised(pixels: Bytes, height: int, width: int) -> Floats:
    picture = PIL.Image.fromarray(pixels)
    resized = picture.resize((width, height), PIL.Image.Resampling.BICUBIC, reducing_gap=2)
    return np.ascontiguousarray(
        ((np.asarray(resized) - _MEAN) / _DEVIATION).transpose(2, 0, 1)[None]
    )
