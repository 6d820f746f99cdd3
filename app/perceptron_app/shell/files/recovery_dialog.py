"""Offers the work that a crash, other points or a lesson left unsaved."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import box, button, column, label, row, scrolling
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.i18n import tr

from .recovery import Slot


class RecoveryDialog(Dialog):
    def __init__(self, slots: list[Slot], restore: Callable[[Slot], None], parent: QWidget) -> None:
        super().__init__(tr("Recover unsaved work"), parent)
        self._rows: dict[Slot, QWidget] = {}
        self._restore = restore
        for slot in slots:
            keep = button(tr("Restore"), partial(self._take, slot), kind="primary")
            keep.setDefault(slot is slots[0])
            drop = button(tr("Discard"), partial(self._discard, slot))
            self._rows[slot] = box(row((label(_description(slot), wrap=True), 1), keep, drop, margin=8))
        news = label(tr("This work was never saved."), wrap=True)
        rest = label(tr("What you leave stays under File > Recover unsaved work."), "quiet", wrap=True)
        rows = scrolling(column(*self._rows.values(), None))
        self.lay_out(
            column(news, rows, row((rest, 1), button(tr("Later"), self.reject)), margin=16, gap=10), 600, 320
        )

    def _take(self, slot: Slot) -> None:
        self.accept()
        self._restore(slot)

    def _discard(self, slot: Slot) -> None:
        slot.discard()
        self._rows.pop(slot).hide()
        if not self._rows:
            self.accept()


def _description(slot: Slot) -> str:
    origin, about = slot.origin, slot.about
    name = origin.stem if origin else about.name or tr("Untitled")
    lines = [name, f"{slot.written:%Y-%m-%d %H:%M}"]
    if about.points is not None:
        lines[1] += " · " + tr("Points: {count:,}", count=about.points)
    if slot.may_be_open_elsewhere:
        lines.append(tr("It may still be open on another computer, which keeps its own copy."))
    return "\n".join(lines)
