"""A lesson as one web page: a document, to which a script adds stepping."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from itertools import groupby, pairwise

from perceptron_app.export.web import web_file
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.scenes.facts import with_typeset_facts
from perceptron_app.i18n import tr, wording
from perceptron_app.text.formulas import outlines_apart
from perceptron_app.text.typeset import web_html
from perceptron_engine.base.progress import Progress
from perceptron_engine.document.board import Text
from perceptron_engine.lessons.scenes import Beat, Question, Scene

from .stops import Stop, shows_the_same, stops
from .web_pictures import Beside, Press, Store, beside_at, guess_at


def web_page(title: str, scenes: Sequence[Scene], window: WindowThread, progress: Progress) -> bytes:
    words, store = WebWords(window), Store()
    sections = [
        WebScene(_presses(its_stops, window), words, store)
        for _, its_stops in groupby(stops(scenes, progress), key=lambda stop: stop.number)
    ]
    store.share(beside for section in sections for beside in section.pictured())
    body = "".join(
        (f'<h2 class="part">{each.part}</h2>' if each.part else "") + each.html() for each in sections
    )
    records = [section.record() for section in sections]
    record = {"scenes": records, "pieces": store.pieces.listed(), "words": _script_words()}
    body, outlines = outlines_apart(body)
    definitions = f"{store.definitions()}<defs>{outlines}</defs>"
    markup = {"cover": _cover(title, sections), "scenes": body, "definitions": definitions}
    labels = {
        "title": title or tr("Lesson"),
        "contents": tr("Contents"),
        "back": tr("Back"),
        "next": tr("Step"),
        "step": tr("Progress"),
        "more": tr("More"),
    }
    return web_file("page", labels, record, ("guess", "choices", "scene", "sight"), markup)


def _presses(its_stops: Iterable[Stop], window: WindowThread) -> list[Press]:
    presses: list[Press] = []
    for stop in its_stops:
        is_same = presses and shows_the_same(stop.scene, presses[-1].stop.place, stop.place)
        presses.append(Press(stop, presses[-1].beside if is_same else beside_at(stop, window)))
    return presses


def _cover(title: str, sections: Sequence["WebScene"]) -> str:
    """One scene needs no contents, and a run's title need not stand twice."""
    heading = f"<h1>{escape(title)}</h1>" if title else ""
    if len(sections) == 1:
        return "" if sections[0].title == escape(title) else heading
    lists = ""
    for each in sections:
        if each.part or not lists:
            lists += "</ol>" if lists else ""
            lists += f"<h3>{each.part}</h3>" if each.part else ""
            lists += f'<ol start="{each.number}">'
        lists += f'<li><a href="#scene-{each.number}">{each.title}</a></li>'
    return f'{heading}<nav id="contents"><h2>{escape(tr("Contents"))}</h2><div>{lists}</ol></div></nav>'


def _script_words() -> dict[str, str]:
    return {
        "right": tr("That is right."),
        "wrong": tr("That is not right."),
        "another": tr("That is right, and so is another."),
        "drag": tr("Drag the two handles to place your line."),
        "handle": tr("A handle of your line. The arrow keys move it."),
        "mistakes": tr("Your line: {wrong} of {count} wrong", wrong="{wrong}", count="{count}"),
    }


class WebWords:
    """Sets each wording once, with the facts of a press filled in."""

    def __init__(self, window: WindowThread) -> None:
        self._window = window
        self._set: dict[str, str] = {}

    def blocks(self, text: Text, stop: Stop) -> str:
        return self._html(with_typeset_facts(wording(text), stop.results).strip(), stop)

    def line(self, text: Text, stop: Stop) -> str:
        """For a title or a choice, which is no list even if it begins with a number."""
        markdown = with_typeset_facts(wording(text), stop.results).strip()
        html = self._html(re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", markdown), stop)
        return html.removeprefix("<p>").removesuffix("</p>\n") if html.count("<p>") == 1 else html

    def _html(self, markdown: str, stop: Stop) -> str:
        if markdown not in self._set:
            # The window typesets too, and the typesetter's font is not for two threads at once.
            self._set[markdown] = self._window.call(partial(web_html, markdown), stop.results.check)
        return self._set[markdown]


class WebScene:
    """A section of the page, and the record from which the script replays its presses.

    The section is a row of passages: some beats beside the picture that they end with. A passage ends at a
    question, and all that follows is folded. Each `data-from` is the press at which its element is due.
    """

    def __init__(self, presses: Sequence[Press], words: WebWords, store: Store) -> None:
        self._presses, self._words, self._store = presses, words, store
        self._starts = [at for at in range(len(presses)) if not at or self._begins_a_beat(at)]
        self._asking = [at for at in self._starts if self._asks(presses[at].beat)]
        self._changing: list[list[int]] = []
        """For each text whose facts change, its piece at each press."""
        self._ends = self._passage_ends()
        first = presses[self._ends[0]].stop
        self.number, self._scene = first.number, first.scene
        self.part = words.line(self._scene.part, first)
        self.title = words.line(self._scene.title, first) or escape(tr("Scene {number}", number=self.number))

    def pictured(self) -> list[Beside]:
        """What its section shows with no script."""
        return [self._presses[end].beside for end in self._ends if self._is_new_picture(end)]

    def html(self) -> str:
        """Ask for it once, before the `record`."""
        title = self._text(self._scene.title, 0, self._ends[0], "span") if self._scene.title else self.title
        links = "".join(f'<a id="scene-{self.number}-{at}"></a>' for at in range(1, len(self._presses)))
        body, folds = "", 0
        for before, end in pairwise([-1, *self._ends]):
            if before in self._asking:
                folds += 1
                body += self._fold(before, end)
            body += self._passage(before + 1, end)
        return (
            f'<section class="scene {self._layout()}" id="scene-{self.number}">{links}'
            f'<h2><span class="number">{self.number}</span> {title}</h2>'
            f'<div class="flow">{body}{"</details>" * folds}</div></section>\n'
        )

    def record(self) -> dict[str, object]:
        guesses = (
            guess_at(self._presses, at) for at in self._starts if self._presses[at].beat.asks_for_a_line
        )
        return {
            "presses": [self._store.recorded(press.beside) for press in self._presses],
            "texts": self._changing,
            "guesses": list(filter(None, guesses)),
        }

    def _begins_a_beat(self, at: int) -> bool:
        return self._presses[at].stop.place.beat != self._presses[at - 1].stop.place.beat

    @staticmethod
    def _asks(beat: Beat) -> bool:
        return beat.question is not None or beat.asks_for_a_line

    def _passage_ends(self) -> list[int]:
        """Each question, what came of it, each imported picture, and the scene's end."""
        presses = self._presses
        ends = {*self._asking, *(at - 1 for at in self._asking[1:]), len(presses) - 1}
        for at, (one, following) in enumerate(pairwise(presses)):
            if one.beat.shown.picture not in (None, following.beat.shown.picture):
                ends.add(at)
        kept: list[int] = []
        for end in sorted(ends):
            # A press that only shows an answer needs no passage: the answer is folded under its question.
            has_words = any(at <= end and (not kept or at > kept[-1]) for at in self._starts)
            if has_words or presses[end].beside != presses[kept[-1]].beside:
                kept.append(end)
        return kept

    def _is_new_picture(self, end: int) -> bool:
        place = self._ends.index(end)
        return not place or self._presses[end].beside != self._presses[self._ends[place - 1]].beside

    def _layout(self) -> str:
        """The same at every press, so that the words keep their place."""
        most = max(len(press.beside.figures) for press in self._presses)
        if most == 2 and not any(press.beside.cards for press in self._presses):
            return "pair"
        return "beside" if most else "alone"

    def _fold(self, asked: int, end: int) -> str:
        """Its opening tags. Stepping opens it with its first words. Opened by hand, it leads to `data-to`."""
        pictured = end - 1 if self._presses[end].stop.place.shows_answer else end
        due = next((at for at in self._starts if at > asked), pictured)
        later = (self._presses[at].beat for at in self._starts if at > asked)
        kind = "later" if any(wording(beat.text) or self._asks(beat) for beat in later) else "later wordless"
        return (
            f'<details class="{kind}" data-from="{due}" data-to="{max(due, pictured)}">'
            f"<summary>{escape(tr('What happens next'))}</summary>"
        )

    def _passage(self, first: int, end: int) -> str:
        beside = self._presses[end].beside if self._is_new_picture(end) else Beside()
        starts = [at for at in self._starts if first <= at <= end]
        words = "".join(self._beat(at, end) for at in starts)
        cards = f'<div class="still cards">{"".join(beside.cards)}</div>' if beside.cards else ""
        asked = self._asked(end) if end in self._asking else ""
        return (
            f'<div class="passage"><div class="still figures">{self._store.still(beside.figures)}</div>'
            f'<div class="words">{words}{cards}{asked}</div></div>'
        )

    def _beat(self, at: int, end: int) -> str:
        text = self._text(self._presses[at].beat.text, at, end)
        return f'<div class="beat" data-from="{at}">{text}</div>'

    def _asked(self, at: int) -> str:
        beat, html = self._presses[at].beat, ""
        if beat.asks_for_a_line:
            prompt = escape(tr("Imagine your line in the picture before you go on."))
            html += f'<p class="guess" data-from="{at}">{prompt}</p>'
        return html + (self._question(beat.question, at) if beat.question else "")

    def _question(self, question: Question, at: int) -> str:
        html = f'<div class="asked">{self._text(question.text, at, at)}</div>'
        if question.choices:
            choices = (f"<li>{self._text(choice, at, at, 'span')}</li>" for choice in question.choices)
            correct = " ".join(map(str, question.correct))
            html += f'<ol class="choices" type="A" data-correct="{correct}">{"".join(choices)}</ol>'
        if question.has_answer:
            html += self._answer(question, at)
        return f'<div class="question" data-from="{at}">{html}</div>'

    def _answer(self, question: Question, asked: int) -> str:
        """Its facts are those of the press that shows it, however early it is unfolded."""
        due = next(at for at in range(asked, len(self._presses)) if self._presses[at].stop.place.shows_answer)
        stop = self._presses[due].stop
        right = "".join(
            f'<li value="{place + 1}">{self._words.line(question.choices[place], stop)}</li>'
            for place in question.correct
        )
        return (
            f'<details class="answer" data-from="{due}"><summary>{escape(tr("Answer"))}</summary>'
            + (f'<ol type="A">{right}</ol>' if right else "")
            + f"{self._words.blocks(question.answer, stop)}</details>"
        )

    def _text(self, text: Text, start: int, pictured: int, tag: str = "div") -> str:
        """With the facts of the `pictured` press. The script gives it those of each press from `start` on."""
        written = self._words.line if tag == "span" else self._words.blocks
        wordings = [written(text, press.stop) for press in self._presses[start:]]
        if len(set(wordings)) == 1:
            return f"<{tag}>{wordings[0]}</{tag}>"
        self._changing.append(self._store.pieces.stored([wordings[0]] * start + wordings))
        return f'<{tag} data-text="{len(self._changing) - 1}">{wordings[pictured - start]}</{tag}>'
