"""What is known of an object before SAM looks, and the prompts that each kind of marks makes."""

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.filters import depths
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.shapes.fields import Field, around, largest_pieces, spread

NO_POINTS = np.zeros((0, 2))


@dataclass(frozen=True)
class Settings:
    slack: float = 0.045  # of a box's side, that people leave around the object
    stroke_points: int = 5  # of each kind; more confuse SAM
    separate_clicks: int = 12
    levels: tuple[float, ...] = (0.3, 0.65)  # of the subject's chances, whose pieces are prompted
    least_level: float = 0.1
    least_piece: float = 0.15  # of the largest one
    most_pieces: int = 4


SETTINGS = Settings()


class Question(NamedTuple):
    """A prompt, in the image's pixels."""

    on: Floats = NO_POINTS
    off: Floats = NO_POINTS
    box: Floats | Box | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Hints:
    model: ClassVar[str]  # the fitted one that judges SAM's masks
    uses_patches: ClassVar[bool] = False
    looks_twice: ClassVar[bool] = False  # for marks that say little of the object's extent
    guide: Field  # another opinion's chances that each place is the object
    on: Floats = field(default_factory=NO_POINTS.copy)  # x and y, the most telling first
    off: Floats = field(default_factory=NO_POINTS.copy)
    box: Box | None = None

    def extent(self) -> Box | None:
        """Where to look first, or None for everywhere."""
        return around(self.guide.extent(self.guide.values > 0.5), self.on)

    def questions(self, earlier: Field | None) -> list[list[Question]]:
        """The masks of the questions in one list are united. `earlier` is a wider look's odds."""
        raise NotImplementedError


class BoxHints(Hints):
    model = "shape_from_box"

    def extent(self) -> Box | None:
        return around(self.box, self.on)

    def questions(self, earlier: Field | None) -> list[list[Question]]:
        """SAM expects a box to touch its object, so a tighter one is tried too."""
        corners = np.reshape(np.array(self.box, float), (2, 2))
        center = corners.mean(axis=0)
        tighter = center + (corners - center) / (1 + 2 * SETTINGS.slack)
        on, off = self.on[: SETTINGS.stroke_points], self.off[: SETTINGS.stroke_points]
        # Marks on one small part can make SAM take that for the object, so the box is tried alone.
        prompts = [(on, off)] + [(NO_POINTS, NO_POINTS)] * bool(len(on) + len(off))
        return [[Question(*prompt, box)] for prompt in prompts for box in (corners, tighter)]


class StrokeHints(Hints):
    model = "shape_from_strokes"
    looks_twice = True

    def questions(self, earlier: Field | None) -> list[list[Question]]:
        on, off = self.on[: SETTINGS.stroke_points], self.off[: SETTINGS.stroke_points]
        box = self.extent() if earlier is None else around(earlier.extent(earlier.values > 0), on)
        return [[Question(on, off)], [Question(on[:2], box=box)], [Question(on, off, box)]]


class ClickHints(Hints):
    """The guide is the photo's subject, which a click often means, but not always."""

    model = "shape_from_clicks"
    looks_twice = True
    uses_patches = True

    def extent(self) -> Box | None:
        return None

    def questions(self, earlier: Field | None) -> list[list[Question]]:
        questions = [[Question(self.on, self.off)]]
        if 1 < len(self.on) <= SETTINGS.separate_clicks:  # they may be on separate things
            questions.append([Question(point, self.off) for point in self.on[:, None]])
        boxes = [] if earlier is None else [earlier.extent(earlier.values > 0)]
        clicked = around(self.on)
        likely = self.guide.values > 0.5
        for piece in largest_pieces(likely, SETTINGS.most_pieces, SETTINGS.least_piece):
            box = self.guide.extent(piece)
            if box and clicked and clicked.within(box) == clicked:
                boxes.append(box)
                break
        return questions + [[Question(self.on, self.off, around(box, self.on))] for box in boxes]


class SubjectHints(Hints):
    model = "shape_of_subject"
    uses_patches = True

    def extent(self) -> Box | None:
        pieces = self._pieces(SETTINGS.levels[0])
        return around(*map(self.guide.extent, pieces))

    def questions(self, earlier: Field | None) -> list[list[Question]]:
        """Each large piece is asked for by its box and its innermost point."""
        questions = []
        for pieces in map(self._pieces, SETTINGS.levels):
            asked = [
                Question(self._inner(piece, 1), box=self.guide.extent(piece)) for piece in pieces
            ]
            questions += [asked] + [asked[:1]] * (len(asked) > 1)
        # The guide is least sure of a subject's outskirts, such as legs at the edge of the frame.
        widest = self._pieces(SETTINGS.least_level)[0]
        if (widest & pieces[0]).any():
            questions.append([Question(self._inner(pieces[0], 1), box=self.guide.extent(widest))])
        # A rider and a bicycle are one subject, but two objects to SAM.
        points = self._inner(pieces[0], SETTINGS.stroke_points)
        questions.append([Question(points, box=self.guide.extent(pieces[0]))])
        return [*questions, [Question(point[None]) for point in points]]

    def _pieces(self, level: float) -> list[Mask]:
        """A photo with no clear subject still has a likeliest one."""
        found = self.guide.values >= level * self.guide.values.max()
        return largest_pieces(found, SETTINGS.most_pieces, SETTINGS.least_piece)

    def _inner(self, piece: Mask, count: int) -> Floats:
        """The innermost point, or several that keep off the edge."""
        depth = (depths(piece) + self.guide.values) * piece
        least = depth.max() if count == 1 else np.median(depth[piece])
        return self.guide.places(spread(depth >= least, count))
