"""A row for each student, and for each file that has none."""

from fractions import Fraction

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QTableView

from perceptron_app import theme
from perceptron_app.controls.tables import table_view
from perceptron_app.i18n import explain, tr
from perceptron_engine.formats.feedback import earned
from perceptron_engine.teaching.marking.report import LATE, result_row
from perceptron_engine.teaching.marking.results import Outcome, Result
from perceptron_engine.teaching.marking.scores import grade_text

from .work import Cell, Rows

_COLOURS = {
    Outcome.CORRECT: "proof",
    Outcome.WRONG: "negative",
    Outcome.BLANK: "quiet",
    Outcome.MISSING: "quiet",
}


def _as_shown(score: Fraction, out_of: Fraction | None) -> str:
    """With no full marks, it is a percentage."""
    return grade_text(score, out_of) if out_of else earned(score, None)


def score_text(result: Result, out_of: Fraction | None) -> str:
    return "" if result.score is None else _as_shown(result.score, out_of)


def _row(result: Result, out_of: Fraction | None) -> list[Cell]:
    id, name, outcome, step, kind, *_ = result_row(result, explain)
    words = [tr("step {step}: {kind}", step=step, kind=kind) if step else str(outcome)]
    colour = "ink" if result.is_marked_by_eye else _COLOURS.get(result.outcome, "weights")
    if result.is_late:
        words.insert(0, tr(LATE))
    if result.table_score is not None:
        words.append(tr("table {score}", score=_as_shown(result.table_score, out_of)))
    if len(result.attempts) > 1:
        words.append(tr("attempt {number} of {count}", number=result.attempt, count=len(result.attempts)))
    if result.mark and result.mark.has_unread:
        words, colour = [*words, tr("part unmarked")], "weights"
    if result.doubts:
        words, colour = [*words, tr("whose?")], "weights"
    who = [Cell(str(id) if id or name else result.file), Cell(str(name))]
    score = Cell(score_text(result, out_of), is_bold=result.is_typed)
    return [*who, score, Cell(f"  {' · '.join(words)}", colour)]


class ClassList(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._rows = Rows(theme.current())
        table_view(self._rows, theme.current(), tr("Results"), self)

    def show_results(self, results: list[Result], out_of: Fraction | None) -> None:
        """Numbers and verdicts show whole. Only a long name or file name is shortened."""
        header = [tr("student"), tr("name"), tr("score"), f"  {tr('result')}"]
        self._rows.show(header, len(results), lambda at: _row(results[at], out_of), worded=(0, 1, 3))
        style = theme.current()
        self.setColumnHidden(1, not any(result.name for result in results))
        self.horizontalHeader().setResizeContentsPrecision(200)
        self.resizeColumnsToContents()
        longest_id = max((result.id for result in results), key=len, default="")
        room = max(style.px(110), QFontMetrics(style.font()).horizontalAdvance(longest_id) + style.px(14))
        self.setColumnWidth(0, min(self.columnWidth(0), room))
        self.setColumnWidth(1, min(self.columnWidth(1), style.px(130)))

    def wanted_width(self) -> int:
        return self.horizontalHeader().length() + theme.current().px(24)
