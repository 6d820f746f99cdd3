from fractions import Fraction

import numpy as np
import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured, switched
from perceptron_engine.runs.settings import Form
from problems import EXAMPLE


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
