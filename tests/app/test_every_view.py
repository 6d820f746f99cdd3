"""The checks that every registered view must pass, with a tab and a picture that only the tests add."""

import json
import re
from functools import cache
from pathlib import Path
from runpy import run_path
from textwrap import dedent

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtGui import QImage, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

import added_views
from driver import LEFT
from perceptron_app.export import sheets
from perceptron_app.export.plot_dialog import plot_pages
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.bayes.views import ASPECTS
from perceptron_app.features.lessons.scenes.presses import ScenePlace
from perceptron_app.features.lessons.slides.pictures import page_arrangement, page_exhibits, slide_pictures
from perceptron_app.features.lessons.slides.slide import slide_at
from perceptron_app.features.lessons.take_home import take_home
from perceptron_app.features.moons.views import MOONS as MOONS_VIEW
from perceptron_app.features.moons.views import STUDIES
from perceptron_app.features.train import pictures, tabs
from perceptron_app.features.train.compare import compare_with
from perceptron_app.features.train.page import TrainPage
from perceptron_app.features.train.picture_panels import Pictures
from perceptron_app.features.train.pictures import PICTURES, offered_pictures, shown_pictures
from perceptron_app.features.train.slides import Slides
from perceptron_app.features.train.tabs import TABS, offered_tabs, shown_tab
from perceptron_app.state.computations import NO_OVERLAYS
from perceptron_app.state.presets import preset
from perceptron_app.state.results import Computation, ComputedResults
from perceptron_app.views.exhibits import Card, Display, Row, listed
from perceptron_app.views.panel import ViewPanel, panel_of
from perceptron_app.views.view import View, declared_views
from perceptron_engine.base.progress import unwatched
from perceptron_engine.bayes.lab import BayesLab
from perceptron_engine.document import point_edits
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document, Page
from perceptron_engine.document.practice import Attempt
from perceptron_engine.document.view import Measure
from perceptron_engine.formats.saved import encode, read_document
from perceptron_engine.lessons.scenes import Beat, Scene, Script, Shown
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.studies import MoonLab
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.runs.timeline import Unit

SIZE = QSize(640, 360)
PRESETS = ("example-2-1", "held-out", "xor-two-layers", "three-or-eight")
"""A view is tried on the first of these that it applies to."""
MOONS = MoonLab(setups=(MoonSetup(training_points=40, test_points=40, epochs=3),), runs=2, sweep_distances=2)
ON_TRAIN = [*TABS, "scores", *PICTURES, "bars"]
ON_OTHER_PAGES = {
    "moons": (MOONS_VIEW, Document(page=Page.MOONS, moons=MOONS)),
    **{
        view.id: (view, Document(page=Page.MOONS, moons=MOONS.but(study=study)))
        for study, view in STUDIES.items()
    },
    **{
        view.id: (view, Document(page=Page.BAYES, bayes=BayesLab(aspect=aspect)))
        for aspect, view in ASPECTS.items()
    },
}
every_view = pytest.mark.parametrize("name", [*ON_TRAIN, *ON_OTHER_PAGES])


@pytest.fixture(autouse=True)
def _with_the_added_views(qapp, monkeypatch):
    """As if the file stood in each package, and the line in its `declared_views`."""
    lines = {tabs: (TABS, "added_views:SCORES"), pictures: (PICTURES, "added_views:BARS")}
    for package, (views, line) in lines.items():
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(Path(added_views.__file__).parent)])
        for name, view in declared_views(package.__name__, line).items():
            monkeypatch.setitem(views, name, view)


def choosing(name, board):
    chosen = {"panel": name} if name in TABS else {"pictures": (name,)}
    return board.but(view=board.view.but(**chosen))


def case(name):
    """The view, and a document that shows it."""
    if name in ON_OTHER_PAGES:
        return ON_OTHER_PAGES[name]
    view = (TABS | PICTURES)[name]
    board = next(filter(view.applies, map(cache(preset), PRESETS)))
    return view, Document(board=choosing(name, board).but(cursor=Cursor(count=2)))


def opened(lab, name):
    """The widget that shows the view."""
    lab.bench.load(case(name)[1])
    lab.settle()
    if name in ON_OTHER_PAGES:
        return lab.panel(name)
    return lab.find(TrainPage).tabs.stack.currentWidget() if name in TABS else lab.find(Pictures)


def ink(image):
    """How many pixels are dark, leaving out a frame."""
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.frombuffer(grey.constBits(), np.uint8).reshape(grey.height(), -1)
    return (pixels[4:-4, 4 : grey.width() - 4] < 160).sum()


def slide_of(scene):
    return sheets.image(slide_at(scene, ScenePlace(scene.state), ComputedResults(scene.state)), SIZE)


def scene_of(name, is_shown=True):
    """With that view alone, or with nothing."""
    view, document = case(name)
    is_panel = view is page_arrangement(document).panel
    shown = Shown(plot=not is_panel, tab=is_panel) if is_shown else Shown()
    return Scene(beats=(Beat(state=document, shown=shown),))


@every_view
def test_its_panel_shows_it_in_the_window_and_on_the_stage(lab, name):
    assert ink(opened(lab, name).grab().toImage()) > 100
    assert not re.search("Working…|Nothing to show", lab.words)
    lab.bench.present(True)
    lab.settle()
    lab.qtbot.waitUntil(lambda: not lab.window._resized.isActive())  # It builds the stage for its new size.
    lab.settle()
    assert not re.search("Working…|Nothing to show", lab.words)
    for panel in lab.visible(ViewPanel):
        assert ink(panel.grab().toImage()) > 100


@every_view
def test_a_slide_and_a_web_page_show_it(qapp, name):
    view, document = case(name)
    assert listed(view.content(ComputedResults(document), Display()))
    scene, bare = scene_of(name), scene_of(name, is_shown=False)
    assert ink(slide_of(scene)) > ink(slide_of(bare)) + 100
    page, bare_page = (
        take_home("", Script({}, (each,)), ".html", WindowThread(qapp), unwatched) for each in (scene, bare)
    )
    assert len(page) > len(bare_page) + 20


def test_a_tabs_words_go_with_its_chart_on_a_slide_and_a_web_page(qapp):
    scene = scene_of("scores")
    shown = slide_pictures(scene.beats[0].shown, ComputedResults(scene.state))
    words, _ = listed(shown._replace(plots=shown.panel).split()[1].panel)
    assert "The largest score" in words.html
    pages = dict(plot_pages(page_exhibits(ComputedResults(scene.state), Display()), "", "Updates: 7"))
    drawn = sheets.svg(pages["Scores / point"], SIZE)
    assert b"The largest score" in drawn and b"Updates: 7" not in drawn
    assert b"The largest score" in take_home("", Script({}, (scene,)), ".html", WindowThread(qapp), unwatched)


def test_the_rule_and_the_tab_in_the_architecture_work_as_printed(qapp, tmp_path):
    text = (Path(__file__).parents[2] / "docs/architecture.md").read_text("utf-8")
    examples = {}
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", text, re.DOTALL)):
        (path := tmp_path / f"example{number}.py").write_text(dedent(code), "utf-8")
        examples |= run_path(str(path))
    board = preset("example-2-1").but(settings=examples["Scaled"](), cursor=Cursor(count=2))
    words, chart = listed(examples["BIAS"].rows(ComputedResults(Document(board=board)), Display()))
    assert chart.make().series[0].y.tolist() == [0, 3, 0]
    assert QTextDocumentFragment.fromHtml(words.html).toPlainText().split() == ["Now", "b", "=", "0."]


@every_view
def test_each_of_its_exhibits_exports_as_png_svg_and_pdf(name):
    view, document = case(name)
    results = ComputedResults(document)
    pages = plot_pages(page_exhibits(results, Display()), "", "")
    if name not in PICTURES:
        assert view in page_arrangement(document)[:3]
    own = listed(view.rows(results, Display()))
    assert {each.name for each in own if each.name} <= set(dict(pages))
    assert len(pages) > len(own)
    blank = (lambda painter, size, style: None,)
    for _, page in pages:
        assert ink(QImage.fromData(sheets.png(page, SIZE))) > 50
        assert len(sheets.svg(page, SIZE)) > len(sheets.svg(*blank, SIZE)) + 500
        assert len(sheets.pdf([page], SIZE)) > len(sheets.pdf(blank, SIZE)) + 500


@pytest.mark.parametrize("name", ON_TRAIN)
def test_with_no_points_a_slide_of_it_is_not_blank(name):
    beat = Beat(state=Document(board=choosing(name, Board())), shown=scene_of(name).beats[0].shown)
    scene = Scene(beats=(beat,))
    assert ink(slide_of(scene)) > 50


@pytest.mark.parametrize("name", ON_TRAIN)
def test_practice_hides_it_unless_it_gives_nothing_away(name):
    view, document = case(name)
    board = document.board.with_practice(Attempt())
    if not board.is_asking:  # These points cannot be practised, so the view is taken as applying to others.
        board = choosing(name, preset("example-2-1")).with_practice(Attempt())
        view = View(**vars(view) | {"applies": lambda board: True})
    assert view.is_offered(board) == view.gives_nothing_away
    assert (name in (*offered_tabs(board), *offered_pictures(board))) == view.gives_nothing_away
    assert (name in (shown_tab(board).id, *shown_pictures(board))) == view.gives_nothing_away


class Paints(QObject):
    def __init__(self, widget):
        super().__init__(widget)
        self.painted = []
        for each in (widget, *widget.findChildren(QWidget)):
            each.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() is QEvent.Type.Paint:
            self.painted.append(type(watched).__name__)
        return False


@every_view
def test_it_paints_nothing_while_its_inputs_stay_the_same(lab, name):
    widget = opened(lab, name)
    widget.window().repaint()
    for _ in range(3):  # Opening can take several rounds of layout and painting.
        lab.settle()
    paints = Paints(widget)
    lab.bench.changed.emit()
    lab.settle()
    assert paints.painted == []
    for panel in lab.visible(ViewPanel):
        panel.build = lambda: pytest.fail("Built again.")
    lab.bench.announce()
    lab.bench.request(Computation("unrelated", "", 1, lambda job: 1))
    lab.settle()
    for panel in lab.visible(ViewPanel):
        del panel.build


def changes(lab):
    bench = lab.bench
    if bench.document.page is Page.MOONS:
        yield lab.moons.show_epoch(1)
        yield lab.moons.edit_setup({"distance": -2})
        yield lab.moons.compare(True)
        return
    if bench.document.page is Page.BAYES:
        yield lab.bayes.look(epoch=1, lines=2, threshold=0.5)
        yield lab.bayes.edit(lab.bayes.lab.gaussians.but(c12=3))
        return
    yield bench.playback.step()
    yield bench.select(1)
    yield bench.look(to_the_bound=True, measure=Measure.WRONG, turn=60, cell=(0, 0))
    if bench.board.dataset.picture_side:
        return
    yield bench.look(stretch=2)
    yield bench.edit_board(point_edits.added(bench.board, [5, 5], 0, True))
    yield bench.edit_board(bench.board.with_settings(bench.board.settings.but(eta=2, pocket=True, vote=True)))
    yield compare_with(bench, bench.board.settings.but(eta=3))
    yield bench.edit_board(bench.board.without_points([0]))


@every_view
def test_its_inputs_leave_out_nothing_that_it_shows(lab, name):
    lab.window.preferences.change(animation=False)
    opened(lab, name)
    for _ in changes(lab):
        lab.settle()
        lab.settle()  # Layouts follow the last result.
        for panel in lab.visible(ViewPanel):
            followed = panel.grab().toImage()
            panel.refresh()
            lab.settle()
            assert panel.grab().toImage() == followed, panel.view.id


def test_practice_hides_a_view_that_says_nothing_about_it():
    board = preset("example-2-1")
    assert "scores" in offered_tabs(board)
    assert "scores" not in offered_tabs(board.with_practice(Attempt()))


def test_the_added_tab_is_chosen_clicked_saved_and_left_alone_by_a_pan(lab, tmp_path):
    lab.tab("Scores")
    lab.keys("End")
    assert "The largest score is 4." in lab.words
    panel = lab.panel("scores")
    QTest.mouseClick(panel.widgets[1], LEFT)
    lab.settle()
    assert lab.bench.selected == 1
    paints = Paints(panel)
    lab.bench.look(bounds=(-3, -3, 7, 7))
    lab.settle()
    assert paints.painted == []
    (path := tmp_path / "scores.perceptron").write_bytes(b"".join(encode(lab.bench.document, unwatched)))
    assert shown_tab(read_document(path).board) is TABS["scores"]


def test_the_added_picture_is_chosen_compared_and_exported_as_a_run(lab):
    lab.view("Plane + Bars")
    lab.keys("End")
    assert lab.panel("bars").widgets[0].chart.series[0].y.tolist() == [3, 4, -1]
    lab.view("Bars")
    compare_with(lab.bench, lab.bench.board.settings.but(eta=2))
    lab.settle()
    scores = [lab.panel(side).widgets[0].chart.series[0].y.tolist() for side in ("bars", "rival")]
    assert scores == [[3, 4, -1], [6, 8, -2]]
    names = [name for name, _ in plot_pages(page_exhibits(lab.bench, Display(False, False)), "", "")]
    assert [name[-9:] for name in names] == ["1 / point", "2 / point"]
    (page,) = Slides(lab.bench.board, lab.bench.plane, lab.bench.run.value, NO_OVERLAYS).pages(
        Unit.VISIT, 3, 3
    )
    assert ink(sheets.image(page(), SIZE).copy(0, 0, 300, 360)) > 100


def test_a_cancelled_view_says_so_and_runs_again(lab):
    is_slow = [True]

    def work(job):
        while is_slow:
            job.report(0.5)
        return "Done."

    def content(results, display):
        return [Row([Card("Slow", results.request(Computation("slow", "Slow", 1, work)).value or "")])]

    panel = panel_of(lab.bench, View(id="slow", title=lambda: "Slow", content=content))
    lab.qtbot.addWidget(panel)
    panel.show()
    assert panel.widgets[0].text().strip() == "Working…"
    lab.bench.worker.cancel(lab.bench.worker.jobs["slow"])
    lab.settle()
    assert panel.widgets[0].text().strip() == "Cancelled before it finished."
    is_slow.clear()
    lab.click(panel.retry)
    assert (panel.widgets[0].text().strip(), panel.retry.isVisible()) == ("Done.", False)


def test_a_view_with_no_content_says_so():
    empty = View(id="empty", title=lambda: "Empty", content=lambda results, display: [Row([Card("", "")])])
    (card,) = listed(empty.rows(ComputedResults(Document()), Display()))
    assert (card.name, "Nothing to show" in card.html) == ("Empty", True)


def test_a_document_with_views_of_another_release_opens_on_the_usual_ones(lab, tmp_path):
    saved = json.loads(b"".join(encode(lab.bench.document, unwatched)))
    saved["document"]["board"]["view"] |= {"panel": "unheard-of", "pictures": ["nor-this"]}
    (path := tmp_path / "later.perceptron").write_text(json.dumps(saved))
    lab.bench.load(read_document(path))
    lab.keys("End", "V")
    assert len(lab.log) == 8
    assert lab.bench.board.view.pictures == ("3d",)


def test_released_documents_keep_their_ids():
    assert {"log", "neuron", "points", "rule", "curves", "dual", "proofs", "test"} <= set(TABS)
    assert {"pictures", "gallery", "plane", "hidden-space", "3d", "weight-space"} <= set(PICTURES)


def test_tabs_that_do_not_apply_give_way():
    assert "test" not in offered_tabs(Board())
    assert "test" in offered_tabs(preset("held-out"))
    assert shown_tab(choosing("dual", Board())).id == "dual"
    assert shown_tab(choosing("dual", Board(settings=Adaline()))).id == "log"
