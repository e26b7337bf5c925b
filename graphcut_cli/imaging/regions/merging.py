"""Regions of an image and the borders between them, merged in rounds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints
from graphcut_cli.imaging.filters import blur
from graphcut_cli.kernels.edges import number_pairs
from graphcut_cli.kernels.merging import color_costs, join_along_least, least_at_ends
from graphcut_cli.kernels.tallies import sum_rows


@dataclass(frozen=True, eq=False)
class Regions:
    """`totals` has a row of sums per region, area first; `borders` one per border, length first."""

    of_pixel: Ints
    totals: Floats
    first: Ints
    second: Ints
    borders: Floats

    @property
    def count(self) -> int:
        return len(self.totals)

    @property
    def areas(self) -> Floats:
        return self.totals[:, 0]

    def merge(self, group: Ints, count: int) -> "Regions":
        border, first, second = number_pairs(group, count, self.first, self.second)
        borders = sum_rows(border, self.borders, len(first))
        totals = sum_rows(group, self.totals, count)
        return Regions(group.take(self.of_pixel), totals, first, second, borders)


def pixel_pairs(shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Each pixel with the one below it, and with the one to its right."""
    index = np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape)
    return (
        np.concatenate([index[:-1].ravel(), index[:, :-1].ravel()]),
        np.concatenate([index[1:].ravel(), index[:, 1:].ravel()]),
    )


def merge_down(
    regions: Regions, cost_of: Callable[[Regions], Floats], count: int, share: float
) -> Regions:
    """Until about `count` are left, join the cheapest `share` to their cheapest neighbours."""
    while regions.count > 1.05 * count:
        cost, first, second = cost_of(regions), regions.first, regions.second
        least = least_at_ends(regions.count, first, second, cost)
        # Two regions often choose each other, so a round removes fewer than it picks.
        rank = min(int(share * (regions.count - 1)), (regions.count - count) * 4 // 3)
        least[least > np.partition(least, rank)[rank]] = -1
        regions = regions.merge(*join_along_least(first, second, cost, least))
    return regions


def superpixels(colors: Floats, count: int) -> Regions:
    """Merge the pixels of three colour planes into about `count` patches of even colour."""
    size = colors[0].size
    colors = np.stack([blur(plane, 0.6) for plane in colors])
    first, second = pixel_pairs(colors[0].shape)
    totals = np.stack([np.ones(size, np.float32), *colors.reshape(3, size)], axis=1)
    lengths = np.ones((len(first), 1), np.float32)
    pixels = Regions(np.arange(size, dtype=np.int32), totals, first, second, lengths)
    patches = merge_down(pixels, _color_cost, max(size // 2, count), share=1)
    return merge_down(patches, _color_cost, count, share=0.5)


def _color_cost(regions: Regions) -> Floats:
    # The constant keeps patches compact where the colour hardly changes.
    return color_costs(regions.totals, regions.first, regions.second, 1.5)
