"""The book's table of a run: a row for the start, and one for each update."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.learners.perceptron.dual import Alpha
from perceptron_engine.learners.perceptron.run import Trace
from perceptron_engine.rules import Weights

from .notation import Notation, subscript
from .settings import Form

_POINTS_NAMED = 4
_ROWS_KEPT = 64
_WHOLE_ALPHA_UP_TO = 6


class LogRow(NamedTuple):
    update: int
    epoch: int
    points: list[int]
    """Indices, from 0."""
    eta: Fraction | None
    tested: Fraction | None
    """What the test found with the weights before. None for the start and for a batch."""
    weights: Weights


class WeightLog:
    def __init__(self, trace: Trace, translate: Callable[[str], str] = str) -> None:
        self.trace, self._translate = trace, translate
        self.notation = Notation(trace.settings)
        settings, symbols = trace.settings, self.notation.symbols
        columns = {
            "update": "k",
            "points": translate("points") if trace.is_batch else translate("point"),
            "tested": None if trace.is_batch else self.notation.tested.replace(" + ", "+"),
            "eta": symbols.rate if settings.rate_varies or settings.absolute else None,
            "alpha": "α" if settings.form is Form.DUAL else None,
            "w": f"{symbols.w} = ({symbols.b}, …)" if self.notation.is_augmented else symbols.w,
            "b": symbols.b if settings.bias and not self.notation.is_augmented else None,
        }
        self.headers = {key: header for key, header in columns.items() if header}
        self._recent: dict[int, LogRow] = {}

    def row(self, update: int) -> LogRow:
        """A screenful is kept: fitting the columns words the same rows several times."""
        if update not in self._recent:
            if len(self._recent) == _ROWS_KEPT:
                del self._recent[next(iter(self._recent))]
            self._recent[update] = self._work_out(update)
        return self._recent[update]

    def _work_out(self, update: int) -> LogRow:
        trace = self.trace
        if update == 0:
            return LogRow(0, 0, [], None, None, trace.ledger.start)
        step, tested = trace.update(update), None
        if not trace.is_batch:
            sign = int(trace.samples.y[step.points[0]]) if self.notation.tests_margin else 1
            tested = sign * trace.tested_score(step)
        return LogRow(update, step.epoch, step.points.tolist(), step.eta, tested, step.after)

    def cells(self, update: int, digits: int = 10, most: int = 10**6) -> list[str]:
        """A row as text, with numbers of at most `digits` digits and vectors of at most `most` entries."""
        row = self.row(update)
        names = [self.notation.point(index) for index in row.points[: max(most, _POINTS_NAMED)]]
        names += ["…"] * (len(names) < len(row.points))
        cells = {
            "update": str(update),
            "points": ", ".join(names) or self._translate("start"),
            "tested": "" if row.tested is None else readable(row.tested, digits),
            "eta": "" if row.eta is None else readable(row.eta, digits),
            "w": readable_vector((row.weights.b,) * self.notation.is_augmented + row.weights.w, digits, most),
            "b": readable(row.weights.b, digits),
        }
        if "alpha" in self.headers:
            cells["alpha"] = self.alpha_text(row, digits)
        return [cells[key] for key in self.headers]

    def alpha_text(self, row: LogRow, digits: int) -> str:
        """The whole vector for a few points, else the one entry that changed."""
        if len(self.trace.samples) <= _WHOLE_ALPHA_UP_TO:
            return readable_vector(Alpha(self.trace, row.update).values(), digits)
        changed = ((i, Alpha(self.trace, row.update, only=i)[i]) for i in row.points)
        return "".join(f"α{subscript(i + 1)} = {readable(value, digits)}" for i, value in changed) or "0"
