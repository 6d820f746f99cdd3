import numpy as np
import pytest

from perceptron_engine.base.linear import dot
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.data.samples import Samples


@pytest.mark.parametrize("lift", [lift for lift in Lift if lift is not Lift.HIDDEN])
@pytest.mark.parametrize("places", [1, 17])
def test_a_gram_entry_is_the_exact_product(lift, places):
    samples = Samples(Dataset.of(np.random.default_rng(0).normal(size=(2, 5)).round(places), [1, -1]), lift)
    for i, j in ((0, 0), (0, 1)):
        assert samples.gram(i, j) == dot(samples.row(i), samples.row(j))
