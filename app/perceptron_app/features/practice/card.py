"""The card on which a student answers, in the step card's place."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QLineEdit, QWidget

from perceptron_app.controls.basic import button, column, label, row
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.controls.form import WHOLE, RecordForm
from perceptron_app.controls.panel import JobCard
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.features.train.panels.step_card import LINK_WIDTH
from perceptron_app.features.train.words.card import waiting_card
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import prose, quiet, title
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.teaching.questions import Question, read_field

from . import wording
from .answers import Answers, RepeatFilter
from .state import Practice

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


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
            tr(
                "It keeps the book, form and rate. With those, the same numbers always give the same "
                "exercise. Leave practice to export its key."
            ),
            "quiet",
            wrap=True,
        )
        self.lay_out(
            column(self.form, note, None, row(None, draw, button(tr("Cancel"), self.reject)), margin=16),
            400,
            290,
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
        self._practice = practice = Practice.of(bench)
        self.answers: Answers | None = None
        self._built_for: object = None
        self._repeats = RepeatFilter(bench, self)
        self._unread: tuple[int, str] | None = None
        """A field that could not be read, and why."""
        self.words.corner_width = self.look.px(LINK_WIDTH)
        self.prompt = FlowingText(self.look, tr("Question"))
        self._room = column(self.prompt, gap=4)
        self.column.insertLayout(1, self._room)
        self.check = button(tr("Check"), self._check, tr("Or press {key}", key="Enter"), "primary")
        self.go_on = button(tr("Go on"), self._go_on, tr("Or press {key}", key="Enter"), "primary")
        self.again = button(tr("Start again"), practice.start_again, kind="primary")
        self.skip = button(tr("Skip"), practice.skip, tr("Show this step worked (Page Down)"))
        self.finish = button(tr("Finish"), practice.finish, tr("End here, and see the result"))
        self.new = button(tr("New exercise…"), lambda: ExerciseDialog(bench, self.window()).open())
        for place, widget in enumerate((self.check, self.go_on, self.again, self.skip)):
            self.buttons.insertWidget(place, widget)
        self.buttons.addWidget(self.finish)
        self.buttons.addWidget(self.new)

    def _go_on(self) -> None:
        if self._practice.question:
            self._practice.skip()
        else:
            self.bench.playback.to_end()

    def _keep_typed(self) -> None:
        if self.answers:
            self._unread = None
            for field in self.answers.fields:
                field.setModified(False)  # The document has it, so a command need not take the focus away.
            self._practice.keep_typed(self.answers.texts)

    def _check(self) -> None:
        """Go to the next empty field, or else have the answer judged."""
        question, answers = self._practice.open_question, self.answers
        if question is None or answers is None:
            return
        for place, field in enumerate(answers.fields):
            if not field.text().strip():
                field.setFocus()
                return
            try:
                read_field(question, place, field.text())
            except Refusal as refusal:
                self._unread = place, explain(refusal)
                field.setFocus()
                self.refresh()
                return
        self._practice.answer(answers.texts)
        if fault := self._practice.fault:
            answers.fields[fault.field].setFocus()
            answers.fields[fault.field].selectAll()

    def event(self, event: QEvent) -> bool:
        """The keys that name a class come before the window's shortcuts."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() is QEvent.Type.ShortcutOverride
            and self._is_choice(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def _is_choice(self, event: QKeyEvent) -> bool:
        return self.answers is not None and event.text().upper() in self.answers.buttons

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.answers and self._is_choice(event):
            if not event.isAutoRepeat():
                self.answers.buttons[event.text().upper()].click()
        elif event.key() in _ENTER and self.go_on.isVisible():
            self._go_on()
        elif event.key() in _ENTER and self.check.isVisible():
            self._check()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # A new page first gives the focus to its canvas.
        QTimer.singleShot(0, self, self._take_focus if event.spontaneous() else self._focus_answer)
        self.window().windowHandle().installEventFilter(self._repeats)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if handle := self.window().windowHandle():
            handle.removeEventFilter(self._repeats)

    def _take_focus(self) -> None:
        """Unless the user is in the middle of changing the points or the rule."""
        focus = QApplication.focusWidget()
        is_editing = isinstance(focus, QLineEdit | QAbstractItemView | QComboBox) or self.bench.selection
        if not (is_editing and focus and focus.isVisible() and not self.isAncestorOf(focus)):
            self._focus_answer()

    def _focus_answer(self) -> None:
        if not self.isVisible():
            return
        fields = self.answers.fields if self.answers else []
        if fault := self._practice.fault:
            fields = fields[fault.field :][:1]
        filled = [field for field in fields if field.text()]
        (*filled[-1:], *fields, self)[0].setFocus()
        for field in filled:
            field.end(False)  # Qt selects it all when the focus comes from a widget that has gone.

    def _build_answers(self, question: Question | None) -> None:
        old, visit, self._unread = self.answers, self._practice.visit, None
        self.answers = Answers(visit, question, self._practice.choose) if visit and question else None
        if self.answers:
            self._room.addWidget(self.answers)
            self.answers.show()
            self.answers.show_texts(self._practice.attempt.typed)
            order = [*self.answers.fields, *self.answers.buttons.values(), self.check]
            for widget, following in zip(order, [*order[1:], self.skip], strict=True):
                self.setTabOrder(widget, following)
            for field in self.answers.fields:
                field.textEdited.connect(self._keep_typed)
        self._take_focus()
        if old:
            old.hide()
            old.deleteLater()

    def refresh(self) -> None:
        bench, practice = self.bench, self._practice
        if bench.run.value and bench.run.is_pending:  # In mid-drag, the last question stays for a moment.
            return
        attempt, question, fault = practice.attempt, practice.open_question, practice.fault
        wanted = (id(question), bench.run.current, attempt.restarts, attempt.visit, attempt.question)
        if wanted != self._built_for:
            self._built_for = wanted
            self._build_answers(question)
        if self.answers:
            self.answers.show_texts(attempt.typed)
            self.answers.mark(self._unread[0] if self._unread else fault.field if fault else None)
        is_asking = bench.board.is_asking and bench.run.current is not None
        self.check.setVisible(question is not None and not question.ask.is_choice)
        self.skip.setVisible(question is not None)
        self.go_on.setVisible(is_asking and question is None)
        self.again.setVisible(attempt.is_finished)
        self.finish.setVisible(is_asking and attempt.steps > 0)
        self.new.setVisible(attempt.is_finished or not attempt.steps)
        self.show_html(self._text(), bench.run)
        self.prompt.setVisible(question is not None)
        if question and (visit := practice.visit):
            hint = wording.fault_text(visit, question, fault, attempt.is_wrong_again) if fault else ""
            hint = self._unread[1] if self._unread else hint
            self.prompt.show_html(
                wording.prompt_line(visit, question, attempt.is_praised and not hint)
                + wording.hint_line(hint)
            )

    def _text(self) -> str:
        bench, practice = self.bench, self._practice
        attempt, run, visit, question = practice.attempt, bench.run.current, practice.visit, practice.question
        if refusal := practice.refusal:
            return title(tr("Practice")) + prose(explain(refusal))
        if run is None:
            return waiting_card(bench.run.problem, bench.board)
        if attempt.is_finished:
            return wording.result_card(attempt, run)
        score = quiet(wording.tally(attempt.right, attempt.steps, attempt.skipped)) if attempt.steps else ""
        if visit is None:
            return wording.start_card(run) + score
        if question is None:
            return wording.review_card(visit) + score
        if attempt.is_shown:
            return wording.skipped_card(visit, question) + score
        return wording.setting_card(visit, question) + score
