"""Asking SAM for the outline of what DINOv2 has recognised."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.filters import depths
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.objects.settling import Cut
from graphcut_cli.imaging.resampling import resize
from graphcut_cli.imaging.shapes.fields import Field, around, largest_pieces, spread
from graphcut_cli.imaging.shapes.finding import find_shape
from graphcut_cli.imaging.shapes.hints import Hints, Question
from graphcut_cli.imaging.shapes.judging import Candidates
from graphcut_cli.imaging.shapes.prior import shape_cut
from graphcut_cli.imaging.shapes.sight import Sight


@dataclass(frozen=True)
class Settings:
    level: float = 0.38  # of the greatest share, from which a patch has the label
    steepness: float = 12  # from those shares to log odds
    pixel_weight: float = 0.3  # of the odds from colour and texture, beside these
    sureness: float = 5
    least_piece: float = 0.04  # of the largest one
    most_pieces: int = 8  # that SAM is asked for
    points: int = 4
    expected_weight: float = 0.3  # of SAM's opinion of a mask, beside its overlap with the guide
    least_overlap: float = 0.4  # so judged, from which SAM's mask is taken


SETTINGS = Settings()


class LikeHints(Hints):
    def extent(self) -> Box | None:
        return around(*map(self.guide.extent, self.pieces))

    def questions(self, earlier: Field | None) -> list[list[Question]]:
        """Each piece by its box, with and without points; and all the pieces as one thing."""
        pieces = self.pieces
        boxes = [self.guide.extent(piece) for piece in pieces]
        points = [self._inner(piece) for piece in pieces]
        return [
            [Question(box=box) for box in boxes],
            [Question(on, box=box) for on, box in zip(points, boxes, strict=True)],
            [Question(np.concatenate([on[:2] for on in points]), box=around(*boxes))],
        ]

    @cached_property
    def pieces(self) -> list[Mask]:
        found = self.guide.values >= min(0.5, self.guide.values.max())
        return largest_pieces(found, SETTINGS.most_pieces + 1, SETTINGS.least_piece)

    def _inner(self, piece: Mask) -> Floats:
        depth = depths(piece) * self.guide.values
        return self.guide.places(spread(depth >= np.median(depth[piece]), SETTINGS.points))


def guide_odds(shares: Floats, pixel_odds: Floats) -> Floats:
    """DINOv2 knows what is the object, and colour and texture know better where it ends."""
    relative = resize(shares / shares.max(), pixel_odds.shape)
    fine = pixel_odds.clip(-SETTINGS.sureness, SETTINGS.sureness)
    return SETTINGS.steepness * (relative - SETTINGS.level) + SETTINGS.pixel_weight * fine


def outlined(image: Image, sight: Sight, odds: Floats, exact: bool) -> Cut | None:
    """None if SAM sees no such shapes, as when the label is a part that has no outline."""
    hints = LikeHints(guide=Field(sight.whole, 1 / (1 + np.exp(-odds)), 0))
    if len(hints.pieces) > SETTINGS.most_pieces:
        return None
    shape = find_shape(sight, hints, _overlaps)
    is_outlined = shape.confidence >= SETTINGS.least_overlap
    return shape_cut(image, sight, shape, exact) if is_outlined else None


def _overlaps(sight: Sight, hints: Hints, candidates: Candidates) -> Floats:
    masks = candidates.logits > 0
    chances = hints.guide.over(candidates.window, masks.shape[1:])
    shared = (masks * chances).sum(axis=(1, 2))
    overlaps = shared / (masks.sum(axis=(1, 2)) + chances.sum() - shared + 1)
    weight = SETTINGS.expected_weight
    return (1 - weight) * overlaps + weight * candidates.expected
