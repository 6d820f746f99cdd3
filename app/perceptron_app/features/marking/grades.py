"""Fills in a copy of the course website's gradebook, and writes the feedback beside it."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from perceptron_app.controls.basic import button, column, label, row, say_as
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.dialogs import Dialog, choose_file, choose_target
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.numerals import exact_text
from perceptron_engine.formats.feedback import feedback_files
from perceptron_engine.formats.gradebook import Gradebook, Grades
from perceptron_engine.formats.homework_files import unused_folder
from perceptron_engine.formats.marking_files import decisions_path
from perceptron_engine.formats.way_back import write_back
from perceptron_engine.teaching.homework import Homework
from perceptron_engine.teaching.marking.markers import SetMarker
from perceptron_engine.teaching.marking.results import Result, has_student

from .deciding import full_marks_form
from .kept import KeptDecisions

_READING, _FILLING = "gradebook", "gradebook-report"


def _report(results: list[Result], grades: Grades) -> str:
    lines = [*map(explain, grades.report())]
    if late := [each.label for each in results if each.is_late]:
        lines.append(tr("Late, with nothing taken off: {students}.", students="; ".join(late)))
    if strays := [each.file for each in results if not has_student(each)]:
        lines.append(tr("Files with no student, which earn nothing: {files}.", files="; ".join(strays)))
    return "\n\n".join(lines)


class GradesDialog(Dialog):
    def __init__(
        self,
        bench: Workbench,
        kept: KeptDecisions,
        marker: SetMarker,
        homework: Homework,
        inputs: list[Path],
        folder: Path,
        parent: QWidget,
    ) -> None:
        """`marker` has marked the `inputs`. `folder` is where the file dialog starts."""
        super().__init__(tr("Write the grades"), parent)
        self._worker, self._kept, self._homework, self._folder = bench.worker, kept, homework, folder
        self._marker = marker
        self._inputs = [*inputs, kept.set_file, decisions_path(kept.set_file)] if kept.set_file else inputs
        self._book: Gradebook | None = None
        self._writing: Job | None = None
        self.book = button(tr("Choose the gradebook…"), self._choose_book)
        self.column = Chooser(tr("Column"), {}, lambda _: self._take_column())
        self.form = full_marks_form(kept)
        self._name = label(kind="quiet", wrap=True)
        self.maximum = label(wrap=True)
        self.maximum.hide()
        self.report = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.report.setAccessibleName(tr("What the copy changes"))
        self.report.setPlaceholderText(
            tr("Export it from the course website. You get a filled copy, and a folder of feedback.")
        )
        self.note = label(wrap=True)
        self.confirm = button(tr("Write the copy and the feedback…"), self._choose_target, kind="primary")
        self._choices = QWidget()
        self._choices.setLayout(
            column(
                row(self.book, (self._name, 1)),
                row(label(tr("Column"), "quiet"), (self.column, 3), (self.form, 2), gap=10),
                self.maximum,
            )
        )
        buttons = row(None, self.confirm, button(tr("Close"), self.reject))
        self.lay_out(column(self._choices, (self.report, 1), self.note, buttons, margin=16, gap=10), 680, 520)
        self.column.show_value(None, tr("Choose a column"))
        self.column.setEnabled(False)
        self.confirm.setEnabled(False)
        self.book.setFocus()
        kept.changed.connect(self._fill)
        self.finished.connect(self._stop)

    def _stop(self) -> None:
        self._kept.changed.disconnect(self._fill)
        self._worker.drop(_READING)
        self._worker.drop(_FILLING)

    def keep_then(self, proceed: Callable[[], object]) -> None:
        if self._writing is None:
            proceed()

    def _say(self, text: str, kind: str = "") -> None:
        say_as(self.note, text, kind)

    def _complain(self, error: Exception) -> None:
        self._say(explain(error), "problem")

    def _choose_book(self) -> None:
        choose_file(self, self._folder, self._read, tr("Open the course website’s gradebook"))

    def _read(self, path: Path) -> None:
        """One that is refused leaves the earlier choices as they are."""
        self._folder, students = path.parent, self._homework.students
        self._say(tr("Working…"))
        self._worker.submit(Job(_READING, lambda job: Gradebook(path, students), self._take, self._complain))

    def _take(self, book: Gradebook) -> None:
        self._book, columns = book, book.columns
        self._name.setText(book.path.name)
        self.column.set_options({heading: heading for heading in columns})
        earlier = (
            self.column.value if self.column.value in columns else book.column_titled(self._homework.title)
        )
        self.column.show_value(columns[0] if len(columns) == 1 else earlier, tr("Choose a column"))
        self.column.setEnabled(bool(columns))
        self._take_column()
        if not columns:
            self._say(tr("{name} has no column for grades.", name=book.path.name), "problem")

    def _take_column(self) -> None:
        """Where the gradebook states the column's maximum, that is the full marks."""
        book, heading = self._book, self.column.value
        maximum = book.maximum(heading) if book and heading is not None else None
        self.form.setEnabled(maximum is None)
        self.maximum.setVisible(maximum is not None)
        if maximum:
            most = exact_text(maximum)
            self.maximum.setText(tr("This column is out of {most}, so full marks are {most}.", most=most))
            if maximum != self._kept.now.out_of:
                self._kept.change(lambda each: replace(each, out_of=maximum))
            self.form.refresh()
        self._fill()

    def _filling(self, book: Gradebook) -> Callable[[], tuple[list[Result], Grades]]:
        """For the worker. It has a marker of its own, since the list's may be in use."""
        marker, decisions, heading = copy(self._marker), self._kept.now, self.column.value

        def fill() -> tuple[list[Result], Grades]:
            results = marker.revised(decisions)
            return results, book.filled(results, heading, decisions.out_of)

        return fill

    def _fill(self) -> None:
        """The report is there to read before anything is written."""
        self._worker.drop(_FILLING)
        self.report.clear()
        self._say(self._kept.trouble, "problem")
        self.confirm.setEnabled(self.column.value is not None)
        if self._book and self.column.value is not None:
            fill = self._filling(self._book)
            self._worker.submit(
                Job(_FILLING, lambda job: _report(*fill()), self.report.setPlainText, self._complain)
            )

    def _choose_target(self) -> None:
        if (book := self._book) and self.form.commit():
            suffix = book.path.suffix.lower() or ".csv"
            start = book.path.with_name(tr("{name} filled", name=book.path.stem) + suffix)
            choose_target(self, start, {suffix: tr("Gradebook")}, lambda target: self._write(book, target))

    def _write(self, book: Gradebook, target: Path) -> None:
        fill, inputs, homework = self._filling(book), [*self._inputs, book.path], self._homework
        name, out_of = tr("{name} feedback", name=target.stem), self._kept.now.out_of

        def work(job: Job) -> Path:
            (results, grades), folder = fill(), unused_folder(target.parent, name)
            pages = feedback_files(results, homework, out_of, explain, job.report)
            write_back(inputs, (target, grades.content), (folder, pages))
            return folder

        def finish(folder: Path) -> None:
            self._set_writing(None)
            names = {"copy": target.name, "feedback": folder.name, "folder": target.parent}
            self._say(tr("“{copy}” and the folder “{feedback}” are in {folder}.", **names))

        def fail(error: Exception) -> None:
            self._set_writing(None)
            self._complain(error)

        job = Job(self._worker.free_topic("export"), work, finish, fail)
        self._set_writing(job)
        self._say(tr("Working…"))
        self._worker.submit(job)

    def _set_writing(self, job: Job | None) -> None:
        self._writing = job
        self._choices.setEnabled(job is None)
        self.confirm.setEnabled(job is None)
