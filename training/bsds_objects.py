"""Objects with boxes and strokes, derived from the segmentations that people drew for BSDS500."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage.morphology import skeletonize

from graphcut_cli.core.arrays import Array, Mask
from graphcut_cli.files.images.label_maps import read_label_maps
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.filters import rim_of
from graphcut_cli.imaging.resampling import resize_labels


def objects(data: Path, split: str) -> Iterator[tuple[Array, Mask]]:
    return ((pixels, mask) for _, pixels, mask in objects_by_photo(data, split))


def objects_by_photo(data: Path, split: str) -> Iterator[tuple[Path, Array, Mask]]:
    """Up to two per photo: connected groups of inner segments that two people drew alike."""
    for path in sorted((data / "bsds500/images" / split).glob("*.jpg")):
        truths = read_label_maps(str(data / f"bsds500/groundTruth/{split}/{path.stem}.mat"))
        candidates = sorted((mask for truth in truths for mask in _inner_groups(truth)), key=np.sum)
        chosen: list[Mask] = []
        for mask in reversed(candidates):
            agreed = sum(_overlap(mask, other) > 0.8 for other in candidates) >= 2
            if agreed and len(chosen) < 2 and all(_overlap(mask, other) < 0.3 for other in chosen):
                chosen.append(mask)
                yield path, read_image(str(path)).picture, mask


def subject(truths: list[Array]) -> Mask | None:
    """The inner segments of a photo, if the people who drew them largely agree."""
    nothing = np.zeros(truths[0].shape, bool)
    votes = np.mean([np.any([nothing, *_inner_groups(truth)], axis=0) for truth in truths], axis=0)
    return votes > 0.5 if (votes > 0.5).sum() > 0.6 * (votes > 0).sum() else None


def box_around(mask: Mask, margins: Array | float) -> list[int]:
    """The mask's extent, grown on each side by a share of its width or height."""
    rows, columns = ndimage.find_objects(mask.astype(np.uint8))[0]
    box = np.array([columns.start, rows.start, columns.stop, rows.stop])
    grown = box + np.array([-1, -1, 1, 1]) * np.tile(box[2:] - box[:2], 2) * margins
    return np.rint(grown).clip(0, mask.shape[::-1] * 2).astype(int).tolist()


def _inner_groups(truth: Array) -> Iterator[Mask]:
    rim = rim_of(truth)
    area = np.bincount(truth.ravel())
    is_inner = np.bincount(rim, minlength=len(area)) / len(rim) < 0.4 * area / truth.size
    groups, _ = ndimage.label(is_inner[truth])
    for group, size in enumerate(np.bincount(groups.ravel())):
        if group and 0.02 < size / truth.size < 0.55:
            yield groups == group


def _overlap(one: Mask, other: Mask) -> float:
    one, other = one[::4, ::4], other[::4, ::4]
    return (one & other).sum() / (one | other).sum()


def strokes_for(mask: Mask, careful: bool, rng: np.random.Generator) -> Array:
    """Strokes as a person might draw them: a few straight ones, or curves that follow the shape."""
    small = mask[::2, ::2]
    inside, outside = (ndimage.distance_transform_edt(side) for side in (small, ~small))
    marks = np.zeros(small.shape, np.uint8)
    if careful:
        away = max(min(rng.uniform(4, 20), 0.6 * outside.max()), 1.6)
        curves = skeletonize(inside > 0.2 * inside.max()), np.abs(outside - away) < 0.7
        for kind, (curve, skipped) in enumerate(zip(curves, (0.15, 0.45), strict=True), 1):
            luck = ndimage.zoom(rng.random((5, 5)), np.array(small.shape) / 5, order=1)
            marks[curve & (luck >= np.quantile(luck[curve], skipped))] = kind
    else:
        marks[_straight_stroke(inside > 0.5 * inside.max(), rng)] = 1
        y, x = np.indices(small.shape) - np.array(ndimage.center_of_mass(small))[:, None, None]
        third = (np.arctan2(y, x) / (2 * np.pi) + rng.random()) % 1 // (1 / 3)
        around = (outside > min(8, 0.5 * outside.max())) & (outside < 50)
        for area in (around & (third == part) for part in range(3)):
            if area.any():
                marks[_straight_stroke(area, rng)] = 2
    return resize_labels(marks, mask.shape)


def _straight_stroke(area: Mask, rng: np.random.Generator) -> tuple[Array, ...]:
    """The longest of a few random lines, each as far as it stays in the area."""
    points, lines = np.argwhere(area), []
    for start, end in points[rng.integers(len(points), size=(6, 2))]:
        line = np.rint(np.linspace(start, end, np.abs(end - start).max() + 1)).astype(int)
        lines.append(line[np.logical_and.accumulate(area[tuple(line.T)])][:80])
    return tuple(max(lines, key=len).T)
