"""Runs either scheme over the data in chunks, records it, and decides when to stop."""

import numpy as np

from perceptron_engine.base.progress import Progress
from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.samples import EPSILON, Samples
from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.run import MAX_CORRECTIONS, Stop

from .cycles import CycleWatch
from .float_loop import CLEAN_EPOCH, UNDECIDED, float_loop, is_ready
from .ledger import CHECKPOINT_SPACING, Ledger
from .run import ClassesRun
from .settings import ClassesSettings
from .units import Units, signs_against_all

# Work is counted in multiplications. Whole numbers take the first moments of a run, so that
# small examples never wait for the compiler.
_WORK_BEFORE_COMPILING = 2_500_000
_WORK_OF_AN_EXACT_CALL = 1_000
# A run can be cancelled between chunks, so each takes a few hundredths of a second.
_CHUNK_WORK = 150_000_000
_EXACT_CHUNK_WORK = 200_000
_VALUES_SUMMED_AT_ONCE = 50_000
_LOOK_AHEAD = 32


class Trainer:
    def __init__(self, samples: Samples, settings: ClassesSettings, progress: Progress) -> None:
        self.samples, self.settings, self._progress = samples, settings, progress
        self.schedule = Schedule(settings, len(samples))
        self.ledger = Ledger(samples, settings)
        self.limit = settings.epoch_limit(len(samples), samples.features)
        self.visit = 0
        self.converged = False
        self.watch = CycleWatch(self.ledger)
        self.watch.note()
        self._exact_work = 0
        self._floats_at: int | None = None
        """The number of updates that `_w`, `_b` and `_drift` hold."""

    def run(self) -> ClassesRun:
        ledger = self.ledger
        while True:
            self._advance()
            if not self.converged and (repeat := self.watch.repeat()):
                ledger.cut_after(repeat[1])
                return ClassesRun(ledger, self.schedule, Stop.CYCLE, cycle_start=repeat[0])
            if self._is_over:
                return ClassesRun(ledger, self.schedule, self._stop())
            self._report()

    def _report(self) -> None:
        self._progress(max(self.ledger.epochs / self.limit, min(1, self.ledger.updates / MAX_CORRECTIONS)))

    def _advance(self) -> None:
        """Does one chunk of work."""
        is_worth_compiling = is_ready() or self._exact_work >= _WORK_BEFORE_COMPILING
        if is_worth_compiling and float_loop():
            self._run_floats()
            return
        enough = self._exact_work + _EXACT_CHUNK_WORK
        while self._exact_work < enough and not self._is_over:
            self._run_exactly()
            self._exact_work += _WORK_OF_AN_EXACT_CALL + self.ledger.start.whole.size

    @property
    def _is_over(self) -> bool:
        ledger = self.ledger
        is_full = ledger.updates_by_epoch[ledger.epochs] >= MAX_CORRECTIONS
        return self.converged or ledger.epochs >= self.limit or bool(is_full)

    def _stop(self) -> Stop:
        """A run that reaches the limit with nothing to correct has converged too."""
        samples, settings = self.samples, self.settings
        if settings.passes:
            return Stop.PASSES if self.ledger.epochs == settings.passes else Stop.LIMIT
        if self.converged:
            return Stop.CONVERGED
        if settings.is_argmax:
            wrong = self._weights.winners(samples) != samples.dataset.classes
        else:
            wrong = self._weights.unit_mistakes(samples, settings.tie, settings.threshold)
        return Stop.LIMIT if wrong.any() else Stop.CONVERGED

    @property
    def _weights(self) -> Units:
        return self.ledger.weights_after(self.ledger.updates)

    def _run_exactly(self) -> None:
        """Passes over a few points that are clearly right, and visits the next in whole numbers."""
        ledger = self.ledger
        scan = self.schedule.scan(ledger.epochs)
        start = int(ledger.visits_by_epoch[ledger.epochs])
        coming = scan[self.visit - start :][:_LOOK_AHEAD]
        doubtful = np.flatnonzero(~self._clearly_right(coming))
        changed = []
        if len(doubtful):
            self.visit += int(doubtful[0]) + 1
            index = int(coming[doubtful[0]])
            if changed := self._units_to_change(index):
                ledger.record(index, self.visit, changed)
        else:
            self.visit += len(coming)
        if self.visit - start == len(scan) or (changed and self.settings.order.restarts):
            is_clean = ledger.updates == ledger.updates_by_epoch[ledger.epochs]
            ledger.end_epoch(self.visit)
            self.watch.note()
            if is_clean:
                self._after_clean_epoch()

    def _after_clean_epoch(self) -> None:
        self.converged = not self.settings.passes and self.schedule.covers_all(self.ledger.epochs - 1)

    def _clearly_right(self, points: Indices) -> np.ndarray:
        samples, weights, threshold = self.samples, self._weights, self.settings.threshold
        scores, error = weights.rounded_scores(samples.x[points]), weights.score_error(samples, threshold)
        classes = samples.dataset.classes[points]
        if self.settings.is_argmax:
            own = scores[np.arange(len(points)), classes]
            return np.asarray((scores >= own[:, np.newaxis] - 2 * error).sum(axis=1) == 1)
        margins = scores * signs_against_all(classes, len(weights))
        return np.asarray(margins.min(axis=1) > float(threshold) + error)

    def _units_to_change(self, index: int) -> list[int]:
        """The rule itself."""
        samples, settings, weights = self.samples, self.settings, self._weights
        scores, own = weights.whole_scores(samples, np.array([index]))[0], int(samples.dataset.classes[index])
        if settings.is_argmax:
            said = max(weights.classes.order, key=scores.__getitem__)
            return [] if said == own else [own, said]
        threshold, changed = int(settings.threshold * weights.score_denominator(samples)), []
        for number, score in enumerate(scores):
            y = 1 if number == own else -1
            if y * score < threshold or (y * score == threshold and settings.tie.is_wrong_for(y)):
                changed.append(number)
        return changed

    def _restart_floats(self) -> None:
        floats = self._weights.floats
        self._w, self._b = floats[:, :-1].copy(), floats[:, -1].copy()
        self._drift = EPSILON * np.abs(floats).sum(axis=1)
        self._floats_at = self._floats_from = self.ledger.updates

    def _note_exact_weights(self) -> None:
        """Floats that have drifted much less than the gap between possible weights give the exact ones."""
        ledger = self.ledger
        if ledger.denominator < 2**53 and 8 * self._drift.max() * ledger.denominator < 1:
            whole = np.rint(np.column_stack([self._w, self._b]) * ledger.denominator)
            ledger.note_weights(ledger.units(whole.astype(np.int64)))
        else:
            stretch = max(1, _VALUES_SUMMED_AT_ONCE // self.samples.features)
            for updates in range(self._floats_from + stretch, ledger.updates, stretch):
                ledger.weights_after(updates)
                self._report()
            ledger.note_weights(self._weights)
        self._floats_at = None

    def _run_floats(self) -> None:
        ledger, settings, samples, loop = self.ledger, self.settings, self.samples, float_loop()
        assert loop
        if self._floats_at != ledger.updates:
            self._restart_floats()
        scans = self.schedule.scans(ledger.epochs)
        end_epoch = min(scans.end, self.limit, ledger.epochs + CHECKPOINT_SPACING)
        ledger.reserve(CHECKPOINT_SPACING, end_epoch - ledger.epochs)
        last_visit = self.visit + _CHUNK_WORK // (ledger.count * (samples.features + 50))
        status, ledger.epochs, self.visit, ledger.updates = loop(
            samples.x,
            samples.dataset.classes,
            np.array(ledger.classes.order, np.int64),
            self._w,
            self._b,
            self._drift,
            scans.rows,
            (scans.first, end_epoch, last_visit, ledger.next_checkpoint, MAX_CORRECTIONS),
            (ledger.epochs, self.visit, ledger.updates),
            (
                settings.is_argmax,
                settings.bias,
                settings.order.restarts,
                not settings.passes,
                settings.tie.is_wrong_for(1),
                settings.tie.is_wrong_for(-1),
            ),
            (
                *settings.rounded_steps,
                float(settings.threshold),
                max(samples.largest, float(settings.bias)),
                1 / ledger.start.score_denominator(samples),
            ),
            ledger.points,
            ledger.visits,
            ledger.changed,
            ledger.updates_by_epoch,
            ledger.visits_by_epoch,
            self.watch.direction,
            self.watch.marks,
        )
        self._floats_at = ledger.updates
        if status == CLEAN_EPOCH:
            self._after_clean_epoch()
        if status == UNDECIDED or ledger.updates == ledger.next_checkpoint or self._is_over:
            self._note_exact_weights()
        if status == UNDECIDED:
            self._run_exactly()
