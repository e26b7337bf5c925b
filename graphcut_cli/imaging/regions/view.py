"""A picture judged at one scale: its regions, and the chance that each two share a segment."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Ints
from graphcut_cli.imaging.model import Model, fitted
from graphcut_cli.imaging.regions.border_features import border_features
from graphcut_cli.imaging.regions.cues import Cues, measure_cues
from graphcut_cli.imaging.regions.description import describe
from graphcut_cli.imaging.regions.meaning import Meaning
from graphcut_cli.imaging.regions.merging import Regions, merge_down, superpixels
from graphcut_cli.imaging.regions.pair_features import boundary_strengths, pair_features
from graphcut_cli.imaging.resampling import resize, shape_with_area


def model_names(*, pretrained: bool) -> tuple[str, str]:
    """The models that judge borders and pairs, with or without the network's features."""
    prefix = "pretrained_" if pretrained else ""
    return f"{prefix}boundary", f"{prefix}same_segment"


class Judgement(NamedTuple):
    regions: Regions
    region_map: Ints
    same_segment: Floats  # a probability for each two regions


@dataclass(frozen=True, kw_only=True)
class View:
    area: int  # in pixels, at most
    superpixels: int
    regions: int
    size_exponent: float = 0.25  # how strongly small regions merge first

    def judge(self, levels: list[Bytes], meaning: Meaning | None = None) -> Judgement:
        """`levels` are the picture's pyramid, smallest first."""
        cues, patches = self.measure(levels)
        boundary, same_segment = map(fitted, model_names(pretrained=meaning is not None))
        regions = self.coarsen(cues, patches, boundary, meaning)
        upper = np.eye(regions.count, dtype=np.float32) / 2
        features = pair_features(regions, cues.shape, meaning)
        upper[np.triu_indices(regions.count, 1)] = same_segment.probability(features)
        return Judgement(regions, regions.of_pixel.reshape(cues.shape), upper + upper.T)

    def measure(self, levels: list[Bytes]) -> tuple[Cues, Regions]:
        """Find the cues and the superpixels."""
        height, width = shape_with_area(levels[-1].shape[:2], self.area)
        sharper = levels[min(1, len(levels) - 1)]
        if [(side + 1) // 2 for side in sharper.shape[:2]] != [height, width]:
            sharper = resize(sharper, (2 * height, 2 * width))
        cues = measure_cues(sharper, resize(levels[0], (height, width)))
        return cues, describe(cues, superpixels(cues.colors[:3], self.superpixels))

    def coarsen(
        self, cues: Cues, patches: Regions, model: Model, meaning: Meaning | None
    ) -> Regions:
        """Merge superpixels across the borders that are least likely to be boundaries."""
        length = patches.borders[:, 0]
        boundary = (
            model.probability(border_features(cues, patches, meaning)) if len(length) else length
        )
        patches = replace(patches, borders=np.column_stack([length, length * boundary]))
        return merge_down(patches, self._merging_cost, self.regions, share=0.25)

    def _merging_cost(self, regions: Regions) -> Floats:
        one, other = regions.areas[regions.first], regions.areas[regions.second]
        return boundary_strengths(regions) * (one * other / (one + other)) ** self.size_exponent
