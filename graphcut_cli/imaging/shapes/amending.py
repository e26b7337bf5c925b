"""Mending the mix of masks with whole things: those under a mark, and those it cuts through."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Mask
from graphcut_cli.core.grid import Grid
from graphcut_cli.imaging.filters import depths, grow
from graphcut_cli.imaging.networks.running import Answer
from graphcut_cli.imaging.shapes.fields import Field, cells_at, spread
from graphcut_cli.imaging.shapes.hints import Hints, Question


@dataclass(frozen=True)
class Settings:
    most_amendments: int = 4  # of each kind
    least_expected: float = 0.8  # the IoU that SAM must expect of the thing
    least_depth: float = 0.5  # of the mark in the thing, against its innermost point
    most_removed: float = 0.7  # of the object; a larger thing is the object itself
    most_added: float = 3  # times the object
    probes: int = 4  # points in a subject, whose things are completed
    whole_expected: float = 0.8  # the IoU that SAM must expect of such a thing,
    least_held: float = 0.6  # and the share of it that the subject must hold already


SETTINGS = Settings()


def amended(odds: Field, hints: Hints, ask: Callable[[Question], Answer]) -> Field:
    """Add the thing under each mark that the mix leaves out, and remove those that it takes in."""
    values, grid = odds.values, odds.values.shape
    for sign, marks, opposed in [(1, hints.on, hints.off), (-1, hints.off, hints.on)]:
        amendments, spared = 0, cells_at(opposed, odds.window, grid)
        for point in marks[:, None]:
            cell, is_wrong = cells_at(point, odds.window, grid), sign * values < 0
            if amendments == SETTINGS.most_amendments or not is_wrong[cell].any():
                continue
            amendments += 1
            most = (values > 0).sum() * (SETTINGS.most_added if sign > 0 else SETTINGS.most_removed)
            answers = ask(Question(point)), ask(Question(point, opposed[:3]))
            offered = [each for answer in answers for each in zip(*answer, strict=True)]
            if sign < 0:  # a piece that stands apart is a thing, whatever SAM says
                offered.append((_piece_at(cell, values), SETTINGS.least_expected))
            things = [
                (expected, logits)
                for logits, expected in offered
                if expected >= SETTINGS.least_expected
                and not (logits[spared] > 0).any()
                and ((logits > 0) & is_wrong).sum() <= most
                and _is_well_inside(cell, logits > 0)
            ]
            if things:
                values = _with_thing(values, max(things, key=lambda each: each[0])[1], sign)
    return odds._replace(values=values)


def _piece_at(cell: tuple[Array, Array], odds: Floats) -> Floats:
    """The odds, as if only the connected piece at this cell were there."""
    found = odds > 0
    piece = Grid(np.ones_like(found)).pieces(found.ravel()).reshape(found.shape)
    return np.where(grow(piece == piece[cell]), odds.max(), odds.min())


def _is_well_inside(cell: tuple[Array, Array], thing: Mask) -> bool:
    """A mark at a thing's edge corrects that edge, and does not mean the whole thing."""
    depth = depths(thing)
    return bool(depth[cell] > SETTINGS.least_depth * depth.max())


def completed(odds: Field, ask: Callable[[Question], Answer]) -> Field:
    """A box from the guide may cut through a head or an arm. SAM follows it, and points do not."""
    found = odds.values > 0
    depth, values = depths(found), odds.values
    points = odds.places(spread(depth > depth.max() / 4, SETTINGS.probes))
    for prompt in [points, *points[:, None]] if len(points) else []:
        for logits, expected in zip(*ask(Question(prompt)), strict=True):
            thing = logits > 0
            if (
                expected >= SETTINGS.whole_expected
                and found[thing].sum() > SETTINGS.least_held * thing.sum()
            ):
                values = _with_thing(values, logits, 1)
    return odds._replace(values=values)


def _with_thing(values: Floats, thing: Floats, sign: int) -> Floats:
    """A removed thing is taken a little wide, so that no rim of it stays."""
    return np.maximum(values, thing) if sign > 0 else np.minimum(values, -thing - 1)
