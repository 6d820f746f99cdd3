"""Marks a table or a folder, against one problem or a set, and gives a result for each student."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePath
from typing import NamedTuple

from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.runs.run import Learner
from perceptron_engine.teaching.hand_forms import HandForm
from perceptron_engine.teaching.homework import Homework, Student

from .answer_table import AnswerTable, Share, files_in, shares_of, table_in_text, tables_in_file
from .checking import Mark, mark_table, markable_form
from .owners import Owners
from .reasons import AnswerReason

_OF_THE_WHOLE_TABLE = (AnswerReason.COLUMNS_MISSING, AnswerReason.COLUMN_TWICE, AnswerReason.EXTRA_COLUMN)


class Outcome(Reason):
    CORRECT = "correct"
    WRONG = "wrong"
    BLANK = "not filled in"
    MISSING = "no file"
    UNREADABLE = "cannot be read"
    NO_STUDENT = "no such student"


class Pasted(NamedTuple):
    text: str
    name: str


class Origin(NamedTuple):
    """Tells one student's rows from all else that was handed in: the file, and what their cells say."""

    file: str
    id: str
    name: str


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    id: str = ""
    name: str = ""
    file: str = ""
    """Its path within the folder."""
    mark: Mark | None = None
    problem: Refusal | None = None
    """Why there is no mark."""
    tables: int = 1
    """How many different tables the student handed in. Each has its own result."""
    origin: Origin | None = None
    """In a set, for a table that could be read."""
    named_after: Student | None = None
    """Another student, whose name the file bears."""
    doubts: tuple[Refusal, ...] = ()
    """About whose work a file is."""
    is_latest: bool = False
    """Whether it comes from the table that was last added to a folder's."""

    @property
    def label(self) -> str:
        return f"{self.id} {self.name}".strip()


class Marker:
    """For one problem that everybody worked."""

    _takes_several_rows = False
    """Whether it is known that no right answer has just one."""

    def __init__(self, settings: Learner, dataset: Dataset, is_order_set: bool) -> None:
        self.form, self._is_order_set = markable_form(settings, dataset), is_order_set

    def mark_text(self, text: str, name: str, progress: Progress = unwatched) -> list[Result]:
        tables = [table_in_text(text, name, self.form)]
        return self._gathered(self._results(tables, PurePath(name), progress), is_folder=False)

    def mark_path(self, path: Path, progress: Progress = unwatched) -> list[Result]:
        """A file's problems are results too, so that one file never stops the others."""
        if path.is_dir():
            return self.mark_paths([path], progress)
        return self._gathered(self._of_file(path, PurePath(path.name), progress), is_folder=False)

    def mark_paths(
        self, chosen: Sequence[Path], progress: Progress = unwatched, added: Sequence[Path | Pasted] = ()
    ) -> list[Result]:
        """Files and folders that lie side by side, and then single tables from elsewhere.

        A lone folder's own name says nothing about students.
        """
        paths = [path for each in chosen for path in (files_in(each, progress) if each.is_dir() else [each])]
        results: list[Result] = []
        places: dict[Path | Pasted, PurePath] = {}
        for done, path in enumerate(paths):
            progress(done / len(paths))
            folder = chosen[0] if len(chosen) == 1 else chosen[0].parent
            place = path.relative_to(folder) if path.is_relative_to(folder) else PurePath(path.name)
            share = part_of(progress, done / len(paths), (done + 1) / len(paths))
            places[path] = place
            results += self._of_file(path, place, share)
        for table in added:
            if table not in places:
                places[table] = _unused_place(PurePath(table.name), set(places.values()))
                results += self._of_added(table, places[table], part_of(progress, 1, 1))
        if added:
            latest = places[added[-1]].as_posix()
            results = [replace(result, is_latest=result.file == latest) for result in results]
        return self._gathered(results, is_folder=True)

    def _of_added(self, table: Path | Pasted, place: PurePath, progress: Progress) -> list[Result]:
        if isinstance(table, Path):
            return self._of_file(table, place, progress)
        try:
            tables = [table_in_text(table.text, place.name, self.form)]
        except Refusal as refusal:
            return [self._unreadable(place, refusal)]
        return self._results(tables, place, progress)

    def _of_file(self, path: Path, place: PurePath, progress: Progress) -> list[Result]:
        try:
            tables = tables_in_file(path, self.form)
        except Refusal as refusal:
            return [self._unreadable(place, refusal)]
        return self._results(tables, place, progress)

    def _results(self, tables: list[AnswerTable], place: PurePath, progress: Progress) -> list[Result]:
        shares = [
            share for table in tables for share in shares_of(table, self.form, self._takes_several_rows)
        ]
        results = []
        for done, share in enumerate(shares):
            stage = part_of(progress, done / len(shares), (done + 1) / len(shares))
            stage(0)
            result = self._of_share(share, place, len(shares) == 1, stage)
            problem = result.problem
            if len(tables) == 1 < len(shares) and problem and problem.reason in _OF_THE_WHOLE_TABLE:
                return [Result(Outcome.UNREADABLE, file=place.as_posix(), problem=problem)]
            results.append(result)
        return results

    def _unreadable(self, place: PurePath, problem: Refusal) -> Result:
        return Result(Outcome.UNREADABLE, file=place.as_posix(), problem=problem)

    def _of_share(self, share: Share, place: PurePath, is_alone: bool, progress: Progress) -> Result:
        result = Result(Outcome.BLANK, share.id, share.name, place.as_posix())
        return self._marked(result, share.table, self.form, progress)

    def _marked(self, result: Result, table: AnswerTable, form: HandForm, progress: Progress) -> Result:
        try:
            mark = mark_table(table, form, self._is_order_set, progress)
        except Refusal as refusal:
            return replace(result, outcome=Outcome.UNREADABLE, problem=refusal)
        if not mark.first_wrong:
            return replace(result, outcome=Outcome.CORRECT, mark=mark)
        return replace(result, outcome=Outcome.WRONG if mark.updates else Outcome.BLANK, mark=mark)

    def _gathered(self, results: list[Result], is_folder: bool) -> list[Result]:
        return results


class SetMarker(Marker):
    """For a set, in which each student has an exercise. With `only`, a lone table is that student's."""

    def __init__(
        self, homework: Homework, only: Student | None = None, given: Mapping[Origin, Student] | None = None
    ) -> None:
        """`given` holds the tables whose student was chosen by hand."""
        self._given = dict(given or {})
        self._homework, self._only, self._owners = homework, only, Owners(homework.students)
        first = homework.dataset(only or homework.students[0])
        super().__init__(homework.settings, first, not homework.takes_any_order)
        self._takes_several_rows = homework.updates > 1

    def _unreadable(self, place: PurePath, problem: Refusal) -> Result:
        result = super()._unreadable(place, problem)
        try:
            student = self._only or self._owners.of_file(place)
        except Refusal:
            return result
        return replace(result, id=student.id, name=student.name)

    def _owner(self, share: Share, place: PurePath, is_alone: bool) -> Student:
        if self._only and is_alone:
            return self._only
        if student := self._owners.of_cells(share.id, share.name):
            return student
        if not share.id and not share.name:
            return self._owners.of_file(place)
        if is_alone:
            try:
                return self._owners.of_file(place)
            except Refusal:
                pass
        raise Refusal(AnswerReason.UNKNOWN_STUDENT, id=(share.id or share.name)[:40])

    def _of_share(self, share: Share, place: PurePath, is_alone: bool, progress: Progress) -> Result:
        origin = Origin(place.as_posix(), share.id, share.name)
        try:
            student = self._given.get(origin) or self._owner(share, place, is_alone)
        except Refusal as refusal:
            return Result(
                Outcome.NO_STUDENT, share.id, share.name, origin.file, problem=refusal, origin=origin
            )
        form = markable_form(self._homework.settings, self._homework.dataset(student))
        result = Result(Outcome.BLANK, student.id, student.name, origin.file, origin=origin)
        if is_alone and not self._only and origin not in self._given:
            result = self._checked_against_name(result, student, place)
        return self._marked(result, share.table, form, progress)

    def _checked_against_name(self, result: Result, student: Student, place: PurePath) -> Result:
        try:
            named = self._owners.of_file(place)
        except Refusal:
            return result
        if named == student:
            return result
        doubt = Refusal(AnswerReason.TWO_STUDENTS, name=place.name, named=named.label, written=student.label)
        return replace(result, named_after=named, doubts=(doubt,))

    def _gathered(self, results: list[Result], is_folder: bool) -> list[Result]:
        """In the order of the roster, and then the files that belong to nobody."""
        if len(results) == 1 and not is_folder:
            return results
        by_id, strays = defaultdict(list), []
        for result in results:
            if result.id and result.outcome is not Outcome.NO_STUDENT:
                by_id[result.id].append(result)
            else:
                strays.append(result)
        if self._only:
            return list(_of_student(self._only, by_id[self._only.id]))
        doubts: dict[str, tuple[Refusal, ...]] = defaultdict(tuple)
        for result in results:
            if result.named_after:
                doubts[result.id] += result.doubts
                doubts[result.named_after.id] += result.doubts
        known = [
            replace(each, doubts=doubts[student.id])
            for student in self._homework.students
            for each in _of_student(student, by_id[student.id])
        ]
        return known + strays


def _unused_place(name: PurePath, taken: set[PurePath]) -> PurePath:
    """Numbered as a browser numbers copies, so that the number is not taken for a student's."""
    places = (name if number == 1 else name.with_stem(f"{name.stem} ({number})") for number in count(1))
    return next(place for place in places if place not in taken)


def _of_student(student: Student, results: list[Result]) -> Iterator[Result]:
    """Copies count once, and a blank table only if there is nothing else or it holds unread numbers."""
    if not results:
        yield Result(Outcome.MISSING, student.id, student.name)
    different: dict[object, Result] = {}
    filled = [
        each for each in results if each.outcome is not Outcome.BLANK or (each.mark and each.mark.has_unread)
    ]
    for result in filled or results[:1]:
        work = tuple(step.given for step in result.mark.steps) if result.mark else result.file
        if work not in different or result.is_latest:
            different[work] = result
    tables = sum(result.mark is not None for result in different.values())
    for result in different.values():
        yield replace(result, tables=tables) if result.mark else result
