"""Marks a table, a folder or a zip, against one problem or a set, and gives a result for each student."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from pathlib import Path, PurePath
from typing import NamedTuple

from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.run import Learner
from perceptron_engine.teaching.hand_forms import HandForm, hand_form
from perceptron_engine.teaching.homework import Homework, Student

from .answer_table import AnswerTable, shares_of, table_in_text, tables_in_file
from .checking import mark_table
from .decisions import NO_DECISIONS, Decisions, Origin
from .hand_ins import HandIn, hand_ins_at, is_class, lone_file, opened_in_turn, pasted, text_in_receipt
from .owners import Owners
from .platform_names import deadline_in
from .reasons import MAX_FEATURES, MAX_POINTS, AnswerReason
from .results import Outcome, Result, attempts_among, has_student
from .scores import score_of

_OF_THE_WHOLE_TABLE = (AnswerReason.COLUMNS_MISSING, AnswerReason.COLUMN_TWICE, AnswerReason.EXTRA_COLUMN)


class Pasted(NamedTuple):
    text: str
    name: str


class Marker:
    """For one problem that everybody worked."""

    _takes_several_rows = False
    """Whether it is known that no right answer has just one."""

    def __init__(self, settings: Learner, dataset: Dataset, is_order_set: bool) -> None:
        if len(dataset) > MAX_POINTS or dataset.features > MAX_FEATURES:
            raise Refusal(AnswerReason.LARGE_PROBLEM)
        self.form, self._is_order_set = hand_form(settings, dataset), is_order_set
        self._dataset = dataset

    def mark_text(self, text: str, name: str, progress: Progress = unwatched) -> list[Result]:
        tables = [table_in_text(text, name, self.form)]
        results = self._of_tables(tables, pasted(text, PurePath(name)), progress)
        return self._gathered(results, is_of_class=False)

    def mark_path(self, path: Path, progress: Progress = unwatched) -> list[Result]:
        """A table, a folder or a zip. A file's problems are results too, so that it stops no others."""
        if is_class(path):
            return self.mark_paths([path], progress)
        return self._gathered(self._of_files([lone_file(path)], progress), is_of_class=False)

    def mark_paths(
        self, chosen: Sequence[Path], progress: Progress = unwatched, added: Sequence[Path | Pasted] = ()
    ) -> list[Result]:
        """Files, folders and zips that lie side by side, and then single tables from elsewhere."""
        hand_ins = hand_ins_at(chosen, progress)
        known: dict[object, HandIn] = {each.path: each for each in hand_ins if each.member is None}
        for turn, table in enumerate(added, 1):
            if table not in known:
                place = _unused_place(PurePath(table.name), {each.place for each in hand_ins})
                hand_in = lone_file(table) if isinstance(table, Path) else pasted(table.text, place)
                known[table] = replace(hand_in, place=place, turn=turn)
                hand_ins.append(known[table])
        results = self._of_files(hand_ins, progress)
        if added:
            latest = known[added[-1]].place.as_posix()
            results = [replace(result, is_latest=result.file == latest) for result in results]
        return self._gathered(results, is_of_class=True)

    def _of_files(self, hand_ins: Sequence[HandIn], progress: Progress) -> list[Result]:
        results: list[Result] = []
        for done, (hand_in, content) in enumerate(opened_in_turn(hand_ins)):
            stage = _stage(progress, done, len(hand_ins))
            if isinstance(content, Refusal):
                results.append(self._without_table(hand_in, content))
            elif hand_in.is_receipt:
                results += self._of_receipt(hand_in, content, stage)
            else:
                results += self._of_content(hand_in, content, stage)
        return results

    def _of_receipt(self, hand_in: HandIn, content: bytes, progress: Progress) -> list[Result]:
        """Nothing, unless the student's answer stands in it."""
        if typed := text_in_receipt(content):
            return self._of_content(hand_in, typed, progress)
        results = self._of_content(hand_in, content, progress) if typed is None else []
        return [result for result in results if result.mark and result.mark.updates]

    def _of_content(self, hand_in: HandIn, content: bytes, progress: Progress) -> list[Result]:
        name = hand_in.place.name
        try:
            if hand_in.text is None:
                tables = tables_in_file(content, name, self.form)
            else:
                tables = [table_in_text(hand_in.text, name, self.form)]
        except Refusal as refusal:
            return [self._without_table(hand_in, refusal)]
        return self._of_tables(tables, hand_in, progress)

    def _of_tables(self, tables: list[AnswerTable], hand_in: HandIn, progress: Progress) -> list[Result]:
        shares = [
            (sheet, share)
            for sheet, table in enumerate(tables)
            for share in shares_of(table, self.form, self._takes_several_rows)
        ]
        results, file = [], hand_in.place.as_posix()
        for done, (sheet, share) in enumerate(shares):
            origin = Origin(file, hand_in.fingerprint, sheet, share.id, share.name)
            result = Result(Outcome.BLANK, share.id, share.name, file, origin=origin, hand_in=hand_in)
            result = replace(result, table=share.table, is_alone=len(shares) == 1)
            result = self._of_share(result, hand_in.place, _stage(progress, done, len(shares)))
            problem = result.problem
            if len(tables) == 1 < len(shares) and problem and problem.reason in _OF_THE_WHOLE_TABLE:
                return [replace(_unread(hand_in, problem), is_alone=False)]
            results.append(result)
        return results

    def _without_table(self, hand_in: HandIn, problem: Refusal) -> Result:
        return _unread(hand_in, problem)

    def _of_share(self, result: Result, place: PurePath, progress: Progress) -> Result:
        """The result has its table, and the id and name that the table's cells give."""
        return self._marked(result, self.form, progress)

    def _marked(self, result: Result, form: HandForm, progress: Progress) -> Result:
        assert result.table is not None
        try:
            mark = mark_table(result.table, form, self._is_order_set, progress)
        except Refusal as refusal:
            return replace(result, outcome=Outcome.UNREADABLE, problem=refusal)
        if not mark.first_wrong:
            return replace(result, outcome=Outcome.CORRECT, mark=mark, score=Fraction(1))
        if not mark.updates:
            return replace(result, outcome=Outcome.BLANK, mark=mark)
        return replace(result, outcome=Outcome.WRONG, mark=mark, score=score_of(mark, self._key_steps))

    @cached_property
    def _key_steps(self) -> int:
        return train(self._dataset, self.form.settings).updates

    def _gathered(self, results: list[Result], is_of_class: bool) -> list[Result]:
        return results


class SetMarker(Marker):
    """For a set, in which each student has an exercise, and gets one result.

    With `only`, a lone table is that student's, and so is any in a folder that has no other owner.
    """

    def __init__(
        self, homework: Homework, only: Student | None = None, decisions: Decisions = NO_DECISIONS
    ) -> None:
        self._homework, self._only, self._decisions = homework, only, decisions
        self._owners = Owners(homework.students)
        self._students = {student.id: student for student in homework.students}
        first = homework.dataset(only or homework.students[0])
        super().__init__(homework.settings, first, not homework.takes_any_order)
        self._takes_several_rows, self._key_steps = homework.updates > 1, homework.updates
        self._found: list[Result] = []
        """Of the last marking, before any decision."""
        self._is_of_class = False

    def revised(self, decisions: Decisions) -> list[Result]:
        """The last marking under other decisions. No file is read again."""
        self._decisions = decisions
        return self._gathered(self._found, self._is_of_class)

    def _without_table(self, hand_in: HandIn, problem: Refusal) -> Result:
        result = _unread(hand_in, problem)
        try:
            student = self._owners.of_file(hand_in.place)
        except Refusal as refusal:
            is_picture = result.outcome is Outcome.BY_EYE
            return replace(result, outcome=Outcome.NO_STUDENT, problem=refusal) if is_picture else result
        return replace(result, id=student.id, name=student.name)

    def _of_share(self, result: Result, place: PurePath, progress: Progress) -> Result:
        """Its cells say whose it is, or else the name of a file that holds nobody else's rows."""
        written, named = result.id or result.name, None
        try:
            student = self._owners.of_cells(result.id, result.name)
            if not student and not written:
                student = self._owners.of_file(place)
        except Refusal as refusal:
            return replace(result, outcome=Outcome.NO_STUDENT, problem=refusal)
        if result.is_alone:
            with suppress(Refusal):
                named = self._owners.of_file(place)
        if not (student := student or named):
            problem = Refusal(AnswerReason.UNKNOWN_STUDENT, id=written[:40])
            return replace(result, outcome=Outcome.NO_STUDENT, problem=problem)
        result = self._as_work_of(student, result, progress)
        if not named or named == student:
            return result
        doubt = Refusal(AnswerReason.TWO_STUDENTS, name=place.name, named=named.label, written=student.label)
        return replace(result, named_after=named, doubts=(doubt,))

    def _as_work_of(self, student: Student, result: Result, progress: Progress = unwatched) -> Result:
        result = replace(result, id=student.id, name=student.name, named_after=None, doubts=())
        if result.table:
            unmarked = replace(result, mark=None, problem=None, score=None)
            return self._marked(unmarked, self._homework.form(student), progress)
        if result.outcome is Outcome.NO_STUDENT:
            problem = Refusal(AnswerReason.BY_EYE, name=PurePath(result.file).name)
            return replace(result, outcome=Outcome.BY_EYE, problem=problem)
        return result

    def _given(self, result: Result) -> Result:
        student = self._students.get(self._decisions.owners.get(result.origin, "")) if result.origin else None
        if self._only and result.is_alone and not (self._is_of_class and (student or has_student(result))):
            student = student or self._only
        return self._as_work_of(student, replace(result, is_given=True)) if student else result

    def _typed(self, result: Result) -> Result:
        score = self._decisions.scores.get(result.origin) if result.origin else None
        return result if score is None else replace(result, score=score, is_typed=True)

    def _gathered(self, results: list[Result], is_of_class: bool) -> list[Result]:
        """In the order of the roster, and then the files that belong to nobody."""
        self._found, self._is_of_class = results, is_of_class
        results = [self._given(result) for result in results]
        displaced = self._displaced(results)
        results = [displaced.get(result.origin, result) for result in results]
        by_id, doubts = _by_student(results), defaultdict[str, tuple[Refusal, ...]](tuple)
        for found, result in zip(self._found, results, strict=True):
            if result.named_after:
                doubts[found.id] += result.doubts
                doubts[result.named_after.id] += result.doubts
        students = [self._only] if self._only else self._homework.students
        if len(results) == 1 and not is_of_class:
            students = [self._students[id] for id in by_id]
        known = [replace(self._of_student(each, by_id[each.id]), doubts=doubts[each.id]) for each in students]
        strays = [replace(each, doubts=()) for each in results if not has_student(each) and not self._only]
        return known + strays

    def _displaced(self, results: list[Result]) -> dict[Origin | None, Result]:
        """Beside a student's own work, what somebody else handed in is no attempt, and has no student."""
        displaced: dict[Origin | None, Result] = {}
        for id, works in _by_student(results).items():
            student, paths = self._students[id], [PurePath(each.file) for each in works]
            strangers = self._owners.from_other_accounts(student, paths)
            unsure = {
                each.origin: _of_nobody(each, student)
                for each, path in zip(works, paths, strict=True)
                if each.named_after or (path in strangers and not each.is_given)
            }
            if any(_is_filled(each) and each.origin not in unsure for each in works):
                displaced |= unsure
        return displaced

    def _of_student(self, student: Student, results: list[Result]) -> Result:
        """A blank table is an attempt only if there is nothing else, or it holds unread numbers."""
        if not results:
            nothing = Origin(id=student.id)
            return self._typed(Result(Outcome.MISSING, student.id, student.name, origin=nothing))
        filled = [each for each in results if _is_filled(each)]
        by_file = {each.origin: each for each in filled or results[:1]}
        groups = attempts_among(list(by_file.values()))
        tables = max(1, sum(group[0].mark is not None for group in groups))
        deadline = deadline_in(self._homework.due)
        attempts = tuple(
            self._typed(_with_files(replace(first, attempt=number, tables=tables, deadline=deadline), others))
            for number, (first, *others) in enumerate(groups, 1)
        )
        chosen = self._decisions.attempts.get(student.id)
        counted = next((each for each in attempts if each.origin == chosen), attempts[-1])
        return replace(counted, attempts=attempts, is_latest=any(each.is_latest for each in results))


def _stage(progress: Progress, done: int, count: int) -> Progress:
    """For the next of so many equal parts, whose start it reports."""
    progress(done / count)
    return part_of(progress, done / count, (done + 1) / count)


def _by_student(results: Iterable[Result]) -> defaultdict[str, list[Result]]:
    by_id = defaultdict(list)
    for result in filter(has_student, results):
        by_id[result.id].append(result)
    return by_id


def _is_filled(result: Result) -> bool:
    return result.outcome is not Outcome.BLANK or (result.mark is not None and result.mark.has_unread)


def _of_nobody(result: Result, student: Student) -> Result:
    name, named = PurePath(result.file).name, result.named_after
    if named:
        problem = Refusal(AnswerReason.NOT_COUNTED, name=name, named=named.label, written=student.label)
    else:
        problem = Refusal(AnswerReason.OTHER_ACCOUNT, name=name, student=student.label)
    unmarked = replace(result, outcome=Outcome.NO_STUDENT, id="", name="", mark=None, score=None)
    return replace(unmarked, problem=problem, doubts=(problem,) if named else ())


def _with_files(result: Result, others: list[Result]) -> Result:
    """Unless the table is correct, a photo or a document beside it may hold the rest of the work."""
    beside = tuple(each.hand_in for each in others if each.hand_in and each.mark is None)
    if result.outcome is not Outcome.CORRECT and any(each.is_for_the_eye for each in beside):
        result = replace(result, outcome=Outcome.BY_EYE, score=None, table_score=result.score)
    return replace(result, beside=beside)


def _unread(hand_in: HandIn, problem: Refusal) -> Result:
    outcome = Outcome.BY_EYE if problem.reason is AnswerReason.BY_EYE else Outcome.UNREADABLE
    file = hand_in.place.as_posix()
    return Result(outcome, file=file, problem=problem, origin=hand_in.origin, hand_in=hand_in)


def _unused_place(name: PurePath, taken: set[PurePath]) -> PurePath:
    """Numbered as a browser numbers copies, so that the number is not taken for a student's."""
    places = (name if number == 1 else name.with_stem(f"{name.stem} ({number})") for number in count(1))
    return next(place for place in places if place not in taken)
