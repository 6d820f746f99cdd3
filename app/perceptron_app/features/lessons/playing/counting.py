"""Typing the number of hands for each choice."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt

from perceptron_app.features.lessons.scenes.presses import LETTERS, Cell
from perceptron_app.state.workbench import Workbench

from .lesson import Lesson

_MOST_DIGITS = 3
_ON = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down, Qt.Key.Key_Space, Qt.Key.Key_Comma)


def _pages_of_choices(bench: Workbench) -> dict[int, int]:
    """The page that shows each choice, among those of the present press."""
    scene, place = bench.mode.scene, Lesson.of(bench).place
    if scene is None or not (question := scene.question_at(place.beat)) or not question.choices:
        return {}
    from perceptron_app.features.lessons.slides.blocks import Kind
    from perceptron_app.features.lessons.slides.layout import slide_words

    pages = enumerate(slide_words(scene, place, bench).pages())
    return {block.choice: number for number, page in pages for block in page if block.kind is Kind.CHOICE}


def can_count(bench: Workbench) -> bool:
    return bool(_pages_of_choices(bench))


def count_hands(bench: Workbench) -> None:
    """Begin the first count, or the second once the first is whole. While counting, change to the other."""
    prediction, choices = Lesson.of(bench).place.prediction, _pages_of_choices(bench)
    missing = [choice for choice in choices if Cell(0, choice) not in prediction.hands]
    if typed := prediction.typed_cell:
        type_in(bench, typed._replace(vote=1 - typed.vote))
    elif choices:
        type_in(bench, Cell(0, missing[0]) if missing else Cell(1, min(choices)))


def type_in(bench: Workbench, cell: Cell) -> None:
    lesson, pages = Lesson.of(bench), _pages_of_choices(bench)
    if cell.choice in pages:
        lesson.take_up(cell, page=pages[cell.choice])


def counting_key(bench: Workbench, cell: Cell, key: int) -> Callable[[], object] | None:
    """What a key does while this cell is typed in. No letter then has its usual meaning."""
    lesson = Lesson.of(bench)
    if Qt.Key.Key_0 <= key <= Qt.Key.Key_9:
        return partial(_write, lesson, cell, (lesson.typed + chr(key)).lstrip("0")[:_MOST_DIGITS] or "0")
    if key in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
        return partial(_write, lesson, cell, str(lesson.place.prediction.hands.get(cell, ""))[:-1])
    if key in _ON:
        return partial(_go_on, bench, cell)
    if key == Qt.Key.Key_Up:
        return partial(type_in, bench, cell._replace(choice=cell.choice - 1))
    if Qt.Key.Key_A <= key <= Qt.Key.Key_Z and key != Qt.Key.Key_H:
        return partial(type_in, bench, cell._replace(choice=LETTERS.find(chr(key))))
    return None


def _write(lesson: Lesson, cell: Cell, digits: str) -> None:
    others = {each: hands for each, hands in lesson.place.prediction.hands.items() if each != cell}
    lesson.typed = digits
    lesson.note_hands(others | {cell: int(digits)} if digits else others)


def _go_on(bench: Workbench, cell: Cell) -> None:
    """After the last choice, those that were passed over have no hands."""
    lesson, choices = Lesson.of(bench), _pages_of_choices(bench)
    if later := [choice for choice in choices if choice > cell.choice]:
        type_in(bench, cell._replace(choice=later[0]))
        return
    prediction = lesson.place.prediction
    if prediction.has_vote(cell.vote):
        lesson.note_hands({Cell(cell.vote, choice): 0 for choice in choices} | dict(prediction.hands))
    lesson.take_up(None)
