"""Turns the table of commands into menus and shortcuts, and keeps them enabled as they apply."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from perceptron_app.controls.basic import literal
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.document import Page

from .keyboard import commit_typing

T = TypeVar("T")

MENU_LETTER = re.compile(r"\(&\w\)|&")
"""As in “&File” and “文件(&F)”."""


class Role(Enum):
    """What macOS is to take a command for. Left alone, Qt guesses from the start of its text."""

    PLAIN = auto()
    QUIT = auto()
    ABOUT = auto()
    COPY = auto()
    PASTE = auto()


_QT_ROLES = {
    Role.PLAIN: QAction.MenuRole.NoRole,
    Role.QUIT: QAction.MenuRole.QuitRole,
    Role.ABOUT: QAction.MenuRole.AboutRole,
}
_QT_WORDS = {Role.COPY: "Copy", Role.PASTE: "Paste"}
"""Qt gives these roles only to entries with its own words. They make ⌘C and ⌘V work in a save panel."""


def _set_role(action: QAction, role: Role) -> None:
    action.setMenuRole(_QT_ROLES.get(role, QAction.MenuRole.TextHeuristicRole))
    if role in _QT_WORDS and QGuiApplication.platformName() == "cocoa":
        action.setText(QGuiApplication.translate("QCocoaMenuItem", _QT_WORDS[role]))


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    """In Qt's spelling, where Ctrl is the Command key on macOS."""
    enabled: Callable[[], object] = lambda: True
    """This and `checked` are asked again after a change, but not for a step, nor during fast moves."""
    checked: Callable[[], bool] | None = None
    stage_keys: tuple[str, ...] = ()
    """More keys, only while presenting."""
    role: Role = Role.PLAIN
    words: tuple[str, ...] = ()
    """More that the search finds it by."""

    @property
    def written_keys(self) -> str:
        """As this platform writes them."""
        return " / ".join(
            QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in self.keys
        )


@dataclass(frozen=True)
class Submenu:
    text: str
    entries: "Entries | Callable[[], Entries]"
    """A function, if they change: it is called each time the menu opens."""
    name: str = ""
    shown: Callable[[], bool] | None = None


Entries = list[Command | Submenu | None]
"""None is a separator."""


def options(
    names: Mapping[T, str],
    choose: Callable[[T], object],
    is_chosen: Callable[[T], bool],
    is_enabled: Callable[[T], object] = lambda value: True,
) -> Entries:
    """A command with a tick for each value."""
    return [
        Command(name, partial(choose, value), (), partial(is_enabled, value), partial(is_chosen, value))
        for value, name in names.items()
    ]


class When:
    """The conditions that several commands share."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    def training(self) -> bool:
        return self._bench.is_training

    def training_off_slide(self) -> bool:
        return self.training() and self.off_slide()

    def editing(self) -> bool:
        return self.training_off_slide() and self._bench.mode.can_edit

    def has_plot(self) -> bool:
        return self._bench.document.page is not Page.LESSONS

    def presenting(self) -> bool:
        return self._bench.mode.is_presenting

    def in_lesson(self) -> bool:
        return self._bench.mode.lesson is not None

    def outside_lesson(self) -> bool:
        return not self.in_lesson()

    def on_slide(self) -> bool:
        return self._bench.mode.scene is not None

    def off_slide(self) -> bool:
        return not self.on_slide()


class Menus(QObject):
    def __init__(self, window: QMainWindow, bench: Workbench, table: list[Submenu]) -> None:
        super().__init__(window)
        self._window, self._bench, self._table = window, bench, table
        self.commands: dict[QAction, Command] = {}
        self.named: dict[str, QMenu] = {}
        self._conditional: dict[QMenu, Callable[[], bool]] = {}
        for submenu in table:
            window.menuBar().addMenu(self._menu(submenu))
        window.addActions(list(self.commands))  # So that the shortcuts work while the menu bar is hidden.
        self._shown_setup = bench.setup_revision
        bench.changed.connect(self._follow)

    @property
    def export(self) -> QMenu:
        return self.named["export"]

    def dismantle(self) -> None:
        self._window.menuBar().clear()
        for action in self.commands:
            action.setShortcuts([])
        self.commands = {}
        for owned in (self, *self.named.values()):
            owned.deleteLater()

    def shortcuts(self) -> dict[str, list[tuple[str, str]]]:
        """By menu: what each shortcut does, and its keys as this platform writes them."""

        def rows(entries: Entries | Callable[[], Entries], within: str = "") -> Iterator[tuple[str, str]]:
            for entry in () if callable(entries) else entries:
                if isinstance(entry, Submenu):
                    yield from rows(entry.entries, "" if entry.name else f"{entry.text}: ")
                elif entry and entry.keys:
                    yield within + entry.text.removesuffix("…"), entry.written_keys

        return {MENU_LETTER.sub("", submenu.text): list(rows(submenu.entries)) for submenu in self._table}

    def _menu(self, submenu: Submenu) -> QMenu:
        menu = self.named[submenu.name or submenu.text] = QMenu(submenu.text, self._window)
        _set_role(menu.menuAction(), Role.PLAIN)
        entries = submenu.entries
        menu.aboutToShow.connect(self._before_showing)
        if submenu.shown:
            self._conditional[menu] = submenu.shown
        if callable(entries):
            menu.aboutToShow.connect(lambda: self._fill(menu, entries()))
        else:
            self.commands |= self._fill(menu, entries)
        return menu

    def _before_showing(self) -> None:
        self.refresh()
        for menu, is_shown in self._conditional.items():
            menu.menuAction().setVisible(is_shown())

    def _fill(self, menu: QMenu, entries: Entries) -> dict[QAction, Command]:
        menu.clear()
        commands = {}
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                menu.addMenu(self._menu(entry))
            else:
                action = QAction(literal(entry.text), menu)
                _set_role(action, entry.role)  # Before the menu has it, or macOS would guess first.
                menu.addAction(action)
                action.setShortcuts(self._keys(entry))
                action.setCheckable(entry.checked is not None)
                action.setChecked(bool(entry.checked and entry.checked()))
                action.setEnabled(bool(entry.enabled()))
                action.triggered.connect(partial(self._run, entry))
                commands[action] = entry
        return commands

    def _keys(self, command: Command) -> list[QKeySequence]:
        more = command.stage_keys if self._bench.mode.is_for_audience else ()
        return [QKeySequence(key) for key in (*command.keys, *more)]

    def _run(self, command: Command, checked: bool = False) -> None:
        commit_typing()
        try:
            command.run()
        except Refusal as refusal:
            self._bench.report(refusal)
        if command.checked:  # Qt has turned its tick over, even if nothing changed.
            self.refresh()

    def _follow(self) -> None:
        if self._shown_setup != self._bench.setup_revision and not self._bench.tempo.is_fast:
            self.refresh()

    def refresh(self) -> None:
        self._shown_setup = self._bench.setup_revision
        for action, command in self.commands.items():
            action.setEnabled(bool(command.enabled()))
            if command.checked:
                action.setChecked(command.checked())
