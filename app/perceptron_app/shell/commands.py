"""The menus. Their commands also feed the shortcuts and their sheet."""

from functools import partial
from pathlib import Path

from perceptron_app.features.lessons import stepping
from perceptron_app.features.train import nudging
from perceptron_app.features.train.compare.menu import open_comparing
from perceptron_app.features.train.picture_panels import show_next_picture
from perceptron_app.i18n import language, tr
from perceptron_app.state import editing
from perceptron_engine.document.document import Page

from .edit_commands import edit_commands
from .export_menu import export_entries
from .help import About, open_manual
from .host import Host
from .language import has_chinese_font
from .menu_bar import Command, Entries, Submenu
from .page_tabs import open_next_tab, page_names
from .picture_commands import picture_commands
from .teach_commands import teach_commands


def menus(host: Host) -> list[Submenu]:
    return [
        Submenu(tr("&File"), _file(host)),
        Submenu(tr("&Edit"), edit_commands(host)),
        Submenu(tr("&Run"), _run(host)),
        Submenu(tr("&Teach"), teach_commands(host)),
        Submenu(tr("&View"), _view(host)),
        Submenu(tr("&Help"), _help(host)),
    ]


def _file(host: Host) -> Entries:
    dialogs = host.dialogs

    def recent() -> Entries:
        entries: Entries = [
            Command(path, partial(dialogs.open, Path(path))) for path in host.preferences.now.recent
        ]
        return entries or [Command(tr("No recent files"), dialogs.ask_open, enabled=lambda: False)]

    return [
        Command(tr("New"), dialogs.new, ("Ctrl+N",)),
        Command(tr("Open…"), dialogs.ask_open, ("Ctrl+O",)),
        Submenu(tr("Open recent"), recent),
        Command(tr("Presets…"), host.show_presets, ("Ctrl+P",)),
        Command(tr("Recover unsaved work…"), partial(dialogs.offer_recovery, True)),
        None,
        Command(tr("Save"), dialogs.save, ("Ctrl+S",)),
        Command(tr("Save as…"), dialogs.save_as, ("Ctrl+Shift+S",)),
        Submenu(tr("Export"), export_entries(host.bench, host.exports), "export"),
        None,
        Command(tr("Quit"), host.close, ("Ctrl+Q",)),
    ]


def _run(host: Host) -> Entries:
    bench = host.bench

    def steps() -> bool:
        return bench.mode.is_on_stage or stepping.has_steps(bench.document)

    return [
        Command(tr("Step"), partial(host.press_clicker, 1), ("Right", "PgDown"), steps, stage_keys=("Down",)),
        Command(tr("Back"), partial(host.press_clicker, -1), ("Left", "PgUp"), steps, stage_keys=("Up",)),
        Command(tr("Play or pause"), bench.playback.toggle, ("Space",), lambda: bench.is_training),
        Command(tr("Start"), partial(stepping.step, bench, -stepping.FAR), ("Home",), steps),
        Command(tr("End"), partial(stepping.step, bench, stepping.FAR), ("End",), steps),
        None,
        Command(
            tr("Two beats: test, then correct"),
            bench.playback.toggle_beats,
            ("T",),
            lambda: bench.is_training,
            lambda: bench.board.cursor.in_two_beats,
        ),
        Command(
            tr("Compare with another set-up…"),
            partial(open_comparing, bench),
            enabled=lambda: bench.is_training and not bench.mode.is_on_stage,
        ),
    ]


def _view(host: Host) -> Entries:
    bench, preferences = host.bench, host.preferences

    def switch(text: str, key: str) -> Command:
        def is_on() -> bool:
            return bool(getattr(preferences.now, key))

        return Command(text, lambda: preferences.change(**{key: not is_on()}), checked=is_on)

    def languages() -> Entries:
        # Each in its own script, so that it can be found from the other.
        names = {"en": "English", "zh": "中文" if has_chinese_font() else "Chinese"}
        return [
            Command(name, partial(host.choose_language, code), checked=partial(code.__eq__, language()))
            for code, name in names.items()
        ]

    return [
        *(
            Command(name, partial(bench.turn_to, page), (f"Ctrl+{number}",), lambda: not bench.mode.scene)
            for number, (page, name) in enumerate(page_names().items(), 1)
        ),
        None,
        Command(tr("Next view"), partial(show_next_picture, bench), ("V",), lambda: bench.is_training),
        Command(
            tr("Next tab"),
            partial(open_next_tab, bench),
            ("S",),
            lambda: bench.document.page is not Page.LESSONS,
        ),
        Submenu(
            tr("Pictures"),
            picture_commands(bench, host.window()),
            shown=lambda: bench.board.dataset.picture_side > 0,
        ),
        Command(tr("Fit the points"), partial(editing.fit, bench), ("F",), lambda: bench.is_training),
        Command(tr("Zoom in"), partial(nudging.zoom, bench, 1.25), ("+", "="), lambda: bench.is_training),
        Command(tr("Zoom out"), partial(nudging.zoom, bench, 0.8), ("-",), lambda: bench.is_training),
        None,
        Command(tr("Everything larger"), partial(host.magnify, 1), ("Ctrl++", "Ctrl+=")),
        Command(tr("Everything smaller"), partial(host.magnify, -1), ("Ctrl+-",)),
        Command(tr("Usual size"), partial(host.choose_size, 1), ("Ctrl+0",)),
        switch(tr("Dark theme"), "dark"),
        switch(tr("Animation"), "animation"),
        Submenu(tr("Language"), languages),
    ]


def _help(host: Host) -> Entries:
    return [
        Command(tr("Manual"), partial(open_manual, host.bench, host.window())),
        Command(tr("Shortcuts"), host.show_shortcuts, ("F1",)),
        None,
        Command(tr("About Perceptron Lab"), lambda: About(host.window()).open()),
    ]
