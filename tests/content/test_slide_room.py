"""Where the built-in lessons' pictures and labels go."""

import pytest
from PySide6.QtCore import QSize, QSizeF

from fonts import need_chinese_font
from perceptron_app.export.sheets import image
from perceptron_app.features.lessons.scenes.presses import places
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.lessons.slides import slide
from perceptron_app.features.lessons.slides.layout import stacked_layout
from perceptron_app.i18n import speaking
from perceptron_app.plot.typeset_page import typeset
from perceptron_app.state.results import ComputedResults
from perceptron_resources import lesson_paths

FLAT = [
    "Must it stop? First, absorb the bias",
    "Novikoff's theorem",
    "The double moon",
    "Moons with no gap",
    "Puzzle: how large is β?",
    "One correction by hand",
    "Picture plus picture",
    "One stray point",
]


def scene_called(title):
    scenes = (scene for name in lesson_paths() for scene in shipped_lesson(name).scenes)
    return next(scene for scene in scenes if scene.title["en"] == title)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("title", FLAT)
def test_a_flat_picture_has_a_narrow_slides_width_and_holds_still(qapp, monkeypatch, title, language):
    if language == "zh":
        need_chinese_font()
    scene, areas = scene_called(title), set()
    monkeypatch.setattr(slide, "paint_pictures", lambda _, __, area, ___: areas.add(area.size().toTuple()))
    results = ComputedResults(scene.state)
    with speaking(language):
        for place in places(scene, results):
            image(slide.slide_at(scene, place, results), QSize(960, 720))
    ((width, height),) = areas
    assert width == 888 and height >= 360


def test_a_wide_slide_has_its_words_beside_the_picture():
    assert stacked_layout(QSizeF(1280, 720), []) is None


def test_a_percentage_stays_on_one_line(qapp):
    for width in range(90, 200, 5):
        lines = [atom.span.text for _, _, atom in typeset("It reads 80 % of them", width, 26).atoms]
        assert any("80 %" in line for line in lines)
