"""Going to any scene: by its number, or from the overview."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt

from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench

from .lesson import Browsing, Lesson

_MOST_DIGITS = 3
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_OPENING = (*_ENTER, Qt.Key.Key_Space, Qt.Key.Key_Period, Qt.Key.Key_B, Qt.Key.Key_F5)
"""A clicker's third and fourth buttons send the last three."""


def overview_columns(scenes: int) -> int:
    return 3 if scenes <= 9 else 4 if scenes <= 16 else 5 if scenes <= 20 else 6


def toggle_overview(bench: Workbench) -> None:
    lesson, playing = Lesson.of(bench), bench.mode.lesson
    if playing:
        lesson.take_up(None if isinstance(lesson.task, Browsing) else Browsing(playing.index))


def open_scene(bench: Workbench, index: int) -> None:
    """The scene that is playing stays where it is."""
    lesson, playing = Lesson.of(bench), bench.mode.lesson
    if playing and index != playing.index:
        lesson.jump_to(index)
    else:
        lesson.take_up(None)


def number_key(bench: Workbench, key: int) -> Callable[[], object] | None:
    lesson = Lesson.of(bench)
    if Qt.Key.Key_0 <= key <= Qt.Key.Key_9:
        return partial(lesson.show_typed, (lesson.typed + chr(key))[:_MOST_DIGITS])
    if lesson.typed and key == Qt.Key.Key_Backspace:
        return partial(lesson.show_typed, lesson.typed[:-1])
    return partial(_jump, bench, int(lesson.typed)) if lesson.typed and key in _ENTER else None


def _jump(bench: Workbench, number: int) -> None:
    lesson, playing = Lesson.of(bench), bench.mode.lesson
    if playing and 1 <= number <= len(playing.scenes):
        lesson.jump_to(number - 1)
    else:
        lesson.show_typed("")
        bench.told.emit(tr("This lesson has no scene {number}.", number=number))


def overview_key(bench: Workbench, chosen: int, scenes: int, key: int) -> Callable[[], object] | None:
    columns = overview_columns(scenes)
    moves: dict[int, int] = {
        Qt.Key.Key_Left: -1,
        Qt.Key.Key_PageUp: -1,
        Qt.Key.Key_Right: 1,
        Qt.Key.Key_PageDown: 1,
        Qt.Key.Key_Up: -columns,
        Qt.Key.Key_Down: columns,
        Qt.Key.Key_Home: -scenes,
        Qt.Key.Key_End: scenes,
    }
    if key in moves:
        return partial(Lesson.of(bench).take_up, Browsing(min(scenes - 1, max(0, chosen + moves[key]))))
    return partial(open_scene, bench, chosen) if key in _OPENING else None
