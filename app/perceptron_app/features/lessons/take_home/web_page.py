"""A lesson as one web page: a document, to which a script adds stepping."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby

from perceptron_app.export.web import web_file
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.i18n import tr
from perceptron_app.text.web_formulas import outlines_apart
from perceptron_engine.base.progress import Progress
from perceptron_engine.lessons.scenes import Scene

from .stops import Stop, shows_the_same, stops
from .web_pictures import Press, beside_at
from .web_scene import WebScene, WebWords
from .web_store import Store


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


def _cover(title: str, sections: Sequence[WebScene]) -> str:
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
