"""The main window. A change of language, theme, size or stage builds its insides anew from the workbench."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from perceptron_app import i18n, theme
from perceptron_app.controls.dialogs import Dialog, take_as_copy
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.scenes import stepping
from perceptron_app.features.train.panels.preset_gallery import open_gallery
from perceptron_app.i18n import tr
from perceptron_app.state.presets import preset, presets_by_topic
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.typeset import load_libraries
from perceptron_engine.document.document import Document
from perceptron_resources import icon_path

from .announcer import Announcer
from .commands import menus
from .exports import Exports
from .files.dialogs import FileDialogs, SetBar
from .files.files import Files
from .help import ShortcutSheet
from .keyboard import KeySharing, commit_typing
from .menu_bar import Menus
from .notice import Notice, Progress
from .pages import Pages
from .preferences import NO_CHINESE_FONT, Preferences, switch_to, system_language
from .presenting.presentation import Presentation
from .stylesheet import apply_style


class Window(QMainWindow):
    menus: Menus
    shell: QWidget
    notice: Notice

    def __init__(self, home: Path, language: str | None = None) -> None:
        """`home` is the folder for preferences and recovery copies."""
        super().__init__()
        self.preferences = Preferences(home, self)
        self.bench = Workbench(Document(board=preset("example-2-1")), self)
        self.bench.warm_ups += [load_libraries, presets_by_topic]
        self.files = Files(self.bench, self.preferences, home)
        self.dialogs = FileDialogs(self.bench, self.files, self.preferences, self)
        self.exports = Exports(self.bench, self.files, self, lambda: self.dialogs.folder)
        self._given_up: object = None
        """The unsaved work that the user has agreed to quit without."""
        self._closing = QTimer(self, singleShot=True, interval=50)
        self._closing.timeout.connect(self.close)
        self.files.failed.connect(self._stay_open)
        self.presentation = Presentation(self.bench, self, self.preferences)
        self._built_for: object = None
        self._parts: list[QWidget] = []
        self._resized = QTimer(self, singleShot=True, interval=150)
        self._resized.timeout.connect(self._follow)
        self._blank = QWidget(self)
        self._blank.setStyleSheet("background: black;")
        self._blank.hide()
        KeySharing(self)
        self.announcer = Announcer(self.bench, self)
        self.setWindowIcon(QIcon(str(icon_path())))
        self.setAcceptDrops(True)
        self.setMinimumSize(760, 480)
        self.resize(1280, 720)
        can_draw = switch_to(language or self.preferences.now.language or system_language())
        self._follow()
        for signal in (self.bench.setup_changed, self.preferences.changed):
            signal.connect(self._follow)
        self.files.changed.connect(self._retitle)
        if not can_draw:
            self.bench.told.emit(NO_CHINESE_FONT)

    @property
    def _chosen_size(self) -> float:
        choices = self.preferences.now
        return choices.presenting_size if self.bench.mode.is_for_audience else choices.size

    def choose_size(self, size: float) -> None:
        self.preferences.change(**{"presenting_size" if self.bench.mode.is_for_audience else "size": size})

    def _style(self, size: float) -> theme.Style:
        choices = self.preferences.now
        scale = theme.fitting_scale(size, self.width(), self.height(), self.bench.mode.is_for_audience)
        return theme.Style(theme.DARK if choices.dark else theme.LIGHT, scale, choices.animation)

    def _follow(self) -> None:
        bench = self.bench
        if not bench.mode.is_presenting or (bench.mode.scene and Lesson.of(bench).is_taking_keys):
            self._blank.hide()
        self.presentation.follow()
        wanted = (
            self._style(self._chosen_size),
            i18n.language(),
            bench.mode.is_on_stage,
            bench.mode.is_presenting,
            bench.mode.is_for_audience,
        )
        if wanted != self._built_for:
            self._built_for = wanted
            self._build(wanted[0])

    def _build(self, style: theme.Style) -> None:
        commit_typing()
        old = self._parts
        if old:
            self.menus.dismantle()
            self.takeCentralWidget()
            self.shell.setParent(self)
        theme.choose(style)
        apply_style(self, style)
        self.menus = Menus(self, self.bench, menus(self))
        self.menuBar().setVisible(not self.bench.mode.is_presenting)
        self.shell = self._new_shell()
        self.setCentralWidget(self.shell)
        self.setFocusProxy(self.shell)
        progress = Progress(self.bench.worker, self)
        self.notice = Notice(self.bench, self, progress, self.notice if old else None)
        for part in old:
            part.hide()
            part.deleteLater()
        self._parts = [self.shell, self.notice, progress]
        self.shell.show()
        self.shell.lower()
        self.shell.setFocus()
        self.presentation.rebuild(list(self.menus.commands))
        self._retitle()

    def _new_shell(self) -> QWidget:
        if self.bench.mode.is_on_stage:
            from .stage import Stage

            return Stage(self.bench)
        return Pages(
            self.bench, self.menus.export, SetBar(self.bench, self.files, self.dialogs), self.show_search
        )

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] – Perceptron Lab")
        self.setWindowModified(self.files.is_modified)

    def choose_language(self, code: str) -> None:
        if switch_to(code):
            self.preferences.change(language=code)
        else:
            self.bench.told.emit(NO_CHINESE_FONT)

    def magnify(self, steps: int) -> None:
        """Go to the next larger or smaller size that changes what is on screen."""
        size, now = self._chosen_size, theme.current()
        sizes = theme.SIZES if steps > 0 else theme.SIZES[::-1]
        if new := next((s for s in sizes if (s - size) * steps > 0 and self._style(s) != now), None):
            self.choose_size(new)
        elif steps > 0:
            self.bench.told.emit(tr("Any larger would not fit this window."))

    def press_clicker(self, steps: int) -> None:
        """Handle a clicker's button: end a blank screen, or else step the lesson or the page.

        Past the last slide of a presented lesson, the screen is blank.
        """
        self.presentation.ink.point_at(None)
        mode = self.bench.mode
        if steps > 0 and mode.is_presenting and mode.scene and Lesson.of(self.bench).is_at_end:
            if not self._blank.isVisible():
                self.toggle_blank()
        elif self._blank.isVisible():
            self._blank.hide()
        elif not mode.scene:
            stepping.step(self.bench, steps)
        elif steps > 0:
            Lesson.of(self.bench).forward()
        else:
            Lesson.of(self.bench).back()

    def toggle_blank(self) -> None:
        self._blank.setGeometry(self.rect())
        self._blank.setVisible(not self._blank.isVisible())
        self._blank.raise_()

    def show_presets(self) -> None:
        open_gallery(self.bench, self.shell)

    def show_search(self) -> None:
        from .search import open_search

        open_search(self, self.shell)

    def show_shortcuts(self) -> None:
        ShortcutSheet(self.menus.shortcuts(), self).open()

    def showEvent(self, event: QShowEvent) -> None:
        self.shell.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._blank.setGeometry(self.rect())
        self.notice.place()
        self.presentation.fit()
        self._resized.start()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        take_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        take_as_copy(event)
        self.dialogs.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_typing()
        event.ignore()
        if self.files.is_writing:
            self.bench.told.emit(tr("The window will close when the file has been written."))
            self._closing.start()
        elif dialogs := self._dialogs_with_work():
            dialogs[0].keep_then(partial(self._close_after, dialogs[0]))
        elif self.files.is_modified and self.bench.own_document.work != self._given_up:
            self.dialogs.keep_then(self.close_without_asking)
        elif self.files.has_unsaved_in_lesson:
            self.preferences.change(quit_in_lesson=True)
            self.bench.end_lesson()
            self._closing.start()
        else:
            event.accept()
            self.presentation.end()
            self.hide()
            self.bench.playback.pause()
            self.bench.worker.close()
            self.files.close()

    def _dialogs_with_work(self) -> list[Dialog]:
        return [dialog for dialog in self.findChildren(Dialog) if dialog.isVisible() and dialog.holds_work]

    def _close_after(self, dialog: Dialog) -> None:
        dialog.close_without_asking()
        self.close()

    def close_without_asking(self) -> None:
        commit_typing()
        for dialog in self._dialogs_with_work():
            dialog.close_without_asking()
        self._given_up = self.bench.own_document.work
        self.close()

    def _stay_open(self) -> None:
        """Call off quitting, so that the user sees a failure."""
        self._closing.stop()
        self._given_up = None
