"""The card on which a student answers, in the step card's place."""

from fractions import Fraction
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from perceptron_app.controls.basic import button, column, label, row
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.controls.form import WHOLE, RecordForm
from perceptron_app.controls.job_card import JobCard
from perceptron_app.features.train.words.card import waiting_card
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import prose, title
from perceptron_engine.base.numerals import parse_number, parse_numbers
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.frame import if_linear
from perceptron_engine.rules import Weights
from perceptron_engine.runs.notation import Notation

from .state import Practice
from .words import practice_card


class AnswerReason(Reason):
    WRONG_LENGTH = "Numbers needed for w: {count}. Separate several like 1, -2."


class ExerciseDialog(Dialog):
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(tr("New exercise"), parent)
        self._bench, self._exercise = bench, Practice.of(bench).exercise
        self.form = RecordForm(lambda: self._exercise, self._change)
        self.form.add_text("updates", tr("Updates"), WHOLE)
        self.form.add_text("points", tr("Number of points"), WHOLE)
        self.form.add_text("number", tr("Exercise number"), WHOLE)
        self.form.refresh()
        self.form.fields["updates"].setFocus(Qt.FocusReason.TabFocusReason)
        draw = button(tr("Draw it"), self._draw, kind="primary")
        draw.setDefault(True)
        note = label(
            tr("The same numbers and book always give the same exercise. Export has its worksheet and key."),
            "quiet",
            wrap=True,
        )
        self.lay_out(
            column(self.form, note, None, row(None, draw, button(tr("Cancel"), self.reject)), margin=16),
            400,
            270,
        )

    def _change(self, changes: dict[str, object]) -> None:
        self._exercise = self._exercise.but(**changes)

    def _draw(self) -> None:
        if self.form.commit():
            self.accept()
            Practice.of(self._bench).new_exercise(self._exercise)


class PracticeCard(JobCard):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        practice = Practice.of(bench)
        self.mistake = button(tr("A mistake"), partial(practice.answer_test, True), tr("Or press Y"))
        self.right = button(tr("No mistake"), partial(practice.answer_test, False), tr("Or press N"))
        self.w, self.b = QLineEdit(placeholderText="w"), QLineEdit(placeholderText="b")
        for field, name in ((self.w, tr("The new w")), (self.b, tr("The new b"))):
            field.setAccessibleName(name)
            field.returnPressed.connect(self._check)
        self.check = button(tr("Check"), self._check, kind="primary")
        self.new = button(tr("New exercise…"), lambda: ExerciseDialog(bench, self.window()).open())
        for place, (widget, share) in enumerate(
            ((self.mistake, 0), (self.right, 0), (self.w, 6), (self.b, 3), (self.check, 0))
        ):
            self.buttons.insertWidget(place, widget, share)
        self.buttons.addWidget(self.new)
        self._complaint = ""

    def _check(self) -> None:
        frame = if_linear(self.bench.frame)
        if frame is None:
            return
        if self.b.isVisible() and not self.b.text().strip():
            self.b.setFocus()
            return
        is_augmented, self._complaint = Notation(frame.settings).is_augmented, ""
        try:
            w = parse_numbers(self.w.text())
            count = frame.samples.features + 1 if is_augmented else frame.samples.features
            if len(w) != count:
                raise Refusal(AnswerReason.WRONG_LENGTH, count=count)
            if self.b.isVisible():
                b = parse_number(self.b.text())
            elif is_augmented:
                b = w[0]
            else:
                b = Fraction(0)
        except Refusal as refusal:
            self._complaint = explain(refusal)
            self.refresh()
            return
        if is_augmented:
            w = w[1:]
        Practice.of(self.bench).answer_correction(Weights(w, b))

    def refresh(self) -> None:
        bench, frame, practice = self.bench, if_linear(self.bench.frame), Practice.of(self.bench)
        is_asking, is_correcting = bool(frame and frame.is_testing), practice.is_correcting
        if is_correcting != self.w.isVisibleTo(self):
            self._complaint = ""
            self.w.clear()
            self.b.clear()
            self.w.setVisible(is_correcting)
            (self.w if is_correcting else self.window()).setFocus()
        settings = bench.board.settings
        self.b.setVisible(is_correcting and settings.bias and not Notation(settings).is_augmented)
        self.check.setVisible(is_correcting)
        self.new.setVisible(not is_correcting)
        for widget in (self.mistake, self.right):
            widget.setVisible(is_asking and not is_correcting)
        hint = self._complaint or (tr(practice.hint.value) if practice.hint else "")
        if reason := settings.why_no_practice():
            html = title(tr("Practice")) + prose(tr(reason.value))
        elif frame:
            html = practice_card(frame, is_correcting, hint, practice.was_right)
        else:
            html = waiting_card(bench.run.problem, bench.board)
        self.show_html(html, bench.run)
