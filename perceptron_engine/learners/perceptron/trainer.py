"""Runs the rule over the data in chunks, records it, and decides when to stop."""

from fractions import Fraction
from typing import ClassVar

import numpy as np

from perceptron_engine import rules
from perceptron_engine.base.progress import Progress
from perceptron_engine.data.samples import EPSILON, Samples, as_floats
from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.run import MAX_CORRECTIONS, Learner, Stop

from . import compiled
from .cycles import CycleWatch
from .float_loop import CLEAN_EPOCH, UNDECIDED, padded, run_floats
from .ledger import CHECKPOINT_SPACING, Ledger
from .run import PrimalRun

# Work is counted in multiplications. Fractions take the first moments of a run, so that
# small examples never wait for the compiler.
_FRACTION_WORK = 3_000
# A run can be cancelled between chunks, so each takes a few hundredths of a second.
_CHUNK_WORK = 30_000_000
_UNCOMPILED_CHUNK_WORK = 60_000


class Trainer:
    """The primal rule. The other rules override `advance` or `multiplier`."""

    run_type: ClassVar[type[PrimalRun]] = PrimalRun

    def __init__(self, samples: Samples, settings: Learner) -> None:
        self.samples, self.settings = samples, settings
        self.schedule = Schedule(settings, len(samples))
        self.ledger = Ledger(samples, settings)
        self.limit = settings.epoch_limit(len(samples), samples.features)
        self._x = padded(samples.x)
        self.visit = 0
        self.converged = False
        self.fraction_visits = 0 if compiled.is_ready() else _FRACTION_WORK // (samples.features + 4)
        self.restart_floats(self.ledger.start)
        self.watch = CycleWatch(self.ledger)
        self.watch.note(self.floats, self.drift)

    def run(self, progress: Progress) -> PrimalRun:
        ledger = self.ledger
        while True:
            self.advance()
            if not self.converged and (repeat := self.watch.repeat()):
                ledger.cut_after(repeat[1])
                return self.run_type(ledger, self.schedule, Stop.CYCLE, cycle_start=repeat[0])
            ledger.leave_checkpoint()
            if self._over():
                break
            progress(max(ledger.epochs / self.limit, min(1, ledger.corrections / MAX_CORRECTIONS)))
        if passes := self.settings.passes:
            if self.converged:
                ledger.end_clean_epochs(passes, len(self.samples) if self.settings.visits_one_point else 1)
            return self.run_type(
                ledger, self.schedule, Stop.PASSES if ledger.epochs == passes else Stop.LIMIT
            )
        # A run that reaches the limit with no point wrong has converged too.
        solved = self.converged or not self.mistakes().size
        return self.run_type(ledger, self.schedule, Stop.CONVERGED if solved else Stop.LIMIT)

    def advance(self) -> None:
        """Does one chunk of work."""
        if self.visit >= self.fraction_visits:
            self._run_floats()
        while self.visit < self.fraction_visits and not self._over():
            self._visit_exactly()

    def _over(self) -> bool:
        ledger = self.ledger
        full = ledger.corrections_by_epoch[ledger.epochs] >= MAX_CORRECTIONS
        return self.converged or ledger.epochs >= self.limit or bool(full)

    def mistakes(self) -> np.ndarray:
        weights = self.ledger.weights_after(self.ledger.corrections)
        return np.flatnonzero(self.samples.mistakes(weights, self.settings.tie, self.settings.threshold))

    def end_epoch(self) -> None:
        ledger = self.ledger
        clean = ledger.corrections == ledger.corrections_by_epoch[ledger.epochs]
        self.converged = bool(clean) and self.schedule.covers_all(ledger.epochs)
        ledger.end_epoch(self.visit)
        self.watch.note(self.floats, self.drift)

    def _visit_exactly(self) -> None:
        ledger, settings = self.ledger, self.settings
        scan = self.schedule.scan(ledger.epochs)
        position = self.visit - int(ledger.visits_by_epoch[ledger.epochs])
        index = int(scan[position])
        x, y = self.samples.row(index), int(self.samples.y[index])
        weights = ledger.weights_after(ledger.corrections)
        self.visit += 1

        score = rules.score(weights, x)
        mistake = rules.is_mistake(score, y, settings.tie, settings.threshold)
        if mistake:
            multiplier = self.multiplier(score, x, index)
            step = settings.rate(ledger.epochs) * settings.step_factor * multiplier
            weights = rules.correct(weights, x, y, step, settings.bias)
            ledger.record(scan[position : position + 1], self.visit, multiplier)
            ledger.note_weights(weights)
        self.restart_floats(weights)
        if position + 1 == len(scan) or (mistake and settings.order.restarts):
            self.end_epoch()

    def multiplier(self, score: Fraction, x: rules.Vector, index: int) -> int:
        """How many times η this mistake's correction takes."""
        return 1

    def restart_floats(self, weights: rules.Weights) -> None:
        self.floats = as_floats(weights)
        self.drift = EPSILON * float(np.abs(self.floats).sum())

    def _round_to_exact(self) -> None:
        """Floats that have drifted much less than the gap between possible weights give the exact ones."""
        denominator = self.ledger.denominator
        if denominator < 2**53 and 8 * self.drift * denominator < 1:
            *w, b = (
                Fraction(int(whole), denominator) for whole in np.rint(self.floats * denominator).tolist()
            )
            self.ledger.note_weights(weights := rules.Weights(tuple(w), b))
            self.restart_floats(weights)

    def _run_floats(self) -> None:
        ledger, settings, samples = self.ledger, self.settings, self.samples
        scans = self.schedule.scans(ledger.epochs)
        end_epoch = min(scans.end, self.limit, ledger.epochs + CHECKPOINT_SPACING)
        ledger.reserve(CHECKPOINT_SPACING, end_epoch - ledger.epochs)
        loop = compiled.float_loop()
        work = _UNCOMPILED_CHUNK_WORK if loop is run_floats else _CHUNK_WORK
        status, ledger.epochs, self.visit, ledger.corrections, self.drift = loop(
            self._x,
            samples.y,
            self.floats,
            scans.rows,
            (
                scans.first,
                end_epoch,
                self.visit + work // (samples.features + 4),
                ledger.corrections + CHECKPOINT_SPACING,
                MAX_CORRECTIONS,
            ),
            (ledger.epochs, self.visit, ledger.corrections),
            (
                settings.bias,
                settings.order.restarts,
                settings.chooses_its_rate,
                settings.tie.is_wrong_for(1),
                settings.tie.is_wrong_for(-1),
            ),
            (
                *settings.rounded_steps,
                float(settings.threshold),
                max(samples.largest, float(settings.bias)),
                1 / (self.ledger.denominator * samples.decimals.denominator),
                self.drift,
            ),
            ledger.points,
            ledger.visits,
            ledger.multipliers,
            ledger.corrections_by_epoch,
            ledger.visits_by_epoch,
            self.watch.epoch_ends,
        )
        if status == UNDECIDED or ledger.needs_checkpoint or self._over():
            self._round_to_exact()
        if status == UNDECIDED:
            self._visit_exactly()
        elif status == CLEAN_EPOCH:
            self.converged = self.schedule.covers_all(ledger.epochs - 1)
