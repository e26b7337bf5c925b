"""Parting a mask into objects: too many basins at first, joined while a model says they are one."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints, Mask
from graphcut_cli.core.grid import Grid
from graphcut_cli.imaging.instances.lattice import Lattice
from graphcut_cli.imaging.instances.relief import Maps
from graphcut_cli.imaging.model import Features, fitted
from graphcut_cli.kernels.basins import climb
from graphcut_cli.kernels.merging import join_along_least, least_at_ends

Columns = dict[str, Array]


@dataclass(frozen=True)
class Settings:
    core_weight: float = 0.9  # beside the depth in radii, in the height that basins are found on
    smoothing: float = 0.09  # radii


SETTINGS = Settings()


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums and maxima over groups of cells, which can be pooled when groups join."""

    sums: Columns
    peaks: Columns

    def pooled(self, group: Array, count: int) -> "Tally":
        sums = {name: np.bincount(group, each, count) for name, each in self.sums.items()}
        peaks = {name: np.full(count, -np.inf, np.float32) for name in self.peaks}
        for name, each in self.peaks.items():
            np.maximum.at(peaks[name], group, each)
        return Tally(sums, peaks)

    def take(self, chosen: Array) -> "Tally":
        sums = {name: each[chosen] for name, each in self.sums.items()}
        return Tally(sums, {name: each[chosen] for name, each in self.peaks.items()})

    def joined(self, other: "Tally") -> "Tally":
        sums = {name: each + other.sums[name] for name, each in self.sums.items()}
        peaks = {name: np.maximum(each, other.peaks[name]) for name, each in self.peaks.items()}
        return Tally(sums, peaks)

    def mean(self, name: str) -> Floats:
        return self.sums[name] / self.sums["count"]


class Pieces:
    """The pieces of a mask, and the seams between them. Lengths are in radii."""

    def __init__(self, mask: Mask, maps: Maps, lattice: Lattice) -> None:
        self.lattice, self.places = lattice, np.flatnonzero(mask)
        depth, cells = lattice.depths(mask), Grid(mask)
        height = lattice.blur(depth + SETTINGS.core_weight * maps.core * mask, SETTINGS.smoothing)
        self.basin, self.count = climb(cells.neighbor, height.take(self.places))
        self.piece = np.arange(self.count, dtype=np.int32)  # of each basin
        on_cells = _on_cells(maps, depth, self.places)

        here, there = _steps_between(self.basin, cells, mask.ndim)
        self.first, self.second = self.basin[here], self.basin[there]
        self.seams = on_cells.take(here).joined(on_cells.take(there))
        self._pool_seams()

        sums = on_cells.sums | _shape_sums(on_cells, self.places, lattice)
        self.bodies = Tally(sums, on_cells.peaks).pooled(self.basin.astype(np.intp), self.count)

    def labels(self, numbers: Array) -> Ints:
        """Paint each piece with its number."""
        labels = np.zeros(self.lattice.shape, np.int32)
        labels.put(self.places, numbers[self.piece].take(self.basin))
        return labels

    def join_likely(self) -> None:
        while len(self.first) and self.join(fitted("instance_seam").log_odds(self.seam_features())):
            pass

    def join(self, odds: Floats) -> bool:
        """Join the pairs that are likelier than not, and each other's likeliest. Were there any?"""
        cost = -odds.astype(np.float32)
        least = least_at_ends(self.count, self.first, self.second, cost)
        chosen = (cost < 0) & (cost == least[self.first]) & (cost == least[self.second])
        if not chosen.any():
            return False
        group, self.count = join_along_least(
            self.first[chosen], self.second[chosen], cost[chosen], least
        )
        self.piece, self.bodies = group[self.piece], self.bodies.pooled(group, self.count)
        self.first, self.second = group[self.first], group[self.second]
        self._pool_seams()
        return True

    def seam_features(self) -> Features:
        sizes, seams = self.bodies.sums["count"], self.seams
        is_swapped = sizes[self.first] > sizes[self.second]
        ends = np.where(is_swapped, [self.second, self.first], [self.first, self.second])
        small, large = self.bodies.take(ends[0]), self.bodies.take(ends[1])
        shapes = self._shapes(self.bodies)
        features = {
            f"joint_{name}": each for name, each in self._shapes(small.joined(large)).items()
        }
        for side, end, body in [("small", ends[0], small), ("large", ends[1], large)]:
            features |= {f"{side}_{name}": each[end] for name, each in shapes.items()}
            features[f"{side}_neck"] = seams.peaks["depth"] / body.peaks["depth"]
            features[f"{side}_core"] = body.mean("core")
            features[f"{side}_core_dip"] = body.peaks["core"] - seams.peaks["core"]
            features[f"{side}_dip"] = body.mean("level") - seams.mean("level")
            features[f"{side}_peak_dip"] = body.peaks["level"] - seams.peaks["level"]
            features[f"{side}_at_edge"] = np.sign(body.sums["edge"])
        # Against the smaller piece's outline, which grows as this power of its size.
        power = 1 - 1 / len(self.lattice.shape)
        features["length"] = np.log(seams.sums["count"]) - power * np.log(small.sums["count"])
        features |= {name: seams.mean(name) for name in ("core", "odds", "height")}
        features["top_core"] = seams.peaks["core"]
        return features | self._setting(len(self.first))

    def body_features(self) -> Features:
        bodies, sums = self.bodies, self.bodies.sums
        level, rim = bodies.mean("level"), sums["rim"] + 1e-3
        ends = np.concatenate([self.first, self.second])
        shared = np.bincount(ends, np.tile(self.seams.sums["count"] / 2, 2), self.count)
        features = self._shapes(bodies) | {
            **{name: bodies.mean(name) for name in ("core", "odds", "height")},
            "top_core": bodies.peaks["core"],
            "peak": bodies.peaks["level"] - level,
            "rim_dip": level - (sums["rim_level"] + 1e-3 * level) / rim,
            "texture": np.sqrt(np.abs(bodies.mean("level_squared") - level**2)),
            "shared": shared / (shared + rim),
            "at_edge": sums["edge"] / (sums["edge"] + shared + rim),
        }
        return features | self._setting(self.count)

    def volumes(self) -> Floats:
        return self.bodies.sums["count"] * math.prod(self.lattice.steps)

    def _shapes(self, bodies: Tally) -> Features:
        """Each body beside the ellipse or ellipsoid that has its moments."""
        steps, axes = self.lattice.steps, len(self.lattice.steps)
        center = [bodies.mean(f"at_{axis}") for axis in range(axes)]
        moments = np.empty((axes, axes, len(center[0])))
        for one, other in combinations_with_replacement(range(axes), 2):
            spread = bodies.mean(f"at_{one}_{other}") - center[one] * center[other]
            within_cells = steps[one] ** 2 / 12 if one == other else 0
            moments[one, other] = moments[other, one] = spread + within_cells
        ball = math.pi if axes == 2 else 4 / 3 * math.pi
        radius = (bodies.sums["count"] * math.prod(steps) / ball) ** (1 / axes)
        variance = np.linalg.det(moments.T) ** (1 / axes)
        return {
            "size": np.log(radius),
            "misfit": np.log(np.abs((axes + 2) * variance / radius**2 - 1) + 0.005),
            "stretch": np.sqrt(np.abs(np.log(np.trace(moments) / axes / variance))),
            "plumpness": bodies.peaks["depth"] / radius,
        }

    def _setting(self, count: int) -> Features:
        steps = self.lattice.steps
        return {"step": np.full(count, steps[-1]), "axes": np.full(count, len(steps))}

    def _pool_seams(self) -> None:
        """One seam for each pair of pieces."""
        apart = self.first != self.second
        low, high = np.sort([self.first[apart], self.second[apart]], axis=0).astype(np.int64)
        pairs, seam = np.unique(low * self.count + high, return_inverse=True)
        self.first, self.second = (end.astype(np.int32) for end in np.divmod(pairs, self.count))
        self.seams = self.seams.take(apart).pooled(seam, len(pairs))


def _on_cells(maps: Maps, depth: Floats, places: Array) -> Tally:
    """Each cell as a group of its own."""
    depth, core, height = depth.take(places), maps.core.take(places), maps.height.take(places)
    level = np.log(height.clip(0.03) * maps.contrast.take(places))
    peaks = {"depth": depth, "core": core, "level": level}
    odds = maps.odds.take(places).clip(-4, 4)
    return Tally({"count": np.ones_like(core), **peaks, "odds": odds, "height": height}, peaks)


def _steps_between(basin: Ints, cells: Grid, axes: int) -> tuple[Array, Array]:
    """Both cells of each step to another basin. Along the axes only, so they measure its length."""
    ahead = cells.neighbor[1:, : 2 * axes : 2] - 1
    here, axis = np.nonzero((ahead >= 0) & (basin.take(ahead) != basin[:, None]))
    return here, ahead[here, axis]


def _shape_sums(on_cells: Tally, places: Array, lattice: Lattice) -> Columns:
    """What each cell adds to its body's rim, texture and moments."""
    indices, level = np.unravel_index(places, lattice.shape), on_cells.sums["level"]
    is_rim = on_cells.sums["depth"] < 1.2 * lattice.steps[-1]
    sums = {"rim": is_rim, "rim_level": is_rim * level, "level_squared": level**2}
    is_at_end = [
        (index == 0) | (index == size - 1)
        for index, size in zip(indices, lattice.shape, strict=True)
    ]
    sums["edge"] = np.sum(is_at_end, axis=0)
    at = [index * step for index, step in zip(indices, lattice.steps, strict=True)]
    sums |= {f"at_{axis}": each for axis, each in enumerate(at)}
    for one, other in combinations_with_replacement(range(len(at)), 2):
        sums[f"at_{one}_{other}"] = at[one] * at[other]
    return sums
