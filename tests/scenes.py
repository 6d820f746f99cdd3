"""Finds, steps and draws a lesson's scenes with no window."""

from itertools import islice

from PySide6.QtCore import QSizeF

from perceptron_app.features.lessons.scenes.presses import places
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.lessons.slides.layout import (
    LINES,
    NARROWEST,
    layout_of,
    overflows_column,
    slide_words,
)
from perceptron_app.features.lessons.slides.pictures import has_picture
from perceptron_app.features.lessons.slides.slide import places_of_new_words, slide_at


def after_presses(scene, presses, results):
    """The place after that many presses from the scene's start, stopping at its end."""
    return list(islice(places(scene, results), presses + 1))[-1]


def slide_after(scene, presses, results):
    return slide_at(scene, after_presses(scene, presses, results), results)


def place_of(lesson, title):
    """Of the one scene of a built-in lesson that has this English title, or else starts with it."""
    titles = [scene.title["en"] for scene in shipped_lesson(lesson).scenes]
    (found,) = [each for each in titles if each == title] or [
        each for each in titles if each.startswith(title)
    ]
    return titles.index(found)


def scene_in(lesson, title):
    return shipped_lesson(lesson).scenes[place_of(lesson, title)]


def texts_of(scene):
    """All that it has, for the audience or the speaker."""
    return [text for text in (scene.part, *scene.shown_texts, scene.notes) if text]


def overflows(scene):
    """Whether the words of one press cannot fit a 4:3 slide, the narrowest. Nothing is computed for facts."""
    layout = layout_of(QSizeF(NARROWEST, LINES), has_picture(scene))
    return any(
        overflows_column(slide_words(scene, place, None), layout) for place in places_of_new_words(scene)
    )
