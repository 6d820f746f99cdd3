"""The Export menu."""

from functools import partial

from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page
from perceptron_engine.formats.log_text import LogFormat
from perceptron_engine.teaching.hand_forms import why_not_by_hand

from .exports import Exports
from .menu_bar import Command, Entries


def export_entries(bench: Workbench, exports: Exports) -> Entries:
    def has_plot() -> bool:
        return bench.document.page is not Page.LESSONS

    def has_run() -> bool:
        """In practice the whole run would be the answers."""
        return bench.is_training and bench.run.value is not None and not bench.board.is_asking

    def has_exercise() -> bool:
        is_ready = bench.is_training and bench.run.value is not None
        return is_ready and why_not_by_hand(bench.board.settings) is None

    def has_key() -> bool:
        return has_exercise() and has_run()

    def has_lesson() -> bool:
        return bool(bench.mode.lesson or bench.own_document.scenes)

    log_kinds = ("CSV", "Markdown", "LaTeX", tr("a table for Beamer"))
    return [
        Command(tr("Copy the plot"), exports.copy_plot, ("Ctrl+Shift+C",), has_plot),
        Command(tr("A plot as PNG, SVG or PDF…"), exports.plot, ("Ctrl+E",), has_plot),
        None,
        Command(
            tr("The lesson as one web page…"), partial(exports.present_lesson, ".html"), enabled=has_lesson
        ),
        Command(tr("The lesson as PDF slides…"), partial(exports.present_lesson, ".pdf"), enabled=has_lesson),
        None,
        Command(tr("The run as one web page…"), partial(exports.run, ".html"), enabled=has_run),
        Command(tr("The run as a GIF…"), partial(exports.run, ".gif"), enabled=has_run),
        Command(tr("The run as PDF slides…"), partial(exports.run, ".pdf"), enabled=has_run),
        Command(tr("The run as a Python script…"), exports.script, enabled=has_run),
        Command(tr("A worksheet as PDF…"), partial(exports.worksheet, False), enabled=has_exercise),
        Command(tr("Its answer key as PDF…"), partial(exports.worksheet, True), enabled=has_key),
        Command(tr("Practice as one web page…"), exports.practice_page, enabled=has_exercise),
        None,
        *(
            Command(tr("The weight log as {kind}…", kind=name), partial(exports.log, kind), enabled=has_run)
            for kind, name in zip(LogFormat, log_kinds, strict=True)
        ),
        None,
        Command(
            tr("The points as CSV…"),
            exports.points,
            enabled=has_plot,
        ),
        Command(
            tr("Double-moon results as CSV…"),
            exports.moon_results,
            enabled=lambda: bench.document.page is Page.MOONS,
        ),
    ]
