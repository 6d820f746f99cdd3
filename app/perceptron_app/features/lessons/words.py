"""A scene's words as rich text, with its facts filled in."""

from html import escape
from typing import NamedTuple

from perceptron_app.i18n import wording
from perceptron_app.state.results import Results
from perceptron_app.text.markup import paragraph, prose, shortened
from perceptron_engine.document.document import Scene

from .facts import with_facts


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
