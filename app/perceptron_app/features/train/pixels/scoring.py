"""What the Pictures view shows: one picture, the weights, and the scores that they give it."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_app.state.readings import fits_run
from perceptron_app.state.results import Computation, Results
from perceptron_engine.base.numerals import Number
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.data.handwriting import Stroke, handwriting_of, is_standardised, sample_of
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Examined, Origin
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.judge import confusion
from perceptron_engine.runs.model import AnyModel
from perceptron_engine.runs.readings import samples_for
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.units import exact_scores, units_of

_MOST_HEAVY = 10
_NO_MEAN = 1e-9


class Answer(NamedTuple):
    scores: Sequence[Number]
    """One for each unit. They are exact, except under a kernel."""
    said: int | None
    """A class number. None where the book gives a score of 0 no class."""


class Subject(NamedTuple):
    """The picture whose scores are shown."""

    picture: Dataset
    examined: Examined | None
    """None for the picture under test."""
    answer: Answer | None
    """None before its test."""

    @property
    def true(self) -> int | None:
        is_drawn = self.examined is not None and self.examined.origin is Origin.PAD
        return None if is_drawn else int(self.picture.classes[0])


class Heavy(NamedTuple):
    """A training picture that counts for much under a kernel."""

    picture: Dataset
    alpha: Fraction


class Answers(NamedTuple):
    subject: Subject | None
    """None where a step tests all the pictures at once."""
    corrected: dict[int, Fraction]
    """The multiple of the subject that each unit has just gained."""
    drawn: Subject | None


class Scoring:
    def __init__(
        self, frame: AnyFrame, run: AnyRun, is_averaged: bool, chosen: Subject | None, drawn: Dataset | None
    ) -> None:
        self.frame, self.is_averaged = frame, is_averaged
        self._run, self._chosen, self._drawn = run, chosen, drawn
        self._model = run.average(frame.visit - frame.is_testing) if is_averaged else frame.model
        units, features = len(units_of(self._model.weights)), run.samples.dataset.features
        self.weights: list[Floats] = (
            list(self._model.rounded_weights().reshape(units, -1)[:, :features]) if units else []
        )
        """Each unit's weights on the pixels."""
        self.heavy = [] if units else _heaviest(run, frame.updates)

    @cached_property
    def is_centred(self) -> bool:
        """Whether the pictures leave out what all classes share, which changes no winner."""
        if len(self.weights) < 2 or self._run.rule.trains_each_line:
            return False
        return bool(np.abs(self._rows.sum(axis=0)).max() > _NO_MEAN * np.abs(self._rows).max())

    @cached_property
    def _rows(self) -> Floats:
        return np.array(self.weights)

    @cached_property
    def pictured(self) -> Floats:
        """The weights as their pictures show them."""
        return np.asarray(self._rows - self._rows.mean(axis=0)) if self.is_centred else self._rows

    @cached_property
    def answers(self) -> Answers:
        """Most frames of fast playback show only the weights, and never ask."""
        frame, run, model, step = self.frame, self._run, self._model, self.frame.step
        subject, corrected = None, {}
        if chosen := self._chosen:
            subject = chosen._replace(answer=_answer(run, model, chosen.picture))
        elif run.settings.visits_one_point and run.visits:
            index = int((step.points if step else run.visited(1))[0])
            subject = Subject(run.samples.dataset.taken([index]), None, None)
            if step and not frame.is_testing:
                judge = model
                if step.update and not self.is_averaged:
                    judge, corrected = run.model(step.update - 1), dict(step.worked.gains)
                subject = subject._replace(answer=_answer(run, judge, subject.picture))
        drawn = self._drawn
        pad = Subject(drawn, Examined(origin=Origin.PAD), _answer(run, model, drawn)) if drawn else None
        return Answers(subject, corrected, pad)


def offers_average(frame: AnyFrame) -> bool:
    return frame.settings.average and bool(units_of(frame.weights))


def shown_scoring(results: Results) -> Scoring | None:
    """None until it is ready. Whatever goes through many points is left to the worker."""
    board, frame = results.document.board, results.frame
    if frame is None or not fits_run(frame.run, board.dataset):
        return None
    drawn, is_averaged = _drawn_picture(results), board.view.averaged and offers_average(frame)
    chosen = _chosen_picture(board, frame, drawn)
    if units_of(frame.weights) and not is_averaged:
        return Scoring(frame, frame.run, False, chosen, drawn)

    def work(job: object) -> Scoring:
        scoring = Scoring(frame, frame.run.reader(), is_averaged, chosen, drawn)
        _ = scoring.answers
        return scoring

    inputs = (frame.run, frame.visit, frame.is_testing, is_averaged, chosen, drawn)
    return results.request(Computation("picture scores", "", inputs, work)).value


def _drawn_picture(results: Results) -> Dataset | None:
    dataset, strokes = results.document.board.dataset, results.document.board.view.drawing
    if not strokes or is_standardised(sample_of(dataset)):
        return None

    def work(job: object) -> tuple[tuple[Stroke, ...], Dataset]:
        values = handwriting_of(sample_of(dataset)).picture(strokes)
        return strokes, dataset.taken([]).added(values, dataset.label_of(0))

    last = results.request(Computation("pad", "", (dataset, strokes), work)).value
    # The last picture may stand in while a stroke is added, but not for another drawing.
    return last[1] if last and last[0] == strokes[: len(last[0])] else None


def _chosen_picture(board: Board, frame: AnyFrame, drawn: Dataset | None) -> Subject | None:
    examined = board.view.examined
    if examined is None or examined.visit not in (None, frame.visit):
        return None
    points = {Origin.TRAINING: board.dataset, Origin.TEST: board.test, Origin.PAD: drawn}[examined.origin]
    if points is None or not 1 <= examined.number <= len(points):
        return None
    if frame.is_testing and examined.origin is Origin.TRAINING:
        return None  # It may be the very picture that the audience is asked about.
    return Subject(points.taken([examined.number - 1]), examined, None)


def _answer(run: AnyRun, model: AnyModel, picture: Dataset) -> Answer:
    samples = samples_for(run, picture)
    scores: Sequence[Number] = exact_scores(model.weights, samples, 0) or model.scores(samples).tolist()
    said = int(confusion(model, samples).said[0])
    return Answer(scores, said if said < picture.class_count else None)


def _heaviest(run: AnyRun, updates: int) -> list[Heavy]:
    alpha = run.alpha(updates)
    if alpha is None:
        return []
    support = alpha.support
    order = np.argsort(-alpha.relative_sizes[support], kind="stable")[:_MOST_HEAVY]
    return [Heavy(run.samples.dataset.taken([index]), alpha[index]) for index in support[order].tolist()]
