"""The short cuts in painting leave the picture as it would be without them."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest

from perceptron_app.features.train.canvas.panel import Surface
from perceptron_app.plot import rich_text
from perceptron_app.plot.layers import points
from perceptron_app.plot.layers.points import draw_marker
from perceptron_app.plot.layers.stamps import stamp, stamp_all
from perceptron_app.plot.obstacles import Markers, sample_of
from perceptron_app.plot.paragraphs import Paragraphs
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.viewport import Viewport
from perceptron_app.state.presets import preset
from perceptron_app.state.worker import Job
from perceptron_app.text.markup import (
    arithmetic,
    maths,
    or_briefly,
    paragraph,
    quiet,
    stage,
    strong,
    table,
    title,
    with_narrower_heading,
)
from perceptron_app.theme import DARK, LIGHT, Style, tinted
from perceptron_engine.data.plane import Scatter
from perceptron_engine.document.document import Document

STYLE = Style()


def levels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


def painted(paint):
    image = QImage(300, 300, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        paint(Plotter(painter, Viewport.showing((0, 0, 1, 1), 300, 300), STYLE))
    return levels(image)


@pytest.mark.parametrize("colour", ["ink", tinted("#000000", 0.4)])
@pytest.mark.parametrize("width", [1, 3.5, 12])
def test_lines_look_like_those_of_a_round_pen(qapp, colour, width):
    pen, lines = STYLE.pen(colour, width), [QLineF(20.3, 30, 270, 140.6), QLineF(40, 200, 40, 280)]
    quick = painted(lambda plotter: plotter.lines(lines, pen))
    plain = painted(lambda plotter: plotter.use(pen).drawLines(lines))
    assert abs(quick - plain).max() < 80
    assert (255 - quick).sum() == pytest.approx((255 - plain).sum(), rel=0.03)


@pytest.mark.parametrize("ratio", [1, 1.25, 1.5, 2])
def test_stamps_in_a_batch_look_like_single_ones(qapp, ratio):
    pixels = np.random.default_rng(0).uniform(-5, 105, (60, 2))
    looks, chosen = [(5, y, STYLE) for y in (1, -1)], np.arange(60) % 2

    def picture(paint):
        image = QImage(200, 200, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(QColor("grey"))
        with QPainter(image) as painter:
            paint(Plotter(painter, Viewport.showing((0, 0, 1, 1), 100, 100), STYLE))
        return levels(image)

    def one_by_one(plotter):
        for pixel, look in zip(pixels, chosen, strict=True):
            stamp(plotter, QPointF(*pixel), 5, draw_marker, *looks[look])

    batch = picture(lambda plotter: stamp_all(plotter, pixels, 5, draw_marker, looks, chosen))
    assert (batch == picture(one_by_one)).all()


@pytest.mark.parametrize("is_hollow", [False, True])
@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_many_mixes_of_classes_look_as_if_each_were_drawn(qapp, monkeypatch, colours, is_hollow):
    mixes = [*range(1, 1024, 13), 1023]
    piles = [((at % 9, at // 9), n) for at, mix in enumerate(mixes) for n in range(10) if mix >> n & 1]
    places, labels = map(np.array, zip(*piles, strict=True))
    scatter = Scatter((places + 1) / 10, labels, 10)

    def paint(plotter):
        points.paint_markers(plotter.but(style=Style(colours)), scatter, 7, is_hollow)

    coloured_in = painted(paint)
    monkeypatch.setattr(points, "_MANY_MIXES", 1024)
    assert abs(coloured_in - painted(paint)).max() <= 4


@pytest.mark.parametrize(
    "html",
    [
        title("Update 1", "epoch 1") + quiet("Test") + "<hr>" + arithmetic(maths("w = ") + strong("3")),
        table([["a", "b"], [strong("1", "class2"), "2"]]),
        '<table class="ruled" border="1"><tr><td class="sum">1</td><td class="sign">+</td></tr></table>',
    ],
)
def test_text_gets_every_style_rule_that_applies_to_it(qapp, monkeypatch, html):
    def picture(document):
        return painted(
            lambda plotter: rich_text.paint_document(plotter.painter, document, QPointF(), "#000000")
        )

    document = rich_text.document_of(html, STYLE, 300)
    monkeypatch.setattr(rich_text, "_rules", lambda style: [("", rich_text._style_sheet(style))])
    with_every_rule = rich_text.document_of(html, STYLE, 300)
    assert (picture(document) == picture(with_every_rule)).all()


@pytest.mark.parametrize("width", [-1, 120, 290])
@pytest.mark.parametrize(
    ("html", "is_plain"),
    [
        (title("Update 1", maths("x₂ = 3")) + quiet("Test") + arithmetic(maths("w,  b ← 1")), True),
        (with_narrower_heading(title("Update 12", "epoch 3"), 30) + stage("TEST", maths("y ≤ 0")), True),
        (arithmetic(maths("w") + f"<sub>{maths('ŷ')}</sub> e<sup>−m</sup>") + quiet("a<sub>b c</sub>"), True),
        (quiet("a") + "<hr>" + quiet("b"), False),
        (maths("y(w·x + b) = ") + strong("−3") + " &lt; 0<br><b>更新 and so on</b>", True),
        (paragraph("a", "derived") + or_briefly(paragraph("b" * 70, "readout"), "c", 1), True),
        ("two  spaces<br> and one", False),
        (quiet("") + quiet("a"), False),
        ("bare" + quiet("a"), False),
        (quiet(quiet("a")), False),
        ("🙂 <b>a</b> b", False),
    ],
)
def test_plain_paragraphs_look_just_as_in_a_document(qapp, html, is_plain, width):
    def seen(text):
        picture = painted(lambda plotter: text.paint(plotter.painter, QPointF(2.3, 4.6), "#203040"))
        return text.size(), text.idealWidth(), text.toPlainText(), picture.tobytes()

    text = rich_text.laid_out(html, STYLE, width)
    assert isinstance(text, Paragraphs) == is_plain
    assert seen(text) == seen(rich_text.document_of(html, STYLE, width))


@pytest.mark.parametrize("width", range(150, 420, 30))
def test_a_number_is_never_broken(qapp, width):
    numbers = [maths(f"{name}\N{NO-BREAK SPACE}−123.6957") for name in "ABCDE"]
    document = rich_text.fitted(table([numbers]), STYLE, width, 200)
    assert document.size().width() <= width + 1
    assert {document.findBlockByNumber(each).layout().lineCount() for each in range(1, 6)} == {1}
    line = rich_text.fitted(arithmetic("×".join(numbers)), STYLE, width, 200)
    assert line.size().height() < 30


def test_markers_are_counted_in_any_box():
    chance = np.random.default_rng(0)
    pixels = chance.integers(20, size=(300, 2)).astype(float)
    markers = Markers(pixels)
    for box in chance.integers(-2, 22, size=(200, 4)):
        assert markers.within(*box) == ((pixels > box[:2]) & (pixels < box[2:])).all(axis=1).sum()


@pytest.mark.parametrize("classes", [2, 3, 5, 8, 10])
@pytest.mark.parametrize("count", [720, 3000, 60_000])
def test_labels_see_every_class_of_a_crowd_whose_classes_take_turns(classes, count):
    seen = np.bincount(sample_of(np.arange(count) % classes), minlength=classes)
    assert seen.min() > seen.mean() / 2


def on_screen(lab):
    """What was last painted, where `grab` would paint afresh."""
    return levels(lab.window.screen().grabWindow(lab.window.winId()).toImage())


def test_a_dragged_point_is_painted_even_while_its_run_is_late(lab):
    surface, may_go_on = lab.find(Surface), threading.Event()
    lane = lab.bench.run._topic
    QTest.mousePress(surface, Qt.MouseButton.LeftButton, pos=lab.pixel(3, 3))
    lab.settle()
    before = on_screen(lab)
    lab.bench.worker.submit(Job("blocker", lambda job: may_go_on.wait(), bool, bool, lane=lane))
    try:
        lab.bench.run._grace.setInterval(60_000)  # Its expiry would repaint too.
        QTest.mouseMove(surface, lab.pixel(2, 4))
        lab.qtbot.waitUntil(lambda: not surface.parent()._waiting.isActive())
        lab.qtbot.waitUntil(lambda: (on_screen(lab) == levels(lab.window.grab().toImage())).all())
        assert lab.bench.run.is_pending
        assert (on_screen(lab) != before).any()
    finally:
        may_go_on.set()
    QTest.mouseRelease(surface, Qt.MouseButton.LeftButton, pos=lab.pixel(2, 4))
    lab.settle()


@pytest.mark.parametrize("name", ["example-2-1", "digits"])
def test_after_each_change_the_screen_is_what_a_fresh_paint_gives(lab, name):
    bench = lab.bench
    bench.load(Document(board=preset(name)))
    for change in (
        bench.playback.step,
        bench.playback.step,
        lambda: bench.look(averaged=True),
        lambda: bench.look(cell=(0, 0)),
        bench.playback.to_end,
    ):
        lab.settle()
        change()
        lab.settle()
        lab.qtbot.waitUntil(lambda: (on_screen(lab) == levels(lab.window.grab().toImage())).all())
