"""The Rule tab: a form made from the parameters that the learner declares."""

from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from perceptron_app.controls.basic import button, column, label, row, scrolling
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.form import FRACTION, FRACTIONS, WHOLE, WHOLES, RecordForm, optional
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.train.compare import fill_compare_menu, stop_comparing
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.record import Declared, Section, declared
from perceptron_engine.rules.registry import LEARNERS, switched, why_unsuited
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Form, Order
from perceptron_engine.runs.timeline import Schedule

_FORMATS = {
    (Fraction, False): FRACTION,
    (Fraction, True): FRACTIONS,
    (int, False): WHOLE,
    (int, True): WHOLES,
}
"""By the kind of value, and whether it is a list."""


def _on_the_form(kind: type[Learner]) -> list[Declared]:
    return [each for each in declared(kind).values() if each.parameter.caption]


class RulePanel(SetupPanel):
    form: RecordForm

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._forms: dict[type[Learner], RecordForm] = {}
        self.compare = DropButton(tr("Compare with"))
        self.compare.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(fill_compare_menu, menu, bench))
        self.stop = button(
            tr("Stop comparing"), partial(stop_comparing, bench), tr("Keep the chosen side alone")
        )
        self._layout = column(row(self.compare, self.stop), None, margin=10)
        self.setLayout(column(scrolling(self._layout), margin=2))
        self.refresh()

    def _new_form(self, kind: type[Learner]) -> RecordForm:
        form = RecordForm(lambda: self.bench.board.settings, self._change, self._companions)
        titles = {each: tr(each.title) for each in LEARNERS.values()}
        form.add_switch(tr("Learner"), titles, kind, self._switch).objection = self._objection
        has_heading = False
        for each in _on_the_form(kind):
            if each.parameter.section >= Section.BOOK_RULE and not has_heading:
                form.add_wide(label(tr("The book’s conventions"), "heading"))
                has_heading = True
            _add_field(form, each)
        return form

    def _objection(self, kind: type[Learner]) -> str:
        refusal = why_unsuited(kind, self.bench.board.dataset)
        return explain(refusal) if refusal else ""

    def _switch(self, kind: type[Learner]) -> None:
        board = self.bench.board
        if type(board.settings) is not kind:
            settings = switched(board.settings, kind).suited_to(board.dataset)
            self.bench.edit_board(board.with_settings(settings))

    def _companions(self, key: str, value: Any) -> dict[str, Any]:
        """What else has to change for this choice to make sense."""
        board = self.bench.board
        if (key, value) == ("bias", False):
            return {"b0": Fraction(0)}
        if key == "form" and value is not Form.DUAL and "alpha0" in declared(type(board.settings)):
            return {"alpha0": (), "order": Order.CYCLIC} if value is Form.BATCH else {"alpha0": ()}
        if (key, value) == ("form", Form.BATCH):
            return {"order": Order.CYCLIC}
        if (key, value) == ("order", Order.LISTED) and not board.settings.listed:
            return {"listed": tuple(range(1, min(len(board.dataset), 12) + 1))}
        return {}

    def _change(self, changes: dict[str, Any]) -> None:
        board = self.bench.board
        settings = board.settings.but(**changes)
        # Checked here too, so that the message appears beside the field.
        settings.check_start(board.dataset)
        Schedule(settings, len(board.dataset))
        self.bench.edit_board(board.with_settings(settings))

    def refresh(self) -> None:
        settings = self.bench.board.settings
        kind = type(settings)
        self.compare.setVisible(self.bench.board.rival is None and not self.bench.board.is_asking)
        self.stop.setVisible(self.bench.board.shown_rival is not None)
        if kind not in self._forms:
            self._forms[kind] = self._new_form(kind)
            self._layout.insertWidget(1, self._forms[kind])
        self.form = self._forms[kind]
        for form in self._forms.values():
            form.setVisible(form is self.form)
        if not self.form.refresh():
            return
        for each in _on_the_form(kind):
            applies, example = each.parameter.applies(settings), each.parameter.example
            refusal = settings.refusal_of(**{each.name: example}) if applies and example else None
            self.form.show_field(each.name, applies)
            self.form.forbid(each.name, explain(refusal) if refusal else "")


def _add_field(form: RecordForm, each: Declared) -> None:
    parameter, caption = each.parameter, tr(each.parameter.caption)
    if parameter.choices:
        form.add_choice(each.name, caption, {value: tr(text) for value, text in parameter.choices.items()})
    elif each.kind is bool:
        form.add_check(each.name, caption)
    else:
        kind = _FORMATS[each.kind, each.is_list]
        placeholder = tr(parameter.placeholder) if parameter.placeholder else ""
        form.add_text(each.name, caption, optional(kind) if each.is_optional else kind, placeholder)
