"""A made-up class as three course websites hold it: the gradebook, which is also the roster, and the zip."""

import csv
import io
import unicodedata
from fractions import Fraction
from itertools import product
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from answer_tables import key_rows, text_of
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import set_homework

PHOTO = b"\xff\xd8\xff\xe0 a photo of a worksheet"
_SPECIAL = [
    ("Bram", "Dunmarrow"),
    ("José", "O’Núñez"),
    ("Kim", "Tarrow"),
    ("Kim", "Tarrow"),
    ("小岚", "杜"),
    ("青", "欧阳"),
    ("Søren", "Vælde-Brück"),
    ("Zoë Ann", "Quillfeather"),
]
_FIRST = [
    a + b
    for a, b in product(
        ("Al", "Be", "Cor", "Da", "El", "Fen", "Gil", "Hal", "Is"), ["wyn", "ric", "ia", "ton", "a"]
    )
]
_LAST = [
    a + b
    for a, b in product(
        ("Ash", "Birch", "Cold", "Dun", "Elm", "Fair", "Grim", "Holl", "Ink"),
        ["by", "wick", "mere", "ford", "stow"],
    )
]
WAYS = ("right", "late", "stops", "repeats", "photo", "missing", "slips", "both", "text", "right")
"""What the students do, in turn. "both" is a table with a photo beside it."""


class Person(NamedTuple):
    first: str
    last: str
    number: str
    username: str
    account: str
    way: str

    @property
    def score(self):
        ways = {"stops": Fraction(1, 2), "slips": Fraction(3, 4), "photo": None, "missing": None}
        return ways.get(self.way, 1)


def people(count=40):
    names = [*_SPECIAL, *((first, _LAST[(a + b) % 45]) for a in range(45) for b, first in enumerate(_FIRST))]
    return [
        Person(first, last, f"{21001 + at:07}", f"user{11 + at}", str(48217 + at), WAYS[at % len(WAYS)])
        for at, (first, last) in enumerate(names[:count])
    ]


def table(homework, student, way="right"):
    """With no name or number in its cells."""
    problem = homework.settings, homework.dataset(student)
    rows = key_rows(*problem)
    if way == "stops":
        rows = rows[:2]
    if way == "slips":  # The last b is a little off, which leaves every point on its side.
        rows[-1][-1] += Fraction(1, 8)
    return text_of(*problem, rows).encode()


class Platform:
    column = "HW3"
    file_name, encoding, separator, line_end, quoting = "grades.csv", "utf-8", ",", "\n", csv.QUOTE_MINIMAL

    def __init__(self, count=40):
        self.people = people(count)

    def students(self):
        return [self.student(place, person) for place, person in enumerate(self.people, 1)]

    def homework(self):
        return set_homework(Homework(), self.students())

    def gradebook(self, grades=()):
        """With these grades in the homework's column, in the order of `people`."""
        grades = list(grades) or [""] * len(self.people)
        text = io.StringIO()
        writer = csv.writer(
            text, delimiter=self.separator, lineterminator=self.line_end, quoting=self.quoting
        )
        writer.writerows(self.rows([self.row(*pair) for pair in zip(self.people, grades, strict=True)]))
        return text.getvalue().encode(self.encoding)

    def roster(self):
        return self.gradebook()

    def write_zip(self, path, homework):
        """`homework` has the students in the order of `people`. A last attempt comes first, as the oldest."""
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            archive.writestr("__MACOSX/._hw3.csv", b"\0")
            for person, student in zip(self.people, homework.students, strict=True):
                files = {
                    "hw3.txt" if person.way == "text" else "hw3.csv": table(homework, student, person.way)
                }
                if person.way in ("photo", "both"):
                    files = (files if person.way == "both" else {}) | {"IMG_0021001.jpg": PHOTO}
                attempts = {
                    "missing": [],
                    "repeats": [(1, files), (0, {"hw3.csv": table(homework, student, "stops")})],
                }
                for attempt, handed_in in attempts.get(person.way, [(0, files)]):
                    for name, content in self.members(person, attempt, handed_in):
                        archive.writestr(name, content)
        return path


class Canvas(Platform):
    def student(self, place, person):
        name = f"{person.last}, {person.first}"
        return Student(id=person.number, name=name, identifiers=(person.account, person.username))

    def row(self, person, grade):
        who = [f"{person.last}, {person.first}", person.account, person.number, person.username]
        return [*who, "ML 101", "7.50", grade, ""]

    def rows(self, rows):
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        return [
            [*header, "HW2 (123455)", "HW3 (123456)", "HW30 (123457)"],
            ["    Points Possible", "", "", "", "", "10.00", "10.00", "10.00"],
            *rows,
            ["Student, Test", "99999", "", "0a1b2c3d", "ML 101", "", "3.00", ""],
        ]

    def members(self, person, attempt, files):
        plain = unicodedata.normalize("NFKD", (person.last + person.first).lower())
        folded = "".join(filter(str.isalpha, plain)).replace("ø", "o").replace("æ", "ae")
        late = "LATE_" if person.way == "late" else ""
        file_id = int(self.people[0].number) + attempt  # It happens to be a student's number.
        for name, content in files.items():
            name = name.replace(".", f"-{attempt}.") if attempt else name
            yield (
                f"{folded.encode('ascii', 'ignore').decode()}_{late}{person.account}_{file_id}_{name}",
                content,
            )


class Moodle(Platform):
    column, encoding, line_end = "Grade", "utf-8-sig", "\r\n"
    header = ("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade")
    header += ("Grade can be changed", "Feedback comments")
    participant, most = "Participant ", "10.00"

    def student(self, place, person):
        identifiers = (f"6{person.account}", f"{person.username}@example.edu")
        return Student(id=str(place), name=f"{person.first} {person.last}", identifiers=identifiers)

    def row(self, person, grade):
        who = [f"{self.participant}6{person.account}", f"{person.first} {person.last}"]
        comment = 'See "Bram Dunmarrow",\nwho asked too' if person.way == "stops" else ""
        return [*who, f"{person.username}@example.edu", "Submitted", grade, self.most, "Yes", comment]

    def rows(self, rows):
        return [self.header, *rows]

    def folder(self, person):
        return f"{person.first} {person.last}_6{person.account}_assignsubmission_file"

    def members(self, person, attempt, files):
        for name, content in files.items():
            yield f"{self.folder(person)}/{name.replace('.', f' ({attempt}).') if attempt else name}", content


class GermanMoodle(Moodle):
    column, separator, participant, most = "Bewertung", ";", "Teilnehmer/in", "10,00"
    header = ("ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung")
    header += ("Bewertung kann geändert werden", "Feedback als Kommentar")


class Blackboard(Platform):
    encoding, line_end, quoting = "utf-8-sig", "\r\n", csv.QUOTE_ALL

    def student(self, place, person):
        return Student(id=person.number, name=f"{person.last} {person.first}", identifiers=(person.username,))

    def row(self, person, grade):
        return [
            person.last,
            person.first,
            person.username,
            person.number,
            "2026-10-05 21:14:09",
            "Yes",
            grade,
        ]

    def rows(self, rows):
        header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
        preview = ["Teacher_PreviewUser", "A", "teacher_previewuser", "", "", "Yes", ""]
        return [[*header, "HW3 [Total Pts: 10 Score] |123456"], *rows, preview]

    def members(self, person, attempt, files):
        start = f"HW3_{person.username}_attempt_2026-10-0{5 + attempt}-21-14-09"
        yield f"{start}.txt", receipt(person, "There is no student submission text data for this assignment.")
        for name, content in files.items():
            yield f"{start}_{name}", content


class BlackboardTabs(Blackboard):
    file_name, encoding, separator = "grades.xls", "utf-16", "\t"


def receipt(person, typed):
    return (
        f"Name: {person.first} {person.last} ({person.username})\nAssignment: HW3\n"
        "Date Submitted: Monday, October 5, 2026 9:14:09 PM EDT\nCurrent Grade: Needs Grading\n\n"
        f"Submission Field:\n{typed}\n\nComments:\nThere are no student comments for this assignment.\n\n"
        "Files:\n\tOriginal filename: hw3.csv\n"
    ).encode()


PLATFORMS = (Canvas, Moodle, GermanMoodle, Blackboard, BlackboardTabs)
