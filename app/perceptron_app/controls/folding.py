"""Two groups of controls that share a line, or take one each when the window is narrow."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QBoxLayout, QLayout, QSizePolicy, QWidget

from .basic import row


class FoldingRow(QWidget):
    def __init__(self, first: QLayout, second: QLayout, stretches: tuple[int, int] = (1, 0)) -> None:
        super().__init__()
        self._groups = (first, second)
        self._row = row((first, stretches[0]), (second, stretches[1]))
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(max(group.minimumSize().width() for group in self._groups), self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self.fold()
        return super().event(event)

    def fold(self) -> None:
        """Call this when controls have come or gone, so that no frame shows them misplaced."""
        fits = (
            sum(group.minimumSize().width() for group in self._groups) + self._row.spacing() <= self.width()
        )
        direction = QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom
        if direction != self._row.direction():
            self._row.setDirection(direction)
            self._row.activate()  # Or the controls keep their old places for a frame.
