"""Finding every object in a field, with no marks."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.core.grid import edge_count
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.instances.attempt import Attempt
from graphcut_cli.imaging.instances.emptiness import shows_objects
from graphcut_cli.imaging.instances.odd_sizes import add_objects, missed_radii
from graphcut_cli.imaging.instances.signals import guesses
from graphcut_cli.imaging.pose import Pose
from graphcut_cli.imaging.segmentation import Objects
from graphcut_cli.kernels.tallies import count_labels, relabel


@dataclass(frozen=True)
class Settings:
    least_confidence: float = 0.35  # of an object that is kept
    plain_height: float = 0.6  # of the typical one; a clump as high is kept however doubtful
    convincing: float = 0.78  # the mean confidence from which no unlikely guess is tried,
    larger: tuple[float, ...] = (2, 4)  # nor these multiples of the radius
    tolerated_ratios: tuple[float, float] = (0.72, 1.25)  # of the radius found to the one assumed
    least_ratio: float = 0.5  # under which an attempt is never convincing
    retry_merit: float = 0.9  # the share of its merit that an attempt at a better size may lose
    structure_radius: float = 10  # pixels; if nothing is found above it, half of it is tried
    retries: int = 2
    trial_side: int = 768
    trial_objects: int = 20
    trial_confidence: float = 0.85


SETTINGS = Settings()


def find_instances(image: Image, diameter: float | None = None) -> Objects:
    """Label each object from 1. `diameter` is a typical one's width, in columns."""
    pose = Pose.of(image.samples)
    objects = objects_of(best_attempt(pose.image(image), diameter), any_size=diameter is None)
    return replace(objects, image=image, labels=pose.applied(objects.labels))


def best_attempt(image: Image, diameter: float | None = None) -> Attempt:
    """A large field's guesses are tried on its middle, if that has enough objects to tell."""
    side = SETTINGS.trial_side
    if image.shape[-2] * image.shape[-1] > 4 * side**2:
        starts = [max(size - side, 0) // 2 for size in image.shape[-2:]]
        middle = (..., *(slice(start, start + side) for start in starts))
        trial, signal = _best_within(image, middle, diameter)
        sure_count = np.count_nonzero(trial.confidence >= SETTINGS.trial_confidence)
        if sure_count >= SETTINGS.trial_objects:
            return Attempt(image, signal, trial.radius)
    return _best_within(image, (...,), diameter)[0]


def objects_of(attempt: Attempt, any_size: bool = True) -> Objects:
    kept = _kept(attempt)
    labels, confidence = attempt.labels(kept), attempt.confidence[kept]
    for radius in missed_radii(attempt, kept) if any_size else []:
        confidence = np.append(confidence, add_objects(attempt, radius, labels, len(confidence)))
    objects = Objects(
        image=attempt.image,
        labels=labels,
        value=float(attempt.energy),
        details={"confidence": confidence.astype(float).round(3).tolist()},
        node_count=labels.size,
        edge_count=edge_count(labels.shape),
    )
    return without_gaps(objects)


def without_gaps(objects: Objects) -> Objects:
    """Close up the numbers of objects that have lost all their pixels. Changes the labels."""
    labels, confidence = objects.labels, objects.details["confidence"]
    remains = count_labels(labels.ravel(), len(confidence) + 1)[1:] > 0
    if not remains.all():
        relabel(labels.reshape(-1), np.cumsum(np.append(0, remains), dtype=np.int32))
    return replace(objects, details={"confidence": list(compress(confidence, remains))})


def _best_within(
    image: Image, window: tuple[Any, ...], diameter: float | None
) -> tuple[Attempt, Floats]:
    """The best attempt at a part of the image, and its signal over the whole."""
    valid = None if image.valid is None else image.valid[window]
    part = replace(image, samples=image.samples[(*window, slice(None))], valid=valid)
    best: tuple[Attempt, Floats] | None = None
    for signal, radius, is_likely in guesses(image):
        if best and not is_likely and _is_convincing(best[0]):
            break
        attempt = Attempt(
            part, np.ascontiguousarray(signal[window]), radius if diameter is None else diameter / 2
        )
        if diameter is None:
            attempt = _at_own_size(attempt)
            if best is None and radius > SETTINGS.structure_radius and not shows_objects(attempt):
                # The survey may have measured the tissue that the objects lie in.
                within = Attempt(part, attempt.signal, SETTINGS.structure_radius / 2)
                attempt = max(attempt, within, key=_rank)
        if best is None or _rank(attempt) > _rank(best[0]):
            best = attempt, signal
    assert best is not None
    return best


def _at_own_size(attempt: Attempt) -> Attempt:
    """Try again while the objects found are not of the size that was assumed."""
    image, signal, radius = attempt.image, attempt.signal, attempt.radius
    if not _is_convincing(attempt):
        # The survey may have measured their texture, or the gaps between them.
        larger = [Attempt(image, signal, radius * ratio) for ratio in SETTINGS.larger]
        attempt = max([attempt, *larger], key=_rank)
    for _ in range(SETTINGS.retries):
        least, most = SETTINGS.tolerated_ratios
        if least < attempt.found_radius / attempt.radius < most:
            break
        again = Attempt(image, signal, attempt.found_radius)
        if again.merit < SETTINGS.retry_merit * attempt.merit:
            break
        attempt = again
    return attempt


def _is_convincing(attempt: Attempt) -> bool:
    is_sized = attempt.found_radius > SETTINGS.least_ratio * attempt.radius
    return is_sized and attempt.mean_confidence >= SETTINGS.convincing


def _rank(attempt: Attempt) -> tuple[bool, float]:
    return shows_objects(attempt), attempt.merit


def _kept(attempt: Attempt) -> Mask:
    kept = attempt.confidence >= SETTINGS.least_confidence
    if attempt.mean_confidence >= SETTINGS.convincing:
        is_whole = (attempt.widths > attempt.radius) & (attempt.at_edge == 0)
        kept |= is_whole & (attempt.heights > SETTINGS.plain_height)
    return kept & shows_objects(attempt)
