"""A scene's words as rich text, with its facts filled in."""

import re
from html import escape
from typing import NamedTuple

from perceptron_app.i18n import wording
from perceptron_app.state.results import Results
from perceptron_app.text.markup import paragraph, prose, shortened, whole_prose
from perceptron_app.text.typeset import drops_words, is_too_long, problems
from perceptron_engine.base.reasons import Reason
from perceptron_engine.document.board import Text
from perceptron_engine.document.document import Scene

from .facts import with_facts, with_typeset_facts
from .presses import ScenePlace, asks_at, texts_at

_MOST_ASKED = 500


class Cut(Reason):
    """Why an export of a scene would lack some of its words."""

    TITLE = "The title of scene {number} is too long for its slide, so it cannot be exported. Shorten it."
    TOO_TALL = (
        "The words of scene {number} are too many for its slide, so it cannot be exported. "
        "Spread them over more beats or scenes."
    )
    TOO_WIDE = (
        "Scene {number} has a table or a word that is too wide for its slide, so it cannot be exported."
    )
    TOO_LONG = (
        "Scene {number} has a text of more than 3,000 characters or 60 formulas, so it cannot be exported. "
        "Spread it over more beats or scenes."
    )
    DROPPED = (
        "Scene {number} has a table row with more cells than its header, or lists nested too deeply, "
        "so it cannot be exported. A | starts a new cell, even in a formula."
    )


class SceneWords(NamedTuple):
    title: str
    body: str
    """The text, the question and, once it is revealed, the answer."""
    cut: Cut | None


def scene_words(scene: Scene, shows_answer: bool, results: Results) -> SceneWords:
    title, text, question, answer = (
        with_facts(wording(part), results) for part in (scene.title, scene.text, scene.question, scene.answer)
    )
    reply = f'<b class="proof">{escape(shortened(answer, _MOST_ASKED))}</b>' if shows_answer else ""
    body = prose(text)
    if question or reply:
        body += paragraph(f"<b>{escape(shortened(question, _MOST_ASKED))}</b> {reply}")
    is_whole = prose(text) == whole_prose(text) and max(len(question), len(answer)) <= _MOST_ASKED
    is_whole &= not any(wording(beat.text) for beat in scene.beats)  # Only typeset slides show those.
    cut = Cut.TITLE if shortened(title) != title else None if is_whole else Cut.TOO_TALL
    return SceneWords(paragraph(f'<span class="title">{escape(shortened(title))}</span>', "tight"), body, cut)


class SlideWords(NamedTuple):
    """Markdown. Whatever has not arrived yet is empty."""

    title: str
    texts: list[str]
    question: str
    answer: str

    @property
    def cut(self) -> Cut | None:
        """In reading the Markdown, whatever room there is."""
        texts = (self.title, *self.texts, self.question, self.answer)
        if any(map(is_too_long, texts)):
            return Cut.TOO_LONG
        return Cut.DROPPED if any(map(drops_words, texts)) else None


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
