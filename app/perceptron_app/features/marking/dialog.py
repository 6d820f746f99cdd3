"""Takes a table, a folder or a zip, and lists the results beside the chosen student's work."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_app import theme
from perceptron_app.controls.activity import Activity
from perceptron_app.controls.basic import button, column, label, row, say, split
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.dialogs import (
    Dialog,
    ask,
    choose_file,
    choose_folder,
    choose_target,
    take_as_copy,
)
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.reasons import Refusal, translatable
from perceptron_engine.formats.marking_files import results_csv
from perceptron_engine.formats.storage import require_clear_of_sets, write_atomically
from perceptron_engine.runs.settings import Order
from perceptron_engine.teaching.hand_forms import answer_header, needs_an_order
from perceptron_engine.teaching.marking.decisions import Origin
from perceptron_engine.teaching.marking.hand_ins import is_class
from perceptron_engine.teaching.marking.markers import Marker, Pasted, SetMarker
from perceptron_engine.teaching.marking.report import tally
from perceptron_engine.teaching.marking.results import Outcome, Result, has_student

from .by_eye import EyeView
from .class_list import ClassList
from .deciding import DecisionBar, full_marks_form, is_unsure
from .grades import GradesDialog
from .kept import KeptDecisions
from .work import WorkView

_TOPIC = "marking"
_WHOLE_SET, _CANVAS = -1, -2
_LIST_SHARE = 0.5
"""The most of the width that the list takes by itself."""


def _origins(result: Result) -> list[Origin | None]:
    """Those of all its attempts, and of the files beside them."""
    attempts = result.attempts or (result,)
    return [each.origin for each in attempts] + [file.origin for each in attempts for file in each.beside]


class MarkDialog(Dialog):
    def __init__(self, bench: Workbench, folder: Path, parent: QWidget) -> None:
        """`folder` is where the file dialogs start."""
        super().__init__(tr("Mark homework"), parent)
        bench.playback.pause()
        self._bench, self._folder = bench, folder
        self._board, self._homework = bench.board, bench.open_set.homework if bench.open_set else None
        self._paths: list[Path] = []
        """The class's folder or files, to which single tables are added."""
        self._added: list[Path | Pasted] = []
        self._lone: Path | Pasted | None = None
        """The only table so far."""
        self._set_marker: SetMarker | None = None
        """Once it has marked, so that a decision needs no file to be read."""
        self._kept = KeptDecisions(bench.worker, bench.open_set.path if bench.open_set else None)
        self.results: list[Result] = []
        self._saved: list[Result] | None = None
        self._is_closed = False
        self.problem = self._problem_chooser()
        orders = {False: tr("Any order of mistakes"), True: tr("The rule’s own order")}
        self.order = Chooser(tr("Order"), orders, lambda _: self._mark())
        self.full_marks = full_marks_form(self._kept)
        self.full_marks.fields["out_of"].setFixedWidth(theme.current().px(64))
        self.list = ClassList()
        self.list.selectionModel().currentRowChanged.connect(self._show_chosen)
        self.eye = EyeView(bench.worker)
        self.work = WorkView(self.eye)
        self.bar = DecisionBar(self._kept, self._homework.students if self._homework else ())
        self.bar.entered.connect(self._next_by_eye)
        self.bar.file_chosen.connect(self._show_work)
        self.list.activated.connect(self.bar.take_focus)
        self.list.clicked.connect(self._row_clicked)
        beside = QWidget()
        beside.setLayout(column((self.work, 1), self.bar))
        self._sides = split(Qt.Orientation.Horizontal, {self.list: 4, beside: 5})
        self.tally = label(kind="quiet", wrap=True)
        self.note = label(kind="quiet", wrap=True)
        self.trouble = label(kind="problem", wrap=True)
        self.retry = button(tr("Try again"), self._kept.save)
        self.next_by_eye = button("", self._next_by_eye)
        self.save = button(tr("Save the results…"), self._choose_target)
        self.write = button(tr("Write the grades…"), self._write_grades, kind="primary")
        problem = row(label(tr("Answers to")), self.problem, self.order, (Activity(bench.worker), 1))
        opening = row(
            button(tr("Open a zip or a table…"), self._choose_file),
            button(tr("Choose a folder…"), self._choose_folder),
            button(tr("Paste"), self._paste),
            (self.note, 1),
            self.next_by_eye,
        )
        self.lay_out(
            column(
                row((problem, 1), self.full_marks),
                opening,
                (self._sides, 1),
                row((self.trouble, 1), self.retry),
                row((self.tally, 1), self.save, self.write, button(tr("Close"), self.reject)),
                margin=14,
                gap=9,
            ),
            1240,
            720,
        )
        self._kept.changed.connect(self._revise)
        self._kept.settled.connect(self._show_trouble)
        self._kept.save()
        self._show_trouble()
        self.setAcceptDrops(True)
        bench.told.connect(self.note.setText)
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self._paste)
        self.finished.connect(self._stop)
        self._problem_chosen()

    def _stop(self) -> None:
        self._is_closed = True
        self._bench.worker.drop(_TOPIC)
        self._kept.changed.disconnect(self._revise)
        self.eye.stop()

    @property
    def _is_of_set(self) -> bool:
        return self._homework is not None and self.problem.value != _CANVAS

    @property
    def _holds_pasted(self) -> bool:
        """A file can be marked again. One table checked against the canvas is no marking to keep."""
        tables = [*self._added, self._lone if self._is_of_set else None]
        return self.results is not self._saved and any(isinstance(each, Pasted) for each in tables)

    @property
    def holds_work(self) -> bool:
        return self._holds_pasted or self._kept.has_unsaved or self.bar.score.isModified()

    def keep_then(self, proceed: Callable[[], object]) -> None:
        self.bar.commit()
        self.full_marks.commit()
        self._kept.when_settled(partial(self._ask_to_keep, proceed))

    def _ask_to_keep(self, proceed: Callable[[], object]) -> None:
        if self._is_closed:
            return
        if not self._kept.has_unsaved:
            self._keep_pasted_then(proceed)
            return

        def try_again() -> None:
            self._kept.save()
            self.keep_then(proceed)

        answers: dict[str, Callable[[], object]] = {tr("Try again"): try_again} if self._kept.set_file else {}
        if self.results:
            answers[tr("Save the results…")] = partial(self._choose_target, proceed)
        ask(self, self._kept.trouble, answers | {tr("Discard"): proceed})

    def _keep_pasted_then(self, proceed: Callable[[], object]) -> None:
        if not self._holds_pasted:
            proceed()
            return
        answers = {tr("Save…"): partial(self._choose_target, proceed)} if self.results else {}
        question = tr("Pasted tables are not kept. Save the results of this marking?")
        ask(self, question, answers | {tr("Don’t save"): proceed})

    def _show_trouble(self) -> None:
        say(self.trouble, self._kept.trouble)
        self.retry.setVisible(bool(self._kept.trouble and self._kept.set_file))

    def _problem_chooser(self) -> Chooser:
        students = self._homework.students if self._homework else ()
        options = {_WHOLE_SET: tr("The whole set")} if students else {}
        options[_CANVAS] = tr("The points on the canvas")
        options |= {number: student.label for number, student in enumerate(students)}
        chooser = Chooser(tr("Answers to"), options, lambda _: self._problem_chosen())
        chooser.show_value(next(iter(options)))
        chooser.setEnabled(bool(students))
        return chooser

    def _problem_chosen(self) -> None:
        """The order starts as the set or the rule has it. A rule that counts epochs keeps its own."""
        of_set = self._homework if self.problem.value != _CANVAS else None
        settings = of_set.settings if of_set else self._board.settings
        is_free = of_set.takes_any_order if of_set else settings.order is Order.CYCLIC
        self.order.show_value(not is_free or needs_an_order(settings))
        self.order.setVisible(not needs_an_order(settings))
        self.full_marks.setVisible(self._is_of_set)
        self.write.setVisible(self.problem.value == _WHOLE_SET)
        self._mark()

    def _marker(self) -> Marker:
        chosen, is_order_set = self.problem.value, self.order.value
        if self._homework is None or chosen == _CANVAS:
            return Marker(self._board.settings, self._board.dataset, is_order_set)
        student = None if chosen == _WHOLE_SET else self._homework.students[chosen]
        return SetMarker(self._homework.but(any_order=not is_order_set), student, self._kept.now)

    def _mark(self) -> None:
        self.bar.commit()
        self._bench.worker.drop(_TOPIC)
        self._set_marker = None
        self._show_results([])
        self.note.clear()
        try:
            marker = self._marker()
        except Refusal as refusal:
            self._fail(refusal)
            return
        paths, added, lone = self._paths, tuple(self._added), self._lone
        if not (paths or added or lone):
            columns = ", ".join(answer_header(marker.form))
            self.work.say(
                tr("Open or drop the course website’s zip, a folder or one student’s table."),
                tr("A table has a row for each update, with the columns: {columns}.", columns=columns),
            )
            return
        decisions = self._kept.now

        def work(job: Job) -> list[Result]:
            if isinstance(lone, Pasted):
                return marker.mark_text(lone.text, lone.name, job.report)
            return marker.mark_path(lone, job.report) if lone else marker.mark_paths(paths, job.report, added)

        def take(results: list[Result]) -> None:
            self._set_marker = marker if isinstance(marker, SetMarker) else None
            self._show_results(results)
            if self._kept.now != decisions:
                self._revise()

        self.work.say(tr("Working…"), "")
        self._bench.worker.submit(
            Job(
                _TOPIC,
                work,
                take,
                self._fail,
                lambda: self.work.say(tr("Cancelled before it finished."), ""),
                title=translatable("Marking"),
            )
        )

    def _revise(self) -> None:
        self.full_marks.refresh()
        marker, decisions = self._set_marker, self._kept.now
        if marker:
            self._bench.worker.submit(
                Job(_TOPIC, lambda job: marker.revised(decisions), self._show_revised, self._fail)
            )

    def _fail(self, error: Exception) -> None:
        self.work.say(tr("Nothing was marked."), explain(error))

    def _list(self, results: list[Result]) -> None:
        self.results = results
        self.list.show_results(results, self._kept.now.out_of if self._is_of_set else None)
        self.list.setVisible(len(results) > 1)
        self.tally.setText(tally(results, explain) if len(results) > 1 else "")
        waiting = sum(map(self._awaits_eye, results))
        self.next_by_eye.setText(tr("Mark by eye: {count:,} left", count=waiting))
        self.next_by_eye.setVisible(waiting > 0)
        self.save.setEnabled(bool(results))
        self.write.setEnabled(bool(results))

    def _show_results(self, results: list[Result]) -> None:
        self.bar.hide()
        self._list(results)
        if results:
            total = self._sides.width()
            wanted = min(self.list.wanted_width(), int(_LIST_SHARE * total))
            self._sides.setSizes([wanted, total - self._sides.handleWidth() - wanted])
            self.list.selectRow(next((at for at, each in enumerate(results) if each.is_latest), 0))
            self.list.setFocus()

    def _show_revised(self, results: list[Result]) -> None:
        """The chosen work stays chosen, also when it has gone to another student."""
        at = self.list.currentIndex().row()
        origin = self.results[at].origin if at >= 0 else None
        self._list(results)
        places = (place for place, each in enumerate(results) if origin in _origins(each))
        self.list.selectRow(next(places, min(at, len(results) - 1)))

    def _show_chosen(self) -> None:
        if (at := self.list.currentIndex().row()) >= 0:
            self.bar.show_result(self.results[at], self._is_of_set)
            self._show_work()

    def _show_work(self) -> None:
        result, file = self.results[self.list.currentIndex().row()], self.bar.shown_file
        advice = tr("To say whose it is, use “Give it to a student” below.") if is_unsure(result) else ""
        if file and file.is_for_the_eye:
            self.work.show_by_eye(result, advice)
            homework = self._homework if self._is_of_set and has_student(result) else None
            self.eye.show_file(file, homework, result.id)
        else:
            self.work.show_result(result, advice)

    def _awaits_eye(self, result: Result) -> bool:
        """It asks the decisions, which the results follow a moment later."""
        is_by_eye = self._is_of_set and result.outcome is Outcome.BY_EYE
        return is_by_eye and result.origin not in self._kept.now.scores

    def _row_clicked(self) -> None:
        if self._awaits_eye(self.results[self.list.currentIndex().row()]):
            self.bar.take_focus()

    def _next_by_eye(self) -> None:
        if not self.bar.commit():
            return
        after = self.list.currentIndex().row() + 1
        places = chain(range(after, len(self.results)), range(after))
        at = next((at for at in places if self._awaits_eye(self.results[at])), None)
        if at is None:
            self.list.setFocus()
        else:
            self.list.selectRow(at)
            self.bar.take_focus()

    def _write_grades(self) -> None:
        if self._homework and self._set_marker and self.bar.commit() and self.full_marks.commit():
            tables = [each for each in (*self._added, self._lone) if isinstance(each, Path)]
            inputs = [*self._paths, *tables]
            GradesDialog(
                self._bench, self._kept, self._set_marker, self._homework, inputs, self._folder, self
            ).open()

    def _choose_file(self) -> None:
        choose_file(self, self._folder, self._open, tr("Open the course website’s zip, or a student’s table"))

    def _choose_folder(self) -> None:
        choose_folder(self, self._folder, self._open, tr("Choose the folder with the answers"))

    def _take_class(self, paths: list[Path]) -> None:
        """Tables that were added stay while the class's files are the same."""

        def replace() -> None:
            self._paths, self._added = paths, []
            self._mark()

        self._keep_lone_table()
        if paths == self._paths or (self._added and not self._paths):
            self._paths = paths
            self._mark()
        elif self._paths:
            self._keep_pasted_then(replace)
        else:
            replace()

    def _keep_lone_table(self) -> None:
        """For the whole set, what comes next joins it. For one problem, that takes its place."""
        if self._lone and self.problem.value == _WHOLE_SET:
            self._added = [self._lone]
        self._lone = None

    def _take_table(self, table: Path | Pasted) -> None:
        self._keep_lone_table()
        if self._paths or self._added:
            self._added.append(table)
        else:
            self._lone = table
        self._mark()

    def _open(self, path: Path) -> None:
        self._folder = path.parent
        if is_class(path):
            self._take_class([path])
        else:
            self._take_table(path)

    def _paste(self) -> None:
        self._take_data(QApplication.clipboard().mimeData())

    def _take_data(self, data: QMimeData | None) -> None:
        urls = data.urls() if data else []
        paths = [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
        if len(paths) == 1:
            self._open(paths[0])
        elif paths:
            self._take_class(paths)
        elif data and (text := data.text()).strip():
            self._take_table(Pasted(text, tr("Pasted table")))
        else:
            self.note.setText(tr("The clipboard holds no table."))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        take_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        take_as_copy(event)
        self._take_data(event.mimeData())

    def _choose_target(self, then: Callable[[], object] = lambda: None) -> None:
        self.bar.commit()
        choose_target(
            self, self._folder / "results.csv", {".csv": "CSV"}, lambda path: self._save(path, then)
        )

    def _save(self, path: Path, then: Callable[[], object]) -> None:
        """The file is written even if the dialog closes meanwhile."""
        results, worker, told = self.results, self._bench.worker, self._bench.told

        def write(job: Job) -> None:
            require_clear_of_sets(path)
            text = "".join(results_csv(results, tr, explain))
            write_atomically(path, [text.encode("utf-8-sig")])  # Excel needs the mark.

        def saved(_: None) -> None:
            self._saved = results
            told.emit(tr("Exported {name}.", name=path.name))
            if not self._is_closed:
                then()

        worker.submit(Job(worker.free_topic("export"), write, saved, lambda error: told.emit(explain(error))))
