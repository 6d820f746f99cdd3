"""Which steps of a run go into a GIF, a PDF or a web page."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import button, column, label, row
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.controls.form import DECIMAL, WHOLE, RecordForm
from perceptron_app.i18n import explain, tr
from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.runs.timeline import Unit

from .slides import MOST_STEPS, Slides

_USUAL_STEPS = 50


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
