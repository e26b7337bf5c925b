"""Evidence that an unmarked pixel of a photo belongs to the object, for a fitted model to weigh."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.imaging.filters import blur
from graphcut_cli.imaging.model import Features
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, UNKNOWN
from graphcut_cli.imaging.objects.scene import RIM, Scene, typical_contrast
from graphcut_cli.imaging.regions.view import View
from graphcut_cli.imaging.resampling import resize_labels


@dataclass(frozen=True)
class Settings:
    """The `box`, `strokes` and `clicks` models are fitted with these: refit them after a change."""

    view: View = View(area=6_600, superpixels=600, regions=130)  # noqa: RUF009
    pooling_sharpness: int = 4  # the power of two regions' affinity, in a mean over like regions
    free_contrast: float = 0.7  # of the typical one: a path crosses such texture almost free
    rim_reach: int = 20  # in pixels, beyond which the distance to the image's edge says nothing
    color_step: float = 7  # the side of a bin of like colours,
    color_bins: int = 24  # and their number along each axis
    farthest: float = 7  # the log distance to a kind of mark that is missing


SETTINGS = Settings()


class Evidence:
    """Features of the pixels in `free`."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.free = scene, np.flatnonzero(scene.marks == UNKNOWN)
        self._is_open = (scene.marks != BACKGROUND).reshape(scene.shape)
        smooth = np.stack([blur(plane.reshape(scene.shape), 1).ravel() for plane in scene.colors])
        steps = scene.cells.contrasts(smooth)
        contrast = np.sqrt(np.abs(steps) / typical_contrast(steps))
        self._barriers = np.maximum(contrast - SETTINGS.free_contrast, 0.002)
        # The region models know what goes together, whatever its colour.
        regions, region_map, self._same = SETTINGS.view.judge([scene.pixels])
        self._region = resize_labels(region_map, scene.shape).ravel().astype(np.intp)
        self._free_region = self._region.take(self.free)
        self._sizes = np.maximum(np.bincount(self._region, minlength=regions.count), 1)
        self._pooling = self._same**SETTINGS.pooling_sharpness * self._sizes
        self._pooling /= self._pooling.sum(axis=1, keepdims=True)

    def from_box(self) -> Features:
        features = self._towards(BACKGROUND, "background")
        telling = ("color_distance", "barrier_distance", "unlikeness", "pooled_share")
        for name in telling:
            values = features[f"background_{name}"]
            standardised = (values - values.mean()) / (values.std() + 1e-3)
            features[f"background_{name}_standardised"] = standardised
        return features | self._within_box()

    def from_strokes(self) -> Features:
        y, x = (np.minimum(axis, axis[::-1]) for axis in map(np.arange, self.scene.shape))
        rim = np.minimum.outer(y, x).clip(0, SETTINGS.rim_reach).astype(np.float32)
        return {
            **self._towards(BACKGROUND, "background"),
            **self._towards(OBJECT, "object"),
            "rim_distance": np.log(2 + rim).take(self.free),
        }

    def from_clicks(self) -> Features:
        features = self._towards(RIM, "rim") | self.from_strokes()
        for kind, name in [(OBJECT, "object"), (BACKGROUND, "background")]:
            # A click is too small a share of its region to count, so it stands for all of it.
            marked = self.scene.marked(kind)
            is_clicked = self._of_regions(marked) > 0
            features[f"{name}_pooled_share"] = self._at_free_regions(self._pooling @ is_clicked)
            features[f"{name}_clicks"] = self._everywhere(np.log1p(marked.sum()))
        return {name: np.minimum(values, SETTINGS.farthest) for name, values in features.items()}

    def from_colors(self, odds: Floats) -> Features:
        """What the current colour models say at and around each pixel, and on the whole."""
        plane = odds.reshape(self.scene.shape)
        near, of_regions = blur(plane, 1.5), self._of_regions(odds)
        features = self._at_free_pixels(
            color_odds=plane,
            color_odds_near=near,
            color_odds_far=blur(plane, 5),
            color_odds_beside=_on_both_sides(near, axis=1),
            color_odds_above_and_below=_on_both_sides(near, axis=0),
            color_radius=self._radius_within(np.maximum(near, 0)),
        )
        return features | {
            "color_odds_region": self._at_free_regions(of_regions),
            "color_odds_pooled": self._at_free_regions(self._pooling @ of_regions),
            "color_odds_mean": self._everywhere(features["color_odds"].mean()),
            "color_odds_strength": self._everywhere(np.abs(features["color_odds"]).mean()),
        }

    def _within_box(self) -> Features:
        """Where in the box a pixel lies, and where its colour and its region mostly do."""
        shape, inside = self.scene.shape, self._is_open
        down, across = np.meshgrid(*(_places(inside.any(axis)) for axis in (1, 0)), indexing="ij")
        radius = np.hypot(down, across)
        centrality = (np.maximum(1.3 - radius, 0) * inside).ravel()
        bins = self._color_bins()
        counts = np.bincount(bins) + np.float32(1)
        color_share, color_centrality = (
            (np.bincount(bins, values) / counts).astype(np.float32).take(bins)
            for values in (inside.ravel(), centrality)
        )
        features = self._at_free_pixels(
            box_down=down,
            box_across=np.abs(across),
            box_radius=radius,
            box_outwardness=np.maximum(np.abs(down), np.abs(across)),
            color_share=color_share,
            color_share_near=blur(color_share.reshape(shape), 2),
            color_centrality=color_centrality,
        )
        region_centrality = self._of_regions(centrality)
        features |= {
            "region_share": self._at_free_regions(self._of_regions(inside.ravel())),
            "region_centrality": self._at_free_regions(region_centrality),
            "pooled_centrality": self._at_free_regions(self._pooling @ region_centrality),
        }
        # The outer part of a loose box looks like the outside, and that of a tight one does not.
        outwardness = features["box_outwardness"]
        for name, weights in [("outer", outwardness**4), ("inner", (1 - outwardness) ** 2)]:
            for share in ("color_share", "region_share"):
                mean = features[share] @ weights / (weights.sum() + 1e-6)
                features[f"{share}_{name}"] = self._everywhere(mean)
        return features

    def _radius_within(self, weights: Floats) -> Floats:
        """The distance from their centre, in their spreads. Unlike a box, they are never loose."""
        weights = weights * self._is_open + 1e-6
        down, across = (_standard_places(weights.sum(axis)) for axis in (1, 0))
        return np.sqrt(np.add.outer(down**2, across**2))

    def _color_bins(self) -> Array:
        colors, count = self.scene.colors, SETTINGS.color_bins
        steps = (colors / SETTINGS.color_step + count / 2).clip(0, count - 1).astype(np.intp)
        return np.ravel_multi_index(tuple(steps), (count,) * len(colors))

    def _towards(self, kind: np.uint8, name: str) -> Features:
        """How far each pixel is from these marks: in space, over colours and edges, and in kind."""
        scene, marked = self.scene, self.scene.marked(kind)
        share = self._of_regions(marked)
        is_marked_region = share > share.max() / 10
        features = self._at_free_pixels(
            distance=np.log(2 + scene.plain_distances(marked)),
            color_distance=np.log1p(scene.distances(kind)),
            barrier_distance=np.log(0.3 + scene.cells.distances(self._barriers, marked)),
            unlikeness=np.log1p(np.maximum(scene.unlikeness(kind), 0)),
        ) | {
            "best_affinity": self._at_free_regions((self._same * is_marked_region).max(axis=1)),
            "pooled_share": self._at_free_regions(np.log(self._pooling @ share + 0.003)),
        }
        return {f"{name}_{feature}": values for feature, values in features.items()}

    def _of_regions(self, values: Array) -> Floats:
        """The mean in each."""
        return np.bincount(self._region, values, len(self._sizes)) / self._sizes

    def _at_free_regions(self, of_regions: Floats) -> Floats:
        return of_regions.astype(np.float32).take(self._free_region)

    def _everywhere(self, value: float) -> Floats:
        return np.full(len(self.free), value, np.float32)

    def _at_free_pixels(self, **planes: Floats) -> Features:
        return {name: plane.take(self.free) for name, plane in planes.items()}


def _places(is_used: Array) -> Floats:
    """Coordinates along an axis, in which its used part goes from -1 to 1."""
    first, last = np.flatnonzero(is_used)[[0, -1]]
    return ((2 * np.arange(len(is_used)) - first - last) / (last + 1 - first)).astype(np.float32)


def _standard_places(weights: Floats) -> Floats:
    """Coordinates along an axis, in which the weights have a mean of 0 and a spread of about 1."""
    places, shares = np.arange(len(weights), dtype=np.float32), weights / weights.sum()
    places -= places @ shares
    return places / np.sqrt(places**2 @ shares + 1)


def _on_both_sides(plane: Floats, axis: int) -> Floats:
    """The highest value that is reached both before and after each pixel."""
    before = np.maximum.accumulate(plane, axis)
    after = np.flip(np.maximum.accumulate(np.flip(plane, axis), axis), axis)
    return np.minimum(before, after)
