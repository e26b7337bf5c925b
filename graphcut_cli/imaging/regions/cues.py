"""What each pixel shows: colour, edges at several scales, and texture."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Ints
from graphcut_cli.imaging.filters import blur, halve, neighbors, scattered, to_lab
from graphcut_cli.kernels.tallies import nearest_center, sum_rows

SCALES = ("fine", "medium", "coarse")
EDGES = (
    *(f"lightness_slope_{scale}" for scale in SCALES),
    *(f"chroma_slope_{scale}" for scale in SCALES),
    "roughness",
    "curvature",
    "roughness_near",
    "roughness_far",
)
GRAIN = slice(EDGES.index("roughness"), EDGES.index("curvature") + 1)
# The histograms lie side by side, with these numbers of bins.
HISTOGRAMS = ("lightness", "a", "b", "colors", "textons")
BINS = np.array([16, 12, 12, 32, 32])
FIRST_BIN = np.cumsum(BINS) - BINS
HISTOGRAM_OF_BIN = np.repeat(np.eye(len(BINS), dtype=np.float32), BINS, axis=0)


@dataclass(frozen=True, eq=False)
class Cues:
    """Planes at half the working size, channels first."""

    colors: Floats  # (L, 2a, 2b) at each of SCALES
    edges: Floats  # a plane for each of EDGES
    bins: Floats  # the pixel's place in each of HISTOGRAMS

    @property
    def shape(self) -> tuple[int, int]:
        return self.colors.shape[1], self.colors.shape[2]


def measure_cues(pixels: Bytes, halved: Bytes) -> Cues:
    """Measure a picture at the working size, which is needed only for its finest texture."""
    lab = to_lab(halved)
    lab[1:] *= 2
    sharp = np.stack([lab[0], blur(lab[1], 0.5), blur(lab[2], 0.5)])
    colors = np.stack([*sharp, *(blur(plane, sigma) for sigma in (0.9, 2) for plane in lab)])

    brightness = pixels.astype(np.float32) @ np.array([0.117, 0.23, 0.045], np.float32)
    fine = [halve(response) for response in _texture_responses(blur(brightness, 0.6))]
    coarse = _texture_responses(colors[3])
    texture = np.stack(
        [blur(response, 1) for response in fine] + [blur(response, 1.8) for response in coarse]
    )
    texture = np.copysign(np.log(1 + 2 * np.abs(texture)), texture)

    slopes = [_squared_slope(plane) for plane in colors]
    roughness = fine[0] + fine[1]
    edges = np.stack(
        [
            *(np.sqrt(slopes[scale]) for scale in (0, 3, 6)),
            *(np.sqrt(slopes[scale + 1] + slopes[scale + 2]) for scale in (0, 3, 6)),
            roughness,
            fine[4],
            blur(roughness, 2),
            blur(roughness, 4),
        ]
    )
    shares = np.concatenate([sharp[:1] / 100, (np.tanh(sharp[1:] / 60) + 1) / 2]).clip(0, 1)
    words = [_words(colors[:3], BINS[3]), _words(texture, BINS[4])]
    bins = np.concatenate([shares * (BINS[:3, None, None] - 1), words], dtype=np.float32)
    return Cues(colors, edges, bins + FIRST_BIN[:, None, None].astype(np.float32))


def _squared_slope(plane: Floats) -> Floats:
    above, below, left, right = neighbors(plane)
    return (below - above) ** 2 + (right - left) ** 2


def _texture_responses(plane: Floats) -> list[Floats]:
    """Slopes in four directions, and the size and sign of the Laplacian."""
    above, below, left, right = neighbors(plane)
    down, across = below - above, right - left
    laplacian = above + below + left + right - 4 * plane
    slopes = [down, across, 0.707 * (down + across), 0.707 * (down - across), laplacian]
    return [*map(np.abs, slopes), laplacian]


def _words(planes: Floats, count: int) -> Ints:
    """Give each pixel the nearest of `count` typical values, found by k-means on a sample."""
    points = planes.reshape(len(planes), -1)
    sample = points.take(scattered(2048, points.shape[1]), 1)
    rows = np.vstack([sample, np.ones_like(sample[:1])]).T.copy()
    centers = sample[:, :count].copy()
    for _ in range(5):
        totals = sum_rows(nearest_center(sample, centers), rows, count).T
        np.divide(totals[:-1], totals[-1], out=centers, where=totals[-1] > 0)
    return nearest_center(points, centers).reshape(planes.shape[1:])
