"""A run of the kernel rule, read from its history."""

from copy import copy
from fractions import Fraction
from functools import partial
from typing import Self

import numpy as np

from perceptron_engine.base.numerals import rounded
from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.samples import EPSILON, Samples
from perceptron_engine.runs.alpha import Alpha
from perceptron_engine.runs.model import Model
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.run import Run, Step, Stop
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.runs.voting import Ballots, VotesInBulk

from . import script
from .history import History
from .kernels import Score
from .model import KernelModel
from .settings import KernelSettings
from .weights import KernelWeights


class KernelRun(Run[KernelWeights], VotesInBulk):
    reports_alpha = True
    settings: KernelSettings

    def __init__(self, history: History, schedule: Schedule, stop: Stop, cycle_start: int = 0) -> None:
        """`cycle_start` is the epoch count whose scores came back."""
        self.history, self.kernel, self.schedule, self.stop = history, history.kernel, schedule, stop
        ledger = history.ledger
        self.samples, self.settings = ledger.samples, ledger.settings
        epoch_updates = ledger.corrections_by_epoch[: ledger.epochs + 1]
        update_visits = ledger.visits[: ledger.corrections]
        super().__init__(update_visits, ledger.visits_by_epoch[: ledger.epochs + 1], epoch_updates)
        self.period = self.updates - int(epoch_updates[cycle_start])

    def reader(self) -> Self:
        """Look-ups start from the last one, so each thread keeps its own place."""
        other = copy(self)
        other.history = copy(self.history)
        return other

    def weights(self, updates: int) -> KernelWeights:
        return self.history.weights(updates)

    def model(self, updates: int) -> KernelModel:
        weights, settings = self.weights(updates), self.settings
        recall = partial(self.history.sums, updates, len(weights.support))
        return KernelModel(weights, settings.tie, settings.threshold, kernel=self.kernel, recall=recall)

    def average(self, visits: int) -> KernelModel:
        if not visits:
            return self.model(0)
        weights = self.history.average(visits, self.count(Unit.UPDATE, visits))
        return KernelModel(weights, self.settings.tie, self.settings.threshold, kernel=self.kernel)

    def ballots(self, samples: Samples, first: int, end: int) -> Ballots:
        """Adds one row of the kernel matrix for each update."""
        kernel, ledger, model = self.kernel, self.history.ledger, self.model(first)
        targets = kernel.training if samples is self.samples else kernel.targets(samples.x)
        points, (values, errors) = ledger.points[first : end - 1], model.sums(samples)
        steps, b = ledger.rounded_steps(first, end - 1) * self.samples.y[points], float(model.weights.b)
        with np.errstate(over="ignore", invalid="ignore"):
            moves = (kernel.block(points, targets) + self.settings.bias) * steps[:, np.newaxis]
            scores = np.cumsum(np.vstack([values + b, moves]), axis=0)
            errors = errors + (np.abs(steps) @ kernel.training.sizes[points]) * targets.tolerances
            errors += 4 * EPSILON * (np.abs(scores).sum(axis=0) + np.abs(steps).sum() + abs(b))
        ballots = (scores > errors).view(np.int8) - (scores < -errors).view(np.int8)
        for row in np.flatnonzero(~ballots.all(axis=1)).tolist():
            voter = self.model(first + row)
            if not len(voter.weights.support):
                continue
            close = np.flatnonzero(ballots[row] == 0)
            ballots[row, close] = kernel.faint_signs(voter.weights, samples.x[close])
            for index in np.flatnonzero(ballots[row] == 0).tolist():
                ballots[row, index] = voter.score(samples, index).sign
        return np.asarray(ballots)

    def visited(self, visit: int) -> Indices:
        return self.schedule.visited(self, self.history.ledger.points, visit)

    def alpha(self, updates: int, only: int | None = None) -> Alpha:
        counts, stages = (tally.astype(np.float64) for tally in self.history.tallies(updates))
        return Alpha(self.settings, counts, stages if self.settings.rate_varies else None)

    def score(self, weights: KernelWeights, index: int) -> Score:
        return self.kernel.score(weights, self.samples, index, weights.b)

    def loss(self, model: Model[KernelWeights]) -> Fraction:
        mistakes, y = model.mistakes(self.samples), self.samples.y
        if self.is_on_floats:
            return rounded(self.rounded_loss(model, mistakes))
        return -sum((int(y[i]) * self.score(model.weights, i).value for i in mistakes.tolist()), Fraction(0))

    def rounded_loss(self, model: Model[KernelWeights], mistakes: Indices) -> float:
        return -float(model.scores(self.samples)[mistakes] @ self.samples.y[mistakes])

    @property
    def loss_formula(self) -> str:
        notation = Notation(self.settings)
        return f"−Σ {notation.sign} g({notation.symbols.x})"

    @property
    def tested_formula(self) -> str:
        notation = Notation(self.settings)
        score = f"g({notation.symbols.x})"
        return f"{notation.sign} {score}" if notation.tests_margin else score

    def tested_value(self, step: Step[KernelWeights]) -> Fraction:
        index = int(step.points[0])
        score = self.score(step.before, index).value
        return score * int(self.samples.y[index]) if Notation(self.settings).tests_margin else score

    def script_score(self) -> str:
        return script.score(self.settings)

    def script_definitions(self) -> list[str]:
        return script.definitions(self.settings)

    def script_epoch(self, order: str) -> list[str]:
        return script.epoch(self.settings, order)


class ApproximateKernelRun(KernelRun):
    """α and b are still exact, but the scores that decide them are floats."""

    is_on_floats = True
