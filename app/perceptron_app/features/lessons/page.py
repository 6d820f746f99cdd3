"""The Lessons page."""

from PySide6.QtWidgets import QBoxLayout

from perceptron_app.controls.basic import column, row
from perceptron_app.controls.panel import Panel
from perceptron_app.state.workbench import Workbench
from perceptron_resources import lesson_paths

from .editor import LessonEditor, ShippedLesson

_ACROSS, _DOWN = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom


class LessonsPage(Panel):
    """The lectures fill the page until there is a scene of one's own to edit."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._shipped = row(*((ShippedLesson(bench, name), 1) for name in lesson_paths()), gap=10)
        self._whole = column((self._shipped, 1), LessonEditor(bench), margin=10, gap=10)
        self.setLayout(self._whole)

    def refresh(self) -> None:
        is_editing = bool(self.bench.own_document.scenes)
        self._shipped.setDirection(_DOWN if is_editing else _ACROSS)
        self._whole.setDirection(_ACROSS if is_editing else _DOWN)
        self._whole.setStretch(1, 2 if is_editing else 0)
