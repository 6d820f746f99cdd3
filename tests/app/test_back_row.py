"""What must stay plain to see on a small screen, and in the dark theme."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QColor

from fonts import need_chinese_font
from perceptron_app.features.moons.figures import handle_place
from perceptron_app.plot.chart import Series, told_apart
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.plot.figure import Role
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.shell.notice import Progress
from perceptron_app.shell.pages import Pages
from perceptron_app.shell.search import Index
from perceptron_app.state.worker import Job
from perceptron_app.theme import DARK, LIGHT, mixed
from perceptron_engine.moons.studies import Study

NEWS = "Your changes are kept under File > Recover unsaved work."


@pytest.fixture
def small(lab):
    lab.window.resize(1024, 768)
    lab.settle()
    return lab


def area_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def assert_in_top_row(lab, widget):
    pages = lab.find(Pages)
    assert widget.isVisible()
    for other in (lab.window.menuBar(), pages.tabs.bar, pages.search, pages.tabs.stack):
        assert not area_of(other).intersects(widget.geometry())


@pytest.mark.parametrize("page", ["Train", "Double moon", "Bayes"])
def test_a_notice_covers_nothing(small, page):
    small.tab(page)
    small.bench.told.emit(NEWS)
    assert_in_top_row(small, small.window.notice)


def test_a_notice_too_long_for_the_top_row_stays_off_the_moons(small):
    small.tab("Double moon")
    small.bench.told.emit(NEWS * 4)
    assert not area_of(small.panel("moons")).intersects(small.window.notice.geometry())


def test_progress_stands_in_the_top_row_and_a_notice_makes_way(small, qtbot):
    def endless(job):
        while True:
            job.report(0.5)

    small.bench.told.emit(NEWS)
    small.bench.worker.submit(Job("endless", endless, print, print, title="Training"))
    progress, notice = small.window.findChild(Progress), small.window.notice
    qtbot.waitUntil(lambda: progress.isVisible() and not progress.geometry().intersects(notice.geometry()))
    assert_in_top_row(small, progress)
    small.click(progress.cancel)


@pytest.mark.parametrize(
    ("language", "query", "title"),
    [
        ("en", "Chinese", "Language: 中文"),
        ("en", "language", "Language: 中文"),
        ("zh", "English", "English"),
        ("zh", "英文", "English"),
        ("zh", "chinese", "中文"),
    ],
)
def test_the_search_finds_the_language(open_lab, language, query, title):
    need_chinese_font()
    assert Index(open_lab(language).window).find(query)[0].title.endswith(title)


@pytest.mark.parametrize(
    ("page", "views"),
    [
        ("Ctrl+3", ["derivation", "bayes-numbers", "along-w"]),
        ("Ctrl+2", ["moon-learners", "seeds", "sweep", "puzzles", "moon-numbers", "learning-curves"]),
    ],
)
def test_next_tab_goes_through_every_tab(lab, page, views):
    lab.moons.look(runs=2)
    lab.keys(page)
    for view in views:
        lab.keys("S")
        assert lab.panel(view)


@pytest.mark.parametrize(("distance", "count"), [(1, 3), (-4, 2)])
def test_the_charts_by_seed_are_wide_and_none_is_empty(small, distance, count):
    small.tab("Double moon")
    small.moons.open_run(distance=distance)
    small.moons.look(runs=4, study=Study.SEEDS)
    small.settle()
    panel = small.panel("seeds")
    assert sum(button.isVisible() for button in panel.topics.buttons.values()) == count
    assert panel.widgets[0].width() > 0.9 * panel.width()


def test_the_moons_numbers_are_over_the_points_and_clear_of_the_handle(small):
    small.tab("Double moon")
    layers = small.panel("moons").widgets[0].figure.layers
    points, axes = (layer for layer in layers if layer.role in (Role.POINTS, Role.AXES))
    assert (points.role, axes.arguments["clear_of"]) == (Role.POINTS, handle_place(small.moons.lab.setup)[0])


def test_the_whole_derivation_fits_its_tab_in_full_size(small):
    small.tab("Bayes")
    small.tab("Derivation")
    small.keys(*["PgDown"] * 6)
    words = small.panel("derivation").words
    assert laid_out(words.html, words.text_style, float(words.width())).size().width() <= words.width()


def test_the_bayes_key_leaves_the_lines_whole(small):
    small.tab("Bayes")
    view = small.panel("gaussians").widgets[0]
    image, (w, b) = view.grab().toImage(), small.bayes.lab.gaussians.bayes_line
    _, bottom, _, top = view.viewport.bounds
    for v in (bottom + 0.3, top - 0.3):
        pixel = view.viewport.pixel(float(-(b + w[1] * v) / w[0]), v).toPoint()
        assert image.pixelColor(pixel).lightness() < 80


def test_a_curve_shows_around_one_that_runs_along_it(small):
    small.tab("Curves")
    assert [series.covered_by for series in small.find(ChartView).chart.series] == [1, 0, 0]
    crossing = [Series(name, np.arange(3), y, "ink") for name, y in (("a", [0, 1, 2]), ("b", [2, 1, 0]))]
    assert not any(series.covered_by for series in told_apart(crossing))


def test_the_margins_band_is_not_khaki_over_the_orange_side():
    assert 140 < QColor(mixed(LIGHT.proof_wash, LIGHT.negative_side, 0.15)).hue() < 190


@pytest.mark.parametrize("number", [0, 1])
def test_faded_points_keep_their_colour_in_the_dark(number):
    faded, strong = QColor(DARK.faded_of_number(number)), QColor(DARK.of_number(number))
    assert faded.saturationF() > 0.55
    assert 0.4 < faded.lightnessF() < strong.lightnessF() - 0.2


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_the_chosen_row_and_a_button_under_the_mouse_stand_out(palette):
    for fill in (palette.chosen, palette.hovered):
        assert abs(QColor(fill).lightness() - QColor(palette.paper).lightness()) > 20
