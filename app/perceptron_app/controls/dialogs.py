"""Dialogs that never block the event loop, and answer through a callback."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QWidget

from perceptron_app import theme
from perceptron_app.i18n import tr

from .basic import button, column, label, row


class Dialog(QDialog):
    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    @property
    def holds_work(self) -> bool:
        """Whether closing would lose something. Such a dialog has a question in `keep_then`."""
        return False

    def keep_then(self, proceed: Callable[[], object]) -> None:
        """Call `proceed` once the dialog's work is kept, or the user has chosen to discard it."""
        proceed()

    def reject(self) -> None:
        self.keep_then(self.close_without_asking)

    def close_without_asking(self) -> None:
        self.done(QDialog.DialogCode.Rejected)

    def lay_out(self, layout: QLayout, width: float, height: float = 0) -> None:
        """Set the layout and resize the dialog, keeping it within its window."""
        self.setLayout(layout)
        style, parent = theme.current(), self.parentWidget()
        room = parent.window().size() if parent else self.screen().availableSize()
        self.resize(min(style.px(width), room.width() - 30), min(style.px(height), room.height() - 50))


def ask(parent: QWidget, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """Show a question with a button for each answer, and Cancel. The first answer is the default."""
    dialog = Dialog("Perceptron Lab", parent)

    def answer(action: Callable[[], object]) -> None:
        dialog.accept()
        action()

    buttons = [button(text, partial(answer, action)) for text, action in answers.items()]
    buttons[0].setObjectName("primary")
    buttons[0].setDefault(True)
    choices = row(None, *buttons, button(tr("Cancel"), dialog.reject))
    dialog.lay_out(column(label(question, wrap=True), choices, margin=18, gap=18), 430)
    dialog.resize(dialog.width(), dialog.heightForWidth(dialog.width()))
    dialog.open()


def _file_dialog(parent: QWidget, title: str, start: Path) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(start))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog


def choose_file(parent: QWidget, folder: Path, then: Callable[[Path], None], title: str = "") -> None:
    dialog = _file_dialog(parent, title or tr("Open a document, a lesson or a table"), folder)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    dialog.open()


def choose_folder(parent: QWidget, folder: Path, then: Callable[[Path], None], title: str) -> None:
    dialog = _file_dialog(parent, title, folder)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    dialog.open()


def panel_asks_to_replace() -> bool:
    """The save panel of macOS does, whatever Qt's options say."""
    is_native = not QGuiApplication.testAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    return is_native and QGuiApplication.platformName() == "cocoa"


def choose_target(
    parent: QWidget, start: Path, kinds: Mapping[str, str], then: Callable[[Path], None]
) -> None:
    """Ask where to save, and call `then` with the path. `kinds` maps each allowed suffix to its name."""
    dialog = _file_dialog(parent, tr("Save as"), start.parent)
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    # Replacing is confirmed below, when the name has its suffix: "week 2.1" is not "week 2.1.perceptron".
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.selectFile(start.name)

    def chosen() -> None:
        path = named = Path(dialog.selectedFiles()[0])
        if path.suffix.lower() not in kinds:
            path = path.with_name(path.name + filters.get(dialog.selectedNameFilter(), next(iter(kinds))))
        if path.exists() and not (path == named and panel_asks_to_replace()):
            ask(
                parent,
                tr("{name} exists already. Replace it?", name=path.name),
                {tr("Replace"): partial(then, path)},
            )
        else:
            then(path)

    dialog.accepted.connect(chosen)
    dialog.open()


def take_as_copy(event: QDropEvent) -> None:
    """Accepts files or text that are dragged in. A move would cut the cells from their sheet."""
    if event.mimeData().hasUrls() or event.mimeData().hasText():
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
