"""`mincut` with marks: objects cut out of an image or a volume."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphcut_cli.checks import require_switch
from graphcut_cli.feedback import note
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

    def __post_init__(self) -> None:
        super().__post_init__()
        require_switch("--auto", self.auto)
        require_switch("--exact", self.exact)

    def cut_out(self, image: "Image", marks: "Marks", sight: "Sight | None") -> "Objects":
        from graphcut_cli.imaging.objects.correcting import cut_subject
        from graphcut_cli.imaging.objects.cutting import cut_objects

        objects = (cut_subject if self.auto else cut_objects)(image, marks, self.exact, sight)
        if marks.object_count and not objects.labels.any():
            note("no object stands out from the background. Mark it with --scribbles.")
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
        return renumbered(objects, likeness.numbers)
