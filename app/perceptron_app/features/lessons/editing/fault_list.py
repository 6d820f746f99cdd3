"""The mistakes in a lesson, each a click away from its line."""

import time
from collections.abc import Iterator

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidget

from perceptron_app import theme
from perceptron_app.features.lessons.scenes.faults import fault_text, faults_in
from perceptron_app.i18n import speaking, tr
from perceptron_app.text.typeset import problems
from perceptron_app.theme import mixed
from perceptron_engine.lessons.scenes import Fault, Script

_MOST_SHOWN, _TALLEST = 100, 130
_TURN_SECONDS, _AFTER_TYPING_MS = 0.01, 250


class FaultList(QListWidget):
    """Formulas are typeset on the window's thread, so it takes new ones a few at a time, before the check."""

    checked = Signal()
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.faults: list[Fault] = []
        self.total = 0
        """With those that are too many to list."""
        self._checking: tuple[Script | None, str] = (None, "")
        self._steps: Iterator[None] = iter(())
        self._typeset: set[str] = set()
        self._turns = QTimer(self, singleShot=True)
        self._turns.timeout.connect(self._take_turn)
        colours, px = theme.current().colours, theme.current().px
        self.setAccessibleName(tr("Mistakes in the lesson"))
        self.setStyleSheet(
            f"QListWidget {{ border: none; outline: none; font-size: {px(14)}px; padding: {px(4)}px; "
            f"background: {mixed(colours.negative, colours.paper, 0.1)}; }} "
            f"QListWidget::item {{ color: {colours.ink}; border-radius: {px(5)}px; }} "
            f"QListWidget::item:hover, QListWidget::item:selected "
            f"{{ background: {mixed(colours.negative, colours.paper, 0.2)}; }}"
        )
        self.setWordWrap(True)
        self.setSpacing(px(2))
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(lambda item: self.chosen.emit(self.faults[self.row(item)]))
        self.hide()

    @property
    def is_checking(self) -> bool:
        return self._turns.isActive()

    def check(self, script: Script | None, language: str) -> None:
        if script and (script, language) == self._checking:
            return
        self._checking = script, language
        if script:
            self._steps = self._check(script, language)
            self._turns.start(_AFTER_TYPING_MS)
        else:
            self._turns.stop()
            self._show([])

    def wait_for_typing(self) -> None:
        """The script is out of date, and another will come."""
        self._turns.stop()
        self._checking = None, ""

    def _check(self, script: Script, language: str) -> Iterator[None]:
        texts = {words for scene in script.scenes for text in scene.shown_texts for words in text.values()}
        for words in texts - self._typeset:
            problems(words)
            self._typeset.add(words)
            yield
        self._typeset = texts
        with speaking(language):
            faults = faults_in(script)
        self._show(faults)

    def _take_turn(self) -> None:
        end = time.monotonic() + _TURN_SECONDS
        for _ in self._steps:
            if time.monotonic() > end:
                self._turns.start(0)
                return

    def _show(self, faults: list[Fault]) -> None:
        self.faults, self.total = faults[:_MOST_SHOWN], len(faults)
        self.clear()
        self.addItems([fault_text(fault) for fault in self.faults])
        self.setVisible(bool(faults))
        self._fit()
        self.checked.emit()

    def _fit(self) -> None:
        self.doItemsLayout()
        last = self.visualItemRect(self.item(self.count() - 1)).bottom() if self.count() else 0
        needed = last + self.verticalOffset() + 2 * (self.frameWidth() + self.spacing())
        self.setFixedHeight(min(needed, theme.current().px(_TALLEST)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()
