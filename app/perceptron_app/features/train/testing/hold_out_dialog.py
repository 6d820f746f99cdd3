"""Asks which points to hold out."""

from collections.abc import Callable
from enum import Enum, auto
from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import button, column, label, row
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.controls.form import FRACTION, WHOLE, RecordForm
from perceptron_app.i18n import tr
from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.document.board import Board
from perceptron_engine.document.holding_out import ShareReason, with_held_out, with_share_held_out
from perceptron_engine.runs.settings import MAX_SEED

USUAL_SHARE = 25
"""Percent."""


class Way(Enum):
    SHARE = auto()
    LAST = auto()


class _Request(Record, frozen=True, kw_only=True):
    total: int
    rows: int
    way: Way = Way.SHARE
    percent: Fraction = Fraction(USUAL_SHARE)
    seed: int = 1

    def __post_init__(self) -> None:
        if not 0 < self.percent < 100:
            raise Refusal(ShareReason.NO_SHARE)
        require_range("rows", self.rows, 1, self.total - 1)
        require_range("seed", self.seed, 0, MAX_SEED)


class HoldOutDialog(Dialog):
    def __init__(
        self, board: Board, then: Callable[[Callable[[Board], Board]], None], parent: QWidget
    ) -> None:
        super().__init__(tr("Hold out test points"), parent)
        total, self._then = len(board.dataset) + board.held_out, then
        self._request = _Request(total=total, rows=max(1, min(board.held_out or total // 4, total - 1)))
        self.form = RecordForm(lambda: self._request, self._change)
        ways = {Way.SHARE: tr("A random share of each class"), Way.LAST: tr("The last rows")}
        self.form.add_choice("way", tr("Hold out"), ways)
        self.form.add_text("percent", tr("Share, in %"), FRACTION)
        self.form.add_text("seed", tr("Seed"), WHOLE)
        self.form.add_text("rows", tr("Rows, of {count:,}", count=total), WHOLE)
        self._note = label(kind="quiet", wrap=True)
        confirm = button(tr("Hold out"), self._confirm, kind="primary")
        confirm.setDefault(True)
        buttons = row(None, confirm, button(tr("Cancel"), self.reject))
        self.lay_out(column(self.form, self._note, None, buttons, margin=18, gap=12), 430, 250)
        self._refresh()

    def _change(self, changes: dict[str, Any]) -> None:
        self._request = self._request.but(**changes)
        self._refresh()

    def _refresh(self) -> None:
        by_share = self._request.way is Way.SHARE
        self.form.refresh()
        for key, is_shown in {"percent": by_share, "seed": by_share, "rows": not by_share}.items():
            self.form.show_field(key, is_shown)
        if by_share:
            self._note.setText(tr("These points never train. The same seed picks the same points."))
        else:
            self._note.setText(tr("In a table sorted by class, the last rows are all of one class."))

    def _confirm(self) -> None:
        if not self.form.commit():
            return
        request = self._request
        if request.way is Way.SHARE:
            self._then(partial(with_share_held_out, share=request.percent / 100, seed=request.seed))
        else:
            self._then(partial(with_held_out, count=request.rows))
        self.accept()
