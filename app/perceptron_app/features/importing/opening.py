"""Opens the preview of a table, once it has been read."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from perceptron_app.controls.activity import Activity
from perceptron_app.i18n import explain
from perceptron_app.state.workbench import Workbench

if TYPE_CHECKING:
    from .state import Source, TableImport


def open_table(
    bench: Workbench, source: "Source", window: QWidget, on_open: Callable[[], None] = lambda: None
) -> None:
    from .state import TableImport

    _preview(bench, TableImport(bench, source), window, on_open)


def change_columns(bench: Workbench, window: QWidget) -> None:
    from .column_change import ColumnChange

    _preview(bench, ColumnChange(bench), window, lambda: None)


def _preview(bench: Workbench, table: "TableImport", window: QWidget, on_open: Callable[[], None]) -> None:
    """Open the import dialog, or just report the problem if no choice in the dialog could fix it."""
    from .dialog import ImportDialog
    from .state import TableImport

    for earlier in bench.findChildren(TableImport):
        if earlier is not table:
            earlier.close()

    def show() -> None:
        if table.problem and not table.can_be_mended:
            bench.told.emit(explain(table.problem))
            table.close()
            return
        bench.playback.pause()
        dialog = ImportDialog(table, Activity(bench.worker), window)
        dialog.accepted.connect(on_open)
        dialog.destroyed.connect(table.close)
        dialog.open()

    table.first_read.connect(show, Qt.ConnectionType.SingleShotConnection)
    table.start()
