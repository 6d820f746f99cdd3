"""What `train` returns."""

from functools import cached_property
from typing import Any

from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.formats.plain_text import outcome_text
from perceptron_engine.runs.pocket import pocket
from perceptron_engine.runs.run import Run

from .display import table_html, table_text
from .exact import Exact, exact_vector
from .problem import Problem
from .steps import Steps


class Classifier:
    """The weights after a number of updates, and the labels that they give."""

    def __init__(self, problem: Problem, run: Run, updates: int) -> None:
        self._problem, self._run, self._model = problem, run, run.model(updates)
        self.w = exact_vector(self._model.weights.w)
        self.b = Exact(self._model.weights.b)
        self.positive, self.negative = problem.positive, problem.negative

    @cached_property
    def errors(self) -> int:
        """How many training points the book's test counts as mistakes."""
        return len(self._model.mistakes(self._run.samples))

    def predict(self, X: Any) -> Any:
        """The label of one point, or a list with the label of each point. Give the features as in `train`."""
        return self._problem.predict(self._model, self._run.samples.map, X)


class PocketWeights(Classifier):
    """The earliest weights with the fewest mistakes. In a very long run, only ends of epochs are checked."""

    def __init__(self, problem: Problem, run: Run) -> None:
        kept = pocket(run)
        self.update = kept.records[-1].update
        self.every_update_checked = kept.checks_every_update
        super().__init__(problem, run, self.update)

    def __repr__(self) -> str:
        weights = f"w = {readable_vector(self.w)}, b = {readable(self.b)}"
        text = f"Pocket, from update {self.update:,}: {weights}. Points wrong: {self.errors:,}."
        if not self.every_update_checked:
            text += " It was checked only at the ends of epochs."
        return text


class TrainedRun(Classifier):
    """A finished run: its final weights, its counts and its steps."""

    def __init__(self, problem: Problem, run: Run) -> None:
        super().__init__(problem, run, run.updates)
        self.updates, self.epochs, self.visits = int(run.updates), int(run.epochs), int(run.visits)
        self.stop = run.stop.value
        self.exact = run.is_exact
        self.steps = Steps(run, range(1, self.updates + 1))

    @cached_property
    def alpha(self) -> tuple[Exact, ...] | None:
        """For each point, the sum of the steps taken on it. None if the rule keeps no α."""
        alpha = self._run.alpha(self.updates)
        return None if alpha is None else exact_vector(alpha.values())

    @cached_property
    def pocket(self) -> PocketWeights | None:
        """None unless the run was trained with `pocket=True`."""
        return PocketWeights(self._problem, self._run) if self._run.settings.pocket else None

    def _notes(self) -> list[str]:
        notes = [outcome_text(self._run), self._problem.legend()]
        if self.pocket is not None:
            notes.append(repr(self.pocket))
        return notes

    def __repr__(self) -> str:
        return table_text(self._run, self._notes())

    def _repr_html_(self) -> str:
        return table_html(self._run, self._notes())
