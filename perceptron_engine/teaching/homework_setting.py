"""Draws problems that are pleasant to work by hand: one for everybody, or one for each student."""

import secrets
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from perceptron_engine.analysis.separability import Separable, analyse
from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.run import Learner, Stop
from perceptron_engine.runs.settings import MAX_SEED, Book

from .hand_forms import HandForm, State, hand_form, needs_an_order, why_not_by_hand
from .homework import MAX_STUDENTS, POINT_LIMITS, UPDATE_LIMITS, Homework, Rows, Student, dataset_of
from .homework_sieve import converged_run, problem_source, work_of

_MOST_STATES = 2000
CLASS_NAMES = ("A", "B", "C", "D")
ROWS_ON_A_PAGE = 12
"""The first page of a worksheet has room for at least this many updates."""
_FRESH_SEEDS = range(10**9, MAX_SEED + 1)
_PILOT = 200
"""The commonest amount of work among this many problems becomes the set's."""
_PATIENCE = 60
"""The search ends after this many blocks in a row bring no new problem."""
_MOST_BLOCKS = 1_000
"""A set that would need more than this is refused as soon as that shows."""
_LOOK_AHEAD = 6
"""How many more problems are tried for an answer that nobody has yet."""
_EXERCISE_STREAM = 6
_TRIES = 20_000


def has_order_longer_than(form: HandForm, updates: int) -> bool:
    """Also true if there are too many orders to tell."""
    return not every_order_takes(form, 0, updates)


def every_order_takes(form: HandForm, fewest: int, most: int) -> bool:
    """Whether each ends within this range of updates. False if there are too many orders to tell."""
    states: set[State] = {form.start}
    searched = 0
    for done in range(most + 1):
        searched += len(states)
        if searched > _MOST_STATES:
            return False
        mistakes = {state: form.mistakes(state) for state in states}
        if done < fewest and not all(mistakes.values()):
            return False
        states = {form.after(state, [point]) for state, points in mistakes.items() for point in points}
    return not states


class SettingReason(Reason):
    START_UNFIT = "Exercises have two features, and the start weights do not fit them. Clear the start first."
    TOO_MANY_CLASSES = "{classes} classes need at least {classes} points."
    NONE_FOUND = (
        "No problem of this size turned up under this rule (points: {points}, updates: {updates}). "
        "Try another number of updates or points."
    )
    TOO_FEW = (
        "Only {found:,} different problems of equal work turned up, and {count:,} are needed. "
        "Try more points, or another number of updates."
    )
    TOO_FEW_IN_ANY_ORDER = (
        "Only {found:,} of the {count:,} problems turned up in which every order of mistakes takes "
        "{updates} to {longest} updates. Try fewer updates, another number of points, or a fixed order."
    )


class _Problem(NamedTuple):
    rows: Rows
    visits: int
    answer: int
    """The same for problems that end with the same weights, which are slow to compare."""


def exercise_rule(settings: Learner) -> Learner:
    """The same rule, run until it converges, with nothing else read from the run."""
    return settings.but(passes=None, max_epochs=None, pocket=False, average=False, vote=False)


def can_take_any_order(settings: Learner) -> bool:
    return not needs_an_order(exercise_rule(settings))


def fresh_seed() -> int:
    """For a set whose keys nobody else can print."""
    return _FRESH_SEEDS[secrets.randbelow(len(_FRESH_SEEDS))]


def seeded(plan: Homework, seed: int | None) -> Homework:
    """With this seed, or a fresh one.

    A short seed also draws a random order. A fresh one never does, since practice files hold the order's.
    """
    plan = plan.but(seed=fresh_seed() if seed is None else seed)
    if plan.settings.order.is_random and plan.seed not in _FRESH_SEEDS:
        return plan.but(settings=plan.settings.but(seed=plan.seed))
    return plan


def longest_order(plan: Homework) -> int | None:
    """With any order: the most updates that one may take. They fill one page, or two if the key must."""
    if not plan.takes_any_order:
        return None
    return ROWS_ON_A_PAGE if plan.updates < ROWS_ON_A_PAGE else 2 * ROWS_ON_A_PAGE


def _series(settings: Learner) -> str:
    """Names the form and the book, where they are not the default."""
    form = "" if settings.rule.name == "primal" else settings.rule.name
    return form if settings.notation is Book.LI_HANG else f"{form} {settings.notation.value}"


def _too_few(plan: Homework, found: int, count: int) -> Refusal:
    if longest := longest_order(plan):
        reason = SettingReason.TOO_FEW_IN_ANY_ORDER
        return Refusal(reason, found=found, count=count, updates=plan.updates, longest=longest)
    if not found:
        return Refusal(SettingReason.NONE_FOUND, points=plan.points, updates=plan.updates)
    return Refusal(SettingReason.TOO_FEW, found=found, count=count)


def first_class_names(classes: int) -> tuple[str, ...]:
    require_range("classes", classes, 2, len(CLASS_NAMES))
    return CLASS_NAMES[:classes]


def class_names_for(settings: Learner, current: Dataset | None = None) -> tuple[str, ...]:
    """Three classes for a learner of several, unless the current points have more, or a start for each."""
    if not settings.takes_several_classes:
        return ("", "")
    if current is not None and (current.has_several_classes or settings.starts_by_class(current)):
        return CLASS_NAMES[: current.class_count]
    return CLASS_NAMES[:3]


def require_workable(settings: Learner, points: int, class_names: tuple[str, ...]) -> None:
    """Refuses a rule that cannot be worked by hand on this many points in the plane."""
    if reason := why_not_by_hand(settings):
        raise Refusal(reason)
    classes = len(class_names)
    if classes > points:
        raise Refusal(SettingReason.TOO_MANY_CLASSES, "points", classes=classes)
    labels = (1, -1) if classes == 2 else range(classes)
    sample = dataset_of(tuple((n, 1, labels[n % classes]) for n in range(points)), class_names)
    try:
        settings.check_start(sample)
    except Refusal:
        raise Refusal(SettingReason.START_UNFIT) from None


class _Search:
    """Problems of equal work, in an order that does not depend on how many are taken."""

    def __init__(self, plan: Homework, count: int, series: str, progress: Progress) -> None:
        self._plan, self._count, self._progress = plan, count, progress
        self._blocks, self._longest = 0, longest_order(plan)
        self._source = problem_source(plan, series)
        self.share = 0.0

    def _block(self) -> list[tuple[tuple[int, int], Rows]]:
        self._progress(self.share)
        self._blocks += 1
        return self._source.next_block(self._longest, lambda: self._progress(self.share))

    def _require_pace(self, found: int) -> None:
        is_slow = self._blocks >= _PATIENCE and self._blocks * self._count > _MOST_BLOCKS * found
        if is_slow and 0 < found < self._count:
            raise _too_few(self._plan, found, self._count)

    def problems(self) -> Iterator[_Problem]:
        """No two hold the same points, in whatever order or classes."""
        blocks = (self._block() for _ in range(_PATIENCE))
        block = list(islice(chain.from_iterable(blocks), _PILOT))
        if not block:
            return
        wanted = Counter(estimate for estimate, _ in block).most_common(1)[0][0]
        seen: set[frozenset[tuple[int, int]]] = set()
        answers: dict[Hashable, int] = {}
        work, idle = None, 0
        while idle < _PATIENCE:
            idle += 1
            for estimate, rows in block:
                if estimate != wanted or (places := frozenset(row[:2] for row in rows)) in seen:
                    continue
                self._progress(self.share)
                if (run := converged_run(self._plan, rows)) is None:
                    continue
                form = hand_form(run.settings, run.samples)
                if self._longest and not every_order_takes(form, run.updates, self._longest):
                    continue
                work = work or work_of(run)
                if work == work_of(run):
                    seen.add(places)
                    idle = 0
                    answer = answers.setdefault(form.state_of(run, run.updates), len(answers))
                    yield _Problem(rows, run.visits, answer)
            self._require_pace(len(seen))
            block = self._block()


def set_homework(
    plan: Homework, roster: Sequence[Student], progress: Progress = unwatched, series: str | None = None
) -> Homework:
    """The plan with an exercise for each on the roster. A student's depends only on the plan and their place.

    Each form and book draws its own series of problems from a seed, unless `series` names one.

    >>> homework = set_homework(Homework(points=4, updates=5), [Student(id="1"), Student(id="2")])
    >>> [homework.run(student).updates for student in homework.students]
    [5, 5]
    """
    require_range("count", len(roster), 1, MAX_STUDENTS)
    any_order = plan.any_order and can_take_any_order(plan.settings)
    plan = plan.but(settings=exercise_rule(plan.settings), any_order=any_order, students=())
    require_workable(plan.settings, plan.points, plan.class_names)
    search = _Search(plan, len(roster), _series(plan.settings) if series is None else series, progress)
    supply, given = search.problems(), Counter[int]()
    spare: dict[int, list[_Problem]] = {}
    students: list[Student] = []
    for student in roster:
        search.share = len(students) / len(roster)
        for problem in islice(supply, _LOOK_AHEAD):
            spare.setdefault(problem.answer, []).append(problem)
            if not given[problem.answer]:
                break
        if not spare:
            raise _too_few(plan, len(students), len(roster))
        answer = min(spare, key=given.__getitem__)
        chosen = spare[answer].pop(0)
        if not spare[answer]:
            del spare[answer]
        given[answer] += 1
        students.append(student.but(points=chosen.rows))
    return plan.but(visits=chosen.visits, students=tuple(students))


class ExerciseReason(Reason):
    NONE_FOUND = "No small problem with that many updates turned up. Try another number."


class Exercise(Record, frozen=True, kw_only=True):
    updates: int = 4
    points: int = 4
    number: int = 1
    """The seed. The same number gives the same exercise, so a class can share one."""

    def __post_init__(self) -> None:
        require_range("updates", self.updates, *UPDATE_LIMITS)
        require_range("points", self.points, *POINT_LIMITS)
        require_range("number", self.number, 0, MAX_SEED)

    def draw(
        self, settings: Learner, progress: Progress = unwatched, current: Dataset | None = None
    ) -> Dataset:
        """Distinct, separable whole-number points on which `settings` makes just that many updates.

        With several classes, the `current` points say how many.
        """
        settings, class_names = exercise_rule(settings), class_names_for(settings, current)
        require_workable(settings, self.points, class_names)
        if settings.has_line and settings.visits_one_point:
            return self._parted_by_a_line(settings, progress)
        plan = Homework(
            settings=settings,
            points=self.points,
            updates=self.updates,
            seed=self.number,
            class_names=class_names,
        )
        homework = set_homework(plan, [Student(id="1")], progress, series="")
        return homework.dataset(homework.students[0])

    def _parted_by_a_line(self, settings: Learner, progress: Progress) -> Dataset:
        """Classes share exercise numbers, so what this draws for a number must never change."""
        random, trial = RandomStream(self.number, _EXERCISE_STREAM), settings.but(max_epochs=self.updates + 1)
        for done in range(_TRIES):
            progress(done / _TRIES)
            points = np.column_stack(np.divmod(random.permutations(1, 64)[0, : self.points], 8)) - 3
            scores = points @ random.uniform(2, -1, 1) + random.uniform(1, -2, 2)
            if scores.min() < 0 < scores.max():
                dataset = Dataset.of(points, np.where(scores > 0, 1, -1))
                run = train(dataset, trial)
                fits = run.stop is Stop.CONVERGED and run.updates == self.updates
                if fits and isinstance(analyse(dataset, settings.has_bias), Separable):
                    return dataset
        raise Refusal(ExerciseReason.NONE_FOUND, "updates")
