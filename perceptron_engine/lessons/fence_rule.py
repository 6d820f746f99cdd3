"""The keys of a fence that choose and set a learner: the options of `train`, and what a book decides."""

from typing import Any

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.base.record import Declared, declared
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.rules.registry import LEARNERS, OptionReason, all_options, configured, why_unsuited
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Book, Order

from .entries import Entries
from .values import NONE, Value, as_list, as_text, as_word, key_of, typed

UNNAMED = ("listed", "notation", "held_listed", "held_alpha")
"""The first two follow from `order` and `book`."""


def parameters() -> dict[str, Declared]:
    """Those of every learner, by key. Lessons that say `threshold` mean the margin, in any book."""
    found = {
        key_of(name): each
        for kind in LEARNERS.values()
        for name, each in declared(kind).items()
        if name not in UNNAMED
    }
    return found | {"margin": found["threshold"]}


def rule_keys() -> list[str]:
    return ["learner", "book", *parameters(), *(f"no-{key}" for key in _switches())]


def _switches() -> list[str]:
    """Those that the command line turns off with --no-NAME."""
    return [key for key, each in parameters().items() if each.kind is bool and each.default]


def _flat(value: Value) -> list[str]:
    rows = [as_list(item) if isinstance(item, list) else [item] for item in as_list(value)]
    return [as_text(cell) for row in rows for cell in row]


def _option(value: Value, parameter: Declared) -> Any:
    if parameter.name == "order":
        is_word = isinstance(value, str) and not value[:1].isdigit()
        return as_word(value, set(Order) - {Order.LISTED}) if is_word else _flat(value)
    if parameter.is_list:
        return _flat(value)
    if parameter.is_optional and value == NONE:
        return None
    return (
        as_word(value, parameter.parameter.choices) if parameter.kind is str else typed(value, parameter.kind)
    )


def with_rule(settings: Learner, entries: Entries, dataset: Dataset) -> Learner:
    given = {each.name: _option(entries[key], each) for key, each in parameters().items() if key in entries}
    for key in _switches():
        if f"no-{key}" in entries:
            given[parameters()[key].name] = not typed(entries[f"no-{key}"], bool)
    if "threshold" in given:
        given["margin"] = given.pop("threshold")
    options = {name: value for name, value in given.items() if name in all_options()}
    for key, known in (("learner", LEARNERS), ("book", Book)):
        if key in entries:
            options[key] = as_word(entries[key], known)
    settings = configured(settings, options)
    rest = {name: value for name, value in given.items() if name not in options}
    for name in rest.keys() - declared(type(settings)).keys():
        raise Refusal(OptionReason.NOT_TAKEN, name, learner=settings.title)
    if refusal := why_unsuited(type(settings), dataset):
        raise refusal
    return settings.but(**rest)
