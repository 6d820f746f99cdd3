"""A run with a unit for each class, read from its ledger."""

from copy import copy
from fractions import Fraction
from typing import Self

import numpy as np

from perceptron_engine.base.numerals import python_literal
from perceptron_engine.data.dataset import Indices
from perceptron_engine.rules import Tie
from perceptron_engine.runs.model import Model
from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.run import Run, Step, Stop
from perceptron_engine.runs.timeline import Unit

from .ledger import Ledger, summed
from .model import ClassesModel
from .settings import ClassesSettings
from .units import Units, signs_against_all


class ClassesRun(Run[Units]):
    settings: ClassesSettings

    def __init__(self, ledger: Ledger, schedule: Schedule, stop: Stop, cycle_start: int = 0) -> None:
        """`cycle_start` is the epoch count whose weights came back."""
        self.ledger, self.schedule, self.stop = ledger, schedule, stop
        self.samples, self.settings = ledger.samples, ledger.settings
        epochs = slice(ledger.epochs + 1)
        super().__init__(
            ledger.visits[: ledger.updates], ledger.visits_by_epoch[epochs], ledger.updates_by_epoch[epochs]
        )
        self.period = self.updates - int(self.epoch_updates[cycle_start])
        self.start, self.final = ledger.start, self.weights(self.updates)

    def reader(self) -> Self:
        """Look-ups start from the last one, so each thread keeps its own place."""
        other = copy(self)
        other.ledger = copy(self.ledger)
        return other

    def weights(self, updates: int) -> Units:
        return self.ledger.weights_after(updates)

    def model(self, updates: int) -> ClassesModel:
        return ClassesModel(self.weights(updates), self.settings.tie, self.settings.threshold)

    def average(self, visits: int) -> ClassesModel:
        mean = self.ledger.mean_after(visits, self.count(Unit.UPDATE, visits)) if visits else self.start
        return ClassesModel(mean, self.settings.tie, self.settings.threshold)

    def visited(self, visit: int) -> Indices:
        return self.schedule.visited(self, self.ledger.points, visit)

    def corrected(self, update: int) -> dict[int, int]:
        signs = self.ledger.signs(update - 1, update)[0].tolist()
        return {number: signs[number] for number in self.ledger.classes.order if signs[number]}

    def unit_scores(self, step: Step[Units]) -> tuple[Fraction, ...]:
        return step.before.exact_scores(self.samples, int(step.points[0]))

    def _corrections_due(self, model: Model[Units]) -> Indices:
        """Points × classes: the sign with which the rule would add each point to each unit."""
        units, settings = model.weights, self.settings
        own = signs_against_all(self.samples.dataset.classes, len(units))
        if settings.is_argmax:
            return np.asarray((own - signs_against_all(units.winners(self.samples), len(units))) // 2)
        return own * units.unit_mistakes(self.samples, settings.tie, settings.threshold)

    def loss(self, model: Model[Units]) -> Fraction:
        total = summed(self.samples, np.arange(len(self.samples)), self._corrections_due(model))
        return Fraction(-(total * model.weights.big).sum(), model.weights.score_denominator(self.samples))

    def rounded_loss(self, model: Model[Units], mistakes: Indices) -> float:
        if not self.settings.is_argmax:
            return -float((model.scores(self.samples) * self._corrections_due(model)).sum())
        scores = model.weights.rounded_scores(self.samples.x[mistakes])
        own = scores[np.arange(len(mistakes)), self.samples.dataset.classes[mistakes]]
        return float((scores.max(axis=1) - own).sum())

    @property
    def loss_formula(self) -> str:
        return "Σ (max s − s(y))" if self.settings.is_argmax else "−Σ y·s"

    @property
    def tested_formula(self) -> str:
        return "s(y) − max s" if self.settings.is_argmax else "min y·s"

    def tested_value(self, step: Step[Units]) -> Fraction:
        """The true class's score less the winner's, or else the worst of the units' margins."""
        scores, own = self.unit_scores(step), self.samples.dataset.classes[step.points[0]]
        if self.settings.is_argmax:
            return scores[int(own)] - max(scores)
        return min(score if number == own else -score for number, score in enumerate(scores))

    def script_score(self) -> str:
        return "def score(c, x):\n    return sum(wj * xj for wj, xj in zip(w[c], x)) + b[c]"

    def script_definitions(self) -> list[str]:
        settings = self.settings
        step = "2 * eta * sign" if settings.step_factor == 2 else "eta * sign"
        correct = f"def correct(c, x, sign):\n    w[c] = [wj + {step} * xj for wj, xj in zip(w[c], x)]"
        if settings.bias:
            correct += f"\n    b[c] += {step}"
        correct += '\n    print("point", i + 1, "class", c, "w =", *w[c], "b =", b[c])'
        if settings.is_argmax:
            corrections = [
                "said = max(range(len(w)), key=lambda c: score(c, x))  # the first, on a tie",
                "return [] if said == y else [(y, 1), (said, -1)]",
            ]
        else:
            margin, threshold = "sign * score(c, x)", python_literal(settings.threshold)
            test = f"{margin} <= {threshold}"
            if settings.tie is not Tie.MISTAKE:
                wrong_on_the_line = 1 if settings.tie is Tie.NEGATIVE else -1
                test = f"{margin} < {threshold} or ({margin} == {threshold} and sign == {wrong_on_the_line})"
            corrections = [
                "signs = [(c, 1 if c == y else -1) for c in range(len(w))]",
                f"return [(c, sign) for c, sign in signs if {test}]",
            ]
        return ["\n    ".join(["def corrections(x, y):", *corrections]), correct]

    def script_epoch(self, order: str) -> list[str]:
        lines = [
            f"for i in {order}:",
            "    x, y = data[i]",
            "    due = corrections(x, y)",
            "    for c, sign in due:",
            "        correct(c, x, sign)",
        ]
        if self.settings.order.restarts:
            lines += ["    if due:", "        break"]
        return lines
