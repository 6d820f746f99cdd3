"""The main window: menus around the pages."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow

from perceptron_engine.document import Document

from . import theme
from .actions import menus
from .exports import Exports
from .file_dialogs import FileDialogs
from .keyboard import KeySharing, commit_typing
from .menu_bar import Menus
from .pages.shell import Shell
from .state.files import Files
from .state.preferences import Preferences
from .state.presets import preset
from .state.workbench import Workbench
from .stylesheet import apply_style
from .views.notice import Notice


class Window(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for preferences and recovery copies."""
        super().__init__()
        self.preferences = Preferences(home, self)
        self.bench = Workbench(Document(board=preset("example-2-1")), self)
        self.files = Files(self.bench, self.preferences, home)
        self.dialogs = FileDialogs(self.bench, self.files, self.preferences, self)
        self.exports = Exports(self.bench, self.files, self, lambda: self.dialogs.folder)
        self._may_close = False
        KeySharing(self)
        self.setAcceptDrops(True)
        self.setMinimumSize(800, 560)
        self.resize(1280, 720)
        apply_style(self, theme.current())
        self.menus = Menus(self, self.bench, menus(self))
        self.shell = Shell(self.bench, self.menus.export)
        self.setCentralWidget(self.shell)
        self.setFocusProxy(self.shell)
        self.notice = Notice(self)
        self.bench.told.connect(self.notice.tell)
        self.bench.edited.connect(self.notice.outdate)
        self.bench.failed.connect(self.notice.report)
        self.files.changed.connect(self._retitle)
        self._retitle()

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] – Perceptron Lab")
        self.setWindowModified(self.files.is_modified)

    def showEvent(self, event: QShowEvent) -> None:
        self.shell.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would cut the cells from their sheet.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.dialogs.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_typing()
        if "save" in self.bench.worker.jobs:  # Stopping the worker now would abandon the save.
            event.ignore()
            QTimer.singleShot(50, self, self.close)
        elif self.files.is_modified and not self._may_close:
            event.ignore()
            self.dialogs.keep_then(self.close_without_asking)
        else:
            self.hide()
            self.bench.playback.pause()
            self.bench.worker.close()
            self.files.close()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
