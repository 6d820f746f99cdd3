"""Names two set-ups by what differs between them."""

from typing import Any

from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.base.reasons import Translate, translatable
from perceptron_engine.base.record import Declared, Section, declared
from perceptron_engine.data.features import Lift
from perceptron_engine.runs.notation import book_of
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import BOOK_NAMES

_YES_OR_NO = {True: translatable("yes"), False: translatable("no")}
_DEFAULT = translatable("default")
_LIFTS = {
    Lift.NONE: translatable("Plain features"),
    Lift.PRODUCT: "+ x₁x₂",
    Lift.RADIUS: "+ x₁² + x₂²",
    Lift.QUADRATIC: "+ x₁², x₁x₂, x₂²",
    Lift.HIDDEN: translatable("Hidden units"),
}


def names_by_difference(first: Learner, second: Learner, translate: Translate = str) -> tuple[str, str]:
    """Both are empty if nothing differs.

    >>> from perceptron_engine.rules.perceptron import Perceptron
    >>> names_by_difference(Perceptron(), Perceptron(eta="0.1"))
    ('η = 1', 'η = 0.1')
    """
    names = _name(first, second, translate), _name(second, first, translate)
    if not any(names):
        return names
    return names[0] or translate(first.title), names[1] or translate(second.title)


def _name(own: Learner, other: Learner, translate: Translate) -> str:
    parts = []
    if type(own) is not type(other):
        parts.append(translate(own.title))
    book, other_book = book_of(own), book_of(other)
    are_other_books = bool(book and other_book and book is not other_book)
    if book and are_other_books:
        parts.append(translate(BOOK_NAMES[book]))
    if own.learns_hidden_units:
        if own.hidden and own.hidden != other.hidden:
            parts.append(f"{translate(_LIFTS[Lift.HIDDEN])} {readable_vector(own.hidden)}")
    elif own.lift is not other.lift or (own.lift is Lift.HIDDEN and own.hidden != other.hidden):
        units = f" {readable_vector(own.hidden)}" if own.lift is other.lift else ""
        parts.append(translate(_LIFTS[own.lift]) + units)
    for each in declared(type(own)).values():
        is_the_books = each.parameter.section >= Section.BOOK_RULE and each.name != "threshold"
        if are_other_books and is_the_books:
            continue
        if each.parameter.caption and each.parameter.applies(own) and _differs(each, own, other):
            parts.append(_setting(each, getattr(own, each.name), translate))
    return " · ".join(parts)


def _differs(each: Declared, own: Learner, other: Learner) -> bool:
    """A parameter that the other lacks, or does not use, counts once it is changed."""
    value, others = getattr(own, each.name), declared(type(other)).get(each.name)
    if others is None or not others.parameter.applies(other):
        return bool(value != each.default or each.name == own.chosen_by)
    if type(own) is not type(other) and each.parameter.section is Section.LIMIT:
        return bool(value and value != getattr(other, each.name))
    return bool(value != getattr(other, each.name))


def _setting(each: Declared, value: object, translate: Translate) -> str:
    parameter = each.parameter
    if each.name == "eta":
        return f"η = {_value(each, value, translate)}"
    if parameter.choices and parameter.section < Section.BOOK_RULE:
        return translate(parameter.choices[value])
    return f"{translate(parameter.caption)}: {_value(each, value, translate)}"


def _value(each: Declared, value: Any, translate: Translate) -> str:
    if each.parameter.choices:
        return translate(each.parameter.choices[value])
    if each.kind is bool:
        return translate(_YES_OR_NO[value])
    if value is None or value == ():
        return translate(each.parameter.placeholder or _DEFAULT)
    return readable_vector(value) if each.is_list else readable(value)
