"""The double-moon laboratory's edits, and its jobs for the worker."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from perceptron_app.i18n import translatable
from perceptron_app.state.derived import Derived
from perceptron_app.state.scale import Scale
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.analysis.separability import Verdict, analyse
from perceptron_engine.base.progress import Progress, part_of
from perceptron_engine.moons.experiment import MoonRun, MoonSetup, run_moons
from perceptron_engine.moons.studies import MoonLab, SeedResult, Study, SweepPoint, over_distances, over_seeds

T = TypeVar("T")


class Trial(NamedTuple):
    run: MoonRun
    verdict: Verdict


class Sweep(NamedTuple):
    distances: tuple[float, ...]
    rows: list[list[SweepPoint]]


class Batch(NamedTuple):
    setup: MoonSetup
    results: list[SeedResult]


def _trial(setup: MoonSetup, progress: Progress) -> Trial:
    run = run_moons(setup, progress)
    return Trial(run, analyse(run.trace.samples.dataset, progress=part_of(progress, 1, 1)))


def _streamed(job: Job, items: Iterator[Any], pack: Callable[[list[Any]], T]) -> T:
    done = []
    for item in items:
        done.append(item)
        job.offer(lambda: pack(done.copy()))
    return pack(done)


class MoonBench(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._trials: list[Derived[Trial]] = [
            bench.derive(f"moons-{n}", translatable("Running the double moon")) for n in "ab"
        ]
        self._batch: Derived[Batch] = bench.derive("seeds", translatable("Repeating over seeds"))
        self._sweep: Derived[Sweep] = bench.derive("sweep", translatable("Sweeping the distance"))

    @property
    def lab(self) -> MoonLab:
        return self._bench.document.moons

    def trial(self, index: int) -> Derived[Trial]:
        setup = self.lab.setups[index]
        return self._trials[index].request(setup, lambda job: _trial(setup, job.report))

    def trials(self) -> list[Trial | None]:
        return [self.trial(index).value for index in range(len(self.lab.setups))]

    def batch(self) -> Derived[Batch]:
        """Seeds from 1, whichever run is on show, so that opening one of them starts no new batch."""
        setup, runs = self.lab.setup.but(seed=1), self.lab.runs
        return self._batch.request(
            (setup, runs),
            lambda job: _streamed(job, over_seeds(setup, runs, job.report), lambda done: Batch(setup, done)),
        )

    def sweep(self) -> Derived[Sweep]:
        lab = self.lab
        inputs = (lab.setup.but(seed=1, distance=0), lab.distances, lab.runs, lab.sweep_pocket)
        return self._sweep.request(
            inputs,
            lambda job: _streamed(
                job, over_distances(*inputs, job.report), lambda done: Sweep(inputs[1], done)
            ),
        )

    def edit(self, lab: MoonLab, gesture: object = None) -> None:
        self._bench.edit(self._bench.document.but(moons=lab), gesture)

    def edit_setup(self, changes: dict[str, Any], gesture: object = None) -> None:
        self.edit(self.lab.with_setup(self.lab.setup.but(**changes)), gesture)

    def look(self, **changes: Any) -> None:
        self._bench.adjust(self._bench.document.but(moons=self.lab.but(**changes)))

    @property
    def last_epoch(self) -> int:
        """Short of the set-ups' own, where the runs stopped at the cap on corrections."""
        trials = (self.trial(index).current for index in range(len(self.lab.setups)))
        return max(
            trial.run.last_known_epoch if trial else setup.epochs
            for trial, setup in zip(trials, self.lab.setups, strict=True)
        )

    @property
    def shown_epoch(self) -> int:
        return min(self.lab.shown_epoch, self.last_epoch)

    def show_epoch(self, epoch: int) -> None:
        self.look(epoch=None if epoch >= self.last_epoch else max(0, epoch))

    def compare(self, wanted: bool) -> None:
        """The second set-up starts as the first at another of the book's distances."""
        setup = self.lab.setup
        other = setup.but(distance=1 if setup.distance == -4 else -4)
        self.edit(self.lab.but(setups=(setup, other) if wanted else (setup,), active=int(wanted)))

    def open_run(self, **changes: Any) -> None:
        self.edit(self.lab.with_setup(self.lab.setup.but(**changes)).but(study=Study.RUN, epoch=None))

    def epoch_scale(self) -> Scale:
        return Scale(self.shown_epoch, 0, self.last_epoch, self.show_epoch)
