"""The student works the run by hand, one question at a time."""

from collections.abc import Sequence

from perceptron_app.features.train.tabs import shown_tab
from perceptron_app.i18n import explain, language, tr
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.reasons import Refusal, translatable
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Page
from perceptron_engine.document.practice import Attempt
from perceptron_engine.document.view import ViewState
from perceptron_engine.runs.settings import MAX_SEED
from perceptron_engine.teaching.homework_setting import Exercise, exercise_rule
from perceptron_engine.teaching.questions import Ask, Fault, Question, fault_in, read_answer
from perceptron_engine.teaching.questions_by_form import Visit, visit_of, why_no_practice


class Practice(FeatureState):
    """The record is in the document. This judges answers and moves it on."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.exercise = Exercise()
        self._visit: Visit | None = None
        bench.playback.stepped_at_question.connect(self.skip)

    @property
    def is_on(self) -> bool:
        return self._bench.board.is_practising

    @property
    def attempt(self) -> Attempt:
        return self._bench.board.practice or Attempt()

    @property
    def refusal(self) -> Refusal | None:
        board = self._bench.board
        return why_no_practice(board.settings, board.dataset)

    @property
    def can_be_handed_out(self) -> bool:
        return self._bench.run.current is not None and self.refusal is None

    @property
    def visit(self) -> Visit | None:
        """The one at the cursor, while the student is being asked and the run is ready."""
        run, board = self._bench.run.current, self._bench.board
        if run is None or not board.is_asking or not (number := board.cursor.visit(run)):
            return None
        if self._visit is None or (self._visit.run, self._visit.number) != (run, number):
            self._visit = visit_of(run, number)
        return self._visit

    @property
    def question(self) -> Question | None:
        """None while the student looks back."""
        if self._bench.board.is_at_question and (visit := self.visit):
            return visit.questions[min(self.attempt.question, len(visit.questions) - 1)]
        return None

    @property
    def open_question(self) -> Question | None:
        return None if self.attempt.is_shown else self.question

    @property
    def asks_yes_or_no(self) -> bool:
        question = self.open_question
        return question is not None and question.ask is Ask.TEST

    @property
    def fault(self) -> Fault | None:
        """In the last answer to the open question."""
        question, wrong = self.open_question, self.attempt.wrong
        if question is None or len(wrong) != len(question.fields):
            return None
        try:
            return fault_in(question, read_answer(question, wrong))
        except Refusal:
            return None

    def toggle(self) -> None:
        bench, attempt = self._bench, self.attempt
        bench.playback.pause()
        if self.is_on:
            board = bench.board.with_practice(attempt.but(is_on=False) if attempt.has_begun else None)
        else:
            board = bench.board.with_practice(attempt.but(is_on=True))
            bench.open_sheet(False)  # It would cover the question.
            bench.selection = None  # It would be lit like the point under test.
        bench.adjust(bench.document.but(page=Page.TRAIN, board=board))

    def _record(self, attempt: Attempt) -> None:
        """With no undo step, so that Undo takes back no answer."""
        bench = self._bench
        board = bench.board.with_practice(attempt)
        if attempt.is_finished:  # Were the Proofs tab to come back, its card would hide the result.
            board = board.but(view=board.view.but(panel=shown_tab(bench.board).id))
        bench.adjust(bench.document.but(board=board))

    def keep_typed(self, texts: Sequence[str]) -> None:
        if self.open_question:
            self._record(self.attempt.but(typed=tuple(texts)))

    def answer(self, texts: Sequence[str]) -> None:
        """Refuses text that cannot be read, which costs no try."""
        if (question := self.open_question) is None:
            return
        if fault := fault_in(question, read_answer(question, texts)):
            self._record(self.attempt.after_wrong(tuple(texts), fault.slip.kind))
        else:
            self._move_on(self.attempt.after_right())

    def choose(self, value: int) -> None:
        self.answer([str(value)])

    def answer_test(self, says_mistake: bool) -> None:
        if self.asks_yes_or_no:
            self.choose(int(says_mistake))

    def skip(self) -> None:
        """Show the working, or go on from it."""
        if self.open_question:
            self._record(self.attempt.after_skip())
        elif self.question:
            self._move_on(self.attempt)

    def _move_on(self, attempt: Attempt) -> None:
        if visit := self.visit:
            self._record(attempt.moved_on(len(visit.questions), visit.run.visits))

    def finish(self) -> None:
        """End here, with the result so far."""
        self._record(self.attempt.but(is_finished=True, is_praised=False))

    def start_again(self) -> None:
        self._bench.playback.pause()
        self._bench.edit_board(self._bench.board.with_practice(self.attempt.afresh()))

    def new_exercise(self, exercise: Exercise) -> None:
        """In the present book, form and rate."""
        bench, current = self._bench, self._bench.board.dataset
        settings = exercise_rule(bench.board.settings)

        def take(dataset: Dataset) -> None:
            self.exercise = exercise.but(number=(exercise.number + 1) % MAX_SEED)
            title = {language(): tr("Exercise {number}", number=exercise.number)}
            view = ViewState(bounds=(-4.5, -4.5, 5.5, 6.5), snap=1)
            bench.start_afresh(Board(title=title, settings=settings, dataset=dataset, view=view), True, begin)

        def begin() -> None:
            if not self.is_on:
                self.toggle()

        def work(job: Job) -> Dataset:
            return exercise.draw(settings, job.report, current)

        bench.worker.submit(
            Job(
                "exercise",
                work,
                take,
                lambda error: bench.told.emit(explain(error)),
                title=translatable("Drawing an exercise"),
            )
        )
