"""The rule’s settings: a form made from the parameters that the learner declares."""

from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from PySide6.QtWidgets import QLabel

from perceptron_app.controls.basic import column
from perceptron_app.controls.form import FRACTION, FRACTIONS, WHOLE, WHOLES, Format, RecordForm, optional
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.numerals import exact_text, parse_number
from perceptron_engine.base.record import Declared, Section, declared
from perceptron_engine.document.view import Measure
from perceptron_engine.rules.registry import LEARNERS, switched, why_unsuited
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Form, Order
from perceptron_engine.runs.timeline import Schedule

from .panels.book_selector import BookSelector
from .panels.feature_chooser import FeatureChooser

_FORMATS = {
    (Fraction, False): FRACTION,
    (Fraction, True): FRACTIONS,
    (int, False): WHOLE,
    (int, True): WHOLES,
}
"""By the kind of value, and whether it is a list."""
_NEGATED: Format = (lambda text: -parse_number(text), lambda value: exact_text(-value))

_SPREAD_OUT = ("form", "order")
_FIRST = (Section.FORM, Section.ORDER)
"""The sections that need no heading."""


def _headings() -> dict[Section, str]:
    return {
        Section.RATE: tr("Each correction"),
        Section.CORRECTION: tr("Each correction"),
        Section.READING: tr("The result"),
        Section.START: tr("Start and stop"),
        Section.LIMIT: tr("Start and stop"),
        Section.BOOK_RULE: tr("The book’s conventions"),
        Section.BOOK_NOTATION: tr("The book’s conventions"),
    }


def on_the_sheet(kind: type[Learner]) -> list[Declared]:
    """The rate has its own slider."""
    captioned = (each for each in declared(kind).values() if each.parameter.caption and each.name != "eta")
    return sorted(captioned, key=lambda each: (each.parameter.section not in _FIRST, each.parameter.section))


def caption_of(each: Declared) -> str:
    """A fixed bias is typed as the books give it: as the threshold θ = −b."""
    return tr("Fixed threshold θ") if each.name == "fixed_bias" else tr(each.parameter.caption)


def applies(each: Declared, settings: Learner) -> bool:
    """Whether it matters under these settings, and can be changed."""
    example = each.parameter.example
    changes = settings.bias_fixed_at(Fraction(1)) if each.name == "fixed_bias" else {each.name: example}
    is_refused = None not in changes.values() and settings.refusal_of(**changes) is not None
    return each.parameter.applies(settings) and not (
        is_refused and getattr(settings, each.name) == each.default
    )


class _RuleForm(NamedTuple):
    form: RecordForm
    headings: dict[QLabel, list[Declared]]


class RuleSheet(SetupPanel):
    form: RecordForm

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._forms: dict[type[Learner], _RuleForm] = {}
        self._layout = column()
        self.setLayout(self._layout)
        self.refresh()

    def _new_form(self, kind: type[Learner]) -> _RuleForm:
        form = RecordForm(lambda: self.bench.board.settings, self._change, self._companions)
        titles = {each: tr(each.title) for each in LEARNERS.values()}
        form.add_switch(tr("Learner"), titles, kind, self._switch).objection = self._objection
        if not kind.learns_hidden_units:
            form.add_control(tr("Features"), FeatureChooser(self.bench))
            form.add_control(tr("Book"), BookSelector(self.bench))
        headings = {}
        for text, group in groupby(on_the_sheet(kind), lambda each: _headings().get(each.parameter.section)):
            fields = list(group)
            if text:
                headings[form.add_heading(text)] = fields
            for each in fields:
                _add_field(form, each)
        return _RuleForm(form, headings)

    def _objection(self, kind: type[Learner]) -> str:
        refusal = why_unsuited(kind, self.bench.board.dataset)
        return explain(refusal) if refusal else ""

    def _switch(self, kind: type[Learner]) -> None:
        board = self.bench.board
        if type(board.settings) is not kind:
            settings = switched(board.settings, kind).suited_to(board.dataset)
            if kind.learns_hidden_units and board.view.panel == "log":
                board = board.but(view=board.view.but(panel="neuron", measure=Measure.LOSS))
            self.bench.edit_board(board.with_settings(settings))

    def _companions(self, key: str, value: Any) -> dict[str, Any]:
        """What else has to change for this choice to make sense."""
        board = self.bench.board
        if (key, value) == ("bias", False):
            return {"b0": Fraction(0)}
        if key == "fixed_bias":
            return board.settings.bias_fixed_at(value)
        if key == "form":
            has_alpha0 = "alpha0" in declared(type(board.settings))
            changes: dict[str, Any] = {"alpha0": ()} if has_alpha0 and value is not Form.DUAL else {}
            return changes | {"order": Order.CYCLIC} if value is Form.BATCH else changes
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
        if kind not in self._forms:
            self._forms[kind] = self._new_form(kind)
            self._layout.addWidget(self._forms[kind].form)
        self.form, headings = self._forms[kind]
        for form, _ in self._forms.values():
            form.setVisible(form is self.form)
        if not self.form.refresh():
            return
        shown = {each.name: applies(each, settings) for each in on_the_sheet(kind)}
        for name, is_shown in shown.items():
            self.form.show_field(name, is_shown)
        for heading, fields in headings.items():
            heading.setVisible(any(shown[each.name] for each in fields))


def _add_field(form: RecordForm, each: Declared) -> None:
    parameter, caption = each.parameter, caption_of(each)
    if each.name == "fixed_bias":
        form.add_text(each.name, caption, optional(_NEGATED), tr("none, or θ = −b"))
    elif parameter.choices:
        add = form.add_choices if each.name in _SPREAD_OUT else form.add_choice
        add(each.name, caption, {value: tr(text) for value, text in parameter.choices.items()})
    elif each.kind is bool:
        form.add_check(each.name, caption)
    else:
        kind = _FORMATS[each.kind, each.is_list]
        placeholder = tr(parameter.placeholder) if parameter.placeholder else ""
        form.add_text(each.name, caption, optional(kind) if each.is_optional else kind, placeholder)
