"""A field of many small objects as a graph: a node for each, and one for their background.

A photo's graph has too few regions for such a field, and its models take the field for a texture.
"""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Ints
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import part_sizes
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.instances.lattice import sample
from graphcut_cli.imaging.instances.signals import survey
from graphcut_cli.imaging.segments.image_graph import ImageGraph


@dataclass(frozen=True)
class Settings:
    blob_share: float = 0.075  # of a picture's contrast, from which objects are looked for;
    dark_blob_share: float = 0.058  # or this, if most of it is
    dark: int = 45  # darker than this, as in fluorescence
    close_up: int = 256  # the side of a second look, at a picture of more than
    large_area: int = 1_000_000  # this many pixels
    glance_confidence: float = 0.5  # of the objects in that look, for a full search
    sure: float = 0.85  # the confidence of an object that counts
    enough: tuple[tuple[int, float], ...] = ((3, 0.85), (8, 0.62))  # of those, and mean confidence
    least_explained: float = 0.75  # the objects' share of all that stands out


SETTINGS = Settings()


def field_graph(built: ImageGraph, segment_count: int) -> ImageGraph | None:
    """None if the image is no such field, or if so many segments are enough for it."""
    if not (_has_blobs(built.levels[0]) or _has_small_blobs(built.levels[-1])):
        return None
    from graphcut_cli.imaging.instances.finding import best_attempt, objects_of

    attempt = best_attempt(built.pose.image(built.image))
    sure_count = np.count_nonzero(attempt.confidence >= SETTINGS.sure)
    is_field = any(
        sure_count >= count and attempt.mean_confidence >= mean for count, mean in SETTINGS.enough
    )
    if not is_field or attempt.explained < SETTINGS.least_explained:
        return None
    labels = objects_of(attempt).labels
    areas = part_sizes(labels)
    if len(areas) <= segment_count:
        return None
    tail, head, length = _borders(labels, len(areas))
    return ImageGraph(
        image=built.image,
        graph=Graph(tail, head, length, areas.astype(float)),
        node_map=labels,
        levels=built.levels[-1:],
        pose=built.pose,
        touching=(tail, head),
        affinity=np.zeros(len(tail)),
        edge_affinity=built.edge_affinity,
    )


def _has_blobs(pixels: Bytes) -> bool:
    """A test that is quick enough for every photo, and that few of them pass."""
    grey = (pixels[..., 0] + pixels[..., 1].astype(np.float32) + pixels[..., 2]) / 3
    is_dark = np.median(sample(grey, 500)) < SETTINGS.dark
    share = SETTINGS.dark_blob_share if is_dark else SETTINGS.blob_share
    bright, dark = survey(grey)
    if not max(bright, dark).strength > share * grey.std() > 0:
        return False
    from graphcut_cli.imaging.instances.attempt import Attempt

    signal = grey / (255 if bright >= dark else -255)
    glance = Attempt(Image(samples=pixels), signal, max(bright, dark).radius)
    likely_count = np.count_nonzero(glance.confidence > SETTINGS.glance_confidence)
    is_likely = (
        likely_count >= SETTINGS.enough[0][0]
        and glance.mean_confidence > SETTINGS.glance_confidence
    )
    return bool(is_likely and glance.explained > SETTINGS.least_explained)


def _has_small_blobs(pixels: Bytes) -> bool:
    """Objects that vanish when a large picture is shrunk."""
    if pixels.shape[0] * pixels.shape[1] <= SETTINGS.large_area:
        return False
    top, left = (max(side - SETTINGS.close_up, 0) // 2 for side in pixels.shape[:2])
    return _has_blobs(pixels[top:, left:][: SETTINGS.close_up, : SETTINGS.close_up])


def _borders(labels: Ints, count: int) -> tuple[Ints, Ints, Floats]:
    """The pairs of parts that touch, and along how many pixels."""
    pairs = []
    for one, other in [(labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])]:
        differs = one != other
        low, high = np.sort([one[differs], other[differs]], axis=0).astype(np.int64)
        pairs.append(low * count + high)
    keys, lengths = np.unique(np.concatenate(pairs), return_counts=True)
    return (keys // count).astype(np.int32), (keys % count).astype(np.int32), lengths.astype(float)
