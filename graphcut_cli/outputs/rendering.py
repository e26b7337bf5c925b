"""A segmentation as the pictures that the outputs and the Python API give."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from graphcut_cli.core.arrays import Bytes, Mask
from graphcut_cli.feedback import InputError, counted
from graphcut_cli.files.images.raster import Raster
from graphcut_cli.imaging.segmentation import Objects, Segmentation
from graphcut_cli.outputs.classes import class_names
from graphcut_cli.outputs.cutouts import hard_cutout, hard_opacity, picture_cutout, sample_cutout
from graphcut_cli.outputs.overlay import overlay
from graphcut_cli.outputs.style import Style
from graphcut_cli.outputs.subject import subject_parts


@dataclass(frozen=True, eq=False)
class Rendering:
    result: Segmentation
    style: Style
    input: str = ""  # its path, for an output that refers to it,
    paths: Mapping[str, str] = field(default_factory=dict)  # and the outputs' own

    @cached_property
    def mask(self) -> Mask:
        """The kept parts: by default every object that was cut out, or the segments' subject."""
        labels, parts = self.result.labels, self.style.keep
        if parts is None and isinstance(self.result, Objects):
            return labels > 0
        if parts is None:
            parts = self.result.seen_subject() or subject_parts(self.result)
        count = int(labels.max())
        if max(parts, default=0) > count:
            raise InputError(
                f"--keep names part {max(parts)}, but the image has {counted(count, 'part')}."
            )
        if len(parts) == 1:
            return labels == parts[0]
        return np.isin(np.arange(count + 1), parts)[labels]

    @cached_property
    def opacity(self) -> Bytes:
        if self.style.hard or self.result.image.is_volume:
            return hard_opacity(self.result.image, self.mask)
        return np.ascontiguousarray(self._picture[..., 3])

    def cutout(self, own_values: bool = False) -> Raster:
        """`own_values` keeps the file's samples, where the 8-bit picture does not hold them."""
        image, background = self.result.image, self.style.background
        is_picture = image.samples.itemsize == 1 and image.channel_count in (1, 3)
        if not image.is_volume and (not own_values or (is_picture and image.window is None)):
            return picture_cutout(image, self._picture, background)
        # A deep photo gets its soft edge. Data is cut out exactly by its mask.
        is_photo = image.is_color and image.channel_count == 3 and background is None
        opacity = self.opacity if is_photo else hard_opacity(image, self.mask)
        return sample_cutout(image, opacity, background)

    def overlay(self) -> Bytes:
        return overlay(self.result.image, self.result.labels, class_names(self.result))

    @cached_property
    def _picture(self) -> Bytes:
        """The cut-out in RGBA."""
        cutout = hard_cutout(self.result.image, self.mask)
        if not self.style.hard:
            from graphcut_cli.imaging.matting.matte import soften

            marks = self.result.marks if isinstance(self.result, Objects) else None
            soften(self.result.image, self.mask, marks, cutout)
        return cutout
