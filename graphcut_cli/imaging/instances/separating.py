"""Parting what marks or an example found into its separate and touching objects."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.grid import Grid
from graphcut_cli.imaging.filters import grow
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.instances.attempt import LEAST_RADIUS, lattice_of, typical_depth
from graphcut_cli.imaging.instances.lattice import sample
from graphcut_cli.imaging.instances.outlines import labels_within
from graphcut_cli.imaging.instances.parting import Pieces
from graphcut_cli.imaging.instances.relief import Relief
from graphcut_cli.imaging.instances.scaling import channels_of
from graphcut_cli.imaging.measures import Measures
from graphcut_cli.imaging.objects.marks import Identity, Marks
from graphcut_cli.imaging.objects.provenance import Provenance
from graphcut_cli.imaging.segmentation import Objects


@dataclass(frozen=True)
class Settings:
    margin: int = 16  # pixels of background around a label, which show what it stands out from
    mask_share: float = 0.5  # of the signal; the rest is the image's own contrast
    most_misfit: float = 0.08  # beside ellipses, of parts that are objects and not limbs,
    field_objects: int = 6  # if there are this many of them;
    most_lone_misfit: float = 0.02  # fewer may be a head and a body
    least_size: float = 0.35  # in radii; a smaller part counts against its parting


SETTINGS = Settings()


def one_for_each_click(marks: Marks) -> Marks:
    """Where typed clicks are all the marks, each is on an object of its own."""
    first = marks.sketch(1)
    if marks.provenance.path or marks.painted is not None or first.box or not first.points:
        return marks
    return replace(marks, sketches=tuple(replace(first, points=(each,)) for each in first.points))


def separate_instances(objects: Objects, diameter: float | None = None) -> Objects:
    """Give each object a label of its own, with the class and confidence of the one it was in."""
    image, channels = objects.image, channels_of(objects.image)
    labels = np.zeros_like(objects.labels)
    sources: list[int] = []
    for number, window in _windows(objects.labels).items():
        mask = objects.labels[window] == number
        signal = _signal([channel[window] for channel in channels], mask)
        parts = _parts(replace(image, samples=image.samples[window]), signal, mask, diameter)
        np.add(parts, len(sources), out=labels[window], where=mask)
        sources += [number - 1] * int(parts.max())
    details = dict(objects.details)
    if "confidence" in details:
        details["confidence"] = [details["confidence"][source] for source in sources]
    identities, provenance = _origins(objects, sources)
    return replace(
        objects, labels=labels, details=details, identities=identities, provenance=provenance
    )


def _parts(image: Image, signal: Floats, mask: Mask, diameter: float | None) -> Ints:
    """Number the mask's connected pieces, and part those that are clumps of compact objects."""
    cells = Grid(mask)
    clump = cells.pieces(np.ones(cells.size, bool))
    radius = _radius(image, mask, clump) if diameter is None else diameter / 2
    relief = Relief(signal, lattice_of(image, max(radius, LEAST_RADIUS)))
    small = relief.lattice.resampled(mask.astype(np.float32)) > 0.5
    pieces = Pieces(small, relief.maps(), relief.lattice)
    pieces.join_likely()
    part = _spread(labels_within(pieces.labels(np.arange(pieces.count) + 1), mask)[mask], cells)

    shapes = pieces.body_features()
    misfit = np.exp(shapes["misfit"]) + (shapes["size"] < np.log(SETTINGS.least_size))
    misfits = np.append(1, misfit.clip(max=0.5))[part]
    is_field = np.count_nonzero(misfit < SETTINGS.most_misfit) >= SETTINGS.field_objects
    most = SETTINGS.most_misfit if is_field else SETTINGS.most_lone_misfit
    is_parted = np.bincount(clump, misfits) < most * np.bincount(clump)
    keys = clump.astype(np.int64) * (pieces.count + 1) + part * is_parted[clump]
    parts = np.zeros(mask.shape, np.int32)
    parts[mask] = np.unique(keys, return_inverse=True)[1] + 1
    return parts


def _spread(part: Ints, cells: Grid) -> Ints:
    """Cells too thin for the working size take a neighbour's part."""
    part = np.append(0, part)
    lacking = np.flatnonzero(part == 0)[1:]
    while (beside := part[cells.neighbor[lacking]].max(axis=1)).any():
        part[lacking], lacking = beside, lacking[beside == 0]
    return part[1:]


def _radius(image: Image, mask: Mask, clump: Ints) -> float:
    unit = max(mask.shape) / 20  # so that no depth is past what is measured
    deepest = np.zeros(clump.max() + 1, np.float32)
    np.maximum.at(deepest, clump, lattice_of(image, unit).depths(mask)[mask])
    return unit * typical_depth(deepest, np.bincount(clump).astype(float))


def _signal(channels: list[Floats], mask: Mask) -> Floats:
    """The mask, shaded by how far each pixel's colour is from the surroundings' towards its own."""
    around = grow(mask, 3) & ~mask
    if not around.any():
        return mask.astype(np.float32)
    inside, outside = (
        np.array([np.median(sample(channel[side])) for channel in channels])
        for side in (mask, around)
    )
    way = (inside - outside) / (np.sum((inside - outside) ** 2) + 1e-4)
    shade = (np.tensordot(way, channels, 1) - way @ outside).clip(0, 3)
    return (mask * (SETTINGS.mask_share + (1 - SETTINGS.mask_share) * shade)).astype(np.float32)


def _windows(labels: Ints) -> dict[int, tuple[slice, ...]]:
    """Around each label that has pixels."""
    measures = Measures(labels)
    firsts, ends = measures.box
    firsts, ends = (firsts.T - SETTINGS.margin).clip(0), ends.T + SETTINGS.margin
    return {
        number: tuple(map(slice, first, end))
        for number, first, end in zip(measures.parts.tolist(), firsts, ends, strict=True)
    }


def _origins(objects: Objects, sources: list[int]) -> tuple[tuple[Identity, ...], Provenance]:
    """An id and a marks file's other fields are one object's, so only its first part has them."""
    known, fields = dict(enumerate(objects.identities)), dict(enumerate(objects.provenance.objects))
    identities, kept = [], []
    for before, source in pairwise([-1, *sources]):
        identity = known.get(source, Identity())
        identities.append(identity._replace(id=None) if source == before else identity)
        kept.append({} if source == before else fields.get(source, {}))
    return tuple(identities), replace(objects.provenance, objects=tuple(kept))
