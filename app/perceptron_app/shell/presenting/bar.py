"""The slim bar that comes up over the foot of the stage when the mouse moves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import Part, box, icon_button, row, swap
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.lessons.playing.buttons import KeyHint, LessonControls
from perceptron_app.features.lessons.slides.layout import unit_of
from perceptron_app.features.train.panels.preset_gallery import PresetButton, open_gallery
from perceptron_app.features.train.setup_line import SetupLine
from perceptron_app.features.train.view_chooser import ViewChooser
from perceptron_app.i18n import tr
from perceptron_app.shell.notice import Notice
from perceptron_app.shell.pages import page_names, page_tabs
from perceptron_app.shell.stage import stage_timeline
from perceptron_app.shell.stylesheet import style_sheet
from perceptron_app.state.mode import Hand, Mode
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page

_SHOWN_MS = 2500
_WIDTH = 1200
"""What its controls need at scale 1."""


def has_bar(mode: Mode) -> bool:
    """While exploring, the page has its own controls, unless the pen is drawing over them."""
    return mode.is_on_stage or mode.hand is Hand.PEN


@contextmanager
def _styled(style: theme.Style) -> Iterator[None]:
    """New widgets take the current style."""
    usual = theme.current()
    theme.choose(style)
    try:
        yield
    finally:
        theme.choose(usual)


class StageBar(SetupPanel):
    def __init__(self, bench: Workbench, window: QWidget, erase: Callable[[], None]) -> None:
        super().__init__(bench)
        self.setParent(window)
        scale = min(window.width() / _WIDTH, unit_of(window.size()))
        self.look = self.look.scaled(scale / self.look.scale)
        self.setStyleSheet(f"{style_sheet(self.look)} StageBar {{ background: {self.look.colours.paper}; }}")
        self._window = window
        with _styled(self.look):
            take_pen, take_edit = (partial(bench.toggle_hand, hand) for hand in (Hand.PEN, Hand.EDIT))
            self.pen = icon_button("pen-line", tr("Pen"), take_pen, tr("Draw on the screen (D)"))
            eraser = icon_button("eraser", tr("Erase ink"), erase, tr("Erase what the pen drew (C)"))
            self.edit = icon_button("lock-open", tr("Edit"), take_edit, tr("Let the mouse and keys edit (M)"))
            stop = icon_button(
                "minimize", tr("Stop presenting"), partial(bench.present, False), tr("Stop presenting (Esc)")
            )
        for switch in (self.pen, self.edit):
            switch.setCheckable(True)
        self._ways = QWidget()
        self._covered = 0.0
        """The height of the stage's own timeline with its margins, at scale 1."""
        self._built_for: object = None
        self._choosers: list[tuple[Chooser, Callable[[], object]]] = []
        self._row = row((self._ways, 1), self.pen, eraser, self.edit, stop, gap=2)
        self._row.setContentsMargins(self.look.px(12), 0, self.look.px(12), 0)
        self.setLayout(self._row)
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self._rest)
        self.hide()

    def wake(self) -> None:
        self._timer.start()
        if self.isHidden():
            self.show()
            self.raise_()
            for notice in self._window.findChildren(Notice):
                if notice.is_showing:
                    self.stackUnder(notice)

    def _rest(self) -> None:
        is_pointed_at = self.rect().contains(self.mapFromGlobal(QCursor.pos()))
        if is_pointed_at or QApplication.activePopupWidget() or self._is_typed_in():
            self._timer.start()
        else:
            self.hide()

    def _is_typed_in(self) -> bool:
        field = QApplication.focusWidget()
        return isinstance(field, QLineEdit) and self.isAncestorOf(field)

    def refresh(self) -> None:
        bench, document = self.bench, self.bench.document
        if not has_bar(bench.mode):
            self.hide()
            return
        self.pen.setChecked(bench.mode.hand is Hand.PEN)
        self.edit.setChecked(bench.mode.hand is Hand.EDIT)
        self.edit.setVisible(bench.mode.guards_work and not bench.mode.scene)
        wanted = (
            bench.mode.lesson is None,
            bench.mode.scene is None,
            document.page,
            document.moons.study,
            document.bayes.aspect,
        )
        if wanted != self._built_for:
            self._built_for = wanted
            self._build()
        for chooser, value in self._choosers:
            chooser.show_value(value())
        height = int(38 * unit_of(self._window.size()))  # The margin under a slide's words.
        if not bench.mode.scene:  # It takes the place of the timeline, or of the page's transport.
            height = max(height, theme.current().px(self._covered if bench.mode.is_on_stage else 56))
        self.setGeometry(0, self._window.height() - height, self._window.width(), height)

    def _build(self) -> None:
        self._choosers = []
        with _styled(self.look):
            old, self._ways = self._ways, box(row(*self._parts(), gap=5), "")
        swap(self._row, old, self._ways)
        self._ways.show()

    def _parts(self) -> list[Part]:
        bench = self.bench
        if bench.mode.scene:
            return [LessonControls(bench, self.look.scale), (KeyHint(bench, self.look.scale), 1)]
        parts = self._page_controls() if bench.mode.lesson is None else []
        timeline = stage_timeline(bench)
        self._covered = 12 + (timeline.sizeHint().height() / self.look.scale if timeline else 26)
        return [*parts, (timeline, 2) if timeline else None]

    def _page_controls(self) -> list[Part]:
        bench, tabs = self.bench, page_tabs(self.bench)
        names = {page: name for page, name in page_names().items() if page is not Page.LESSONS}
        pages, panels = (
            Chooser(tr("Pages"), names, bench.turn_to),
            Chooser(tr("Panels"), tabs.names, tabs.open),
        )
        self._choosers = [(pages, lambda: bench.document.page), (panels, lambda: page_tabs(bench).current)]
        for chooser in (pages, panels):
            chooser.setObjectName("plain")
            chooser.widest = ""
        if not bench.is_training:
            return [pages, panels]
        presets = icon_button("layout-grid", tr("Presets"), partial(open_gallery, bench, self._window))
        setup = SetupLine(bench)
        for name in setup.findChildren(PresetButton):
            name.hide()  # Its gallery would open below the screen.
        return [pages, presets, (setup, 3), ViewChooser(bench), panels]
