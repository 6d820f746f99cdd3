"""Draws small problems that are pleasant to work by hand."""

import numpy as np

from perceptron_engine.analysis.separability import Separable, analyse
from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.run import Learner, Stop
from perceptron_engine.runs.settings import MAX_SEED

from .homework import POINT_LIMITS, UPDATE_LIMITS, Homework, Student
from .homework_setting import class_names_for, exercise_rule, require_workable, set_homework

_EXERCISE_STREAM = 6
_TRIES = 20_000


class ExerciseReason(Reason):
    NONE_FOUND = "No small problem with that many updates turned up. Try another number."


class Exercise(Record, frozen=True, kw_only=True):
    updates: int = 4
    points: int = 4
    number: int = 1
    """The seed. The same number gives the same exercise, so a class can share one."""

    def __post_init__(self) -> None:
        require_range("updates", self.updates, *UPDATE_LIMITS)
        require_range("points", self.points, *POINT_LIMITS)
        require_range("number", self.number, 0, MAX_SEED)

    def draw(
        self, settings: Learner, progress: Progress = unwatched, current: Dataset | None = None
    ) -> Dataset:
        """Distinct, separable whole-number points on which `settings` makes just that many updates.

        With several classes, the `current` points say how many.
        """
        settings, class_names = exercise_rule(settings), class_names_for(settings, current)
        require_workable(settings, self.points, class_names)
        if settings.has_line and settings.visits_one_point:
            return self._parted_by_a_line(settings, progress)
        plan = Homework(
            settings=settings,
            points=self.points,
            updates=self.updates,
            seed=self.number,
            class_names=class_names,
        )
        homework = set_homework(plan, [Student(id="1")], progress, series="")
        return homework.dataset(homework.students[0])

    def _parted_by_a_line(self, settings: Learner, progress: Progress) -> Dataset:
        """Classes share exercise numbers, so what this draws for a number must never change."""
        random, trial = RandomStream(self.number, _EXERCISE_STREAM), settings.but(max_epochs=self.updates + 1)
        for done in range(_TRIES):
            progress(done / _TRIES)
            points = np.column_stack(np.divmod(random.permutations(1, 64)[0, : self.points], 8)) - 3
            scores = points @ random.uniform(2, -1, 1) + random.uniform(1, -2, 2)
            if scores.min() < 0 < scores.max():
                dataset = Dataset.of(points, np.where(scores > 0, 1, -1))
                run = train(dataset, trial)
                fits = run.stop is Stop.CONVERGED and run.updates == self.updates
                if fits and isinstance(analyse(dataset, settings.bias), Separable):
                    return dataset
        raise Refusal(ExerciseReason.NONE_FOUND, "updates")
