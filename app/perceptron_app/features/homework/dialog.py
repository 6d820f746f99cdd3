"""Teach > Set homework."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from perceptron_app import theme
from perceptron_app.controls.activity import Activity
from perceptron_app.controls.basic import box, button, column, label, row, say_as
from perceptron_app.controls.dialogs import Dialog, ask, choose_file, choose_folder
from perceptron_app.controls.form import WHOLE, RecordForm
from perceptron_app.controls.text_view import FittedText
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.i18n import explain, tr
from perceptron_app.state.history import OpenSet
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.reasons import translatable
from perceptron_engine.formats.homework_files import set_document, set_path
from perceptron_engine.formats.storage import set_folder_around
from perceptron_engine.teaching.homework import HEADING_FIELDS, MAX_STUDENTS, Homework
from perceptron_engine.teaching.homework_setting import can_take_any_order
from perceptron_engine.teaching.roster import Roster, read_roster

from .request import (
    SET_FIELDS,
    Draft,
    Request,
    draft,
    draft_notes,
    listing,
    roster_notes,
    rule_html,
    write_set,
)

_DRAFT, _ROSTER = "homework-draft", "homework-roster"
_TYPING_PAUSE_MS = 250
_LONGEST_CELL = 30


class SheetPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sheet: QImage | None = None
        self.setAccessibleName(tr("The first student’s worksheet"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_sheet(self, sheet: QImage | None) -> None:
        self.sheet = sheet
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.sheet is None:
            return
        room, fitted = QRectF(self.rect()).adjusted(1, 1, -1, -1), Qt.AspectRatioMode.KeepAspectRatio
        page = QRectF(room.topLeft(), QSizeF(self.sheet.size()).scaled(room.size(), fitted))
        page.moveCenter(room.center())
        pixels = (page.size() * self.devicePixelRatioF()).toSize()
        with QPainter(self) as painter:
            painter.drawImage(
                page, self.sheet.scaled(pixels, fitted, Qt.TransformationMode.SmoothTransformation)
            )
            painter.setPen(QColor(theme.current().colours.border))
            painter.drawRect(page)


class HomeworkDialog(Dialog):
    def __init__(self, bench: Workbench, folder: Path, parent: QWidget) -> None:
        super().__init__(tr("Set homework"), parent)
        bench.playback.pause()
        self._bench, self._board, self._folder = bench, bench.board, folder
        self._earlier = bench.open_set.homework if bench.open_set else None
        self._request = Request.like(self._earlier)
        self._window_thread = WindowThread(bench)  # A cancelled job may use it after the dialog has gone.
        self._writing: Job | None = None
        self._last: Draft | None = None
        self._about_the_file = ""
        look = theme.current()

        self.roster = QPlainTextEdit(self._request.roster, tabChangesFocus=True)
        self._kept_roster = self.roster.toPlainText()
        """As it came from the open set or a file, where it still is."""
        self.roster.setAccessibleName(tr("Roster"))
        self.roster.setPlaceholderText(tr("Paste names or student numbers here, or just give a count below."))
        self.roster.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._align_roster()
        self.roster.setMinimumHeight(look.px(60))
        self.roster.textChanged.connect(self._take_roster)
        self._pause = QTimer(self, interval=_TYPING_PAUSE_MS, singleShot=True)
        self._pause.timeout.connect(self._draft)
        self.form, self.heading = self._make_form(), self._make_heading()
        self.rule = FittedText(look, tr("Rule"))
        self.rule.setFixedHeight(look.px(84))
        self.preview, self.note = SheetPreview(), label(wrap=True)
        self.confirm = button(tr("Write the set…"), self._ask_where, kind="primary")

        heading = row(label(tr("Roster"), "heading"), None, button(tr("Open a roster…"), self._ask_roster))
        self._choices = box(column(heading, (self.roster, 1), self.form, self.rule), "")
        buttons = row((Activity(bench.worker), 1), self.confirm, button(tr("Close"), self.reject))
        sides = row((self._choices, 6), (column(self.heading, (self.preview, 1), gap=10), 5), gap=16)
        self.lay_out(column((sides, 1), self.note, buttons, margin=16, gap=10), 880, 660)
        self.finished.connect(self._stop)
        self._show_rule()
        self._refresh()
        self._draft()
        self.roster.setFocus()

    def _make_form(self) -> RecordForm:
        form = RecordForm(lambda: self._request, self._change)
        form.add_text("count", tr("Students"), WHOLE)
        form.add_text("points", tr("Points"), WHOLE)
        form.add_text("updates", tr("Updates"), WHOLE)
        form.add_text("seed", tr("Seed"), WHOLE)
        if self._earlier and self._earlier.students:
            text = tr("Use the open set’s seed, to add a latecomer")
            form.add_wide(button(text, partial(self._follow_set, self._earlier)))
        orders = {False: tr("Fixed, as in the rule’s settings"), True: tr("Any order of mistakes")}
        form.add_choice("any_order", tr("Order"), orders)
        form.add_text("folder", tr("Folder name"), (str.strip, str), tr("Homework"))
        form.add_check("with_practice", tr("Also a practice file for each student"))
        form.fields["seed"].setToolTip(tr("The same roster and seed give the same exercises."))
        return form

    def _make_heading(self) -> RecordForm:
        """It stands above the sheet on which it is printed."""
        form = RecordForm(lambda: self._request, self._change)
        example = tr("Optional, like 2027-10-05 18:00")
        for key, caption in zip(HEADING_FIELDS, (tr("Course"), tr("Title"), tr("Due date")), strict=True):
            form.add_text(
                key,
                caption,
                (lambda text: " ".join(text.split()), str),
                example if key == "due" else tr("Optional"),
            )
        return form

    def _show_rule(self, is_of_set: bool = False) -> None:
        self.rule.show_html(rule_html(self._board.settings, is_of_set))
        self.form.show_field("any_order", can_take_any_order(self._board.settings))

    def _follow_set(self, earlier: Homework) -> None:
        """The seed gives the same exercises only with the same rule, sizes and order."""
        self._board = set_document(earlier).board
        self._show_rule(is_of_set=True)
        self._change({name: getattr(earlier, name) for name in SET_FIELDS})

    def _refresh(self) -> None:
        self.form.refresh()
        self.heading.refresh()
        self.form.show_field("count", not self._request.has_roster)
        self._choices.setEnabled(self._writing is None)
        self.heading.setEnabled(self._writing is None)

    def _change(self, changes: dict[str, Any]) -> None:
        self._request = self._request.but(**changes)
        self._refresh()
        self._draft()

    def _align_roster(self) -> None:
        """One tab passes the widest cell, so that each heading stands above its column."""
        lines = self.roster.toPlainText().splitlines()[: MAX_STUDENTS + 1]
        cells = {cell[:_LONGEST_CELL] for line in lines for cell in line.split("\t")[:-1]}
        self.roster.ensurePolished()
        widest = max(map(self.roster.fontMetrics().horizontalAdvance, cells), default=0)
        self.roster.setTabStopDistance(widest + theme.current().px(24))

    def _take_roster(self) -> None:
        self._request, self._about_the_file = self._request.but(roster=self.roster.toPlainText()), ""
        self._refresh()
        self._pause.start()

    def _say(self, text: str, kind: str = "quiet") -> None:
        say_as(self.note, text, kind)

    def _complain(self, error: Exception) -> None:
        self._say(explain(error), "problem")

    def _ask_roster(self) -> None:
        choose_file(self, self._folder, self._read_roster, tr("Open a roster"))

    def _read_roster(self, path: Path) -> None:
        """The box then shows what was understood, and can be corrected."""

        def take(roster: Roster) -> None:
            self.roster.selectAll()  # Unlike setting the text, this can be undone.
            self.roster.insertPlainText(listing(roster))
            self.roster.moveCursor(QTextCursor.MoveOperation.Start)
            self._kept_roster = self.roster.toPlainText()
            self._folder = path.parent
            self._about_the_file = roster_notes(roster)
            self._draft()

        def read(job: Job) -> Roster:
            return read_roster(path, progress=job.report)

        self._bench.worker.submit(
            Job(_ROSTER, read, take, self._complain, title=translatable("Reading the roster"))
        )

    def _draft(self) -> None:
        request, board, window = self._request, self._board, self._window_thread
        self._pause.stop()
        self._align_roster()
        self.confirm.setEnabled(True)

        def take(result: Draft) -> None:
            self._last = result
            self.preview.show_sheet(result.sheet)
            self._say(draft_notes(result, self._about_the_file))

        def refuse(error: Exception) -> None:
            self.preview.show_sheet(None)
            self.confirm.setEnabled(False)
            self._complain(error)

        def forget() -> None:
            self.preview.show_sheet(None)
            self._say("")

        def work(job: Job) -> Draft:
            return draft(request, board, self._last, window, job.report)

        self._bench.worker.submit(
            Job(_DRAFT, work, take, refuse, forget, title=translatable("Drawing exercises"))
        )

    def _ask_where(self) -> None:
        if self.form.commit() and self.heading.commit():
            last_set = set_folder_around(self._folder / "new")
            start = last_set.parent if last_set else self._folder
            choose_folder(self, start, self._write, tr("Where shall the set’s new folder go?"))

    def _write(self, parent: Path) -> None:
        request, board, bench, window = self._request, self._board, self._bench, self._window_thread

        def work(job: Job) -> tuple[Homework, Path]:
            return write_set(request, board, self._last, parent, window, job.report)

        def finish(result: tuple[Homework, Path]) -> None:
            homework, folder = result
            self._writing = None
            self.accept()
            bench.take_set(OpenSet(homework, folder / set_path(tr)))
            bench.told.emit(tr("The set is in {folder}.", folder=folder))

        def resume(text: str, kind: str = "quiet") -> None:
            self._writing = None
            self.confirm.setEnabled(True)
            self._refresh()
            self._say(text, kind)

        self._stop()
        self._writing = Job(
            bench.worker.free_topic("export"),
            work,
            finish,
            lambda error: resume(explain(error), "problem"),
            lambda: resume(tr("Cancelled. Nothing was written.")),
            title=translatable("Writing the set"),
        )
        self.confirm.setEnabled(False)
        self._refresh()
        bench.worker.submit(self._writing)

    @property
    def holds_work(self) -> bool:
        return self.roster.toPlainText().strip() not in ("", self._kept_roster.strip())

    def keep_then(self, proceed: Callable[[], object]) -> None:
        if self._writing:
            self._say(
                tr("The set is still being written. This closes when it is done; Cancel stops it."), "problem"
            )
        elif self.holds_work:
            answers = {tr("Write the set…"): self._ask_where, tr("Discard the roster"): proceed}
            ask(self, tr("The roster that you entered is not kept until the set is written."), answers)
        else:
            proceed()

    def _stop(self) -> None:
        self._pause.stop()
        self._bench.worker.drop(_DRAFT)
        self._bench.worker.drop(_ROSTER)
        if self._writing:
            self._bench.worker.drop(self._writing.topic)
