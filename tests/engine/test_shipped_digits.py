"""The digits that ship with the product."""

import numpy as np
from sklearn.datasets import load_digits

from perceptron_resources.digits import digits


def test_the_digits_are_scikit_learns_in_its_order():
    shipped, theirs = digits(), load_digits()
    assert np.array_equal(shipped.points, theirs.data)
    assert [int(shipped.class_names[number]) for number in shipped.classes] == theirs.target.tolist()
    assert shipped.picture_side == 8
