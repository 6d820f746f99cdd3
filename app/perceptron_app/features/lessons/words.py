"""A scene's words as rich text, with its facts filled in."""

import re
from html import escape
from typing import NamedTuple

from perceptron_app.i18n import wording
from perceptron_app.state.results import Results
from perceptron_app.text.markup import paragraph, prose, shortened
from perceptron_app.text.typeset import problems
from perceptron_engine.document.board import Text
from perceptron_engine.document.document import Scene

from .facts import with_facts, with_typeset_facts
from .presses import ScenePlace, asks_at, texts_at


class SceneWords(NamedTuple):
    title: str
    body: str
    """The text, the question and, once it is revealed, the answer."""


def scene_words(scene: Scene, shows_answer: bool, results: Results) -> SceneWords:
    title, text, question, answer = (
        with_facts(wording(part), results) for part in (scene.title, scene.text, scene.question, scene.answer)
    )
    reply = f'<b class="proof">{escape(shortened(answer, 500))}</b>' if shows_answer else ""
    body = prose(text)
    if question or reply:
        body += paragraph(f"<b>{escape(shortened(question, 500))}</b> {reply}")
    return SceneWords(paragraph(f'<span class="title">{escape(shortened(title))}</span>', "tight"), body)


class SlideWords(NamedTuple):
    """Markdown. Whatever has not arrived yet is empty."""

    title: str
    texts: list[str]
    question: str
    answer: str


def slide_words(scene: Scene, place: ScenePlace, results: Results | None) -> SlideWords:
    """With no results, facts get a stand-in of a usual length."""

    def filled(text: Text) -> str:
        return with_typeset_facts(wording(text), results).strip()

    return SlideWords(
        re.sub(r"^(\d+)([.)] )", r"\1\\\2", filled(scene.title)),  # A numbered title is not a list.
        [words for words in map(filled, texts_at(scene, place)) if words],
        filled(scene.question) if asks_at(scene, place) else "",
        filled(scene.answer) if place.shows_answer else "",
    )


def first_fault(scene: Scene) -> str:
    """What is wrong with the first faulty formula that an audience would see, if there is one."""
    texts = (scene.title, scene.text, *(beat.text for beat in scene.beats), scene.question, scene.answer)
    faults = (fault for text in texts if scene.is_typeset for fault in problems(wording(text)))
    return next(faults, "")


def plain_words(scene: Scene, place: ScenePlace, results: Results) -> str:
    """For screen readers."""
    words = slide_words(scene, place, results)
    return shortened("\n".join(filter(None, (words.title, *words.texts, words.question, words.answer))), 5000)
