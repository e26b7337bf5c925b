"""Evidence that the border between two superpixels separates two things."""

from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.filters import blur, halve
from graphcut_cli.imaging.model import Features, family, stacked
from graphcut_cli.imaging.regions.cues import (
    BINS,
    EDGES,
    HISTOGRAM_OF_BIN,
    HISTOGRAMS,
    SCALES,
    Cues,
)
from graphcut_cli.imaging.regions.description import Looks
from graphcut_cli.imaging.regions.meaning import Meaning
from graphcut_cli.imaging.regions.merging import Regions, pixel_pairs
from graphcut_cli.kernels.edges import number_pairs
from graphcut_cli.kernels.filters import side_contrast
from graphcut_cli.kernels.tallies import soft_counts, sum_rows

# How busy and colourful the whole picture is decides what counts as a strong border.
PICTURE_WIDE = (
    "lightness_slope_medium",
    "chroma_slope_medium",
    "roughness",
    "sides_4_colors",
    "sides_8_colors",
    "sides_8_textons",
)
REACHES = {"near": 0.6, "far": 1.5}  # in the network's patches, to each side of a border


class Borders(NamedTuple):
    """Means along each border, in a row for each."""

    center: Floats
    normal: Floats  # shorter than 1 where the border bends
    color_steps: Floats  # across it, in each plane of `Cues.colors`
    edges: Floats


def border_features(cues: Cues, regions: Regions, meaning: Meaning | None = None) -> Features:
    borders, length = _along_borders(cues, regions), regions.borders[:, 0]
    straightness = np.hypot(*borders.normal.T) + 1e-6
    normal = borders.normal / straightness[:, None]
    lightness_steps, a_steps, b_steps = (borders.color_steps.T[plane::3] for plane in range(3))
    features = {
        **dict(zip(EDGES, np.log(borders.edges.T + 0.3), strict=True)),
        **family("lightness_step", SCALES, np.log(np.abs(lightness_steps) + 0.1)),
        **family("chroma_step", SCALES, np.log(np.hypot(a_steps, b_steps) + 0.1)),
        **_between_regions(regions),
        **_between_sides(cues, borders.center, normal),
        "straightness": straightness,
        "flatness": np.abs(normal[:, 0]),
        "length": np.log(length),
    }
    if meaning is not None:
        features |= _between_meanings(meaning, regions, cues.shape, borders.center, normal)
    typical = stacked(features, PICTURE_WIDE) @ (length / length.sum())
    return features | family("typical", PICTURE_WIDE, np.repeat(typical[:, None], len(length), 1))


def _along_borders(cues: Cues, regions: Regions) -> Borders:
    one, other = pixel_pairs(cues.shape)
    border, first, _ = number_pairs(regions.of_pixel, regions.count, one, other)
    # Merging keeps borders in the order of their first pixel pair, so these numbers agree.
    kept = np.flatnonzero(border >= 0)
    one, other, border = one[kept], other[kept], border[kept]
    outward = np.where(regions.of_pixel[one] == first[border], np.float32(1), np.float32(-1))

    def at_both_sides(planes: Floats) -> tuple[Floats, Floats]:
        flat = planes.reshape(len(planes), -1)
        return flat.take(one, axis=1), flat.take(other, axis=1)

    def mean_of(values: Floats) -> Floats:
        return sum_rows(border, values.T.copy(), len(first)) / regions.borders[:, :1]

    near_place, far_place = at_both_sides(np.indices(cues.shape, np.float32))
    near_color, far_color = at_both_sides(cues.colors)
    near_edges, far_edges = at_both_sides(cues.edges)
    return Borders(
        center=mean_of((near_place + far_place) / 2),
        normal=mean_of((far_place - near_place) * outward),
        color_steps=mean_of((far_color - near_color) * outward),
        edges=mean_of((near_edges + far_edges) / 2),
    )


def _between_regions(regions: Regions) -> Features:
    """How the two regions of each border compare, as wholes."""
    looks = Looks.of(regions.totals)
    one, other = (
        Looks(*(part[side] for part in looks)) for side in (regions.first, regions.second)
    )
    histogram_gaps = (one.histograms - other.histograms) ** 2 @ HISTOGRAM_OF_BIN
    a_gap, b_gap = (one.chroma - other.chroma).T
    areas = np.log(regions.areas[[regions.first, regions.second]])
    lightness = np.hstack([one.lightness, other.lightness]).T
    return {
        "lightness_gap": np.log((lightness[0] - lightness[1]) ** 2 + 1),
        "chroma_gap": np.log(a_gap**2 + b_gap**2 + 1),
        **family("grain_gap", ("roughness", "curvature"), np.abs(one.grain - other.grain).T),
        **family("histogram_gap", HISTOGRAMS, np.sqrt(histogram_gaps).T),
        "area_min": areas.min(axis=0),
        "area_max": areas.max(axis=0),
        "lightness_min": np.minimum(*lightness),
        "lightness_max": np.maximum(*lightness),
        "saturation": np.log(1 + np.hypot(*(one.chroma + other.chroma).T)),
        "roughness_sum": one.grain[:, 0] + other.grain[:, 0],
    }


def _between_meanings(
    meaning: Meaning, regions: Regions, shape: tuple[int, int], center: Floats, normal: Floats
) -> Features:
    """How the network's patches differ between the two regions, and to either side of them."""
    vectors, traits = meaning.of_regions(regions, shape)
    one, other = regions.first, regions.second
    gaps = {name: np.linalg.norm(each[one] - each[other], axis=1) for name, each in vectors.items()}
    for name, reach in REACHES.items():
        sides = meaning.gaps(center, reach * normal, shape)
        gaps |= family(name, sides, sides.values())
    features = family("dino_gap", gaps, (np.log(gap + 0.02) for gap in gaps.values()))
    for name in vectors:
        typical = features[f"dino_gap_near_{name}"].mean()
        features[f"typical_dino_gap_{name}"] = np.full(len(one), typical)
    for name, trait in traits.items():
        features[f"{name}_gap"] = np.abs(trait[one] - trait[other])
        features[f"{name}_sum"] = trait[one] + trait[other]
    return features


def _between_sides(cues: Cues, center: Floats, normal: Floats) -> Features:
    """Hellinger distances between the surroundings to either side, at four offsets."""
    rows, columns = ((side + 1) // 2 for side in cues.shape)
    y, x = np.indices(cues.shape, np.int32, sparse=True)
    cell = (y // 2 * columns + x // 2).ravel()
    cells = soft_counts(cell, cues.bins.reshape(len(BINS), -1), rows * columns, BINS.sum())
    cells = cells.reshape(rows, columns, -1)
    # The cells of an odd last row or column have half the pixels.
    cells[cues.shape[0] // 2 :] *= 2
    cells[:, cues.shape[1] // 2 :] *= 2
    features: Features = {}
    for cell_size in (2, 4, 8, 16):
        roots = np.sqrt(blur(cells, 0.55) if cell_size > 2 else cells)
        contrast = side_contrast(roots, (center + 0.5) / cell_size - 0.5, normal)
        features |= family(f"sides_{cell_size}", HISTOGRAMS, np.sqrt(contrast @ HISTOGRAM_OF_BIN).T)
        cells = halve(cells)
    return features
