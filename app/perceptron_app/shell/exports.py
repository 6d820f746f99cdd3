"""The export commands: what each one writes, from the document and its results.

The writers are imported when first used, so that the window opens sooner.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_app.controls.dialogs import choose_target
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.editing.own_lesson import OwnLesson
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.train.words.caption import side_name
from perceptron_app.i18n import explain, speaking, tr, wording
from perceptron_app.state.computations import shown_overlays
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.panel import as_on_screen
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.document import Document, Page
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.formats.saved import SUFFIX, encode
from perceptron_engine.lessons.scenes import Script
from perceptron_engine.moons.experiment import draw_moons
from perceptron_engine.moons.studies import Study
from perceptron_engine.runs.weight_log import WeightLog

from .files.files import Files
from .preferences import has_chinese_font

if TYPE_CHECKING:
    from perceptron_app.export.sheets import Drawing

_LOG_SUFFIXES = {
    LogFormat.CSV: ".csv",
    LogFormat.MARKDOWN: ".md",
    LogFormat.LATEX: ".tex",
    LogFormat.LATEX_FRAGMENT: ".tex",
}
_GIF_SIZE = QSize(1280, 720)


class Exports:
    def __init__(self, bench: Workbench, files: Files, window: QWidget, folder: Callable[[], Path]) -> None:
        self._bench, self._files, self._window, self._usual_folder = bench, files, window, folder
        self._folder: Path | None = None
        self._window_thread = WindowThread(bench)
        bench.lesson_export_wanted.connect(self.present_lesson)

    def _plots(self) -> list[tuple[str, "Drawing"]]:
        from perceptron_app.export.plot_dialog import plot_pages
        from perceptron_app.features.lessons.slides.pictures import page_exhibits
        from perceptron_app.features.lessons.slides.slide import drawn_slide
        from perceptron_app.features.lessons.take_home.run_scenes import key_numbers, subject

        from .stage import display_of

        bench = self._bench
        display = as_on_screen(bench, display_of(bench))
        plots = plot_pages(page_exhibits(bench, display), subject(bench.document), key_numbers(bench))
        if scene := bench.mode.scene:
            plots.append((tr("This scene"), drawn_slide(scene, Lesson.of(bench).place, bench)))
        return plots

    def _why_not(self, page: "Drawing", size: QSize) -> str:
        from perceptron_app.features.lessons.slides.slide import Slide

        cut = page.cut(size) if isinstance(page, Slide) else None
        lesson = self._bench.mode.lesson
        return explain(Refusal(cut, number=lesson.index + 1)) if cut and lesson else ""

    def copy_plot(self) -> None:
        from perceptron_app.export import sheets

        if plots := self._plots():
            if not (cause := self._why_not(plots[0][1], sheets.WIDE)):
                QApplication.clipboard().setImage(sheets.image(plots[0][1], sheets.WIDE))
            self._bench.told.emit(cause or tr("Copied the plot."))

    def plot(self) -> None:
        from perceptron_app.export.plot_dialog import PlotDialog

        if plots := self._plots():
            self._bench.playback.pause()
            PlotDialog(plots, self.save_page, self._why_not, self._window).open()

    def save_page(self, page: "Drawing", size: QSize, suffix: str) -> None:
        from perceptron_app.export import sheets

        def write(path: Path) -> None:
            # A single page is quick, and charts can only be painted on this thread.
            content = (
                sheets.pdf([page], size)
                if suffix == ".pdf"
                else {".png": sheets.png, ".svg": sheets.svg}[suffix](page, size)
            )
            self._files.export(path, lambda progress: [content])

        self._ask("plot", suffix, write)

    def run(self, suffix: str) -> None:
        from perceptron_app.export import sheets
        from perceptron_app.features.lessons.take_home.run_scenes import run_script
        from perceptron_app.features.train.slides import RunDialog, Slides, StepRange

        bench = self._bench
        if (run := bench.run.current) is None:
            return
        bench.playback.pause()

        document = bench.document
        slides = Slides(bench.board, bench.plane, run.reader(), shown_overlays(bench))

        def save(steps: StepRange) -> None:
            if suffix == ".html":
                script = run_script(document, steps.unit, steps.first, steps.last)
                self._take_home("run", wording(script.title), script, suffix)
                return
            pages = slides.pages(steps.unit, steps.first, steps.last)

            def make(progress: Progress) -> list[bytes]:
                if suffix == ".gif":
                    return [sheets.gif(pages, _GIF_SIZE, steps.seconds, progress, self._window_thread)]
                return [sheets.long_pdf(pages, sheets.WIDE, progress, self._window_thread)]

            self.write("run", suffix, make)

        RunDialog(slides, suffix == ".gif", save, self._window).open()

    def lesson(self, script: Script, suffix: str, code: str = "") -> None:
        """As one web page (.html) or as slides (.pdf), in the language `code` or else the user's."""
        if code == "zh" and suffix == ".pdf" and not has_chinese_font():
            from .command_export import ExportReason

            self._bench.report(Refusal(ExportReason.NO_FONT))
            return
        with speaking(code):
            title = wording(script.title) or self._files.name
        self._take_home("-".join(re.findall(r"\w+", title))[:60] or "lesson", title, script, suffix, code)

    def present_lesson(self, suffix: str) -> None:
        """The lesson being played, or else the one on the Lessons page, or else the user's own."""
        bench, own = self._bench, OwnLesson.of(self._bench)
        if bench.mode.lesson:
            self.lesson(bench.mode.lesson.script, suffix)
        elif bench.document.page is Page.LESSONS:
            own.with_shown(lambda script, _: self.lesson(script, suffix, own.shown_language()))
        else:
            own.reader.when_read(lambda reading: self.lesson(reading.script, suffix))

    def _take_home(self, name: str, title: str, script: Script, suffix: str, code: str = "") -> None:
        from perceptron_app.features.lessons.take_home import take_home

        self.write(
            name,
            suffix,
            lambda progress: [take_home(title, script, suffix, self._window_thread, progress, code)],
        )

    def worksheet(self, is_key: bool) -> None:
        from perceptron_app.features.sheets.paper import Paper
        from perceptron_app.features.sheets.printing import papers_pdf

        if run := self._bench.run.current:
            paper = Paper(run.reader(), title=wording(self._bench.board.title))
            paper.form()  # Any refusal comes before the file dialog.
            self.write(
                "answer-key" if is_key else "worksheet",
                ".pdf",
                lambda progress: [papers_pdf([paper], is_key, progress, self._window_thread)],
            )

    def practice_page(self) -> None:
        from perceptron_app.features.quiz.page import quiz_page, require_quiz

        board = self._bench.board
        if run := self._bench.run.current:
            require_quiz(run)  # Any refusal comes before the file dialog.
            self.write(
                "practice", ".html", lambda progress: [quiz_page(board, progress, self._window_thread)]
            )

    def practice_file(self) -> None:
        """The points and the rule alone, without the user's own answers, lesson or class."""
        document = Document(board=self._bench.board.handed_out())
        self.write("practice", SUFFIX, lambda progress: encode(document, progress))

    def _with_side(self, name: str) -> str:
        """During a comparison, a file about one run is named after its side."""
        if self._bench.board.rival is None:
            return name
        return "_".join([name, *re.findall(r"\w+", side_name(self._bench))])[:80]

    def log(self, kind: LogFormat) -> None:
        if run := self._bench.run.current:
            self._text(
                self._with_side("weight-log"),
                _LOG_SUFFIXES[kind],
                partial(log_text, WeightLog(run.reader(), tr), kind),
            )

    def script(self) -> None:
        from perceptron_engine.formats.script import script_text

        if run := self._bench.run.current:
            self._text(self._with_side("perceptron_run"), ".py", partial(script_text, run.reader()))

    def points(self) -> None:
        """The training points of the page on show."""
        from perceptron_engine.formats.spreadsheet import points_csv

        document = self._bench.document

        def drawn() -> Dataset:
            if document.page is Page.MOONS:
                return draw_moons(document.moons.setup)
            return document.bayes.gaussians.draw() if document.page is Page.BAYES else document.board.dataset

        self._text("points", ".csv", lambda progress: points_csv(drawn(), progress))

    def moon_results(self) -> None:
        """The results of the study on show, even if it has not finished."""
        from perceptron_app.features.moons.state import MoonBench, ready_runs, scores_on_show
        from perceptron_engine.formats.moon_tables import epochs_csv, learners_csv, seeds_csv, sweep_csv

        moons, lab = MoonBench.of(self._bench), self._bench.document.moons
        if lab.study is Study.SEEDS and (batch := moons.batch().value):
            self._text("seeds", ".csv", lambda progress: seeds_csv(batch.results, lab))
        elif lab.study is Study.SWEEP and (sweep := moons.sweep().value):
            self._text("sweep", ".csv", lambda progress: sweep_csv(*sweep, lab))
        elif lab.study is Study.LEARNERS:
            setup, scores, _ = scores_on_show(self._bench)
            self._text("learners", ".csv", lambda progress: learners_csv(setup, scores))
        elif lab.study in (Study.RUN, Study.PUZZLES) and (runs := ready_runs(lab, self._bench)):
            self._text("epochs", ".csv", partial(epochs_csv, runs))
        else:
            self._bench.told.emit(tr("There are no results to export yet."))

    def write(self, name: str, suffix: str, make: Callable[[Progress], Iterable[bytes]]) -> None:
        self._ask(name, suffix, lambda path: self._files.export(path, make))

    def _text(self, name: str, suffix: str, make: Callable[[Progress], Iterable[str]]) -> None:
        # Without a byte-order mark, Excel misreads UTF-8.
        mark = "\N{ZERO WIDTH NO-BREAK SPACE}" if suffix == ".csv" else ""
        self.write(name, suffix, lambda progress: map(str.encode, chain([mark], make(progress))))

    def _ask(self, name: str, suffix: str, then: Callable[[Path], None]) -> None:
        def chosen(path: Path) -> None:
            self._folder = path.parent
            then(path)

        choose_target(
            self._window,
            (self._folder or self._usual_folder()) / f"{name}{suffix}",
            {suffix: suffix[1:].upper()},
            chosen,
        )
