"""Numbers and vectors as students type them."""

from fractions import Fraction

import pytest

from perceptron_engine.base.numerals import parse_number, parse_numbers
from perceptron_engine.base.reasons import Refusal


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
