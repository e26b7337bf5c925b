"""Asking SAM in several ways, and mixing its masks by how likely each is to be right."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.model import fitted
from graphcut_cli.imaging.networks.running import SAM_SIDE, Answer, Prompt
from graphcut_cli.imaging.objects.places import Box
from graphcut_cli.imaging.shapes.amending import amended, completed
from graphcut_cli.imaging.shapes.fields import Field, around, relative
from graphcut_cli.imaging.shapes.hints import Hints, Question, SubjectHints
from graphcut_cli.imaging.shapes.judging import Candidates, mask_features, rim_shares
from graphcut_cli.imaging.shapes.sight import Sight


@dataclass(frozen=True)
class Settings:
    sureness: float = 10  # the most that one mask's logits count
    backdrop_rim: float = 0.75  # a mask on more of the image's edge is the backdrop
    choosiness: float = 30  # a mask weighs exp(this times its judged IoU)
    second_look: float = 0.6  # of the first window's side, under which a closer one is taken


SETTINGS = Settings()
Judge = Callable[[Sight, Hints, Candidates], Floats]


class Shape(NamedTuple):
    odds: Field
    confidence: float  # the IoU to expect
    hints: Hints


def judged_overlaps(sight: Sight, hints: Hints, candidates: Candidates) -> Floats:
    patches = sight.patches if hints.uses_patches else None
    return fitted(hints.model).probability(mask_features(candidates, hints, sight.whole, patches))


def find_shape(sight: Sight, hints: Hints, judge: Judge = judged_overlaps) -> Shape:
    """`judge` stands in for the fitted models, while those are being fitted."""
    first = _look(sight, hints, sight.window_for(hints.extent()), None, judge)
    shape = _look_again(sight, first, judge) if hints.looks_twice and not sight.is_hasty else first
    ask = partial(_ask, sight, shape.odds.window, hint=None)
    odds = completed(shape.odds, ask) if isinstance(hints, SubjectHints) else shape.odds
    return shape._replace(odds=amended(odds, hints, ask))


def _look_again(sight: Sight, first: Shape, judge: Judge) -> Shape:
    hints = first.hints
    found = around(first.odds.extent(first.odds.values > 0), hints.on)
    closer = sight.window_for(found)
    is_closer = closer.longer_side <= SETTINGS.second_look * first.odds.window.longer_side
    # Even in the same window, SAM does better for being told what it found.
    return _look(sight, hints, closer if is_closer else first.odds.window, first.odds, judge)


def _look(sight: Sight, hints: Hints, window: Box, earlier: Field | None, judge: Judge) -> Shape:
    questions = hints.questions(earlier)
    answers = [_united([_ask(sight, window, each, None) for each in group]) for group in questions]
    if hints.looks_twice:
        # SAM was trained to correct its last mask, and follows several clicks far better so.
        last = answers[0].logits[answers[0].overlaps.argmax()]
        hint = last if earlier is None else earlier.over(window, (SAM_SIDE // 4,) * 2)
        questions.append(questions[0])
        answers.append(_ask(sight, window, questions[0][0], hint))
    logits, expected = (np.concatenate(parts) for parts in zip(*answers, strict=True))
    readings = len(logits) // len(answers)
    candidates = Candidates(
        window=window,
        logits=logits.clip(-SETTINGS.sureness, SETTINGS.sureness),
        expected=expected,
        reading=np.tile(np.arange(readings), len(answers)),
        had_box=np.repeat([group[0].box is not None for group in questions], readings),
        is_second=earlier is not None,
    )
    overlaps = judge(sight, hints, candidates)
    if hints.box is None:
        overlaps = overlaps * np.where(_is_backdrop(candidates, sight.whole), 0.1, 1)
    weights = np.exp(SETTINGS.choosiness * (overlaps - overlaps.max()))
    weights /= weights.sum()
    odds = np.tensordot(weights, candidates.logits, 1)
    return Shape(Field(window, odds, -SETTINGS.sureness), float(weights @ overlaps), hints)


def _is_backdrop(candidates: Candidates, whole: Box) -> Mask:
    """Between marks that lie far apart, SAM is apt to choose what lies behind them all."""
    rims = np.array(
        [
            Field(candidates.window, each > 0, 0).over(whole, (32, 32)) > 0.5
            for each in candidates.logits
        ]
    )
    # One step in, as SAM often leaves out the very edge.
    return rim_shares(rims[:, 1:-1, 1:-1]) > SETTINGS.backdrop_rim


def _ask(sight: Sight, window: Box, question: Question, hint: Floats | None) -> Answer:
    on, off = relative(question.on, window), relative(question.off, window)
    off = off[((off >= 0) & (off <= 1)).all(axis=1)]
    box = None if question.box is None else relative(np.reshape(question.box, (2, 2)), window)
    prompt = Prompt(on, off, None if box is None else box.clip(0, 1), hint)
    return sight.networks.answer(sight.embedding(window), prompt)


def _united(answers: list[Answer]) -> Answer:
    logits, overlaps = zip(*answers, strict=True)
    return Answer(np.max(logits, axis=0), np.mean(overlaps, axis=0))
