"""The accelerators of the rules that keep a w and a b, for one line or for each class."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from perceptron_engine.base.compiling import CompiledLoop
from perceptron_engine.data.samples import EPSILON, UNDERFLOW
from perceptron_engine.record.history import UnitHistory
from perceptron_engine.record.recorder import Accelerator, ExactRecorder
from perceptron_engine.runs.run import MAX_CORRECTIONS
from perceptron_engine.runs.settings import Settings
from perceptron_engine.runs.units import Units

from .classes_loop import ALL_RIVALS, ARGMAX, visit_classes
from .line_loop import CLEAN_EPOCH, UNDECIDED, padded, visit_line

_WORK_BEFORE_COMPILING = 1_000_000
_MOST_EPOCHS = 32_768
_VALUES_SUMMED_AT_ONCE = 50_000
_UNCOMPILED_CHUNK_WORK = 60_000


def _compiled(loop: Callable[..., Any], gain: str = "i1") -> CompiledLoop:
    signature = (
        "(Array(f8, 2, 'C', readonly=True), Array(i1, 1, 'C', readonly=True), i8[::1], f8[:, ::1], f8[::1],"
        " i4[:, ::1], UniTuple(i8, 5), UniTuple(i8, 3), Tuple((i8, b1, b1, b1, b1)), UniTuple(f8, 6),"
        f" i4[::1], i8[::1], {gain}[:, ::1], i8[::1], i8[::1], f8[::1], f8[:, ::1])"
    )
    # The error bound holds for any order of summation, and fusing only removes roundings.
    return CompiledLoop(loop, signature, fastmath={"reassoc", "contract"})


def loop_switches(settings: Settings, variant: int) -> tuple[int, bool, bool, bool, bool]:
    tie = settings.tie
    return variant, settings.bias, settings.order.restarts, tie.is_wrong_for(1), tie.is_wrong_for(-1)


def rounding_finds_weights(drift: float, denominator: int) -> bool:
    """Floats that have drifted much less than the gap between possible weights give the exact ones."""
    return denominator < 2**53 and 8 * drift * denominator < 1


class UnitLoop(Accelerator):
    """Keeps the weights as floats, each unit with a bound on its drift. See docs/exactness.md."""

    loop: ClassVar[CompiledLoop]
    variant: ClassVar[int] = 0
    """Which of the loop's rules it follows."""
    chunk_work: ClassVar[int]
    """Multiplications. A run can be cancelled between chunks, so each takes a few hundredths of a second."""
    visit_work: ClassVar[int]
    """What a unit's test costs besides its products."""

    def __init__(self, recorder: ExactRecorder) -> None:
        super().__init__(recorder)
        assert isinstance(recorder.history, UnitHistory)
        self._history = recorder.history
        self._x, self._labels = self.samples.x, self.samples.y
        self._work_counted = 0
        self._floats_at: int | None = None
        """The number of corrections that `_weights` and `_drift` hold."""

    def is_worthwhile(self) -> bool:
        self.loop.work_done_without += self.recorder.work - self._work_counted
        self._work_counted = self.recorder.work
        return (
            self.loop.is_built or self.loop.work_done_without + self.samples.x.size >= _WORK_BEFORE_COMPILING
        )

    def advance(self) -> None:
        ledger = self.ledger
        if self._floats_at != ledger.corrections:
            self._weights, self._floats_from = self._history.present.floats.copy(), ledger.corrections
            self._drift = EPSILON * np.abs(self._weights).sum(axis=1) + UNDERFLOW
        status = self._run_loop()
        self._floats_at = ledger.corrections
        if status == CLEAN_EPOCH:
            self.recorder.note_epoch()
        if (
            status == UNDECIDED
            or ledger.corrections >= self._history.next_checkpoint
            or self.recorder.is_over
        ):
            self._note_exact_weights()
            self._floats_at = None
        if status == UNDECIDED:
            self.recorder.visit_next()

    def _note_exact_weights(self) -> None:
        history, denominator = self._history, self._history.denominator
        if rounding_finds_weights(self._drift.max(), denominator):
            whole = np.rint(self._weights * denominator).astype(np.int64)
            history.note(Units(whole, denominator, history.classes))
        elif not self.samples.decimals.sums_are_quick:  # They must not hold up a cancel.
            stretch = max(1, _VALUES_SUMMED_AT_ONCE // self.samples.features)
            for corrections in range(self._floats_from + stretch, self.ledger.corrections, stretch):
                history.after(corrections)
                self.recorder.report()

    def _run_loop(self) -> int:
        ledger, settings, samples, history = self.ledger, self.settings, self.samples, self._history
        scans, last_correction = ledger.schedule.scans(ledger.epochs), history.next_checkpoint
        end_epoch = min(scans.end, ledger.limit, ledger.epochs + _MOST_EPOCHS)
        ledger.reserve(last_correction - ledger.corrections, end_epoch - ledger.epochs)
        work = self.chunk_work if self.loop.is_compiled else _UNCOMPILED_CHUNK_WORK
        last_visit = ledger.visit + work // (ledger.units * (samples.features + self.visit_work))
        status, ledger.epochs, ledger.visit, ledger.corrections = self.loop.function(
            self._x,
            self._labels,
            np.array(history.classes.order, np.int64),
            self._weights,
            self._drift,
            scans.rows,
            (scans.first, end_epoch, last_visit, last_correction, MAX_CORRECTIONS),
            (ledger.epochs, ledger.visit, ledger.corrections),
            loop_switches(settings, self.variant),
            (
                *settings.rounded_steps,
                float(settings.threshold),
                max(samples.largest, float(settings.has_bias)),
                1 / (history.denominator * samples.decimals.denominator),
            ),
            ledger.points,
            ledger.visits,
            ledger.gains,
            ledger.corrections_by_epoch,
            ledger.visits_by_epoch,
            history.direction,
            self.recorder.cycles.marks,
        )
        return int(status)


class LineLoop(UnitLoop):
    loop = _compiled(visit_line)
    chunk_work, visit_work = 30_000_000, 4
    gain_type: ClassVar[type] = np.int8

    def __init__(self, recorder: ExactRecorder) -> None:
        super().__init__(recorder)
        self._x = padded(self.samples.x)


class AbsoluteLoop(LineLoop):
    loop = _compiled(visit_line, gain="i8")
    variant, gain_type = 1, np.int64

    def __init__(self, recorder: ExactRecorder) -> None:
        super().__init__(recorder)
        self.ledger.widen(self.gain_type)


class OneVsAllLoop(UnitLoop):
    loop = _compiled(visit_classes)
    chunk_work, visit_work = 150_000_000, 50

    def __init__(self, recorder: ExactRecorder) -> None:
        super().__init__(recorder)
        self._labels = self.samples.dataset.classes

    def is_worthwhile(self) -> bool:
        """Uncompiled, this loop is slower than the rule itself."""
        return super().is_worthwhile() and self.loop.is_compiled


class ArgmaxLoop(OneVsAllLoop):
    variant = ARGMAX


class AllRivalsLoop(OneVsAllLoop):
    variant = ALL_RIVALS


class BatchStep(Accelerator):
    """Tests all the points in one matrix product."""

    def advance(self) -> None:
        samples, settings = self.samples, self.settings
        weights = self.recorder.history.present[0]
        mistakes = np.flatnonzero(samples.mistakes(weights, settings.tie, settings.threshold))
        self.ledger.visit += 1
        self.ledger.record_all(mistakes, samples.y[mistakes])
        self.recorder.end_epoch()


WARM_LOOPS = (LineLoop.loop, OneVsAllLoop.loop, AbsoluteLoop.loop)
"""Those that are worth building before the first long run."""
