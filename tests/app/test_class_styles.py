"""Ten classes can be told apart, and read, in both themes."""

import pytest
from PySide6.QtGui import QColor

from perceptron_app.controls.basic import class_icon
from perceptron_app.theme import DARK, LIGHT, Style


def luminance(colour):
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_every_class_colour_reads_on_every_region(palette):
    inks = [palette.of_number(number) for number in range(10)]
    assert len(set(inks)) == 10
    for ink in inks:
        for fill in [palette.paper, palette.backdrop, *map(palette.side_of_number, range(10))]:
            low, high = sorted(map(luminance, (ink, fill)))
            assert (high + 0.05) / (low + 0.05) >= 4.5, (ink, fill)


def test_every_class_has_its_own_shape(qapp):
    masks = [class_icon(number, Style()).pixmap(64).toImage().createAlphaMask() for number in range(10)]
    assert len({bytes(mask.constBits()) for mask in masks}) == 10
