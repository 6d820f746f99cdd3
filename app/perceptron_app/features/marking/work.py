"""One student's work: the verdict, the cause, and a table of the steps with the right one under the slip."""

from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QAbstractItemView, QFrame, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import column, label, say
from perceptron_app.controls.tables import (
    ACROSS,
    ALIGNMENT,
    BACKGROUND,
    DISPLAY,
    FONT,
    FOREGROUND,
    RIGHT,
    ROOT,
    TOOLTIP,
    Index,
    table_view,
)
from perceptron_app.i18n import explain, tr
from perceptron_app.text.markup import shortened
from perceptron_app.theme import Style
from perceptron_engine.base.numerals import readable_vector
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.teaching.hand_forms import HandForm
from perceptron_engine.teaching.marking.checking import Mark, MarkedStep, Move
from perceptron_engine.teaching.marking.report import (
    joined,
    move_cells,
    outcome_of,
    remarks,
    sequel,
    shown_columns,
    step_header,
    table_alone,
    verdict,
)
from perceptron_engine.teaching.marking.results import Outcome, Result

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter

_POINTS_LISTED = 8


class Cell(NamedTuple):
    text: str
    colour: str = "ink"
    is_bold: bool = False
    is_lit: bool = False


class Rows(QAbstractTableModel):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self._style = style
        self._header: Sequence[str] = ()
        self._worded: Sequence[int] = ()
        self._count = 0
        self.row: Callable[[int], list[Cell]] = lambda number: []

    def show(
        self, header: Sequence[str], count: int, row: Callable[[int], list[Cell]], worded: Sequence[int]
    ) -> None:
        """The `worded` columns are aligned left, and the others as numbers."""
        self.beginResetModel()
        self._header, self._count, self.row, self._worded = header, count, cache(row), worded
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != ACROSS or section >= len(self._header):
            return None
        if role == ALIGNMENT:
            return _LEFT if section in self._worded else RIGHT
        return self._header[section] if role == DISPLAY else None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        cell = self.row(index.row())[index.column()]
        if role == DISPLAY:
            return cell.text
        if role == TOOLTIP:
            return f"<p>{escape(cell.text)}</p>" if cell.text.strip() else None
        if role == ALIGNMENT:
            return _LEFT if index.column() in self._worded else RIGHT
        if role == FOREGROUND:
            return self._style.colour(cell.colour)
        if role == FONT:
            return self._style.font(bold=cell.is_bold)
        return self._style.colour("highlight") if role == BACKGROUND and cell.is_lit else None


def points_text(form: HandForm) -> str:
    """Each point stays on one line."""
    if form.count > _POINTS_LISTED:
        return ""
    entries = []
    for point in range(form.count):
        entry = (
            f"{form.notation.point(point)} = {readable_vector(form.x(point))}: {form.class_name(point)[:20]}"
        )
        entries.append(entry.replace(" ", "\N{NO-BREAK SPACE}"))
    return "     ".join(entries)


def _step_row(mark: Mark, step: MarkedStep, is_right: bool, is_lit: bool) -> list[Cell]:
    """The cells that differ between the student's step and the right one stand out."""
    form = mark.form
    own, other = (step.right, step.given) if is_right else (step.given, step.right)
    colour = "proof" if is_right else "negative"
    texts = move_cells(own, form) if own else [""] * (len(shown_columns(form)) + 1)
    differs = [False] * len(texts)
    if step.slip:
        differs = _differences(own, other, form) if own and other else [True] * len(texts)
    note = Cell("✓", "quiet")
    if step.slip:
        text = f"← {tr('should be')}" if is_right else f"✗ {explain(Refusal(step.slip.kind))}"
        note = Cell(text, colour, is_bold=True)
    cells = [
        Cell("" if is_right else str(step.number), "quiet"),
        *(
            Cell(text, colour if is_off else "ink", is_off)
            for text, is_off in zip(texts, differs, strict=True)
        ),
        note._replace(text=f"  {note.text}"),
    ]
    return [cell._replace(is_lit=is_lit) for cell in cells]


def _differences(own: Move, other: Move, form: HandForm) -> list[bool]:
    values = [
        any(each.value(own.state) != each.value(other.state) for each in columns)
        for columns in shown_columns(form).values()
    ]
    return [bool(own.points and other.points) and own.points != other.points, *values]


class WorkView(QFrame):
    def __init__(self, by_eye: QWidget) -> None:
        """`by_eye` takes the table's place for a photo or a document."""
        super().__init__()
        self._by_eye = by_eye
        self.setObjectName("box")
        style = theme.current()
        self.who, self.points = label(kind="quiet", wrap=True), label(kind="quiet", wrap=True)
        self.verdict, self.cause = label(kind="verdict", wrap=True), label(wrap=True)
        self.cause.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for words in (self.who, self.points, self.verdict, self.cause):
            words.setMinimumWidth(1)  # A long file name must not widen the dialog.
        self.steps = Rows(style)
        self.table = table_view(self.steps, style, tr("The student’s steps"))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self._layout = column(
            self.who, self.verdict, self.cause, (self.table, 1), (by_eye, 1), self.points, margin=12
        )
        self._layout.addStretch(0)
        self.setLayout(self._layout)

    def say(self, heading: str, text: str, who: str = "") -> None:
        """Words alone."""
        for widget, words in (
            (self.who, who),
            (self.verdict, heading),
            (self.cause, text),
            (self.points, ""),
        ):
            say(widget, words)
        self.table.hide()
        self._by_eye.hide()

    def show_by_eye(self, result: Result, advice: str = "") -> None:
        """With few words, to leave the picture its room."""
        sentences = [*result.doubts]
        if result.mark and result.table_score is not None:
            sentences += [*table_alone(result), verdict(result.mark)]
        if result.outcome is Outcome.NO_STUDENT and result.problem:
            sentences.append(result.problem)
        self.say(result.label, "\n".join(filter(None, (joined(sentences, explain), advice))))
        self._by_eye.show()

    def show_result(self, result: Result, advice: str = "") -> None:
        who = "  ·  ".join(filter(None, (result.label, shortened(result.file))))
        mark = result.mark
        if mark is None or result.outcome is Outcome.BLANK:
            text = "\n".join(filter(None, (joined(remarks(result), explain), advice)))
            self.say(explain(Refusal(outcome_of(result))).capitalize(), text, who)
            return
        lines = (joined(remarks(result), explain), joined(sequel(mark), explain), advice)
        self.say(explain(verdict(mark)), "\n".join(filter(None, lines)), who)
        self.points.setText(points_text(mark.form))
        self.points.setVisible(bool(self.points.text()))
        self._show_steps(mark)

    def _show_steps(self, mark: Mark) -> None:
        form, first = mark.form, mark.first_wrong
        shown = [(step, False) for step in mark.steps]
        if first and first.right and first.right != first.given:
            shown.insert(first.number, (first, True))
        header = [*step_header(form, tr), ""]

        def row(at: int) -> list[Cell]:
            step, is_right = shown[at]
            return _step_row(mark, step, is_right, step is first)

        self.steps.show(header, len(shown), row, worded=[len(header) - 1])
        self.table.show()
        self.table.horizontalHeader().setResizeContentsPrecision(40)
        self.table.resizeColumnsToContents()
        roomy = theme.current().px(52 if len(header) <= 7 else 34)
        for at in range(1, len(header) - 1):
            self.table.setColumnWidth(at, max(self.table.columnWidth(at), roomy))
        if first:
            self._layout.activate()
            self.table.scrollTo(
                self.steps.index(first.number - 1, 0), QAbstractItemView.ScrollHint.PositionAtCenter
            )
