"""Measures of the border between two touching groups of points: is it a gap, or chance?"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.core.graph import Adjacency, Graph
from graphcut_cli.core.part import Part
from graphcut_cli.core.spectrum import Spectrum


@dataclass(frozen=True)
class Settings:
    """The model `point_gap` is fitted to these: after a change, run `make fit`."""

    tolerance: float = 0.05  # on eigenvalues
    leak: float = 0.05  # added to a cut's weight, so that its log is finite
    sample: int = 2000  # points of a group that are projected
    shrinkage: float = 5.0  # points for each column, before a group's own shape counts half
    windows: tuple[float, ...] = (0.15, 0.3)  # half widths, in distances between the centres
    core: float = 0.2  # the densest share of a group or a border
    least_nearby: int = 40  # points on each side of a border
    block: int = 1 << 22  # coordinates compared at once


SETTINGS = Settings()


Measures = dict[str, float]


class Group(NamedTuple):
    size: int
    inner_cut: float
    outer_cut: float
    core_spacing: float
    spacing: float
    disorder: float
    sample: Floats


class Border(NamedTuple):
    """The edges between two groups."""

    weights: Floats
    spacings: Floats  # at the sparser end
    lengths: Floats
    middles: Floats


def log_spacings(graph: Graph, points: Floats) -> tuple[Floats, Floats]:
    """The log of the distance to a point's neighbours, averaged with theirs, and how it varies.

    It varies less among evenly laid points than among random ones, so a fainter gap is real.
    """
    tails, heads, weight = graph.adjacency.tails(), graph.adjacency.neighbor, graph.adjacency.weight
    step = SETTINGS.block // points.shape[1] + 1
    blocks = (slice(begin, begin + step) for begin in range(0, len(tails), step))
    length = np.concatenate(
        [np.linalg.norm(points[tails[arcs]] - points[heads[arcs]], axis=1) for arcs in blocks]
    )
    share = weight * (length > 0) + 1e-100  # copies say nothing of distances
    own = np.log(np.bincount(tails, share * length) / np.bincount(tails, share) + 1e-30)
    around = np.bincount(tails, weight * own[heads]) / graph.adjacency.degrees()
    return (own + 2 * around) / 3, np.abs(own - around)


def inner_ncut(adjacency: Adjacency, mass: Floats, rng: "np.random.Generator") -> float:
    """Roughly the lowest two-way Ncut."""
    if not adjacency.weight.any():
        return 1
    part, values = Part.alone(adjacency, mass), []
    _, vectors = Spectrum(adjacency, mass).lowest(2, SETTINGS.tolerance, rng)
    for vector in vectors[:2]:
        side = part.sweep(vector)
        cut = adjacency.weight_leaving(np.flatnonzero(side).astype(np.int32)) + SETTINGS.leak
        values.append(cut / mass[side].sum() + cut / mass[~side].sum())
    return float(min(values))


def border_measures(first: Group, second: Group, border: Border) -> Measures:
    """None of them has a unit, or depends on which group comes first."""
    small, large = sorted([first, second], key=lambda group: (group.size, group.spacing))
    cut = border.weights.sum() + SETTINGS.leak
    saddle = np.quantile(border.spacings, SETTINGS.core)
    spacing = np.average(border.spacings, weights=border.weights)
    measures = {
        "columns": np.log(small.sample.shape[1]),
        "cut": np.log(cut),
        "edges": np.log(len(border.weights)),
        "heaviest": border.weights.max(),
        "shortest": np.log(border.lengths.min() + 1e-30) - min(small.spacing, large.spacing),
        "bottleneck": np.log(min(small.inner_cut, large.inner_cut) / cut),
        "saddle": saddle - max(small.core_spacing, large.core_spacing),
        "contrast": abs(small.spacing - large.spacing),
    }
    for name, group in (("small", small), ("large", large)):
        measures |= {
            f"{name}_size": np.log(group.size),
            f"{name}_inner": np.log(group.inner_cut / cut),
            f"{name}_outer": np.log((group.outer_cut + SETTINGS.leak) / cut),
            f"{name}_saddle": saddle - group.core_spacing,
            f"{name}_thinning": spacing - group.spacing,
            f"{name}_disorder": group.disorder,
        }
    scales = small.size / len(small.sample), large.size / len(large.sample)
    measures |= _valley("whole", small.sample, large.sample, scales)
    near_small, near_large = _near(border, small.sample), _near(border, large.sample)
    return measures | _valley("near", near_small, near_large, scales)


def _near(border: Border, sample: Floats) -> Floats:
    """The points around the border's heaviest edge, where even a bent group is straight."""
    distance = np.linalg.norm(sample - border.middles[border.weights.argmax()], axis=1)
    return sample[distance.argsort()[: max(len(border.weights), SETTINGS.least_nearby)]]


def _projected(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Places on Fisher's axis, with the two centres at 0 and 1."""
    center, columns = first.mean(axis=0), first.shape[1]
    apart = second.mean(axis=0) - center
    within = np.vstack([first - center, second - center - apart])
    axis = apart
    if columns < len(within):
        scatter = within.T @ within
        ridge = SETTINGS.shrinkage * scatter.trace() / len(within) + 1e-9 * apart @ apart
        axis = np.linalg.solve(scatter + (ridge + 1e-100) * np.eye(columns), apart)
    axis = axis / max(axis @ apart, 1e-100)
    return (first - center) @ axis, (second - center) @ axis


def _valley(name: str, small: Floats, large: Floats, scales: tuple[float, float]) -> Measures:
    """How narrow and how flat two groups are, and how deep and how sure the dip between them is.

    `scales` tell how many points each sampled one stands for.
    """
    sides, places = _projected(small, large), np.linspace(-0.2, 1.2, 29)[:, None]
    apart = np.linalg.norm(small.mean(axis=0) - large.mean(axis=0)) + 1e-30
    measures = {}
    for side, points, along in zip(("small", "large"), (small, large), sides, strict=True):
        measures[f"{name}_{side}_depth"] = np.log(along.std() + 0.02)
        measures[f"{name}_{side}_extent"] = np.log(points.var(axis=0).sum() ** 0.5 / apart + 0.02)
    for window in SETTINGS.windows:
        counts = np.ones(len(places))
        for along, scale in zip(sides, scales, strict=True):
            counts += scale * np.maximum(1 - np.abs(along - places) / window, 0).sum(axis=1)
        peaks = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
        measures[f"{name}_dip_{window}"] = np.log1p(np.log(peaks / counts).max())
        measures[f"{name}_sureness_{window}"] = np.log1p((peaks**0.5 - counts**0.5).max())
    return measures
