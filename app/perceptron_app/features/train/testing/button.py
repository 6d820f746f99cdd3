"""The button under the canvas that counts the test points."""

from PySide6.QtWidgets import QMenu

from perceptron_app.controls.chooser import DropButton
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench

from .choices import Testing


class TestingButton(DropButton):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(tr("Test points"))
        self._bench = bench
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)

    def _fill(self) -> None:
        self._menu.clear()
        for choice in Testing.of(self._bench).choices(self.window()):
            action = self._menu.addAction(choice.text)
            action.setEnabled(bool(choice.enabled()))
            if choice.checked:
                action.setCheckable(True)
                action.setChecked(choice.checked())
            action.triggered.connect(lambda checked=False, run=choice.run: run())

    def refresh(self) -> None:
        board, count = self._bench.board, self._bench.board.test_count
        brief = tr("Test: {count:,}", count=count)
        if self._bench.adds_test_points:
            caption = tr("Test: {count:,}, click to add", count=count)
        elif not count:
            caption = brief = tr("Test: none")
        elif count == board.held_out:
            caption = tr("Test: {count:,} held out", count=count)
        else:
            caption = brief
        if caption != self.widest:
            self.widest = caption
            self.updateGeometry()
        self.set_caption(caption, brief)
        self.setVisible(bool(count) or board.dataset.has_several_classes or self._bench.adds_test_points)
