import csv
import json
from itertools import cycle
from pathlib import PurePath

import pytest

from answer_tables import key_rows, problem, row_of
from perceptron_engine import exercises, mark
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.formats.homework_files import table_files, write_folder
from perceptron_engine.formats.marking_files import results_csv
from perceptron_engine.teaching.hand_forms import hand_form
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import class_names_for, set_homework
from perceptron_engine.teaching.marking.markers import SetMarker
from perceptron_engine.teaching.marking.owners import Owners
from perceptron_engine.teaching.marking.reasons import AnswerReason
from perceptron_engine.teaching.marking.results import Outcome
from perceptron_engine.teaching.slips import Kind, Slip, slip_in_test, slipped_states

TABLES = PurePath("for students")


def homework_of(students, **options):
    rule = problem(options)[0]
    return set_homework(Homework(settings=rule, updates=5, class_names=class_names_for(rule)), students)


def numbered(count):
    return [Student(id=f"{number:04}", name=f"Student {number}") for number in range(1, count + 1)]


def slips_on_offer(form, state, points):
    """What a student might write in place of this step."""
    for slip, wrong in slipped_states(form, state, points):
        if wrong != state:
            yield slip, points, wrong
    (w, b), *others = form.after(state, points)
    yield Slip.CHECK_W, points, (Weights((w[0] + 37, *w[1:]), b), *others)
    yield Slip.CHECK_B, points, (Weights(w, b + 37), *others)
    if b.denominator == 3:
        yield Slip.ROUNDED, points, (Weights(w, round(b, 2)), *others)
    for point in set(range(form.count)) - set(points) if not form.is_batch else ():
        slip = Slip.OUT_OF_ORDER if form.is_mistake(state, point) else slip_in_test(form, state, point)
        yield slip, [point], form.after(state, [point])


def work_with(kind, homework, student):
    """Rows that end in a slip of this kind, with its step and name. The key, if the exercise allows none."""
    run, dataset = homework.run(student), homework.dataset(student)
    form, rows = hand_form(homework.settings, dataset), key_rows(homework.settings, dataset)
    if kind is Kind.TOO_SOON:
        return rows[:-1], (len(rows), Slip.TOO_SOON)
    final = form.state_of(run, run.updates)
    if kind is Kind.TOO_LONG and slip_in_test(form, final, 0).kind is not Kind.TIE:
        return [*rows, row_of(form, [0], form.after(final, [0]))], (len(rows) + 1, Slip.TOO_LONG)
    for done in reversed(range(run.updates)):
        points = run.update(done + 1).points.tolist()
        for slip, named, state in slips_on_offer(form, form.state_of(run, done), points):
            if slip.kind is kind:
                return [*rows[:done], row_of(form, named, state)], (done + 1, slip)
    return rows, None


def fill_in(path, rows):
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = list(csv.reader(file))
    header, *blank = (cells for cells in lines if len(cells) > 1)
    notes = lines[: lines.index(header)]
    filled = [[*empty[:2], *row] for empty, row in zip(blank, rows, strict=False)]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([*notes, header, *filled, *blank[len(rows) :]])


@pytest.mark.parametrize(
    ("options", "count", "kinds"),
    [
        ({"eta": "1/3"}, 120, 12),
        ({"form": "dual", "eta": "1/3"}, 120, 12),
        ({"form": "batch", "book": "haykin"}, 32, 8),
        ({"multiclass": "argmax"}, 32, 9),
    ],
    ids=str,
)
def test_known_slips_come_back_exactly(tmp_path, options, count, kinds):
    homework, planted = homework_of(numbered(count), **options), {}
    write_folder(tmp_path / "set", table_files(homework))
    for student, kind in zip(homework.students, cycle(Kind)):
        rows, planted[student.id] = work_with(kind, homework, student)
        fill_in(tmp_path / "set" / TABLES / f"{student.label}.csv", rows)
    found = {}
    for result in SetMarker(homework).mark_path(tmp_path / "set" / TABLES):
        step = result.mark.first_wrong
        found[result.id] = step and (step.number, step.slip)
    assert found == planted
    assert len({each[1].kind for each in planted.values() if each}) >= kinds


def key_text(homework, number, last=None):
    student = homework.students[number - 1]
    rows = key_rows(homework.settings, homework.dataset(student))[:last]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def test_a_folder_as_it_is_downloaded(tmp_path):
    homework = homework_of([Student(id=str(number)) for number in range(1, 13)])
    header = "student,point,w1,w2,b\n"
    files = {
        "1.csv": key_text(homework, 1),
        "hw2_student11.txt": key_text(homework, 11),
        "Student 12_508113_assignsubmission_file_/answers.csv": key_text(homework, 12, 2),
        "3.csv": key_text(homework, 3),
        "3 (1).csv": key_text(homework, 3),
        "4.csv": key_text(homework, 4),
        "late/4.csv": key_text(homework, 4, 1),
        "5.xlsx": "PK\x03\x04 cut short",
        "6.csv": header,
        "7/photo.jpg": "",
        "everybody.csv": header
        + "".join(f"{n},{row}\n" for n in (8, 9) for row in key_text(homework, n).split())
        + "99,1,1,1,1\n",
        "answers.csv": key_text(homework, 2),
        "~$1.xlsx": "lock",
        ".DS_Store": "",
        "__MACOSX/._1.csv": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert [
        (each.id, each.outcome.value, each.tables) for each in SetMarker(homework).mark_path(tmp_path)
    ] == [
        ("1", "correct", 1),
        ("2", "no file", 1),
        ("3", "correct", 1),
        ("4", "wrong", 2),
        ("5", "cannot be read", 1),
        ("6", "not filled in", 1),
        ("7", "to mark by eye", 1),
        ("8", "correct", 1),
        ("9", "correct", 1),
        ("10", "no file", 1),
        ("11", "correct", 1),
        ("12", "wrong", 1),
        ("", "no such student", 1),
        ("99", "no such student", 1),
    ]


def test_the_sets_own_folder_can_be_marked_whole(tmp_path):
    homework = homework_of(numbered(3))
    write_folder(tmp_path / "set", table_files(homework))
    fill_in(
        tmp_path / "set" / TABLES / "0002 Student 2.csv",
        [row.split(",") for row in key_text(homework, 2).split()],
    )
    outcomes = [result.outcome for result in SetMarker(homework).mark_path(tmp_path / "set")]
    assert outcomes == [Outcome.BLANK, Outcome.CORRECT, Outcome.BLANK, Outcome.UNREADABLE, Outcome.UNREADABLE]


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("s1.csv", "s1"),
        ("S11_hw1.csv", "s11"),
        ("作业1-学生甲.xlsx", "007"),
        ("学生甲乙作业.xlsx", "8"),
        ("7.csv", "007"),
        ("homework 8/20260001.csv", "20260001"),
        ("studentfour_8_answers.csv", "20260001"),
        ("Four, Student - 8 Jan/table.csv", "20260001"),
        ("202600011.csv", AnswerReason.NO_STUDENT),
        ("hw8.csv", AnswerReason.NO_STUDENT),
        ("s1 and s11.csv", AnswerReason.WHICH_STUDENT),
    ],
)
def test_a_file_is_matched_by_whole_ids_and_names(path, owner):
    roster = {"s1": "", "s11": "", "007": "学生甲", "8": "学生甲乙", "20260001": "Student Four"}
    owners = Owners([Student(id=id, name=name) for id, name in roster.items()])
    try:
        found = owners.of_file(PurePath(path)).id
    except Refusal as refusal:
        found = refusal.reason
    assert found == owner


def test_names_stay_text_in_the_results(tmp_path):
    homework = homework_of([Student(id="007", name="=1+1"), Student(id="123456789012345678", name="a, b")])
    (tmp_path / "007.csv").write_text(key_text(homework, 1))
    assert "".join(results_csv(SetMarker(homework).mark_path(tmp_path))).splitlines() == [
        "student,name,result,first wrong step,kind,later slips,reason,file,steps,score,late,attempt",
        "'007,'=1+1,correct,,,,,007.csv,5,1,,1",
        '\'123456789012345678,"a, b",no file,,,,,,,,,',
    ]


def test_the_command_marks_a_saved_set(tmp_path, capsys):
    homework = homework_of(numbered(2), form="dual")
    write_folder(tmp_path / "set", table_files(homework))
    saved, answers = str(tmp_path / "set" / "for the teacher" / "set.perceptron"), tmp_path / "in"
    answers.mkdir()
    (answers / "Student 2.csv").write_text(key_text(homework, 2, 3))
    (lone := tmp_path / "table.csv").write_text(key_text(homework, 1))

    def printed(*arguments):
        assert main(["mark", saved, *map(str, arguments)]) == 0
        return capsys.readouterr().out

    results = json.loads(printed(answers, "--json"))["results"]
    assert [(each["id"], each["correct"], each["first_wrong"]) for each in results] == [
        ("0001", None, None),
        ("0002", False, 4),
    ]
    assert "wrong at step 4 (stopped too soon)" in printed(answers)
    assert "'0002,Student 2,wrong,4,stopped too soon,0," in printed(answers, "--format=csv")
    assert json.loads(printed(lone, "--student=1", "--json"))["correct"] is True
    assert main(["mark", saved, str(lone)]) == 2
    assert "names no student" in capsys.readouterr().err


@pytest.mark.parametrize("options", [{}, {"book": "hagan"}, {"multiclass": "argmax"}], ids=str)
def test_the_library_sets_and_marks(tmp_path, options):
    homework = exercises(3, **options)
    homework.save(tmp_path / "set")
    exercise = homework[1]
    assert mark(exercise.X, exercise.y, repr(exercise.key), **options).correct
    (tmp_path / "set" / TABLES / "2.csv").write_text(repr(exercise.key), "utf-8")
    results = [each.result for each in homework.mark(tmp_path / "set" / TABLES)]
    assert results == ["not filled in", "correct", "not filled in"]
    with pytest.raises(ValueError, match=r"answers: none\.csv does not exist"):
        mark(exercise.X, exercise.y, tmp_path / "none.csv", **options)
