"""A web page that replays recorded steps."""

from typing import NamedTuple

from perceptron_app.i18n import tr
from perceptron_app.text.brevity import in_full

from .web_file import Pieces, web_file


class Picture(NamedTuple):
    name: str
    pieces: list[str]
    """Markup, once joined."""


class Step(NamedTuple):
    """What the page shows after one press. Each text is safe HTML."""

    title: str
    words: list[str]
    question: str
    answer: str
    pictures: list[Picture]
    cards: list[str]


class WebPage:
    """Collects scenes."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._pieces = Pieces()
        self._scenes: list[list[dict[str, object]]] = []

    def begin_scene(self) -> None:
        self._scenes.append([])

    def add(self, step: Step) -> None:
        self._scenes[-1].append(
            {
                "title": self._pieces.stored([step.title]),
                "words": self._pieces.stored(step.words),
                "question": self._pieces.stored([step.question]),
                "answer": self._pieces.stored([step.answer]),
                "pictures": [
                    {"name": name, "pieces": self._pieces.stored(pieces)} for name, pieces in step.pictures
                ],
                "cards": [self._pieces.stored([in_full(card)]) for card in step.cards],
            }
        )

    def content(self) -> bytes:
        words = {
            "title": self._title,
            "contents": tr("Contents"),
            "back": tr("Back"),
            "next": tr("Step"),
            "reveal": tr("Show the answer"),
            "step": tr("Progress"),
        }
        return web_file("page", words, {"pieces": self._pieces.listed(), "scenes": self._scenes})
