"""Which segments of an image are its subject, when the user has not said."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes, Ints, Mask
from graphcut_cli.core.partition import part_sizes
from graphcut_cli.imaging.filters import grow, rim_of
from graphcut_cli.imaging.resampling import resize_labels, shape_with_area
from graphcut_cli.imaging.segmentation import Segmentation


@dataclass(frozen=True)
class Settings:
    border_share: float = 0.6  # the most that a subject has, relative to its share of the area
    compared_area: int = 40_000  # pixels on which colours are compared
    compared_parts: int = 64  # the largest, as the comparison is of all pairs
    color_tolerance: float = 6  # in 8-bit levels, between a hole and the background,
    spread_tolerance: float = 0.3  # plus this share of the background's own spread


SETTINGS = Settings()


def subject_parts(result: Segmentation) -> tuple[int, ...]:
    """The parts that hold little of the image's border: never none, and of several, never all."""
    labels, pixels = result.labels, result.image.appearance
    sizes = part_sizes(labels)
    parts = np.flatnonzero(sizes[1:]) + 1
    if len(parts) <= 1:
        return tuple(parts.tolist())
    rim = rim_of(labels)
    rim_shares = np.bincount(rim, minlength=len(sizes))[parts] / len(rim)
    exposure = rim_shares / (sizes[parts] / labels.size)
    if (exposure_map := result.exposure()) is not None:
        # A part's own share jumps when a border moves a little. That of all like it does not.
        small = resize_labels(labels, exposure_map.shape).ravel()
        totals = np.bincount(small, exposure_map.ravel(), len(sizes))[parts]
        counts = np.bincount(small, minlength=len(sizes))[parts]
        np.divide(totals, counts, out=exposure, where=counts > 0)
    kept = exposure < SETTINGS.border_share
    kept[exposure.argmax()] = False
    if not kept.any():
        kept[len(kept) - 1 - exposure[::-1].argmin()] = True
    subject = np.setdiff1d(parts[kept], _holes(labels, pixels, parts[kept], parts[~kept]))
    return tuple((subject if len(subject) else parts[kept]).tolist())


def _holes(labels: Ints, pixels: Bytes, kept: Array, dropped: Array) -> list[int]:
    """The background shows through a ring or a handle: a part like it that lies apart."""
    shape = shape_with_area(labels.shape, SETTINGS.compared_area)
    labels, pixels = resize_labels(labels, shape), resize_labels(pixels, shape)
    # One pixel of a thin outline may be lost on shrinking, so a little contact is allowed.
    contact = np.bincount(labels[grow(np.isin(labels, dropped))], minlength=kept.max() + 1)
    areas = np.bincount(labels.ravel(), minlength=kept.max() + 1)
    enclosed = kept[contact[kept] < 0.25 * np.sqrt(areas[kept])][: SETTINGS.compared_parts]
    if not len(enclosed):
        return []
    shown = np.intersect1d(dropped, labels)[: SETTINGS.compared_parts]
    backgrounds = [_quartiles(pixels, labels == part) for part in shown]
    return [
        part
        for part in enclosed.tolist()
        if _is_like_any(_quartiles(pixels, labels == part), backgrounds)
    ]


def _quartiles(pixels: Bytes, where: Mask) -> Array:
    return np.quantile(pixels[where], [0.25, 0.5, 0.75], axis=0)


def _is_like_any(quartiles: Array, backgrounds: list[Array]) -> bool:
    """Its middle colours are near a background's, or among those of one that is shaded."""
    for low, _, high in backgrounds:
        tolerance = SETTINGS.color_tolerance + SETTINGS.spread_tolerance * (high - low)
        is_among = (quartiles >= low - tolerance) & (quartiles <= high + tolerance)
        hue_shift = np.ptp(quartiles[1] - (low + high) / 2)
        if is_among.all() and hue_shift <= 2 * SETTINGS.color_tolerance:
            return True
    return False
