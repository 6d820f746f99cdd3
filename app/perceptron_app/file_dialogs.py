"""Asks which file, and hands it on."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from perceptron_engine.formats.tables import read_table

from .i18n import tr
from .state.table_import import Reader, TableImport
from .state.workbench import Workbench
from .views.activity import Activity
from .views.table_import import ImportDialog


class FileDialogs(QObject):
    def __init__(self, bench: Workbench, window: QWidget) -> None:
        super().__init__(window)
        self._bench, self._window = bench, window

    def ask_open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, tr("Open"))
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        self._import(path.name, partial(read_table, path))

    def _import(self, name: str, read: Reader) -> None:
        self._bench.playback.pause()
        source = TableImport(self._bench, name, read)
        dialog = ImportDialog(source, Activity(self._bench.worker), self._window)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.finished.connect(source.close, Qt.ConnectionType.QueuedConnection)
        dialog.open()
