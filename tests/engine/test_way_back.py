"""From a course website's zip to its gradebook and the feedback."""

import codecs
import json
import os
import re
from fractions import Fraction
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from answer_tables import result_of
from perceptron_engine import exercises
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.formats.feedback import feedback_files
from perceptron_engine.formats.gradebook import Gradebook
from perceptron_engine.formats.homework_files import set_path, table_files, write_folder
from perceptron_engine.formats.marking_files import change_decisions, decisions_path, read_decisions
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import set_homework
from perceptron_engine.teaching.marking import hand_ins
from perceptron_engine.teaching.marking.decisions import Decisions
from perceptron_engine.teaching.marking.markers import SetMarker
from perceptron_engine.teaching.marking.reasons import AnswerReason
from perceptron_engine.teaching.marking.results import Outcome, Result
from platforms import PHOTO, PLATFORMS, Blackboard, Canvas, GermanMoodle, Moodle, receipt, table

GRADES = {1: "10", Fraction(3, 4): "7.5", Fraction(1, 2): "5", None: ""}


class Course:
    def __init__(self, platform, folder):
        self.platform, self.folder, self.homework = platform, folder, platform.homework()
        write_folder(folder / "set", table_files(self.homework))
        self.set_file, self.gradebook = folder / "set" / set_path(), folder / platform.file_name
        self.zip = platform.write_zip(folder / "in.zip", self.homework)
        self.gradebook.write_bytes(platform.gradebook())

    def run(self, **changes):
        options = {"gradebook": self.gradebook, "column": self.platform.column, "out-of": 10}
        options |= {"grades": self.folder / "out", "feedback": self.folder / "feedback"} | changes
        given = [f"--{name}={value}" for name, value in options.items() if value is not None]
        return main(["mark", str(self.set_file), str(self.zip), "--json", *given])


@pytest.fixture
def course(tmp_path):
    return Course(Canvas(8), tmp_path)


def zipped(folder, files):
    with ZipFile(folder / "in.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return folder / "in.zip"


@pytest.mark.parametrize("kind", PLATFORMS)
def test_a_class_goes_the_whole_way(kind, tmp_path, capsys):
    course = Course(platform := kind(), tmp_path)
    assert course.run() == 0
    printed = json.loads(capsys.readouterr().out)
    assert [
        (each["score"] and Fraction(each["score"]), each["late"], each["attempt"])
        for each in printed["results"]
    ] == [
        (each.score, each.way == "late" and kind is Canvas, {"missing": None, "repeats": 2}.get(each.way, 1))
        for each in platform.people
    ]
    assert printed["results"][4]["result"] == "to mark by eye"
    assert [printed["gradebook"][key] for key in ("filled", "without_row", "without_student")] == [32, [], []]
    grades = [GRADES[each.score].replace(".", ".,"[kind is GermanMoodle]) for each in platform.people]
    assert (tmp_path / "out").read_bytes() == platform.gradebook(grades)

    handed_in, back = ZipFile(course.zip).namelist(), ZipFile(tmp_path / "feedback" / "feedback.zip")
    pairs = zip(platform.people, course.homework.students, strict=True)
    for name, (person, student) in zip(
        back.namelist(), [each for each in pairs if each[0].score], strict=True
    ):
        folder, page = name.split("/")[0], (tmp_path / "feedback" / name).read_text("utf-8")
        if isinstance(platform, Moodle):
            assert folder == platform.folder(person)
        else:
            assert {f"{folder}.csv", f"{folder}.txt"} & set(handed_in)
        assert back.read(name).decode() == page and f"<h1>{GRADES[person.score]} out of 10</h1>" in page
        assert {each.name for each in course.homework.students if f" {each.name}<" in page} == {student.name}
        if person.way == "slips":
            assert re.search("(?s)Step 4 is the first.*you wrote.*<b>.*should be.*<b>.*</table>.*<p>", page)


@pytest.mark.parametrize(
    ("rows", "score"),
    [
        ("1,3,3,1 3,2,2,0 3,1,1,-1 3,0,0,-2 1,3,3,-1 3,2,2,-2 3,1,1,-3", 1),
        ("1,3,3,1 3,2,2,0", Fraction(2, 7)),
        ("1,3,3,1 3,2,2,0 3,0,0,-2 1,3,3,-1 3,2,2,-2 3,1,1,-3", Fraction(6, 7)),
        ("1,3,3,1 3,2,2,0 3,1,1,-1 3,0,0,-2 1,3,3,-1 3,2,2,-2 3,1,1,-4", Fraction(6, 7)),
        ("1,3,3,1 3,2,2,0 3,1,1,-1 3,0,0,-2 1,3,3,-1 3,2,2,-2 3,1,1,-3 1,4,4,-9 1,7,7,-15", Fraction(6, 7)),
        ("1,3,3,1 3,2,2,-5", Fraction(6, 7)),
        ("1,3,3,1 3,1,1,-3", Fraction(1, 7)),
        ("1,1,1,-3", 0),
        ("1,3,3,-7", 0),
        ("", None),
    ],
)
def test_a_slip_costs_once_and_a_part_earns_its_share(rows, score):
    assert result_of("\n".join(["point,w1,w2,b", *rows.split()])).score == score


@pytest.mark.parametrize(
    ("rows", "kind"),
    [
        ("1,1,1,-3", "leap to the answer"),
        ("1,3,3,1 3,2,2,-5", "arithmetic"),
        ("1,3,3,1 3,2,2,0 3,1,1,-1 3,0,0,-2 1,3,3,-1 3,2,2,-2 3,2,1,-4", "arithmetic"),
    ],
)
def test_a_leap_is_told_from_a_slip_that_ends_the_work(rows, kind):
    assert result_of("\n".join(["point,w1,w2,b", *rows.split()])).mark.first_wrong.slip.kind.value == kind


def test_decisions_are_saved_and_fit_only_their_files(course, tmp_path):
    homework = course.homework
    with ZipFile(course.zip, "a") as archive:
        archive.writestr("answers.csv", table(homework, homework.students[5], "stops"))
    marker = SetMarker(homework)
    *_, repeated, photo, _, _, both, stray = marker.mark_path(course.zip)
    assert photo.score is None and photo.hand_in.content() == both.beside[0].content() == PHOTO
    change_decisions(course.set_file, lambda each: each.with_score(photo.origin, Fraction(2, 3)))
    change_decisions(course.set_file, lambda each: each.with_owner(stray.origin, homework.students[5].id))
    decisions = change_decisions(
        course.set_file, lambda each: each.with_attempt(repeated.id, repeated.attempts[0].origin)
    )
    scores = [Fraction(1, 2), Fraction(2, 3), Fraction(1, 2)]
    assert [each.score for each in marker.revised(decisions)[3:6]] == scores
    assert course.run() == 0
    assert (tmp_path / "out").read_bytes() == course.platform.gradebook(
        ["10", "10", "5", "5", "6.67", "5", "7.5", "10"]
    )

    ZipFile(course.zip).extractall(unpacked := tmp_path / "unpacked")
    marker = SetMarker(homework, decisions=read_decisions(course.set_file))
    results = marker.mark_path(unpacked)
    assert [each.score for each in results[3:6]] == scores
    for each in (photo, stray):
        (unpacked / each.file).write_bytes((unpacked / each.file).read_bytes() + b"\n")
    assert [each.score for each in marker.mark_path(unpacked)[4:6]] == [None, None]
    with pytest.raises(Refusal, match="has changed"):
        results[4].hand_in.content()


def test_damaged_decisions_are_not_overwritten(course):
    decisions_path(course.set_file).write_text("{")
    with pytest.raises(Refusal, match=r"set\.marks\.json"):
        change_decisions(course.set_file, lambda each: each)
    assert course.run() == 2 and decisions_path(course.set_file).read_text() == "{"


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("1005_hw-3.csv", "1005_hw-3-1.csv"),
        ("1005-9.csv", "1005-10.csv"),
        ("x_1005_71_hw.csv", "x_LATE_1005_70_hw.jpg"),
        ("x_1005_71_b.csv", "x_1005_72_a.csv"),
        ("H_1005_attempt_2026-10-05-09-00-00_hw-2.csv", "H_1005_attempt_2026-10-05-21-00-00_hw.pdf"),
    ],
)
def test_the_last_attempt_counts(tmp_path, earlier, later):
    homework = set_homework(Homework(), [Student(id="1005")])
    files = {
        later: table(homework, homework.students[0], "stops"),
        earlier: table(homework, homework.students[0]),
    }
    (result,) = SetMarker(homework).mark_path(zipped(tmp_path, files))
    assert (result.file, [each.file for each in result.attempts]) == (later, [earlier, later])


@pytest.mark.parametrize(
    ("due", "late"),
    [
        ("2026-10-05", [False, False]),
        ("2026-10-05 18:00", [False, True]),
        ("2026-10-04", [True, True]),
        ("2026-10-05 09:00 pm", [False, False]),
        ("Monday", [False, False]),
    ],
)
def test_work_is_late_if_the_time_in_its_name_is_past_the_due_date(tmp_path, due, late):
    homework = set_homework(Homework(due=due), [Student(id="1005")])
    files = {
        f"H_1005_attempt_2026-10-05-{time}_hw.csv": table(homework, homework.students[0], way)
        for time, way in (("18-00-30", "stops"), ("18-01-00", "right"))
    }
    (result,) = SetMarker(homework).mark_path(zipped(tmp_path, files))
    assert ([each.is_late for each in result.attempts], result.is_late) == (late, late[-1])


@pytest.mark.parametrize("title", ["Set on 2026-09-28", "Test of 2026-10-20"])
def test_a_date_in_the_title_is_not_the_time_of_handing_in(tmp_path, title):
    homework = set_homework(Homework(due="2026-10-05"), [Student(id="1005")])
    names = [f"{title}_1005_attempt_2026-10-{day}-12-00-00_hw.csv" for day in ("05", "06")]
    tables = [table(homework, homework.students[0], way) for way in ("stops", "right")]
    (result,) = SetMarker(homework).mark_path(zipped(tmp_path, dict(zip(names, tables, strict=True))))
    assert [(each.file, each.is_late) for each in result.attempts] == [(names[0], False), (names[1], True)]


def test_a_date_that_the_student_typed_makes_no_work_late(tmp_path):
    homework = set_homework(Homework(due="2026-10-05"), [Student(id="1005")])
    files = {"1005 for the class of 2026-10-07.csv": table(homework, homework.students[0], "right")}
    (result,) = SetMarker(homework).mark_path(zipped(tmp_path, files))
    assert (result.outcome, result.is_late) == (Outcome.CORRECT, False)


def test_with_no_date_or_suffix_the_files_time_counts(tmp_path):
    homework = set_homework(Homework(), [Student(id="1005")])
    for name, way, time in (
        ("1005 a.csv", "stops", 2e9),
        ("1005 b.csv", "right", 1e9),
        ("1005.jpg", "", 2.1e9),
    ):
        (tmp_path / name).write_bytes(table(homework, homework.students[0], way))
        os.utime(tmp_path / name, (time, time))
    (result,) = SetMarker(homework).mark_path(tmp_path)
    assert (result.file, result.attempt, len(result.beside)) == ("1005 a.csv", 2, 1)


def test_a_copied_table_displaces_nobodys_work_and_sends_nobody_anothers_feedback(tmp_path):
    homework = (platform := Moodle(3)).homework()
    first, second, _ = homework.students

    def signed(student, way):
        header, *rows = table(homework, student, way).decode().split()
        return "\n".join([f"student,{header}", *(f"{student.id},{row}" for row in rows)])

    folders = [platform.folder(each) for each in platform.people]
    files = {f"{folders[0]}/a.csv": signed(first, "right"), f"{folders[2]}/a-1.csv": signed(first, "stops")}
    files[f"{folders[2]}/b.csv"] = signed(second, "right")
    results = SetMarker(homework).mark_path(zipped(tmp_path, files))
    assert [(each.score, bool(each.doubts)) for each in results] == [
        (1, True),
        (1, True),
        (None, True),
        (None, False),
    ]
    assert len(results[0].attempts) == 1 and results[3].outcome is Outcome.NO_STUDENT
    assert results[0].doubts == (results[3].problem,) and "earns nothing" in str(results[3].problem)
    assert [doubt.reason for doubt in results[2].doubts] == [
        AnswerReason.NOT_COUNTED,
        AnswerReason.TWO_STUDENTS,
    ]
    pages = dict(feedback_files(results, homework.but(course="ML", title="<HW3>")))
    page = next(iter(pages.values())).decode()
    assert "<h2>ML · &lt;HW3&gt;</h2>" in page and "Attempt" not in page
    assert [path.parts[0] for path in pages] == [folders[0], second.label, "feedback.zip"]
    assert not any(b"Tarrow" in page for page in pages.values())


def test_an_answer_typed_into_a_receipt_is_marked(tmp_path):
    homework = (platform := Blackboard(3)).homework()
    tables = [table(homework, student) for student in homework.students]
    contents = [receipt(platform.people[0], tables[0].decode()), tables[1], b"Nom : Kim\nDate : 5 10 2026\n"]
    files = {f"HW3_user{11 + at}_attempt_2026-10-05-21-14-09.txt": each for at, each in enumerate(contents)}
    results = SetMarker(homework).mark_path(zipped(tmp_path, files))
    assert [each.outcome for each in results] == [Outcome.CORRECT, Outcome.CORRECT, Outcome.MISSING]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["杜小岚", "José Núñez"]),
        ("gbk", ["杜小岚", "欧阳青", "王明华"]),
        ("cp850", ["José Núñez", "Jürgen Brück", "Zoë Lefèvre"]),
        ("cp866", ["Иван Тестов", "Мария Примерова"]),
    ],
)
def test_names_in_a_legacy_code_page(tmp_path, encoding, names):
    homework = set_homework(Homework(), [Student(id=str(at), name=name) for at, name in enumerate(names, 1)])
    stand_ins = {
        name: letter * len(name.encode(encoding)) for name, letter in zip(names, "XYZ", strict=False)
    }
    path = zipped(
        tmp_path, {f"{stand_ins[each.name]}\\hw.csv": table(homework, each) for each in homework.students}
    )
    for name, stand_in in stand_ins.items():
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), name.encode(encoding)))
    assert [each.file for each in SetMarker(homework).mark_path(path)] == [f"{name}/hw.csv" for name in names]


def test_odd_members_stop_nothing_and_nothing_is_written_elsewhere(tmp_path):
    homework = set_homework(Homework(), [Student(id=f"100{number}") for number in range(4)])
    files = {"../../1000: a?/hw.csv": table(homework, homework.students[0]), "1001.csv": b"0" * 5_000_001}
    path = zipped(tmp_path, files | {"1002.csv": "damaged"})
    with ZipFile(path, "a", ZIP_BZIP2) as archive:
        archive.writestr("1003.csv", "1,2,3")
    path.write_bytes(path.read_bytes().replace(b"damaged", b"DAMAGED"))
    first, *others = results = SetMarker(homework).mark_path(path)
    assert first.score == 1 and list(tmp_path.iterdir()) == [path]
    assert [each.problem.reason for each in others] == [
        AnswerReason.LARGE_FILE,
        *[AnswerReason.NOT_UNPACKED] * 2,
    ]
    assert next(feedback_files(results, homework))[0].parts == ("1000_ a_", "feedback.html")


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_ZIP_MEGABYTES", "MAX_UNPACKED_MEGABYTES"])
def test_a_zip_past_a_limit_is_refused(course, monkeypatch, limit):
    monkeypatch.setattr(hand_ins, limit, 0)
    with pytest.raises(Refusal, match=r"in\.zip (holds over|is larger than)"):
        SetMarker(course.homework).mark_path(course.zip)


def test_a_workbook_is_read_inside_the_zip(tmp_path):
    from openpyxl import Workbook

    homework, book = set_homework(Homework(), [Student(id="1005")]), Workbook()
    for line in table(homework, homework.students[0]).decode().split():
        book.active.append(line.split(","))
    book.save(tmp_path / "a.xlsx")
    path = zipped(tmp_path, {"1005.xlsx": (tmp_path / "a.xlsx").read_bytes()})
    assert SetMarker(homework).mark_path(path)[0].score == 1


def test_the_copy_reports_what_to_check(course, tmp_path, capsys):
    platform = course.platform
    platform.people[0] = platform.people[0]._replace(number="0099001", account="99001", username="namesake")
    course.gradebook.write_bytes(platform.gradebook(["4", "10.00", "9", "", "8", "", "", "EX"]))
    assert course.run(feedback=None) == 0
    assert (tmp_path / "out").read_bytes() == platform.gradebook(["4", "10", "5", "10", "8", "", "7.5", "EX"])
    assert capsys.readouterr().err.splitlines() == [
        "Grades for “HW3 (123456)”: 4.",
        "No grade, since there is no file: 0021006 欧阳, 青.",
        "No grade yet, since the work is still to mark by eye: 0021005 杜, 小岚.",
        "Students with no row: 0021001 Dunmarrow, Bram.",
        "Rows with no sure student, which are left as they were: Dunmarrow, Bram 99001 0099001.",
        "Grades that the copy replaces: 0021003 Tarrow, Kim (9 → 5).",
        "Grades that stay, since nothing was marked: 0021005 杜, 小岚 (8).",
        "Cells that hold a word, and stay as they are: 0021008 Quillfeather, Zoë Ann (EX).",
    ]


@pytest.mark.parametrize("kind", PLATFORMS)
def test_full_marks_are_the_columns_maximum(kind, tmp_path, capsys):
    course = Course(platform := kind(1), tmp_path)

    def out_of_20(grade):
        text = platform.gradebook([grade]).decode(platform.encoding)
        return re.sub(r"\b10(?=[.,]00| Score)", "20", text).encode(platform.encoding)

    course.gradebook.write_bytes(out_of_20("Needs Grading"))
    assert course.run() == 2 and "out of 20 in grades" in (said := capsys.readouterr().err)
    assert "not out of 10" in said and not (tmp_path / "out").exists()
    assert course.run(**{"out-of": None}) == 0
    assert (tmp_path / "out").read_bytes() == out_of_20("20")


def test_columns_of_words_are_not_offered_and_a_title_finds_its_own(tmp_path):
    (path := tmp_path / "grades.csv").write_text("ID,Section,HW3 bonus (92),HW3 (91)\n7,ML 1,,\n")
    book = Gradebook(path, [Student(id="7")])
    assert book.columns == ["HW3 bonus (92)", "HW3 (91)"]
    assert [book.column_titled(title) for title in ("HW3", "HW", "")] == ["HW3 (91)", None, None]
    with pytest.raises(Refusal, match="give the full marks"):
        book.full_marks_for("HW3", None)


@pytest.mark.parametrize(
    ("encoding", "before", "after"),
    [
        (
            "utf-8",
            'ID,Name,Max,HW\r7,"Ann Lee","9,00"\r8,Bo Yin,7,7',
            'ID,Name,Max,HW\r7,"Ann Lee","9,00","7,5"\r8,Bo Yin,7,7',
        ),
        ("utf-16-be", "\ufeffName\tHW\n\nAnn Lee\t\n", "\ufeffName\tHW\n\nAnn Lee\t7.5\n"),
        ("cp1252", 'sep=;\nNr;Prüfung;HW;\n7;a"b;;\n', 'sep=;\nNr;Prüfung;HW;\n7;a"b;7,5;\n'),
        ("gb18030", "学号,姓名,平时成绩,HW\n7,学生甲,8,\n", "学号,姓名,平时成绩,HW\n7,学生甲,8,7.5\n"),
    ],
)
def test_only_the_columns_bytes_change(tmp_path, encoding, before, after):
    (path := tmp_path / "grades.csv").write_bytes(codecs.encode(before, encoding))
    book = Gradebook(path, [Student(id="7", name="Ann Lee"), Student(id="8", name="Bo Yin")])
    results = [Result(Outcome.WRONG, "7", score=Fraction(3, 4))]
    assert book.filled(results, "hw", Fraction(10)).content == after.encode(encoding)


def test_bad_options_are_refused_and_nothing_is_written(course, tmp_path, capsys):
    (tmp_path / "used").mkdir()
    (tmp_path / "used" / "notes.txt").write_text("mine")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    for changes, message in (
        ({"column": "HW"}, "several headings of grades.csv. Choose one of: “HW2 (123455)”, “HW3 (123456)”"),
        ({"column": "SIS Login ID"}, "no column of grades"),
        ({"column": "Quiz"}, "“HW30 (123457)”"),
        ({"grades": course.gradebook}, "--grades: grades.csv is read by this command"),
        ({"grades": course.zip}, "is read by this command"),
        ({"grades": course.set_file}, "is read by this command"),
        ({"grades": tmp_path / "feedback"}, "different names"),
        ({"feedback": tmp_path / "used"}, "--feedback: used is there already"),
        ({"feedback": tmp_path / "set" / "for students" / "new"}, "would be handed out"),
        ({"grades": None}, "goes with --grades"),
        ({"out-of": 0}, "--out-of: "),
        ({"student": "0021001"}, "leave out --student"),
        ({"gradebook": course.zip}, "is a workbook"),
        ({"gradebook": tmp_path / "used" / "notes.txt"}, "No row of notes.txt"),
    ):
        assert course.run(**changes) == 2
        assert message in capsys.readouterr().err
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_the_library_goes_the_whole_way(tmp_path):
    platform = Canvas(8)
    (roster := tmp_path / "roster.csv").write_bytes(platform.roster())
    homework = exercises(roster=roster, seed=1)
    homework.save(tmp_path / "set")
    answers = platform.write_zip(tmp_path / "in.zip", homework._homework)
    way = {"gradebook": roster, "column": "HW3", "out_of": 10, "grades": tmp_path / "out.csv"}
    results = homework.mark(answers, **way, feedback=tmp_path / "feedback")
    assert [(each.score, each.late) for each in results[:2]] == [(1, False), (1, True)]
    assert b"ML 101,7.50,7.5,\n" in (tmp_path / "out.csv").read_bytes()
    assert (tmp_path / "feedback" / "feedback.zip").is_file()
    origin = SetMarker(homework._homework).mark_path(answers)[0].origin
    change_decisions(tmp_path / "set" / set_path(), lambda _: Decisions({origin: Fraction(0)}))
    roster.write_bytes(platform.gradebook(["9"] * 8))
    with pytest.warns(UserWarning, match=r"Bram \(9 → 0\)"):
        assert homework.mark(answers, **way)[0].score == 0
    with pytest.raises(ValueError, match=r"out of 10 in roster\.csv, not out of 20"):
        homework.mark(answers, **way | {"out_of": 20})
    with pytest.raises(ValueError, match="go together"):
        homework.mark(answers, gradebook=roster)
