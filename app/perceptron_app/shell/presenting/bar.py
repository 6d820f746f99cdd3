"""The slim bar that comes up over the foot of the stage when the mouse moves."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import Part, box, button, row
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.lessons.buttons import LessonControls
from perceptron_app.features.lessons.slide_layout import unit_of
from perceptron_app.features.train.panels.preset_gallery import open_gallery
from perceptron_app.features.train.view_chooser import ViewChooser
from perceptron_app.i18n import tr
from perceptron_app.shell.notice import Notice
from perceptron_app.shell.page_tabs import page_names, page_tabs
from perceptron_app.shell.stage import stage_timeline
from perceptron_app.shell.stylesheet import style_sheet
from perceptron_app.state.mode import Hand
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page

_SHOWN_MS = 2500
_WIDTH = 1200
"""What its controls need at scale 1."""


class StageBar(SetupPanel):
    def __init__(self, bench: Workbench, window: QWidget, erase: Callable[[], None]) -> None:
        super().__init__(bench)
        self.setParent(window)
        self.setObjectName("box")
        scale = min(window.width() / _WIDTH, unit_of(window.size()))
        self.look = self.look.scaled(scale / self.look.scale)
        self.setStyleSheet(style_sheet(self.look))
        self._window = window
        self.pen = button(tr("Pen"), partial(bench.toggle_hand, Hand.PEN), tr("Draw on the screen (D)"))
        self.edit = button(
            tr("Edit"), partial(bench.toggle_hand, Hand.EDIT), tr("Let the mouse and keys edit (M)")
        )
        for switch in (self.pen, self.edit):
            switch.setCheckable(True)
        self._ways = QWidget()
        self._built_for: object = None
        self._choosers: list[tuple[Chooser, Callable[[], object]]] = []
        self._row = row(
            (self._ways, 1),
            self.pen,
            button(tr("Erase ink"), erase, tr("Erase what the pen drew (C)")),
            self.edit,
            button(tr("Stop presenting"), partial(bench.present, False), "Esc"),
            margin=2,
            gap=3,
        )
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
        if QApplication.activePopupWidget() or self.rect().contains(self.mapFromGlobal(QCursor.pos())):
            self._timer.start()
        else:
            self.hide()

    def refresh(self) -> None:
        bench, document = self.bench, self.bench.document
        self.pen.setChecked(bench.mode.hand is Hand.PEN)
        self.edit.setChecked(bench.mode.hand is Hand.EDIT)
        self.edit.setVisible(not bench.mode.shows_slide)
        in_scene = bench.mode.scene is not None
        wanted = (
            in_scene,
            bench.mode.shows_slide,
            document.page,
            document.moons.study,
            document.bayes.aspect,
        )
        if wanted != self._built_for:
            self._built_for = wanted
            self._build(in_scene)
        for chooser, value in self._choosers:
            chooser.show_value(value())
        height = int(38 * unit_of(self._window.size()))  # The margin under a slide's words.
        if not bench.mode.shows_slide:
            height = max(height, theme.current().px(40))  # It takes the place of the stage's timeline.
        self.setGeometry(0, self._window.height() - height, self._window.width(), height)

    def _build(self, in_scene: bool) -> None:
        usual = theme.current()
        theme.choose(self.look)  # New widgets take the current style.
        self._choosers = []
        parts: list[Part] = [] if in_scene else self._page_controls()
        if self.bench.mode.shows_slide:
            parts.append((LessonControls(self.bench), 1))
        else:
            timeline = stage_timeline(self.bench)
            parts.append((timeline, 1) if timeline else None)
        old, self._ways = self._ways, box(row(*parts, gap=5), "")
        theme.choose(usual)
        self._row.replaceWidget(old, self._ways)
        old.hide()
        old.deleteLater()
        self._ways.show()

    def _page_controls(self) -> list[Part]:
        bench, tabs = self.bench, page_tabs(self.bench)
        names = {page: name for page, name in page_names().items() if page is not Page.LESSONS}
        pages, panels = (
            Chooser(tr("Pages"), names, bench.turn_to),
            Chooser(tr("Panels"), tabs.names, tabs.open),
        )
        self._choosers = [(pages, lambda: bench.document.page), (panels, lambda: page_tabs(bench).current)]
        if bench.is_training:
            presets = button(tr("Presets"), partial(open_gallery, bench, self._window))
            return [pages, presets, ViewChooser(bench), panels]
        return [pages, panels]
