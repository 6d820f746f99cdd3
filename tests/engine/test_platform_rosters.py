"""From a learning platform's roster to each student's own table, and back to marking."""

import csv
import io
import json
from zipfile import ZipFile

import openpyxl
import pytest
import xlwt

from perceptron_engine.cli import main
from perceptron_engine.formats.homework_files import file_stems, own_table
from perceptron_engine.formats.saved import read_document
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured
from perceptron_engine.teaching.hand_forms import hand_form, value_columns
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import class_names_for, set_homework
from perceptron_engine.teaching.marking.markers import SetMarker
from perceptron_engine.teaching.marking.results import Outcome
from perceptron_engine.teaching.roster import RosterReason, parse_roster, read_roster, roster_text

PEOPLE = [
    {"first": "Bram", "last": "Dunmarrow", "number": "0021001", "id": "657703", "user": "bdunma11"},
    {"first": "Ilse", "last": "Varnholt", "number": "0021002", "id": "657711", "user": "ivarnh3"},
    {"first": "Bram", "last": "Dunmarrow", "number": "0021003", "id": "657725", "user": "bdunma12"},
]


def table(header, row, people=PEOPLE):
    return "\n".join([header, *(row.format(n=n, **each) for n, each in enumerate(people, 1))]) + "\n"


def expected(id, name, *identifiers):
    def filled(pattern, n):
        return pattern.format(n=n, **PEOPLE[n - 1])

    return tuple(
        Student(id=filled(id, n), name=filled(name, n), identifiers=tuple(filled(i, n) for i in identifiers))
        for n in (1, 2, 3)
    )


def test_canvas():
    header = "Student,ID,SIS User ID,SIS Login ID,Section,HW3 (771),Game (772),Current Score\n"
    row = '"{last}, {first}",{id},{number},{user},Section 10{n},8{n}.50,1250{n},9{n}.00'
    text = table(header + "    Points Possible,,,,,100.00,20000,(read only)", row)
    students = parse_roster(text + '"Student, Test",48299,,5f0c9a1be3d24,Section 1,,,').students
    assert students == expected("{number}", "{last}, {first}", "{id}", "{user}")
    assert parse_roster(roster_text(students, "Student no.", "Student name", "Other ID")).students == students


@pytest.mark.parametrize("has_email", [True, False])
@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified", "Participant "),
        ("Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale,Modifié", "Participant"),
        ("Tunniste,Koko nimi,Sähköpostiosoite,Tila,Arvosana,Maksimi,Muokattu", "Osallistuja "),
        ("标识符,姓名,电子邮件地址,状态,成绩,最高成绩,最后修改", "参与者"),
        ("識別子,フルネーム,メールアドレス,ステータス,評点,最大評点,最終更新", "参加者"),
    ],
)
def test_moodle_in_any_language(header, label, has_email):
    headings = header.split(",")
    cells = [label + "{id}", "{first} {last}", "{user}@example.org", "Late by {n} days", "8{n}.00", "100.00"]
    if not has_email:
        del headings[2], cells[2]
    text = table(",".join(headings), ",".join([*cells, '"Monday, {n} October 2026, 9:14 PM"']))
    kept = ("{id}", "{user}@example.org") if has_email else ("{id}",)
    assert parse_roster(text).students == expected("{n}", "{first} {last}", *kept)


def test_a_gap_under_a_foreign_header_loses_no_student():
    people = [*PEOPLE, PEOPLE[1] | {"id": "657730", "first": "Oda"}]
    lines = table("Tunniste,Koko nimi,Tila", "Osallistuja {id},{first} {last},Ei", people).splitlines()
    assert len(parse_roster("\n".join([*lines[:2], "", *lines[2:]])).students) == 4


def test_anonymous_marking_has_no_names():
    text = table(
        "Identifier,Status,Grade,Last modified", "Participant {id},No submission,,Monday {n} October"
    )
    assert parse_roster(text).students == expected("{n}", "Participant {id}", "{id}")


def test_a_labelled_number_under_id_stays_the_id_and_gives_its_digits():
    text = table(
        "ID,Vollständiger Name,E-Mail-Adresse", "Teilnehmer/in{id},{first} {last},{user}@example.org"
    )
    students = expected("Teilnehmer/in{id}", "{first} {last}", "{id}", "{user}@example.org")
    assert parse_roster(text).students == students


@pytest.mark.parametrize(
    ("name", "separator", "encoding"), [("gc.csv", ",", "utf-8-sig"), ("gc.xls", "\t", "utf-16")]
)
@pytest.mark.parametrize(
    "header",
    [
        "Last Name;First Name;Username;Student ID;Last Access;Availability;HW3 [Total Pts: 100 Score] |4471",
        "Sukunimi;Etunimi;Käyttäjätunnus;Opiskelijanumero;Käynti;Saatavuus;HW3 |4471",
    ],
)
def test_blackboard(tmp_path, header, name, separator, encoding):
    text = table(header, "{last};{first};{user};{number};2026-10-0{n} 21:14:09;Yes;8{n}.00000")
    with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
        rows = (line.split(";") for line in text.splitlines())
        csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    assert read_roster(tmp_path / name).students == expected("{number}", "{last} {first}", "{user}")


@pytest.mark.parametrize("has_numbers", [True, False])
@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *(("HW3", cell) for cell in ("8{n}", "10{n}", "8{n}.00", "8{n}.25", "1{n}/20", "8{n}%", "B{n}")),
        ("Total points", "1250{n}"),
        ("Telefon", "555000{n}"),
        ("Date of birth", "2004031{n}"),
        ("Joined", "0{n}.09.2026"),
        ("Parent's email", "home{n}@example.org"),
        ("Last Access", "46300.88{n}"),
        ("Team", "Group {n}"),
        ("Room", "Room 10{n}"),
    ],
)
def test_grades_and_personal_details_are_not_kept(heading, cell, has_numbers):
    header, row = ("Student ID,Name,", "{number},{user},") if has_numbers else ("Name,", "{user},")
    students = parse_roster(table(header + heading, row + cell)).students
    assert students == expected("{number}" if has_numbers else "{n}", "{user}")


def test_namesakes_get_different_files_or_a_warning():
    students = parse_roster(table("Name,Username,Student ID", "{first} {last},{user},{number}")).students
    assert file_stems(students) == [
        "0021001 Bram Dunmarrow (bdunma11)",
        "0021002 Ilse Varnholt",
        "0021003 Bram Dunmarrow (bdunma12)",
    ]
    assert [doubt.reason for doubt in parse_roster("Zoë Ash\nzoe ash").doubts] == [RosterReason.NAMESAKES]
    assert parse_roster("101,Zoë Ash\n102,Zoë Ash").doubts == ()


def test_zeros_of_a_number_format_survive_in_xlsx(tmp_path):
    book = openpyxl.Workbook()
    book.active["C3"], book.active["D3"] = "Name", "Student ID"
    for row, (number, shown) in enumerate([(21001, "0000000"), (7, "0000"), (21003, "0.00")], 4):
        book.active.cell(row, 3, f"Student {row}")
        book.active.cell(row, 4, number).number_format = shown
    book.save(tmp_path / "roster.xlsx")
    assert [each.id for each in read_roster(tmp_path / "roster.xlsx").students] == [
        "0021001",
        "0007",
        "21003",
    ]


def test_zeros_of_a_number_format_survive_in_xls(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("名单")
    sheet.write(2, 2, "Name")
    sheet.write(2, 3, "Student ID")
    for row, (number, shown) in enumerate([(21001, "0000000"), (7, "0000"), (21003, "0.00")], 3):
        sheet.write(row, 2, f"Student {row}")
        sheet.write(row, 3, number, xlwt.easyxf(num_format_str=shown))
    book.save(tmp_path / "roster.xls")
    assert [each.id for each in read_roster(tmp_path / "roster.xls").students] == ["0021001", "0007", "21003"]


def test_zeros_of_a_number_format_survive_in_ods(tmp_path):
    names = "".join(
        f' xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    rows = "".join(
        '<table:table-row><table:table-cell table:number-columns-repeated="2"/>'
        f'<table:table-cell office:value-type="float" office:value="{number}">'
        f"<text:p>{number:07}</text:p></table:table-cell></table:table-row>"
        for number in (21001, 21002)
    )
    sheet = f'<office:spreadsheet><table:table table:name="A">{rows}</table:table></office:spreadsheet>'
    with ZipFile(tmp_path / "roster.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        body = f"<office:body>{sheet}</office:body>"
        file.writestr("content.xml", f"<office:document-content{names}>{body}</office:document-content>")
    assert [each.id for each in read_roster(tmp_path / "roster.ods").students] == ["0021001", "0021002"]


def filled_in(homework, student):
    """The student's own table with the key in it, and every row as wide as a spreadsheet saves it."""
    rows = list(csv.reader(own_table(homework, student).decode("utf-8-sig").splitlines()))
    run, form = homework.run(student), hand_form(homework.settings, homework.dataset(student))
    top = next(at for at, row in enumerate(rows) if len(row) > 1)
    for update in range(1, run.updates + 1):
        points = " ".join(str(point + 1) for point in run.update(update).points)
        values = (str(column.value(form.state_of(run, update))) for column in value_columns(form))
        rows[top + update][2:] = [points, *values]
    return [row + [""] * (len(rows[top]) - len(row)) for row in rows]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"form": "dual", "eta": "1/3"},
        {"form": "batch", "book": "haykin"},
        {"multiclass": "argmax"},
        {"order": "shuffle"},
    ],
    ids=str,
)
def test_an_own_table_is_marked_with_nothing_left_unread(options, separator):
    rule = configured(Perceptron(), options)
    heading = {"course": 'w, b = "1, 2" (A)', "title": "=1+1; #3", "due": "A: b"}
    plan = Homework(settings=rule, class_names=class_names_for(rule), **heading)
    homework = set_homework(plan, expected("{number}", "{first} {last}"))
    for student in homework.students:
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(filled_in(homework, student))
        (result,) = SetMarker(homework).mark_text(text.getvalue(), "hw3.csv")
        assert (result.id, result.outcome, result.mark.has_unread) == (student.id, Outcome.CORRECT, False)
        (blank,) = SetMarker(homework).mark_text(own_table(homework, student).decode("utf-8-sig"), "hw3.csv")
        assert (blank.id, blank.outcome, blank.mark.has_unread) == (student.id, Outcome.BLANK, False)


def test_an_own_table_opens_with_its_title_and_rule():
    rule = configured(Perceptron(), {"eta": "0.5", "book": "lin", "order": "first-mistake"})
    plan = Homework(settings=rule, title="HW 3", course="ML 201")
    homework = set_homework(plan, expected("{number}", "{first} {last}")[:1])
    assert [row[0] for row in filled_in(homework, homework.students[0])[:6]] == [
        "## HW 3   ML 201",
        "## Train a perceptron by the rule below. Your points are to the right of the headings.",
        "## Start from b = 0, w1 = 0, w2 = 0. The rate is eta = 0.5.",
        "## A point is a mistake when its score has the wrong sign. A score of exactly 0 counts as negative.",
        "## Visit the points in turn. After a correction, begin a new pass at point 1.",
        "## Stop when no point is a mistake.",
    ]


def test_the_command_gives_each_student_their_points_and_saves_the_heading(tmp_path, capsys):
    (tmp_path / "roster.csv").write_text(table("Student ID,Name,Username", "{number},{first} {last},{user}"))
    heading = ["--course", "ML 201", "--title", "Homework 3", "--due", "5 October"]
    options = ["--roster", str(tmp_path / "roster.csv"), "--out", str(tmp_path / "set"), "--json"]
    assert main(["exercises", *options, *heading]) == 0
    exercise = json.loads(capsys.readouterr().out)["exercises"][1]
    assert exercise["identifiers"] == ["ivarnh3"]
    text = (tmp_path / "set/for students/0021002 Ilse Varnholt.csv").read_text("utf-8-sig")
    for number, (x1, x2, y) in enumerate(exercise["rows"], 1):
        assert f"x{number} = ({x1}, {x2}), class {y:+}" in text
    assert "Due: 5 October" in text and "Dunmarrow" not in text
    homework = read_document(tmp_path / "set/for the teacher/set.perceptron").homework
    assert [homework.course, homework.title, homework.due] == heading[1::2]
    assert main(["exercises", "--count", "1", "--title", "two\nlines"]) == 2
    assert "--title: Give one line" in capsys.readouterr().err
