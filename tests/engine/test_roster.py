"""Rosters as people keep them."""

import openpyxl
import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.teaching.homework import Student
from perceptron_engine.teaching.roster import RosterReason, parse_roster, read_roster, roster_text

BOTH = [("0021001", "Student A"), ("0021002", "Student B"), ("0021003", "Student C")]
NAMES = [("1", "Student A"), ("2", "Student B"), ("3", "Student C")]
CHINESE = [("2021001", "学生甲"), ("2021002", "学生乙"), ("2021003", "学生丙")]


def pairs(roster):
    return [(student.id, student.name) for student in roster.students]


def lines(pattern, people=BOTH):
    rows = (pattern.format(id=id, name=name, n=n, last=name[-1]) for n, (id, name) in enumerate(people, 1))
    return "".join(row + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        lines("{id},{name}"),
        lines("{name}\t{id}"),
        lines("{id} {name}"),
        lines("{name} {id}"),
        lines("{name} ({id})"),
        lines("{n}. {id} {name}"),
        lines("{n};{id};{name};Group 1"),
        lines("'{id},{name}"),
        lines('="{id}",{name}'),
        lines("{id},{name}\n"),
        lines("{id},Student,{last}").replace("Student,", "Student "),
        "Machine learning, autumn\n\n" + lines("{id},{name}"),
        "Kennung;Person\n" + lines("{id};{name}"),
        "ID Name\n" + lines("{id} {name}"),
        "Students\n" + lines("{id},{name}"),
        "Roster\nYear,2026\n\nNo.,Name,Phone,Student ID\n" + lines("{n},{name},555000{n},{id}") + "Total,3\n",
        "First name,Last name,ID number,Email address\n" + lines("Student,{last},{id},{n}@example.org"),
        "| id | name |\n|---|---|\n" + lines("| {id} | {name} |"),
        "id\tname\n" + lines("{id}\t{name}", BOTH[:2]) + "0021003 Student C",
    ],
)
def test_numbers_and_names(text):
    assert pairs(parse_roster(text)) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        lines("{name}"),
        lines("{name}\n"),
        lines("{n}. {name}"),
        "Name\n" + lines("{name}"),
        "Class list\n" + lines("{name}"),
        "Autumn\n\n" + lines("{name}"),
        "Name,Mark,Group\n" + lines("{name},8{n},A"),
        "Name,Phone\n" + lines("{name},555000{n}"),
        lines("{name},8{n}"),
        lines("{name},Student"),
        "Student A,男\nStudent B,女\nStudent C,男",
        "Student A, Student B, Student C",
        "Student A、Student B、Student C",
    ],
)
def test_names_alone_are_known_by_their_place(text):
    assert pairs(parse_roster(text)) == NAMES


def test_a_number_in_a_name_stays_there():
    names = [f"Student {n}" for n in range(1, 1201)]
    assert [student.name for student in parse_roster("\n".join(names)).students] == names


def test_a_name_that_starts_like_a_footer_is_a_name():
    assert pairs(parse_roster("Page A\nCount B\nPage 1 of 1")) == [("1", "Page A"), ("2", "Count B")]


def test_addresses_serve_where_there_is_nothing_else():
    assert pairs(parse_roster("a@example.org\nb@example.org")) == [
        ("1", "a@example.org"),
        ("2", "b@example.org"),
    ]


def test_numbers_of_any_length():
    numbers = ["12345678901234567890", "12345678901234567891", "007", "S1234567A"]
    assert pairs(parse_roster("\n".join(numbers))) == [(number, "") for number in numbers]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    "text",
    [
        "机器学习选课名单\n序号,学号,姓名,班级\n"
        + lines("{n},{id},{name},一班", CHINESE)
        + "任课教师签名：\n",
        lines("{id}{name}", CHINESE),
        lines("{name}，{id}", CHINESE),
        "学号　姓名\n" + lines("{id}　{name}", CHINESE),
    ],
)
def test_chinese_files(tmp_path, text, encoding):
    (tmp_path / "roster.csv").write_text(text, encoding)
    assert pairs(read_roster(tmp_path / "roster.csv")) == CHINESE


def workbook(path, rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes for the office"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_keeps_every_digit(tmp_path):
    rows = [["Roster"], [], ["学号", "姓名"], [202100000001, "Студент А"], ["00012345678901234567", "طالب ب"]]
    roster = read_roster(workbook(tmp_path / "roster.xlsx", rows))
    assert pairs(roster) == [("202100000001", "Студент А"), ("00012345678901234567", "طالب ب")]
    assert roster.left_out == ("Roster",)


def test_a_second_roster_in_a_workbook_is_mentioned(tmp_path):
    book = openpyxl.Workbook()
    for sheet, number in ((book.active, 101), (book.create_sheet(), 201)):
        sheet.append(["id"])
        sheet.append([number])
    book.save(tmp_path / "roster.xlsx")
    roster = read_roster(tmp_path / "roster.xlsx")
    assert pairs(roster) == [("101", "")]
    assert [doubt.reason for doubt in roster.doubts] == [RosterReason.SEVERAL_SHEETS]


def test_a_number_that_a_workbook_has_rounded_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"Line 2 .* rounded"):
        read_roster(workbook(tmp_path / "roster.xlsx", [["id"], [1.2345678901234567e19]]))


def test_two_students_may_share_a_name():
    assert pairs(parse_roster("Student A\nStudent A")) == [("1", "Student A"), ("2", "Student A")]


def test_a_student_without_a_number_is_kept():
    roster = parse_roster("id,name\n2,Student A\n,Student B")
    assert pairs(roster) == [("2", "Student A"), ("2x", "Student B")]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("2021001,Student A\n2021001,Student B", RosterReason.REPEATED),
        ("2021001\n2021002\n2021001", RosterReason.REPEATED),
        (lines("2.02E+11,{name}"), RosterReason.ROUNDED),
        (lines("{name},2.02E+11"), RosterReason.ROUNDED),
        ("id,name\n", RosterReason.EMPTY),
        ("", RosterReason.EMPTY),
        ("Student A\n" * 2001, RosterReason.TOO_MANY),
        ("a" * 300, RosterReason.LONG_TEXT),
    ],
    ids=lambda value: str(value)[:24],
)
def test_refusals(text, reason):
    with pytest.raises(Refusal) as refused:
        parse_roster(text)
    assert refused.value.reason is reason


@pytest.mark.parametrize(
    "headings", [("Student no.", "Student name", "Other ID"), ("学号", "姓名", "其他标识")]
)
def test_a_listing_reads_as_the_same_students(headings):
    names = ['Student "A"', "B, Student", "<b>C</b>", "=1+1", "", "Name", "Page D"]
    students = (*(Student(id=f"0{n}", name=name) for n, name in enumerate(names)), Student(id="user"))
    students += (Student(id="9", identifiers=("37", "a@example.org")), Student(id="10", identifiers=("b",)))
    assert parse_roster(roster_text(students, *headings)).students == students


@pytest.mark.parametrize(
    "notes",
    [
        ["    Points Possible,,,,,10.00,(read only)"],
        [",,,,,Manual Posting,", "    Points Possible,,,,,100.00,(read only)"],
        [",,,,,Muted,", "Points Possible,,,,,,"],
        ["    Mögliche Punkte,,,,,10.00,(schreibgeschützt)"],
    ],
)
@pytest.mark.parametrize("number", ["{id}", ""])
def test_a_gradebooks_own_rows_are_left_out(notes, number):
    header = "Student,ID,SIS User ID,SIS Login ID,Section,HW3 (771),Current Score"
    rows = lines("{name},4821{n}," + number + ",user{n},Section 1,9.50,95.00")
    test_student = '"Student, Test",48299,,5f0c9a1be3d24,Section 1,,'
    roster = parse_roster("\n".join([header, *notes, rows + test_student]))
    assert pairs(roster) == [(id if number else f"4821{n}", name) for n, (id, name) in enumerate(BOTH, 1)]
    assert len(roster.left_out) == len(notes) + 1 and roster.left_out[-1].startswith("Student, Test")


def test_a_gradebooks_own_rows_are_left_out_of_a_column_of_names():
    roster = parse_roster("Student\n    Points Possible\n" + lines("{name}") + "Test Student\n")
    assert (pairs(roster), roster.left_out) == (NAMES, ("Points Possible", "Test Student"))


def test_a_preview_user_is_left_out():
    rows = lines("{last},Student,user{n},{id}") + "Teacher_PreviewUser,A,teacher_previewuser,\n"
    roster = parse_roster("Last Name,First Name,Username,Student ID\n" + rows)
    assert [student.id for student in roster.students] == [id for id, _ in BOTH] and len(roster.left_out) == 1


def test_an_earlier_sets_listing_keeps_everybodys_place():
    names = ("Points Possible", "Student A", "Student, Test")
    students = tuple(Student(id=str(place), name=name) for place, name in enumerate(names, 1))
    assert parse_roster(roster_text(students, "Student no.", "Student name", "Other ID")).students == students
