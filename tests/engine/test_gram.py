import numpy as np
import pytest

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples
from perceptron_engine.learners.perceptron.dual import gram
from perceptron_engine.rules import dot
from perceptron_engine.runs.settings import Lift


@pytest.mark.parametrize("lift", list(Lift))
@pytest.mark.parametrize("places", [1, 17])
def test_a_gram_entry_is_the_exact_product(lift, places):
    samples = Samples(Dataset.of(np.random.default_rng(0).normal(size=(2, 5)).round(places), [1, -1]), lift)
    for i, j in ((0, 0), (0, 1)):
        assert gram(samples, i, j) == dot(samples.row(i), samples.row(j))
