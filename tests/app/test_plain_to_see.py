"""Nothing covers the points or the box, and nothing changes without a word."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QImage, QPainter

from perceptron_app import theme
from perceptron_app.features.train.figures.plane import train_figure
from perceptron_app.features.train.tabs.confusion import confusion_table
from perceptron_app.features.train.tabs.dual import DualPanel
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.plot.plotter import Plotter
from perceptron_app.text.markup import shortened
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book


@pytest.mark.parametrize("title", ["Clouds, logistic unit", "Iris, three species", "Ring, Gaussian kernel"])
def test_the_box_covers_no_point_and_no_label_covers_the_box(lab, title):
    lab.preset(title)
    lab.pace("Go to the end")
    figure = train_figure(lab.bench.board, lab.bench.plane, lab.bench.frame)
    image = QImage(610, 500, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        plotter = Plotter(painter, figure.viewport(610, 500), theme.current())
        figure.layers[-1].draw(plotter)
    box, *labels = plotter.obstacles.labels
    assert labels
    assert not any(box.intersects(label) for label in labels)
    assert not any(box.contains(plotter.view.pixel(*point)) for point in lab.bench.plane.points)


def test_a_third_class_says_what_it_replaced_beside_the_canvas(lab):
    lab.preset("XOR, polynomial kernel")
    kernel = lab.bench.board.settings
    lab.keys("3")
    lab.click_at(0, 0)
    assert "Ctrl+Z brings it back" in lab.words
    canvas = QRect(lab.canvas.mapTo(lab.window, QPoint()), lab.canvas.size())
    assert not lab.window.notice.geometry().intersects(canvas)
    lab.keys("Ctrl+Z")
    assert lab.bench.board.settings == kernel


def test_a_third_class_ends_a_comparison_of_two_class_learners(lab):
    lab.preset("Perceptron and Adaline")
    before = lab.bench.board
    lab.bench.edit_board(before.with_points(before.dataset.with_classes(("A", "B", "C"))))
    lab.settle()
    assert lab.bench.board.rival is None
    assert "the comparison has ended" in lab.words
    lab.keys("Ctrl+Z")
    assert lab.bench.board.rival == before.rival


def test_the_canvas_holds_still_for_a_third_class_and_for_test_points(lab):
    def place():
        return lab.canvas.mapTo(lab.window, QPoint()), lab.canvas.size()

    before = place()
    lab.keys("3")
    lab.click_at(1, 4)
    assert not lab.window.notice.is_showing
    lab.command("Clicks add test points")
    lab.click_at(2, 4)
    assert place() == before


def test_the_confusion_table_uses_the_books_labels(lab):
    board = lab.bench.board
    lab.bench.edit_board(board.with_settings(following(board.settings, Book.HAGAN).but(average=True)))
    lab.settle()
    lab.tab("Test")
    table = confusion_table(lab.bench)
    assert [table._labels[number][0] for number in (0, 1)] == ["● 1", "■ 0"]


def test_a_table_opens_on_the_features_that_separate_its_classes(lab, tmp_path):
    rows = [
        f"{n % 5},{n // 10 * 9 + n % 2},{n % 2},{n // 10 * 7 + n % 3},{'pqr'[n // 10]}" for n in range(30)
    ]
    path = tmp_path / "kinds.csv"
    path.write_text("\n".join(["a,b,c,d,kind", *rows]))
    lab.window.dialogs.open(path)
    lab.settle()
    lab.keys("Return")
    assert lab.bench.board.view.axes == (1, 3)


def test_a_shortened_name_keeps_its_bracket():
    assert shortened("z(flipper_length_mm)", 9) == "z(flipper…)"


def test_the_vote_is_summed_for_a_point(lab):
    lab.preset("Example 2.1, voted")
    lab.pace("Go to the end")
    votes = "2×(+1) + 3×(+1) + 3×(+1) + 1×(−1) + 2×(+1) + 3×(+1) + 4×(−1) = 8"
    assert f"Vote at x₃, count × sign: {votes} ⇒ says +1: wrong" in lab.words
    lab.bench.select(0)
    lab.settle()
    assert "Vote at x₁" in lab.words
    assert "= 16 ⇒ says +1: correct" in lab.words


def test_a_small_kernel_matrix_needs_no_scrolling(lab):
    lab.window.resize(1280, 700)
    lab.preset("XOR, polynomial kernel")
    lab.tab("Dual")
    panel = lab.find(DualPanel)
    lab.type_into(panel.field, "2, 0, 1/3, 1")
    assert panel.table.verticalScrollBar().maximum() == 0


def test_a_diverging_loss_has_a_logarithmic_axis(lab):
    lab.preset("Adaline, too large a rate")
    chart = lab.find(ChartView).chart
    assert chart.is_logarithmic
    assert np.ptp(np.log10(chart.series[0].y)) > 20
