"""Fractions are stacked, matrices bracketed and formulas spaced alike. Their plain text stays a line."""

import re
from fractions import Fraction
from html import unescape

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRect
from PySide6.QtGui import QImage, QPainter

from perceptron_app.features.practice.link import PracticeLink
from perceptron_app.features.train.panels.step_card import StepCard
from perceptron_app.plot.rich_text import document_of, fitted, laid_out
from perceptron_app.text.equation import named
from perceptron_app.text.formulas import FORMULA_SCALE, formula
from perceptron_app.text.markup import (
    FRACTION,
    TALL,
    arithmetic,
    maths,
    matrix,
    solved,
    title,
    with_narrower_heading,
)
from perceptron_app.theme import Style

pytestmark = pytest.mark.usefixtures("qapp")
STYLE = Style()


def plain(html):
    return unescape(re.sub("<[^>]*>", "", html)).replace("\N{NO-BREAK SPACE}", " ")


def ink(text):
    image = QImage(400, 200, QImage.Format.Format_Grayscale8)
    image.fill("white")
    with QPainter(image) as painter:
        text.paint(painter, QPointF(), "#000000")
    return np.frombuffer(image.constBits(), np.uint8).reshape(200, 400) < 160


def bands(is_inked):
    """How many separate stretches have ink."""
    return np.count_nonzero(np.diff(is_inked.astype(int), prepend=0) == 1)


@pytest.mark.parametrize(
    ("text", "stacked", "tall"),
    [
        ("η = 1/3", [("1", "3")], ""),
        ("2×(1/3) − 10/7", [("1", "3"), ("10", "7")], ""),
        ("(−1/3, 2) + (1, 1)", [("1", "3")], "()"),
        ("⌊(R/γ)²⌋", [("R", "γ")], "⌊()⌋"),
        ("(1/3)²", [("1", "3")], "()"),
        ("1/(1 + exp(−s))", [("1", "1 + exp(−s)")], ""),
        ("(1 − y(w·x + b))/(‖x‖² + 1)", [("1 − y(w·x + b)", "‖x‖² + 1")], ""),
        ("exp(−‖x − z‖²/2σ²)", [("‖x − z‖²", "2σ²")], "()"),
        ("[2×3 + 4] / 18", [], ""),
        ("1/" + "7" * 40, [], ""),
    ],
)
def test_a_fraction_is_stacked_and_still_reads_as_a_line(text, stacked, tall):
    html = maths(text)
    assert [tuple(map(plain, parts)) for parts in FRACTION.findall(html)] == stacked
    assert "".join(bracket for bracket, _ in TALL.findall(html)) == tall
    assert (
        plain(html) == laid_out(html, STYLE).toPlainText() == document_of(html, STYLE).toPlainText() == text
    )


@pytest.mark.parametrize("lay_out", [laid_out, document_of])
def test_a_fraction_is_painted_as_a_number_a_bar_and_a_number_within_its_line(lay_out):
    text = lay_out(maths("1/3"), Style(scale=3))
    rows = ink(text).any(axis=1)
    assert bands(rows) == 3
    assert not rows[round(text.size().height()) :].any()


def test_a_slash_in_a_users_name_stays():
    assert not FRACTION.search(named("km/h"))


def test_a_matrix_stands_between_brackets_as_tall_as_its_rows():
    inked = ink(laid_out(matrix([["1", "2"], ["3", "4"]]), Style(scale=2)))
    columns, rows = np.flatnonzero(inked.any(axis=0)), np.flatnonzero(inked.any(axis=1))
    assert inked[rows[0] : rows[-1] + 1, [columns[0], columns[-1]]].all()
    assert not inked[rows[0], (columns[0] + columns[-1]) // 2]


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("y(w·x + b) ≤ 0", r"y(w \cdot x + b) \le 0"),
        ("w ← w + ηyx₃", r"w \leftarrow w + \eta y x_3"),
        ("2x⁽¹⁾ − 3×14 = 0", r"2x^{(1)} - 3 \times 14 = 0"),
    ],
)
def test_rich_text_is_as_wide_as_the_same_formula_from_latex(text, latex):
    width = laid_out(maths(text), STYLE, size=100).idealWidth()
    assert width == pytest.approx(formula(latex).width * FORMULA_SCALE, rel=0.03)


@pytest.mark.parametrize("width", range(180, 400, 20))
def test_a_line_of_working_breaks_before_a_sign(width):
    html = arithmetic(solved("w = (−5.1, −1.4) + 0.25×(7, 4.7)".replace(", ", ",\xa0"), "(1.9,\xa03.3)"))
    document = document_of(html, STYLE, width)
    assert document.size().width() == width
    block = document.firstBlock()
    starts = [block.text()[block.layout().lineAt(line).textStart()] for line in range(block.lineCount())]
    assert set(starts[1:]) <= set("+=")


@pytest.mark.parametrize("height", [200, 30])
def test_a_heading_keeps_clear_of_the_corner_at_any_size(height):
    html = with_narrower_heading(title("Update 1,234,567", "epoch 12,345"), 125)
    inked = ink(fitted(html, STYLE, 280, height))
    assert inked[:, :155].any()
    assert not inked[:, 156:].any()


def test_the_card_stacks_a_third_and_leaves_room_for_its_link(lab):
    board = lab.bench.board
    lab.bench.edit_board(board.with_settings(board.settings.but(eta=Fraction(1, 3))))
    lab.settle()
    lab.keys("Right", "Right")
    words, link = lab.find(StepCard).words, lab.find(PracticeLink)
    assert "w = (1, 1) − 1/3×(1, 1) = (2/3, 2/3)" in lab.words
    assert ("2", "3") in FRACTION.findall(words.html)
    corner = QRect(words.mapFromGlobal(link.mapToGlobal(QPoint())), link.size())
    assert corner.left() >= words.width() - words.corner_width
