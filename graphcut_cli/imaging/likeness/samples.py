"""Some of the examples' pixels to learn from, as they would look in other images too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.imaging.filters import borders, grow, scattered
from graphcut_cli.imaging.likeness.cues import cues_in, cues_of, tiles_of
from graphcut_cli.imaging.likeness.examples import IGNORED, Example
from graphcut_cli.imaging.likeness.scale import Plane, Scale, Sizing
from graphcut_cli.imaging.resampling import resize_labels
from graphcut_cli.imaging.tiles import Tile


@dataclass(frozen=True)
class Settings:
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


SETTINGS = Settings()


def labelled_cues(
    examples: Sequence[tuple[Example, Scale]], sizing: Sizing, are_objects: bool
) -> tuple[Floats, Array]:
    """A row of cues for each pixel that is drawn, and its label."""
    rng = np.random.default_rng(0)
    views = SETTINGS.views if are_objects else SETTINGS.views + SETTINGS.field_views
    drawn: list[tuple[Floats, Array]] = []
    for (example, scale), view in product(examples, views):
        drawn += _in_view(example, scale, sizing, view, rng)
    for example, scale in examples if are_objects else []:
        drawn += _on_backdrops(example, scale, sizing, rng)
    cues, labels = zip(*drawn, strict=True)
    return np.concatenate(cues), np.concatenate(labels)


def _in_view(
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
    places = _telling_places(labels, list(product(np.ndindex(planes), tiles_of(shape))))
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
        cues = cues_in(tones, tile, scale.is_lab)
        yield np.column_stack([cue[cells] for cue in cues]), labels[plane][tile][cells]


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
        yield np.column_stack([cue.take(chosen) for cue in cues]), labels.take(chosen).clip(0)


def _groups(labels: Array) -> Array:
    """0 for what is ignored. The background beside a label has a group, as it is hardest."""
    is_near = grow(borders(labels), 2) & (labels == 0)
    return np.where(labels == IGNORED, 0, np.where(is_near, 1, labels + 2)).ravel()


def _telling_places(labels: Array, places: list[tuple[Plane, Tile]]) -> list[tuple[Plane, Tile]]:
    """Of a large example, some tiles from all over, and the one with the most of each label."""
    if len(places) <= SETTINGS.most_tiles:
        return places
    count = int(labels.max()) + 2
    areas = np.array(
        [np.bincount(labels[plane][tile].ravel() + 1, None, count) for plane, tile in places]
    )
    chosen = np.union1d(scattered(SETTINGS.most_tiles, len(places)), areas.argmax(axis=0))
    return [places[index] for index in chosen]
