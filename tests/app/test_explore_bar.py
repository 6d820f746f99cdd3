import pytest
from PySide6.QtWidgets import QPushButton

from perceptron_app.features.train.panels.explore_bar import ExploreBar
from perceptron_app.state.presets import preset


@pytest.mark.parametrize("size", [(1024, 768), (960, 540)])
def test_the_bar_holds_its_buttons_as_they_come_and_go(lab, size):
    lab.window.resize(*size)
    for name in ("held-out", "xor-kernel", "iris-species", "held-out", "example-2-1"):
        lab.bench.load_example(preset(name))
        lab.settle()
        buttons = [each for each in lab.find(ExploreBar).findChildren(QPushButton) if each.isVisible()]
        assert all(each.parentWidget().rect().contains(each.geometry()) for each in buttons), name
    assert len({each.geometry().center().y() for each in buttons}) == 1
