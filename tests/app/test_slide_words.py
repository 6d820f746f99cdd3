from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QSize, QSizeF
from PySide6.QtGui import QImage

from perceptron_app.export import sheets
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.playing.slide_view import SlideView
from perceptron_app.features.lessons.slides.layout import layout_of, unit_of
from perceptron_app.plot.typeset_page import typeset
from perceptron_app.state.results import ComputedResults
from perceptron_app.text.typeset import web_html
from perceptron_engine.document.document import Document
from perceptron_engine.lessons.outline import as_typed
from perceptron_engine.lessons.scenes import Beat, Picture, Question, Scene, Script, Shown
from scenes import overflows, slide_after


@pytest.fixture
def example(lab):
    lab.preset("Example 2.1")
    return lab.bench.document


PLOT = Shown(plot=True)


def scene_of(text, state=None, shown=PLOT, steps=0, later=(), question="", answer=""):
    """The question comes with the last words."""
    first = Beat(text={"en": text}, state=state or Document(), shown=shown, steps=steps)
    *beats, last = (first, *(Beat(text={"en": words}, shown=shown) for words in later))
    asked = Question({"en": question}, answer={"en": answer}) if question else None
    return Scene(beats=(*beats, replace(last, question=asked)))


def drawing(scene, presses=0):
    return slide_after(scene, presses, ComputedResults(scene.state))


def written(scene, presses=0):
    root = ElementTree.fromstring(sheets.svg(drawing(scene, presses), sheets.WIDE))
    return " ".join(node.text or "" for node in root.iter("{http://www.w3.org/2000/svg}text"))


def pixels(scene, presses=0):
    image = sheets.image(drawing(scene, presses), QSize(1280, 720))
    return np.array(image.constBits()).reshape(720, 1280, 4)[:, :, 2::-1].astype(int)


def test_chinese_wraps_and_takes_bold_beside_punctuation(qapp):
    assert "<strong>误分类点，</strong>" in web_html("对**误分类点，**有")
    page = typeset("感知机，" * 30, 400, 26)
    assert page.width <= 400 and len(page.atoms) > 5
    assert not any(atom.span.text.startswith("，") for _, _, atom in page.atoms)


def test_the_oldest_words_leave_and_the_answer_waits(qapp):
    scene = scene_of("first", later=[f"line{n}." for n in range(30)], question="why", answer="because")
    assert "first" in written(scene, 2) and "line2." not in written(scene, 2)
    assert "why" not in written(scene, 29)
    asked = written(scene, 30)
    assert "line29." in asked and "why" in asked and "first" not in asked and "because" not in asked
    assert "because" in written(scene, 31)
    assert not overflows(scene)


def test_one_block_that_cannot_fit_overflows(qapp):
    assert overflows(scene_of("word " * 150))
    assert not overflows(scene_of("word " * 100, shown=Shown()))
    assert overflows(scene_of("$" + "a+" * 60 + "a$"))


@pytest.mark.parametrize("size", [QSize(1280, 720), QSize(1024, 768), QSize(1920, 1080)])
def test_words_are_large_at_any_size(size):
    unit = unit_of(size)
    assert layout_of(QSizeF(size) / unit, True).type_size * unit >= 24 * size.height() / 720


def test_a_version_1_scene_keeps_its_text_as_typed(qapp):
    assert "**a** $b$" in written(scene_of(as_typed("**a** $b$")))


def test_only_a_slide_with_working_has_a_halo(example):
    def yellow(scene):
        red, green, blue = np.moveaxis(pixels(scene, 1)[:, :720], 2, 0)
        return int(((red > 240) & (green > 205) & (blue < 130)).sum())

    assert yellow(scene_of("a", example, steps=1)) == 0
    assert yellow(scene_of("a", example, steps=1, shown=Shown(plot=True, card=True))) > 300


def test_an_image_takes_the_place_of_the_picture(qapp):
    image, buffer = QImage(40, 30, QImage.Format.Format_RGB32), QBuffer()
    image.fill("#00ff00")
    image.save(buffer, "PNG")
    assert pixels(scene_of("a", shown=Shown(picture=Picture(buffer.data().data(), {}))))[
        380, 380
    ].tolist() == [0, 255, 0]


def test_novikoffs_chart_runs_to_the_bound_on_a_slide(lab, example):
    lab.tab("Proofs")
    assert lab.bench.board.view.panel == "proofs"
    before = scene_of("a", lab.bench.document, Shown(tab=True))
    lab.click("To the bound")
    assert "100" not in written(before).split()
    assert "100" in written(scene_of("a", lab.bench.document, Shown(tab=True))).split()


def test_the_stage_follows_its_buttons(lab, example):
    Lesson.of(lab.bench).start(
        Script({}, (scene_of("First.", example, later=["It takes **{updates}** updates."]),))
    )
    lab.settle()
    view = lab.find(SlideView)
    assert view.accessibleDescription() == "First."
    lab.click(view.buttons.on)
    assert view.accessibleDescription() == "First.\nIt takes 7 updates."
    lab.click(view.buttons.back)
    assert view.accessibleDescription() == "First."
    lab.click(view.buttons.end)
    assert not lab.bench.mode.lesson


@pytest.mark.parametrize("shows_card", [True, False])
def test_an_answer_never_pushes_out_the_newest_words(qapp, shows_card):
    later, shown = ["older", "newest " + "word " * 20], Shown(plot=True, card=shows_card)
    scene = scene_of("first", shown=shown, later=later, question="why " * 12, answer="because " * 10)
    answered = written(scene, 3)
    assert "newest" in answered and "because" in answered
