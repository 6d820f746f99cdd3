import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtWidgets import QApplication

from lesson_texts import fence, script_in, source_of
from perceptron_app.export import sheets
from perceptron_app.export.plot_dialog import PlotDialog
from perceptron_app.features.lessons.scenes.faults import fault_text
from perceptron_app.features.lessons.scenes.presses import ScenePlace, pressed
from perceptron_app.features.lessons.scenes.scripts import script_of, shipped_lesson
from perceptron_app.features.lessons.slides import slide
from perceptron_app.features.lessons.slides.pictures import page_exhibits
from perceptron_app.features.train.pictures.plane import plane_figure
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.results import ComputedResults
from perceptron_app.views.exhibits import Card, ChartExhibit, Display, FigureExhibit
from perceptron_engine.document.document import Document
from perceptron_engine.formats.moon_tables import seeds_csv, sweep_csv
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.studies import MoonLab, over_distances, over_seeds
from scenes import after_presses, slide_after

LESSONS = ["li-hang", "haykin", "beyond"]
EVERY_PRESS = 1000


def letters(text):
    return "".join(text.split())


def letters_in(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return letters("".join(node.text or "" for node in texts))


def opening(text):
    """Its letters up to the first fact, formula or mark of Markdown."""
    return letters(re.split(r"[{$*`\\|]", text.get("en", ""))[0].rstrip("= "))


def drawn(scene, presses, results):
    return letters_in(sheets.svg(slide_after(scene, presses, results), sheets.WIDE))


@pytest.mark.parametrize("name", LESSONS)
def test_every_scene_is_drawn_with_no_window(qapp, name):
    results = ComputedResults(Document())
    for scene in shipped_lesson(name).scenes:
        first, last = drawn(scene, 0, results), drawn(scene, EVERY_PRESS, results)
        assert opening(scene.title) in first
        if question := scene.question_at(len(scene.beats)):
            assert opening(question.text) in last
            assert opening(question.answer) in last
        assert "{" not in last and "$" not in last
        assert first != last or not (scene.beats[0].steps or (question and question.has_answer))
        for exhibit in page_exhibits(results.for_document(scene.state), Display()).listed():
            if isinstance(exhibit, ChartExhibit):
                assert exhibit.make() is not None
            elif isinstance(exhibit, Card):
                assert exhibit.html
    assert [widget for widget in qapp.topLevelWidgets() if widget.isVisible()] == []


@pytest.mark.parametrize(
    ("tab", "expected"),
    [("log", "7x₃−2(1,1)−3"), ("points", "x₂(4,3)+1"), ("dual", "x₃672α₃=5"), ("curves", "update")],
)
def test_a_scene_draws_its_facts_and_its_panel(qapp, tab, expected):
    picture = fence("preset: example-2-1", f"tab: {tab}", "steps: 100")
    (scene,) = script_in(f"## A\n{picture}\\<b>{{updates}} of {{bound}}").scenes
    text = drawn(scene, EVERY_PRESS, ComputedResults(scene.state))
    assert "<b>7of117" in text
    assert expected in text


@pytest.mark.parametrize("words", ["", "Watch."])
@pytest.mark.parametrize("view", ["plane", "none"])
def test_a_card_and_a_tab_both_show(qapp, view, words):
    picture = fence("preset: example-2-1", f"view: {view}", "show: [card]", "tab: log", "at: update 2")
    (scene,) = script_in(f"## A\n{picture}{words}").scenes
    text = drawn(scene, 0, ComputedResults(scene.state))
    assert "Update2" in text and "start(0,0)0" in text


def test_faults_take_the_place_of_the_picture_and_its_steps(qapp):
    picture = fence("preset: example-2-1", "steps: 3", "show: [card]")
    (scene,) = script_of(
        source_of(f"## A\n{picture}Took {{updates}}\n\n. . .\n\n{fence('at: nowhere')}")
    ).scenes
    results = ComputedResults(scene.state)
    assert drawn(scene, 0, results) == "A" + letters(fault_text(scene.faults[0])) + "Took…"
    assert pressed(scene, ScenePlace(scene.state), results).beat == 1


def test_words_alone_take_no_steps(lab):
    lab.lesson.start(script_in("## One\nWords.\n\n## Two\nMore."))
    lab.keys("End")
    assert (lab.bench.document, lab.bench.playback.is_playing) == (Document(), False)
    lab.keys("PgDown")
    assert lab.bench.mode.lesson.index == 1


@pytest.mark.parametrize("name", LESSONS)
def test_the_live_lesson_is_where_its_presses_say(lab, name):
    scenes, results = shipped_lesson(name).scenes, ComputedResults(Document())
    lab.lesson.start(shipped_lesson(name))
    lab.settle()
    for scene in scenes:
        presses, place = 0, ScenePlace(scene.state)
        while place:
            assert place == after_presses(scene, presses, results)
            assert (lab.bench.document, lab.lesson.place.shows_answer) == (place.document, place.shows_answer)
            lab.keys("PgDown")
            presses, place = presses + 1, pressed(scene, place, results)


def test_the_scene_on_stage_exports_as_it_is_drawn_with_no_window(lab, tmp_path):
    scenes = shipped_lesson("li-hang").scenes
    lab.lesson.start(shipped_lesson("li-hang"), 3)
    lab.settle()
    lab.keys("PgDown", "PgDown", "Ctrl+E")
    lab.choose(lab.find(PlotDialog).plot, "This scene")
    lab.click("SVG…")
    lab.answer_file_dialog(tmp_path / "scene.svg")
    expected = drawn(scenes[3], 2, ComputedResults(Document()))
    assert letters_in((tmp_path / "scene.svg").read_bytes()) == expected


@pytest.mark.parametrize("page", ["Train", "Double moon", "Bayes"])
def test_a_zoomed_plot_exports_as_seen(lab, page):
    lab.tab(page)
    view = lab.visible(FigureView)[0]
    before = view.figure.bounds
    view.moved.emit((-3, -2, 1, 2))
    lab.keys("Ctrl+Shift+C")
    assert view.figure.bounds != before
    # A file's figure has other captions than the window's, and no handle.
    figure = replace(page_exhibits(lab.bench, Display()).listed()[0].figure, bounds=view.figure.bounds)
    if page == "Train":  # Away from the card, it also has the weights.
        figure = plane_figure(lab.bench, Display(card=False))
        assert figure.bounds == view.figure.bounds
    assert QApplication.clipboard().image() == sheets.image(FigureExhibit("", figure).paint, sheets.WIDE)


def test_the_seeds_and_the_sweep_name_their_set_up_when_two_are_compared():
    first = MoonSetup(training_points=20, test_points=20, epochs=2)
    second = first.but(distance=-4, width=5, epochs=3)
    both = MoonLab(setups=(first, second), active=1)
    seeds, sweep = list(over_seeds(second, 1)), list(over_distances(second, (0, 1), 1, False))

    def first_row(text):
        return next(csv.DictReader("".join(text).splitlines()))

    for row, distance in (
        (first_row(seeds_csv(seeds, both)), -4),
        (first_row(sweep_csv((0, 1), sweep, both)), 0),
    ):
        assert row["set-up"] == "B"
        assert [float(row[key]) for key in ("distance", "width", "epoch_limit")] == [distance, 5, 3]
    assert "set-up" not in first_row(seeds_csv(seeds, MoonLab(setups=(second,))))


def test_a_card_takes_the_room_that_the_words_leave_and_names_no_button(qapp, monkeypatch):
    (scene,) = script_in(f"## A\n{fence('preset: example-2-1', 'show: [card]')}Watch.").scenes
    text = drawn(scene, 0, ComputedResults(scene.state))
    assert "Start" in text and "PressStep" not in text
    heights = []
    monkeypatch.setattr(
        slide, "paint_pictures", lambda _, __, area, style: heights.append(area.height() / style.scale)
    )
    drawn(scene, 0, ComputedResults(scene.state))
    assert heights[-1] == pytest.approx(500)
