"""`mincut` with marks: objects cut out of an image or a volume."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from graphcut_cli.checks import require_number, require_switch
from graphcut_cli.feedback import UsageError, note
from graphcut_cli.methods.method import Method

if TYPE_CHECKING:
    from graphcut_cli.files.networks.options import NetworkOptions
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

        if self.instances and not self.auto:
            from graphcut_cli.imaging.instances.separating import one_for_each_click

            marks = one_for_each_click(marks)
        objects = (cut_subject if self.auto else cut_objects)(image, marks, self.exact, sight)
        if marks.object_count and not objects.labels.any():
            ways = "--pretrained, " * (sight is None) + "--box or --scribbles"
            note(f"no object stands out from the background. Try {ways}.")
        return self._finished(objects, marks)

    def count(self, image: "Image", marks: "Marks", networks: "NetworkOptions") -> "Objects":
        """`--instances` with no mark on any object. A click off them drops the one under it."""
        from graphcut_cli.imaging.instances.finding import find_instances, without_gaps

        objects = find_instances(image, self.diameter)
        if not objects.labels.any():
            note("no object stands out from the background. If there are some, give --diameter.")
        elif networks.pretrained:
            objects = self._outlined(objects, networks)
        for x, y in marks.sketch(1).avoided:
            objects.labels[objects.labels == objects.labels[y, x]] = 0
            objects = without_gaps(objects)
        return _with_count(objects)

    def _outlined(self, objects: "Objects", networks: "NetworkOptions") -> "Objects":
        from graphcut_cli.imaging.instances.things import are_things, whole_things

        if are_things(objects) and (sight := networks.sight_of(objects.image, self.jobs)):
            return whole_things(objects, sight)
        note("the networks count only a few objects in a colour photo, so they were not used.")
        return objects

    def cut_like(
        self, image: "Image", marks: "Marks", likeness: "Likeness", sight: "Sight | None"
    ) -> "Objects":
        from graphcut_cli.imaging.likeness.finding import cut_like

        objects = cut_like(image, likeness, marks, self.exact, sight)
        if not objects.labels.any():
            note("nothing here is like the examples.")
        return self._finished(objects, marks)

    def _finished(self, objects: "Objects", marks: "Marks") -> "Objects":
        objects = replace(objects, provenance=marks.provenance)
        if not self.instances:
            return objects
        from graphcut_cli.imaging.instances.separating import separate_instances

        return _with_count(separate_instances(objects, self.diameter))


def _with_count(objects: "Objects") -> "Objects":
    """Whoever asks for instances wants their number, and has no use for an energy."""
    return replace(objects, value=int(objects.labels.max()))
