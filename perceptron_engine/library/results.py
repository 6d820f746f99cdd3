"""What `train` and `analyse` return, and how it prints. Each step is worked out only when asked for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from html import escape
from typing import Any, NamedTuple, overload

import numpy as np

from perceptron_engine.analysis.separability import Overlap, Separable, Verdict
from perceptron_engine.base.numerals import exact_text
from perceptron_engine.data.dataset import Floats
from perceptron_engine.formats.report import Report, aligned, outcome_text
from perceptron_engine.record.recorder import train
from perceptron_engine.runs import readings
from perceptron_engine.runs.model import AnyModel, Part
from perceptron_engine.runs.run import AnyRun, Learner
from perceptron_engine.runs.weight_log import WeightLog

from .problem import Problem

_MOST_SHOWN = 20
_MOST_UPDATES = 30
_ROWS_AT_EACH_END = 10
_MOST_ENTRIES = 8
_EXACT_DIGITS = 10
_FLOAT_DIGITS = 6
_CELL_STYLE = "text-align: right; padding: 2px 12px; white-space: nowrap"
_UNTYPESET = 'class="tex2jax_ignore mathjax_ignore"'
"""Jupyter typesets text between dollar signs, except inside these classes."""


class Exact(Fraction):
    """A `Fraction` in all but its text.

    >>> Exact(3), Exact(-3, 10), Exact(2, 9)
    (3, -0.3, 2/9)
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return exact_text(self)

    def __str__(self) -> str:
        return exact_text(self)

    def __format__(self, specification: str, /) -> str:
        if not specification:
            return str(self)
        is_float_format = specification[-1] in "eEfFgG%"
        return format(float(self) if is_float_format else str(self), specification)


def exact_vector(values: Iterable[Fraction]) -> tuple[Exact, ...]:
    return tuple(map(Exact, values))


class Unit(NamedTuple):
    """The weights that score one class, or those of a hidden unit."""

    w: tuple[Exact, ...]
    b: Exact


class Learnt(NamedTuple):
    """What a learner does not have is None."""

    w: tuple[Exact, ...] | None = None
    b: Exact | None = None
    alpha: tuple[Exact, ...] | None = None
    units: dict[Any, Unit] | None = None
    hidden: list[Unit] | None = None


def _values(part: Part) -> dict[str, Any]:
    return {
        name: Exact(value) if isinstance(value, Fraction) else exact_vector(value)
        for name, value in part.values.items()
    }


def learnt_by(model: AnyModel, classes: Sequence[Any]) -> Learnt:
    """`classes` holds the caller's label for each class number."""
    parts = model.parameters()
    units = {
        classes[part.class_number]: Unit(**_values(part)) for part in parts if part.class_number is not None
    }
    hidden = [Unit(exact_vector(w), Exact(b)) for w, b in parts[0].hidden]
    return Learnt(units=units) if units else Learnt(**_values(parts[0]), hidden=hidden or None)


@dataclass(frozen=True)
class Update:
    """One update, with the weights after it. Updates, epochs and points count from 1."""

    update: int
    epoch: int
    points: tuple[int, ...]
    """The point that was corrected, or all the points in a batch sum."""
    eta: Exact
    w: tuple[Exact, ...] | None
    b: Exact | None
    alpha: tuple[Exact, ...] | None = None
    """Under a kernel, in the place of w."""
    units: dict[Any, Unit] | None = None
    """With several classes, in the place of w and b."""
    hidden: list[Unit] | None = None
    """A network's hidden units. Its w and b are the output unit's."""

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in vars(self).items() if value is not None)
        return f"Update({', '.join(fields)})"

    @property
    def point(self) -> int | None:
        """None if the update summed several points."""
        return self.points[0] if len(self.points) == 1 else None


class Steps(Sequence[Update]):
    """The updates with these numbers. A slice is as lazy as the whole."""

    def __init__(self, run: AnyRun, classes: Sequence[Any], numbers: range) -> None:
        self._run, self._classes, self._numbers = run, classes, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Update: ...

    @overload
    def __getitem__(self, index: slice) -> "Steps": ...

    def __getitem__(self, index: int | slice) -> "Update | Steps":
        if isinstance(index, slice):
            return Steps(self._run, self._classes, self._numbers[index])
        if not -len(self) <= index < len(self):
            raise IndexError(f"steps[{index}]: There are {len(self):,} steps.")
        number = self._numbers[index]
        step = self._run.update(number)
        points = tuple(point + 1 for point in step.points.tolist())
        learnt = learnt_by(self._run.model(number), self._classes)
        return Update(number, step.epoch, points, Exact(step.eta), *learnt)

    def __repr__(self) -> str:
        if len(self) <= _MOST_SHOWN:
            lines = [repr(step) for step in self]
        else:
            lines = [repr(self[0]), f"… {len(self) - 2:,} more …", repr(self[-1])]
        return "[" + ",\n ".join(lines) + "]"


class Classifier:
    """One reading of a run, and the labels that it gives."""

    def __init__(self, problem: Problem, report: Report, model: readings.Classifier) -> None:
        self._problem, self._report, self._run, self._model = problem, report, report.run, model
        self.positive, self.negative, self.classes = problem.positive, problem.negative, problem.classes

    @cached_property
    def errors(self) -> int:
        """How many training points the book's test counts as mistakes."""
        return len(self._model.mistakes(self._run.samples))

    @cached_property
    def test_errors(self) -> int | None:
        """None without test points."""
        test = self._report.test
        return len(readings.errors_of(self._model, test)) if test else None

    @cached_property
    def confusion(self) -> dict[Any, dict[Any, int]] | None:
        """Counts of test points, by true label and then by the label read. None without test points."""
        if not self._report.test:
            return None
        rows = readings.confusion_of(self._model, self._report.test).tolist()
        counts = (dict(zip(self.classes, row, strict=True)) for row in rows)
        return dict(zip(self.classes, counts, strict=True))

    def predict(self, X: Any) -> Any:
        """The label of one point, or of each: an array for an array or a frame, and otherwise a list."""
        return self._problem.predict(self._model, self._run, X)

    def scores(self, X: Any) -> Floats:
        """As floats: one for each point, or with several classes a row, in the order of `classes`."""
        return self._problem.scores(self._model, self._run, X)


class Weighted(Classifier):
    """It has `w` and `b`; or under a kernel `alpha` and `b`; or with several classes `units`.

    A network has `hidden` too.
    """

    def __init__(self, problem: Problem, report: Report, model: AnyModel) -> None:
        super().__init__(problem, report, model)
        self.w, self.b, self._alpha, self.units, self.hidden = learnt_by(model, problem.classes)

    @property
    def alpha(self) -> tuple[Exact, ...] | None:
        return self._alpha

    @property
    def coef(self) -> Floats | None:
        """`w` as floats. With several classes it has a row for each, in the order of `classes`."""
        rows = [self.units[label].w for label in self.classes] if self.units else self.w
        return None if rows is None else np.array(rows, np.float64)

    @property
    def intercept(self) -> float | Floats:
        """`b` as a float, or an array by class."""
        if self.units:
            return np.array([self.units[label].b for label in self.classes], np.float64)
        return float(self.b or 0)


class PocketWeights(Weighted):
    """The earliest weights with the fewest mistakes. In a very long run, only ends of epochs are checked."""

    def __init__(self, problem: Problem, report: Report) -> None:
        self.update = report.pocket.records[-1].update
        self.every_update_checked = report.pocket.checks_every_update
        super().__init__(problem, report, report.run.model(self.update))

    def __repr__(self) -> str:
        return "\n".join(self._report.pocket_lines(_digits_shown(self._run), _MOST_ENTRIES))


class AverageWeights(Weighted):
    """The mean of the weights after every visit."""

    def __init__(self, problem: Problem, report: Report) -> None:
        super().__init__(problem, report, report.run.average(report.run.visits))

    def __repr__(self) -> str:
        return "\n".join(self._report.average_lines(_digits_shown(self._run), _MOST_ENTRIES))


class Voter(NamedTuple):
    """The weights after an update, which were current after `votes` visits."""

    update: int
    votes: int
    w: tuple[Exact, ...] | None
    b: Exact | None
    alpha: tuple[Exact, ...] | None


class Voted(Classifier):
    def __init__(self, problem: Problem, report: Report) -> None:
        super().__init__(problem, report, report.vote)

    @cached_property
    def voters(self) -> list[Voter]:
        found = []
        for update, votes, model in self._report.voters():
            learnt = learnt_by(model, self.classes)
            found.append(Voter(update, votes, learnt.w, learnt.b, learnt.alpha))
        return found

    def __repr__(self) -> str:
        return self._report.vote_text()


class TrainedRun(Weighted):
    """A finished run: its final weights, its counts and its steps."""

    def __init__(self, problem: Problem, run: AnyRun) -> None:
        report = Report(run, problem.test)
        super().__init__(problem, report, report.last)
        self.updates, self.epochs, self.visits = int(run.updates), int(run.epochs), int(run.visits)
        self.stop = run.stop.value
        self.exact = run.is_exact
        self.steps = Steps(run, problem.classes, range(1, self.updates + 1))

    def __reduce__(self) -> tuple[Any, ...]:
        """The points and settings fix the run, so a pickle holds only those, and loading trains again."""
        return trained, (self._problem, self._run.settings)

    @cached_property
    def alpha(self) -> tuple[Exact, ...] | None:
        """For each point, the sum of the steps taken on it. None if the rule keeps no α."""
        alpha = self._run.alpha(self.updates)
        return None if alpha is None else exact_vector(alpha.values())

    @cached_property
    def safe_eta(self) -> Exact | None:
        """If the rate made the loss diverge or swing upward: a smaller one that will not."""
        rate = self._run.safer_rate()
        return None if rate is None else Exact(rate)

    @cached_property
    def pocket(self) -> PocketWeights | None:
        """None unless the run was trained with `pocket=True`."""
        return PocketWeights(self._problem, self._report) if self._run.settings.pocket else None

    @cached_property
    def average(self) -> AverageWeights | None:
        """None unless the run was trained with `average=True`."""
        return AverageWeights(self._problem, self._report) if self._run.settings.average else None

    @cached_property
    def vote(self) -> Voted | None:
        """None unless the run was trained with `vote=True`."""
        return Voted(self._problem, self._report) if self._run.settings.vote else None

    def _notes(self) -> list[str]:
        notes = [outcome_text(self._run), self._problem.legend()]
        if self._report.test:
            notes.append(self._report.errors_text(self._model))
        for reading in (self.pocket, self.average, self.vote):
            if reading is not None:
                notes += repr(reading).splitlines()
        return notes

    def __repr__(self) -> str:
        return _table_text(self._run, self._notes(), self._report.confusion_rows())

    def _repr_html_(self) -> str:
        return _table_html(self._run, self._notes(), self._report.confusion_rows())


def trained(problem: Problem, settings: Learner) -> TrainedRun:
    return TrainedRun(problem, train(problem.dataset, settings))


def _digits_shown(run: AnyRun) -> int:
    return _EXACT_DIGITS if run.is_exact else _FLOAT_DIGITS


def _rows(run: AnyRun) -> list[list[str]]:
    """The header, and then the rows. A long run shows only its start and its end."""
    log = WeightLog(run)
    header = list(log.line_headers.values())

    def cells(updates: range) -> list[list[str]]:
        return [row for update in updates for row in log.lines(update, _digits_shown(run), _MOST_ENTRIES)]

    updates = range(run.updates + 1)
    if run.updates <= _MOST_UPDATES:
        return [header, *cells(updates)]
    gap = ["⋮"] * len(header)
    return [header, *cells(updates[:_ROWS_AT_EACH_END]), gap, *cells(updates[-_ROWS_AT_EACH_END:])]


def _table_text(run: AnyRun, notes: list[str], confusion: list[list[str]]) -> str:
    return "\n".join([*aligned(_rows(run)), *notes, *aligned(confusion)])


def _table_html(run: AnyRun, notes: list[str], confusion: list[list[str]]) -> str:
    parts = [_html_table(_rows(run)), f"<p {_UNTYPESET}>{'<br>'.join(map(escape, notes))}</p>"]
    if confusion:
        parts.append(_html_table(confusion))
    return "\n".join(parts)


def _html_table(rows: list[list[str]]) -> str:
    body = "\n".join(_html_row("td", row) for row in rows[1:])
    head = _html_row("th", rows[0])
    return f"<table {_UNTYPESET}>\n<thead>{head}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"


def _html_row(tag: str, cells: list[str]) -> str:
    inner = "".join(f'<{tag} style="{_CELL_STYLE}">{escape(cell)}</{tag}>' for cell in cells)
    return f"<tr>{inner}</tr>"


@dataclass(frozen=True)
class Separator:
    """Proves separability: y(w·x + b) ≥ 1 at every point."""

    w: tuple[Exact, ...]
    b: Exact
    radius_squared: Exact
    margin_squared: Exact
    bound: Exact
    """Novikoff's (R/γ)²: the most updates that a run from zero can make."""
    approximate: bool
    """If so, a wider separator may exist. This one is still checked, and the bound holds."""


@dataclass(frozen=True)
class SharedPoint:
    """Disproves separability: each class's weights, by point number from 1, mix its points to `point`."""

    point: tuple[Exact, ...]
    positive: dict[int, Exact]
    negative: dict[int, Exact]


def certificate_of(verdict: Separable | Overlap) -> Separator | SharedPoint:
    if isinstance(verdict, Overlap):
        return SharedPoint(
            exact_vector(verdict.point), _numbered(verdict.positive), _numbered(verdict.negative)
        )
    return Separator(
        w=exact_vector(verdict.widest.w),
        b=Exact(verdict.widest.b),
        radius_squared=Exact(verdict.radius_squared),
        margin_squared=Exact(verdict.margin_squared),
        bound=Exact(verdict.bound),
        approximate=not verdict.is_exact,
    )


class Analysis:
    """The verdict and its proof. Both are None if neither answer could be verified."""

    def __init__(self, problem: Problem, verdict: Verdict) -> None:
        self.positive, self.negative = problem.positive, problem.negative
        self.separable: bool | None = None
        self.certificate: Separator | SharedPoint | None = None
        if isinstance(verdict, Separable | Overlap):
            self.separable, self.certificate = isinstance(verdict, Separable), certificate_of(verdict)

    def __bool__(self) -> bool:
        """So that `if analyse(X, y):` means separable."""
        return self.separable is True

    def __repr__(self) -> str:
        if self.separable is None:
            return "Undetermined: neither a separator nor an overlap could be verified."
        return f"{'Separable' if self.separable else 'Not separable'}: {self.certificate}"


def _numbered(weights: Mapping[int, Fraction]) -> dict[int, Exact]:
    return {int(index) + 1: Exact(weight) for index, weight in weights.items()}
