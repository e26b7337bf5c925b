"""What each label's pixels look like, learned from the examples alone."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Mask, Shape
from graphcut_cli.imaging.filters import borders, grow, scattered
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.likeness.classifier import Classifier
from graphcut_cli.imaging.likeness.cues import REACH, Scale, cues_of
from graphcut_cli.imaging.likeness.examples import IGNORED, Example, Kind
from graphcut_cli.imaging.objects.mixture import spread_sample
from graphcut_cli.imaging.resampling import resize_labels


@dataclass(frozen=True)
class Settings:
    tile: int = 512  # the side that is described at once, which bounds the memory
    most_tiles: int = 12  # of one example, that are learned from
    samples: int = 6000  # from each view of an example
    # The size and the exposure of each view.
    views: tuple[tuple[float, float], ...] = ((1, 1), (1, 1), (0.7, 0.8), (1.35, 1.2))
    # A camera sets its own exposure, but stains and lamps vary far more.
    field_views: tuple[tuple[float, float], ...] = ((1, 0.6), (1, 1.5))
    balance: float = 0.5  # a class is sampled as its area to this power
    backdrops: int = 16
    backdrop_samples: int = 400  # on an object, and as many off it
    backdrop_gap: float = 0.1  # in tones; a backdrop that is nearer to the object teaches nothing
    palette: int = 300  # tones that stand for a label, or for a result
    tone_tolerance: float = 0.06
    chroma_tolerance: float = 0.02
    exposures: tuple[float, ...] = (0.7, 0.8, 0.9, 1, 1.12, 1.25, 1.4)


SETTINGS = Settings()
Sizing = Callable[[Shape], Shape]  # from a plane's shape to the one that it is looked at in


@dataclass(frozen=True, eq=False)
class PixelLikeness:
    scale: Scale
    sizing: Sizing
    classifier: Classifier  # of the background, and then of each label
    palettes: list[Floats]  # some tones of each label

    @classmethod
    def learn(
        cls, examples: Sequence[Example], kinds: Sequence[Kind], sizing: Sizing
    ) -> "PixelLikeness":
        scale = Scale.of(examples, has_background=not any(kind.is_region for kind in kinds))
        scaled = [(each, scale.suited_to(each.image)) for each in examples]
        rng = np.random.default_rng(0)
        are_objects = all(kind.is_object for kind in kinds)
        views = SETTINGS.views if are_objects else SETTINGS.views + SETTINGS.field_views
        drawn = [
            each
            for pair, view in product(scaled, views)
            for each in _samples(*pair, sizing, view, rng)
        ]
        if are_objects:
            drawn += [each for pair in scaled for each in _on_backdrops(*pair, sizing, rng)]
        cues, labels = (np.concatenate(parts) for parts in zip(*drawn, strict=True))
        numbers = [kind.number for kind in kinds]
        classifier = Classifier.fit(cues, np.searchsorted([0, *numbers], labels), len(kinds) + 1)
        palettes = [
            np.concatenate(
                [_palette(each.image, each.labels == number, own, sizing) for each, own in scaled]
            )
            for number in numbers
        ]
        return cls(scale, sizing, classifier, palettes)

    def suited_to(self, image: Image) -> "PixelLikeness":
        return replace(self, scale=self.scale.suited_to(image))

    def odds(self, image: Image) -> Floats:
        """Each label's log odds against its likeliest rival, for each pixel at the working size."""
        planes, shape = image.shape[:-2], self.sizing(image.shape[-2:])
        odds = np.empty((len(self.palettes), *planes, *shape), np.float32)
        for plane in np.ndindex(planes):
            tones = self.scale.tones(image, plane, shape)
            for tile in _tiles(shape):
                cues = _cues_in(tones, tile, self.scale)
                scores = self.classifier.scores(cues.reshape(-1, cues.shape[-1])).T.copy()
                for index, own in enumerate(scores[1:]):
                    lead = own - np.delete(scores, index + 1, axis=0).max(axis=0)
                    odds[index, *plane, *tile] = lead.reshape(cues.shape[:2])
        return odds

    def resemblance(self, index: int, image: Image, found: Mask) -> float:
        """From 0 to 1, how well these pixels' tones match a label's, at the best exposure.

        A classifier only says which class is nearest, even for what is far from them all.
        """
        tones, known = _palette(image, found, self.scale, self.sizing), self.palettes[index]
        if not (len(tones) and len(known)):
            return 0
        known = spread_sample(known, 2 * SETTINGS.palette)
        own = _density(tones, tones)
        return max(
            _density(tones, exposed) / math.sqrt(own * _density(exposed, exposed))
            for exposed in (known * np.float32(each) for each in SETTINGS.exposures)
        )


def _palette(image: Image, mask: Mask, scale: Scale, sizing: Sizing) -> Floats:
    """Some tones under a mask, in tolerances. Of a volume, from the plane that has the most."""
    plane = (int(mask.sum(axis=(1, 2)).argmax()),) if image.is_volume else ()
    shape = sizing(image.shape[-2:])
    cells = spread_sample(np.flatnonzero(resize_labels(mask[plane], shape)), SETTINGS.palette)
    tones = scale.channels(image, plane, shape).reshape(-1, math.prod(shape))[:, cells].T
    lightness, chroma = SETTINGS.tone_tolerance, SETTINGS.chroma_tolerance
    tolerance = (lightness, chroma, chroma) if scale.is_lab else lightness * tones.shape[1] ** 0.5
    return np.divide(tones, tolerance, dtype=np.float32)


def _density(tones: Floats, others: Floats) -> float:
    squares = (tones**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * tones @ others.T
    return float(np.exp(-squares.clip(0, 60) / 2).mean())


def _tiles(shape: Shape) -> list[tuple[slice, ...]]:
    def stretches(size: int) -> list[slice]:
        count = math.ceil(size / SETTINGS.tile)
        return [slice(size * at // count, size * (at + 1) // count) for at in range(count)]

    return list(product(*map(stretches, shape)))


def _cues_in(tones: Floats, tile: tuple[slice, ...], scale: Scale) -> Floats:
    padded = tones[*(slice(max(each.start - REACH, 0), each.stop + REACH) for each in tile)]
    cues = cues_of(padded, scale.is_lab).reshape(*padded.shape[:2], -1)
    firsts = [min(each.start, REACH) for each in tile]
    return cues[
        *(slice(at, at + each.stop - each.start) for at, each in zip(firsts, tile, strict=True))
    ]


def _samples(
    example: Example,
    scale: Scale,
    sizing: Sizing,
    view: tuple[float, float],
    rng: np.random.Generator,
) -> Iterator[tuple[Floats, Array]]:
    """The cues and the labels of some pixels, with the example resized and exposed otherwise."""
    (zoom, exposure), planes = view, example.labels.shape[:-2]
    shape = tuple(max(round(zoom * side), 1) for side in sizing(example.labels.shape[-2:]))
    labels = resize_labels(example.labels, (*planes, *shape))
    places = _telling_places(labels, list(product(np.ndindex(planes), _tiles(shape))))
    groups = [_groups(labels[plane][tile]) for plane, tile in places]
    sizes = np.bincount(np.concatenate(groups))
    shares = sizes**SETTINGS.balance * (np.arange(len(sizes)) > 0)
    rates = SETTINGS.samples * shares / max(shares.sum(), 1) / np.maximum(sizes, 1)
    last_plane, tones = None, np.zeros(0, np.float32)
    for (plane, tile), group in zip(places, groups, strict=True):
        if plane != last_plane:
            last_plane, tones = plane, scale.tones(example.image, plane, shape) * exposure
        chosen = np.repeat(np.arange(len(group)), rng.poisson(rates[group]))
        cells = np.unravel_index(chosen, labels[plane][tile].shape)
        yield _cues_in(tones, tile, scale)[cells], labels[plane][tile][cells]


def _on_backdrops(
    example: Example, scale: Scale, sizing: Sizing, rng: np.random.Generator
) -> Iterator[tuple[Floats, Array]]:
    """The labelled objects on other backdrops, so that they are known apart from their scene."""
    shape = sizing(example.labels.shape)
    tones, labels = scale.tones(example.image, (), shape), resize_labels(example.labels, shape)
    is_object = labels > 0
    if is_object.all() or not is_object.any():
        return
    inside, outside = np.flatnonzero(is_object), np.flatnonzero(~is_object)
    clutter = np.roll(tones[::-1], shape[1] // 2, axis=1) - tones.mean(axis=(0, 1))
    for color in scale.spread_tones(SETTINGS.backdrops, rng):
        backdrop = color + rng.random() * clutter
        cues = cues_of(np.where(is_object[..., None], tones, backdrop), scale.is_lab)
        gap = np.quantile(np.linalg.norm(tones[is_object] - color, axis=1), 0.2)
        sides = [inside, outside] if gap > SETTINGS.backdrop_gap else [inside]
        chosen = np.concatenate([rng.choice(side, SETTINGS.backdrop_samples) for side in sides])
        yield cues[chosen], labels.take(chosen).clip(0)


def _groups(labels: Array) -> Array:
    """0 for what is ignored. The background beside a label has a group, as it is hardest."""
    is_near = grow(borders(labels), 2) & (labels == 0)
    return np.where(labels == IGNORED, 0, np.where(is_near, 1, labels + 2)).ravel()


def _telling_places(
    labels: Array, places: list[tuple[tuple[int, ...], tuple[slice, ...]]]
) -> list[tuple[tuple[int, ...], tuple[slice, ...]]]:
    """Of a large example, some tiles from all over, and the one with the most of each label."""
    if len(places) <= SETTINGS.most_tiles:
        return places
    count = int(labels.max()) + 2
    areas = np.array(
        [np.bincount(labels[plane][tile].ravel() + 1, None, count) for plane, tile in places]
    )
    chosen = np.union1d(scattered(SETTINGS.most_tiles, len(places)), areas.argmax(axis=0))
    return [places[index] for index in chosen]
