"""Datasets of several classes and of pictures."""

from fractions import Fraction

import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import DataReason, Dataset

THIRD = Fraction(1, 3)
TWO = Dataset.of([[1, 2], [THIRD, 4], [5, 6]], [1, -1, 1], class_names=("a", "b"))


def test_a_third_class_turns_labels_into_class_numbers_and_back():
    three = TWO.with_classes(("a", "b", "c"))
    assert three.labels.tolist() == three.classes.tolist() == TWO.classes.tolist() == [0, 1, 0]
    assert (TWO.label_of(1), three.label_of(1)) == (-1, 1)
    assert three.with_classes(("a", "b")) == TWO


def test_a_class_with_points_cannot_be_dropped():
    three = TWO.with_classes(("a", "b", "c")).relabelled(0, 2)
    with pytest.raises(Refusal, match="one of the 2 classes"):
        three.with_classes(("a", "b"))


def test_flipping_goes_round_the_classes():
    three = TWO.with_classes(("a", "b", "c"))
    assert [three.flipped(1).labels[1], three.flipped(1).flipped(1).labels[1]] == [2, 0]
    assert TWO.flipped(1).labels.tolist() == [1, 1, 1]


def test_a_rule_for_two_classes_refuses_three():
    three = TWO.with_classes(("a", "b", "c"))
    three.require_classes()
    with pytest.raises(Refusal) as refused:
        three.require_both_classes()
    assert refused.value.reason is DataReason.SEVERAL_CLASSES


def test_taking_and_joining_keep_fractions():
    assert TWO.taken([1, 0, 1]).fractions == {(0, 0): THIRD, (2, 0): THIRD}
    assert TWO.taken(slice(1)).joined(TWO.taken(slice(1, None))) == TWO


def test_edits_keep_pictures():
    pictures = Dataset.of([[0, 1, 2, 3]], [1], picture_side=2)
    assert pictures.added([3, 2, 1, 0], -1).without([0]).with_classes("abc").picture_side == 2
    assert pictures != pictures.as_pictures(0)
    with pytest.raises(Refusal, match="3 × 3"):
        pictures.as_pictures(3)
