"""Every command in one table, which feeds the menus and the shortcuts."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from perceptron_engine.document import Page
from perceptron_engine.formats.log_text import LogFormat

from .i18n import tr
from .menu_bar import Command, Entries, Submenu
from .state import editing
from .state.stepping import FAR, page_scale, step

if TYPE_CHECKING:
    from .window import Window


def menus(window: "Window") -> list[Submenu]:
    bench, playback, dialogs, exports = window.bench, window.bench.playback, window.dialogs, window.exports

    def training() -> bool:
        return bench.document.page is Page.TRAIN

    def steps() -> bool:
        return training() or page_scale(bench) is not None

    def selected() -> bool:
        return training() and bench.selected is not None

    def has_run() -> bool:
        return training() and bench.run.value is not None

    def recent() -> Entries:
        paths = window.preferences.now.recent
        entries: Entries = [Command(path, partial(dialogs.open, Path(path))) for path in paths]
        return entries or [Command(tr("No recent files"), dialogs.ask_open, enabled=lambda: False)]

    export: Entries = [
        Command(tr("Copy the plot"), exports.copy_plot, ("Ctrl+Shift+C",)),
        Command(tr("A plot as PNG, SVG or PDF…"), exports.plot, ("Ctrl+E",)),
        None,
        Command(tr("The run as a GIF…"), partial(exports.run, ".gif"), enabled=has_run),
        Command(tr("The run as PDF slides…"), partial(exports.run, ".pdf"), enabled=has_run),
        Command(tr("The run as a Python script…"), exports.script, enabled=has_run),
        None,
        *(
            Command(tr("The weight log as {kind}…", kind=name), partial(exports.log, kind), enabled=has_run)
            for kind, name in zip(LogFormat, ("CSV", "Markdown", "LaTeX"), strict=True)
        ),
        None,
        Command(
            tr("The points as CSV…"), exports.points, enabled=lambda: training() and len(bench.board.dataset)
        ),
        Command(
            tr("Double-moon results as CSV…"),
            exports.moon_results,
            enabled=lambda: bench.document.page is Page.MOONS,
        ),
    ]
    table: dict[str, Entries] = {
        tr("&File"): [
            Command(tr("New"), dialogs.new, ("Ctrl+N",)),
            Command(tr("Open…"), dialogs.ask_open, ("Ctrl+O",)),
            Submenu(tr("Open recent"), recent),
            Command(tr("Recover unsaved work…"), partial(dialogs.offer_recovery, True)),
            None,
            Command(tr("Save"), dialogs.save, ("Ctrl+S",)),
            Command(tr("Save as…"), dialogs.save_as, ("Ctrl+Shift+S",)),
            Submenu(tr("Export"), export, "export"),
            None,
            Command(tr("Quit"), window.close, ("Ctrl+Q",)),
        ],
        tr("&Edit"): [
            Command(tr("Undo"), bench.undo, ("Ctrl+Z",), lambda: bench.history.past),
            Command(tr("Redo"), bench.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), lambda: bench.history.future),
            None,
            Command(tr("Paste a table"), dialogs.paste, ("Ctrl+V",)),
            Command(
                tr("Flip the selected point"), lambda: editing.flip(bench, bench.selected), ("X",), selected
            ),
            Command(
                tr("Remove the selected point"),
                partial(editing.remove_selected, bench),
                ("Del", "Backspace"),
                selected,
            ),
            Command(
                tr("Redraw the random points"),
                partial(editing.redraw, bench),
                ("R",),
                lambda: training() and bench.board.recipe,
            ),
            Command(
                tr("Clear the canvas"),
                partial(editing.clear, bench),
                ("Ctrl+L",),
                lambda: training() and len(bench.board.dataset),
            ),
        ],
        tr("&Run"): [
            Command(tr("Step"), partial(step, bench, 1), ("Right", "PgDown"), steps),
            Command(tr("Back"), partial(step, bench, -1), ("Left", "PgUp"), steps),
            Command(tr("Play or pause"), playback.toggle, ("Space",), training),
            Command(tr("Start"), partial(step, bench, -FAR), ("Home",), steps),
            Command(tr("End"), partial(step, bench, FAR), ("End",), steps),
        ],
        tr("&View"): [
            Command(tr("Fit the points"), partial(editing.fit, bench), ("F",), training),
        ],
    }
    return [Submenu(title, entries) for title, entries in table.items()]
