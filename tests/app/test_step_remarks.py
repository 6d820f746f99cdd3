import re
from fractions import Fraction

import pytest

from perceptron_app.learners.registry import presenter_of
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book
from perceptron_engine.runs.timeline import Unit
from problems import EXAMPLE


def remark(update, book=Book.LI_HANG, **options):
    settings = following(Perceptron(), book).but(**options)
    run = train(EXAMPLE, settings)
    step = Frame(run, run.place(Unit.UPDATE, update)).step
    return " ".join(re.sub(r"<[^>]*>", "", presenter_of(settings).working(run, step).remark()).split())


@pytest.mark.parametrize(("book", "zero"), [(Book.LI_HANG, "w = 0"), (Book.HAYKIN, "w₁ = w₂ = 0")])
def test_w_is_called_zero_only_where_it_leaves_out_the_bias(book, zero):
    assert remark(4, book) == f"Now {zero}, so there is no line."


def test_a_point_is_too_close_only_with_a_threshold():
    assert "exactly on the line" in remark(1, b0=Fraction(-19))
    assert "too close" in remark(1, threshold=Fraction(20))
