"""Each way to say what the object is: a box, strokes, a trimap, clicks, or only the border."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.model import Features, fitted
from graphcut_cli.imaging.objects.confidence import signs_of_success
from graphcut_cli.imaging.objects.evidence import Evidence
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.marks import BACKGROUND, OBJECT, UNKNOWN, ObjectMarks
from graphcut_cli.imaging.objects.scene import RIM, Scene


@dataclass(frozen=True)
class Settings:
    evidence_weight: float = 3  # of a fitted model's log odds,
    judged_color_weight: float = 1  # and of colour beside it, which keeps thin parts
    box_bias: float = 0.6  # a cut shortens borders, which would shave an object
    click_pull: float = 24  # in log odds, at a click,
    click_reach: float = 0.12  # fading over this share of the scene, and sooner across edges
    box_share: float = 0.4  # of a box, least like the outside, that the object starts from
    stroke_pull: float = 2  # of a correcting stroke in a box, on the area around it
    directions: int = 12  # from the object's marks; strokes in over half of them ring it
    stranger: float = 6  # how much less likely, in log density, a colour that is not background is
    border_strangers: float = 0.4  # the most of the border that may be object
    border_odds: float = -10  # on the rest of the border,
    inner_odds: float = -0.2  # and everywhere else


SETTINGS = Settings()


class Start(NamedTuple):
    """The pixels that the first colour models learn from."""

    inside: Mask
    outside: Mask


class Prior:
    """Gives each pixel of a scene its log odds of being the object, beside what colour says."""

    rounds: ClassVar[int] = 3  # of fitting colours and cutting
    color_weight: float = 0.7  # of the colour models, beside these odds
    is_final: bool = False  # whether its cut is good enough at full size, without another
    least_piece: float  # an unmarked piece under this share of the largest is dropped
    outline_pull: ClassVar[float] = 5  # of a rough outline, at its typical error from it
    samples_background: ClassVar[bool] = True  # whether background marks were put there by choice
    kind: ClassVar[str]  # of marks, which names its model
    start: Start

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._clicked: Floats | float = 0  # from 1 at a click on the object to -1 at one off it
        self.added_odds: Floats | float = 0  # the log odds from a rough outline
        self.last_preference: Floats = np.zeros(scene.marks.size, np.float32)

    def odds(self, color_odds: Floats) -> Floats:
        raise NotImplementedError

    def preference(self, color_odds: Floats) -> Floats:
        """All that speaks for each pixel being the object, in a cut."""
        odds = self.color_weight * color_odds + self.odds(color_odds) + self.added_odds
        # A click is made where the odds are wrong, however sure, so near it they give way.
        is_disputed = odds * self._clicked < 0
        odds *= 1 - np.abs(self._clicked) * is_disputed
        self.last_preference = odds + SETTINGS.click_pull * self._clicked
        return self.last_preference

    def likeliest(self) -> Mask:
        """What a cut finds if it is told that half of the open pixels are object."""
        is_open = self.scene.marks != BACKGROUND
        if not is_open.any():
            return is_open
        return self.scene.cut(self.last_preference - np.median(self.last_preference[is_open]))

    def heed(self, on: Mask, off: Mask, reach: float) -> None:
        """A click should win the area around it, not only its own pixel."""
        near_on, near_off = (np.exp(-self.scene.steps_from(each) / reach) for each in (on, off))
        self._clicked = near_on - near_off

    def confidence(self, found: Mask, color_odds: Floats) -> float:
        """The IoU to expect of this result."""
        if not found.any():
            return 0
        return float(fitted("confidence").probability(self.signs(found, color_odds))[0])

    def signs(self, found: Mask, color_odds: Floats) -> Features:
        return signs_of_success(self.scene, self.kind, found, color_odds, self.last_preference)

    def keep_pieces(self, found: Mask, color_odds: Floats) -> Mask:
        return self.scene.tidy(found, color_odds, self.least_piece)


class FittedPrior(Prior):
    """A prior that a fitted model sharpens. The models know photos, not volumes."""

    judge: Callable[[Features], Floats] | None = None  # stands in for a model that is being fitted

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.is_judged = len(scene.shape) == 2 and scene.has(UNKNOWN)
        if self.is_judged:
            self.color_weight = SETTINGS.judged_color_weight
            self.is_final = True  # another cut would know less than the model did

    def features(self, evidence: Evidence) -> Features:
        raise NotImplementedError

    def judged_odds(self, color_odds: Floats) -> Floats:
        odds = np.zeros_like(color_odds)
        if self.is_judged:
            evidence, features = self._evidence
            judge = self.judge or fitted(self.kind).log_odds
            verdict = judge(evidence.from_colors(color_odds) | features)
            odds[evidence.free] = SETTINGS.evidence_weight * verdict
        return odds

    @cached_property
    def _evidence(self) -> tuple[Evidence, Features]:
        evidence = Evidence(self.scene)
        return evidence, self.features(evidence)


class BoxPrior(FittedPrior):
    """The object lies within an outline, and is what looks least like the outside."""

    rounds = 4  # a box gives a poorer start than strokes do
    least_piece = 0.3
    samples_background = False
    kind = "box"

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        outside, unlikeness = scene.marks == BACKGROUND, scene.unlikeness(BACKGROUND)
        # Starting from the whole box would teach the object model the background's colours.
        least = 0 if outside.all() else np.quantile(unlikeness[~outside], 1 - SETTINGS.box_share)
        nearness = scene.nearness() if scene.has(OBJECT) else np.zeros_like(unlikeness)
        self._pull = SETTINGS.stroke_pull * np.maximum(nearness, 0)
        self.start = Start((~outside & (unlikeness >= least)) | (nearness > 1), outside)

    def features(self, evidence: Evidence) -> Features:
        return evidence.from_box()

    def odds(self, color_odds: Floats) -> Floats:
        return self._pull + self.judged_odds(color_odds) + SETTINGS.box_bias * self.is_judged


class StrokesPrior(FittedPrior):
    """Strokes lie on both sides, and a pixel goes with those that it is nearer to."""

    least_piece = np.inf
    kind = "strokes"

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._nearness = scene.nearness()
        # Strokes alone show too few colours, so the models also take the pixels nearer to them.
        inside = (self._nearness > 1) | (scene.marks == OBJECT)
        self.start = Start(inside, (self._nearness < -0.5) | (scene.marks == BACKGROUND))

    def features(self, evidence: Evidence) -> Features:
        return evidence.from_strokes()

    def odds(self, color_odds: Floats) -> Floats:
        return self.judged_odds(color_odds) if self.is_judged else 0.5 * self._nearness.clip(-2, 2)


class TrimapPrior(StrokesPrior):
    """All that is sure is marked, so a piece in the unknown area needs no stroke of its own."""

    least_piece = 0


class ClicksPrior(FittedPrior):
    """The object is what goes with the clicks on it, rather than with the picture's edge."""

    least_piece = np.inf
    kind = "clicks"

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        away = np.minimum(scene.distances(RIM), scene.distances(BACKGROUND))
        nearness = np.log((away + 1) / (scene.distances(OBJECT) + 1))
        self.start = Start((nearness > 0) | scene.marked(OBJECT), nearness < -0.5)

    def features(self, evidence: Evidence) -> Features:
        return evidence.from_clicks()

    def odds(self, color_odds: Floats) -> Floats:
        return self.judged_odds(color_odds)


class BorderPrior(Prior):
    """The border is background, except where a side shows what the two beside it do not."""

    least_piece = 0.005
    kind = "border"

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        border = self._background_border()
        found = self._strangers_to(border) & (scene.marks != BACKGROUND)
        is_background = border | ~found.any()
        odds = np.where(is_background, SETTINGS.border_odds, SETTINGS.inner_odds)
        self._odds = odds.astype(np.float32)
        self.start = Start(found | (scene.marks == OBJECT), border)

    def odds(self, color_odds: Floats) -> Floats:
        return self._odds

    def _background_border(self) -> Mask:
        depth = max(min(self.scene.shape) // 50, 1)
        rows, columns = np.zeros((2, *self.scene.shape), bool)
        rows[..., :depth, :] = rows[..., -depth:, :] = True
        columns[..., :depth] = columns[..., -depth:] = True
        rows, columns = rows.ravel(), columns.ravel()
        border = rows | columns
        strangers = (rows & self._strangers_to(columns)) | (columns & self._strangers_to(rows))
        are_few = strangers.sum() <= SETTINGS.border_strangers * border.sum()
        return border & ~strangers if are_few else border

    def _strangers_to(self, sample: Mask) -> Mask:
        density = self.scene.model(sample).log_density(self.scene.terms)
        usual, rare = np.median(density[sample]), np.quantile(density[sample], 0.02)
        return density < min(usual - SETTINGS.stranger, rare)


def prior_for(marks: ObjectMarks, ladder: Ladder) -> Prior:
    """Its scene has the marks that are left at the working size, where thin ones can merge."""
    scene = Scene(*ladder.rungs[0])
    prior = _kind_for(marks, scene)(scene)
    if len(marks.clicks_on) or len(marks.clicks_off):
        reach = SETTINGS.click_reach * max(scene.shape)
        prior.heed(scene.dots(OBJECT), scene.dots(BACKGROUND), reach)
    return prior


def _kind_for(marks: ObjectMarks, scene: Scene) -> type[Prior]:
    has_both_sides = marks.has_object and marks.has_background
    is_photo = len(scene.shape) == 2
    # A trimap with no sure object is only an outline, as a box is.
    is_outline = marks.is_boxed or (marks.is_trimap and not marks.has_object)
    if is_outline and scene.has(BACKGROUND) and (is_photo or not has_both_sides):
        return BoxPrior
    if is_photo and scene.has(OBJECT) and not marks.has_layer and not _is_ringed(marks, scene):
        return ClicksPrior
    if has_both_sides and (scene.has(OBJECT) or scene.has(BACKGROUND)):
        return TrimapPrior if marks.is_trimap else StrokesPrior
    return BorderPrior


def _is_ringed(marks: ObjectMarks, scene: Scene) -> bool:
    """A stroke or two leave most sides open, where the picture's edge must stand in for them."""
    if marks.paint is None:
        return False
    on, off = (
        np.argwhere(scene.marked(kind).reshape(scene.shape)) for kind in (OBJECT, BACKGROUND)
    )
    turns = np.arctan2(*(off - on.mean(axis=0)).T) / (2 * np.pi) % 1
    return 2 * len(np.unique(np.floor(turns * SETTINGS.directions))) > SETTINGS.directions
