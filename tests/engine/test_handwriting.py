"""Strokes as pictures, and the digits that ship with the product."""

import numpy as np
import pytest
from sklearn.datasets import load_digits

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.handwriting import MOST_PLACES, handwriting_of, sample_of
from perceptron_engine.document.view import ViewState
from perceptron_resources.digits import digits

SEVEN = (((0, 0), (120, 0), (50, 200)), ((40, 100), (110, 100)))


def moved(strokes, factor, across, down):
    return tuple(tuple((factor * x + across, factor * y + down) for x, y in stroke) for stroke in strokes)


def extent(picture, axis):
    inked = np.flatnonzero(picture.max(axis=axis) > picture.max() / 2)
    return inked[-1] - inked[0] + 1


def rings_and_hooks():
    """Written like MNIST: 20 pixels high in 28, about the centre of their ink, with a pen of 3."""
    y, x = np.mgrid[:28, :28] + 0.5
    ring = np.abs(np.hypot(x - 14, y - 14) - 8.5) < 1.5
    hook = np.zeros((28, 28))
    hook[7:10, 3:19] = hook[7:27, 16:19] = 1
    return 255.0 * np.array([ring, hook, hook[::-1, ::-1]] * 5).reshape(15, -1)


def test_a_drawing_is_written_like_the_digits():
    points = digits().points
    picture = handwriting_of(sample_of(digits())).picture(SEVEN)
    assert set(picture) <= set(range(17))
    assert picture.max() == 16
    assert extent(picture.reshape(8, 8), 1) == 8
    assert not picture.reshape(8, 8)[:, [0, 7]].any()
    assert np.percentile(points.sum(axis=1), 5) < picture.sum() < np.percentile(points.sum(axis=1), 95)


@pytest.mark.parametrize("pictures", [sample_of(digits()), rings_and_hooks()], ids=["8", "28"])
def test_size_and_place_make_no_difference(pictures):
    handwriting = handwriting_of(pictures)
    assert np.array_equal(handwriting.picture(SEVEN), handwriting.picture(moved(SEVEN, 4, 300, 150)))


def test_a_margin_and_the_centre_of_mass_are_kept_where_the_data_keeps_them():
    picture = handwriting_of(rings_and_hooks()).picture(SEVEN).reshape(28, 28)
    middles = np.arange(28) + 0.5
    assert picture.max() == 255
    assert extent(picture, 1) in (19, 20, 21)
    for axis in (0, 1):
        assert picture.sum(axis=axis) @ middles / picture.sum() == pytest.approx(14, abs=0.3)


def test_any_range_of_ink_gives_the_same_picture():
    pictures = sample_of(digits())
    usual = handwriting_of(pictures).picture(SEVEN)
    assert handwriting_of(16 - pictures).picture(SEVEN) == pytest.approx(16 - usual, abs=1)
    assert handwriting_of(pictures / 8 - 1).picture(SEVEN) == pytest.approx(usual / 8 - 1, abs=0.07)


@pytest.mark.parametrize("strokes", [(((5, 5),),), (((0, 9), (900, 9)),), (((9, 0), (9, 900)),)])
@pytest.mark.parametrize("pictures", [sample_of(digits()), np.zeros((3, 16)), np.eye(4)], ids=["8", "4", "2"])
def test_a_dot_or_a_straight_line_stays_in_range(pictures, strokes):
    picture = handwriting_of(pictures).picture(strokes)
    assert picture.shape == pictures[0].shape
    assert 0 <= picture.min() <= picture.max() <= max(1, pictures.max())


@pytest.mark.parametrize("drawing", [((),), (((0, 1001),),), (((1, 1),) * (MOST_PLACES + 1),)])
def test_a_view_refuses_a_drawing_past_its_limits(drawing):
    with pytest.raises(Refusal, match="drawing holds"):
        ViewState(drawing=drawing)


def test_the_digits_are_scikit_learns_in_its_order():
    shipped, theirs = digits(), load_digits()
    assert np.array_equal(shipped.points, theirs.data)
    assert [int(shipped.class_names[number]) for number in shipped.classes] == theirs.target.tolist()
    assert shipped.picture_side == 8
