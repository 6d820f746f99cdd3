"""Setting homework. Nothing changes a written set, or adds to what its students get."""

import csv
import json
import re
import subprocess
import sys
from pathlib import PurePath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passive_aggressive import PassiveAggressive
from perceptron_app.i18n import tr
from perceptron_app.shell.preferences import switch_to
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.formats.homework_files import (
    FOR_STUDENTS,
    FOR_THE_TEACHER,
    FolderReason,
    file_stems,
    table_files,
    write_folder,
)
from perceptron_engine.formats.saved import read_document
from perceptron_engine.formats.storage import HANDED_OUT, KEPT
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.settings import Book
from perceptron_engine.teaching.homework import Homework, Student, dataset_of
from perceptron_engine.teaching.homework_setting import Exercise, SettingReason, class_names_for, set_homework
from perceptron_engine.teaching.homework_sieve import Sieve
from perceptron_engine.teaching.roster import numbered

RULES = [
    {},
    {"form": "dual", "eta": "1/3"},
    {"form": "dual", "alpha0": (1, 0, 2)},
    {"form": "batch"},
    {"absolute": True},
    {"absolute": True, "book": "hagan"},
    {"bias": False, "w0": (1, -1)},
    {"order": "first-mistake", "book": "haykin"},
    {"order": "shuffle"},
    {"order": "random-mistake"},
    {"order": (3, 1)},
    {"book": "fausett", "threshold": 2},
    {"eta_final": "1/2", "eta_epochs": 2},
    {"lift": "product"},
    {"multiclass": "argmax"},
    {"multiclass": "argmax", "biases": (1, 0, -1)},
    {"multiclass": "one-vs-all"},
    {"multiclass": "all-rivals"},
    {"multiclass": "all-rivals", "biases": (1, 0, -1)},
    {"kernel": "polynomial"},
    {"kernel": "polynomial", "bias": False, "offset": 2},
]


def made(count, options=(), **plan):
    rule = configured(Perceptron(), dict(options))
    plan = Homework(settings=rule, class_names=class_names_for(rule), **plan)
    return set_homework(plan, numbered(count).students)


def assert_equal_and_different(homework):
    work = set()
    for student in homework.students:
        run = homework.run(student)
        assert (run.stop, run.updates, run.visits) == (Stop.CONVERGED, homework.updates, homework.visits)
        work.add(sum(len(run.update(n).points) for n in range(1, run.updates + 1)))
        assert len({label for *_, label in student.points}) == len(homework.class_names)
        assert all(-3 <= x <= 4 for *point, _ in student.points for x in point)
    places = {frozenset(point[:2] for point in student.points) for student in homework.students}
    assert len(work) == 1
    assert len(places) == len(homework.students)
    assert {len(each) for each in places} == {homework.points}


@pytest.mark.parametrize("options", RULES, ids=str)
def test_every_rule_gets_different_exercises_of_equal_work(options):
    homework = made(20, options)
    assert homework.settings == configured(Perceptron(), options)
    assert_equal_and_different(homework)


@pytest.mark.parametrize("options", RULES, ids=str)
def test_the_sieve_counts_updates_as_the_rule_does(options):
    rule = configured(Perceptron(), options)
    names = class_names_for(rule)
    block = Sieve(Homework(settings=rule, class_names=names, updates=5, seed=3), "").next_block(None, int)[
        :30
    ]
    assert {train(dataset_of(rows, names), rule).updates for _, rows in block} == {5}


def test_a_rule_that_the_sieve_does_not_know_refuses_an_impossible_size_soon():
    reports = []  # One for each problem that is trained, and one for each block.
    with pytest.raises(Refusal) as refusal:
        plan = Homework(settings=PassiveAggressive(), points=3, updates=20)
        set_homework(plan, numbered(30).students, reports.append)
    assert refusal.value.reason is SettingReason.NONE_FOUND
    assert len(reports) < 1000


@settings(max_examples=15)
@given(st.integers(0, 2**31 - 1), st.integers(4, 8), st.integers(2, 12), st.sampled_from(Book))
def test_a_latecomer_leaves_the_others_alone(seed, points, updates, book):
    plan = {"seed": seed, "points": points, "updates": updates}
    larger = made(9, {"book": book}, **plan)
    assert_equal_and_different(larger)
    assert larger.students[:7] == made(7, {"book": book}, **plan).students


def test_a_seed_means_the_same_everywhere():
    assert made(1).students[0].points == ((-2, 4, 1), (2, 1, -1), (0, -1, -1), (0, 1, -1))
    assert made(1, seed=2).students != made(1).students


def test_a_class_of_120_has_120_answers():
    homework = made(120)
    assert len({homework.run(student).final for student in homework.students}) == 120


def test_too_few_problems_are_counted():
    with pytest.raises(Refusal) as refused:
        made(2000, {"kernel": "polynomial"}, points=3, updates=20)
    assert refused.value.reason is SettingReason.TOO_FEW
    found = refused.value.details["found"]
    assert len(made(found, {"kernel": "polynomial"}, points=3, updates=20).students) == found


@pytest.mark.parametrize(
    ("options", "plan", "words"),
    [
        ({"multiclass": "one-vs-all"}, {"updates": 1}, "updates: 1"),
        ({"learner": "adaline"}, {}, "rounded numbers"),
        ({"kernel": "gaussian"}, {}, "rounded numbers"),
        ({"w0": (1, 2, 3)}, {}, "start weights"),
        ({"order": (1, 7)}, {}, "point 7"),
        ({"form": "dual", "alpha0": (1,) * 6}, {}, "α"),
    ],
)
def test_what_cannot_be_set_is_refused(options, plan, words):
    with pytest.raises(Refusal, match=words):
        made(3, options, **plan)


@pytest.mark.parametrize("options", RULES, ids=str)
def test_one_exercise_is_drawn_in_any_form(options):
    rule = configured(Perceptron(), options)
    assert train(Exercise(updates=4).draw(rule), rule).updates == 4


def test_an_exercise_number_keeps_its_points():
    dataset = Exercise(number=7).draw(Perceptron())
    assert (dataset.points.tolist(), dataset.labels.tolist()) == (
        [[3, 4], [2, -2], [0, 3], [-2, -2]],
        [-1, 1, -1, -1],
    )


def test_file_names_are_safe_and_distinct():
    students = [Student(id="a/1"), Student(id="A:1"), Student(id="con"), Student(id="..", name="学" * 200)]
    assert file_stems(students) == ["a_1", "A_1_", "con_", "__ " + "学" * 39]


def test_a_failed_write_leaves_nothing(tmp_path):
    def files():
        yield PurePath("a", "b.csv"), b"1"
        raise OSError(28, "No space left on device")

    with pytest.raises(Refusal, match="No space left"):
        write_folder(tmp_path / "set", files())
    assert list(tmp_path.iterdir()) == []


def test_an_earlier_set_is_never_written_over(tmp_path):
    write_folder(tmp_path / "set", table_files(made(2)))
    with pytest.raises(Refusal) as refused:
        write_folder(tmp_path / "set", table_files(made(3)))
    assert refused.value.reason is FolderReason.NOT_EMPTY
    assert read_document(tmp_path / "set/for the teacher/set.perceptron").homework == made(2)


def test_what_students_get_says_nothing_of_the_run():
    def given_out(updates):
        files = table_files(made(2, updates=updates))
        return [re.sub(rb"Your points: .*", b"", text) for path, text in files if FOR_STUDENTS in path.parts]

    assert len(given_out(2)) == 2
    assert given_out(2) == given_out(20)


def test_the_command_gives_exercises_that_train_to_their_keys(capsys):
    assert main(["exercises", "--count", "5", "--updates", "6", "--eta", "1/3", "--json"]) == 0
    exercises = json.loads(capsys.readouterr().out)["exercises"]
    assert [each["id"] for each in exercises] == ["1", "2", "3", "4", "5"]
    for each in exercises:
        run = train(dataset_of(each["rows"], ("", "")), Perceptron(eta="1/3"))
        assert (run.updates, list(map(str, run.final.w)), str(run.final.b)) == (6, each["w"], each["b"])


def test_the_command_keeps_names_and_numbers_as_text(tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("id,name\n007,=1+1\n12345678901234567890,Student 2\n2021001,Student 3\n")
    assert main(["exercises", "--roster", str(roster), "--form", "dual", "--out", str(tmp_path / "set")]) == 0
    summary = (tmp_path / "set/for the teacher/summary.csv").read_text("utf-8-sig").splitlines()
    rows = list(csv.DictReader(summary))
    assert [row["student"] for row in rows] == ["'007", "'12345678901234567890", "2021001"]
    assert rows[0]["name"] == "'=1+1"
    assert list(rows[0])[2:6] == ["point x1", "class y1", "point x2", "class y2"]
    assert {sum(int(row[f"alpha{n}"]) for n in range(1, 5)) for row in rows} == {4}


@pytest.fixture
def folder(tmp_path):
    assert main(["exercises", "--count", "2", "--out", str(tmp_path / "set")]) == 0
    return tmp_path / "set"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_marks_and_no_other_set_go_into_the_hand_out(folder, capsys):
    before, kept = contents(folder), folder / FOR_THE_TEACHER
    marking = ["mark", str(kept / "set.perceptron"), str(next((folder / FOR_STUDENTS).iterdir()))]
    assert main([*marking, "--out", str(folder / FOR_STUDENTS / "results.csv")]) == 2
    assert main(["exercises", "--count", "2", "--out", str(folder / FOR_STUDENTS / "week 2")]) == 2
    assert capsys.readouterr().err.count("would be handed out") == 2
    assert contents(folder) == before


@pytest.mark.parametrize("target", [f"{FOR_STUDENTS}/worksheets.pdf", f"{FOR_THE_TEACHER}/keys.pdf"])
def test_an_export_replaces_no_sheets(folder, target):
    (folder / target).write_bytes(b"printed")
    source = folder / FOR_THE_TEACHER / "set.perceptron"
    command = [
        sys.executable,
        "-m",
        "perceptron_app",
        source,
        "--sheets",
        "keys",
        "--export",
        folder / target,
    ]
    assert subprocess.run(command, capture_output=True).returncode == 2
    assert (folder / target).read_bytes() == b"printed"


def test_the_folders_are_known_in_every_language(qapp):
    for language in ("zh", "en"):
        switch_to(language)
        assert (tr(FOR_STUDENTS) in HANDED_OUT, tr(FOR_THE_TEACHER) in KEPT) == (True, True)
