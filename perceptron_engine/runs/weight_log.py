"""The book's table of a run: a row for the start, and one for each update."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.rules import Weights

from .notation import Notation, subscript
from .run import Run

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
    def __init__(self, run: Run, translate: Callable[[str], str] = str) -> None:
        self.run, self._translate = run, translate
        self.notation = Notation(run.settings)
        settings, symbols = run.settings, self.notation.symbols
        self.headers = {"update": "k"}
        if settings.visits_one_point:
            self.headers |= {"points": translate("point"), "tested": run.tested_formula.replace(" + ", "+")}
        else:
            self.headers["points"] = translate("points")
        if settings.rate_varies or settings.chooses_its_rate:
            self.headers["eta"] = symbols.rate
        if run.reports_alpha:
            self.headers["alpha"] = "α"
        self.headers["w"] = f"{symbols.w} = ({symbols.b}, …)" if self.notation.is_augmented else symbols.w
        if settings.bias and not self.notation.is_augmented:
            self.headers["b"] = symbols.b
        self._recent: dict[int, LogRow] = {}

    def row(self, update: int) -> LogRow:
        """A screenful is kept: fitting the columns words the same rows several times."""
        if update not in self._recent:
            if len(self._recent) == _ROWS_KEPT:
                del self._recent[next(iter(self._recent))]
            self._recent[update] = self._work_out(update)
        return self._recent[update]

    def _work_out(self, update: int) -> LogRow:
        run = self.run
        if update == 0:
            return LogRow(0, 0, [], None, None, run.start)
        step = run.update(update)
        tested = run.tested_value(step) if run.settings.visits_one_point else None
        return LogRow(update, step.epoch, step.points.tolist(), step.eta, tested, step.after)

    def cells(self, update: int, digits: int = 10, most: int = 10**6) -> list[str]:
        """A row as text, with numbers of at most `digits` digits and vectors of at most `most` entries."""
        row = self.row(update)
        names = [self.notation.point(index) for index in row.points[: max(most, _POINTS_NAMED)]]
        if len(names) < len(row.points):
            names.append("…")
        entries = (row.weights.b, *row.weights.w) if self.notation.is_augmented else row.weights.w
        cells = {
            "update": str(update),
            "points": ", ".join(names) or self._translate("start"),
            "tested": "" if row.tested is None else readable(row.tested, digits),
            "eta": "" if row.eta is None else readable(row.eta, digits),
            "w": readable_vector(entries, digits, most),
            "b": readable(row.weights.b, digits),
        }
        if "alpha" in self.headers:
            cells["alpha"] = self._alpha_text(row, digits)
        return [cells[key] for key in self.headers]

    def changed_alpha(self, row: LogRow) -> Fraction | None:
        """The entry of α that this row's update raised."""
        alpha = self.run.alpha(row.update, only=row.points[0]) if row.points else None
        return alpha[row.points[0]] if alpha else None

    def _alpha_text(self, row: LogRow, digits: int) -> str:
        """The whole vector for a few points, else the one entry that changed."""
        if len(self.run.samples) <= _WHOLE_ALPHA_UP_TO and (alpha := self.run.alpha(row.update)):
            return readable_vector(alpha.values(), digits)
        changed = self.changed_alpha(row)
        return "0" if changed is None else f"α{subscript(row.points[0] + 1)} = {readable(changed, digits)}"
