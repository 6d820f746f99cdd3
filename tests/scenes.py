"""Steps, draws and checks a lesson's scenes with no window."""

import re
from itertools import islice

from perceptron_app.features.lessons.presses import places
from perceptron_app.features.lessons.slide import overflows, slide_at
from perceptron_app.text.typeset import problems


def after_presses(scene, presses, results):
    """The place after that many presses from the scene's start, stopping at its end."""
    return list(islice(places(scene, results), presses + 1))[-1]


def slide_after(scene, presses, results):
    return slide_at(scene, after_presses(scene, presses, results), results)


def texts_of(scene):
    texts = (scene.text, scene.notes, scene.question, scene.answer, *(beat.text for beat in scene.beats))
    return [text for text in texts if text]


def assert_whole_in_both_languages(scene):
    assert scene.notes
    assert not overflows(scene)
    for text in texts_of(scene):
        assert problems(text["en"]) == problems(text["zh"]) == []
        assert re.findall(r"\$\$.*?\$\$", text["en"]) == re.findall(r"\$\$.*?\$\$", text["zh"])
