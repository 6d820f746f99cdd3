"""One HTML file that replays recorded steps. Its script and styles are in the resources' `web` folder."""

import gzip
import hashlib
from base64 import b64encode
from dataclasses import asdict
from html import escape
from string import Template
from typing import NamedTuple

import msgspec

from perceptron_app.i18n import language, tr
from perceptron_app.text.brevity import in_full
from perceptron_app.theme import LIGHT, SANS, SERIF
from perceptron_resources import web_text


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
    """Collects scenes. A piece of markup is stored once, however many steps show it."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._pieces: dict[str, int] = {}
        self._scenes: list[list[dict[str, object]]] = []

    def begin_scene(self) -> None:
        self._scenes.append([])

    def add(self, step: Step) -> None:
        self._scenes[-1].append(
            {
                "title": self._stored([step.title]),
                "words": self._stored(step.words),
                "question": self._stored([step.question]),
                "answer": self._stored([step.answer]),
                "pictures": [
                    {"name": name, "pieces": self._stored(pieces)} for name, pieces in step.pictures
                ],
                "cards": [self._stored([in_full(card)]) for card in step.cards],
            }
        )

    def _stored(self, pieces: list[str]) -> list[int]:
        return [self._pieces.setdefault(piece, len(self._pieces)) for piece in pieces]

    def content(self) -> bytes:
        record = msgspec.json.encode({"pieces": list(self._pieces), "scenes": self._scenes})
        script = web_text("page.js")
        words = {
            "title": self._title,
            "language": "zh-Hans" if language() == "zh" else language(),
            "contents": tr("Contents"),
            "back": tr("Back"),
            "next": tr("Step"),
            "reveal": tr("Show the answer"),
            "step": tr("Progress"),
            "needs": tr("Open this file in a recent web browser, with JavaScript on."),
        }
        return (
            Template(web_text("page.html"))
            .substitute(
                {key: escape(text) for key, text in words.items()},
                style=_theme_css() + web_text("page.css"),
                script=script,
                script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
                record=b64encode(gzip.compress(record, mtime=0)).decode(),
            )
            .encode()
        )


def _theme_css() -> str:
    colours = asdict(LIGHT)
    variables = "".join(f"--{role}: {colour}; " for role, colour in colours.items())
    for name, families, last in (("sans", SANS, "sans-serif"), ("serif", SERIF, "serif")):
        variables += f"--{name}: {', '.join(map(repr, families))}, {last}; "
    roles = "".join(f"b.{role} {{ color: var(--{role}); }}\n" for role in colours)
    return f":root {{ {variables}}}\n{roles}"
