"""What a region looks like: sums over its pixels, which add up when regions merge."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.regions.cues import BINS, GRAIN, Cues
from graphcut_cli.imaging.regions.merging import Regions
from graphcut_cli.kernels.tallies import soft_counts, sum_rows


def describe(cues: Cues, patches: Regions) -> Regions:
    """Give each superpixel the totals that `Looks.of` reads."""
    place = np.indices(cues.shape, np.float32)
    planes = [np.ones_like(place[0]), *place, *cues.colors[:3], *cues.edges[GRAIN]]
    pixels = np.stack(planes, axis=-1).reshape(-1, len(planes))
    sums = sum_rows(patches.of_pixel, pixels, patches.count)
    bins = cues.bins.reshape(len(BINS), -1)
    counts = soft_counts(patches.of_pixel, bins, patches.count, BINS.sum())
    return replace(patches, totals=np.hstack([sums, counts]))


class Looks(NamedTuple):
    """A row per region, on scales where plain differences compare well."""

    place: Floats  # row and column
    lightness: Floats
    chroma: Floats  # a and b
    grain: Floats  # logarithms of roughness and curvature
    histograms: Floats  # roots of the shares, so that distances are Hellinger's

    @classmethod
    def of(cls, totals: Floats) -> "Looks":
        means = totals[:, 1:] / totals[:, :1]
        place, lightness, chroma, grain, histograms = np.split(means, [2, 3, 5, 7], axis=1)
        return cls(place, lightness, chroma, np.log(grain + 0.3), np.sqrt(histograms))
