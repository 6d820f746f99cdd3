"""Follows a student's table. Each step is judged from the student's own weights, so a slip counts once."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import ne
from typing import NamedTuple

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.runs.settings import Settings
from perceptron_engine.runs.timeline import Schedule
from perceptron_engine.teaching.hand_forms import HandForm, State, needs_an_order
from perceptron_engine.teaching.slips import (
    Kind,
    Slip,
    is_rounded,
    is_rounding_of,
    slip_in_correction,
    slip_in_test,
)

from .answer_table import AnswerTable
from .answers import Answers, read_answers, readings
from .reasons import AnswerReason
from .values import Answer, is_decimal, stands_for, value_meant

_ROUNDING_DRIFT = Fraction(1, 20)
_MOST_ROWS_TRIED = 30


class Turn(NamedTuple):
    epoch: int
    """From 0."""
    position: int
    point: int


class Turns:
    def __init__(self, settings: Settings, count: int) -> None:
        self._schedule = Schedule(settings, count)
        self._ends_its_epoch = settings.order.restarts or not settings.visits_one_point
        self._epoch = self._position = 0

    def next(self, is_wanted: Callable[[int], bool]) -> Turn | None:
        """The next visit to such a point. Only a listed epoch can leave points out, so two are enough."""
        for epoch, first in ((self._epoch, self._position), (self._epoch + 1, 0)):
            for position, point in enumerate(self._schedule.scan(epoch).tolist()[first:], first):
                if is_wanted(point):
                    return Turn(epoch, position, point)
        return None

    def take(self, turn: Turn) -> None:
        if self._ends_its_epoch:
            self._epoch, self._position = turn.epoch + 1, 0
        else:
            self._epoch, self._position = turn.epoch, turn.position + 1


class Move(NamedTuple):
    points: tuple[int, ...]
    state: State
    """Afterwards."""


class MarkedStep(NamedTuple):
    number: int
    """From 1. The start and the visits that rightly change nothing are not counted."""
    line: int | None
    before: State
    given: Move | None
    """None where the work stops too soon."""
    right: Move | None
    """None where the run had ended."""
    slip: Slip | None


@dataclass(frozen=True)
class Mark:
    form: HandForm
    steps: tuple[MarkedStep, ...]
    unread_lines: tuple[int, ...] = ()
    """They hold numbers that are not marked."""
    unread_sheets: tuple[int, ...] = ()

    @property
    def has_unread(self) -> bool:
        return bool(self.unread_lines or self.unread_sheets)

    @property
    def wrong_steps(self) -> list[MarkedStep]:
        return [step for step in self.steps if step.slip]

    @property
    def first_wrong(self) -> MarkedStep | None:
        return next(iter(self.wrong_steps), None)

    @property
    def later_wrong(self) -> list[MarkedStep]:
        """The steps that do not follow from the first slip."""
        return self.wrong_steps[1:]

    @property
    def updates(self) -> int:
        """How many the student wrote."""
        return sum(step.given is not None for step in self.steps)


def mark_table(
    table: AnswerTable, form: HandForm, is_order_set: bool, progress: Progress = unwatched
) -> Mark:
    """Where the table can be read in several ways, the one with most right steps holds."""
    tried, marks = list[Answers](), list[Mark]()
    for way in readings(table, form):
        try:
            answers = read_answers(table, form, way)
            if answers in tried:
                continue
            tried.append(answers)
            steps = _Follower(form, is_order_set, table.name).steps(answers.rows, progress)
        except Refusal:
            if marks:
                continue
            raise
        marks.append(Mark(form, steps, answers.unread_lines, table.unread_sheets))
        if not marks[-1].first_wrong:
            return marks[-1]
    if any(_is_right_from_zero(answers.rows, form, is_order_set, progress) for answers in tried):
        raise Refusal(AnswerReason.FROM_ZERO, name=table.name, count=form.count)
    return max(marks, key=lambda mark: len(mark.steps) - len(mark.wrong_steps))


def _is_right_from_zero(
    answers: Sequence[Answer], form: HandForm, is_order_set: bool, progress: Progress
) -> bool:
    """Whether the work is correct once each point is taken for the next."""
    named = [point for answer in answers for meant in answer.points for point in meant]
    if len(named) < 2 or max(named) + 1 == form.count:
        return False
    moved = [replace(each, points=[(meant[0] + 1,) for meant in each.points]) for each in answers]
    try:
        return not any(step.slip for step in _Follower(form, is_order_set, "").steps(moved, progress))
    except Refusal:
        return False


class _Follower:
    def __init__(self, form: HandForm, is_order_set: bool, name: str) -> None:
        self._form, self._name, settings = form, name, form.settings
        self._is_order_set = is_order_set or needs_an_order(settings)
        self._turns = Turns(settings, form.count)
        self._last_epoch = settings.passes or settings.max_epochs
        self._state, self._earlier = form.start, list[State]()
        self._steps: list[MarkedStep] = []
        self._has_rounded = False
        self._written: dict[tuple[int, int | None], Fraction] = {}
        """Each value as the student last wrote it."""
        self._tested: tuple[State, dict[int, bool]] = (self._state, {})

    def steps(self, answers: Sequence[Answer], progress: Progress) -> tuple[MarkedStep, ...]:
        has_wrong_start = False
        for done, answer in enumerate(answers):
            progress(done / len(answers))
            given = self._state_meant(answer)
            is_restated = True
            if answer.is_start:
                has_wrong_start = given != self._state and not is_rounded(given, self._state)
                self._state = given if has_wrong_start else self._state
            elif answer.is_result and not (self._form.is_batch and self._due()):
                is_restated = self._is_as_good_as(given, self._state)
            elif self._form.is_batch:
                self._follow_sum(answer, given)
            elif answer.points:
                self._follow_point(answer, given)
            elif not self._is_as_good_as(given, self._state):
                if answer.names_zero:
                    raise Refusal(AnswerReason.FROM_ZERO, name=self._name, count=self._form.count)
                raise Refusal(AnswerReason.NO_POINT, name=self._name, line=answer.line)
            if slip := self._slip_in_w_from_alpha(answer) if is_restated else Slip.WRITTEN_OUT:
                has_wrong_start |= not self._steps
                if self._steps and self._steps[-1].slip is None:
                    self._steps[-1] = self._steps[-1]._replace(line=answer.line, slip=slip)
        if (turn := self._due()) and not self._has_come_round():
            self._record(None, None, self._move(turn), Slip.TOO_SOON)
        elif self._steps and self._is_a_leap(self._steps[-1]):
            self._steps[-1] = self._steps[-1]._replace(slip=Slip.LEAP)
        if has_wrong_start and self._steps:
            self._blame_the_start()
        return tuple(self._steps)

    def _is_a_leap(self, last: MarkedStep) -> bool:
        """A slip spoils one number. A leap ends the work early with several that nothing explains."""
        if last.slip is not Slip.CHECK_W or not (last.given and last.right):
            return False
        moves = last.given, last.right
        given, right = ([each for w, b in move.state for each in (*w, b)] for move in moves)
        return sum(map(ne, given, right)) > 1 and bool(self._form.mistakes(last.right.state))

    def _state_meant(self, answer: Answer) -> State:
        """The row's values, with a calculator's digits taken for the numbers that they stand for."""
        form, before, carried = self._form, self._state, dict(self._written)
        self._written |= answer.values
        if not any(map(is_decimal, (*answer.values.values(), *carried.values()))):
            return answer.state_after(before)
        named = range(form.count) if form.is_batch else answer.points[0] if answer.points else ()
        points = [point for point in named if form.is_mistake(before, point)]
        points = [] if answer.is_start or answer.is_result else points if form.is_batch else points[:1]
        turn = self._turns.next(points.__contains__)
        after = form.after(before, points, self._eta(turn)) if turn else before
        rate, values = self._eta(turn) if turn else form.settings.eta, {}
        for (unit, entry), written in answer.values.items():
            old, new = (each[unit].b if entry is None else each[unit].w[entry] for each in (before, after))
            values[unit, entry] = value_meant(written, old, new, carried.get((unit, entry), old), rate)
        return replace(answer, values=values).state_after(before)

    def _slip_in_w_from_alpha(self, answer: Answer) -> Slip | None:
        """Judged from the student's own α."""
        if not answer.w_from_alpha or self._has_rounded:
            return None
        (w, b), rate = self._form.weights(self._state), self._form.settings.eta
        pairs = [(shown, b if at is None else w[at]) for at, shown in answer.w_from_alpha.items()]
        if wrong := [pair for pair in pairs if not stands_for(*pair, rate)]:
            return Slip.ROUNDED if all(is_rounding_of(*pair) for pair in wrong) else Slip.WRITTEN_OUT
        return None

    def _blame_the_start(self) -> None:
        fresh = _Follower(self._form, self._is_order_set, self._name)
        turn = fresh._due()
        right = fresh._move(turn) if turn else None
        self._steps[0] = self._steps[0]._replace(right=right, slip=Slip.WRONG_START)

    def _is_mistake(self, point: int) -> bool:
        """With the present weights. Each step asks about its point several times."""
        if self._tested[0] is not self._state:
            self._tested = (self._state, {})
        known = self._tested[1]
        if point not in known:
            known[point] = self._form.is_mistake(self._state, point)
        return known[point]

    def _due(self) -> Turn | None:
        """The next mistake in the rule's own order. None if the run has ended."""
        turn = self._turns.next(self._is_mistake)
        return None if turn and self._last_epoch and turn.epoch >= self._last_epoch else turn

    def _eta(self, turn: Turn) -> Fraction:
        return self._form.settings.rate(turn.epoch)

    def _move(self, turn: Turn) -> Move:
        points = self._form.mistakes(self._state) if self._form.is_batch else [turn.point]
        return Move(tuple(points), self._form.after(self._state, points, self._eta(turn)))

    def _has_come_round(self) -> bool:
        """Whether the scores are as they once were, which shows a cycle and ends the work."""
        form, points = self._form, range(self._form.count)
        if form.settings.passes:
            return False
        scores = [form.scores(self._state, point) for point in points]
        return any(all(form.scores(state, i) == scores[i] for i in points) for state in self._earlier)

    def _is_as_good_as(self, given: State, true: State) -> bool:
        """After a rounding, later values only have to stay near."""
        if not self._has_rounded:
            return given == true
        drift = _ROUNDING_DRIFT * min(Fraction(1), 4 * self._form.settings.eta)
        return all(
            abs(near - exact) <= drift * max(Fraction(1), abs(exact))
            for own, right in zip(given, true, strict=True)
            for near, exact in zip((*own.w, own.b), (*right.w, right.b), strict=True)
        )

    def _slip_in_values(self, given: State, right: Move, turn: Turn) -> Slip | None:
        if self._is_as_good_as(given, right.state):
            return None
        return slip_in_correction(self._form, self._state, right.points, given, self._eta(turn))

    def _record(self, line: int | None, given: Move | None, right: Move | None, slip: Slip | None) -> None:
        self._steps.append(MarkedStep(len(self._steps) + 1, line, self._state, given, right, slip))
        if given is None:
            return
        if slip in (None, Slip.ROUNDED) and right:
            self._has_rounded |= slip is Slip.ROUNDED
            self._earlier.append(self._state)
            self._state = right.state
        else:
            self._earlier.clear()
            self._state = given.state

    def _follow_point(self, answer: Answer, state: State) -> None:
        form, before, due = self._form, self._state, self._due()
        is_unchanged = self._is_as_good_as(state, before)
        point = self._meant(answer.points[0], due, is_unchanged)
        is_mistake = self._is_mistake(point)
        if is_unchanged and not is_mistake and not answer.says_mistake:
            return
        given, turn = Move((point,), state), self._turns.next(point.__eq__)
        assert turn is not None
        is_allowed = is_mistake and due and (not self._is_order_set or due.point == point)
        right = self._move(turn if is_allowed else due) if due else None
        slip: Slip | None
        if not is_mistake:
            slip = self._why_corrected(point, state, has_ended=due is None)
        elif right is None:
            slip = Slip.TOO_LONG
        elif not is_allowed:
            slip = Slip.OUT_OF_ORDER
        else:
            slip = self._slip_in_values(state, right, turn)
        is_unexplained = not is_allowed or self._may_hide_a_row(slip)
        if due and is_unexplained and not is_unchanged and self._follow_gap(answer, given, due):
            return
        if is_allowed and slip and is_unchanged:
            in_test = slip_in_test(form, before, point)
            if answer.says_mistake is False or not answer.values or in_test.kind is Kind.TIE:
                slip = slip if answer.says_mistake else in_test
        if not is_unchanged or not form.settings.order.restarts or slip is None:
            self._turns.take(turn)
        self._record(answer.line, given, right, slip)

    def _may_hide_a_row(self, slip: Slip | None) -> bool:
        """A step twice the size may be two rows, if the student has not doubled before."""
        if slip is Slip.DOUBLED:
            return any(step.slip is None for step in self._steps)
        return slip is not None and slip.kind is Kind.ARITHMETIC

    def _follow_gap(self, answer: Answer, given: Move, due: Turn) -> bool:
        """Records the row if it is right after one update that the student did not write."""
        form, skipped = self._form, [due]
        if not self._is_order_set and not form.is_batch:
            skipped += [due._replace(point=point) for point in form.mistakes(self._state)[:_MOST_ROWS_TRIED]]
        for turn in skipped:
            missing, turns = self._move(turn), copy(self._turns)
            turns.take(turn)
            mistakes = form.mistakes(missing.state) if form.is_batch else given.points
            if not mistakes or not form.is_mistake(missing.state, mistakes[0]):
                continue
            following = turns.next(mistakes[0].__eq__)
            if following and form.after(missing.state, mistakes, self._eta(following)) == given.state:
                turns.take(following)
                self._turns = turns
                self._record(answer.line, given, missing, Slip.ROW_LEFT_OUT)
                return True
        return False

    def _meant(self, points: tuple[int, ...], due: Turn | None, is_unchanged: bool) -> int:
        """Of points in one place, the one that suits the student's step best."""
        if due and due.point in points and not is_unchanged:
            return due.point
        return max(points, key=lambda point: self._is_mistake(point) != is_unchanged)

    def _why_corrected(self, point: int, given: State, has_ended: bool) -> Slip:
        form, before = self._form, self._state
        in_test = slip_in_test(form, before, point)
        if has_ended:
            return in_test if in_test.kind is Kind.TIE else Slip.TOO_LONG
        if any(form.after(before, [other]) == given for other in form.mistakes(before)):
            return Slip.OTHER_POINT
        return in_test

    def _follow_sum(self, answer: Answer, state: State) -> None:
        due, named = self._due(), tuple(sorted({meant[0] for meant in answer.points}))
        if due is None:
            if not self._is_as_good_as(state, self._state):
                self._record(answer.line, Move(named, state), None, Slip.TOO_LONG)
            return
        right = self._move(due)
        is_unchanged = self._is_as_good_as(state, self._state) and right.state != self._state
        if is_unchanged and not named and answer.says_mistake is None:
            return  # The start, or the result written out again.
        slip = self._slip_in_values(state, right, due)
        is_unexplained = self._may_hide_a_row(slip) or named not in ((), right.points)
        if slip and is_unexplained and self._follow_gap(answer, Move(named, state), due):
            return
        if answer.says_mistake is False and is_unchanged:
            slip = Slip.BATCH_TEST
        elif any(not set(meant) & set(right.points) for meant in answer.points):
            slip = Slip.EXTRA_POINT
        elif named and set(right.points) - {point for meant in answer.points for point in meant}:
            slip = Slip.POINT_LEFT_OUT
        self._turns.take(due)
        self._record(answer.line, Move(named, state), right, slip)
