"""Takes a table or a folder, and lists the results beside the chosen student's work."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFontMetrics, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_app import theme
from perceptron_app.controls.activity import Activity
from perceptron_app.controls.basic import button, column, label, row, split
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.dialogs import (
    Dialog,
    ask,
    choose_file,
    choose_folder,
    choose_target,
    take_as_copy,
)
from perceptron_app.controls.tables import table_view
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal, translatable
from perceptron_engine.formats.marking_files import results_csv
from perceptron_engine.formats.storage import require_clear_of_sets, write_atomically
from perceptron_engine.runs.settings import Order
from perceptron_engine.teaching.hand_forms import answer_header, needs_an_order
from perceptron_engine.teaching.homework import Student
from perceptron_engine.teaching.marking.report import result_row, tally
from perceptron_engine.teaching.marking.results import Marker, Origin, Outcome, Pasted, Result, SetMarker

from .work import Cell, Rows, WorkView

Answers = Callable[[Marker, Progress], list[Result]]
"""Marks what was last opened or pasted."""

_TOPIC = "marking"
_WHOLE_SET, _CANVAS, _NOBODY = -1, -2, -3
_LIST_SHARE = 0.58
"""The most of the width that the list takes by itself."""
_COLOURS = {
    Outcome.CORRECT: "proof",
    Outcome.WRONG: "negative",
    Outcome.BLANK: "quiet",
    Outcome.MISSING: "quiet",
}


def _class_row(result: Result) -> list[Cell]:
    id, name, outcome, step, kind, *_, steps = result_row(result, explain)
    if step:
        outcome = tr("step {step}: {kind}", step=step, kind=kind)
    if result.tables > 1 and not result.doubts:
        outcome = f"{outcome} ({tr('one of {count}', count=result.tables)})"
    colour = _COLOURS.get(result.outcome, "weights")
    if result.mark and result.mark.has_unread:
        outcome, colour = f"{outcome} · {tr('part unmarked')}", "weights"
    if result.doubts:
        outcome, colour = f"{outcome} · {tr('whose?')}", "weights"
    who = [Cell(str(id) if id or name else result.file), Cell(str(name))]
    verdict = Cell(f"  {outcome}", colour)
    return [*who, Cell(str(steps)), verdict]


class MarkDialog(Dialog):
    def __init__(self, bench: Workbench, folder: Path, parent: QWidget) -> None:
        """`folder` is where the file dialogs start."""
        super().__init__(tr("Mark homework"), parent)
        bench.playback.pause()
        self._bench, self._folder, style = bench, folder, theme.current()
        self._board, self._homework = bench.board, bench.open_set.homework if bench.open_set else None
        self._answers: Answers | None = None
        self._paths: list[Path] = []
        """The class's folder or files, to which single tables are added."""
        self._added: list[Path | Pasted] = []
        self._lone: Path | Pasted | None = None
        """The only table so far."""
        self._given: dict[Origin, Student] = {}
        self._last_given: Origin | None = None
        self.results: list[Result] = []
        self._saved: list[Result] | None = None
        self._is_closed = False
        self.problem = self._problem_chooser()
        orders = {False: tr("Any order of mistakes"), True: tr("The rule’s own order")}
        self.order = Chooser(tr("Order"), orders, lambda _: self._mark())
        self.rows = Rows(style)
        self.list = table_view(self.rows, style, tr("Results"))
        self.list.selectionModel().currentRowChanged.connect(lambda index: self._show_work(index.row()))
        self.work = WorkView()
        students = self._homework.students if self._homework else ()
        owners = {_NOBODY: tr("Give it to a student")} | {at: each.label for at, each in enumerate(students)}
        self.owner = Chooser(tr("Give it to a student"), owners, self._give)
        self.owner.hide()
        beside = QWidget()
        beside.setLayout(column((self.work, 1), self.owner))
        self._sides = split(Qt.Orientation.Horizontal, {self.list: 4, beside: 5})
        self.tally = label(kind="quiet", wrap=True)
        self.note = label(kind="quiet", wrap=True)
        self.save = button(tr("Save the results…"), self._choose_target)
        opening = row(
            button(tr("Open a table…"), self._choose_file),
            button(tr("Choose a folder…"), self._choose_folder),
            button(tr("Paste"), self._paste),
            (self.note, 1),
        )
        self.lay_out(
            column(
                row(label(tr("Answers to")), self.problem, self.order, (Activity(bench.worker), 1)),
                opening,
                (self._sides, 1),
                row((self.tally, 1), self.save, button(tr("Close"), self.reject)),
                margin=14,
                gap=9,
            ),
            1180,
            680,
        )
        self.setAcceptDrops(True)
        bench.told.connect(self.note.setText)
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self._paste)
        self.finished.connect(self._stop)
        self._problem_chosen()

    def _stop(self) -> None:
        self._is_closed = True
        self._bench.worker.drop(_TOPIC)

    @property
    def holds_work(self) -> bool:
        """One table checked against the canvas is no marking to keep."""
        is_of_set = self.problem.value != _CANVAS
        has_marks = len(self.results) > 1 or (is_of_set and bool(self.results))
        return self.results is not self._saved and (has_marks or bool(self._added or self._given))

    def keep_then(self, proceed: Callable[[], object]) -> None:
        if not self.holds_work:
            proceed()
        elif self.results:
            save = partial(self._choose_target, proceed)
            ask(self, tr("Save the results of this marking?"), {tr("Save…"): save, tr("Don’t save"): proceed})
        else:
            ask(
                self,
                tr("The tables that you added or gave to students are not kept."),
                {tr("Discard"): proceed},
            )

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
        self._mark()

    def _marker(self) -> Marker:
        chosen, is_order_set = self.problem.value, self.order.value
        if self._homework is None or chosen == _CANVAS:
            return Marker(self._board.settings, self._board.dataset, is_order_set)
        student = None if chosen == _WHOLE_SET else self._homework.students[chosen]
        return SetMarker(self._homework.but(any_order=not is_order_set), student, self._given)

    def _mark(self) -> None:
        self._bench.worker.drop(_TOPIC)
        self._show_results([])
        self.note.clear()
        try:
            marker, answers = self._marker(), self._answers
        except Refusal as refusal:
            self._fail(refusal)
            return
        if answers is None:
            columns = ", ".join(answer_header(marker.form))
            self.work.say(
                tr("Open, drop or paste a student’s table, or choose a folder of them."),
                tr("It has a row for each update, with the columns: {columns}.", columns=columns),
            )
            return
        self.work.say(tr("Working…"), "")
        self._bench.worker.submit(
            Job(
                _TOPIC,
                lambda job: answers(marker, job.report),
                self._show_results,
                self._fail,
                lambda: self.work.say(tr("Cancelled before it finished."), ""),
                title=translatable("Marking"),
            )
        )

    def _fail(self, error: Exception) -> None:
        self.work.say(tr("Nothing was marked."), explain(error))

    def _show_results(self, results: list[Result]) -> None:
        self.results = results
        self.owner.hide()
        header = [tr("student"), tr("name"), tr("steps"), f"  {tr('result')}"]
        self.rows.show(header, len(results), lambda at: _class_row(results[at]), worded=(0, 1, 3))
        self.list.setVisible(len(results) > 1)
        self.tally.setText(tally(results, explain) if len(results) > 1 else "")
        self.save.setEnabled(bool(results))
        if results:
            self._fit_list()
            self.list.selectRow(next((at for at, each in enumerate(results) if self._is_news(each)), 0))
            self.list.setFocus()

    def _is_news(self, result: Result) -> bool:
        return result.origin == self._last_given if self._last_given else result.is_latest

    def _fit_list(self) -> None:
        """Numbers and verdicts show whole. Only a long name or file name is shortened."""
        view, px = self.list, theme.current().px
        view.setColumnHidden(1, not any(result.name for result in self.results))
        view.horizontalHeader().setResizeContentsPrecision(1000)
        view.resizeColumnsToContents()
        longest_id = max((result.id for result in self.results), key=len)
        room = max(px(165), QFontMetrics(theme.current().font()).horizontalAdvance(longest_id) + px(14))
        view.setColumnWidth(0, min(view.columnWidth(0), room))
        view.setColumnWidth(1, min(view.columnWidth(1), px(110)))
        total = self._sides.width()
        wanted = min(view.horizontalHeader().length() + px(24), int(_LIST_SHARE * total))
        self._sides.setSizes([wanted, total - self._sides.handleWidth() - wanted])

    def _show_work(self, at: int) -> None:
        if at < 0:
            return
        result = self.results[at]
        is_unsure = result.outcome is Outcome.NO_STUDENT or result.named_after is not None
        self.owner.show_value(_NOBODY)
        self.owner.setVisible(is_unsure or result.origin in self._given)
        advice = tr("To say whose it is, use “Give it to a student” below.") if is_unsure else ""
        self.work.show_result(result, advice)

    def _give(self, place: int) -> None:
        origin = self.results[self.list.currentIndex().row()].origin
        if self._homework and origin and place != _NOBODY:
            self._given[origin], self._last_given = self._homework.students[place], origin
            self._mark()

    def _choose_file(self) -> None:
        choose_file(self, self._folder, self._open, tr("Open a student’s table"))

    def _choose_folder(self) -> None:
        choose_folder(self, self._folder, self._open, tr("Choose the folder with the answers"))

    def _take_class(self, paths: list[Path]) -> None:
        """Tables that were added or given by hand stay while the class's files are the same."""

        def replace() -> None:
            self._paths, self._added, self._given = paths, [], {}
            self._mark_class()

        self._keep_lone_table()
        if paths == self._paths or (self._added and not self._paths):
            self._paths = paths
            self._mark_class()
        elif self._paths:
            self.keep_then(replace)
        else:
            replace()

    def _keep_lone_table(self) -> None:
        """For the whole set, what comes next joins it. For one problem, that takes its place."""
        if self._lone and self.problem.value == _WHOLE_SET:
            self._added = [self._lone]
        self._lone = None

    def _mark_class(self) -> None:
        paths, added, self._last_given = self._paths, tuple(self._added), None
        self._answers = lambda marker, progress: marker.mark_paths(paths, progress, added)
        self._mark()

    def _take_table(self, table: Path | Pasted) -> None:
        self._keep_lone_table()
        if self._paths or self._added:
            self._added.append(table)
            self._mark_class()
            return
        self._lone, self._given, self._last_given = table, {}, None
        if isinstance(table, Path):
            self._answers = lambda marker, progress: marker.mark_path(table, progress)
        else:
            self._answers = lambda marker, progress: marker.mark_text(table.text, table.name, progress)
        self._mark()

    def _open(self, path: Path) -> None:
        self._folder = path.parent
        if path.is_dir():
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
        choose_target(
            self, self._folder / "results.csv", {".csv": "CSV"}, lambda path: self._save(path, then)
        )

    def _save(self, path: Path, then: Callable[[], object]) -> None:
        """The file is written even if the dialog closes meanwhile."""
        # Without a byte-order mark, Excel misreads UTF-8.
        pieces: Iterable[str] = chain("\N{ZERO WIDTH NO-BREAK SPACE}", results_csv(self.results, tr, explain))
        results, worker, told = self.results, self._bench.worker, self._bench.told

        def write(job: Job) -> None:
            require_clear_of_sets(path)
            write_atomically(path, map(str.encode, pieces))

        def saved(_: None) -> None:
            self._saved = results
            told.emit(tr("Exported {name}.", name=path.name))
            if not self._is_closed:
                then()

        worker.submit(
            Job(
                worker.free_topic("export"),
                write,
                saved,
                lambda error: told.emit(explain(error)),
            )
        )
