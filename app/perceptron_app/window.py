"""The main window: menus around the pages."""

from functools import partial

from PySide6.QtGui import QAction, QCloseEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from perceptron_engine.document import Document

from . import theme
from .actions import Command, menus
from .file_dialogs import FileDialogs
from .keyboard import KeySharing, commit_typing
from .pages.shell import Shell
from .state.presets import preset
from .state.workbench import Workbench
from .stylesheet import apply_style
from .views.notice import Notice


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.bench = Workbench(Document(board=preset("example-2-1")), self)
        self.files = FileDialogs(self.bench, self)
        KeySharing(self)
        self.setWindowTitle("Perceptron Lab")
        self.setMinimumSize(800, 560)
        self.resize(1280, 720)
        apply_style(self, theme.current())
        self.shell = Shell(self.bench)
        self.setCentralWidget(self.shell)
        self.setFocusProxy(self.shell)
        self.notice = Notice(self)
        self._commands: dict[QAction, Command] = {}
        self._build_menus()
        self.bench.changed.connect(self._refresh)
        self.bench.told.connect(self.notice.tell)
        self.bench.failed.connect(self.notice.report)
        self._refresh()

    def _build_menus(self) -> None:
        for title, commands in menus(self).items():
            menu = self.menuBar().addMenu(title)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                    continue
                action = menu.addAction(command.text)
                action.setShortcuts([QKeySequence(key) for key in command.keys])
                action.triggered.connect(partial(self._run, command))
                self._commands[action] = command

    def _run(self, command: Command, checked: bool = False) -> None:
        commit_typing()
        command.run()

    def _refresh(self) -> None:
        for action, command in self._commands.items():
            action.setEnabled(bool(command.enabled()))

    def showEvent(self, event: object) -> None:
        self.shell.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self.bench.playback.pause()
        self.bench.worker.close()
