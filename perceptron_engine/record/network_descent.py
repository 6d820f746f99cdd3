"""The run of a network. It keeps checkpoints, and reaches any other step by replaying from one."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.numerals import rounded
from perceptron_engine.base.progress import Progress
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.model import Model
from perceptron_engine.runs.network import Network, NetworkModel, NetworkRule
from perceptron_engine.runs.rule import Scored
from perceptron_engine.runs.run import Stop

from .descent import ReplayedRun
from .ledger import Ledger

_UNCOMPILED_POINTS = 500
"""A run that can visit no more than these does not wait for the compiler."""
_REPLAY_WORK, _UNCOMPILED_REPLAY_VISITS = 400_000, 50
_MOST_CHECKPOINTS, _CHECKPOINT_BYTES = 50_000, 100_000_000
_FLAT = 1e-6
"""An output unit with a smaller δ than this at a wrong point no longer learns from it."""
_RISEN = 1.25


class Stretch(NamedTuple):
    """Visits at one rate."""

    scans: NDArray[np.int32]
    """A row of points for each epoch, used in turn."""
    first: int
    """The visits before it, counted from the start of the first row."""
    visits: int
    eta: float


class NetworkAccelerator(ABC):
    def __init__(self, samples: Samples, is_batch: bool) -> None:
        self.samples, self.is_batch = samples, is_batch

    @property
    @abstractmethod
    def is_compiled(self) -> bool: ...

    @abstractmethod
    def visit(self, network: Network, stretch: Stretch, stops_when_right: bool) -> tuple[Network, int, bool]:
        """As `NetworkDescent.visit`."""


class NetworkDescent:
    def __init__(self, ledger: Ledger) -> None:
        samples, settings, rule = ledger.samples, ledger.settings, ledger.settings.rule
        assert isinstance(rule, NetworkRule)
        self.ledger, self.rule, self._samples, self._settings = ledger, rule, samples, settings
        self._is_batch = not rule.visits_one_point
        self._length = 1 if self._is_batch else len(samples)
        self._first_length = 1 if self._is_batch else len(ledger.schedule.scan(0))
        self._present = start = rule.start(samples)
        self._accelerator: NetworkAccelerator | None = None
        points = _UNCOMPILED_REPLAY_VISITS
        if rule.accelerator and ledger.limit * len(samples) > _UNCOMPILED_POINTS:
            accelerator: NetworkAccelerator = rule.accelerator(samples, self._is_batch)
            if accelerator.is_compiled:
                self._accelerator = accelerator
                points = _REPLAY_WORK // (len(start.hidden) * (samples.features + 16))
        self._spacing = max(1, points // len(samples) if self._is_batch else points)
        """The visits between checkpoints."""
        self._checkpoints = [start]
        self._most_checkpoints = min(_MOST_CHECKPOINTS, _CHECKPOINT_BYTES // start.hidden.nbytes)
        self._last = 0, start

    def visit(self, network: Network, stretch: Stretch, stops_when_right: bool) -> tuple[Network, int, bool]:
        """The network after these visits, how many were made, and whether it stopped with no point wrong."""
        x, y, scans = self._samples.x, self._samples.y, stretch.scans
        length = 1 if self._is_batch else scans.shape[1]
        for made, turn in enumerate(range(stretch.first, stretch.first + stretch.visits), 1):
            points = scans[0] if self._is_batch else [scans.flat[turn % scans.size]]
            network = self.rule.corrected(network, x[points], y[points], stretch.eta)
            if stops_when_right and (turn + 1) % length == 0 and (network.scores(x) * y > 0).all():
                return network, made, True
        return network, stretch.visits, False

    def _visits_in(self, epochs: int) -> int:
        return self._first_length + (epochs - 1) * self._length if epochs else 0

    def _epochs_in(self, visits: int) -> int:
        """The whole ones."""
        return (visits - self._first_length) // self._length + 1 if visits >= self._first_length else 0

    def _stretch(self, visit: int, last: int) -> Stretch:
        """The visits after `visit`, as far toward `last` as one rate and one block of scans go."""
        settings, epoch = self._settings, self._epochs_in(visit)
        first, end, scans = self.ledger.schedule.scans(epoch)
        if settings.rate_varies and epoch < settings.eta_epochs:
            end = epoch + 1
        before = (epoch - first) * self._length + visit - self._visits_in(epoch)
        return Stretch(scans, before, min(last, self._visits_in(end)) - visit, float(settings.rate(epoch)))

    def advance(self) -> Stop | None:
        """Makes one stretch of visits, no further than the next checkpoint."""
        ledger, due = self.ledger, len(self._checkpoints) * self._spacing
        stretch = self._stretch(ledger.visit, min(due, self._visits_in(ledger.limit)))
        visit = (self._accelerator or self).visit
        self._present, made, is_right = visit(self._present, stretch, not self._settings.passes)
        ledger.visit = ledger.corrections = ledger.visit + made
        if (epochs := self._epochs_in(ledger.visit)) > ledger.epochs:
            ledger.end_full_epochs(self._first_length + np.arange(ledger.epochs, epochs) * self._length)
        if ledger.visit == due:
            self._checkpoints.append(self._present)
        if len(self._checkpoints) > self._most_checkpoints:
            self._checkpoints, self._spacing = self._checkpoints[::2], 2 * self._spacing
        self._last = ledger.visit, self._present
        return Stop.CONVERGED if is_right else None

    def run(self, stop: Stop, progress: Progress) -> "NetworkRun":
        return NetworkRun(self, stop)

    def network(self, visits: int) -> Network:
        """It goes on from the last one asked for, if that is nearer than a checkpoint."""
        checkpoint = visits // self._spacing
        visit, network = self._last
        if not checkpoint * self._spacing <= visit <= visits:
            visit, network = checkpoint * self._spacing, self._checkpoints[checkpoint]
        while visit < visits:
            network, made, _ = (self._accelerator or self).visit(network, self._stretch(visit, visits), False)
            visit += made
        self._last = visit, network
        return network


class NetworkRun(ReplayedRun[Network]):
    def __init__(self, descent: NetworkDescent, stop: Stop) -> None:
        super().__init__(descent.ledger, stop)
        self._descent = descent
        self.final = descent.network(self.updates)
        if stop is not Stop.CONVERGED and self._is_pinned():
            self.stop = Stop.DIVERGED

    def _is_pinned(self) -> bool:
        """Whether the steps raised the loss, and threw every wrong point to where the output is flat."""
        last, y = self.model(self.updates), self.samples.y
        scores = last.scores(self.samples)
        wrong = scores * y <= 0
        if not wrong.any() or np.abs(self._descent.rule.error(scores[wrong], y[wrong])).max() > _FLAT:
            return False
        return self.loss(last) > _RISEN * self.loss(self.model(0))

    def model(self, updates: int) -> NetworkModel:
        network = self.final if updates == self.updates else self._descent.network(updates)
        return NetworkModel(network, self.settings.tie)

    def average(self, visits: int) -> Model[Network]:
        raise NotImplementedError("A network’s settings refuse an average.")

    def scored(self, updates: int, point: int) -> Scored:
        score = self.weights(updates).scores(self.samples.x[point : point + 1])
        return Scored(self.samples, point, {0: rounded(float(score[0]))})
