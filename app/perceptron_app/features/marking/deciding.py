"""What the teacher can decide about the chosen work: its score, its student, and which attempt counts."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import column, label, row, say
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.form import RecordForm
from perceptron_app.i18n import explain, tr
from perceptron_engine.base.numerals import exact_text
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.teaching.homework import Student
from perceptron_engine.teaching.marking.decisions import Origin
from perceptron_engine.teaching.marking.hand_ins import HandIn
from perceptron_engine.teaching.marking.report import LATE
from perceptron_engine.teaching.marking.results import Outcome, Result, has_student
from perceptron_engine.teaching.marking.scores import full_marks, typed_score

from .class_list import score_text
from .kept import KeptDecisions


def is_unsure(result: Result) -> bool:
    return result.outcome is Outcome.NO_STUDENT or result.named_after is not None


def full_marks_form(kept: KeptDecisions) -> RecordForm:
    form = RecordForm(lambda: kept.now, lambda values: kept.change(lambda each: replace(each, **values)))
    form.add_text("out_of", tr("Full marks"), (full_marks, exact_text))
    form.refresh()
    return form


class DecisionBar(QWidget):
    entered = Signal()
    """Enter was pressed in the score."""
    file_chosen = Signal()

    def __init__(self, kept: KeptDecisions, students: Sequence[Student]) -> None:
        super().__init__()
        self._kept, self._students = kept, students
        self._result = Result(Outcome.MISSING)
        self._files: list[HandIn] = []
        self.score = QLineEdit(maxLength=20)
        self.score.setAccessibleName(tr("Score"))
        self.score.setToolTip(tr("Enter moves on to the next to mark by eye. An empty field undoes a score."))
        self.score.setFixedWidth(theme.current().px(64))
        self.score.editingFinished.connect(self.commit)
        self.score.returnPressed.connect(self.entered)
        self._out_of, self.message = label(kind="quiet"), label(kind="problem", wrap=True)
        self._scoring = QWidget()
        self._scoring.setLayout(row(label(tr("Score")), self.score, self._out_of))
        self.file = Chooser(tr("File"), {}, self._choose_file)
        self.attempt = Chooser(tr("Attempt"), {}, self._count_attempt)
        self.owner = Chooser(tr("Give it to a student"), {}, self._give)
        self.setLayout(column(row(self._scoring, None, self.file, self.attempt, self.owner), self.message))
        self._complain("")

    @property
    def shown_file(self) -> HandIn | None:
        return self._files[self.file.value] if self._files else None

    @property
    def _shown_origin(self) -> Origin | None:
        """A photo beside the work can have been given by hand too."""
        file = self.shown_file
        return file.origin if file and self.file.value else self._result.origin

    def show_result(self, result: Result, is_of_set: bool) -> None:
        """A score that is being typed for the same work stays."""
        if result.origin != self._result.origin:
            self.commit()
            self.score.setModified(False)
            self._complain("")
        self._show_files(result)
        self._result, out_of = result, self._kept.now.out_of
        if not self.score.isModified() and self.score.text() != (text := score_text(result, out_of)):
            self.score.setText(text)
        self._out_of.setText(tr("out of {most}", most=exact_text(out_of)))
        self._scoring.setVisible(is_of_set and has_student(result))
        self.attempt.set_options({at: self._about(each) for at, each in enumerate(result.attempts, 1)})
        self.attempt.show_value(result.attempt)
        self.attempt.setVisible(len(result.attempts) > 1)
        self._show_owners()
        self.show()

    def _show_files(self, result: Result) -> None:
        files = [*filter(None, [result.hand_in]), *(each for each in result.beside if each.is_for_the_eye)]
        if files != self._files:
            self._files, count = files, len(files)
            self.file.set_options(
                {at: tr("File {number} of {count}", number=at + 1, count=count) for at in range(count)}
            )
            is_photo_first = result.outcome is Outcome.BY_EYE and not is_unsure(result)
            photos = (at for at, file in enumerate(files) if is_photo_first and file.is_for_the_eye)
            self.file.show_value(next(photos, 0))
        self.file.setVisible(len(files) > 1)

    def _about(self, attempt: Result) -> str:
        score = score_text(attempt, self._kept.now.out_of)
        earns = tr("score {score}", score=score) if score else explain(Refusal(attempt.outcome))
        parts = (tr("Attempt {number}", number=attempt.attempt), earns, tr(LATE) if attempt.is_late else "")
        return " · ".join(filter(None, parts))

    def _choose_file(self, place: int) -> None:
        self._show_owners()
        self.file_chosen.emit()

    def _show_owners(self) -> None:
        origin = self._shown_origin
        given = self._kept.now.owners.get(origin) if origin else None
        is_offered = is_unsure(self._result) or given is not None
        self.owner.setVisible(is_offered)
        if is_offered:
            undoing = {"": tr("Take it back")} if given else {}
            self.owner.set_options(undoing | {each.id: each.label for each in self._students})
            self.owner.show_value(given, self.owner.name)

    def take_focus(self) -> None:
        if self.score.isVisible():
            self.score.setFocus()
            self.score.selectAll()

    def commit(self) -> bool:
        """Takes the score that has been typed. False if it is refused."""
        origin, text = self._result.origin, self.score.text().strip()
        if not self.score.isModified() or origin is None:
            return True
        try:
            score = typed_score(text, self._kept.now.out_of) if text else None
        except Refusal as refusal:
            self._complain(explain(refusal))
            return False
        self.score.setModified(False)
        self._complain("")
        self._kept.change(lambda each: each.with_score(origin, score))
        return True

    def _complain(self, message: str) -> None:
        say(self.message, message)
        self.score.setProperty("wrong", bool(message))
        self.score.setAccessibleDescription(message)
        self.score.style().polish(self.score)

    def _count_attempt(self, number: int) -> None:
        """Choosing the last undoes the choice, so that a still later attempt would count."""
        self.commit()
        student, attempts = self._result.id, self._result.attempts
        origin = attempts[number - 1].origin if number < len(attempts) else None
        self._kept.change(lambda each: each.with_attempt(student, origin))

    def _give(self, student: str) -> None:
        self.commit()
        if origin := self._shown_origin:
            self._kept.change(lambda each: each.with_owner(origin, student or None))
