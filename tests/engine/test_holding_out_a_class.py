import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.holding_out import HoldOutReason, hold_out

SORTED = Dataset.of([[n, 1] for n in range(6)], [0, 0, 1, 1, 2, 2], (), ("ant", "bee", "cow"))


@pytest.mark.parametrize("count", [2, 3, 5])
def test_the_last_rows_may_not_take_a_whole_class(count):
    with pytest.raises(Refusal, match=r"class “cow”.*at most 1") as refused:
        hold_out(SORTED, count)
    assert refused.value.reason is HoldOutReason.WHOLE_CLASS


def test_one_training_point_of_each_class_is_enough():
    assert hold_out(SORTED, 1).training.classes.tolist() == [0, 0, 1, 1, 2]
