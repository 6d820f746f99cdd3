"""Draws small problems by the thousand, and estimates the work that a rule does on each.

The sieve only saves time: a problem that it lets through is then trained exactly. Its floats are added in
a fixed order, so every machine lets the same problems through. A rule that it does not know is trained
on each problem instead.
"""

import zlib
from collections.abc import Callable
from fractions import Fraction
from itertools import product

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.data.dataset import Dataset, Floats, Indices, Mask, labels_for
from perceptron_engine.data.features import Lift
from perceptron_engine.data.samples import Samples
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.absolute import Absolute
from perceptron_engine.rules.all_rivals import AllRivals
from perceptron_engine.rules.argmax import Argmax
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron, KernelRule
from perceptron_engine.rules.one_vs_all import OneVsAll
from perceptron_engine.rules.primal import Batch, Dual, Primal
from perceptron_engine.runs.run import AnyRun, Stop
from perceptron_engine.runs.timeline import Schedule

from .homework import Homework, Rows, dataset_of

_HOMEWORK_STREAM = 15
_BLOCK, _TRAINED_BLOCK = 4096, 256
_KNOWN_RULES = (Primal, Dual, Batch, Absolute, KernelRule, Argmax, OneVsAll, AllRivals)
_MOST_STATES = 400
"""A problem whose orders pass through more is dropped, since checking it exactly would be slow."""
_MOST_FRUITLESS_UPDATES = 15_000
"""Where each problem is trained, the search gives up if this many updates bring none that fits."""

Estimate = tuple[int, int]
"""The visits, and the points corrected."""


def _trial(plan: Homework, rows: Rows) -> AnyRun:
    return train(dataset_of(rows, plan.class_names), plan.settings.but(max_epochs=plan.updates + 2))


def _fits(run: AnyRun, plan: Homework) -> bool:
    return run.stop is Stop.CONVERGED and run.updates == plan.updates


def converged_run(plan: Homework, rows: Rows) -> AnyRun | None:
    """None unless the problem converges after just the wanted updates."""
    run = _trial(plan, rows)
    return run if _fits(run, plan) else None


def work_of(run: AnyRun) -> Estimate:
    return run.visits, sum(len(run.visited(visit)) for visit in range(1, run.visits + 1))


def problem_source(plan: Homework, series: str) -> "Source":
    """Each `series` draws other problems from the same seed."""
    return (Sieve if type(plan.settings.rule) in _KNOWN_RULES else Source)(plan, series)


class Source:
    """Draws problems for any exact rule."""

    def __init__(self, plan: Homework, series: str) -> None:
        self._plan, self._settings = plan, plan.settings
        self._points, self._classes, self._updates = plan.points, len(plan.class_names), plan.updates
        self._random = RandomStream(plan.seed, _HOMEWORK_STREAM + zlib.crc32(series.encode()))
        self._curves = isinstance(plan.settings, KernelPerceptron) or plan.settings.lift is not Lift.NONE
        # A rule that multiplies coordinates together gets points nearer the origin.
        span = range(-2, 3) if self._curves else range(-3, 5)
        places = [point for point in product(span, span) if plan.settings.bias or any(point)]
        self._grid = np.array(places, np.int64)
        self._updates_trained, self._has_found = 0, False

    def next_block(self, longest: int | None, report: Callable[[], None]) -> list[tuple[Estimate, Rows]]:
        """Those of the next problems that seem to converge after just the wanted updates.

        With `longest`, it may leave out any that another order of mistakes ends sooner, or later than that.
        """
        found = []
        for rows in self._rows(*self._drawn(_TRAINED_BLOCK)):
            if not self._has_found and self._updates_trained > _MOST_FRUITLESS_UPDATES:
                break
            report()
            run = _trial(self._plan, rows)
            self._updates_trained += run.updates
            if _fits(run, self._plan):
                self._has_found = True
                found.append((work_of(run), rows))
        return found

    def _rows(self, places: Indices, classes: Indices) -> list[Rows]:
        problems = np.dstack([self._grid[places], labels_for(classes, self._classes)]).tolist()
        return [tuple(map(tuple, rows)) for rows in problems]

    def _whole(self, shape: tuple[int, ...], low: int, high: int) -> NDArray[np.int64]:
        drawn = self._random.uniform(int(np.prod(shape)), low, high + 1)
        return np.floor(drawn).astype(np.int64).reshape(shape)

    def _drawn(self, count: int) -> tuple[Indices, Indices]:
        """Distinct places on the grid, and their classes. Lines part the classes, unless the rule curves."""
        places = self._random.permutations(count, len(self._grid))[:, : self._points]
        if self._curves:
            scores = self._whole((count, self._points, self._classes), 0, 1000)
        else:
            scores = self._grid[places] @ self._whole((count, 2, self._classes), -20, 20)
            if self._settings.bias:
                scores += self._whole((count, 1, self._classes), -40, 40)
        wins = scores == scores.max(axis=2, keepdims=True)
        usable = (wins.sum(axis=2) == 1).all(axis=1) & wins.any(axis=1).all(axis=1)
        return places[usable], scores[usable].argmax(axis=2)


class Sieve(Source):
    """A problem is held as its points' scores, in units of the first step. A correction adds a Gram row."""

    def __init__(self, plan: Homework, series: str) -> None:
        super().__init__(plan, series)
        settings, self._rule = plan.settings, type(plan.settings.rule)
        self._schedule = Schedule(settings, plan.points)
        self._step = settings.eta * settings.step_factor
        samples = Samples(
            Dataset.of(self._grid.astype(np.float64), np.ones(len(self._grid))),
            settings.lift,
            settings.hidden,
        )
        x = np.array([samples.row(index) for index in range(len(samples))], object)
        gram = x @ x.T
        if isinstance(settings, KernelPerceptron):
            gram = (gram + settings.offset) ** settings.degree
        self._gram: Floats = (gram + int(settings.bias)).astype(np.float64)
        if isinstance(settings, Multiclass):
            starts = settings.start_rows(samples.map, self._classes)
        else:
            starts = [settings.start(samples.map)]
        scores = [(x @ np.array(start.w, object) + start.b) / self._step for start in starts]
        self._start: Floats = np.array(scores, np.float64).T

    def next_block(self, longest: int | None, report: Callable[[], None]) -> list[tuple[Estimate, Rows]]:
        places, classes = self._drawn(_BLOCK)
        fits, visits, corrected = self._work(places, classes)
        if longest is not None:
            fits[fits] = self._suits_any_order(places[fits], classes[fits], longest)
        estimates = zip(visits[fits].tolist(), corrected[fits].tolist(), strict=True)
        return list(zip(estimates, self._rows(places[fits], classes[fits]), strict=True))

    def _corrections(self, scores: Floats, targets: Floats) -> Floats:
        """For one point of each problem: +1, −1 or 0 for each unit."""
        settings = self._settings
        if self._rule is AllRivals:
            rivals = (scores >= scores[targets > 0][:, None]) & (targets < 0)
            return np.where(targets > 0, rivals.any(axis=1, keepdims=True), -1.0 * rivals)
        if self._rule is Argmax:
            return np.asarray((targets > 0) - np.eye(self._classes)[scores.argmax(axis=1)])
        margins, threshold = scores * targets, float(settings.threshold / self._step)
        tie_is_wrong = np.where(targets > 0, settings.tie.is_wrong_for(1), settings.tie.is_wrong_for(-1))
        wrong = (margins < threshold) | ((margins == threshold) & tie_is_wrong)
        return np.where(wrong, targets, 0.0)

    def _at_the_start(self, places: Indices, classes: Indices) -> tuple[Floats, Floats, Floats]:
        """Each problem's Gram matrix, scores and targets."""
        settings = self._settings
        gram, scores = self._gram[places[:, :, None], places[:, None, :]], self._start[places]
        targets = np.where(classes[:, :, None] == np.arange(scores.shape[2]), 1.0, -1.0)
        for point, alpha in enumerate(settings.alpha0[: self._points]):
            scores += float(alpha / self._step) * gram[:, point, :, None] * targets[:, point, None, :]
        return gram, scores, targets

    def _suits_any_order(self, places: Indices, classes: Indices, longest: int) -> Mask:
        """Follows every order at once. Each row of `scores` is a state of the problem `owners` names."""
        gram, scores, targets = self._at_the_start(places, classes)
        count, units = len(places), scores.shape[2]
        suits, owners, searched = np.ones(count, np.bool_), np.arange(count), np.zeros(count, np.int64)
        for done in range(longest + 1):
            signs = self._corrections(scores.reshape(-1, units), targets[owners].reshape(-1, units))
            signs = signs.reshape(scores.shape)
            is_wrong = np.asarray(signs.any(axis=2))
            searched += np.bincount(owners, minlength=count)
            suits &= searched <= _MOST_STATES
            if done < self._updates:
                suits[owners[~is_wrong.any(axis=1)]] = False
            states, points = np.nonzero(is_wrong & suits[owners, None])
            owners, steps = owners[states], signs[states, points]
            if not len(owners):
                break
            if self._settings.chooses_its_rate:
                steps *= np.abs(scores[states, points]) // gram[owners, points, points, None] + 1
            scores = scores[states] + gram[owners, points, :, None] * steps[:, None, :]
            rows = np.column_stack([owners, scores.reshape(len(owners), -1)])
            different = np.unique(rows, axis=0, return_index=True)[1]
            owners, scores = owners[different], scores[different]
        suits[owners] = False
        return suits

    def _work(self, places: Indices, classes: Indices) -> tuple[Mask, Indices, Indices]:
        settings, count = self._settings, len(places)
        gram, scores, targets = self._at_the_start(places, classes)
        updates, visits, corrected = np.zeros((3, count), np.int64)
        is_done = np.zeros(count, np.bool_)
        for epoch in range(self._updates + 2):
            rate = float(Fraction(settings.rate(epoch), settings.eta))
            active = np.flatnonzero(~is_done & (updates <= self._updates))
            tested = scores if settings.visits_one_point else scores.copy()
            wrong_before, scanning = corrected[active], active
            for point in self._schedule.scan(epoch).tolist():
                visits[scanning] += 1
                signs = self._corrections(tested[scanning, point], targets[scanning, point])
                is_wrong = signs.any(axis=1)
                wrong, signs = scanning[is_wrong], signs[is_wrong]
                if settings.chooses_its_rate:
                    signs *= np.abs(scores[wrong, point]) // gram[wrong, point, point, None] + 1
                scores[wrong] += rate * gram[wrong, point, :, None] * signs[:, None, :]
                corrected[wrong] += 1
                if settings.order.restarts:
                    scanning = scanning[~is_wrong]
            found = corrected[active] - wrong_before
            updates[active] += found if settings.visits_one_point else found > 0
            if self._schedule.covers_all(epoch):
                is_done[active] = found == 0
        return is_done & (updates == self._updates), visits, corrected
