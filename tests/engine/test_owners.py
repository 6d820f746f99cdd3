"""A table gets an owner only where one is sure."""

from pathlib import PurePath

import pytest

from answer_tables import key_rows
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import set_homework
from perceptron_engine.teaching.marking.markers import SetMarker
from perceptron_engine.teaching.marking.owners import Owners
from perceptron_engine.teaching.marking.reasons import AnswerReason
from perceptron_engine.teaching.marking.results import Outcome
from perceptron_engine.teaching.roster import numbered, parse_roster

NOBODY, UNSURE = AnswerReason.NO_STUDENT, AnswerReason.WHICH_STUDENT
NAMED = parse_roster(
    "Ann Abernathy\nBram Dunmarrow\nJosé O’Núñez\nKim Lee\nKim Lee\n"
    + "".join(f"Other {n}\n" for n in "ABCDEFG")
).students
COUNTED = numbered(30).students
NUMBERED = [Student(id=id) for id in ("2026", "1005", "0021001", "aabern", "aabern1", "12", "14")]


def owner_of(path, students):
    try:
        return Owners(students).of_file(PurePath(path)).id
    except Refusal as refusal:
        return refusal.reason


@pytest.mark.parametrize("students", [NAMED, COUNTED, NUMBERED], ids=["named", "counted", "numbered"])
@pytest.mark.parametrize(
    "path",
    [
        "HW3_aabern10_attempt_2026-10-05-21-14-09_hw3.csv",
        "nobody_48217_7712027_answers-1.csv",
        "nobody_LATE_12_7712027_hw3.csv",
        "No Body_657703_assignsubmission_file/hw3.csv",
        "answers (2).csv",
        "answers 12.csv",
        "student-1.csv",
        "exercise 2.1.csv",
        "perceptron_2026.csv",
        "12 Oct/table.csv",
        "Screenshot at 12.14.csv",
        "IMG_1005.csv",
        "user1005.csv",
        "第3次作业.csv",
    ],
)
def test_stray_digits_name_nobody(path, students):
    assert owner_of(path, students) is NOBODY


@pytest.mark.parametrize(
    ("path", "students", "owner"),
    [
        ("dunmarrowbram_48217_7712027_hw3-1.csv", NAMED, "2"),
        ("Bram Dunmarrow_657703_assignsubmission_file/1.csv", NAMED, "2"),
        ("onunezjose_LATE_10_7712027_answers.csv", NAMED, "3"),
        ("HW3_aabern10_attempt_2026-10-05-21-14-09_1 Ann Abernathy.csv", NAMED, "1"),
        ("AnnAbernathy3.csv", NAMED, "1"),
        ("5 Kim Lee.csv", NAMED, "5"),
        ("hw 5 Kim Lee.csv", NAMED, UNSURE),
        ("Ann Abernathy/Bram Dunmarrow.csv", NAMED, UNSURE),
        ("3.csv", NAMED, NOBODY),
        ("3.csv", COUNTED, "3"),
        ("03 (1).csv", COUNTED, "3"),
        ("hw2 student 3.csv", COUNTED, "3"),
        ("2/3.csv", COUNTED, UNSURE),
        ("hw12_1005.csv", NUMBERED, "1005"),
        ("2026.csv", NUMBERED, "2026"),
        ("12/s21001.csv", NUMBERED, "0021001"),
        ("HW3_aabern1_attempt_2026-10-05-21-14-09_hw3.csv", NUMBERED, "aabern1"),
        ("aabern-1.csv", NUMBERED, "aabern"),
    ],
)
def test_a_sure_name_or_id_gives_the_owner(path, students, owner):
    assert owner_of(path, students) == owner


def marked(students, whose, name):
    """The second student's right answer, with these cells before each row."""
    homework = set_homework(Homework(), students)
    rows = key_rows(homework.settings, homework.dataset(homework.students[1]))
    lines = (",".join(map(str, [whose(k), *row])) for k, row in enumerate(rows))
    (result,) = SetMarker(homework).mark_text("\n".join(["student,name,point,w1,w2,b", *lines]), name)
    return result


def test_cells_that_name_two_students_give_no_owner():
    result = marked(NAMED, lambda k: "1,Bram Dunmarrow", "answers.csv")
    assert (result.outcome, result.problem.reason) == (Outcome.NO_STUDENT, AnswerReason.CELLS_DISAGREE)


def test_an_id_dragged_down_its_column_names_no_other_student():
    result = marked(NAMED, lambda k: f"{2 + k},Bram Dunmarrow", "answers.csv")
    assert (result.id, result.outcome) == ("2", Outcome.CORRECT)
    assert marked(COUNTED, lambda k: f"{2 + k},", "2.csv").outcome is Outcome.CORRECT
    assert marked(COUNTED, lambda k: f"{1 + k},", "answers.csv").outcome is Outcome.NO_STUDENT


ALIKE = parse_roster(
    "Maria Garcia\nMaria Elena Garcia Lopez\nJohn Smith\nJohn Smith Jr\n张伟\nLi Wei\n"
).students


@pytest.mark.parametrize(
    "name",
    ["Maria Garcia Lopez", "Maria_Garcia_Lopez_hw", "Smith, John, Jr", "张伟强", "Li Wei Ming", "Li Wei-Wu"],
)
def test_a_name_that_runs_on_may_be_somebody_elses(name):
    assert owner_of(f"{name}.csv", ALIKE) in (NOBODY, UNSURE)


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("Maria Garcia homework 3", "1"),
        ("John Smith Jr", "4"),
        ("张伟作业", "5"),
        ("Li Wei - ML course", "6"),
    ],
)
def test_a_name_beside_the_words_of_the_task_is_whole(name, owner):
    assert owner_of(f"{name}.csv", ALIKE) == owner


ENROLLED = [
    Student(id="7712027", name="Dunmarrow, Bram", identifiers=("48217", "bram.d")),
    Student(id="20261005", name="Tarrow, Kim", identifiers=("312", "final")),
    Student(id="1005", name="Tarrow, Kim", identifiers=("48219", "tarrow")),
    Student(id="211409", name="Vælde, Søren J"),
]


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("tarrowkim_48219_7712027_hw3.csv", "1005"),
        ("tarrowkim_LATE_312_7712027_hw3.csv", "20261005"),
        ("Kim Tarrow_312_assignsubmission_file/hw3.csv", "20261005"),
        ("tarrowkim_555_1005_hw3.csv", UNSURE),
        ("nobody_555_7712027_hw3.csv", NOBODY),
        ("nobody_312_99_hw3.csv", NOBODY),
        ("_48217_1005_hw3.csv", "7712027"),
        ("vaeldesorenj_555_48217_hw3.csv", "211409"),
        ("hw_3_7712027_final.csv", "7712027"),
        ("CS 1005_bram.d_attempt_2026-10-05-21-14-09_hw3.csv", "7712027"),
        ("HW3_20261005_attempt_2026-10-05-21-14-09_hw3.csv", "20261005"),
        ("IMG_20261005_211409.jpg", NOBODY),
        ("hw3 20261005-211409.csv", NOBODY),
        ("Bram Dunmarrow 20261005.csv", "7712027"),
        ("20261005.csv", "20261005"),
        ("hw3 final.csv", NOBODY),
        ("final/answers.csv", NOBODY),
        ("tarrow_hw3.csv", "1005"),
        ("Bram Dunmarrow_48219_assignsubmission_file/hw3.csv", UNSURE),
    ],
)
def test_identifiers_count_and_other_numbers_do_not(path, owner):
    assert owner_of(path, ENROLLED) == owner
