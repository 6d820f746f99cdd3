"""The Lessons page: the editor, or a welcome while there is no lesson to show."""

from PySide6.QtWidgets import QStackedLayout, QWidget

from perceptron_app.controls.panel import Panel
from perceptron_app.state.workbench import Workbench

from .desk import Desk
from .editor import LessonEditor
from .welcome import Welcome


class LessonsPage(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._stack = QStackedLayout(self)
        self._built: dict[type, QWidget] = {}
        self.refresh()

    def refresh(self) -> None:
        has_lesson = Desk.of(self.bench).built_in or self.bench.own_document.lesson
        kind = LessonEditor if has_lesson else Welcome
        if kind not in self._built:
            self._built[kind] = kind(self.bench)
            self._stack.addWidget(self._built[kind])
        self._stack.setCurrentWidget(self._built[kind])
        self.setFocusProxy(self._built[kind])
