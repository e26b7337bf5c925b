"""Mending one result with marks, while the rest of it stays as it is."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Mask
from graphcut_cli.core.grid import pieces_of
from graphcut_cli.imaging.filters import depths, grow
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.cutting import cut_object, cut_with
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, Marks, ObjectMarks
from graphcut_cli.imaging.objects.places import Box, Point
from graphcut_cli.imaging.objects.priors import Prior, Start
from graphcut_cli.imaging.objects.scene import Scene
from graphcut_cli.imaging.objects.settling import Cut, whole_window
from graphcut_cli.imaging.resampling import resize_labels, shape_with_area
from graphcut_cli.imaging.shapes.fields import extent_of, spread

if TYPE_CHECKING:
    from graphcut_cli.imaging.shapes.sight import Sight


@dataclass(frozen=True)
class Settings:
    working_area: int = 400 * 400
    most_things: int = 30  # of each kind, that are added or removed whole
    stroke_points: int = 3  # that stand for a stroke
    # A mark's depth in a thing, against that of its middle:
    edge: float = 0.25  # below this it only moves an edge,
    thick: float = 0.45  # from this it may mean one end of a piece,
    well_inside: float = 0.5  # and from this it removes the thing
    many: int = 4  # pieces, from which a click adds one more of their size,
    context: float = 3  # and looks this many times their side around it
    most_removed: float = 0.6  # of a piece, some of which is to stay
    crumb: float = 0.1  # of a removed thing: smaller remains go with it
    reach: float = 0.1  # of a mark at an edge, in roots of the result's area,
    most_reach: float = 0.04  # and at most, in sides of the image
    sureness: float = 5  # of the result, in log odds


SETTINGS = Settings()


def mended(image: Image, cut: Cut, marks: ObjectMarks, sight: "Sight | None") -> Cut:
    """Remove the thing under each mark on what is extra, and add those under the others."""
    correction = _Correction(image, cut.painted(image.shape), marks, sight, [cut])
    if not correction.denied().any():
        return cut
    if not image.is_volume:
        correction.flip_things(BACKGROUND)
        correction.flip_things(OBJECT)
    correction.move_edges()
    mask = correction.mask
    odds = np.full((1,) * mask.ndim, SETTINGS.sureness, np.float32)
    areas = [np.count_nonzero(mask[each.window] & each.mask) for each in correction.sources]
    confidences = [each.confidence for each in correction.sources]
    confidence = np.dot(areas, confidences) / max(sum(areas), 1)
    energy = sum(each.energy for each in correction.sources)
    return Cut(whole_window(mask.shape), mask, odds, energy, float(confidence))


@dataclass
class _Correction:
    image: Image
    mask: Mask
    marks: ObjectMarks
    sight: "Sight | None"
    sources: list[Cut]  # the first result, and those that were added from

    def denied(self) -> Mask:
        """The marked pixels that are still on the wrong side."""
        return self.marks.pixels == np.where(self.mask, BACKGROUND, OBJECT)

    def flip_things(self, kind: np.uint8) -> None:
        marked = self.marks.pixels == kind
        if self.image.valid is not None:
            marked &= self.image.valid
        mark = pieces_of(marked)
        for number in np.unique(mark[marked & self.denied()])[: SETTINGS.most_things]:
            if (wrong := (mark == number) & self.denied()).any():
                (self._add if kind == OBJECT else self._remove)(wrong)

    def move_edges(self) -> None:
        """Marks that meant no whole thing win the area around them."""
        if not (denied := self.denied()).any():
            return
        whole = whole_window(self.mask.shape)
        ladder = Ladder.of(self.image.appearance, self.marks.pixels, whole, SETTINGS.working_area)
        scene = Scene(*ladder.rungs[0])
        moved = cut_with(ladder, _Given(scene, resize_labels(self.mask, scene.shape).ravel())).mask
        self.mask ^= _pieces_at(moved != self.mask, denied)

    def _add(self, mark: Mask) -> None:
        off = _some_of(self.marks.pixels == BACKGROUND)
        cut = self._clicked(mark, off, self._surroundings(mark))
        thing = _pieces_at(cut.painted(mark.shape) & ~self.mask, mark)
        if _depths(thing)[mark].max() > SETTINGS.edge:
            self.mask |= thing
            self.sources.append(cut._replace(mask=thing[cut.window]))

    def _remove(self, mark: Mask) -> None:
        piece, wanted = _pieces_at(self.mask, mark), self.marks.pixels == OBJECT
        depth, is_wanted = _depths(piece), (piece & wanted).any()
        is_small = 2 * np.count_nonzero(piece) < np.count_nonzero(self.mask)
        if is_small and not is_wanted and depth[mark].max() > SETTINGS.edge:
            self.mask &= ~piece
            return
        kept = _some_of(wanted & piece) if is_wanted else _other_core(depth, mark)
        most = SETTINGS.most_removed * np.count_nonzero(piece) if len(kept) else np.inf

        def thing_within(box: Box | None) -> Mask:
            spared = np.vstack([kept, _some_of(wanted & ~piece)])
            cut = self._clicked(mark, spared, Box.of(mark.shape), box)
            return _pieces_at(cut.painted(mark.shape) & piece, mark)

        thing = thing_within(None)
        if np.count_nonzero(thing) > most and depth[mark].max() > SETTINGS.thick:
            # A click favours the whole subject. A box says that only this end of it is meant.
            thing = thing_within(extent_of(_nearer(piece, mark, kept)))
        if np.count_nonzero(thing) <= most and _depths(thing)[mark].max() > SETTINGS.well_inside:
            self.mask &= ~grow(thing, 2)  # a little wide, so that no rim of it stays
            rest = pieces_of(self.mask & piece)
            is_crumb = np.bincount(rest.ravel()) < SETTINGS.crumb * np.count_nonzero(thing)
            is_crumb[[0, *np.unique(rest[wanted])]] = False
            self.mask &= ~is_crumb[rest]

    def _clicked(self, mark: Mask, spared: Floats, window: Box, box: Box | None = None) -> Cut:
        """What a click there would cut out."""
        asked = Marks.typed(
            mark.shape, [box] if box else [], *map(_points, (_some_of(mark), spared))
        )
        return cut_object(self.image, asked.of_object(1, window), False, self.sight)

    def _surroundings(self, mark: Mask) -> Box:
        """Among many small objects, a click means another of their size."""
        sizes, whole = np.bincount(pieces_of(self.mask)[self.mask])[1:], Box.of(mark.shape)
        if not len(sizes) or SETTINGS.many * sizes.max() > sizes.sum():
            return whole
        typical = sizes @ sizes / sizes.sum()  # by area, so that specks do not count
        return (extent_of(mark) or whole).grown(SETTINGS.context * typical**0.5).within(whole)


class _Given(Prior):
    """A result stands, except near the marks that deny it."""

    rounds = 1
    least_piece = 0
    color_weight = 0.3
    samples_background = False

    def __init__(self, scene: Scene, found: Mask) -> None:
        super().__init__(scene)
        self._odds = np.where(found, np.float32(SETTINGS.sureness), np.float32(-SETTINGS.sureness))
        self.start = Start(found | scene.marked(OBJECT), ~found)
        reach = np.clip(
            SETTINGS.reach * found.sum() ** 0.5, 3, SETTINGS.most_reach * max(scene.shape)
        )
        self.heed(scene.marked(OBJECT), scene.marked(BACKGROUND), reach)

    def odds(self, color_odds: Floats) -> Floats:
        return self._odds

    def confidence(self, found: Mask, color_odds: Floats) -> float:
        return 0


def _pieces_at(mask: Mask, where: Mask) -> Mask:
    piece = pieces_of(mask)
    return mask & np.isin(piece, np.unique(piece[where]))


def _depths(piece: Mask) -> Array:
    """From 0 outside to 1 at the innermost pixels."""
    shares = np.zeros(piece.shape, np.float32)
    if box := extent_of(piece):
        depth = depths(resize_labels(piece[box.slices], shape_with_area(box.shape, 80 * 80)))
        shares[box.slices] = resize_labels(depth / max(depth.max(), 1), box.shape)
    return shares


def _other_core(depth: Array, mark: Mask) -> Floats:
    """A point in a thick part of a piece that is not the marked part, if there is one."""
    if depth[mark].max() <= SETTINGS.well_inside:
        return spread(depth == 1, 1)
    cores = depth > SETTINGS.well_inside
    others = depth * (cores & ~_pieces_at(cores, mark))
    return spread((others == others.max()) & (others > 0), 1)


def _nearer(piece: Mask, mark: Mask, others: Floats) -> Mask:
    """The pixels of a piece that are nearer to a mark than to these other places."""
    rows, columns = np.nonzero(piece)
    own, *rest = (np.hypot(columns - x, rows - y) for x, y in [*spread(mark, 1), *others])
    nearer = mark.copy()
    nearer[rows, columns] |= own < np.min(rest, axis=0)
    return nearer


def _some_of(marked: Mask) -> Floats:
    return spread(marked, SETTINGS.stroke_points)


def _points(places: Floats) -> list[Point]:
    return [Point(int(x), int(y)) for x, y in places]
