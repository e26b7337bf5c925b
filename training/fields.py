"""Generated fields of cells, grains and coins, with their true labels."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from graphcut_cli.core.arrays import Array
from graphcut_cli.imaging.image import Image, Metadata, Spacing

KINDS = ("cells", "cells", "coins", "rods", "packed", "tiled", "mixed", "faint", "volume", "empty")
HONEYCOMB = 15, 13  # the rows and columns of a tiled field


def field(kind: str, rng: np.random.Generator) -> tuple[Image, Array]:
    """An image of bright objects, and its labels."""
    radius = np.exp(rng.uniform(np.log(3), np.log(8 if kind in ("volume", "mixed") else 16)))
    side = int(radius * (12 if kind == "volume" else 30 if kind == "mixed" else 22))
    steps = np.array([rng.uniform(1, radius / 1.8), 1, 1] if kind == "volume" else [1, 1])
    shape = (int(7 * radius / steps[0]), side, side)[-len(steps) :]
    labels, inward = _scatter(kind, shape, steps, radius, rng)

    def clouds(sigma: float) -> Array:
        values = ndimage.gaussian_filter(
            rng.standard_normal(shape, np.float32), sigma / steps, mode="wrap"
        )
        return values / values.std()

    dimmest = rng.choice(
        [0.9, 0.9, 0.6, 0.6, 0.3, 0.12, 0.02] if kind not in ("packed", "tiled") else [0.9, 0.6]
    )
    levels = np.append(0, dimmest ** rng.random(labels.max()))[labels]
    dome = rng.choice([0, 0, 0.3, 0.6, -0.4, -2])  # below 0, the rim is brighter
    dome = max(dome, -0.4) if kind in ("packed", "tiled") else dome
    levels *= 1 - dome * (1 - inward) ** 2
    levels *= np.exp(rng.choice([0, 0.05, 0.12, 0.25]) * clouds(radius * rng.uniform(0.06, 0.25)))
    softness = rng.choice([0, 0.6, 0.08 * radius, 0.16 * radius * (kind != "tiled")])
    levels = ndimage.gaussian_filter(levels, softness / steps**0.5)
    if rng.random() < 0.3:  # light from other planes
        levels += rng.uniform(0, 0.5) * ndimage.gaussian_filter(levels, radius / steps)
    places = np.ix_(*(np.linspace(-1, 1, side) for side in shape))
    ramp = sum(rng.normal() * (at - rng.normal()) ** 2 for at in places)
    if rng.random() < 0.3:  # a lens that darkens the corners
        ramp = sum(at**2 for at in places)
    light = 1 - rng.choice([0, 0.2, 0.6]) * (ramp - ramp.min()) / np.ptp(ramp)
    levels = (levels + rng.choice([0, 0.3, 1])) * light
    levels += dimmest * rng.choice([0, 0, 0.03, 0.07]) * clouds(radius * rng.uniform(0.1, 1))
    noise = rng.uniform(0.2, 0.7) if kind == "faint" else rng.choice([0, 0.02, 0.06, 0.15])
    grain = rng.choice([0, 0.7, 1.5, 3] if kind == "empty" else [0, 0, 0.7])
    levels += dimmest * (noise or 0.02 * (kind == "empty")) * clouds(grain)
    samples = np.rint(1000 + 3000 * levels).clip(0).astype(np.uint16)
    spacing = Spacing(1, 1, float(steps[0]), "um", "imagej") if kind == "volume" else None
    return Image(samples=samples[..., None], metadata=Metadata(spacing=spacing)), labels


def _scatter(
    kind: str, shape: tuple[int, ...], steps: Array, radius: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Labels, and how far in each pixel is: 0 at its object's rim, and 1 at its centre."""
    labels, inward, crowd = np.zeros(shape, np.int32), np.zeros(shape), _crowd(kind, rng)
    extent, typical_cells = shape * steps, 3 * radius ** len(shape) / steps[0]
    centers: list[Array] = []
    pitch, jitter = radius * rng.uniform(1.9, 2.15), radius * rng.choice([0, 0.08, 0.15])
    for turn in range(crowd.tries):
        size = radius * np.exp(crowd.variety * rng.normal()).clip(0.5, 3.5)
        axes = np.array([size] * (len(shape) - 1) + [size * rng.uniform(*crowd.stretch)])
        center = rng.random(len(shape)) * shape * steps
        if kind == "tiled":
            row, column = divmod(turn, HONEYCOMB[1])
            site = pitch * np.array([0.866 * row, column + row % 2 / 2])
            center = site + rng.normal(0, jitter, 2)
        elif centers and rng.random() < (0.9 if kind == "packed" else 0.5):  # beside another
            way = rng.normal(size=len(shape))
            other, touching = centers[rng.integers(len(centers))], size + radius
            center = other + way / np.linalg.norm(way) * touching * rng.uniform(0.85, 1.1)
        if (center < 0).any() or (center >= extent).any():
            continue
        window = _window(center, 1.2 * axes[-1], steps, shape)
        offsets = np.moveaxis(np.mgrid[window], 0, -1) * steps - center
        rotation = np.linalg.qr(rng.normal(size=(len(shape),) * 2))[0]
        own = 1 - (np.abs(offsets @ rotation / axes) ** crowd.power).sum(-1) ** (1 / crowd.power)
        taken = labels[window][own > 0]
        most_shared = crowd.overlap * min(len(taken), typical_cells)
        if len(taken) < 6 or np.count_nonzero(taken) > most_shared:
            continue
        centers.append(center)
        labels[window][own > inward[window]] = len(centers)
        np.maximum(inward[window], own, out=inward[window])
    return labels, inward


class _Crowd(NamedTuple):
    tries: int  # to place an object
    variety: float  # the deviation of their log sizes
    stretch: tuple[float, float]  # the least and the greatest, of the longest axis
    overlap: float  # the share of an object that may lie on others
    power: int  # 2 for an ellipse, and above that towards a box


def _crowd(kind: str, rng: np.random.Generator) -> _Crowd:
    tries = {
        "empty": 0,
        "tiled": math.prod(HONEYCOMB),
        "packed": rng.choice([400, 2500]),
        "rods": rng.choice([20, 80]),
        "faint": rng.choice([2, 6, 40]),
    }
    varieties = {"mixed": 0.6, "coins": 0.15, "packed": 0.1, "tiled": 0.03}
    stretches = {"coins": (1, 1.05), "packed": (1, 1.2), "tiled": (1, 1.05), "rods": (2, 5)}
    is_soft, fixed_overlap = kind in ("cells", "volume", "faint"), 0.4 if kind == "tiled" else 0.02
    return _Crowd(
        tries=tries.get(kind, rng.choice([6, 40, 120])),
        variety=varieties.get(kind, 0.2),
        stretch=stretches.get(kind, (1, 1.8)),
        overlap=rng.choice([0.01, 0.05, 0.15]) if is_soft else fixed_overlap,
        power=rng.choice([2, 2, 3]) if kind in ("rods", "mixed") else 2,
    )


def _window(center: Array, reach: float, steps: Array, shape: tuple[int, ...]) -> tuple[slice, ...]:
    firsts = ((center - reach) / steps).astype(int).clip(0)
    ends = np.minimum(((center + reach) / steps).astype(int) + 2, shape)
    return tuple(map(slice, firsts, ends))
