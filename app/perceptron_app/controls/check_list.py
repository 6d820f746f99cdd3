"""A list in which any of the entries can be ticked."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem


class CheckList(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self._entries: dict[Any, str] = {}

    def fill(self, entries: dict[Any, str], checked: tuple[Any, ...]) -> None:
        self.blockSignals(True)
        if entries != self._entries:
            self._entries = entries
            self.clear()
            for text in entries.values():
                QListWidgetItem(text, self)
        wanted = set(checked)
        for place, key in enumerate(entries):
            self.item(place).setCheckState(
                Qt.CheckState.Checked if key in wanted else Qt.CheckState.Unchecked
            )
        self.blockSignals(False)

    def checked(self) -> tuple[Any, ...]:
        states = (self.item(place).checkState() for place in range(self.count()))
        return tuple(
            key for key, state in zip(self._entries, states, strict=True) if state is Qt.CheckState.Checked
        )
