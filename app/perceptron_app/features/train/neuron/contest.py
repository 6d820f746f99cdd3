"""The numbers that pass through a neuron with a unit for each class."""

from fractions import Fraction

from perceptron_app.learners.registry import presenter_of
from perceptron_engine.base.linear import Vector
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.units import class_units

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
        self.before, self.after = class_units(before), class_units(frame.weights)
        gains = frame.step.worked.gains if frame.step and is_update else {}
        self.corrected = {unit: 1 if gain > 0 else -1 for unit, gain in gains.items()}
        self.order = [part.class_number or 0 for part in frame.model.parameters()]
        """The class numbers, in the order in which they win ties."""
        self.seen: Vector = ()
        self.scores: tuple[Fraction, ...] = ()
        self.wanted: int | None = None
        self.winner: int | None = None
        if self.point is not None:
            self.seen, self.wanted = frame.samples.row(self.point), int(self.dataset.classes[self.point])
            if not frame.is_testing:
                scores = run.scored(earlier, self.point).scores
                self.scores = tuple(scores[unit] for unit in range(len(scores)))
                self.winner = max(self.order, key=self.scores.__getitem__)
