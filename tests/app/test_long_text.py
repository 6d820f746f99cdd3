from PySide6.QtWidgets import QApplication

from lesson_texts import source_of
from perceptron_app.features.lessons.editing.text_editor import TextEditor
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.settings import Order

BOOK = "A long note. " * 40_000


def test_a_long_note_is_shown_by_its_start_and_kept_whole(lab):
    lab.bench.edit_board(lab.bench.board.but(note={"en": BOOK}))
    lab.settle()
    assert BOOK[:2000] + "…" in lab.words
    assert lab.bench.board.note == {"en": BOOK}


def test_editing_the_start_of_a_long_order_never_drops_the_rest(lab):
    listed = (1, 2, 3) * 10_000
    lab.bench.edit_board(lab.bench.board.with_settings(Perceptron(order=Order.LISTED, listed=listed)))
    field = lab.rule_form().fields["listed"]
    lab.type_into(field, "3, " + field.text())
    assert "Only the start of this long list is shown" in lab.words
    lab.type_into(field, "1 " * 60_000)
    assert "up to 100,000 characters" in lab.words
    assert lab.bench.board.settings.listed == listed
    lab.type_into(field, "3 1")
    assert lab.bench.board.settings.listed == (3, 1)


def test_the_lesson_editor_keeps_a_long_line_whole_and_refuses_a_new_one(lab):
    lab.bench.edit_own_lesson(source_of("## Short"))
    lab.tab("Lessons")
    QApplication.clipboard().setText(BOOK)
    lab.keys("Ctrl+V")
    assert "lines of up to 20,000 characters" in lab.words
    assert lab.bench.document.lesson == source_of("## Short")
    lab.bench.edit_own_lesson(source_of(f"## Long\n\n{BOOK}"))
    lab.keys("X")
    assert lab.find(TextEditor).isReadOnly()
    assert "Shorten it in another editor" in lab.words
    assert lab.bench.document.lesson == source_of(f"## Long\n\n{BOOK}")
