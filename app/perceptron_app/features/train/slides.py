"""A run as slides, a step each, and the dialog that chooses the steps for a GIF, a PDF or a web page."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import button, column, label, row
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.controls.form import DECIMAL, WHOLE, RecordForm
from perceptron_app.export.plot_dialog import side_by_side
from perceptron_app.export.sheets import Drawing, Page
from perceptron_app.i18n import explain, tr
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.state.computations import Overlays, hulls_of, pocket_of, verdict_of
from perceptron_app.state.results import Computation, ComputedResults, run_of
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import Display, Exhibit
from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document
from perceptron_engine.frame import Frame
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.timeline import Unit

from .exhibits import shown_exhibits
from .words.card import step_card

MOST_STEPS = 300
_USUAL_STEPS = 50


@dataclass(frozen=True)
class Slides:
    """A run in the chosen views, on fixed axes, beside its arithmetic."""

    board: Board
    plane: Plane
    run: AnyRun
    overlays: Overlays

    def pages(self, unit: Unit, first: int, last: int) -> list[Page]:
        known = self._known_results()
        return [
            partial(self._drawing, known, self.run.place(unit, count)) for count in range(first, last + 1)
        ]

    def _known_results(self) -> ComputedResults:
        """Filled with what the window has already computed."""
        results = ComputedResults(Document(board=self.board))

        def fill(computation: Computation[Any], value: object) -> None:
            if value is not None:
                results.request(replace(computation, work=lambda job: value))

        fill(run_of(self.board), self.run)
        fill(hulls_of(self.plane), self.overlays.hulls)
        fill(verdict_of(self.board), self.overlays.verdict)
        fill(pocket_of(self.run), self.overlays.pocket)
        return results

    def _drawing(self, known: ComputedResults, visit: int) -> Drawing:
        view = self.board.view.but(examined=None)
        board = self.board.but(view=view, cursor=Cursor(unit=Unit.VISIT, count=visit))
        results = known.for_document(Document(board=board))
        results.plane = self.plane
        exhibits = shown_exhibits(results, Display())
        return partial(_paint, exhibits, step_card(Frame(self.run, visit), board))


def _paint(exhibits: list[Exhibit], html: str, painter: QPainter, size: QSize, style: Style) -> None:
    split, gap = round(size.width() * (0.54 if len(exhibits) == 1 else 0.66)), style.px(16)
    card = QRectF(split + gap, 3 * gap, size.width() - split - 2 * gap, size.height() - 4 * gap)
    paint_fitted(painter, html, style.scaled(1.12), card)
    page = exhibits[0].paint if len(exhibits) == 1 else side_by_side(exhibits)
    page(painter, QSize(split, size.height()), style.scaled(0.9))


class RangeReason(Reason):
    BAD_RANGE = "Choose from 1 to {most} steps, with the first before the last."


class StepRange(Record, frozen=True):
    unit: Unit
    first: int
    last: int
    seconds: float = 1.2


class RunDialog(Dialog):
    def __init__(
        self, slides: Slides, is_gif: bool, save: Callable[[StepRange], None], parent: QWidget
    ) -> None:
        super().__init__(tr("Export the run"), parent)
        self._slides, self._save = slides, save
        unit = slides.board.cursor.stride
        self._range = StepRange(unit, **self._range_for_unit("unit", unit))
        form = self.form = RecordForm(lambda: self._range, self._change, self._range_for_unit)
        form.add_choice(
            "unit",
            tr("A step is"),
            {Unit.VISIT: tr("a visit"), Unit.UPDATE: tr("an update"), Unit.EPOCH: tr("an epoch")},
        )
        form.add_text("first", tr("From step"), WHOLE)
        form.add_text("last", tr("To step"), WHOLE)
        if is_gif:
            form.add_text("seconds", tr("Seconds a step"), DECIMAL)
        self.summary = label(kind="quiet", wrap=True)
        self.go = button(tr("Export…"), self._export, kind="primary")
        self.go.setDefault(True)
        self._change({})
        self.lay_out(
            column(
                form, self.summary, None, row(None, self.go, button(tr("Cancel"), self.reject)), margin=16
            ),
            400,
            290,
        )

    def _range_for_unit(self, key: str, value: Any) -> dict[str, Any]:
        """The range to set when the unit changes: the whole run, or the start of a long one."""
        if key != "unit":
            return {}
        return {"first": 0, "last": min(_USUAL_STEPS, self._slides.run.steps(value))}

    def _change(self, changes: dict[str, Any]) -> None:
        wanted = self._range.but(**changes)
        end = self._slides.run.steps(wanted.unit)
        for key in ("first", "last"):
            require_range(key, getattr(wanted, key), 0, end)
        require_range("seconds", wanted.seconds, 0.02, 60)
        self._range = wanted
        self.form.refresh()
        self.summary.setText(tr("Step 0 is the start, and step {last:,} the end.", last=end))

    def _export(self) -> None:
        if not self.form.commit():
            return
        if not 0 <= self._range.last - self._range.first < MOST_STEPS:
            self.summary.setText(explain(Refusal(RangeReason.BAD_RANGE, most=MOST_STEPS)))
            return
        self.accept()
        self._save(self._range)
