"""Generated fields of cells, grains and coins, with their true labels."""

import numpy as np
from scipy import ndimage

from graphcut_cli.core.arrays import Array
from graphcut_cli.imaging.image import Image, Metadata, Spacing

KINDS = ("cells", "cells", "coins", "rods", "packed", "tiled", "mixed", "faint", "volume", "empty")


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
    ramp = sum(
        rng.normal() * (at - rng.normal()) ** 2
        for at in np.ix_(*(np.linspace(-1, 1, n) for n in shape))
    )
    if rng.random() < 0.3:  # a lens that darkens the corners
        ramp = sum(at**2 for at in np.ix_(*(np.linspace(-1, 1, n) for n in shape)))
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
    labels, inward = np.zeros(shape, np.int32), np.zeros(shape)
    tries = {
        "empty": 0,
        "packed": rng.choice([400, 2500]),
        "rods": rng.choice([20, 80]),
        "faint": rng.choice([2, 6, 40]),
    }.get(kind, rng.choice([6, 40, 120]))
    variety = {"mixed": 0.6, "coins": 0.15, "packed": 0.1, "tiled": 0.03}.get(kind, 0.2)
    stretch = {"coins": (1, 1.05), "packed": (1, 1.2), "tiled": (1, 1.05), "rods": (2, 5)}.get(
        kind, (1, 1.8)
    )
    overlap = (
        rng.choice([0.01, 0.05, 0.15])
        if kind in ("cells", "volume", "faint")
        else 0.4
        if kind == "tiled"
        else 0.02
    )
    power = rng.choice([2, 2, 3]) if kind in ("rods", "mixed") else 2  # above 2, towards a box
    centers: list[Array] = []
    pitch, jitter = radius * rng.uniform(1.9, 2.15), radius * rng.choice([0, 0.08, 0.15])
    for turn in range(15 * 13 if kind == "tiled" else tries):
        size = radius * np.exp(variety * rng.normal()).clip(0.5, 3.5)
        axes = np.array([size] * (len(shape) - 1) + [size * rng.uniform(*stretch)])
        center = rng.random(len(shape)) * shape * steps
        if kind == "tiled":  # a honeycomb
            row, column = divmod(turn, 13)
            center = pitch * np.array([0.866 * row, column + row % 2 / 2]) + rng.normal(
                0, jitter, 2
            )
        elif centers and rng.random() < (0.9 if kind == "packed" else 0.5):  # beside another
            way = rng.normal(size=len(shape))
            center = centers[rng.integers(len(centers))] + way / np.linalg.norm(way) * (
                size + radius
            ) * rng.uniform(0.85, 1.1)
        if (center < 0).any() or (center >= shape * steps).any():
            continue
        low, high = ((center + sign * 1.2 * axes[-1]) / steps for sign in (-1, 1))
        window = tuple(
            slice(max(int(a), 0), min(int(b) + 2, n))
            for a, b, n in zip(low, high, shape, strict=True)
        )
        offsets = np.moveaxis(np.mgrid[window], 0, -1) * steps - center
        rotation = np.linalg.qr(rng.normal(size=(len(shape),) * 2))[0]
        own = 1 - (np.abs(offsets @ rotation / axes) ** power).sum(axis=-1) ** (1 / power)
        taken = labels[window][own > 0]
        if len(taken) < 6 or np.count_nonzero(taken) > overlap * min(
            len(taken), 3 * radius ** len(shape) / steps[0]
        ):
            continue
        centers.append(center)
        labels[window][own > inward[window]] = len(centers)
        np.maximum(inward[window], own, out=inward[window])
    return labels, inward
