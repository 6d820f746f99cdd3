"""The Pictures view, the gallery and the pad, worked with the mouse."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from lesson_texts import fence, script_in, source_of
from perceptron_app import theme
from perceptron_app.export import sheets
from perceptron_app.features.lessons.playing.slide_view import SlideView
from perceptron_app.features.train.exhibits import shown_exhibits
from perceptron_app.features.train.panels.step_card import StepCard
from perceptron_app.features.train.pictures.pixels import PixelsPanel
from perceptron_app.features.train.pixels.sums import picture_sums
from perceptron_app.features.train.slides import Slides
from perceptron_app.plot.pixels import inked, signed
from perceptron_app.state.computations import NO_OVERLAYS
from perceptron_app.state.results import ComputedResults
from perceptron_app.theme import LIGHT, Style
from perceptron_app.views.exhibits import Display
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document
from perceptron_engine.document.view import ViewState
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import LEARNERS
from perceptron_engine.runs.timeline import Unit
from perceptron_resources.digits import digits

LEFT = Qt.MouseButton.LeftButton
TRAINING, TEST = digits().taken(slice(898)), digits().taken(slice(898, None))
RING = [(0.5 + 0.25 * np.sin(turn), 0.5 - 0.4 * np.cos(turn)) for turn in np.linspace(0, 2 * np.pi, 17)]


def ten_digits(updates=None, picture="pictures", **settings):
    return Board(
        dataset=TRAINING,
        test=TEST,
        settings=Multiclass(passes=10, **settings),
        view=ViewState(pictures=(picture,)),
        cursor=Cursor(count=updates),
    )


def threes_and_eights(settings, updates=3):
    kept = np.isin(TRAINING.labels, (3, 8))
    labels = np.where(TRAINING.labels[kept] == 3, 1, -1)
    dataset = Dataset.of(TRAINING.points[kept], labels, class_names=("3", "8"), picture_side=8)
    view = ViewState(pictures=("pictures",))
    return Board(
        dataset=dataset, settings=settings.suited_to(dataset), view=view, cursor=Cursor(count=updates)
    )


def show(lab, board):
    lab.bench.load(Document(board=board))
    lab.settle()


def words(lab):
    return lab.find(PixelsPanel).accessibleDescription()


def layer(lab):
    return lab.find(PixelsPanel).figure.layers[-1].draw


def spot(widget, name):
    widget.repaint()
    return next(spot.area for spot in widget.clicks.areas if spot.name.startswith(name))


def present(lab):
    lab.keys("F5")
    lab.qtbot.waitUntil(
        lambda: theme.current().scale == theme.fitting_scale(1, *lab.window.size().toTuple(), True)
    )
    lab.settle()


def in_window(widget, pixel):
    return widget.mapTo(widget.window(), pixel).toPoint()


def press(lab, name):
    view = lab.find(PixelsPanel)
    QTest.mouseClick(lab.window.windowHandle(), LEFT, pos=in_window(view, spot(view, name).center()))
    lab.settle()


def draw(lab, places, kind=PixelsPanel):
    widget, window = lab.find(kind), lab.window.windowHandle()
    pad = spot(widget, "pad")
    pixels = [in_window(widget, pad.topLeft() + QPointF(x, y) * pad.width()) for x, y in places]
    QTest.mousePress(window, LEFT, pos=pixels[0])
    for pixel in pixels[1:]:
        QTest.mouseMove(window, pixel)
    QTest.mouseRelease(window, LEFT, pos=pixels[-1])
    lab.settle()


def test_the_scores_are_those_of_the_test_and_the_card_adds_pictures(lab):
    show(lab, ten_digits(189))
    lab.keys("Right")
    assert words(lab) == (
        "Under test: 2; says 8 ✗; 0 −1168; 1 2981; 2 4943 true: + x; 3 2299; 4 −6370; "
        "5 −1276; 6 238; 7 −4937; 8 4973 said: − x; 9 −1683"
    )
    card = lab.find(StepCard).words
    assert card.html.count("<img") == 6
    assert re.search(r"w2 ← w2 \+ x.*w8 ← w8 − x", " ".join(card.text().split()))


def test_the_card_shows_the_weights_before_the_picture_and_the_weights_after():
    frame = ComputedResults(Document(board=threes_and_eights(Perceptron(), 2))).frame
    three, eight = frame.samples.x[:2]
    limit = max(np.abs(three).max(), np.abs(three - eight).max())
    pictures = signed(three, limit), inked(eight, 0, 16), signed(three - eight, limit)
    assert re.findall("<img[^>]*>", picture_sums(frame)) == [each.markup() for each in pictures]


def test_all_the_classes_share_one_colour_scale(lab):
    show(lab, ten_digits(190))
    weights = np.array([unit.w for unit in lab.bench.frame.weights], float)
    levels = np.array([list(tile.pixels.levels) for tile in layer(lab).tiles]) - 127
    assert levels == pytest.approx(127 * weights / np.abs(weights).max(), abs=0.51)
    assert QColor(layer(lab).tiles[0].pixels.image(LIGHT).pixel(0, 0)) == QColor(LIGHT.paper)


def test_one_against_all_marks_each_unit_that_was_corrected(lab):
    show(lab, ten_digits(1, multiclass="one-vs-all"))
    assert [tile.tag for tile in layer(lab).tiles] == ["✓ + x", *["− x"] * 9]
    assert "Likewise for 2, 3, 4, 5, 6, 7, 8, 9." in lab.words


def test_the_first_beat_gives_nothing_away(lab):
    show(lab, ten_digits().but(cursor=Cursor(count=189, in_two_beats=True)))
    before = [tile.pixels for tile in layer(lab).tiles]
    lab.keys("Right")
    assert words(lab) == "Under test: 2; says ?; 0; 1; 2; 3; 4; 5; 6; 7; 8; 9"
    assert [tile.pixels for tile in layer(lab).tiles] == before
    assert "<img" not in lab.find(StepCard).words.html
    lab.keys("Right")
    assert "8 4973 said" in words(lab)


def test_the_average_has_its_own_weights(lab):
    show(lab, ten_digits(average=True))
    press(lab, "Averaged")
    run = lab.bench.frame.run
    average = np.array([unit.w for unit in run.average(run.visits).weights], float)
    assert np.array(layer(lab).scoring.weights) == pytest.approx(average)
    press(lab, "Last")
    assert np.array_equal(layer(lab).scoring.weights, np.array([unit.w for unit in run.final], float))


@pytest.mark.parametrize("learner", LEARNERS.values())
def test_every_learner_shows_pictures_and_reads_the_pad(lab, learner):
    show(lab, threes_and_eights(learner(passes=2)))
    draw(lab, RING)
    assert re.fullmatch(r"What it sees; says ([38]);.*\d.*; Your drawing: says \1", words(lab))
    lab.view("Gallery")
    assert (
        words(lab) == f"Training mistakes: {len(lab.bench.frame.mistakes)} of {len(lab.bench.board.dataset)}"
    )


def test_the_gallery_pages_through_the_mistakes_and_leads_to_their_scores(lab):
    show(lab, ten_digits())
    lab.view("Gallery")
    assert words(lab) == "Test mistakes: 86 of 899"
    mistakes, view = layer(lab).indices, lab.find(PixelsPanel)
    press(lab, "▶")
    start = lab.bench.board.view.gallery_start
    assert start > 0
    press(lab, "Picture")
    assert lab.find(PixelsPanel) is not view
    assert layer(lab).scoring.answers.subject.picture == TEST.taken([mistakes[start]])
    assert re.match(rf"Chosen: {TEST.labels[mistakes[start]]}; says \d ✗", words(lab))
    press(lab, "✕")
    assert words(lab).startswith("Under test")


def test_the_gallery_shows_a_cell_of_the_confusion_table(lab):
    show(lab, ten_digits(189, "gallery"))
    lab.bench.look(panel="test", cell=(1, 8))
    lab.settle()
    assert words(lab) == "True 1, said 8 (44 of 899)"
    press(lab, "All mistakes")
    assert words(lab) == "Test mistakes: 225 of 899"


def test_a_drawing_is_read_and_outlasts_a_step_a_language_and_a_save(lab):
    show(lab, ten_digits())
    draw(lab, RING)
    assert words(lab).startswith("What it sees; says 0;")
    drawing = lab.bench.board.view.drawing
    lab.keys("Left")
    assert re.fullmatch("Under test.*Your drawing: says 0", words(lab))
    press(lab, "Its scores")
    assert words(lab).startswith("What it sees; says 0;")
    assert decode(b"".join(encode(lab.bench.document)), "drawn").board.view.drawing == drawing
    lab.window.choose_language("zh")
    lab.settle()
    assert layer(lab).scoring.answers.drawn.answer.said == 0


def test_a_small_drawing_in_a_corner_reads_the_same_and_clear_removes_it(lab):
    show(lab, ten_digits())
    draw(lab, [(0.55 + 0.4 * x, 0.4 * y) for x, y in RING])
    assert words(lab).endswith("Your drawing: says 0")
    press(lab, "Clear")
    assert lab.bench.board.view.drawing == ()
    assert "Your drawing" not in words(lab)


def test_a_full_pad_says_so(lab):
    board = ten_digits()
    show(lab, board.but(view=board.view.but(drawing=(((1, 1),) * 1495,))))
    draw(lab, RING)
    assert [len(stroke) for stroke in lab.bench.board.view.drawing] == [1495, 5]
    assert "The pad is full" in lab.words


def test_the_pad_works_while_presenting(lab):
    show(lab, ten_digits())
    present(lab)
    draw(lab, RING)
    assert words(lab).endswith("Your drawing: says 0")


def test_the_pad_works_on_a_slide(lab):
    files = {"digits.perceptron": b"".join(encode(Document(board=ten_digits())))}
    markdown = "## Digits\n" + fence("document: digits.perceptron", "show: [card]")
    lab.lesson.start(script_in(source_of(markdown, files)))
    present(lab)
    draw(lab, RING, SlideView)
    assert shown_exhibits(lab.bench, Display())[0].figure.layers[-1].draw.description().endswith("says 0")
    assert lab.bench.board.view.turn == ViewState().turn


def test_the_run_is_exported_in_the_chosen_view():
    results = ComputedResults(Document(board=ten_digits()))
    slides = Slides(results.document.board, results.plane, results.frame.run, NO_OVERLAYS)
    page = slides.pages(Unit.UPDATE, 190, 190)[0]()
    svg = sheets.svg(page, QSize(1280, 720)).decode()
    assert svg.count("<image") == 1 + 10 + 6
    assert "true: + x" in svg
    assert "Draw your own" not in svg


@pytest.mark.parametrize("picture", ["pictures", "gallery"])
@pytest.mark.parametrize("size", [QSize(40, 30), QSize(900, 90), QSize(120, 900), QSize(640, 480)])
def test_the_views_paint_at_any_size(picture, size):
    board = ten_digits(190, picture, average=True)
    board = board.but(view=board.view.but(drawing=(((5, 5),),), gallery_start=10**6))
    (plot,) = shown_exhibits(ComputedResults(Document(board=board)), Display())
    image = sheets.image(lambda painter, size, _: plot.paint(painter, size, Style()), size)
    assert len(set(np.frombuffer(image.constBits(), np.uint32))) > 1


def test_a_cleared_drawing_never_stands_in_for_the_next(lab):
    show(lab, ten_digits())
    draw(lab, RING)
    press(lab, "Clear")
    lab.bench.look(drawing=(((500, 100), (500, 900)),))
    assert "Your drawing" not in words(lab)
    lab.settle()
    assert words(lab).endswith("Your drawing: says 1")


def test_the_keys_stay_with_the_view_when_pictures_are_opened(lab):
    show(lab, ten_digits())
    assert lab.find(PixelsPanel).hasFocus()
