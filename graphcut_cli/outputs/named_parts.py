"""A flat image's parts with all that is known of them, for the outputs that list polygons."""

from dataclasses import dataclass

from graphcut_cli.core.arrays import Ints
from graphcut_cli.feedback import InputError
from graphcut_cli.imaging.objects.marks import Identity
from graphcut_cli.imaging.objects.provenance import Fields, Provenance
from graphcut_cli.imaging.segmentation import Objects, Segmentation
from graphcut_cli.outputs.rendering import Rendering


@dataclass(frozen=True, eq=False)
class Parts:
    result: Segmentation
    labels: Ints  # of the parts that are kept
    identities: tuple[Identity, ...] = ()
    provenance: Provenance = Provenance()  # noqa: RUF009

    @classmethod
    def of(cls, rendering: Rendering, option: str) -> "Parts":
        result = rendering.result
        if result.image.is_volume:
            raise InputError(f"{option} is not for volumes. Use --labels or --mask.")
        labels = result.labels if rendering.style.keep is None else result.labels * rendering.mask
        if isinstance(result, Objects):
            return cls(result, labels, result.identities, result.provenance)
        return cls(result, labels)

    def identity(self, part: int) -> Identity:
        return self.identities[part - 1] if part <= len(self.identities) else Identity()

    def fields(self, part: int) -> Fields:
        objects = self.provenance.objects
        return objects[part - 1] if part <= len(objects) else {}

    def name(self, part: int) -> str:
        """Of its class, which labelme and COCO cannot do without."""
        name, category, _ = self.identity(part)
        if name is None and category is not None:
            return str(category)
        return name or ("object" if isinstance(self.result, Objects) else "segment")

    def confidence(self, part: int) -> float | None:
        confidences = self.result.details.get("confidence", [])
        return confidences[part - 1] if part <= len(confidences) else None
