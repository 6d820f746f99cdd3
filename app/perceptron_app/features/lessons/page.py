"""The Lessons page."""

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import box, column, row
from perceptron_app.state.workbench import Workbench
from perceptron_resources import lesson_paths

from .editor import LessonEditor, ShippedLesson


def lessons_page(bench: Workbench) -> QWidget:
    shipped = column(*(ShippedLesson(bench, name) for name in lesson_paths()), gap=10)
    return box(row((shipped, 1), (LessonEditor(bench), 2), margin=10, gap=10), "")
