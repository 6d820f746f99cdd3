"""What the dialog asks for, and the work that the worker does on it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple, Self

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from perceptron_app.export.sheets import image
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.sheets.paper import papers_of
from perceptron_app.features.sheets.printing import A4, Layout, pages_in_a_set, papers_pdf
from perceptron_app.i18n import explain, tr, tr_unfilled
from perceptron_app.learners.registry import presenter_of
from perceptron_app.text.markup import prose
from perceptron_engine.base.numerals import readable, require_range
from perceptron_engine.base.progress import Progress, part_of
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.formats.homework_files import (
    FOR_STUDENTS,
    FOR_THE_TEACHER,
    File,
    exercise_board,
    file_stems,
    table_files,
    unused_folder,
    write_folder,
)
from perceptron_engine.formats.saved import SUFFIX, encode
from perceptron_engine.rules.differences import names_by_difference
from perceptron_engine.rules.registry import plain_rule
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import BOOK_NAMES
from perceptron_engine.teaching.homework import (
    HEADING_FIELDS,
    MAX_STUDENTS,
    Homework,
    Student,
    distinct_names,
)
from perceptron_engine.teaching.homework_setting import (
    class_names_for,
    exercise_rule,
    fresh_seed,
    longest_order,
    set_homework,
)
from perceptron_engine.teaching.roster import Roster, numbered, parse_roster, roster_text

SET_FIELDS = ("points", "updates", "seed", "any_order", *HEADING_FIELDS)
"""What a request and a set both have."""
_LINES_NAMED = 3
_LETTERS_SHOWN = 40
_FOLDER_NAME = re.compile(r'(?!\.)[^\x00-\x1f<>:"/\\|?*]{0,60}(?<!\.)')


class Draft(NamedTuple):
    plan: Homework
    """What the exercises were drawn from."""
    homework: Homework
    roster: Roster
    sheet: QImage
    """The first student's first page."""
    pages: int
    """Of each worksheet."""


def rule_html(settings: Learner, is_of_set: bool) -> str:
    """The book, the rate and whatever differs from the book's plain rule; then the rule itself."""
    rule = exercise_rule(settings)
    plain = plain_rule(rule.notation).but(eta=rule.eta)
    parts = [tr(BOOK_NAMES[rule.notation])]
    if rule != plain:
        parts.append(names_by_difference(rule, plain, tr)[0])
    if not rule.chooses_its_rate:
        parts.append(f"η = {readable(rule.eta)}")
    name = " · ".join(filter(None, parts))
    if is_of_set:
        heading = tr("The rule, from the open set: {rule}", rule=name)
    else:
        heading = tr("The rule, as set in Train: {rule}", rule=name)
    return prose(heading) + presenter_of(rule).statement()


def draft_notes(result: Draft, about_the_file: str) -> str:
    homework, pages = result.homework, result.pages
    count, sizes = len(homework.students), {"updates": homework.updates, "visits": homework.visits}
    notes = [
        tr(
            "Different exercises: {count:,}. In each, updates: {updates}; visits: {visits}.",
            count=count,
            **sizes,
        )
    ]
    if longest := longest_order(homework):
        notes.append(tr("No order of mistakes takes fewer updates, or more than {most}.", most=longest))
    notes.append(
        tr("Pages to print: {each} for each student, {total:,} in all.", each=pages, total=pages * count)
    )
    notes += (_kept_text(result.roster.students), about_the_file, roster_notes(result.roster))
    return " ".join(filter(None, notes))


def roster_notes(roster: Roster) -> str:
    return " ".join(filter(None, (*map(explain, roster.doubts), _left_out_text(roster.left_out))))


def _kept_text(students: Sequence[Student]) -> str:
    """Shows by one student's cells what the set keeps of a roster that has more than numbers and names."""
    student = max(students, key=lambda each: len(each.identifiers))
    if not student.identifiers:
        return ""
    cells = filter(None, (student.id, student.name, *student.identifiers))
    return tr("Only these columns are kept: {cells}.", cells=" | ".join(map(_brief, cells)))


def _brief(text: str) -> str:
    return text if len(text) <= _LETTERS_SHOWN else text[:_LETTERS_SHOWN] + "…"


def _left_out_text(lines: Sequence[str]) -> str:
    if not lines:
        return ""
    shown = [_brief(line) for line in lines]
    if len(shown) > _LINES_NAMED:
        shown[_LINES_NAMED:] = ["…"]
    return tr("Lines not taken for students ({count:,}): {lines}", count=len(lines), lines=" | ".join(shown))


class RequestReason(Reason):
    FOLDER_NAME = (
        'A folder’s name has up to 60 characters, no dot at either end, and none of / \\ : * ? " < > |'
    )


class Request(Record, frozen=True, kw_only=True):
    roster: str = ""
    count: int = 30
    """Serves while the roster is empty."""
    points: int = 4
    updates: int = 4
    seed: int = 1
    any_order: bool = False
    with_practice: bool = False
    folder: str = ""
    """Its name. If empty, it is called Homework."""
    course: str = ""
    title: str = ""
    due: str = ""

    def __post_init__(self) -> None:
        require_range("count", self.count, 1, MAX_STUDENTS)
        self.plan()  # It refuses what no set can have.
        if not _FOLDER_NAME.fullmatch(self.folder):
            raise Refusal(RequestReason.FOLDER_NAME, "folder")

    def plan(self) -> Homework:
        """With no rule or students yet."""
        return Homework(**{name: getattr(self, name) for name in SET_FIELDS})

    @classmethod
    def like(cls, homework: Homework | None) -> Self:
        """For the class and sizes of an earlier set, with a fresh seed, since its keys may be out."""
        seed = fresh_seed()
        if homework is None or not homework.students:
            return cls(seed=seed)
        count = len(homework.students)
        labels = [student.label for student in homework.students]
        is_counted = labels == [student.label for student in numbered(count).students]
        return cls(
            roster="" if is_counted else listing(Roster(homework.students)),
            count=count,
            points=homework.points,
            updates=homework.updates,
            seed=seed,
            any_order=homework.any_order,
            course=homework.course,
        )

    @property
    def has_roster(self) -> bool:
        return bool(self.roster.strip())


def listing(roster: Roster) -> str:
    return roster_text(roster.students, tr("Student no."), tr("Student name"), tr("Other ID"))


def _drawn(
    request: Request, board: Board, last: Draft | None, progress: Progress
) -> tuple[Homework, Homework, Roster]:
    """The plan, the set and the roster. An exercise depends only on the plan and the student's place."""
    roster = parse_roster(request.roster, tr("the roster")) if request.has_roster else numbered(request.count)
    plan = request.plan().but(
        settings=board.settings, class_names=class_names_for(board.settings, board.dataset)
    )
    plan = plan.but(**dict.fromkeys(HEADING_FIELDS, ""))  # They change no exercise.
    if last and last.plan == plan and len(roster.students) <= len(last.homework.students):
        pairs = zip(roster.students, last.homework.students, strict=False)
        homework = last.homework.but(students=tuple(new.but(points=old.points) for new, old in pairs))
    else:
        homework = set_homework(plan, roster.students, progress)
    return plan, homework.but(**{field: getattr(request, field) for field in HEADING_FIELDS}), roster


def draft(
    request: Request, board: Board, last: Draft | None, window: WindowThread, progress: Progress
) -> Draft:
    """A large class takes seconds to draw, so the `last` draft's exercises serve again if they can."""
    plan, homework, roster = _drawn(request, board, last, progress)
    first = homework.students[0].but(name=distinct_names(homework.students)[0])
    (paper,) = papers_of(homework.but(students=(first,)), progress)

    def first_page() -> tuple[QImage, int]:
        layout = Layout(paper, False)
        pages = pages_in_a_set(layout.page_count(), len(homework.students))
        return image(layout.pages(pages)[0], QSize(A4 * (2 / 3))), pages

    return Draft(plan, homework, roster, *window.call(first_page, lambda: progress(1)))


def write_set(
    request: Request, board: Board, last: Draft | None, parent: Path, window: WindowThread, progress: Progress
) -> tuple[Homework, Path]:
    """Writes a new folder inside `parent`. Gives the set and that folder."""
    _, homework, _ = _drawn(request, board, last, part_of(progress, 0, 0.1))
    folder = unused_folder(parent, request.folder or tr("Homework"))
    write_folder(folder, _files(homework, request.with_practice, window, part_of(progress, 0.1, 1)))
    return homework, folder


def _files(
    homework: Homework, with_practice: bool, window: WindowThread, progress: Progress
) -> Iterator[File]:
    yield from table_files(homework, tr_unfilled, part_of(progress, 0, 0.05))
    papers = papers_of(homework, part_of(progress, 0.05, 0.1))
    stems, own_sheets = file_stems(homework.students), list[bytes]()
    sheets = papers_pdf(papers, False, part_of(progress, 0.1, 0.7), window, own_sheets.append)
    yield PurePath(tr(FOR_THE_TEACHER), tr("worksheets.pdf")), sheets  # It has everybody's name.
    for stem, sheet in zip(stems, own_sheets, strict=True):
        progress(0.7)
        yield PurePath(tr(FOR_STUDENTS), f"{stem}.pdf"), sheet
    keys = papers_pdf(papers, True, part_of(progress, 0.7, 0.95), window)
    yield PurePath(tr(FOR_THE_TEACHER), tr("keys.pdf")), keys
    if with_practice:  # The program shows a practice file's answers on request, so these stand apart.
        for student, stem in zip(homework.students, stems, strict=True):
            progress(0.95)
            document = Document(board=exercise_board(homework, student).handed_out())
            yield PurePath(tr("practice files"), stem + SUFFIX), b"".join(encode(document))
    progress(1)
