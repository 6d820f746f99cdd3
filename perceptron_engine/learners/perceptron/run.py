"""A run of the primal rule, read from its ledger."""

from collections.abc import Iterator
from copy import copy
from fractions import Fraction
from itertools import chain
from typing import Self

import numpy as np

from perceptron_engine.base.numerals import python_literal
from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.samples import EPSILON, UNDERFLOW, Samples
from perceptron_engine.rules import Tie, Weights, dot
from perceptron_engine.runs.alpha import Alpha
from perceptron_engine.runs.model import LinearModel, Model, Part
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.run import MAX_CORRECTIONS, LinearRun, Step, Stop
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.runs.voting import Ballots, VotesInBulk, ballots_of

from .averaging import VisitSums
from .floors import sure_mistakes
from .ledger import Ledger
from .whole_weights import WholeWeights


class PrimalRun(LinearRun, VotesInBulk):
    def __init__(self, ledger: Ledger, schedule: Schedule, stop: Stop, cycle_start: int = 0) -> None:
        """`cycle_start` is the epoch count whose weights came back."""
        self.ledger, self.schedule, self.stop = ledger, schedule, stop
        self.samples, self.settings = ledger.samples, ledger.settings
        update_visits, epoch_updates = self._updates_in_ledger()
        super().__init__(update_visits, ledger.visits_by_epoch[: ledger.epochs + 1], epoch_updates)
        self.period = self.updates - int(epoch_updates[cycle_start])
        self.start, self.final = ledger.start, self.weights(self.updates)
        self._sums = VisitSums(ledger.start)
        self._whole = WholeWeights()

    def _updates_in_ledger(self) -> tuple[Indices, Indices]:
        """The visit of each update, and the number of updates after each epoch."""
        ledger = self.ledger
        return ledger.visits[: ledger.corrections], ledger.corrections_by_epoch[: ledger.epochs + 1]

    def corrections(self, updates: int) -> int:
        """How many of the ledger's corrections the first `updates` hold."""
        return updates

    @property
    def is_full(self) -> bool:
        return self.ledger.corrections >= MAX_CORRECTIONS

    def reader(self) -> Self:
        """Look-ups start from the last one, so each thread keeps its own place."""
        other = copy(self)
        other.ledger = copy(self.ledger)
        other._sums = copy(self._sums)
        other._whole = copy(self._whole)
        return other

    def weights(self, updates: int) -> Weights:
        return self.ledger.weights_after(self.corrections(updates))

    def average(self, visits: int) -> Model:
        if not visits:
            return self.model(0)
        total = self._sums.after(self.ledger, self.corrections(self.count(Unit.UPDATE, visits)), visits)
        mean = Weights(tuple(value / visits for value in total.w), total.b / visits)
        return LinearModel(mean, self.settings.tie, self.settings.threshold)

    def ballots(self, samples: Samples, first: int, end: int) -> Ballots:
        path, drift = self.ledger.rounded_path(first, end - 1)
        scores = path[:, :-1] @ samples.x.T + path[:, -1:]
        rounding = (samples.features + 8) * EPSILON * np.abs(path).sum(axis=1).max()
        error = max(samples.largest, 1) * (drift + rounding + UNDERFLOW)
        ballots = (scores > error).view(np.int8) - (scores < -error).view(np.int8)
        unsure = np.flatnonzero(~ballots.all(axis=1))
        # Exact scores are multiples of 1 over this product, so one much nearer than that to 0 is 0.
        if unsure.size and 4 * error >= 1 / (self.ledger.denominator * samples.decimals.denominator):
            for row in unsure.tolist():
                ballots[row] = ballots_of(self.model(first + row), samples)
        return np.asarray(ballots)

    def visited(self, visit: int) -> Indices:
        return self.schedule.visited(self, self.ledger.points, visit)

    def alpha(self, updates: int, only: int | None = None) -> Alpha:
        ledger, end, count = self.ledger, self.corrections(updates), len(self.samples)
        wanted = slice(end) if only is None else np.flatnonzero(ledger.points[:end] == only)
        points = ledger.points[wanted]
        multipliers = ledger.multipliers[wanted] if self.settings.chooses_its_rate else None
        stages = None
        if self.settings.rate_varies:
            stages = np.bincount(points, ledger.rate_stages(0, end)[wanted], count).astype(np.float64)
        return Alpha(self.settings, np.bincount(points, multipliers, count).astype(np.float64), stages)

    def loss(self, model: Model) -> Fraction:
        total = self.samples.signed_sum(model.mistakes(self.samples))
        return -dot(total.w, model.weights.w) - total.b * model.weights.b

    def rounded_loss(self, model: Model, mistakes: Indices) -> float:
        return -float(self.samples.margins(model.weights)[mistakes].sum())

    @property
    def loss_formula(self) -> str:
        notation = Notation(self.settings)
        return f"−Σ {notation.sign}({notation.score})"

    @property
    def tested_formula(self) -> str:
        return Notation(self.settings).tested

    def tested_value(self, step: Step) -> Fraction:
        return self._as_tested(self.tested_score(step), step.points[0])

    def _as_tested(self, score: Fraction, point: int) -> Fraction:
        return score * int(self.samples.y[point]) if Notation(self.settings).tests_margin else score

    def quick_update(self, number: int) -> tuple[list[Part], Fraction] | None:
        settings = self.settings
        if settings.rate_varies or settings.chooses_its_rate or not settings.visits_one_point:
            return None
        part, score = self._whole.correction(self.ledger, number)
        return [part], self._as_tested(score, self.ledger.points[number - 1])

    def mistake_floors(self) -> Iterator[int] | None:
        return chain.from_iterable(sure_mistakes(self.ledger))

    def script_definitions(self) -> list[str]:
        return [self._script_test("x")]

    def _script_test(self, point: str) -> str:
        """The function `is_mistake`, which hands its argument `point` to `score`."""
        threshold, tie = python_literal(self.settings.threshold), self.settings.tie
        margin = f"y * score({point})"
        test = f"{margin} <= {threshold}"
        if tie is not Tie.MISTAKE:
            wrong_on_the_line = 1 if tie is Tie.NEGATIVE else -1
            test = f"{margin} < {threshold} or ({margin} == {threshold} and y == {wrong_on_the_line})"
        return f"def is_mistake({point}, y):\n    return {test}"

    def script_epoch(self, order: str) -> list[str]:
        correction = [*self._script_correction(), 'print("point", i + 1, "w =", *w, "b =", b)']
        if self.settings.order.restarts:
            correction.append("break")
        loop = [f"for i in {order}:", "    x, y = data[i]", "    if is_mistake(x, y):"]
        return loop + [f"        {line}" for line in correction]

    def _script_correction(self) -> list[str]:
        step = "2 * eta * y" if self.settings.step_factor == 2 else "eta * y"
        lines = [f"w = [wj + {step} * xj for wj, xj in zip(w, x)]"]
        if self.settings.bias:
            lines.append(f"b += {step}")
        return lines
