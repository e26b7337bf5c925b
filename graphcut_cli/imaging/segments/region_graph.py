"""A photo as a graph of about 200 regions, each pair weighted by its odds of sharing a segment."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.core.graph import Graph, renumber_kept
from graphcut_cli.imaging.filters import is_drawing
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.pose import AS_IT_LIES, Pose
from graphcut_cli.imaging.regions.meaning import Meaning
from graphcut_cli.imaging.regions.pair_features import boundary_paths
from graphcut_cli.imaging.regions.view import Judgement, View
from graphcut_cli.imaging.resampling import pyramid, resize_labels, shape_with_area
from graphcut_cli.imaging.segments.image_graph import ImageGraph, Limits

if TYPE_CHECKING:
    from graphcut_cli.imaging.shapes.sight import Sight


@dataclass(frozen=True)
class Settings:
    # The first view gives the regions. The coarser ones see texture as flat colour, and their
    # mistakes are different ones, so the mean of all three is better than any.
    views: tuple[View, ...] = (
        View(area=241 * 161, superpixels=1000, regions=200),
        View(area=15_500, superpixels=800, regions=160),
        View(area=6_600, superpixels=600, regions=130),
    )
    sharpness: float = 6  # the power of the probability in an edge's weight
    # The default threshold of HCS, and where ncut stops. Both are fitted on BSDS500 train.
    edge_affinity: float = 0.4
    limits: Limits = Limits(normalized=0.1, average=0.4)  # noqa: RUF009
    max_regions: int = 1500  # all pairs are compared, so more would take gigabytes


SETTINGS = Settings()
PRETRAINED = Settings(limits=Limits(normalized=0.13, average=0.4))


def region_graph(image: Image, least_nodes: int, sight: "Sight | None") -> ImageGraph:
    settings, meaning = (SETTINGS, None) if sight is None else (PRETRAINED, _meaning(sight))
    finest, *coarser = settings.views
    count = max(finest.regions, min(least_nodes * 3 // 2, settings.max_regions))
    finest = replace(finest, superpixels=max(finest.superpixels, 2 * count), regions=count)
    # With the network's features, the regions are steady either way round.
    pose = Pose.of(image.appearance) if sight is None else AS_IT_LIES
    levels = pyramid(pose.applied(image.appearance), shape_with_area(image.shape, finest.area))
    judged = finest.judge(levels, meaning)
    regions, region_map, same = judged
    # A small image looks the same in several views.
    coarser = [view for view in coarser if view.area < region_map.size]
    for view in coarser:
        same = same + _carried_over(view.judge(levels, meaning), judged)

    shown = _shown_regions(image, judged, pose)
    # A region with nothing to show goes with the nearest one that has.
    node = renumber_kept(shown)
    if not shown.all():
        node[~shown] = boundary_paths(regions)[~shown][:, shown].argmin(axis=1)
    area = regions.areas[shown] / regions.areas.mean(dtype=float)
    tail, head = (end.astype(np.int32) for end in np.triu_indices(len(area), 1))
    same = same[shown][:, shown].astype(float) / (1 + len(coarser))
    affinity = same[tail, head]
    subject = None
    if meaning is not None and not is_drawing(image.appearance):
        # Patches are coarse, so a region takes the mean chance of those that share its segment.
        pooling = same**settings.sharpness * area
        _, traits = meaning.of_regions(regions, region_map.shape)
        subject = pooling @ traits["subject"][shown] / pooling.sum(axis=1)
    both = shown[regions.first] & shown[regions.second]
    return ImageGraph(
        image=image,
        graph=Graph(tail, head, area[tail] * area[head] * affinity**settings.sharpness, area**2),
        node_map=node[region_map],
        pose=pose,
        levels=[levels[0], *levels],  # a first vote at the same size smooths the borders
        touching=(node[regions.first[both]], node[regions.second[both]]),
        affinity=affinity,
        edge_affinity=settings.edge_affinity,
        limits=settings.limits,
        subject=subject,
    )


def _meaning(sight: "Sight") -> Meaning:
    from graphcut_cli.imaging.segments import condensing

    patches = sight.networks.patches(sight.pixels, condensing.SETTINGS.patches)
    return condensing.meaning_of(patches, condensing.fitted_axes())


def _carried_over(coarse: Judgement, fine: Judgement) -> Floats:
    """What one view says of the other's regions, by each one's share in each."""
    rows, columns = fine.regions.count, coarse.regions.count
    coarse_map = resize_labels(coarse.region_map, fine.region_map.shape)
    pairs = fine.region_map.astype(int) * columns + coarse_map
    overlaps = np.bincount(pairs.ravel(), minlength=rows * columns).reshape(rows, columns)
    shares = overlaps.astype(np.float32) / fine.regions.areas[:, None]
    return shares @ coarse.same_segment @ shares.T


def _shown_regions(image: Image, judged: Judgement, pose: Pose) -> Mask:
    """The regions whose pixels are mostly valid."""
    regions, region_map, _ = judged
    if image.valid is None:
        return np.ones(regions.count, bool)
    valid = resize_labels(pose.applied(image.valid), region_map.shape)
    share = np.bincount(region_map[valid], minlength=regions.count) / regions.areas
    return share >= min(share.max(), 0.5)
