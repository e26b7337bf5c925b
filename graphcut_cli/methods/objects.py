"""`mincut` with marks: objects cut out of an image or a volume."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphcut_cli.checks import require_number, require_switch
from graphcut_cli.feedback import UsageError, note
from graphcut_cli.methods.method import Method

if TYPE_CHECKING:
    from graphcut_cli.imaging.image import Image
    from graphcut_cli.imaging.likeness.finding import Likeness
    from graphcut_cli.imaging.objects.marks import Marks
    from graphcut_cli.imaging.segmentation import Objects
    from graphcut_cli.imaging.shapes.sight import Sight


@dataclass(frozen=True, kw_only=True)
class ObjectCut(Method):
    name = "mincut"
    details = ("confidence",)
    auto: bool = False
    exact: bool = False
    instances: bool = False
    diameter: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_switch("--auto", self.auto)
        require_switch("--exact", self.exact)
        require_switch("--instances", self.instances)
        require_number("--diameter", self.diameter, least=2, most=100_000)
        if self.diameter is not None and not self.instances:
            raise UsageError("--diameter needs --instances.")

    def cut_out(self, image: "Image", marks: "Marks", sight: "Sight | None") -> "Objects":
        from graphcut_cli.imaging.objects.correcting import cut_subject
        from graphcut_cli.imaging.objects.cutting import cut_objects

        objects = (cut_subject if self.auto else cut_objects)(image, marks, self.exact, sight)
        if marks.object_count and not objects.labels.any():
            note("no object stands out from the background. Mark it with --scribbles.")
        return self._parted(objects) if self.instances else objects

    def count(self, image: "Image") -> "Objects":
        """`--instances` alone."""
        from graphcut_cli.imaging.instances.finding import find_instances

        objects = find_instances(image, self.diameter)
        if not objects.labels.any():
            note("no object stands out from the background. If there are some, give --diameter.")
        return objects

    def cut_like(
        self, image: "Image", marks: "Marks", likeness: "Likeness", sight: "Sight | None"
    ) -> "Objects":
        from graphcut_cli.imaging.likeness.finding import cut_like, renumbered
        from graphcut_cli.imaging.objects.correcting import with_corrections
        from graphcut_cli.imaging.objects.settling import settled

        cuts, identities = cut_like(image, likeness, sight, self.exact)
        cuts = with_corrections(image, cuts, marks, self.exact, sight)
        objects = settled(image, cuts, identities)
        if not objects.labels.any():
            note("nothing here is like the examples.")
        return self._parted(objects) if self.instances else renumbered(objects, likeness.numbers)

    def _parted(self, objects: "Objects") -> "Objects":
        from graphcut_cli.imaging.instances.separating import separate_instances

        return separate_instances(objects, self.diameter)
