"""The student works the run by hand, one visit at a time."""

from perceptron_app.i18n import explain, language, tr
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.wording import translatable
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Page
from perceptron_engine.document.view import Tab, View
from perceptron_engine.frame import if_linear
from perceptron_engine.learners.perceptron import Perceptron
from perceptron_engine.rules import Weights
from perceptron_engine.runs.books import following
from perceptron_engine.runs.settings import MAX_SEED
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.teaching.exercises import Exercise
from perceptron_engine.teaching.practice import Hint, check_correction, check_test


class Practice(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.exercise = Exercise()
        self._asked: object = None
        self._is_correcting = False
        self._hint: Hint | None = None
        self._solved: object = None

    @property
    def is_on(self) -> bool:
        return self._bench.is_practising

    @property
    def _question(self) -> object:
        frame = if_linear(self._bench.frame)
        return frame and (frame.run, frame.visit, frame.is_testing)

    @property
    def is_correcting(self) -> bool:
        """Whether the student has spotted the mistake, and is now asked for the new weights."""
        return self._asked == self._question and self._is_correcting

    @property
    def hint(self) -> Hint | None:
        return self._hint if self._asked == self._question else None

    @property
    def was_right(self) -> bool:
        """Whether the student's last answer was right."""
        return self._solved == self._question and self._asked != self._question

    def toggle(self) -> None:
        bench = self._bench
        bench.is_practising = not self.is_on
        bench.playback.pause()
        if self.is_on:
            board = bench.board
            cursor = board.cursor.but(stride=Unit.VISIT, is_testing=False, count=board.cursor.count or 0)
            bench.adjust(
                bench.document.but(
                    page=Page.TRAIN, board=board.but(cursor=cursor, view=board.view.but(panel=Tab.LOG))
                )
            )
        else:
            bench.playback.set_stride(Unit.UPDATE)

    def answer_test(self, says_mistake: bool) -> None:
        frame = if_linear(self._bench.frame)
        if frame and frame.step and frame.is_testing:
            self._judge(check_test(frame.run, frame.step, says_mistake), goes_on=says_mistake)

    def answer_correction(self, weights: Weights) -> None:
        frame = if_linear(self._bench.frame)
        if frame and frame.step and self.is_correcting:
            self._judge(check_correction(frame.run, frame.step, weights), goes_on=False)

    def _judge(self, hint: Hint | None, goes_on: bool) -> None:
        bench, frame = self._bench, if_linear(self._bench.frame)
        self._is_correcting = self.is_correcting if hint else goes_on
        self._asked, self._hint = self._question, hint
        if frame and not hint and not goes_on:
            bench.playback.to_visit(frame.visit)
            self._solved = self._question
        bench.changed.emit()

    def new_exercise(self, exercise: Exercise) -> None:
        bench, settings = self._bench, following(Perceptron(), self._bench.board.settings.notation)

        def take(dataset: Dataset) -> None:
            self.exercise = exercise.but(number=(exercise.number + 1) % MAX_SEED)
            title = {language(): tr("Exercise {number}", number=exercise.number)}
            view = View(bounds=(-4.5, -4.5, 5.5, 6.5), snap=1)
            bench.start_afresh(Board(title=title, settings=settings, dataset=dataset, view=view), True, begin)

        def begin() -> None:
            if not self.is_on:
                self.toggle()

        def work(job: Job) -> Dataset:
            return exercise.draw(settings, job.report)

        bench.worker.submit(
            Job(
                "exercise",
                work,
                take,
                lambda error: bench.told.emit(explain(error)),
                title=translatable("Drawing an exercise"),
            )
        )
