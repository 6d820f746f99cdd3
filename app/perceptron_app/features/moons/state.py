"""The double-moon laboratory's edits, and its computations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from perceptron_app.state.derived import Derived
from perceptron_app.state.player import Scale
from perceptron_app.state.results import Computation, Reporter, Result, Results
from perceptron_app.state.workbench import FeatureState
from perceptron_engine.analysis.separability import Verdict, analyse
from perceptron_engine.base.progress import Progress, part_of
from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.dataset import Floats
from perceptron_engine.moons.contest import QUICKEST_FIRST, Score, over_learners, score_of
from perceptron_engine.moons.experiment import MoonRun, MoonSetup, run_moons
from perceptron_engine.moons.learners import MoonLearner
from perceptron_engine.moons.playing import Moment, corrections_by, moment_after, next_moment
from perceptron_engine.moons.studies import MoonLab, SeedResult, Study, SweepPoint, over_distances, over_seeds

T = TypeVar("T")
Scores = dict[MoonLearner, Score]

_PATIENCE_SECONDS = 0.2
"""Scores that all come sooner are shown together, so that they do not flicker in a drag."""


class Topic(Enum):
    """Which chart of many runs the window shows."""

    ERROR = auto()
    CONVERGENCE = auto()
    CURVES = auto()
    COMPARED = auto()


class Trial(NamedTuple):
    run: MoonRun
    verdict: Verdict


class RunCurve(NamedTuple):
    run: MoonRun
    errors: Floats


class Sweep(NamedTuple):
    distances: tuple[float, ...]
    rows: list[list[SweepPoint]]


@dataclass(frozen=True, eq=False)
class Batch:
    setup: MoonSetup
    results: list[SeedResult]


def _trial(setup: MoonSetup, progress: Progress) -> Trial:
    run = run_moons(setup, progress)
    return Trial(run, analyse(run.trace.samples.dataset, progress=part_of(progress, 1, 1)))


def _streamed(job: Reporter, items: Iterator[Any], pack: Callable[[list[Any]], T]) -> T:
    done = []
    for item in items:
        done.append(item)
        job.offer(lambda: pack(done.copy()))
    return pack(done)


def trial_of(lab: MoonLab, index: int) -> Computation[Trial]:
    setup, title = lab.setups[index], translatable("Running the double moon")
    return Computation(
        f"moons-{'ab'[index]}", title, setup, lambda job: _trial(setup, job.report), uses_points=False
    )


def active_trial(results: Results) -> Result[Trial]:
    """Of the set-up that is being edited."""
    lab = results.document.moons
    return results.request(trial_of(lab, lab.active))


def _trials(lab: MoonLab, results: Results) -> list[Trial | None]:
    """Of each set-up. None until it is ready."""
    return [results.request(trial_of(lab, index)).value for index in range(len(lab.setups))]


def curve_of(results: Results, index: int) -> RunCurve | None:
    """A descent's learning curve takes longer than its training, so it follows the picture."""
    trial = results.request(trial_of(results.document.moons, index)).value
    if trial is None:
        return None
    run = trial.run
    if not run.setup.traits.descends:
        return RunCurve(run, run.learning_curve())

    def work(job: Reporter) -> RunCurve:
        return RunCurve(run, run.learning_curve(job.report))

    topic, title = f"moon-curve-{'ab'[index]}", translatable("Running the double moon")
    return results.request(Computation(topic, title, run, work, uses_points=False, follows_drags=True)).value


def seeds_of(lab: MoonLab) -> Computation[Batch]:
    """The runs over seeds 1, 2, …. It ignores the seed on show, so opening a run starts no new batch."""
    setup = lab.setup.but(seed=1)

    def work(job: Reporter) -> Batch:
        return _streamed(job, over_seeds(setup, lab.runs, job.report), lambda done: Batch(setup, done))

    return Computation(
        "seeds", translatable("Running the trials"), (setup, lab.runs), work, uses_points=False
    )


def sweep_of(lab: MoonLab) -> Computation[Sweep]:
    distances = lab.distances
    inputs = (lab.setup.but(seed=1, distance=0), distances, lab.runs, lab.keeps_pocket)

    def work(job: Reporter) -> Sweep:
        return _streamed(job, over_distances(*inputs, job.report), lambda done: Sweep(distances, done))

    return Computation("sweep", translatable("Sweeping the distance"), inputs, work, uses_points=False)


def _scores_of(setup: MoonSetup, known: Scores) -> Computation[Scores]:
    """It ignores the learner, so choosing another trains none of the rest again."""
    shared = setup.but(learner=MoonLearner.PERCEPTRON)

    def work(job: Reporter) -> Scores:
        scores, started = dict(known), monotonic()
        others = [learner for learner in QUICKEST_FIRST if learner not in known]
        for learner, score in over_learners(shared, others, job.report):
            scores[learner] = score
            if monotonic() - started > _PATIENCE_SECONDS:
                job.offer(scores.copy)
        return scores

    title = translatable("Training the other learners")
    return Computation("moon-learners", title, shared, work, uses_points=False, follows_drags=True)


def scores_on_show(results: Results) -> tuple[MoonSetup, Scores, bool]:
    """A set-up, the scores that are ready, and whether more will come.

    They follow the run on show, so in a drag the chosen learner trains first.
    """
    trial = active_trial(results).value
    setup = trial.run.setup if trial else results.document.moons.setup
    known = {setup.learner: score_of(trial.run)} if trial else {}
    others = results.request(_scores_of(setup, known))
    return setup, (others.value or {}) | known, others.problem is None


def ready_trials(results: Results) -> dict[str, Trial]:
    """The trials that have a result, by the name of their set-up."""
    lab = results.document.moons
    return {name: trial for name, trial in zip(lab.names, _trials(lab, results), strict=True) if trial}


def last_epoch(lab: MoonLab, results: Results) -> int:
    """Of the longer run. The epoch limit stands in for a run that is not ready."""
    pairs = zip(lab.setups, _trials(lab, results), strict=True)
    return max(trial.run.trace.epochs if trial else setup.epochs for setup, trial in pairs)


def ready_runs(lab: MoonLab, results: Results) -> list[MoonRun]:
    """Empty until all are ready."""
    trials = _trials(lab, results)
    return [trial.run for trial in trials if trial] if all(trials) else []


def shown_moment(lab: MoonLab, results: Results) -> Moment:
    if lab.update is None:
        return Moment(min(lab.shown_epoch, last_epoch(lab, results)))
    runs = ready_runs(lab, results)
    return moment_after(runs, lab.update) if runs else Moment(0)


def at_epoch(lab: MoonLab, results: Results, epoch: int) -> MoonLab:
    return lab.but(epoch=None if epoch >= last_epoch(lab, results) else max(0, epoch), update=None)


def last_update(lab: MoonLab, results: Results) -> int:
    """Until the runs are ready, the one on show."""
    runs = ready_runs(lab, results)
    return corrections_by(runs, Moment(last_epoch(lab, results))) if runs else lab.update or 0


class _Held(NamedTuple):
    framed: tuple[MoonSetup, ...]
    dragged_to: tuple[MoonSetup, ...]


class MoonBench(FeatureState):
    shows_figures = False
    """Whether the table of all figures takes the place of the learning curve."""
    topic = Topic.ERROR
    picked: MoonSetup | None = None
    """The run that a click on a bar opened. Its bar is lit while it is on show."""
    _held: _Held | None = None

    @property
    def lab(self) -> MoonLab:
        return self._bench.document.moons

    def batch(self) -> Derived[Batch]:
        return self._bench.request(seeds_of(self.lab))

    def sweep(self) -> Derived[Sweep]:
        return self._bench.request(sweep_of(self.lab))

    @property
    def framed(self) -> tuple[MoonSetup, ...]:
        """The set-ups that the axes fit. During a drag, those at its start."""
        held, setups = self._held, self.lab.setups
        return held.framed if held and held.dragged_to == setups else setups

    def reframe(self) -> None:
        self._held = None
        self._bench.announce()

    def edit(self, lab: MoonLab, gesture: object = None) -> None:
        self._held = None if gesture is None else _Held(self.framed, lab.setups)
        self._bench.edit(self._bench.document.but(moons=lab), gesture)

    def edit_setup(self, changes: dict[str, Any], gesture: object = None) -> None:
        self.edit(self.lab.with_setup(self.lab.setup.but(**changes)), gesture)

    def choose(self, learner: MoonLearner) -> None:
        """Show the end of its run."""
        if learner != self.lab.setup.learner:
            self.edit(self.lab.with_setup(self.lab.setup.but(learner=learner)).but(epoch=None, update=None))

    def look(self, **changes: Any) -> None:
        self.shows_figures &= "study" not in changes
        self._bench.adjust(self._bench.document.but(moons=self.lab.but(**changes)))

    @property
    def tab(self) -> Study | None:
        """None for All figures."""
        has_figures = self.shows_figures and not self._bench.mode.is_on_stage
        return None if has_figures and self.lab.study is Study.RUN else self.lab.study

    def open_tab(self, tab: Study | None) -> None:
        self.look(study=tab or Study.RUN)
        self.shows_figures = tab is None
        self._bench.announce()

    def show_epoch(self, epoch: int) -> None:
        self.look(epoch=at_epoch(self.lab, self._bench, epoch).epoch, update=None)

    def _play_on(self) -> None:
        """It waits for runs that are not ready."""
        if runs := ready_runs(self.lab, self._bench):
            moment = next_moment(runs, shown_moment(self.lab, self._bench))
            if moment.further:
                self.look(epoch=None, update=corrections_by(runs, moment))
            else:
                self.show_epoch(moment.epoch)

    def compare(self, wanted: bool) -> None:
        """Turn the comparison on or off. The second set-up copies the first, at another distance."""
        setup = self.lab.setup
        other = setup.but(distance=1 if setup.distance == -4 else -4)
        self.edit(self.lab.but(setups=(setup, other) if wanted else (setup,), active=int(wanted)))

    def open_run(self, **changes: Any) -> None:
        """Show the end of the run with these settings. In a scene, the moons replace the study's charts."""
        study = Study.RUN if self._bench.mode.scene else self.lab.study
        lab = self.lab.with_setup(self.lab.setup.but(**changes))
        self.edit(lab.but(study=study, epoch=None, update=None))

    def epoch_scale(self) -> Scale:
        (place, further), last = shown_moment(self.lab, self._bench), last_epoch(self.lab, self._bench)
        return Scale(place, 0, last, self.show_epoch, play_on=self._play_on, is_past_place=further > 0)
