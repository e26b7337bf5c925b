"""An image's graph, and the way back from its nodes to pixels."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Bytes, Floats, Ints, Mask
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.partition import Partition, largest_first
from graphcut_cli.imaging.filters import rim_of
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.pose import AS_IT_LIES, Pose
from graphcut_cli.imaging.resampling import resize_labels
from graphcut_cli.imaging.segmentation import Segmentation
from graphcut_cli.imaging.segments.painting import enlarge, paint
from graphcut_cli.kernels.edges import components
from graphcut_cli.kernels.tallies import count_labels


@dataclass(frozen=True)
class Settings:
    speck_share: float = 0.0005  # of the image's area
    subject_lead: float = 0.5  # the share of the best chance from which a place is the subject,
    subject_doubt: float = 0.1  # and how far from that share a node is still on neither side
    side_sharpness: float = 8  # how fast the tie between two nodes falls as their sides differ
    kin_sharpness: float = 2  # the power of their affinity, by which nodes share their exposure


SETTINGS = Settings()


class Limits(NamedTuple):
    """The dearest split that is still made, by each criterion."""

    normalized: float
    average: float


@dataclass(frozen=True, eq=False, kw_only=True)
class ImageGraph:
    image: Image
    graph: Graph
    node_map: Ints  # the node at each pixel of the first level
    levels: list[Bytes]  # the picture from that size up to its full size
    pose: Pose = AS_IT_LIES  # of those, and of the map
    touching: tuple[Ints, Ints]  # the pairs of nodes that share a border
    affinity: Floats  # of each edge, from 0 to 1, whatever its nodes' sizes
    edge_affinity: float  # from which two nodes count as joined, for methods without weights
    is_of_pixels: bool = False  # rather than of regions
    limits: Limits | None = None  # without them, the default is one split
    subject: Floats | None = None  # each node's chance of showing it, if a network has looked

    def around_subject(self) -> "ImageGraph":
        """Tie the subject's nodes together, and the rest, so that a cut in two parts them."""
        if self.subject is None:
            return self
        graph = self.graph
        lead = self.subject / self.subject.max() - SETTINGS.subject_lead
        side = 1 / (1 + np.exp(-lead / SETTINGS.subject_doubt))
        tie = np.exp(-SETTINGS.side_sharpness * np.abs(side[graph.tail] - side[graph.head]))
        area = np.sqrt(graph.self_weight)  # as a region's tie to itself is its area squared
        weight = graph.weight + area[graph.tail] * area[graph.head] * tie
        return replace(self, graph=replace(graph, weight=weight))

    def adopt(self, labels: Ints, least: float) -> Ints:
        """Give every node a part: that of the nodes most like it, or else a new one."""
        # A node of a cluster follows that cluster's first node. A loose one follows its likest
        # neighbour, and as it follows only one, no two clusters are ever linked.
        _, first_nodes, cluster = np.unique(labels, return_index=True, return_inverse=True)
        leader = np.where(labels == 0, self._likest_neighbors(least), first_nodes[cluster])
        return _followings(leader) + 1

    def connected_segments(self, labels: Ints) -> Ints:
        """Make each connected piece a part, but give specks to the neighbour most like them."""
        one, other = self.touching
        same = labels[one] == labels[other]
        count, pieces = components(len(labels), one[same], other[same])
        draft = enlarge(pieces.take(self.node_map), self.levels[:3])
        is_speck = count_labels(draft.ravel(), count) < SETTINGS.speck_share * draft.size
        if is_speck.any() and not is_speck.all():
            pieces = self._absorb(pieces, is_speck)
        return largest_first(pieces + 1)

    def segmentation(self, partition: Partition) -> "Segments":
        valid = None if self.image.valid is None else self.pose.applied(self.image.valid)
        labels = self.pose.applied(paint(partition.labels.take(self.node_map), self.levels, valid))
        return Segments(
            image=self.image,
            labels=labels,
            value=partition.value,
            details=partition.details,
            node_count=self.graph.node_count,
            edge_count=self.graph.edge_count,
            built=self,
            partition=partition,
        )

    def _likest_neighbors(self, least: float) -> Ints:
        """The far end of each node's best edge; or the node itself, if that is under `least`."""
        graph = self.graph
        nodes = np.concatenate([graph.tail, graph.head])
        neighbors = np.concatenate([graph.head, graph.tail])
        affinity = np.tile(self.affinity, 2)
        best = np.full(graph.node_count, float(least))
        np.maximum.at(best, nodes, affinity)
        is_best = affinity == best[nodes]
        likest = np.arange(graph.node_count, dtype=np.int32)
        likest[nodes[is_best]] = neighbors[is_best]
        return likest

    def _absorb(self, pieces: Ints, is_speck: Mask) -> Ints:
        """Join each speck to the touching piece that it has the most weight to."""
        count = len(is_speck)
        merged = self.graph.adjacency.contract(pieces, count)
        tails, heads = merged.tails().astype(np.int64), merged.neighbor
        one, other = (pieces[side].astype(np.int64) for side in self.touching)
        touching_pairs = np.concatenate([one * count + other, other * count + one])
        touches = np.isin(tails * count + heads, touching_pairs)
        arcs = np.flatnonzero(touches & is_speck[tails])
        # From worst to best, so that each speck's best arc is written last.
        arcs = arcs[np.lexsort((merged.weight[arcs], ~is_speck[heads[arcs]]))]
        leader = np.arange(count, dtype=np.int32)
        leader[tails[arcs]] = heads[arcs]
        return _followings(leader)[pieces]


@dataclass(frozen=True, eq=False, kw_only=True)
class Segments(Segmentation):
    """A segmentation that was painted from a partition of the image's graph."""

    built: ImageGraph
    partition: Partition

    def seen_subject(self) -> tuple[int, ...]:
        """The parts that are nearly as likely to show the subject as the likeliest; never all."""
        if self.built.subject is None:
            return ()
        labels = resize_labels(self.built.pose.applied(self.labels), self.built.node_map.shape)
        labels = labels.ravel()
        parts = np.unique(labels[labels > 0])
        if len(parts) < 2:
            return ()
        totals = np.bincount(labels, self.built.subject[self.built.node_map].ravel())
        chances = totals[parts] / np.bincount(labels)[parts]
        kept = chances > SETTINGS.subject_lead * chances.max()
        kept[chances.argmin()], kept[chances.argmax()] = False, True
        return tuple(parts[kept].tolist())

    def exposure(self) -> Floats | None:
        """The share of the edge over the share of the area, of all that may share its segment."""
        built = self.built
        if built.is_of_pixels or not built.affinity.any():
            return None
        graph, nodes, kinship = built.graph, built.node_map, built.affinity**SETTINGS.kin_sharpness

        def pooled_shares(places: Ints) -> Floats:
            shares = np.bincount(places.ravel(), minlength=graph.node_count) / places.size
            ways = [(graph.tail, graph.head), (graph.head, graph.tail)]
            return shares + sum(
                np.bincount(here, kinship * shares[there], len(shares)) for here, there in ways
            )

        return built.pose.applied((pooled_shares(rim_of(nodes)) / pooled_shares(nodes))[nodes])

    def eigenvectors(self) -> Floats:
        """Each pixel's entry in each vector, along the last axis."""
        assert self.partition.eigenvectors is not None
        nodes = self.built.pose.applied(resize_labels(self.built.node_map, self.image.shape))
        return self.partition.eigenvectors.astype(np.float32)[nodes] * (self.labels > 0)[..., None]


def _followings(leader: Ints) -> Ints:
    """Number the groups that form when each node joins its leader."""
    nodes = np.arange(len(leader), dtype=np.int32)
    return components(len(leader), nodes, leader.astype(np.int32))[1]
