"""A student who puts a step's numbers into a rule's printed formulas gets that step, in every book."""

import math
import re
import string
from fractions import Fraction

import pytest

from every_rule import RULES
from passive_aggressive import SmallestStep
from perceptron_engine.base.linear import dot
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book

POINTS = Dataset.of([[3, 3], [4, -1], [1, 1], [-2, Fraction(1, 2)], [0, 2]], [1, 1, -1, 1, -1])
ONE_LINE = [name for name, each in RULES.items() if each.has_line and each.visits_one_point]
FUNCTIONS = {"min": min, "max": max, "abs": abs, "σ": lambda score: 1 / (1 + math.exp(-score))}
OPERATORS = {"−": "-", "·": "*", "×": "*", "²": "**2", "≤": "<=", "≥": ">=", "=": "=="} | {
    sign: sign for sign in "+/(),<>"
}


def worked_out(formula, values):
    """Letters side by side are multiplied. A formula with a letter that is not known skips the test."""
    names = sorted([*values, *FUNCTIONS, *OPERATORS], key=len, reverse=True)
    tokens = re.findall("|".join([*map(re.escape, names), r"\d+(?:\.\d+)?", r"\S"]), _with_abs(formula))
    code, follows_value = "", False
    for token in tokens:
        is_value = token in values or token[0].isdecimal()
        if not is_value and token not in names:
            pytest.skip(f"“{token}” in {formula} has no known value")
        code += "*" * (follows_value and (is_value or token == "(" or token in FUNCTIONS))
        code += f"F('{values.get(token, token)}')" if is_value else OPERATORS.get(token, token)
        follows_value = is_value or token in ")²"
    return eval(code, {"F": Fraction, **FUNCTIONS})


def _with_abs(formula):
    return re.sub(r"\|([^|]*)\|", r"abs(\1)", formula)


def letters_at(run, step):
    """What each letter stands for on the page."""
    settings, notation, point = run.settings, run.rule.notation, step.worked.point
    symbols, (w, b) = notation.symbols, step.before
    written = {1: 1, -1: 0 if settings.zero_one else -1}
    length = dot(point.x, point.x) + notation.is_augmented
    values = run.rule.constants_in(string.ascii_letters + "αβγδεζθκλμνξρστφψω") | {
        symbols.product: dot(w, point.x) + b * notation.is_augmented,
        symbols.b: b,
        symbols.label: written[point.y],
        symbols.output: written[-point.y if step.update else point.y],
        symbols.rate: step.eta,
        "e": step.worked.error,
        **{form.replace("x", symbols.x): length for form in ("‖x‖²", "x·x", "xᵀx")},
    }
    return {letter: value for letter, value in values.items() if isinstance(value, int | Fraction)}


def faults_of(settings):
    run, faults = train(POINTS, settings.but(passes=2, max_epochs=None)), set()
    rule = run.rule
    for step in map(run.step, range(1, run.visits + 1)):
        values, worked = letters_at(run, step), step.worked
        wanted = {rule.test_formula: any(test.is_mistake for test in worked.tests)}
        if worked.gains:
            wanted |= {rule.gain_formula: worked.gains[0], rule.rate_formula: True}
        if worked.error is not None:
            wanted[rule.error_formula] = worked.error
        for formula, value in wanted.items():
            if formula and worked_out(formula, values) != pytest.approx(value):
                faults.add(formula)
    return faults


@pytest.mark.parametrize("book", list(Book))
@pytest.mark.parametrize(
    "name", [name for name, each in RULES.items() if each.has_line and each.visits_one_point]
)
def test_the_formulas_give_each_step(name, book):
    settings = following(RULES[name], book)
    for change in ({}, {"bias": False}, {"bias": False, "fixed_bias": Fraction(-1, 2)}, {"zero_one": True}):
        if not settings.refusal_of(**change):
            assert not faults_of(settings.but(**change)), change


def test_a_constant_input_that_is_counted_twice_is_found(monkeypatch):
    formula = "η = (1 − d(wᵀx))/(‖x‖² + 1)"
    monkeypatch.setattr(SmallestStep, "rate_formula", formula)
    assert faults_of(following(RULES["passive-aggressive"], Book.HAYKIN)) == {formula}
