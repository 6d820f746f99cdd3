"""The numbers that pass through a neuron with a unit for each class."""

from fractions import Fraction

import numpy as np

from perceptron_app.learners.registry import presenter_of
from perceptron_engine.frame import AnyFrame
from perceptron_engine.rules import Vector
from perceptron_engine.runs.run import Step

from .flow import passage_of


class Contest:
    """Weights and scores go by class number."""

    def __init__(self, frame: AnyFrame, selected: int | None = None) -> None:
        self.frame, self.dataset, self.features = frame, frame.samples.dataset, frame.samples.map
        run, presenter = frame.run, presenter_of(frame.settings)
        self.notation, self.note = presenter.notation, presenter.neuron_note(frame)
        self.point, earlier = passage_of(frame, selected)
        is_update = frame.step is not None and earlier < frame.updates
        before = frame.step.before if frame.step and is_update else frame.weights
        self.before, self.after = presenter.class_weights(before), presenter.class_weights(frame.weights)
        self.corrected = run.corrected(frame.updates) if is_update else {}
        self.order = [part.class_number or 0 for part in frame.model.parameters()]
        """The class numbers, in the order in which they win ties."""
        self.seen: Vector = ()
        self.scores: tuple[Fraction, ...] = ()
        self.wanted: int | None = None
        self.winner: int | None = None
        if self.point is not None:
            self.seen, self.wanted = frame.samples.row(self.point), int(self.dataset.classes[self.point])
            if not frame.is_testing:
                test = Step(frame.visit, 0, None, np.array([self.point]), before, before, Fraction(0))
                self.scores = run.unit_scores(test)
                self.winner = max(self.order, key=self.scores.__getitem__)
