"""The result of cutting an image, whichever road led to it."""

from dataclasses import dataclass, field

from graphcut_cli.core.arrays import Floats, Ints
from graphcut_cli.core.partition import Details
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.marks import Identity, Marks
from graphcut_cli.imaging.objects.provenance import Provenance


@dataclass(frozen=True, eq=False, kw_only=True)
class Segmentation:
    image: Image
    labels: Ints  # a part for each pixel, or 0 for none
    value: float
    details: Details = field(default_factory=dict)
    node_count: int  # of the graph that was cut
    edge_count: int

    def seen_subject(self) -> tuple[int, ...]:
        """The parts that a pretrained network takes for the subject, if one has looked."""
        return ()

    def exposure(self) -> Floats | None:
        """A small map of how much each place goes with the picture's edge, if that is known."""
        return None


@dataclass(frozen=True, eq=False, kw_only=True)
class Objects(Segmentation):
    """A segmentation that was cut on the pixels themselves. Part 0 is the background."""

    identities: tuple[Identity, ...] = ()  # of parts 1, 2, ..., as far as they have one
    marks: Marks | None = None  # which also hold in the opacity
    provenance: Provenance = field(default_factory=Provenance)
