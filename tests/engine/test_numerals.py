"""Numbers, vectors and parameters as people type them."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_engine.base.numerals import exact_text, parse_decimal, parse_number, parse_numbers, readable
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured, switched
from perceptron_engine.runs.settings import Form
from problems import EXAMPLE


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.3, "0.3"),
        (-0.0, "0"),
        (-2, "−2"),
        (1200, "1200"),
        (Fraction(2, 9), "2/9"),
        (Fraction(1, 1013), "≈0.00098717"),
        (34.62365962451697, "≈34.624"),
        (-17561710.2512, "≈−17561710"),
        (1234567890123.5, "≈1.2346×10¹²"),
        (1e-300, "1×10⁻³⁰⁰"),
    ],
)
def test_numbers_read_as_a_person_writes_them(value, text):
    assert readable(value) == text


@given(st.fractions(-(10**9), 10**9, max_denominator=10**12))
def test_exact_text_loses_nothing(value):
    assert parse_number(exact_text(value)) == value


@pytest.mark.parametrize("text", ["-0.5", "−0.5", "- .5", "-1/2", "－０．５", "-0,5", "-5e-1", " -1 / 2 "])
def test_a_number_can_be_typed_in_many_ways(text):
    assert parse_number(text) == Fraction(-1, 2)


@pytest.mark.parametrize("text", ["", "nan", "inf", "abc", "1/0", "1,000", "1e999", "2²", "1.5½", "①", "1 2"])
def test_what_is_no_clear_number_is_refused(text):
    with pytest.raises(Refusal):
        parse_number(text)


@pytest.mark.parametrize("text", ["(1.5, -2)", "1.5 −2", "1,5; -2", "[3/2，－2]"])
def test_lists(text):
    assert parse_numbers(text) == (Fraction(3, 2), -2)


def test_a_whole_number_shown_in_full_is_not_marked_as_rounded():
    assert readable(-1_800_000_625, 9) == "−1800000625"
    assert readable(1_800_000_625.5, 9) == "≈1800000626"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1½, 10²", ["3/2", "100"]),
        ("-1¼ ⅓", ["-5/4", "1/3"]),
        ("1 1/2, -0 2/3", ["3/2", "-2/3"]),
        ("1 1/2", ["1", "1/2"]),
        ("−1.5 × 10⁻³, 1e-400", ["-0.0015", "1e-400"]),
        ("1,0,0.05", ["1", "0", "0.05"]),
    ],
)
def test_each_number_in_a_list_means_what_was_written(text, values):
    assert parse_numbers(text) == tuple(map(Fraction, values))


@pytest.mark.parametrize("text", ["3², 1", "1₂, 1", "1,000, 2", "1,05 2"])
def test_a_list_that_could_be_misread_is_refused(text):
    with pytest.raises(Refusal):
        parse_numbers(text)


def test_a_tiny_setting_does_not_become_zero():
    with pytest.raises(Refusal, match="too small"):
        parse_decimal("1e-400")


@pytest.mark.parametrize(
    "text",
    [
        *("(3,-3)T", "(3,-3)^T", "(3, -3) ^ t", "[3 -3]ᵀ", "(3,-3)'", "(3,-3)’", "(3,-3)′", "[3; -3]^{T}"),
        *("（３，－３）Ｔ", "【3，-3】ᵀ", "(3、−3)⊤", r"(3,-3)^\top", "(3。0，-3。)"),
    ],
)
def test_a_vector_may_be_transposed_or_full_width(text):
    assert parse_numbers(text) == (3, -3)


@pytest.mark.parametrize("text", ["0。5", "０．５", "。5", "１／２", "0｡5"])
def test_a_chinese_full_stop_is_a_decimal_point(text):
    assert parse_number(text) == Fraction(1, 2)


def test_each_row_may_be_transposed():
    assert parse_numbers("(1,2)T, (3,4)T") == (1, 2, 3, 4)


@pytest.mark.parametrize("text", ["3T", "(3,3)TT", "(3,3)x", "1。2。3"])
def test_other_letters_are_still_refused(text):
    with pytest.raises(Refusal):
        parse_numbers(text)


def test_plain_values_mean_the_same_as_typed_ones():
    settings = Perceptron(form="batch", eta=0.1, w0=np.array([1, 0.5]), seed=np.int64(3), b0="1/3")
    assert (settings.form, settings.eta, settings.w0) == (Form.BATCH, Fraction(1, 10), (1, Fraction(1, 2)))
    assert (
        train(EXAMPLE, Perceptron(form="batch")).visits == train(EXAMPLE, Perceptron(form=Form.BATCH)).epochs
    )


@pytest.mark.parametrize(
    "wrong",
    [
        {"form": "bach"},
        {"eta": "fast"},
        {"eta": float("nan")},
        {"eta": True},
        {"seed": 1.5},
        {"seed": -1},
        {"bias": "no"},
        {"w0": 3},
        {"w0": [1e60]},
        {"eta": None},
        {"max_epochs": 0},
    ],
)
def test_a_wrong_value_is_refused_by_name(wrong):
    with pytest.raises(Refusal) as refusal:
        Perceptron(**wrong)
    assert refusal.value.field == next(iter(wrong))


def test_another_learner_keeps_the_book_and_the_choices_that_it_can_take():
    chosen = configured(Perceptron(), {"book": "haykin", "order": "3,1", "form": "dual", "pocket": True})
    adaline = switched(chosen, Adaline)
    assert adaline == Adaline(order="listed", listed=(3, 1), pocket=True, notation="haykin", tie="negative")
    assert switched(adaline, Perceptron) == chosen.but(form="primal")
