"""What can go wrong while setting, marking and practising, in the real window."""

import threading

import pytest
from PySide6.QtWidgets import QApplication

from answer_tables import key_rows, text_of
from perceptron_app.features.homework import request
from perceptron_app.features.homework.dialog import HomeworkDialog
from perceptron_app.features.marking.dialog import MarkDialog
from perceptron_app.features.practice.card import PracticeCard
from perceptron_app.features.sheets.paper import papers_of
from perceptron_app.features.sheets.printing import Layout
from perceptron_app.features.train.panels.book_selector import BookSelector, BookTable
from perceptron_app.state.history import OpenSet
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.formats.saved import read_document
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import ROWS_ON_A_PAGE, class_names_for, set_homework


def setting(lab, **fields):
    lab.command("Set homework…")
    dialog = lab.find(HomeworkDialog)
    for key, text in fields.items():
        lab.type_into(dialog.form.fields[key], text)
    return dialog


def write(lab, parent):
    lab.click("Write the set…")
    lab.answer_file_dialog(parent)


def test_the_batch_form_has_no_correction_field(lab):
    for form, has_field in (("primal", True), ("batch", False)):
        lab.bench.edit_board(
            lab.bench.board.but(settings=configured(Perceptron(), {"book": "haykin", "form": form}))
        )
        lab.settle()
        assert lab.rule_form().fields["doubled"].isHidden() != has_field


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"book": "haykin", "form": "dual"},
        {"absolute": True},
        {"multiclass": "one-vs-all"},
        {"kernel": "polynomial"},
    ],
    ids=str,
)
def test_a_page_has_the_rows_that_any_order_may_need(lab, options):
    rule = configured(Perceptron(), options)
    plan = Homework(settings=rule, class_names=class_names_for(rule), points=8, updates=ROWS_ON_A_PAGE - 1)
    (paper,) = papers_of(set_homework(plan, [Student(id="1")]))
    assert Layout(paper, False).page_count() == 1


def test_closing_waits_for_the_named_folder(lab, tmp_path, monkeypatch):
    may_go_on, papers_pdf = threading.Event(), request.papers_pdf
    monkeypatch.setattr(request, "papers_pdf", lambda *given: may_go_on.wait(30) and papers_pdf(*given))
    dialog = setting(lab, count="2", folder="a/b")
    assert "A folder’s name" in lab.words
    lab.type_into(dialog.form.fields["folder"], "Week 2.1")
    assert "1 for each student, 2 in all" in dialog.note.text()
    lab.is_stalled = lambda topic: not may_go_on.is_set() and topic.startswith("export")
    write(lab, tmp_path)
    dialog.close()
    assert dialog.isVisible() and "still being written" in dialog.note.text()
    may_go_on.set()
    lab.settle()
    assert (tmp_path / "Week 2.1/for the teacher/worksheets.pdf").exists()
    assert not lab.visible(HomeworkDialog)


def test_each_set_is_offered_a_fresh_seed():
    earlier = set_homework(Homework(), [Student(id="1")])
    for homework in (None, earlier):
        assert len({request.Request.like(homework).seed for _ in range(5)}) > 1


def test_the_rosters_heading_stands_above_the_names(lab):
    dialog = setting(lab)
    dialog.roster.setPlainText("Student no.\tStudent name\n002026123456780001\tStudent A\n")
    lab.qtbot.waitUntil(lambda: "exercises: 1." in dialog.note.text(), timeout=30_000)
    assert dialog.roster.tabStopDistance() > dialog.roster.fontMetrics().horizontalAdvance(
        "002026123456780001"
    )


def test_the_seed_on_offer_is_in_the_sets_file(lab, tmp_path):
    seed = int(setting(lab, count="2").form.fields["seed"].text())
    write(lab, tmp_path)
    assert read_document(tmp_path / "Homework/for the teacher/set.perceptron").homework.seed == seed


def test_single_tables_join_the_folders_results(lab, tmp_path):
    homework = set_homework(
        Homework(), [Student(id=f"00202612345678000{n}", name=f"Student {n}") for n in range(4)]
    )
    lab.bench.take_set(OpenSet(homework, None))

    def answers(place, last=None):
        problem = homework.settings, homework.dataset(homework.students[place])
        return text_of(*problem, key_rows(*problem)[:last])

    (folder := tmp_path / "in").mkdir()
    (folder / "Student 0.csv").write_text(answers(0, 2))
    (folder / "answers.csv").write_text(answers(1))
    (tmp_path / "Student 2.csv").write_text(answers(2))
    lab.command("Mark homework…")
    dialog = lab.find(MarkDialog)
    lab.click("Choose a folder…")
    lab.answer_file_dialog(folder)
    dialog.list.selectRow(4)
    assert "Give it to a student" in dialog.work.cause.text()
    lab.choose(dialog.bar.owner, homework.students[1].label)
    lab.click("Open a zip or a table…")
    lab.answer_file_dialog(tmp_path / "Student 2.csv")
    assert dialog.list.currentIndex().row() == 2
    QApplication.clipboard().setText(answers(3))
    lab.click("Paste")
    lab.choose(dialog.bar.owner, homework.students[3].label)
    assert dialog.tally.text() == "correct 3 · wrong 1"
    assert dialog.list.currentIndex().row() == 3
    for column in range(dialog.list.model().columnCount()):
        assert dialog.list.columnWidth(column) >= dialog.list.sizeHintForColumn(column)
    assert dialog.list.horizontalScrollBar().maximum() == 0


def practise(lab, board=None):
    if board:
        lab.bench.load_example(board)
        lab.settle()
    lab.click("Let me try")
    return lab.find(PracticeCard)


def answer(lab, card, *texts):
    for field, text in zip(card.answers.fields, texts, strict=True):
        field.setText(text)
    lab.click(card.check)


def test_the_winner_is_asked_with_the_tie_rule(lab):
    points = Dataset.of([[0, 2], [2, 0], [-1, -1]], [0, 1, 2], class_names=("a", "b", "c"))
    answer(lab, practise(lab, Board(settings=Multiclass(), dataset=points)), "0", "0", "0")
    assert "Which class wins?" in lab.words and "On a tie, the class that comes first wins" in lab.words


def test_praise_and_messages_go_when_they_are_out_of_date(lab):
    card = practise(lab)
    answer(lab, card, "0")
    lab.click("A mistake")
    assert "Well done" in lab.words
    answer(lab, card, "3", "1")
    assert "needs 2 numbers" in lab.words and "Well done" not in lab.words
    lab.click_at(5, 1)
    assert "Practice starts afresh" in lab.words
    lab.bench.undo()
    lab.settle()
    assert "Practice starts afresh" not in lab.words


def test_play_costs_nothing_in_practice(lab):
    card = practise(lab)
    lab.bench.playback.set_speed(30)
    for act in (lambda: None, lambda: answer(lab, card, "0"), lambda: lab.click("Skip")):
        act()
        before = lab.bench.board.practice
        for play in (lambda: lab.click("Play"), lambda: lab.keys("Space")):
            play()
            lab.qtbot.waitUntil(lambda: not lab.bench.playback.is_playing)
            assert lab.bench.board.practice.but(typed=before.typed) == before


def test_the_books_list_is_as_wide_as_its_columns_in_practice(lab):
    practise(lab)
    lab.click(lab.rule_form().findChild(BookSelector).button)
    table = lab.find(BookTable).table
    assert 0 <= table.viewport().width() - table.horizontalHeader().length() < 40


def test_step_says_when_it_skips(lab):
    practise(lab)
    lab.click("Skip step")
    lab.click("Step")
    assert lab.bench.board.practice.skipped == 1
