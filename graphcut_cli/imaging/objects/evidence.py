"""Evidence that an unmarked pixel of a photo belongs to the object, for a fitted model to weigh."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.filters import blur
from graphcut_cli.imaging.model import Features
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, UNKNOWN
from graphcut_cli.imaging.objects.scene import Scene, typical_contrast
from graphcut_cli.imaging.regions.view import View
from graphcut_cli.imaging.resampling import resize_labels


@dataclass(frozen=True)
class Settings:
    """The `box` and `strokes` models are fitted with these: refit them after a change."""

    view: View = View(area=6_600, superpixels=600, regions=130)  # noqa: RUF009
    pooling_sharpness: int = 4  # the power of two regions' affinity, in a mean over like regions
    free_contrast: float = 0.7  # of the typical one: a path crosses such texture almost free
    rim_reach: int = 20  # in pixels, beyond which the distance to the image's edge says nothing


SETTINGS = Settings()


class Evidence:
    """Features of the pixels in `free`."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.free = scene, np.flatnonzero(scene.marks == UNKNOWN)
        smooth = np.stack([blur(plane.reshape(scene.shape), 1).ravel() for plane in scene.colors])
        steps = scene.cells.contrasts(smooth)
        contrast = np.sqrt(np.abs(steps) / typical_contrast(steps))
        self._barriers = np.maximum(contrast - SETTINGS.free_contrast, 0.002)
        # The region models know what goes together, whatever its colour.
        regions, region_map, self._same = SETTINGS.view.judge([scene.pixels])
        self._region = resize_labels(region_map, scene.shape).ravel().astype(np.intp)
        self._sizes = np.maximum(np.bincount(self._region, minlength=regions.count), 1)
        self._pooling = self._same**SETTINGS.pooling_sharpness * self._sizes
        self._pooling /= self._pooling.sum(axis=1, keepdims=True)

    def from_box(self) -> Features:
        features = self._towards(BACKGROUND, "background")
        # Nearness to the box's edge counts, but nothing favours the centre: a banana has none.
        depth = features["background_distance"]
        features["background_distance"] = np.minimum(depth, np.median(depth[::7]))
        return features | {
            f"{name}_standardised": (values - values.mean()) / (values.std() + 1e-3)
            for name, values in features.items()
        }

    def from_strokes(self) -> Features:
        y, x = (np.minimum(axis, axis[::-1]) for axis in map(np.arange, self.scene.shape))
        rim = np.minimum.outer(y, x).clip(0, SETTINGS.rim_reach).astype(np.float32)
        return {
            **self._towards(BACKGROUND, "background"),
            **self._towards(OBJECT, "object"),
            "rim_distance": np.log(2 + rim).take(self.free),
        }

    def from_colors(self, odds: Floats) -> Features:
        """What the current colour models say at and around each pixel."""
        plane = odds.reshape(self.scene.shape)
        of_regions = np.bincount(self._region, odds, len(self._sizes)) / self._sizes
        return self._at_free_pixels(
            color_odds=plane,
            color_odds_near=blur(plane, 1.5),
            color_odds_far=blur(plane, 5),
            color_odds_pooled=self._per_pixel(self._pooling @ of_regions),
        )

    def _towards(self, kind: np.uint8, name: str) -> Features:
        """How far each pixel is from these marks: in space, over colours and edges, and in kind."""
        scene, marked = self.scene, self.scene.marks == kind
        plain = np.tile(scene.cells.step_lengths, (len(self._barriers), 1))
        share = np.bincount(self._region[marked], minlength=len(self._sizes)) / self._sizes
        is_marked_region = share > share.max() / 10
        features = self._at_free_pixels(
            distance=np.log(2 + scene.cells.distances(plain, marked, sweeps=1)),
            color_distance=np.log1p(scene.distances(kind)),
            barrier_distance=np.log(0.3 + scene.cells.distances(self._barriers, marked)),
            unlikeness=np.log1p(np.maximum(scene.unlikeness(kind), 0)),
            best_affinity=self._per_pixel((self._same * is_marked_region).max(axis=1)),
            pooled_share=self._per_pixel(np.log(self._pooling @ share + 0.003)),
        )
        return {f"{name}_{feature}": values for feature, values in features.items()}

    def _per_pixel(self, of_regions: Floats) -> Floats:
        return of_regions.astype(np.float32).take(self._region)

    def _at_free_pixels(self, **planes: Floats) -> Features:
        return {name: plane.take(self.free) for name, plane in planes.items()}
