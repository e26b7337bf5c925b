"""Learning the examples once, and cutting what they show out of any image."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from graphcut_cli.core.arrays import Floats, Shape
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.likeness.cutting import field_cut, object_cut
from graphcut_cli.imaging.likeness.examples import Example, Kind, kinds_of
from graphcut_cli.imaging.likeness.patches import PatchLikeness, Sighting
from graphcut_cli.imaging.likeness.pixels import PixelLikeness
from graphcut_cli.imaging.likeness.scale import Sizing
from graphcut_cli.imaging.objects.correcting import with_corrections
from graphcut_cli.imaging.objects.marks import Identity, Marks
from graphcut_cli.imaging.objects.memory import found_unaided
from graphcut_cli.imaging.objects.settling import Cut, settled
from graphcut_cli.imaging.resampling import resize_labels, shape_with_area
from graphcut_cli.imaging.segmentation import Objects

if TYPE_CHECKING:
    from graphcut_cli.imaging.networks.running import Networks
    from graphcut_cli.imaging.shapes.sight import Sight


@dataclass(frozen=True)
class Settings:
    object_area: int = 160 * 160  # that a photo of objects is shrunk to,
    field_area: int = 512 * 512  # and any other example,
    least_thickness: tuple[float, float] = (2.5, 8)  # unless a label gets thinner than this
    patch_thickness: float = 1 / 40  # of the image's side: DINOv2 does not resolve what is thinner
    # Between each two values, the trust in a result rises from 0 to 1.
    object_resemblance: tuple[float, float] = (0.48, 0.8)
    object_odds: tuple[float, float] = (0, 3)  # their mean over the result
    field_resemblance: tuple[float, float] = (0, 0.25)
    cosine: tuple[float, float] = (0.5, 0.75)
    share: tuple[float, float] = (0.3, 0.6)  # of the likeliest patch
    least_trust: float = 0.25  # below which the label is taken to be absent


SETTINGS = Settings()


@dataclass(frozen=True, eq=False, repr=False)
class Likeness:
    """What was learned from the examples. Cutting an image does not change it."""

    kinds: list[Kind]
    pixels: PixelLikeness
    patches: PatchLikeness | None
    is_of_volumes: bool

    @classmethod
    def learn(cls, examples: Sequence[Example], networks: "Networks | None" = None) -> "Likeness":
        kinds = kinds_of(examples)
        pixels = PixelLikeness.learn(examples, kinds, _sizing(kinds))
        patches = None
        if networks and any(map(_suits_patches, kinds)):
            patches = PatchLikeness.learn(examples, [kind.number for kind in kinds], networks)
        return cls(kinds, pixels, patches, any(each.image.is_volume for each in examples))

    @property
    def numbers(self) -> list[int]:
        """The examples' labels, in rising order."""
        return [kind.number for kind in self.kinds]

    def __repr__(self) -> str:
        return f"<Likeness of labels {self.numbers}>"


def cut_like(
    image: Image, likeness: Likeness, marks: Marks, exact: bool, sight: "Sight | None"
) -> Objects:
    """Parts have the examples' numbers. Object N of the marks corrects or adds part N."""
    unaided = found_unaided(lambda: list(_cuts(image, likeness, sight, exact)))
    found = dict(zip(likeness.numbers, unaided, strict=True))
    # The marks of a lone object are for the lowest label, whatever its number.
    marked = range(1, marks.object_count + 1) if marks.object_count > 1 else ()
    numbers = sorted({*found, *marked})
    cuts = [found.get(number, Cut.nothing(image.shape)) for number in numbers]
    cuts = with_corrections(image, cuts, marks, exact, sight)
    objects = settled(image, cuts)

    confidences: list[float | None] = [None] * numbers[-1]
    identities = [Identity()] * numbers[-1]
    for number, cut, confidence in zip(numbers, cuts, objects.details["confidence"], strict=True):
        if number in found:
            confidences[number - 1], identities[number - 1] = confidence, Identity(category=number)
        elif cut.mask.any():
            confidences[number - 1] = confidence
            identities[number - 1] = marks.sketch(number).identity
    labels = np.array([0, *numbers], np.int32).take(objects.labels)
    details = {"confidence": confidences}
    return replace(objects, labels=labels, details=details, identities=tuple(identities))


def _cuts(image: Image, likeness: Likeness, sight: "Sight | None", exact: bool) -> Iterator[Cut]:
    """One for each label, in rising order. It is empty if the image does not show that label."""
    likeness = replace(likeness, pixels=likeness.pixels.suited_to(image))
    sightings = likeness.patches.judge(sight.patches) if likeness.patches and sight else []
    for index, odds in enumerate(likeness.pixels.odds(image)):
        kind = likeness.kinds[index]
        if sight and sightings and _suits_patches(kind):
            yield _by_patches(image, sight, kind, sightings[index], odds, exact)
        else:
            yield _by_pixels(image, likeness, index, odds, exact)


def _by_pixels(image: Image, likeness: Likeness, index: int, odds: Floats, exact: bool) -> Cut:
    is_object = likeness.kinds[index].is_object and not image.is_volume
    cut = object_cut(image, odds, exact) if is_object else field_cut(image, odds)
    resemblance = likeness.pixels.resemblance(index, image, cut.mask)
    if not resemblance:
        return Cut.nothing(image.shape)
    if is_object:
        mean_odds = odds[resize_labels(cut.mask, odds.shape)].mean()
        trust = _ramp(resemblance, SETTINGS.object_resemblance)
        trust *= _ramp(mean_odds, SETTINGS.object_odds)
    else:
        trust = _ramp(resemblance, SETTINGS.field_resemblance)
    if trust < SETTINGS.least_trust:
        return Cut.nothing(image.shape, trust * cut.confidence)
    return cut._replace(confidence=trust * cut.confidence)


def _by_patches(
    image: Image, sight: "Sight", kind: Kind, sighting: Sighting, odds: Floats, exact: bool
) -> Cut:
    from graphcut_cli.imaging.likeness.outlining import guide_odds, outlined

    trust = min(_ramp(sighting.cosine, SETTINGS.cosine), _ramp(sighting.peak, SETTINGS.share))
    if trust < SETTINGS.least_trust:
        return Cut.nothing(image.shape, trust)
    odds = guide_odds(sighting.shares, odds)
    cut = None if kind.is_region else outlined(image, sight, odds, exact)
    cut = cut or object_cut(image, odds, exact, keeps_all=not kind.is_object)
    return cut._replace(confidence=trust * cut.confidence)


def _ramp(value: float, ends: tuple[float, float]) -> float:
    return float(np.interp(value, ends, (0, 1)))


def _suits_patches(kind: Kind) -> bool:
    return kind.is_object or kind.thickness > SETTINGS.patch_thickness * math.sqrt(kind.area)


def _sizing(kinds: Sequence[Kind]) -> Sizing:
    """A photo is framed around its object at any resolution. In a field, a pixel has one size."""
    of_object, of_field = SETTINGS.least_thickness
    if all(kind.is_object for kind in kinds):
        needed = max(kind.area * (of_object / kind.thickness) ** 2 for kind in kinds)
        return partial(shape_with_area, area=max(SETTINGS.object_area, needed))
    share = max(
        max(SETTINGS.field_area / kind.area, (of_field / kind.thickness) ** 2) for kind in kinds
    )
    return partial(_shrunk, share=share)


def _shrunk(shape: Shape, share: float) -> Shape:
    return shape_with_area(shape, max(share * math.prod(shape), 1))
