"""Evidence that two regions, near or far, belong to the same segment."""

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.model import Features, family
from graphcut_cli.imaging.regions.cues import FIRST_BIN, HISTOGRAMS
from graphcut_cli.imaging.regions.description import Looks
from graphcut_cli.imaging.regions.meaning import Meaning
from graphcut_cli.imaging.regions.merging import Regions
from graphcut_cli.kernels.hierarchy import join_heights, shorten_paths

# Regions are joined across their weakest borders first, and small ones sooner by these powers.
SIZE_EXPONENTS = {"plain": 0, "sized": 0.15, "very_sized": 0.4}


def boundary_strengths(regions: Regions) -> Floats:
    """The mean probability of a boundary along each border."""
    return regions.borders[:, 1] / regions.borders[:, 0]


def boundary_paths(regions: Regions) -> Floats:
    """How much boundary the easiest way between each two regions crosses."""
    paths = np.full((regions.count, regions.count), np.inf, np.float32)
    np.fill_diagonal(paths, 0)
    strengths = boundary_strengths(regions)
    paths[regions.first, regions.second] = paths[regions.second, regions.first] = strengths**2
    shorten_paths(paths)
    return paths


def pair_features(
    regions: Regions, shape: tuple[int, int], meaning: Meaning | None = None
) -> Features:
    """The pairs are in the order of `numpy.triu_indices`."""
    pairs, looks = _Pairs(regions.count), Looks.of(regions.totals)
    share = regions.areas / regions.areas.sum()
    lengths, strengths = regions.borders[:, 0].copy(), boundary_strengths(regions)
    heights = {
        name: join_heights(regions.first, regions.second, lengths, strengths, 100 * share, exponent)
        for name, exponent in SIZE_EXPONENTS.items()
    }
    paths = boundary_paths(regions)
    touching = np.zeros_like(paths)
    touching[regions.first, regions.second] = np.log(strengths + 0.003) - 1

    # A region is compared alone, and pooled with those that probably share its segment.
    pooling = np.exp(-np.minimum(heights["sized"] / 0.04 + paths / 0.05, 30))
    pooled_totals = pooling @ regions.totals
    pooled = Looks.of(pooled_totals)
    place = (looks.place + 0.5) / np.array(shape, np.float32) - 0.5
    features = {
        **family("height", heights, (np.log(pairs.of(each) + 0.003) for each in heights.values())),
        "path_log": np.log(pairs.of(paths) + 0.003),
        "path_root": np.sqrt(pairs.of(paths)),
        **_gaps("own", pairs, looks),
        **pairs.both("own_share", np.log(share)),
        **_gaps("pooled", pairs, pooled),
        **pairs.both("pooled_share", np.log(pooled_totals[:, 0] / regions.areas.sum())),
        **pairs.both("pooled_roughness", pooled.grain[:, 0]),
        **pairs.both("pooled_lightness", pooled.lightness[:, 0]),
        **family("apart", ("rows", "columns"), map(pairs.difference, place.T)),
        "distance": np.log(pairs.distances(place) + 0.05),
        **pairs.both("off_center", np.hypot(*place.T)),
        **pairs.both("row", place[:, 0]),
        "touching": pairs.of(touching),
        **_isolation("height_isolation", pairs, heights["sized"], share),
        **_isolation("path_isolation", pairs, paths, share),
    }
    if meaning is not None:
        features |= _meanings(pairs, *meaning.of_regions(regions, shape), pooling, share)
    return features


class _Pairs:
    """Every two of `count` regions."""

    def __init__(self, count: int) -> None:
        self.one, self.other = np.triu_indices(count, 1)
        self._entries = self.one * count + self.other

    def of(self, matrix: Floats) -> Floats:
        return matrix.take(self._entries)

    def both(self, name: str, values: Floats) -> Features:
        """The two regions' values, in an order that does not depend on their numbers."""
        ends = values.take(self.one), values.take(self.other)
        return {f"{name}_min": np.minimum(*ends), f"{name}_max": np.maximum(*ends)}

    def difference(self, values: Floats) -> Floats:
        return np.abs(values.take(self.one) - values.take(self.other))

    def distances(self, points: Floats) -> Floats:
        # In double precision, as the difference of products cancels for like regions.
        points = points.astype(np.float64)
        products = points @ points.T
        own = products.diagonal()
        squares = own.take(self.one) + own.take(self.other) - 2 * self.of(products)
        return np.sqrt(np.abs(squares, dtype=np.float32))


def _gaps(name: str, pairs: _Pairs, looks: Looks) -> Features:
    histograms = np.split(looks.histograms, FIRST_BIN[1:], axis=1)
    return {
        **family(f"{name}_histogram_gap", HISTOGRAMS, map(pairs.distances, histograms)),
        f"{name}_lightness_gap": np.log(1 + pairs.distances(looks.lightness)),
        f"{name}_chroma_gap": np.log(1 + pairs.distances(looks.chroma)),
        f"{name}_grain_gap": pairs.distances(looks.grain),
    }


def _meanings(
    pairs: _Pairs, vectors: Features, traits: Features, pooling: Floats, share: Floats
) -> Features:
    """How the network sees the two regions, alone and pooled."""
    pooling = pooling * share
    pooling /= pooling.sum(axis=1, keepdims=True)
    features: Features = {}
    for name, own in vectors.items():
        spread = np.sqrt(share @ (own**2).sum(axis=1))
        features[f"own_dino_gap_{name}"] = pairs.distances(own)
        features[f"pooled_dino_gap_{name}"] = pairs.distances(pooling @ own)
        features[f"typical_dino_gap_{name}"] = np.full(len(pairs.one), spread)
    for name, trait in traits.items():
        features |= pairs.both(f"pooled_{name}", pooling @ trait)
    return features | pairs.both("own_subject", traits["subject"])


def _isolation(name: str, pairs: _Pairs, apart: Floats, share: Floats) -> Features:
    """How cut off each region is from the picture, and the picture's regions from each other."""
    isolation = np.log(apart @ share + 0.003)
    typical = np.full(len(pairs.one), isolation @ share)
    return pairs.both(name, isolation) | {f"typical_{name}": typical}
