"""The networks' odds as a prior, so that a cut on the pixels has the last word."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.cutting import cut_with
from graphcut_cli.imaging.objects.estimate import estimate
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, ObjectMarks, open_marks
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.objects.priors import Prior, Start, prior_for
from graphcut_cli.imaging.objects.scene import Scene
from graphcut_cli.imaging.objects.settling import Cut
from graphcut_cli.imaging.shapes.fields import Field, around, cells_at, spread
from graphcut_cli.imaging.shapes.finding import Shape, find_shape
from graphcut_cli.imaging.shapes.hints import BoxHints, ClickHints, Hints, StrokeHints, SubjectHints
from graphcut_cli.imaging.shapes.sight import Sight


@dataclass(frozen=True)
class Settings:
    working_area: int = 400 * 400  # the odds are smooth, so they are cut at more than their size
    possible: float = -3  # the log odds from which a place is inside the window that is cut,
    context: float = 0.08  # with this share of its side around it
    sure: float = 2  # the log odds from which a pixel teaches the colour models
    odds_weight: float = 2
    bias: float = 0.7  # a cut shortens borders, which would shave an object
    correction: float = 24  # in log odds, at a mark that the networks disagree with,
    correction_reach: float = 0.04  # fading over this share of the window, and sooner across edges
    large_box: float = 0.5  # of the photo. A shape whose extent is less of such a box than
    good_fit: float = 0.9  # this gives way to the subject,
    least_held: float = 0.97  # if that holds so much of it
    better_fit: float = 0.04  # and fits better by this
    sampled_marks: int = 40


SETTINGS = Settings()


class ShapePrior(Prior):
    rounds = 1
    least_piece = 0.01
    color_weight = 0.3
    outline_pull = 1
    samples_background = False
    is_final = True

    def __init__(self, scene: Scene, window: Box, shape: Shape) -> None:
        super().__init__(scene)
        self._window, self._confidence = window, shape.confidence
        odds = shape.odds.over(window, scene.shape).ravel()
        self._odds = SETTINGS.odds_weight * odds + SETTINGS.bias
        self._odds += self._correction(shape.hints.on, odds < 0)
        self._odds -= self._correction(shape.hints.off, odds > 0)
        sure = min(SETTINGS.sure, odds.max())
        self.start = Start((odds >= sure) | (scene.marks == OBJECT), odds < -SETTINGS.sure)

    def odds(self, color_odds: Floats) -> Floats:
        return self._odds

    def confidence(self, found: Mask, color_odds: Floats) -> float:
        return self._confidence

    def _correction(self, points: Floats, is_wrong: Mask) -> Floats | float:
        """A mark should win the area around it, not only its own pixels."""
        marked = np.zeros(self.scene.shape, bool)
        marked[cells_at(points, self._window, self.scene.shape)] = True
        if not (disputed := marked.ravel() & is_wrong).any():
            return 0
        reach = SETTINGS.correction_reach * max(self.scene.shape)
        return SETTINGS.correction * np.exp(-self.scene.steps_from(disputed) / reach)


def shape_prior(sight: Sight, marks: ObjectMarks) -> tuple[Ladder, ShapePrior]:
    """Ask the networks, and prepare to cut only where the object can be."""
    shape = find_shape(sight, hints_for(sight, marks))
    if marks.box is not None and marks.rough is None and not marks.has_object:
        shape = _or_subject(sight, shape, marks.box.within(sight.whole))
    window = _where_possible(shape, _extent(marks, marks.pixels == OBJECT), marks.window)
    window = window.within(marks.window) if window.meets(marks.window) else marks.window
    ladder = Ladder.around(sight.pixels, marks, window, SETTINGS.working_area)
    return ladder, ShapePrior(Scene(*ladder.rungs[0]), window, shape)


def shape_cut(image: Image, sight: Sight, shape: Shape, exact: bool) -> Cut:
    """Cut the pixels on a shape that was found without marks."""
    window = _where_possible(shape, None, sight.whole).within(sight.whole)
    marks = open_marks(image.shape, image.valid)
    ladder = Ladder.of(sight.pixels, marks, window.slices, SETTINGS.working_area)
    return cut_with(ladder, ShapePrior(Scene(*ladder.rungs[0]), window, shape), exact)


def _where_possible(shape: Shape, marked: Box | None, otherwise: Box) -> Box:
    odds = shape.odds
    possible = odds.extent(odds.values >= min(SETTINGS.possible, odds.values.max()))
    window = around(possible, marked) or otherwise
    return window.grown(SETTINGS.context * window.longer_side + 2)


def _or_subject(sight: Sight, shape: Shape, box: Box) -> Shape:
    """A box around most of a photo tells SAM little, and it may stop at a part of the subject."""
    fit = _fit(shape.odds, box)
    if box.area < SETTINGS.large_box * sight.whole.area or fit > SETTINGS.good_fit:
        return shape
    subject = find_shape(sight, SubjectHints(guide=sight.subject, off=shape.hints.off))
    part, whole = (each.odds.over(sight.whole, (128, 128)) > 0 for each in (shape, subject))
    holds_part = (part & whole).sum() >= SETTINGS.least_held * part.sum()
    return subject if holds_part and _fit(subject.odds, box) > fit + SETTINGS.better_fit else shape


def _fit(odds: Field, box: Box) -> float:
    """How nearly a shape's extent is the box."""
    extent = odds.extent(odds.values > 0)
    return extent.within(box).area / extent.joined(box).area if extent and extent.meets(box) else 0


def hints_for(sight: Sight, marks: ObjectMarks) -> Hints:
    on, off = marks.clicks_on, marks.clicks_off
    if marks.paint is None and marks.box is None:
        kind = ClickHints if len(on) else SubjectHints
        return kind(guide=sight.subject, on=on, off=off)
    if marks.paint is not None:
        corner = marks.window[:2]
        on = np.vstack([on, spread(marks.paint == OBJECT, SETTINGS.sampled_marks) + corner])
        off = np.vstack([off, spread(marks.paint == BACKGROUND, SETTINGS.sampled_marks) + corner])
    if marks.box is not None and marks.rough is not None:
        guide = Field(marks.box, marks.rough, 0)
    else:
        guide = _by_color(sight, marks)
    if marks.box is not None:
        return BoxHints(guide=guide, on=on, off=off, box=marks.box.within(sight.whole))
    if marks.is_trimap:
        return BoxHints(guide=guide, on=on, off=off, box=_extent(marks, marks.pixels != BACKGROUND))
    return StrokeHints(guide=guide, on=on, off=off)


def _by_color(sight: Sight, marks: ObjectMarks) -> Field:
    """What is found without the networks."""
    ladder = Ladder.around(sight.pixels, marks)
    found = estimate(prior_for(marks, ladder)).found
    return Field(ladder.box, found.astype(np.float32), 0)


def _extent(marks: ObjectMarks, chosen: Mask) -> Box | None:
    return Field(marks.window, chosen, 0).extent(chosen)
