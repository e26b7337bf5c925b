"""Telling a field of objects from one of noise or shading, which has blobs too."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.imaging.instances.attempt import Attempt
from graphcut_cli.imaging.instances.lattice import without_shading


@dataclass(frozen=True)
class Settings:
    sure: float = 0.85  # the confidence that some object must have
    convincing: float = 0.78  # the mean confidence from which the field is not taken for noise
    sure_in_noise: float = 0.995  # if the field's ripples are normally distributed,
    normal_skew: float = 0.15  # to within these
    normal_tails: float = 0.07
    artefact_levels: float = 7  # of 255; JPEG makes blobs of noise as high as this,
    flawless: float = 0.97  # though not with this mean confidence
    doubtful: float = 0.3  # the mean confidence under which that object must also be
    lone_height: float = 5  # this many times as high as the background is uneven,
    lone_width: float = 5  # and this many pixels wide
    shading_share: float = 0.08  # of the field's side; a larger radius may be that of its lighting,
    least_unshaded: float = 0.15  # unless this share of the contrast is no smooth shading,
    most_at_edge: float = 0.25  # and less than this share of the outline is the field's edge


SETTINGS = Settings()


def shows_objects(attempt: Attempt) -> bool:
    """Whether at least one object is beyond doubt."""
    relief, is_sure = attempt.relief, attempt.confidence >= SETTINGS.sure
    heights = attempt.heights * relief.typical
    if attempt.mean_confidence < SETTINGS.convincing:
        has_normal_tails = abs(relief.tails - np.arcsinh(3)) < SETTINGS.normal_tails
        if has_normal_tails and abs(relief.skew) < SETTINGS.normal_skew:
            is_sure &= attempt.confidence >= SETTINGS.sure_in_noise
    if attempt.image.samples.dtype == np.uint8 and attempt.mean_confidence < SETTINGS.flawless:
        is_sure &= heights > SETTINGS.artefact_levels / 255
    if attempt.mean_confidence < SETTINGS.doubtful:
        is_sure &= heights > SETTINGS.lone_height * relief.clutter
        is_sure &= attempt.widths > SETTINGS.lone_width
    if attempt.radius > SETTINGS.shading_share * min(attempt.image.shape[-2:]):
        is_sure &= attempt.at_edge < SETTINGS.most_at_edge
        unshaded = without_shading(relief.signal).std()
        is_sure &= unshaded >= SETTINGS.least_unshaded * relief.signal.std()
    return bool(is_sure.any())
