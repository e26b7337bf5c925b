"""One label map from objects that were cut one by one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes, Floats, Ints, Mask, Shape
from graphcut_cli.core.expansion import expansion
from graphcut_cli.core.grid import HARD, UNIT, edge_count
from graphcut_cli.imaging.filters import grow
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.marks import Identity
from graphcut_cli.imaging.objects.mixture import Mixture, quadratic_terms, spread_sample
from graphcut_cli.imaging.objects.scene import (
    colors_of,
    weighted_grid,
)
from graphcut_cli.imaging.resampling import resize_labels, shape_with_area
from graphcut_cli.imaging.segmentation import Objects


@dataclass(frozen=True)
class Settings:
    sureness: float = 16  # the most that an object's own odds count
    odds_weight: float = 0.7
    color_weight: float = 0.5
    color_components: int = 5
    need_weight: float = 1.3  # of the log of the share that an object has to itself
    smoothness: float = 5
    judged_area: int = 200 * 200  # the most places at which a claim's strength is worked out
    settled_lead: float = 8  # a claim that is weaker by more is not given to the cut


SETTINGS = Settings()


class Cut(NamedTuple):
    """One object, as if there were no other."""

    window: tuple[slice, ...]
    mask: Mask  # over the window,
    odds: Floats  # and so are these log odds, at any size
    energy: float
    confidence: float

    @classmethod
    def nothing(cls, shape: Shape, confidence: float = 0) -> "Cut":
        empty = np.zeros((0,) * len(shape), np.float32)
        return cls((slice(0, 0),) * len(shape), empty > 0, empty, 0, confidence)

    def painted(self, shape: Shape) -> Mask:
        """The mask over the whole image."""
        whole = np.zeros(shape, bool)
        whole[self.window] = self.mask
        return whole


def whole_window(shape: Shape) -> tuple[slice, ...]:
    return tuple(slice(0, side) for side in shape)


def settled(image: Image, cuts: Sequence[Cut], identities: Sequence[Identity] = ()) -> Objects:
    """Label the objects 1, 2, ... Where several have a pixel, a cut with many labels decides."""
    labels, is_contested = np.zeros(image.shape, np.int32), np.zeros(image.shape, bool)
    for number, cut in enumerate(cuts, 1):
        if number > 1:
            is_contested[cut.window] |= cut.mask & (labels[cut.window] > 0)
        np.copyto(labels[cut.window], number, where=cut.mask)
    rivals = {
        number: cut
        for number, cut in enumerate(cuts, 1)
        if (is_contested[cut.window] & cut.mask).any()
    }
    if rivals:
        _decide(image.appearance, rivals, is_contested, labels)
    ousted = {number for number, cut in rivals.items() if number not in labels[cut.window]}
    confidences = [
        0 if at in ousted else round(cut.confidence, 3) for at, cut in enumerate(cuts, 1)
    ]
    return Objects(
        image=image,
        labels=labels,
        value=float(sum(cut.energy for cut in cuts)),
        details={"confidence": confidences},
        node_count=labels.size,
        edge_count=edge_count(labels.shape),
        identities=tuple(identities),
    )


def _decide(pixels: Bytes, cuts: dict[int, Cut], is_contested: Mask, labels: Ints) -> None:
    """Each pixel starts with its strongest claim, and each object in turn takes what it should."""
    held = np.where(is_contested, np.float32(-np.inf), np.float32(HARD))  # by the present label
    claims = {}
    for number, cut in cuts.items():
        claims[number] = _claims(cut, pixels[cut.window], is_contested[cut.window])
        strength = _at_full_size(claims[number], cut)
        _take(number, cut, strength, strength > held[cut.window], labels, held)
    for number, cut in cuts.items():
        strength, present = _at_full_size(claims[number], cut), labels[cut.window]
        gains = strength - held[cut.window] - 2 / UNIT  # so that a tie changes nothing
        is_open = (gains > -SETTINGS.settled_lead) & (present != number)
        if is_open.any():
            taken = _expanded(number, pixels[cut.window], present, gains, is_open)
            _take(number, cut, strength, taken, labels, held)


def _take(number: int, cut: Cut, strength: Floats, taken: Mask, labels: Ints, held: Floats) -> None:
    np.copyto(labels[cut.window], number, where=taken)
    np.copyto(held[cut.window], strength, where=taken)


def _expanded(number: int, pixels: Bytes, labels: Ints, gains: Floats, is_open: Mask) -> Mask:
    """The open pixels that a cut gives to this object."""
    chosen = grow(is_open)
    cells, weights = weighted_grid(pixels, chosen, SETTINGS.smoothness)
    gains = np.where(is_open[chosen], gains[chosen], np.float32(-HARD))
    taken = np.zeros_like(chosen)
    taken[chosen] = expansion(cells, weights, labels[chosen], number, gains)
    return taken & is_open


def _at_full_size(claims: Floats, cut: Cut) -> Floats:
    return np.where(cut.mask, resize_labels(claims, cut.mask.shape), np.float32(-np.inf))


def _claims(cut: Cut, pixels: Bytes, is_contested: Mask) -> Floats:
    """How strongly an object asks for each place: by its odds, its colours and its position."""
    shape = (*cut.mask.shape[:-2], *shape_with_area(cut.mask.shape[-2:], SETTINGS.judged_area))
    alone = cut.mask & ~is_contested
    own_share = np.count_nonzero(alone) / np.count_nonzero(cut.mask)
    # A cup lies wholly in its table's box. The table can spare those pixels; the cup cannot.
    need = -np.log(own_share + 0.01)

    typical = pixels[_sample_of(alone if own_share > 0.1 else cut.mask)]
    model = Mixture.fit(quadratic_terms(colors_of(typical)), SETTINGS.color_components)
    color = model.log_density(quadratic_terms(colors_of(resize_labels(pixels, shape))))
    place = _place_density(cut.mask, shape)
    odds = resize_labels(cut.odds, shape).ravel().clip(0, SETTINGS.sureness)
    strength = SETTINGS.odds_weight * odds + SETTINGS.color_weight * color.clip(-16) + place
    return (strength + SETTINGS.need_weight * need).astype(np.float32).reshape(shape)


def _sample_of(mask: Mask) -> tuple[Array, ...]:
    return np.unravel_index(spread_sample(np.flatnonzero(mask)), mask.shape)


def _place_density(mask: Mask, shape: Shape) -> Floats:
    """The log density of each place in a grid of this shape, if the mask were a Gaussian."""
    own = np.array(_sample_of(mask)) + 0.5
    steps = np.divide(mask.shape, shape)[:, None]
    places = (np.indices(shape).reshape(len(shape), -1) + 0.5) * steps
    spread = np.cov(own, bias=True) + np.eye(len(shape))
    offsets = places - own.mean(axis=1, keepdims=True)
    distances = (np.linalg.inv(spread) @ offsets * offsets).sum(axis=0)
    return -(distances.clip(0, 30) + np.log(np.linalg.det(spread))) / 2
