"""Every rule in the window, in practice, on sheets and in marking. A new rule joins by being registered."""

import re
from fractions import Fraction

import pytest
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QPushButton

from answer_tables import key_rows, text_of
from every_rule import RULES, LopsidedStep, every_exact_rule, every_rule, register_the_extra_rules
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.take_home import take_home
from perceptron_app.features.lessons.take_home.run_scenes import run_script
from perceptron_app.features.practice import wording
from perceptron_app.features.practice.answers import Answers
from perceptron_app.features.practice.givens import full
from perceptron_app.features.sheets.paper import Paper
from perceptron_app.features.sheets.printing import papers_pdf
from perceptron_app.features.sheets.tables import Updates
from perceptron_app.features.sheets.task import task
from perceptron_app.features.train.pictures import PICTURES
from perceptron_app.features.train.tabs import TABS
from perceptron_app.features.train.words.card import step_card
from perceptron_app.learners.registry import presenter_of
from perceptron_app.text.markup import in_full
from perceptron_engine.base.progress import unwatched
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Measure
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.settings import Book
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import Exercise, class_names_for, set_homework
from perceptron_engine.teaching.marking.markers import Marker
from perceptron_engine.teaching.questions_by_form import visit_of
from perceptron_engine.teaching.slips import Slip, slip_in_test

TWO = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
THREE = Dataset.of([[0, 0], [1, 1], [-1, 1]], [0, 1, 2], class_names=("a", "b", "c"))
SIX = Dataset.of([[n % 3, n // 2, 1, 0, n, -1] for n in range(6)], range(6), class_names=tuple("fedcba"))


@pytest.fixture(autouse=True)
def _with_the_extra_rules(monkeypatch, qapp):
    register_the_extra_rules(monkeypatch)


def board_of(settings, book=Book.LI_HANG):
    points = THREE if settings.takes_several_classes else TWO
    return Board(settings=following(settings, book).but(max_epochs=3), dataset=points)


def run_of(settings, book=Book.LI_HANG):
    board = board_of(settings, book)
    return train(board.dataset, board.settings)


def plain(html):
    return " ".join(QTextDocumentFragment.fromHtml(in_full(html)).toPlainText().split())


def card(name, visit, book=Book.LI_HANG):
    run = run_of(RULES[name], book)
    return plain(step_card(Frame(run, visit), Board()))


@every_rule
def test_it_shows_in_every_view_and_is_exported(settings, lab, tmp_path):
    lab.bench.load_example(board_of(settings))
    lab.settle()
    lab.keys("PgDown")
    assert "Update 1" in lab.words
    assert len(lab.log) > 1
    for change in (
        *({"panel": tab} for tab in TABS if tab != "curves"),
        *({"panel": "curves", "measure": measure} for measure in Measure),
        *({"pictures": (picture,)} for picture in reversed(PICTURES)),
    ):
        lab.bench.look(**change)
        lab.settle()
        lab.window.grab()

    lab.command("The weight log as CSV…")
    lab.answer_file_dialog(tmp_path / "log.csv")
    assert len((tmp_path / "log.csv").read_text("utf-8").splitlines()) > lab.bench.frame.run.updates
    script = run_script(lab.bench.document, Unit.UPDATE, 1, 2)
    slides = take_home("Lesson", script, ".pdf", WindowThread(), unwatched)
    assert len(re.findall(rb"/Type /Page\b", slides)) >= 2

    lab.bench.edit_board(lab.bench.board.but(rival=board_of(settings, Book.HAYKIN).settings))
    lab.keys("End")
    lab.window.grab()
    sides = {button.text() for button in lab.visible(QPushButton) if button.objectName() == "side"}
    assert sides == {"Li Hang", "Haykin"}


@pytest.mark.parametrize("name", ["passive-aggressive", "made-up-descent"])
def test_the_sheet_offers_a_new_learner(name, lab):
    lab.set_rule("learner", RULES[name].title)
    lab.keys("PgDown")
    assert lab.bench.frame.run.rule.name == name
    assert "Update 1" in lab.words


@every_rule
@pytest.mark.parametrize("book", [Book.LI_HANG, Book.HAYKIN, Book.HAGAN])
def test_the_arithmetic_on_its_cards_holds(settings, book):
    """A network's results are all rounded, so `test_network_card` checks those."""
    run, checked = run_of(settings, book), 0
    for visit in range(1, min(run.visits, 5) + 1):
        assert presenter_of(run.settings).question() in plain(step_card(Frame(run, visit, True), Board()))
        for line in re.split("</p>|</td>", in_full(step_card(Frame(run, visit), Board()))):
            if found := re.search(r"(?:^|= )([−+(\d][−+×/(). \d]*) = (−?[\d./]+)(?: |$)", plain(line)):
                worked, result = (
                    eval(
                        re.sub(r"[\d.]+", r"F('\g<0>')", side).replace("−", "-").replace("×", "*"),
                        {"F": Fraction},
                    )
                    for side in found.groups()
                )
                assert worked == result, line
                checked += 1
    assert checked or not settings.visits_one_point or settings.learns_hidden_units


@pytest.mark.parametrize("name", [name for name, each in RULES.items() if each.takes_several_classes])
def test_a_card_of_many_classes_names_each_that_changes(name):
    run = train(SIX, RULES[name].but(max_epochs=2))
    for update in range(1, run.updates + 1):
        step = run.update(update)
        correction = plain(
            step_card(Frame(run, step.visit), Board())
            .partition("CORRECT")[2]
            .partition('<p class="remark"')[0]
        )
        named = set(re.findall(r"(?:\bw|\b)([a-f])\b", re.sub(r"wc ← wc(.{,9}x), c =", "", correction)))
        assert named == {SIX.class_names[unit] for unit in step.worked.gains}


@every_exact_rule
def test_it_can_be_practised_to_the_end(settings, lab):
    lab.bench.load_example(board_of(settings).but(settings=settings.but(max_epochs=1)))
    lab.settle()
    lab.click("Let me try")
    while question := lab.practice.open_question:
        answers = lab.find(Answers)
        if question.ask.is_choice:
            place = list(wording.choices(lab.practice.visit, question)).index(question.answer[0][0])
            lab.click(list(answers.buttons.values())[place])
            continue
        for field, values in zip(answers.fields, question.answer, strict=True):
            field.insert(", ".join(map(full, values)) or "0")
        lab.click("Check")
    attempt = lab.practice.attempt
    assert attempt.is_finished
    assert attempt.right == attempt.steps > 0


@every_exact_rule
@pytest.mark.parametrize("book", [Book.LI_HANG, Book.HAYKIN])
def test_its_solutions_end_on_the_answers(settings, book):
    run = run_of(settings, book)
    for number in range(1, run.visits + 1):
        visit = visit_of(run, number)
        for question in visit.questions:
            solution = plain(wording.skipped_card(visit, question).partition("SOLUTION")[2])
            if not question.ask.is_choice and question.ask != "mistakes":
                assert all(full(value) in solution for values in question.answer for value in values)


@every_exact_rule
def test_homework_is_set_printed_and_marked(settings):
    plan = Homework(settings=settings, points=3, updates=3, class_names=class_names_for(settings))
    homework = set_homework(plan, [Student(id="1"), Student(id="2")])
    runs = [homework.run(student) for student in homework.students]
    assert {(run.stop, run.updates, run.visits) for run in runs} == {(Stop.CONVERGED, 3, homework.visits)}
    assert runs[0].final != runs[1].final

    paper, points = Paper(runs[0]), homework.dataset(homework.students[0])
    assert papers_pdf([paper], is_key=True).startswith(b"%PDF")
    assert len(list(Updates(paper.form()).worked_rows(runs[0]))) == 4

    rows, marker = key_rows(homework.settings, points), Marker(homework.settings, points, True)
    (right,) = marker.mark_text(text_of(homework.settings, points, rows), "right")
    assert right.mark.first_wrong is None
    rows[1][-1] += 7
    (wrong,) = marker.mark_text(text_of(homework.settings, points, rows), "wrong")
    assert wrong.mark.first_wrong.number == 2


@pytest.mark.parametrize("name", ["passive-aggressive", "all-rivals", "shared-loss"])
def test_a_new_exercise_is_drawn(name):
    assert train(Exercise(updates=3, points=3).draw(RULES[name]), RULES[name]).updates == 3


def test_a_rule_with_formulas_is_stated_by_them():
    assert card("passive-aggressive", 1).partition("y = +1 ")[2] == (
        "TEST y(w·x + b) < 1 ? +1 × (0×3 + 0×3 + 0) = 0 < 1 mistake "
        "CORRECT w ← w + ηyx, b ← b + ηy η = (1 − y(w·x + b))/(‖x‖² + 1) η = 1/19 "
        "w = (0, 0) + 1/19×(3, 3) = (3/19, 3/19) b = 0 + 1/19 = 1/19 x₁ is now on the correct side."
    )
    paper = Paper(run_of(RULES["passive-aggressive"]))
    assert "y(w·x + b) < 1" in plain(task(paper, paper.form()))
    assert "exactly 0" not in plain(task(paper, paper.form()))


def test_a_sheet_and_a_question_give_the_values_of_a_rules_own_parameters():
    run = run_of(RULES["uneven"])
    paper, visit = Paper(run), visit_of(run, 1)
    assert re.search("≤ τ.1 . y./2, τ = 4 .*b . cηy, c = 2", plain(task(paper, paper.form())))
    test, correction = (plain(wording.question_card(visit, each)) for each in visit.questions[1:])
    assert "? (τ = 4)" in card("uneven", 1)
    assert "τ = 4" in test and "c = 2" in correction


def test_a_rule_with_no_formulas_borrows_none():
    assert card("lopsided", 3).partition("y = −1 ")[2] == (
        "TEST y(w·x + b) ≤ 2 ? −1 × (3×1 + 3×1 + 1) = −7 ≤ 2 mistake "
        "CORRECT w ← w + gx, b ← b + g g = −0.5 w = (3, 3) − 0.5×(1, 1) = (2.5, 2.5) b = 1 − 0.5 = 0.5 "
        "x₃ scores better, but is still on the wrong side."
    )
    assert (
        card("made-up-descent", 1)
        .partition("y = +1 ")[2]
        .startswith(
            "ERROR e, on floats s = 0×3 + 0×3 + 0 = 0 e = 1 CORRECT w ← w + ηex, b ← b + ηe, η = 0.01"
        )
    )


def test_a_batch_of_unequal_gains_is_not_asked_for_the_perceptrons_sum(monkeypatch):
    monkeypatch.setattr(LopsidedStep, "visits_one_point", False)
    visit = visit_of(run_of(RULES["lopsided"]), 1)
    assert [question.ask for question in visit.questions] == ["score", "mistakes", "correction"]
    assert "w = (0, 0) + 1×(6.5, 5.5) = (6.5, 5.5)" in plain(wording.review_card(visit))


def test_the_log_is_headed_by_what_the_rule_tests_and_not_by_the_book():
    log = WeightLog(run_of(RULES["passive-aggressive"], Book.HAYKIN))
    assert (log.headers["tested"], log.cells(2)[2]) == ("d(wᵀx)", "−7/19")


def test_hints_are_about_the_rule_at_hand():
    def hints(name, number):
        return [
            question.fields[0].otherwise for question in visit_of(run_of(RULES[name]), number).questions[1:3]
        ]

    assert hints("passive-aggressive", 1) == [Slip.CHECK_TEST, Slip.CHECK_RATE]
    assert hints("all-rivals", 1) == [Slip.EQUAL_COUNTS] * 2
    assert hints("all-rivals", 2) == [Slip.EVERY_RIVAL, Slip.EQUAL_COUNTS]
    visit = visit_of(run_of(RULES["all-rivals"]), 1)
    assert slip_in_test(visit.form, visit.before, 0) is Slip.EQUAL_COUNTS


@pytest.mark.parametrize(("number", "relation"), [(1, "≤"), (3, "<")])
def test_practice_states_the_test_that_holds_for_its_point(number, relation):
    """In Haykin's book a score of exactly the margin is a mistake for one class only."""
    visit = visit_of(train(TWO, following(RULES["primal"], Book.HAYKIN).but(threshold=1)), number)
    assert f"d(wᵀx) {relation} δ" in plain(wording.question_card(visit, visit.questions[1]))


@pytest.mark.parametrize(
    ("gain", "step"),
    [("η(3y + 1)/2", "(η(3y + 1)/2)x"), ("ηy − 1", "(ηy − 1)x"), ("η(y − (1/2))", "η(y − (1/2))x")],
)
def test_x_multiplies_the_whole_of_a_gain(monkeypatch, gain, step):
    monkeypatch.setattr(LopsidedStep, "gain_formula", gain)
    assert presenter_of(RULES["lopsided"]).step_formula() == step
